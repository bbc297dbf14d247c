package inventory

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
)

// NewServer returns a server that offers the inventory. Beyond what
// [Inventory.RegisterAll] does, it appends the inventory's instructions to
// those in opts, declares the capabilities, marks results as private to their
// caller unless opts.SetCacheable says otherwise, and sends each list whole
// unless opts.PageSize is set. opts may be nil.
func (inv *Inventory[D]) NewServer(impl *mcp.Implementation, opts *mcp.ServerOptions, deps D, middleware ...ToolMiddleware) (*mcp.Server, error) {
	s := inv.selection
	if s.logger == nil && opts != nil {
		s.logger = opts.Logger
	}
	d, err := newDispatcher(&s, inv.bind(deps), s.reachable(nil, false), middleware)
	if err != nil {
		return nil, err
	}
	return d.newServer(impl, opts)
}

// RegisterAll adds the inventory to a server, which may have handwritten items
// too. It filters and refuses on each request as [Inventory.NewServer] does,
// and marks the lists that can vary by caller as private. Checkers, filters and
// Enabled functions find in ctx any value that a request's context lacks.
//
// It cannot send an HTTP 403, so an under-scoped call gets a protocol error.
// It cannot see a clash with a handwritten name: the later of the two replaces
// the earlier. It leaves the server's instructions alone.
func (inv *Inventory[D]) RegisterAll(ctx context.Context, server *mcp.Server, deps D, middleware ...ToolMiddleware) error {
	return inv.register(ctx, server, deps, middleware, kinds[:]...)
}

// RegisterTools is [Inventory.RegisterAll] for the tools alone.
func (inv *Inventory[D]) RegisterTools(ctx context.Context, server *mcp.Server, deps D, middleware ...ToolMiddleware) error {
	return inv.register(ctx, server, deps, middleware, KindTool)
}

// RegisterPrompts is [Inventory.RegisterAll] for the prompts alone.
func (inv *Inventory[D]) RegisterPrompts(ctx context.Context, server *mcp.Server, deps D) error {
	return inv.register(ctx, server, deps, nil, KindPrompt)
}

// RegisterResources is [Inventory.RegisterAll] for the resources with a fixed URI alone.
func (inv *Inventory[D]) RegisterResources(ctx context.Context, server *mcp.Server, deps D) error {
	return inv.register(ctx, server, deps, nil, KindResource)
}

// RegisterResourceTemplates is [Inventory.RegisterAll] for the templates alone.
func (inv *Inventory[D]) RegisterResourceTemplates(ctx context.Context, server *mcp.Server, deps D) error {
	return inv.register(ctx, server, deps, nil, KindTemplate)
}

func (inv *Inventory[D]) bind(deps D) boundHandlers { return &binding[D]{inv.handlers, deps} }

func (inv *Inventory[D]) register(ctx context.Context, server *mcp.Server, deps D, middleware []ToolMiddleware, served ...Kind) error {
	c := inv.selection.catalog
	reachable := make(Set, wordsFor(c.size()))
	for _, kind := range served {
		reachable.addSpan(c.all(kind))
	}
	reachable.intersect(inv.selection.reachable(nil, false))
	d, err := newDispatcher(&inv.selection, inv.bind(deps), reachable, middleware)
	if err != nil {
		return err
	}
	d.fallback = ctx
	return (&registration{dispatcher: d, kinds: served}).install(server)
}

func (d *dispatcher) newServer(impl *mcp.Implementation, given *mcp.ServerOptions) (_ *mcp.Server, err error) {
	if impl == nil {
		return nil, errors.New("the server's Implementation is nil")
	}
	var opts mcp.ServerOptions
	if given != nil {
		opts = *given
	}
	// Many clients read only the first page.
	opts.PageSize = cmp.Or(opts.PageSize, math.MaxInt-1)
	opts.Capabilities = d.capabilities(opts.Capabilities)
	r := &registration{dispatcher: d, kinds: kinds[:], instructs: true}
	r.offerSubscriptions(&opts)
	setCacheable := opts.SetCacheable
	opts.SetCacheable = func(ctx context.Context, req mcp.Request, cache *mcp.Cacheable) {
		cache.CacheScope = cmp.Or(cache.CacheScope, protocol.PrivateCache)
		if setCacheable != nil {
			setCacheable(ctx, req, cache)
		}
	}

	defer recoverAs(&err)
	server := mcp.NewServer(impl, &opts)
	if err := r.install(server); err != nil {
		return nil, err
	}
	return server, nil
}

// capabilities declares each kind that the catalog has. The SDK would also
// promise to announce changes to the lists, which are static.
func (d *dispatcher) capabilities(given *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	//nolint:staticcheck // Logging is deprecated, but handlers may still log, and it is the SDK's default.
	capabilities := mcp.ServerCapabilities{Logging: &mcp.LoggingCapabilities{}}
	if given != nil {
		capabilities = *given
	}
	if len(d.catalog.Tools) > 0 {
		capabilities.Tools = cmp.Or(capabilities.Tools, &mcp.ToolCapabilities{})
	}
	if len(d.catalog.Prompts) > 0 {
		capabilities.Prompts = cmp.Or(capabilities.Prompts, &mcp.PromptCapabilities{})
	}
	if len(d.catalog.Resources)+len(d.catalog.Templates) > 0 {
		capabilities.Resources = cmp.Or(capabilities.Resources, &mcp.ResourceCapabilities{})
	}
	return &capabilities
}
