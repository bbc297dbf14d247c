// Package adopted holds handlers as they are written for the plain SDK. The
// directives are all that was added to them.
package adopted

//go:generate go tool invgen --out generated .

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type addInput struct {
	A int `json:"a" jsonschema:"the first number"`
	B int `json:"b,omitempty" jsonschema:"the second number"`
}

// Sum is the result of [Add].
type Sum struct {
	Sum int `json:"sum"`
}

// Add adds two numbers.
//
//inv:tool add
//inv:access read
func Add(_ context.Context, _ *mcp.CallToolRequest, in addInput) (*mcp.CallToolResult, Sum, error) {
	if in.A < 0 {
		return nil, Sum{}, errors.New("negative")
	}
	return nil, Sum{in.A + in.B}, nil
}

// Describe says what kind of value it got.
//
//inv:tool describe
//inv:access read
func Describe(_ context.Context, _ *mcp.CallToolRequest, in map[string]any) (*mcp.CallToolResult, any, error) {
	text := "not a number"
	if _, ok := in["value"].(float64); ok {
		text = "a number"
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}

// Raw returns its arguments.
//
//inv:tool raw
//inv:access read
func Raw(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{StructuredContent: req.Params.Arguments}, nil
}

// Greet greets someone.
//
//inv:prompt greet
func Greet(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	text := &mcp.TextContent{Text: "Greet " + req.Params.Arguments["name"]}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
}

// Page serves a page.
//
//inv:resource page pages://{id}
//inv:mime text/plain
func Page(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "at " + req.Params.URI}}}, nil
}
