package selection

import (
	"context"
	"strings"

	"github.com/invgen/invgen/inventory/catalog"
)

// The words that stand for several toolsets.
const (
	allToolsets     = "all"
	defaultToolsets = "default"
)

// A Selection is all that decides visibility before the caller is known. It
// must not be copied, or changed once it is shared.
type Selection struct {
	*Index
	Policy
	Modes

	chosen   itemsOn // by toolset or by name
	optional itemsOn // what a request may ask for beside that
	excluded Set
	// excludedToolsets holds the toolsets whose items are among the excluded.
	excludedToolsets Set
	features         Set
	// token holds the scopes that the operator gave, and is nil if none were.
	token Set
	// Pinned holds the tools that search mode lists.
	Pinned Set

	storage [inlineWords]uint64
}

// A Policy is the operator's own code, which is asked on each request.
type Policy struct {
	Checker     func(context.Context, string) (bool, error)
	ToolFilters []func(context.Context, *catalog.Tool) (bool, error)
	ItemFilters []func(context.Context, *catalog.Item) (bool, error)
}

// Modes are the switches of a selection.
type Modes struct {
	// MaxAccess hides the items of a stronger access. If it is empty, it hides none.
	MaxAccess catalog.Access
	Insiders  bool
	Search    bool
}

// LimitAccess lowers MaxAccess, unless it is as low already.
func (m *Modes) LimitAccess(access catalog.Access) {
	if m.MaxAccess == "" || access.Strength() < m.MaxAccess.Strength() {
		m.MaxAccess = access
	}
}

// itemsOn is the items that are turned on, with the toolsets that turned them on.
type itemsOn struct{ items, toolsets Set }

func (x *Index) newItemsOn(room *setStorage) itemsOn {
	return itemsOn{items: room.take(len(x.Items)), toolsets: room.take(len(x.Catalog.Toolsets))}
}

func (on itemsOn) union(other itemsOn) {
	on.items.union(other.items)
	on.toolsets.union(other.toolsets)
}

func (on itemsOn) intersect(other itemsOn) {
	on.items.Intersect(other.items)
	on.toolsets.Intersect(other.toolsets)
}

// init empties the selection, and returns the storage that is left.
func (s *Selection) init(x *Index) setStorage {
	room := setStorage(s.storage[:])
	s.Index = x
	s.chosen = x.newItemsOn(&room)
	s.excluded = room.take(len(x.Items))
	s.excludedToolsets = room.take(len(x.Catalog.Toolsets))
	s.features = room.take(len(x.Catalog.Features))
	return room
}

// turnOn adds a toolset or a keyword to the items that are on, and reports whether the catalog knows it.
func (x *Index) turnOn(on itemsOn, text string) bool {
	name, mode, onlyReads := strings.Cut(text, ":")
	if onlyReads && !strings.EqualFold(strings.TrimSpace(mode), string(catalog.Read)) {
		return false
	}
	include := func(w int, items uint64) {
		if onlyReads {
			items &= x.OfAccess(catalog.Read).word(w)
		}
		on.items[w] |= items
	}
	includeToolset := func(toolset int) {
		on.toolsets[toolset/wordBits] |= bitOf(toolset)
		for w, items := range x.inToolset[toolset] {
			include(w, items)
		}
	}

	name = strings.TrimSpace(name)
	toolsets := x.Catalog.Toolsets
	isDefault := strings.EqualFold(name, defaultToolsets)
	switch {
	case strings.EqualFold(name, allToolsets), isDefault && len(toolsets) == 0:
		on.toolsets.addSpan(Span{0, len(toolsets)})
		for w := range on.items {
			include(w, x.Everything().mask(w))
		}
	case isDefault:
		for i := range toolsets {
			if toolsets[i].Default {
				includeToolset(i)
			}
		}
	default:
		toolset, known := x.Toolset(name)
		if !known {
			return false
		}
		includeToolset(toolset)
	}
	return true
}

// EnabledToolsets returns the toolsets that are on, in full or for reading.
func (s *Selection) EnabledToolsets() (enabled []*catalog.Toolset) {
	for i := range s.chosen.toolsets.Members() {
		if !s.excludedToolsets.Has(i) {
			enabled = append(enabled, &s.Catalog.Toolsets[i])
		}
	}
	return enabled
}

// Varies reports whether two callers could see different items.
func (s *Selection) Varies() bool {
	conditional := len(s.scoped) + len(s.needsClient) + len(s.guarded)
	return conditional > 0 || s.Checker != nil || len(s.ToolFilters)+len(s.ItemFilters) > 0
}

// Instructions returns the paragraphs whose toolsets are all on, and each have an item among visible.
func (s *Selection) Instructions(visible Set) string {
	var paragraphs []string
	for _, instruction := range s.Catalog.Instructions {
		applies := true
		for _, name := range instruction.Toolsets {
			toolset, known := s.Toolset(name)
			applies = applies && known && s.chosen.toolsets.Has(toolset) && visible.Overlaps(s.inToolset[toolset])
		}
		if applies {
			paragraphs = append(paragraphs, instruction.Text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
