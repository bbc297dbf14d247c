package sdkpeer

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"
)

const plainText = "text/plain"

// An EntryFunc is the handler of a prompt or a template. The SDK has no typed
// form of either, so their arguments are picked out and checked by hand.
type EntryFunc func(ctx context.Context, project, entry string) (string, error)

type entryRef = struct {
	Project string `json:"project"`
	Entry   string `json:"entry"`
}

// WithEntry adapts a handler that takes the catalog's EntryRef.
func WithEntry[In ~entryRef](handler func(context.Context, In) (string, error)) EntryFunc {
	return func(ctx context.Context, project, entry string) (string, error) {
		if project == "" || entry == "" {
			return "", errors.New("project and entry are required")
		}
		return handler(ctx, In{project, entry})
	}
}

// Prompt adds a prompt.
func (c *Catalog) Prompt(name string, handler EntryFunc) {
	prompt := &mcp.Prompt{Name: name, Description: "Asks for a review of one entry.", Arguments: []*mcp.PromptArgument{
		{Name: "project", Description: "The project that holds the entry.", Required: true},
		{Name: "entry", Description: "The entry's code.", Required: true},
	}}
	get := func(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		text, err := handler(ctx, req.Params.Arguments["project"], req.Params.Arguments["entry"])
		if err != nil {
			return nil, err
		}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
	}
	c.others = append(c.others, func(server *mcp.Server) { server.AddPrompt(prompt, get) })
}

// Resource adds a resource with a fixed URI.
func (c *Catalog) Resource(name, uri string, handler mcp.ResourceHandler) {
	resource := &mcp.Resource{Name: name, Description: "The team's handbook.", URI: uri, MIMEType: plainText}
	c.others = append(c.others, func(server *mcp.Server) { server.AddResource(resource, handler) })
}

// Template adds a resource template.
func (c *Catalog) Template(name, uriTemplate string, handler EntryFunc) {
	template := &mcp.ResourceTemplate{Name: name, Description: "One entry, as text.", URITemplate: uriTemplate, MIMEType: plainText}
	pattern := uritemplate.MustNew(uriTemplate)
	read := func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		variables := pattern.Match(req.Params.URI)
		text, err := handler(ctx, variables.Get("project").String(), variables.Get("entry").String())
		if err != nil {
			return nil, err
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: req.Params.URI, MIMEType: plainText, Text: text}}}, nil
	}
	c.others = append(c.others, func(server *mcp.Server) { server.AddResourceTemplate(template, read) })
}
