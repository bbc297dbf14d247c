// Package mcphttp serves an inventory over stateless streamable HTTP, and gives
// each request its own view of it.
//
// The inventory is a ceiling. Beneath it a request chooses by its token's
// scopes, by the headers X-MCP-Toolsets, X-MCP-Tools, X-MCP-Exclude-Tools,
// X-MCP-Readonly, X-MCP-Features and X-MCP-Insiders, and by its path:
//
//	[/x/{toolset}][/readonly][/insiders]
//
// The handler answers a plain tools/list or tools/call itself, and leaves
// everything else to the SDK.
package mcphttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
)

// A Handler serves an inventory. Mount it at the root, on a pattern of an
// [http.ServeMux], or behind [http.StripPrefix].
type Handler struct {
	gateway       *inventory.Gateway
	guard         *guard
	metadata      *metadata // nil if there is none
	authenticated http.Handler
	direct        *direct // nil if every request goes through the SDK
	sdk           *sdk
	maxBodyBytes  int64
	observe       func(*http.Request) (context.Context, func(Event))
}

// NewHandler returns a handler for the inventory and its dependencies.
func NewHandler[D any](inv *inventory.Inventory[D], deps D, opts Options) (*Handler, error) {
	switch {
	case inv == nil:
		return nil, errors.New("mcphttp: the inventory is nil")
	case opts.Auth == nil && len(inv.Catalog().Scopes) > 0:
		return nil, errors.New("mcphttp: the catalog has scopes, but Options.Auth is nil; set it, or set it to NoAuth to let everyone in")
	case opts.MaxBodyBytes < 0:
		return nil, errors.New("mcphttp: Options.MaxBodyBytes is negative")
	}
	gateway, err := inv.NewGateway(deps, inventory.GatewayOptions{
		AllowInsiders:  opts.AllowInsiders,
		ListUpgradable: opts.ScopeChallenge,
		Middleware:     opts.ToolMiddleware,
		Logger:         opts.Logger,
	})
	if err != nil {
		return nil, fmt.Errorf("mcphttp: %w", err)
	}
	h, err := newHandler(gateway, &opts)
	if err != nil {
		return nil, fmt.Errorf("mcphttp: %w", err)
	}
	return h, nil
}

func newHandler(gateway *inventory.Gateway, opts *Options) (h *Handler, err error) {
	opts.Implementation = cmp.Or(opts.Implementation, &mcp.Implementation{Name: "mcp-server", Version: "0.0.0"})

	h = &Handler{gateway: gateway, maxBodyBytes: cmp.Or(opts.MaxBodyBytes, mcp.DefaultMaxRequestBodyBytes), observe: opts.Observe}
	if h.guard, err = newGuard(opts.AllowedHosts, opts.AllowedOrigins); err != nil {
		return nil, err
	}
	if h.metadata, err = newMetadata(opts.Metadata, gateway.Scopes()); err != nil {
		return nil, err
	}
	if h.sdk, err = newSDK(gateway, opts); err != nil {
		return nil, err
	}
	if h.direct, err = newDirect(opts); err != nil {
		return nil, err
	}

	h.authenticated = http.HandlerFunc(h.serveCaller)
	if challenger, ok := opts.Auth.(ChallengeAuth); ok && opts.ScopeChallenge {
		h.authenticated = challenger.ChallengeMiddleware(h.authenticated)
	} else if opts.Auth != nil {
		h.authenticated = opts.Auth.Middleware(h.authenticated)
	}
	return h, nil
}

// ServeHTTP checks a request's Host, Origin, path, size and token, in that
// order, and answers it from its view.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{Context: r.Context(), ResponseWriter: w, metadata: h.metadata}
	if h.observe != nil {
		start := time.Now()
		var done func(Event)
		x.Context, done = h.observe(r)
		defer func() { done(x.event(time.Since(start))) }()
	}

	if !h.guard.admitsHost(x, r) || h.metadata.serve(x, r) || !h.guard.admitsOrigin(x, r) {
		return
	}
	var found bool
	if x.route, found = parseRoute(mountedPath(r)); !found {
		http.NotFound(x, r)
		return
	}
	if h.guard.preflight(x, r) {
		return
	}
	if r.ContentLength > h.maxBodyBytes {
		h.tooLarge(x)
		return
	}
	h.authenticated.ServeHTTP(x, r.WithContext(x))
}

// serveCaller answers a request whose caller is known.
func (h *Handler) serveCaller(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	x := exchangeOf(ctx)
	if x == nil {
		http.Error(w, "the Auth middleware dropped the request's context", http.StatusInternalServerError)
		return
	}
	config, err := x.route.config(r.Header)
	var view *inventory.View
	if err == nil {
		view, err = h.gateway.View(ctx, x.route.toolset, config)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	body, err := h.readBody(x, r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		h.tooLarge(w)
		return
	} else if err != nil {
		http.Error(w, "failed to read body", http.StatusBadRequest)
		return
	}
	if h.direct != nil && h.direct.serve(w, r, x, view, body) {
		return
	}
	h.sdk.serve(w, r, x, view, body)
}

// trustedLength is how much memory a Content-Length may claim before its bytes arrive.
const trustedLength = 64 << 10

func (h *Handler) readBody(x *exchange, r *http.Request) ([]byte, error) {
	switch {
	case r.Body == nil:
		return nil, nil
	case 0 < r.ContentLength && r.ContentLength <= trustedLength:
		body := make([]byte, r.ContentLength)
		_, err := io.ReadFull(r.Body, body)
		return body, err
	}
	return io.ReadAll(http.MaxBytesReader(x.ResponseWriter, r.Body, h.maxBodyBytes))
}

func (h *Handler) tooLarge(w http.ResponseWriter) {
	http.Error(w, fmt.Sprintf("request body exceeds %d bytes", h.maxBodyBytes), http.StatusRequestEntityTooLarge)
}

// ResourceUpdated tells the callers that are listening to this process that a
// resource has changed. They can listen for one that is marked //inv:subscribable.
func (h *Handler) ResourceUpdated(ctx context.Context, uri string) error {
	return h.sdk.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: uri})
}
