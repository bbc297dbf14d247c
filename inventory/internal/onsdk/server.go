// Package onsdk puts a dispatcher on a server of the official SDK.
//
// The SDK must never speak about an item before the dispatcher has decided that
// it is visible. So middleware decides first, and the SDK is never given a
// schema or a prompt's arguments, by which it could check a request early. A
// transport's private server has no items at all. A server that a program can
// add to has a stub for each name, so that the program's own middleware, its
// handwritten items and RemoveTools work as they do without invgen.
package onsdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// An adapter is the middleware of one dispatcher.
type adapter struct {
	dispatcher *dispatch.Dispatcher
	// stubs is nil on a private server, and hooks on any other.
	stubs *stubs
	hooks Hooks
	// hasElder is set if another part of the same inventory was registered first, and so gets each message later.
	hasElder bool
	// subscribers holds a Subscriber for each session that has asked for updates.
	subscribers sync.Map

	// The rest is set if the server's options are ours to choose.

	instructs    bool
	pageSize     int
	setCacheable func(context.Context, mcp.Request, *mcp.Cacheable)
	// keepsSubscriptions is set if the server takes subscriptions only on the catalog's account.
	keepsSubscriptions bool
}

// NewServer returns a server for a dispatcher, to which a program can add more.
func NewServer(d *dispatch.Dispatcher, impl *mcp.Implementation, given *mcp.ServerOptions) (_ *mcp.Server, err error) {
	if impl == nil {
		return nil, errors.New("the server's Implementation is nil")
	}
	defer recoverAs(&err)
	a := &adapter{dispatcher: d}
	server := mcp.NewServer(impl, a.configure(given))
	if err := a.share(server); err != nil {
		return nil, err
	}
	return server, nil
}

// Register adds a dispatcher to a program's own server.
func Register(d *dispatch.Dispatcher, server *mcp.Server) (err error) {
	if server == nil {
		return errors.New("the server is nil")
	}
	defer recoverAs(&err)
	return (&adapter{dispatcher: d}).share(server)
}

// recoverAs turns the SDK's panics on bad input into an error.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the SDK refused: %v", cause)
	}
}

func (a *adapter) share(server *mcp.Server) error {
	var err error
	if a.hasElder, err = claim(server, a.dispatcher); err != nil {
		return err
	}
	a.stubs = &stubs{adapter: a, server: server}
	// The guard goes in before the stubs do, in case the server is already running.
	server.AddReceivingMiddleware(a.middleware)
	server.AddSendingMiddleware(a.sendingMiddleware)
	a.dispatcher.Watch(a.stubs, a.stubs.Replacing)
	return nil
}

// A registration is one kind of one catalog.
type registration struct {
	catalog *catalog.Catalog
	kind    catalog.Kind
}

// registered holds what each server has, for as long as the server lives. The SDK cannot be asked.
var registered = struct {
	sync.Mutex
	byServer map[weak.Pointer[mcp.Server]]holdings
}{byServer: map[weak.Pointer[mcp.Server]]holdings{}}

// holdings gives the plan that each registration was made with. A plan's functions may hold on to the server.
type holdings map[registration]weak.Pointer[dispatch.Plan]

// claim refuses a second registration, which would seem to replace the first one's rules and would not.
// It reports whether the server has other kinds of the same plan.
func claim(server *mcp.Server, d *dispatch.Dispatcher) (hasElder bool, err error) {
	registered.Lock()
	defer registered.Unlock()
	key := weak.Make(server)
	if registered.byServer[key] == nil {
		registered.byServer[key] = holdings{}
		runtime.AddCleanup(server, forget, key)
	}
	held, view := registered.byServer[key], d.View()
	plan := weak.Make(view.Plan)
	for _, kind := range selection.Kinds {
		holder, taken := held[registration{view.Generated(), kind}]
		if taken && d.Serves(kind) {
			return false, fmt.Errorf("the catalog's %ss are already registered on this server; to change what it serves, register an inventory.Live", kind)
		}
		hasElder = hasElder || holder == plan
	}
	for _, kind := range selection.Kinds {
		if d.Serves(kind) {
			held[registration{view.Generated(), kind}] = plan
		}
	}
	return hasElder, nil
}

func forget(server weak.Pointer[mcp.Server]) {
	registered.Lock()
	defer registered.Unlock()
	delete(registered.byServer, server)
}

// configure returns the options of a server that is made for the catalog.
func (a *adapter) configure(given *mcp.ServerOptions) *mcp.ServerOptions {
	var opts mcp.ServerOptions
	if given != nil {
		opts = *given
	}
	a.instructs, a.pageSize = true, opts.PageSize
	// Many clients read only the first page.
	opts.PageSize = cmp.Or(opts.PageSize, math.MaxInt-1)

	// The SDK keeps the subscriptions itself, but only once it has handlers.
	if opts.SubscribeHandler == nil && opts.UnsubscribeHandler == nil && a.dispatcher.View().HasSubscribable() {
		a.keepsSubscriptions = true
		opts.SubscribeHandler = func(context.Context, *mcp.SubscribeRequest) error { return nil }
		opts.UnsubscribeHandler = func(context.Context, *mcp.UnsubscribeRequest) error { return nil }
	}
	opts.Capabilities = a.capabilities(opts.Capabilities, opts.SubscribeHandler != nil)

	setCacheable := opts.SetCacheable
	opts.SetCacheable = func(ctx context.Context, req mcp.Request, cache *mcp.Cacheable) {
		cache.CacheScope = cmp.Or(cache.CacheScope, protocol.PrivateCache)
		if setCacheable != nil {
			setCacheable(ctx, req, cache)
		}
	}
	a.setCacheable = opts.SetCacheable
	return &opts
}

// capabilities declares each kind that the catalog has, and promises to announce changes only if there can be any.
func (a *adapter) capabilities(given *mcp.ServerCapabilities, subscribe bool) *mcp.ServerCapabilities {
	//nolint:staticcheck // Logging is deprecated, but handlers may still log, and it is the SDK's default.
	capabilities := mcp.ServerCapabilities{Logging: &mcp.LoggingCapabilities{}}
	if given != nil {
		capabilities = *given
	}
	view, live := a.dispatcher.View(), a.dispatcher.Live()
	c := view.Catalog()
	if len(c.Tools) > 0 || live || view.Searches() {
		tools := *cmp.Or(capabilities.Tools, &mcp.ToolCapabilities{})
		tools.ListChanged = tools.ListChanged || live
		capabilities.Tools = &tools
	}
	if len(c.Prompts) > 0 {
		prompts := *cmp.Or(capabilities.Prompts, &mcp.PromptCapabilities{})
		prompts.ListChanged = prompts.ListChanged || live
		capabilities.Prompts = &prompts
	}
	if len(c.Resources)+len(c.Templates) > 0 {
		resources := *cmp.Or(capabilities.Resources, &mcp.ResourceCapabilities{})
		resources.ListChanged = resources.ListChanged || live
		resources.Subscribe = resources.Subscribe || subscribe
		capabilities.Resources = &resources
	}
	return &capabilities
}
