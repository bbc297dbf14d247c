package inventory

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/onsdk"
)

// A Source is what a transport serves: an [*Inventory] or a [*Live].
type Source[D any] interface{ dispatch.Source[D] }

// NewServer returns a server that offers the inventory. Beyond what
// [Inventory.RegisterAll] does, it appends the inventory's instructions to
// those in opts, declares the capabilities, marks results as private to their
// caller unless opts.SetCacheable says otherwise, and sends each list whole
// unless opts.PageSize is set. opts may be nil.
func (inv *Inventory[D]) NewServer(impl *mcp.Implementation, opts *mcp.ServerOptions, deps D, middleware ...ToolMiddleware) (*mcp.Server, error) {
	return newServer(inv, impl, opts, deps, middleware)
}

// RegisterAll adds the inventory to a server, which may have handwritten items
// too. It filters and refuses on each request as [Inventory.NewServer] does,
// and marks the lists that can vary by caller as private. Checkers, filters and
// Enabled functions find in ctx any value that a request's context lacks.
//
// A name that the catalog hides is neither listed nor run, whoever registered
// it. Of a visible item and a handwritten one with its name, the later replaces
// the earlier. Registering a catalog twice on one server is an error.
//
// It cannot send an HTTP 403, so an under-scoped call gets a protocol error.
// It leaves the server's instructions alone.
func (inv *Inventory[D]) RegisterAll(ctx context.Context, server *mcp.Server, deps D, middleware ...ToolMiddleware) error {
	return register(ctx, inv, server, deps, middleware)
}

// RegisterTools is [Inventory.RegisterAll] for the tools alone.
func (inv *Inventory[D]) RegisterTools(ctx context.Context, server *mcp.Server, deps D, middleware ...ToolMiddleware) error {
	return register(ctx, inv, server, deps, middleware, KindTool)
}

// RegisterPrompts is [Inventory.RegisterAll] for the prompts alone.
func (inv *Inventory[D]) RegisterPrompts(ctx context.Context, server *mcp.Server, deps D) error {
	return register(ctx, inv, server, deps, nil, KindPrompt)
}

// RegisterResources is [Inventory.RegisterAll] for the resources with a fixed URI alone.
func (inv *Inventory[D]) RegisterResources(ctx context.Context, server *mcp.Server, deps D) error {
	return register(ctx, inv, server, deps, nil, KindResource)
}

// RegisterResourceTemplates is [Inventory.RegisterAll] for the templates alone.
func (inv *Inventory[D]) RegisterResourceTemplates(ctx context.Context, server *mcp.Server, deps D) error {
	return register(ctx, inv, server, deps, nil, KindTemplate)
}

func newServer[D any](source Source[D], impl *mcp.Implementation, opts *mcp.ServerOptions, deps D, middleware []ToolMiddleware) (*mcp.Server, error) {
	options := dispatch.Options{Middleware: middleware}
	if opts != nil {
		options.FallbackLogger = opts.Logger
	}
	dispatcher, err := dispatch.New(source, deps, options)
	if err != nil {
		return nil, err
	}
	return onsdk.NewServer(dispatcher, impl, opts)
}

func register[D any](ctx context.Context, source Source[D], server *mcp.Server, deps D, middleware []ToolMiddleware, kinds ...Kind) error {
	dispatcher, err := dispatch.New(source, deps, dispatch.Options{Kinds: kinds, Middleware: middleware, Values: ctx})
	if err != nil {
		return err
	}
	return onsdk.Register(dispatcher, server)
}
