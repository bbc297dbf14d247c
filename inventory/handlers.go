package inventory

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Handlers holds the generated code behind each item of a [Catalog], in the
// catalog's order. D is the generated Deps.
type Handlers[D any] struct {
	Tools   []ToolFunc[D]
	Prompts []PromptFunc[D]
	// Resources holds the readers of the resources, then those of the templates.
	Resources    []ResourceFunc[D]
	Completers   []Completer[D]
	Dependencies []Dependency[D]
}

// A ToolFunc decodes a call's arguments and runs its handler.
type ToolFunc[D any] func(context.Context, *D, *Call) (*mcp.CallToolResult, error)

// A PromptFunc decodes a prompt's arguments and runs its handler.
type PromptFunc[D any] func(context.Context, *D, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error)

// A ResourceFunc decodes a URI's variables, given as a JSON object, and runs its handler.
type ResourceFunc[D any] func(context.Context, *D, *mcp.ReadResourceRequest, []byte) (*mcp.ReadResourceResult, error)

// A Completer completes the arguments of one prompt or template.
type Completer[D any] struct {
	Item     int
	Complete func(context.Context, *D, *mcp.CompleteRequest) (*mcp.CompleteResult, error)
}

// A Dependency is one field of Deps, with the items that need it.
type Dependency[D any] struct {
	Field string
	Items Set
	IsNil func(*D) bool
}

// boundHandlers is Handlers with its Deps supplied, so that the code that
// serves requests need not be generic.
type boundHandlers interface {
	callTool(ctx context.Context, tool int, call *Call) (*mcp.CallToolResult, error)
	getPrompt(ctx context.Context, prompt int, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error)
	readResource(ctx context.Context, reader int, req *mcp.ReadResourceRequest, variables []byte) (*mcp.ReadResourceResult, error)
	// completer returns nil for an item that has none.
	completer(item int) func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error)
	completes(items Set) bool
	// nilDependencies calls report with each nil field and the first of items that needs it.
	nilDependencies(items Set, report func(field string, item int))
}

type binding[D any] struct {
	*Handlers[D]
	deps D
}

func (b *binding[D]) callTool(ctx context.Context, tool int, call *Call) (*mcp.CallToolResult, error) {
	return b.Tools[tool](ctx, &b.deps, call)
}

func (b *binding[D]) getPrompt(ctx context.Context, prompt int, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	return b.Prompts[prompt](ctx, &b.deps, req)
}

func (b *binding[D]) readResource(ctx context.Context, reader int, req *mcp.ReadResourceRequest, variables []byte) (*mcp.ReadResourceResult, error) {
	return b.Resources[reader](ctx, &b.deps, req, variables)
}

func (b *binding[D]) completer(item int) func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	for _, c := range b.Completers {
		if c.Item == item {
			return func(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
				return c.Complete(ctx, &b.deps, req)
			}
		}
	}
	return nil
}

func (b *binding[D]) completes(items Set) bool {
	for _, c := range b.Completers {
		if items.Has(c.Item) {
			return true
		}
	}
	return false
}

func (b *binding[D]) nilDependencies(items Set, report func(field string, item int)) {
	for _, dependency := range b.Dependencies {
		if !dependency.IsNil(&b.deps) {
			continue
		}
		for item := range dependency.Items.members() {
			if items.Has(item) {
				report(dependency.Field, item)
				break
			}
		}
	}
}
