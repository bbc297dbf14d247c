package inventory

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A dispatcher decides, for each request, what it may reach, and runs it.
type dispatcher struct {
	catalog   *Catalog
	selection *selection // for a request that brings no View
	handlers  boundHandlers
	reachable Set
	runTool   ToolHandler
	// fallback supplies the values that a request's context lacks, or is nil.
	fallback context.Context
	// listsUpgradable keeps in lists what the caller could get the scopes for.
	listsUpgradable bool
}

func newDispatcher(s *selection, handlers boundHandlers, reachable Set, middleware []ToolMiddleware) (*dispatcher, error) {
	var errs []error
	handlers.nilDependencies(reachable, func(field string, item int) {
		errs = append(errs, fmt.Errorf("%s of Deps is nil, and %q needs it", field, s.catalog.item(item).Name))
	})
	d := &dispatcher{catalog: s.catalog, selection: s, handlers: handlers, reachable: reachable}
	return d, errors.Join(append(errs, d.chain(middleware))...)
}

// view returns the View that a request brought for this dispatcher, or nil.
func (d *dispatcher) view(ctx context.Context) *View {
	view, _ := ctx.Value(viewKey{d}).(*View)
	return view
}

func (d *dispatcher) selectionFor(ctx context.Context) *selection {
	if view := d.view(ctx); view != nil {
		return view.selection
	}
	return d.selection
}

// begin starts a pass for a request that came through the SDK.
func (d *dispatcher) begin(ctx context.Context, req mcp.Request) pass {
	s := d.selectionFor(ctx)
	var verified *auth.TokenInfo
	if extra := req.GetExtra(); extra != nil {
		verified = extra.TokenInfo
	}
	if d.fallback != nil || verified != nil {
		ctx = &requestContext{ctx, d.fallback, verified}
	}
	var client Client
	if len(d.catalog.Guarded) > 0 { // the SDK decodes the capabilities anew each time
		client = clientOf(req)
	}
	p := s.begin(ctx, client)
	if verified != nil {
		p.tokens[verifiedToken] = d.catalog.newToken(verified.Scopes, true, true)
	}
	return p
}

// A requestContext is the context that checkers and filters see.
type requestContext struct {
	context.Context
	fallback context.Context
	verified *auth.TokenInfo
}

func (c *requestContext) Value(key any) any {
	value := c.Context.Value(key)
	// A stateful session keeps the context, and so the token, of its first request.
	if _, isToken := value.(*auth.TokenInfo); isToken && c.verified != nil {
		return c.verified
	}
	if value == nil && c.fallback != nil {
		return c.fallback.Value(key)
	}
	return value
}

// errHidden is the answer for an item that must look as if it did not exist.
var errHidden = errors.New("hidden")

// resolve returns the one of some variants that the request may use. Otherwise
// the error is errHidden, unless the caller lacks only scopes or only capabilities.
func (p *pass) resolve(kind Kind, variants span) (int, error) {
	for w := range variants.words() {
		found := p.allowed(w, p.offered(w, variants.mask(w)))
		if found == 0 {
			continue
		}
		i := lowest(w, found)
		if p.underScoped(w, bitOf(i)) != 0 {
			return 0, p.scopeError(kind, i)
		}
		return i, nil
	}
	for i := variants.start; i < variants.end; i++ {
		if p.lacksOnlyCapabilities(i) {
			return 0, missingCapabilities(kind, p.catalog.item(i))
		}
	}
	return 0, errHidden
}

// resolveName is resolve for a tool or prompt, which if hidden gets the SDK's own words for an unknown one.
func (p *pass) resolveName(kind Kind, name string, variants span) (int, error) {
	defer p.logErrors()
	i, err := p.resolve(kind, variants)
	if errors.Is(err, errHidden) {
		return 0, unknown(kind, name)
	}
	return i, err
}

func unknown(kind Kind, name string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown %s %q", kind, name)}
}

// listed returns the items of one kind that a list shows.
func (d *dispatcher) listed(p *pass, kind Kind) Set {
	defer p.logErrors()
	for t := range p.tokens {
		if d.listsUpgradable && p.tokens[t].upgradable {
			p.tokens[t] = token{}
		}
	}
	items, listed := d.catalog.all(kind), make(Set, wordsFor(d.catalog.size()))
	for w := range items.words() {
		listed[w] = p.visible(w, items.mask(w))
	}
	return listed
}

func (p *pass) logErrors() {
	if len(p.errs) > 0 {
		p.log().ErrorContext(p.ctx, "items hidden because a check failed", "failures", len(p.errs), "error", p.errs[0])
		p.errs = nil
	}
}
