package inventory

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/selection"
)

// definitions is the catalog as lists show it, in insiders mode or outside it.
//
// Callers differ in which entries they see, but never in how an entry reads. So
// each is encoded once, and a caller's list is a copy of the bytes of its own.
type definitions struct {
	index   *selection.Index
	catalog func() *Catalog
	// encoded gives, for a kind, the JSON of each reachable entry by its position.
	encoded map[Kind]func() [][]byte
	byURI   func() map[Kind][]int
	// listed is set once the tools have been.
	listed atomic.Bool
}

func (d *definitions) init(b *binding, source func() *Catalog) {
	d.index, d.catalog = b.index, source
	d.byURI = sync.OnceValue(d.sortByURI)
	d.encoded = map[Kind]func() [][]byte{}
	for _, kind := range selection.Kinds {
		reachable := &listing{kind: kind, items: b.offer.Reachable, definitions: d}
		d.encoded[kind] = sync.OnceValue(reachable.encodeEach)
	}
}

func (s Selection) definitions() *definitions {
	if s.chosen.Insiders {
		return &s.insiders
	}
	return &s.plain
}

// A listing is the result of a list request: the entries that one caller sees.
type listing struct {
	mcp.ResultBase
	kind Kind

	items       selection.Set
	definitions *definitions
	// searchTools is the whole list in search mode, and otherwise nil.
	searchTools []*Tool
}

// list returns what the caller's list of one kind shows.
func (r *Request) list(kind Kind) *listing {
	l := &listing{kind: kind, items: r.listed(r.Selection.index.All(kind)), definitions: r.Selection.definitions()}
	if kind == KindTool && r.Selection.chosen.Search {
		l.searchTools = r.Selection.searchList(r.Selection.chosen, l.catalog, r.stillServed(l.items))
	}
	return l
}

// listed returns those of some items that the caller's lists show.
func (r *Request) listed(items selection.Span) selection.Set {
	pass := r.begin()
	listed := pass.Listed(items, r.Selection.dispatcher.opts.StepUp)
	r.logFailures(&pass)
	return listed
}

// reachable returns the items of one kind that some request could see.
func (b *binding) reachable(kind Kind) *listing {
	return &listing{kind: kind, items: b.offer.Reachable, definitions: &b.plain}
}

// catalog returns the tables that the entries are in.
func (l *listing) catalog() *Catalog { return l.definitions.catalog() }

// positions yields the place of each entry in the table of its kind. As in the
// SDK, tools and prompts come in the order of their names, and the rest of their URIs.
func (l *listing) positions() iter.Seq[int] {
	all := l.definitions.index.All(l.kind)
	return func(yield func(int) bool) {
		if l.kind == KindResource || l.kind == KindTemplate {
			for _, position := range l.definitions.byURI()[l.kind] {
				if l.items.Has(all.Start+position) && !yield(position) {
					return
				}
			}
			return
		}
		for item := range l.items.Members() {
			if item >= all.End {
				return
			}
			if item >= all.Start && !yield(item-all.Start) {
				return
			}
		}
	}
}

func (d *definitions) sortByURI() map[Kind][]int {
	c := d.index.Catalog
	sorted := func(count int, uri func(int) string) []int {
		positions := make([]int, count)
		for i := range positions {
			positions[i] = i
		}
		slices.SortStableFunc(positions, func(a, b int) int { return strings.Compare(uri(a), uri(b)) })
		return positions
	}
	return map[Kind][]int{
		KindResource: sorted(len(c.Resources), func(i int) string { return c.Resources[i].URI }),
		KindTemplate: sorted(len(c.Templates), func(i int) string { return c.Templates[i].URITemplate }),
	}
}

// tools returns the entries of a list of tools, sorted by name.
func (l *listing) tools() (tools []*Tool) {
	if l.searchTools != nil {
		return l.searchTools
	}
	c := l.catalog()
	for i := range l.positions() {
		tools = append(tools, &c.Tools[i])
	}
	return tools
}

// AppendJSON appends the entries as a JSON array.
func (l *listing) AppendJSON(dst []byte) []byte {
	dst = append(dst, '[')
	empty := len(dst)
	if l.encodesAfresh() {
		dst = appendTools(dst, l.tools())
	} else {
		dst = l.appendEncoded(dst)
	}
	if len(dst) > empty {
		dst = dst[:len(dst)-1]
	}
	return append(dst, ']')
}

// encodesAfresh reports whether the listing goes without the kept entries.
func (l *listing) encodesAfresh() bool {
	if l.kind != KindTool {
		return false
	}
	// Many servers on stdio are asked only once, and keeping the entries would double what that costs.
	return l.searchTools != nil || l.definitions.isFirstList()
}

func (d *definitions) isFirstList() bool { return !d.listed.Load() && !d.listed.Swap(true) }

// appendTools encodes some tools, each with a comma after it.
func appendTools(dst []byte, tools []*Tool) []byte {
	const usualRest = 256 // bytes of keys, hints, names and escapes
	size := 0
	for _, tool := range tools {
		size += len(tool.Description) + len(tool.InputSchema) + len(tool.OutputSchema) + usualRest
	}
	dst = slices.Grow(dst, size)
	for _, tool := range tools {
		dst = append(tool.AppendDefinition(dst), ',')
	}
	return dst
}

// appendEncoded copies the entries, each with a comma after it.
func (l *listing) appendEncoded(dst []byte) []byte {
	encoded, size := l.definitions.encoded[l.kind](), 0
	for i := range l.positions() {
		size += len(encoded[i]) + 1
	}
	dst = slices.Grow(dst, size+closingBytes)
	for i := range l.positions() {
		dst = append(append(dst, encoded[i]...), ',')
	}
	return dst
}

// closingBytes is room for the end of a message, so that a long list is not copied for its sake.
const closingBytes = 8

func (l *listing) encodeEach() [][]byte {
	c, all := l.catalog(), l.definitions.index.All(l.kind)
	encoded := make([][]byte, all.End-all.Start)
	var scratch []byte
	for i := range l.positions() {
		// Nothing in a definition can fail to encode.
		switch l.kind {
		case KindTool:
			scratch = c.Tools[i].AppendDefinition(scratch[:0])
			encoded[i] = slices.Clone(scratch)
		case KindPrompt:
			encoded[i], _ = json.Marshal(c.Prompts[i].Definition())
		case KindResource:
			encoded[i], _ = json.Marshal(c.Resources[i].Definition())
		case KindTemplate:
			encoded[i], _ = json.Marshal(c.Templates[i].Definition())
		}
	}
	return encoded
}
