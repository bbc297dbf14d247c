package dispatch

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// A View is one plan with one selection of it. It stays the same when the plan is replaced.
type View struct {
	*binding
	selection *selection.Selection
}

// Choose returns the view that a request asks for. The error is for a name that the caller cannot use.
func (v View) Choose(ctx context.Context, wish *selection.Wish) (View, error) {
	if wish.Empty() {
		return v, nil
	}
	checks := &checkContext{Context: ctx, binding: v.binding}
	known := v.ceiling.Begin(checks)
	chosen, err := v.ceiling.Grant(&known, wish)
	v.logFailures(checks, &known)
	if err != nil {
		return v, err
	}
	if wish.Search {
		pass := chosen.Begin(checks, &selection.Caller{})
		for _, name := range SearchToolNames {
			if pass.Visible(v.index.Named(catalog.KindTool, name), nil).Count() > 0 {
				return v, fmt.Errorf("search mode needs the name %q, which a tool of this server has", name)
			}
		}
	}
	return View{v.binding, chosen}, nil
}

// logFailures tells the operator of the checks that hid items by failing.
func (v View) logFailures(ctx context.Context, pass *selection.Pass) {
	if failures, first := pass.Failures(); failures > 0 {
		v.logger().ErrorContext(ctx, "items hidden because a check failed", "failures", failures, "error", first)
	}
}

// ScopesFor returns the least scopes that a token needs for what a wish could reach.
func (v View) ScopesFor(wish *selection.Wish) []string {
	// An unknown toolset reaches nothing, which is all that matters here.
	known := v.ceiling.Begin(context.Background())
	chosen, _ := v.ceiling.Grant(&known, wish)
	return v.index.LeastScopes(chosen.Reachable())
}

// Replaced reports whether the dispatcher has gone on to another plan.
func (v View) Replaced() bool { return v.dispatcher.current.Load() != v.binding }

// Catalog returns everything that could be offered, with the extra tools.
func (v View) Catalog() *catalog.Catalog { return v.index.Catalog }

// Generated returns the catalog as invgen wrote it.
func (v View) Generated() *catalog.Catalog { return v.Origin }

// Log returns the logger for panics and failed checks.
func (v View) Log() *slog.Logger { return v.logger() }

// Observed reports whether anything observes the messages.
func (v View) Observed() bool { return len(v.Observers) > 0 }

// Searches reports whether the view is in search mode.
func (v View) Searches() bool { return v.selection.Search }

// Private reports whether another caller could get another list.
func (v View) Private() bool { return v.dispatcher.opts.Chooses || v.selection.Varies() }

// Knows reports whether the catalog has an item, visible or not: a tool or
// prompt by its name or an alias, and the rest by their URI or template.
func (v View) Knows(kind catalog.Kind, key string) bool {
	if kind == catalog.KindTool || kind == catalog.KindPrompt {
		return !v.index.Named(kind, key).Empty()
	}
	return v.router != nil && len(v.router.Declared(key)) > 0
}

// AliasesByTarget returns the names of some aliases, by the name that each stands for.
func AliasesByTarget(aliases []catalog.Alias) map[string][]string {
	byTarget := map[string][]string{}
	for _, alias := range aliases {
		byTarget[alias.Target] = append(byTarget[alias.Target], alias.Name)
	}
	return byTarget
}

// Reachable returns the items of one kind that some request could see.
func (v View) Reachable(kind catalog.Kind) *Listing {
	return &Listing{Kind: kind, items: v.ceiling.Reachable, definitions: &v.plain}
}

// Completes reports whether some reachable item has a completer.
func (v View) Completes() bool {
	for item := range v.ceiling.Reachable.Members() {
		kind, position, _ := v.position(item)
		if kind != catalog.KindTool && v.dispatcher.Serves(kind) && v.handlers.Completer(kind, position) != nil {
			return true
		}
	}
	return false
}

// A checkContext is the context that checkers, filters and Enabled functions see.
type checkContext struct {
	context.Context
	binding  *binding
	verified *auth.TokenInfo
}

func (c *checkContext) Value(key any) any {
	if key == (HandlersKey{}) {
		return c.binding.handlers
	}
	value := c.Context.Value(key)
	// A stateful session keeps the context, and so the token, of its first request.
	if _, isToken := value.(*auth.TokenInfo); isToken && c.verified != nil {
		return c.verified
	}
	if fallback := c.binding.dispatcher.opts.Values; value == nil && fallback != nil {
		return fallback.Value(key)
	}
	return value
}
