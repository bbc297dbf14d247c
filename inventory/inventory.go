package inventory

import (
	"context"
	"slices"

	"github.com/invgen/invgen/inventory/internal/selection"
)

// An Inventory is a selection from a catalog. It is immutable and safe to share.
//
// Its methods that take a context follow the scopes in it, from a [Grant] or
// the SDK's bearer middleware. They know no client and no dependencies, so they
// leave out an item that requires something of the client, or whose Enabled
// function is a method. They hide an item whose Enabled function, filter or flag
// fails, and return the other items together with that error.
type Inventory[D any] struct {
	plan         plan
	code         *generatedCode[D]
	unrecognized []string
}

func (inv *Inventory[D]) selection() *selection.Selection { return &inv.plan.selection }

// begin starts a pass of a selection's rules for the caller whose tokens are in ctx.
func begin(ctx context.Context, s *selection.Selection) selection.Pass {
	known := callerIn(ctx).forSelection(Client{})
	return s.Begin(ctx, &known)
}

// AvailableTools returns the visible tools, sorted by name.
func (inv *Inventory[D]) AvailableTools(ctx context.Context) ([]*Tool, error) {
	return available(ctx, inv.selection(), KindTool, inv.Catalog().Tools)
}

// AvailablePrompts returns the visible prompts, sorted by name.
func (inv *Inventory[D]) AvailablePrompts(ctx context.Context) ([]*Prompt, error) {
	return available(ctx, inv.selection(), KindPrompt, inv.Catalog().Prompts)
}

// AvailableResources returns the visible resources, sorted by name.
func (inv *Inventory[D]) AvailableResources(ctx context.Context) ([]*Resource, error) {
	return available(ctx, inv.selection(), KindResource, inv.Catalog().Resources)
}

// AvailableResourceTemplates returns the visible templates, sorted by name.
func (inv *Inventory[D]) AvailableResourceTemplates(ctx context.Context) ([]*ResourceTemplate, error) {
	return available(ctx, inv.selection(), KindTemplate, inv.Catalog().Templates)
}

func available[T any](ctx context.Context, s *selection.Selection, kind Kind, table []T) ([]*T, error) {
	var storage [8]uint64
	pass, items := begin(ctx, s), s.All(kind)
	visible := pass.Visible(items, storage[:])
	return selection.Pick(table, items.Start, visible), pass.Err()
}

// ListedTools returns what tools/list shows: the available tools, with the
// arguments by which results are trimmed. In search mode those are the pinned
// tools, and the ones that find and call the rest.
func (inv *Inventory[D]) ListedTools(ctx context.Context) ([]*Tool, error) {
	s, listed := inv.selection(), inv.plan.listedCatalog
	if !s.Search {
		return available(ctx, s, KindTool, listed().Tools)
	}
	pass := begin(ctx, s)
	visible := pass.Visible(s.All(KindTool), nil)
	return inv.plan.searchList(s, listed, visible), pass.Err()
}

// SearchTools returns at most limit of the available tools that match a query,
// best first, as search mode would find them. toolset, if not empty, narrows the search.
func (inv *Inventory[D]) SearchTools(ctx context.Context, query, toolset string, limit int) ([]*Tool, error) {
	s := inv.selection()
	pass := begin(ctx, s)
	visible := pass.Visible(s.All(KindTool), nil)
	page := searchQuery{Text: query, Toolset: toolset, Limit: min(max(limit, 0), len(s.Items))}
	found, _, err := inv.plan.find(ctx, s.ForModel(visible), page)
	if err != nil {
		return nil, err
	}
	return found, pass.Err()
}

// Catalog returns everything that could be offered, visible or not, as the
// builder changed it. The caller must not change it.
func (inv *Inventory[D]) Catalog() *Catalog { return inv.selection().Catalog }

// EnabledToolsets returns the toolsets that are on, in full or for reading, sorted by name.
func (inv *Inventory[D]) EnabledToolsets() []*Toolset { return inv.selection().EnabledToolsets() }

// UnrecognizedToolsets returns the toolset names that the catalog lacks, for
// the operator to be told about. They turn nothing on.
func (inv *Inventory[D]) UnrecognizedToolsets() []string { return slices.Clone(inv.unrecognized) }

// Instructions returns the server's instructions for the toolsets that are on
// and have something that some caller could see.
func (inv *Inventory[D]) Instructions() string {
	s := inv.selection()
	return s.Instructions(s.Reachable())
}

// MissingScopes returns the tools that only scopes hide, and a smallest set of
// further scopes that would show every item that only scopes hide.
func (inv *Inventory[D]) MissingScopes(ctx context.Context) (hidden []*Tool, scopes []string, err error) {
	tools := inv.Catalog().Tools
	pass := begin(ctx, inv.selection())
	items, scopes := pass.UnderScoped()
	for item := range items.Members() {
		if item < len(tools) {
			hidden = append(hidden, &tools[item])
		}
	}
	return hidden, scopes, pass.Err()
}
