package mcphttp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/direct"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// A Handler serves an inventory. Mount it at the root, on a pattern of an
// [http.ServeMux], or behind [http.StripPrefix]. Use StripPrefix with any other
// router, or if the prefix has a segment x, readonly or insiders.
type Handler struct {
	dispatcher *inventory.Dispatcher
	guard      *guard
	metadata   *metadata // nil if there is none
	codec      *direct.Codec
	sdk        *sdk
	listeners  *listeners

	// authenticated is the Auth step, with the rest of the handler behind it.
	authenticated http.Handler
	// admitter is that step too, if it can stand in for all of it, and else nil.
	admitter      Admitter
	authenticates bool
	needsGrant    bool
	grantlessOnce sync.Once
	// scopesToAsk is that of a [ScopesAuth], or else changes nothing.
	scopesToAsk func(needed []string) []string

	maxBodyBytes int64
	gate         *gate
}

// NewHandler returns a handler for an [*inventory.Inventory] or an [*inventory.Live], and its dependencies.
func NewHandler[D any](source inventory.Source[D], deps D, opts Options) (*Handler, error) {
	h := &Handler{listeners: newListeners(cmp.Or(opts.MaxListeners, defaultMaxListeners))}
	dispatcher, err := inventory.NewDispatcher(source, deps, inventory.DispatcherOptions{
		Implementation: opts.Implementation,
		Server:         opts.Server,
		ToolMiddleware: opts.ToolMiddleware,
		SDKMiddleware:  append([]mcp.Middleware{wire.CancelWith(callerContext)}, opts.SDKMiddleware...),
		Logger:         opts.Logger,
		Chooses:        true,
		AllowInsiders:  opts.AllowInsiders,
		StepUp:         opts.ScopeChallenge,
		Hooks: inventory.Hooks{
			Selection: func(ctx context.Context) inventory.Selection { return exchangeOf(ctx).selection },
			Begin:     beginMessage,
			End:       endMessage,
			Listen:    beginListening,
			Replaced:  h.listeners.announceChange,
		},
	})
	if err == nil {
		h.dispatcher = dispatcher
		err = h.configure(&opts)
	}
	if err != nil {
		return nil, fmt.Errorf("mcphttp: %w", err)
	}
	return h, nil
}

func (h *Handler) configure(opts *Options) (err error) {
	hasScopes := len(h.dispatcher.Selection().Catalog().Scopes) > 0
	if opts.Auth == nil && hasScopes {
		return errors.New("the catalog has scopes, but Options.Auth is nil; set it, or set it to NoAuth to let everyone in")
	}
	if min(opts.MaxBodyBytes, int64(opts.MaxRequests), int64(opts.MaxListeners)) < 0 {
		return errors.New("one of Options.MaxBodyBytes, MaxRequests and MaxListeners is negative")
	}
	h.maxBodyBytes = cmp.Or(opts.MaxBodyBytes, mcp.DefaultMaxRequestBodyBytes)
	h.gate = &gate{max: cmp.Or(opts.MaxRequests, defaultMaxRequests)}

	if h.guard, err = newGuard(opts.AllowedHosts, opts.AllowedOrigins); err != nil {
		return err
	}
	h.scopesToAsk = slices.Clone
	if source, ok := opts.Auth.(ScopesAuth); ok {
		h.scopesToAsk = source.ScopesToAsk
	}
	if h.metadata, err = newMetadata(opts, h.scopesToAsk); err != nil {
		return err
	}
	h.sdk = newSDK(h.dispatcher, opts)
	if h.codec, err = direct.NewCodec(h.dispatcher, opts.Server, len(opts.SDKMiddleware) > 0); err != nil {
		return err
	}

	_, open := opts.Auth.(noAuth)
	h.authenticates = opts.Auth != nil && !open
	h.needsGrant = h.authenticates && hasScopes
	if !h.authenticates {
		return nil
	}
	behind := behindAuth{}
	if challenger, ok := opts.Auth.(ChallengeAuth); ok && opts.ScopeChallenge {
		h.authenticated = challenger.ChallengeMiddleware(behind)
	} else {
		h.authenticated = opts.Auth.Middleware(behind)
	}
	if step, ok := h.authenticated.(Admitter); ok && step.Next() == behind {
		h.admitter = step
	}
	return nil
}

// ServeHTTP checks a request's Host, Origin, path, size and token, in that
// order, and answers it from its view.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{handler: h, request: r, ctx: r.Context(), selection: h.dispatcher.Selection()}
	x.response = response{ResponseWriter: w, exchange: x}
	w = &x.response
	defer x.finish()
	if !h.guard.admitsHost(w, r) {
		return
	}
	if isWellKnown(r) {
		x.observed = true // it is not for the protocol
		h.metadata.serve(w, r, x.selection)
		return
	}

	var found bool
	x.route, found = parseRoute(mountedPath(r))
	if !h.guard.admitsOrigin(w, r) {
		return
	}
	switch {
	case !found:
		http.NotFound(w, r)
	case isPreflight(r):
		answerPreflight(w, r)
	case r.ContentLength > h.maxBodyBytes:
		h.tooLarge(w)
	case h.authenticates:
		x.authenticate(w, r)
	default:
		x.serve(x.ctx, w, r)
	}
}

// authenticate runs the Auth step, and serves the request if that lets it in.
func (x *exchange) authenticate(w http.ResponseWriter, r *http.Request) {
	h := x.handler
	if h.admitter != nil {
		if ctx, admitted := h.admitter.Admit(r); admitted {
			x.serve(ctx, w, r)
			return
		}
	}
	h.authenticated.ServeHTTP(w, r.WithContext(contextWithExchange(x.ctx, x)))
}

// behindAuth is the handler that an Auth step passes requests on to.
type behindAuth struct{}

func (behindAuth) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := exchangeOf(r.Context())
	if x == nil {
		http.Error(w, "the Auth middleware dropped the request's context", http.StatusInternalServerError)
		return
	}
	x.response.authUnavailable = false // the Auth step has found another way
	x.serve(r.Context(), w, r)
}

func (h *Handler) tooLarge(w http.ResponseWriter) {
	http.Error(w, fmt.Sprintf("request body exceeds %d bytes", h.maxBodyBytes), http.StatusRequestEntityTooLarge)
}

// ResourceUpdated tells the callers that are listening to this process that a
// resource has changed. They can listen for one that is marked //inv:subscribable.
// It does not wait for them, and a listener that stops reading is dropped.
func (h *Handler) ResourceUpdated(ctx context.Context, uri string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	h.listeners.update(uri)
	return nil
}

// EndStreams ends each listen stream with its final result, and any later one
// at once. Other requests go on. An open stream would keep [http.Server.Shutdown]
// waiting, so hand this method to [http.Server.RegisterOnShutdown].
func (h *Handler) EndStreams() { h.listeners.endAll() }
