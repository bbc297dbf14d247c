// Package mcpgopeer serves a catalog on mark3labs/mcp-go.
package mcpgopeer

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/invgen/invgen/bench/internal/peer"
)

// Handler serves a catalog statelessly, without event streams or validation.
func Handler(c *peer.Catalog) http.Handler { return overHTTP(newServer(c)) }

// ValidatingHandler is [Handler] with each call's arguments checked against the schema.
func ValidatingHandler(c *peer.Catalog) http.Handler {
	return overHTTP(newServer(c, server.WithInputSchemaValidation()))
}

// Serve serves a catalog on standard input and output, without validation.
func Serve(c *peer.Catalog) error { return server.ServeStdio(newServer(c)) }

func overHTTP(s *server.MCPServer) http.Handler {
	return server.NewStreamableHTTPServer(s, server.WithStateLess(true), server.WithDisableStreaming(true))
}

func newServer(c *peer.Catalog, options ...server.ServerOption) *server.MCPServer {
	options = append(options,
		server.WithToolCapabilities(false), server.WithPromptCapabilities(false), server.WithResourceCapabilities(false, false))
	s := server.NewMCPServer(peer.ServerName, peer.ServerVersion, options...)
	tools := make([]server.ServerTool, len(c.Tools))
	for i := range c.Tools {
		tools[i] = newTool(&c.Tools[i])
	}
	s.AddTools(tools...)
	for _, p := range c.Prompts {
		prompt := mcp.Prompt{Name: p.Name, Description: p.Description}
		for _, a := range p.Arguments {
			prompt.Arguments = append(prompt.Arguments, mcp.PromptArgument{Name: a.Name, Description: a.Description, Required: a.Required})
		}
		s.AddPrompt(prompt, getPrompt)
	}
	for _, r := range c.Resources {
		s.AddResource(mcp.Resource{Name: r.Name, Description: r.Description, URI: r.URI, MIMEType: r.MIMEType}, readResource)
	}
	for _, t := range c.Templates {
		template := mcp.NewResourceTemplate(t.URI, t.Name, mcp.WithTemplateDescription(t.Description), mcp.WithTemplateMIMEType(t.MIMEType))
		s.AddResourceTemplate(template, readTemplate)
	}
	return s
}

// newTool keeps the schemas as raw JSON, since mcp-go would marshal a structured one for every list.
func newTool(t *peer.Tool) server.ServerTool {
	tool := mcp.NewToolWithRawSchema(t.Name, t.Description, json.RawMessage(t.Input.JSON))
	if t.Output.JSON != "" {
		tool.RawOutputSchema = json.RawMessage(t.Output.JSON)
	}
	tool.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint: &t.ReadOnly, IdempotentHint: &t.Idempotent, DestructiveHint: &t.Destructive, OpenWorldHint: &t.OpenWorld,
	}
	handler := peer.HandlerOf(t.Name)
	call := func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		answer, err := handler.FromMap(req.GetArguments())
		result := mcp.NewToolResultText(answer.Text)
		result.StructuredContent = answer.Structured
		return result, err
	}
	return server.ServerTool{Tool: tool, Handler: call}
}

func getPrompt(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	text := peer.Review(req.Params.Arguments["project"], req.Params.Arguments["entry"])
	return &mcp.GetPromptResult{Messages: []mcp.PromptMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent(text)}}}, nil
}

func readResource(_ context.Context, req mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	return contents(req.Params.URI, peer.Handbook), nil
}

func readTemplate(_ context.Context, req mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	variable := func(name string) string { return req.Params.Arguments[name].([]string)[0] }
	return contents(req.Params.URI, peer.Entry(variable("project"), variable("entry"))), nil
}

func contents(uri, text string) []mcp.ResourceContents {
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: text}}
}
