package selection

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/invgen/invgen/inventory/catalog"
)

// A nameTable finds entries by their exact names, or by names as people type them.
type nameTable[V any] struct {
	exact map[string]V
	// folded is made on first use, since most names are typed exactly.
	folded func() map[string]V
}

func (t *nameTable[V]) init(size int) {
	t.exact = make(map[string]V, size)
	t.folded = sync.OnceValue(func() map[string]V {
		folded := make(map[string]V, len(t.exact))
		for name, value := range t.exact {
			folded[strings.ToLower(name)] = value
		}
		return folded
	})
}

// inAnyCase is never ambiguous: the generator and Build refuse names that differ only in case.
func (t *nameTable[V]) inAnyCase(name string) (V, bool) {
	if value, ok := t.exact[name]; ok {
		return value, true
	}
	value, ok := t.folded()[strings.ToLower(name)]
	return value, ok
}

func sortedNames[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }

func (x *Index) table(kind catalog.Kind) *itemTable {
	switch kind {
	case catalog.KindTool:
		return &x.tools
	case catalog.KindPrompt:
		return &x.prompts
	case catalog.KindResource:
		return &x.resources
	}
	return &x.templates
}

// All returns the items of one kind.
func (x *Index) All(kind catalog.Kind) Span { return x.table(kind).all }

// Everything returns the items of every kind.
func (x *Index) Everything() Span { return Span{0, len(x.Items)} }

// KindOf returns an item's kind.
func (x *Index) KindOf(item int) catalog.Kind {
	for _, kind := range Kinds {
		if item < x.All(kind).End {
			return kind
		}
	}
	return catalog.KindTemplate
}

// Named returns the variants that a name or an alias refers to, if any.
func (x *Index) Named(kind catalog.Kind, name string) Span { return x.table(kind).exact[name] }

// Typed is [Index.Named] for a name in any letter case.
func (x *Index) Typed(kind catalog.Kind, name string) Span {
	variants, _ := x.table(kind).inAnyCase(name)
	return variants
}

// Toolset returns the position of a toolset, by its name in any letter case.
func (x *Index) Toolset(name string) (int, bool) { return x.toolsets.inAnyCase(name) }

// InToolset returns the items of a toolset. The set must not be changed.
func (x *Index) InToolset(toolset int) Set { return x.inToolset[toolset] }

// OfAccess returns the items with exactly that access. The set must not be changed.
func (x *Index) OfAccess(access catalog.Access) Set { return x.ofStrength[access.Strength()] }

// Names returns the name of each item in a span.
func (x *Index) Names(items Span) []string {
	names := make([]string, 0, items.End-items.Start)
	for _, item := range x.Items[items.Start:items.End] {
		names = append(names, item.Name)
	}
	return names
}

// NamesOf returns the name of each item in a set.
func (x *Index) NamesOf(items Set) (names []string) {
	for i := range items.Members() {
		names = append(names, x.Items[i].Name)
	}
	return names
}

func (x *Index) stronger(item, than int) bool {
	return x.Items[item].Access.Strength() > x.Items[than].Access.Strength()
}

// SplitNames yields each name in texts that separate names by commas.
func SplitNames(texts ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range texts {
			for more := true; more; {
				var name string
				name, text, more = strings.Cut(text, ",")
				name = strings.TrimSpace(name)
				if name != "" && !yield(name) {
					return
				}
			}
		}
	}
}
