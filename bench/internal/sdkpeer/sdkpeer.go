// Package sdkpeer serves a catalog on the plain go-sdk, with raw schemas and
// raw handlers, so that it validates nothing.
package sdkpeer

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"

	"github.com/invgen/invgen/bench/internal/peer"
)

// Handler serves a catalog over HTTP.
func Handler(c *peer.Catalog) http.Handler { return HandlerFor(newServer(c)) }

// HandlerFor shares one server between all requests, statelessly and without event streams.
func HandlerFor(server *mcp.Server) http.Handler {
	return mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true},
	)
}

// Serve serves a catalog on standard input and output.
func Serve(c *peer.Catalog) error {
	return newServer(c).Run(context.Background(), &mcp.StdioTransport{})
}

func newServer(c *peer.Catalog) *mcp.Server {
	implementation := &mcp.Implementation{Name: peer.ServerName, Version: peer.ServerVersion}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{PageSize: len(c.Tools) + 1})
	for i := range c.Tools {
		handler := peer.HandlerOf(c.Tools[i].Name)
		server.AddTool(Definition(&c.Tools[i]), func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return Call(handler, req.Params.Arguments)
		})
	}
	for _, p := range c.Prompts {
		prompt := &mcp.Prompt{Name: p.Name, Description: p.Description}
		for _, a := range p.Arguments {
			prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: a.Name, Description: a.Description, Required: a.Required})
		}
		server.AddPrompt(prompt, getPrompt)
	}
	for _, r := range c.Resources {
		server.AddResource(&mcp.Resource{Name: r.Name, Description: r.Description, URI: r.URI, MIMEType: r.MIMEType}, readResource)
	}
	for _, t := range c.Templates {
		template := &mcp.ResourceTemplate{Name: t.Name, Description: t.Description, URITemplate: t.URI, MIMEType: t.MIMEType}
		server.AddResourceTemplate(template, templateReader(t.URI))
	}
	return server
}

// Definition returns a tool as the SDK takes it.
func Definition(t *peer.Tool) *mcp.Tool {
	tool := &mcp.Tool{
		Name: t.Name, Description: t.Description, InputSchema: json.RawMessage(t.Input.JSON),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: t.ReadOnly, IdempotentHint: t.Idempotent, DestructiveHint: &t.Destructive, OpenWorldHint: &t.OpenWorld,
		},
	}
	if t.Output.JSON != "" {
		tool.OutputSchema = json.RawMessage(t.Output.JSON)
	}
	return tool
}

// Call runs a handler, and returns its result as the SDK takes it.
func Call(handler *peer.Handler, arguments []byte) (*mcp.CallToolResult, error) {
	answer, err := handler.FromJSON(arguments)
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer.Text}}, StructuredContent: answer.Structured}, err
}

func getPrompt(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	text := peer.Review(req.Params.Arguments["project"], req.Params.Arguments["entry"])
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
}

func readResource(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return contents(req.Params.URI, peer.Handbook), nil
}

// templateReader matches the URI again, since the SDK hands on no variables.
func templateReader(uriTemplate string) mcp.ResourceHandler {
	pattern := sync.OnceValue(func() *uritemplate.Template { return uritemplate.MustNew(uriTemplate) })
	return func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		variables := pattern().Match(req.Params.URI)
		return contents(req.Params.URI, peer.Entry(variables.Get("project").String(), variables.Get("entry").String())), nil
	}
}

func contents(uri, text string) *mcp.ReadResourceResult {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: "text/plain", Text: text}}}
}
