package onsdk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// Hooks is how a transport takes part in the messages that go through its private server.
type Hooks interface {
	// View returns the view of the request that a context belongs to.
	View(ctx context.Context) dispatch.View
	// Begin fills in what only the transport knows of a request.
	Begin(ctx context.Context, r *dispatch.Request) error
	// End is told how a request ended, before the SDK sends that.
	End(ctx context.Context, r *dispatch.Request, err error)
	// Listen is told of a listen stream before it starts. The stream ends with the context that it returns.
	Listen(ctx context.Context, r *dispatch.Request, uris []string) (context.Context, error)
}

// A Private makes the servers that a transport keeps to itself.
type Private struct {
	// Implementation is how they introduce themselves.
	Implementation *mcp.Implementation
	// Versions lists the revisions of the protocol that they take, the newest first.
	Versions []string

	adapter *adapter
	opts    *mcp.ServerOptions
	handle  mcp.MethodHandler
}

// nextKey is the context key of the server's own handler, at the end of the middleware that all servers share.
type nextKey struct{}

// ErrContextDropped is the answer when middleware passes on a context that does not come from the request's.
var ErrContextDropped = errors.New("middleware dropped the request's context")

// NewPrivate returns a transport's first server, and what makes more like it.
// The middleware receives each message before the dispatcher does.
func NewPrivate(d *dispatch.Dispatcher, hooks Hooks, impl *mcp.Implementation, given *mcp.ServerOptions, middleware []mcp.Middleware) (_ *Private, _ *mcp.Server, err error) {
	defer recoverAs(&err)
	p := &Private{
		Implementation: cmp.Or(impl, &mcp.Implementation{Name: "mcp-server", Version: "0.0.0"}),
		Versions:       mcp.SupportedProtocolVersions(),
		adapter:        &adapter{dispatcher: d, hooks: hooks},
	}
	p.opts = p.adapter.configure(given)
	if chosen := p.opts.SupportedProtocolVersions; len(chosen) > 0 {
		p.Versions = slices.DeleteFunc(p.Versions, func(version string) bool { return !slices.Contains(chosen, version) })
	}

	p.handle = p.adapter.middleware(func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		next, ok := ctx.Value(nextKey{}).(mcp.MethodHandler)
		if !ok {
			return nil, ErrContextDropped
		}
		return next(ctx, method, req)
	})
	for _, wrap := range slices.Backward(middleware) {
		if wrap == nil {
			return nil, nil, errors.New("an SDK middleware is nil")
		}
		p.handle = wrap(p.handle)
	}
	p.handle = p.adapter.unwrapFirst(p.handle)
	return p, p.NewServer(), nil
}

// unwrapFirst shows the middleware the real tool behind a caller of search mode, so that no rule by name is passed by.
func (a *adapter) unwrapFirst(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok {
			caller, name, arguments, err := a.hooks.View(ctx).Unwrap(call.Params.Name, call.Params.Arguments)
			if caller != nil && err == nil {
				ctx, req = a.unwrapped(ctx, call, caller, name, arguments)
			}
		}
		return next(ctx, method, req)
	}
}

// NewServer returns another server. It costs a few microseconds, since it has no items.
func (p *Private) NewServer() *mcp.Server {
	server := mcp.NewServer(p.Implementation, p.opts)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			return p.handle(context.WithValue(ctx, nextKey{}, next), method, req)
		}
	})
	server.AddSendingMiddleware(p.adapter.sendingMiddleware)
	return server
}

// CancelWith returns middleware that cancels a handler when the context that
// owner finds for its request ends, which the SDK does not always do.
func CancelWith(owner func(context.Context) context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(owner(ctx), cancel)()
			return next(ctx, method, req)
		}
	}
}
