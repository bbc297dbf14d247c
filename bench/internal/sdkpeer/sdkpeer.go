// Package sdkpeer serves a synthetic catalog on the plain go-sdk. It imports
// nothing of invgen, so that the peer's stdio server pays for none of it.
package sdkpeer

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Binding adds a tool to a server through the typed [mcp.AddTool].
type Binding func(*mcp.Server, *mcp.Tool)

// Text binds a handler whose result is text.
func Text[In any](handler func(context.Context, In) (string, error)) Binding {
	return func(server *mcp.Server, tool *mcp.Tool) {
		mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			text, err := handler(ctx, in)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		})
	}
}

// Structured binds a handler whose result is structured.
func Structured[In, Out any](handler func(context.Context, In) (Out, error)) Binding {
	return func(server *mcp.Server, tool *mcp.Tool) {
		mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
			out, err := handler(ctx, in)
			return nil, out, err
		})
	}
}

// A Catalog collects the items to serve.
type Catalog struct {
	tools    []*mcp.Tool // without schemas
	bindings map[string]Binding
	others   []func(*mcp.Server)
}

// NewCatalog returns an empty catalog.
func NewCatalog() *Catalog { return &Catalog{bindings: map[string]Binding{}} }

// Tool adds a tool, with the hints that invgen gives its access.
func (c *Catalog) Tool(name, description, access string, binding Binding) {
	c.bindings[name] = binding
	c.tools = append(c.tools, &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{
		ReadOnlyHint:    access == "read",
		IdempotentHint:  access == "read",
		DestructiveHint: new(access == "destructive"),
		OpenWorldHint:   new(true),
	}})
}

// InferringServer returns a server whose schemas the SDK infers from the
// handlers' types. They have no bounds, enums or defaults.
func (c *Catalog) InferringServer() *mcp.Server { return c.Server(c.tools) }

// Server returns a server that lists the tools as they are defined. The SDK
// lists a schema that is raw JSON faster than one that it has to marshal.
func (c *Catalog) Server(definitions []*mcp.Tool) *mcp.Server {
	server := EmptyServer(len(definitions))
	for _, tool := range definitions {
		c.bindings[tool.Name](server, tool)
	}
	for _, add := range c.others {
		add(server)
	}
	return server
}

// EmptyServer returns a server that lists up to pageSize items in one answer.
func EmptyServer(pageSize int) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "bench", Version: "1.0.0"}, &mcp.ServerOptions{PageSize: pageSize})
}

// Handler shares one server between all requests, statelessly and without event streams.
func Handler(server *mcp.Server) http.Handler {
	return mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true},
	)
}
