// Package trpcpeer serves a catalog on trpc-mcp-go, which validates nothing.
package trpcpeer

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/getkin/kin-openapi/openapi3"
	"go.uber.org/zap"
	mcp "trpc.group/trpc-go/trpc-mcp-go"

	"github.com/invgen/invgen/bench/internal/peer"
)

// Handler serves a catalog statelessly and without event streams.
func Handler(c *peer.Catalog) http.Handler {
	s := mcp.NewServer(peer.ServerName, peer.ServerVersion,
		mcp.WithServerPath("/"), mcp.WithServerLogger(zap.NewNop().Sugar()),
		mcp.WithStatelessMode(true), mcp.WithPostSSEEnabled(false), mcp.WithGetSSEEnabled(false))
	register(c, s.RegisterTool, s.RegisterPrompt, s.RegisterResource)
	for _, t := range c.Templates {
		s.RegisterResourceTemplate(newTemplate(t), readTemplate)
	}
	return s.HTTPHandler()
}

// Serve serves a catalog on standard input and output, where the library offers no templates.
func Serve(c *peer.Catalog) error {
	s := mcp.NewStdioServer(peer.ServerName, peer.ServerVersion, mcp.WithStdioServerLogger(zap.NewNop().Sugar()))
	register(c, s.RegisterTool, s.RegisterPrompt, s.RegisterResource)
	return s.Start()
}

type (
	toolHandler     = func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error)
	promptHandler   = func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error)
	resourceHandler = func(context.Context, *mcp.ReadResourceRequest) (mcp.ResourceContents, error)
)

// register takes methods, because the two servers share no interface and their handlers' types are unexported.
func register[T ~toolHandler, P ~promptHandler, R ~resourceHandler](
	c *peer.Catalog, addTool func(*mcp.Tool, T), addPrompt func(*mcp.Prompt, P), addResource func(*mcp.Resource, R),
) {
	for i := range c.Tools {
		addTool(newTool(&c.Tools[i]), callTool(peer.HandlerOf(c.Tools[i].Name)))
	}
	for _, p := range c.Prompts {
		prompt := &mcp.Prompt{Name: p.Name, Description: p.Description}
		for _, a := range p.Arguments {
			prompt.Arguments = append(prompt.Arguments, mcp.PromptArgument(a))
		}
		addPrompt(prompt, getPrompt)
	}
	for _, r := range c.Resources {
		addResource(&mcp.Resource{Name: r.Name, Description: r.Description, URI: r.URI, MimeType: r.MIMEType}, readResource)
	}
}

func newTool(t *peer.Tool) *mcp.Tool {
	return &mcp.Tool{
		Name: t.Name, Description: t.Description, InputSchema: newSchema(t.Input), OutputSchema: newSchema(t.Output),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: &t.ReadOnly, IdempotentHint: &t.Idempotent, DestructiveHint: &t.Destructive, OpenWorldHint: &t.OpenWorld,
		},
	}
}

// newSchema passes each keyword off as an extension with raw JSON. The library
// lists no raw schema, and would otherwise build a map for every property in every list.
func newSchema(s peer.Schema) *openapi3.Schema {
	if s.JSON == "" {
		return nil
	}
	keywords := make(map[string]any, len(s.Keywords))
	for _, keyword := range s.Keywords {
		keywords[keyword.Name] = json.RawMessage(keyword.JSON)
	}
	return &openapi3.Schema{Extensions: keywords}
}

func newTemplate(t peer.Resource) *mcp.ResourceTemplate {
	return mcp.NewResourceTemplate(t.URI, t.Name, mcp.WithTemplateDescription(t.Description), mcp.WithTemplateMIMEType(t.MIMEType))
}

func callTool(handler *peer.Handler) toolHandler {
	return func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		answer, err := handler.FromMap(req.Params.Arguments)
		result := mcp.NewTextResult(answer.Text)
		result.StructuredContent = answer.Structured
		return result, err
	}
}

func getPrompt(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	text := peer.Review(req.Params.Arguments["project"], req.Params.Arguments["entry"])
	return &mcp.GetPromptResult{Messages: []mcp.PromptMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent(text)}}}, nil
}

func readResource(_ context.Context, req *mcp.ReadResourceRequest) (mcp.ResourceContents, error) {
	return mcp.TextResourceContents{URI: req.Params.URI, MIMEType: "text/plain", Text: peer.Handbook}, nil
}

func readTemplate(context.Context, *mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	return nil, errors.New("trpc-mcp-go lists templates, but matches no URI against them")
}
