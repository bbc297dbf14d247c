package inventory

import (
	"context"
	"errors"
	"slices"
)

// An Inventory is a selection from a catalog. It is immutable and safe to share.
//
// Its methods that take a context follow the scopes in it, from a [Grant] or
// the SDK's bearer middleware, and know nothing of the client. They hide an
// item whose Enabled function, filter or flag fails, and return the other
// items together with that error.
type Inventory[D any] struct {
	selection    selection
	handlers     *Handlers[D]
	unrecognized []string
	// unlimited is set if no toolsets or tools were named, which lets a request choose among all.
	unlimited bool
	storage   [inlineWords]uint64
}

// AvailableTools returns the visible tools, sorted by name.
func (inv *Inventory[D]) AvailableTools(ctx context.Context) ([]*Tool, error) {
	return available(ctx, &inv.selection, KindTool, inv.selection.catalog.Tools)
}

// AvailablePrompts returns the visible prompts, sorted by name.
func (inv *Inventory[D]) AvailablePrompts(ctx context.Context) ([]*Prompt, error) {
	return available(ctx, &inv.selection, KindPrompt, inv.selection.catalog.Prompts)
}

// AvailableResources returns the visible resources, sorted by name.
func (inv *Inventory[D]) AvailableResources(ctx context.Context) ([]*Resource, error) {
	return available(ctx, &inv.selection, KindResource, inv.selection.catalog.Resources)
}

// AvailableResourceTemplates returns the visible templates, sorted by name.
func (inv *Inventory[D]) AvailableResourceTemplates(ctx context.Context) ([]*ResourceTemplate, error) {
	return available(ctx, &inv.selection, KindTemplate, inv.selection.catalog.Templates)
}

func available[T any](ctx context.Context, s *selection, kind Kind, table []T) ([]*T, error) {
	var storage [inlineWords]uint64
	room := arena(storage[:])
	items, visible := s.catalog.all(kind), room.take(s.catalog.size())
	p := s.begin(ctx, Client{})
	for w := range items.words() {
		visible[w] = p.visible(w, items.mask(w))
	}
	found, n := make([]*T, visible.count()), 0
	for w, word := range visible {
		for ; word != 0; word &= word - 1 {
			found[n] = &table[lowest(w, word)-items.start]
			n++
		}
	}
	return found, errors.Join(p.errs...)
}

// Catalog returns everything that could be offered, visible or not, with any
// replaced descriptions. The caller must not change it.
func (inv *Inventory[D]) Catalog() *Catalog { return inv.selection.catalog }

// EnabledToolsets returns the toolsets that are on, in full or for reading, sorted by name.
func (inv *Inventory[D]) EnabledToolsets() []*Toolset {
	var enabled []*Toolset
	for i := range inv.selection.toolsets.members() {
		enabled = append(enabled, &inv.selection.catalog.Toolsets[i])
	}
	return enabled
}

// UnrecognizedToolsets returns the toolset names that the catalog lacks, for
// the operator to be told about. They turn nothing on.
func (inv *Inventory[D]) UnrecognizedToolsets() []string { return slices.Clone(inv.unrecognized) }

// Instructions returns the server's instructions for the toolsets that are on.
func (inv *Inventory[D]) Instructions() string { return inv.selection.instructions() }

// MissingScopes returns the tools that only scopes hide, and a smallest set of
// further scopes that would show every item that only scopes hide.
func (inv *Inventory[D]) MissingScopes(ctx context.Context) (hidden []*Tool, scopes []string, err error) {
	c := inv.selection.catalog
	p := inv.selection.begin(ctx, Client{})
	items := make(Set, wordsFor(c.size()))
	for w := range items {
		items[w] = p.allowed(w, p.underScoped(w, p.offered(w, span{0, c.size()}.mask(w))))
	}
	for i := range items.members() {
		if i < len(c.Tools) {
			hidden = append(hidden, &c.Tools[i])
		}
	}
	return hidden, p.missingScopes(items), errors.Join(p.errs...)
}
