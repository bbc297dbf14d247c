// Package mcpgopeer serves a synthetic catalog's tools on mark3labs/mcp-go.
package mcpgopeer

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Handlers holds each tool's handler under its name.
type Handlers map[string]server.ToolHandlerFunc

// Text binds a typed handler whose result is text.
func Text[In any](handler func(context.Context, In) (string, error)) server.ToolHandlerFunc {
	return mcp.NewTypedToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, in In) (*mcp.CallToolResult, error) {
		text, err := handler(ctx, in)
		return mcp.NewToolResultText(text), err
	})
}

// Structured binds a typed handler whose result is structured.
func Structured[In, Out any](handler func(context.Context, In) (Out, error)) server.ToolHandlerFunc {
	return mcp.NewStructuredToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, in In) (Out, error) {
		return handler(ctx, in)
	})
}

// Handler serves the tools statelessly and validates their arguments. The
// schemas stay raw JSON: mcp-go would marshal a structured one for every list,
// and again for every call, to look up its validator.
func (h Handlers) Handler(definitions []*sdk.Tool) http.Handler {
	tools := make([]server.ServerTool, len(definitions))
	for i, d := range definitions {
		tool := mcp.NewToolWithRawSchema(d.Name, d.Description, d.InputSchema.(json.RawMessage))
		tool.RawOutputSchema, _ = d.OutputSchema.(json.RawMessage)
		tool.Annotations = mcp.ToolAnnotation{
			ReadOnlyHint:    &d.Annotations.ReadOnlyHint,
			IdempotentHint:  &d.Annotations.IdempotentHint,
			DestructiveHint: d.Annotations.DestructiveHint,
			OpenWorldHint:   d.Annotations.OpenWorldHint,
		}
		tools[i] = server.ServerTool{Tool: tool, Handler: h[d.Name]}
	}
	s := server.NewMCPServer("bench", "1.0.0", server.WithToolCapabilities(false), server.WithInputSchemaValidation())
	s.AddTools(tools...)
	return server.NewStreamableHTTPServer(s, server.WithStateLess(true), server.WithDisableStreaming(true))
}
