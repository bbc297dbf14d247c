package inventory

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Gateway serves one inventory to callers who each choose a [View] of it,
// with the inventory as their ceiling. It is the half of package mcphttp that
// knows the selection, and is exported only for that package: it and [View] may
// change in any release.
type Gateway struct {
	dispatcher *dispatcher
	ceiling    choice
	optIn      Set
	opts       GatewayOptions
	encoded    []encodedTool
}

type encodedTool struct{ plain, insiders []byte }

// GatewayOptions configures a [Gateway].
type GatewayOptions struct {
	// AllowInsiders lets a request turn insiders mode on.
	AllowInsiders bool
	// ListUpgradable keeps in lists what the caller could get the scopes for.
	ListUpgradable bool
	Middleware     []ToolMiddleware
	// Logger, if not nil, takes the place of the inventory's.
	Logger *slog.Logger
}

// NewGateway binds the inventory to its dependencies.
func (inv *Inventory[D]) NewGateway(deps D, opts GatewayOptions) (*Gateway, error) {
	base := inv.selection
	base.logger = cmp.Or(opts.Logger, base.logger)
	c := base.catalog

	g := &Gateway{opts: opts, ceiling: newChoice(c, new(arena)), optIn: make(Set, wordsFor(len(c.Features)))}
	g.ceiling.add(&base.choice)
	if inv.unlimited {
		g.ceiling.turnOn(c, allToolsets)
	}
	for i, feature := range c.Features {
		if feature.OptIn {
			g.optIn.add(i)
		}
	}
	widest := selection{c, g.ceiling, base.policy}
	reachable := widest.reachable(g.optIn, opts.AllowInsiders)
	var err error
	if g.dispatcher, err = newDispatcher(&base, inv.bind(deps), reachable, opts.Middleware); err != nil {
		return nil, err
	}
	g.dispatcher.listsUpgradable = opts.ListUpgradable

	g.encoded = make([]encodedTool, len(c.Tools))
	for i := range c.Tools {
		if tool := &c.Tools[i]; reachable.Has(i) {
			plain := tool.encode(false)
			g.encoded[i] = encodedTool{plain, plain}
			if slices.ContainsFunc(tool.Meta, func(m Meta) bool { return m.Insiders }) {
				g.encoded[i].insiders = tool.encode(true)
			}
		}
	}
	return g, nil
}

// NewServer is like [Inventory.NewServer]. The server follows the view in each
// request's context: see [View.Context].
func (g *Gateway) NewServer(impl *mcp.Implementation, opts *mcp.ServerOptions) (*mcp.Server, error) {
	return g.dispatcher.newServer(impl, opts)
}

// Scopes returns the scopes that some item under the ceiling asks for.
func (g *Gateway) Scopes() []string {
	c := g.dispatcher.catalog
	var used []string
	for i := range g.dispatcher.reachable.members() {
		used = append(used, slices.Concat(c.item(i).Scopes...)...)
	}
	slices.Sort(used)
	return slices.Compact(used)
}

// View returns what one request chose, within the ceiling and, if it is not
// empty, within one toolset. Known names outside those are dropped. The error
// is [ErrUnknownTools] or [ErrUnknownFeatures] for any such name, and
// [ErrUnknownToolsets] if no toolset of a list is known.
func (g *Gateway) View(ctx context.Context, toolset string, config Config) (*View, error) {
	base := g.dispatcher.selection
	if toolset == "" && config.isZero() {
		return &View{gateway: g, selection: base}, nil
	}
	c := base.catalog
	narrowed := new(struct {
		View
		own     selection
		storage [inlineWords]uint64
	})
	room := arena(narrowed.storage[:])
	d := draft{choice: newChoice(c, &room)}
	d.addConfig(c, &config)
	if d.anyToolset {
		d.unknownToolsets = nil
	}

	start := &base.choice // what a request that names nothing gets
	if toolset != "" {
		start = new(newChoice(c, &room))
		if !start.turnOn(c, toolset) {
			d.unknownToolsets = append(d.unknownToolsets, toolset)
		}
		d.limit(start)
	}
	if err := g.check(ctx, &d); err != nil {
		return nil, err
	}
	if !d.complete {
		d.items.union(start.items)
		d.toolsets.union(start.toolsets)
	}
	d.limit(&g.ceiling)
	d.features.intersect(g.optIn)
	d.insiders = d.insiders && g.opts.AllowInsiders
	d.inherit(&base.choice)

	narrowed.own = selection{c, d.choice, base.policy}
	narrowed.View = View{gateway: g, selection: &narrowed.own}
	return &narrowed.View, nil
}

func (c *Config) isZero() bool {
	return len(c.Toolsets)+len(c.Tools)+len(c.ExcludeTools)+len(c.Features) == 0 && !c.ReadOnly && !c.Insiders
}

// check reports a request's unknown names. It suggests only what the caller could see.
func (g *Gateway) check(ctx context.Context, d *draft) error {
	c := g.dispatcher.catalog
	return errors.Join(
		unknownNames(ErrUnknownToolsets, d.unknownToolsets, func() (names []string) {
			for i := range g.ceiling.toolsets.members() {
				names = append(names, c.Toolsets[i].Name)
			}
			return names
		}),
		unknownNames(ErrUnknownTools, d.unknownTools, func() (names []string) {
			widest := selection{c, g.ceiling, g.dispatcher.selection.policy}
			p := widest.begin(ctx, Client{})
			for i := range g.dispatcher.listed(&p, KindTool).members() {
				names = append(names, c.Tools[i].Name)
			}
			return names
		}),
		unknownNames(ErrUnknownFeatures, d.unknownFeatures, func() (names []string) {
			for i := range g.optIn.members() {
				names = append(names, c.Features[i].Name)
			}
			return names
		}),
	)
}
