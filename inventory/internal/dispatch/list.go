package dispatch

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// ListedKind returns the kind of item that a method lists, if it lists any.
func ListedKind(method string) (catalog.Kind, bool) {
	switch method {
	case protocol.ListTools:
		return catalog.KindTool, true
	case protocol.ListPrompts:
		return catalog.KindPrompt, true
	case protocol.ListResources:
		return catalog.KindResource, true
	case protocol.ListTemplates:
		return catalog.KindTemplate, true
	}
	return "", false
}

// definitions is the catalog as one mode lists it, with each entry encoded once.
type definitions struct {
	index   *selection.Index
	catalog func() *catalog.Catalog
	// encoded gives, for a kind, the JSON of each reachable entry by its position.
	encoded map[catalog.Kind]func() [][]byte
	byURI   func() map[catalog.Kind][]int
	// listed is set once the tools have been.
	listed atomic.Bool
}

func (d *definitions) init(b *binding, source func() *catalog.Catalog) {
	d.index, d.catalog = b.index, source
	d.byURI = sync.OnceValue(d.sortByURI)
	d.encoded = map[catalog.Kind]func() [][]byte{}
	for _, kind := range selection.Kinds {
		reachable := &Listing{Kind: kind, items: b.ceiling.Reachable, definitions: d}
		d.encoded[kind] = sync.OnceValue(reachable.encodeEach)
	}
}

func (v View) definitions() *definitions {
	if v.selection.Insiders {
		return &v.insiders
	}
	return &v.plain
}

// A Listing is the entries of one list.
type Listing struct {
	mcp.ResultBase
	Kind catalog.Kind

	items       selection.Set
	definitions *definitions
	// searchTools is the whole list in search mode, and otherwise nil.
	searchTools []*catalog.Tool
}

// List returns what the caller's list of one kind shows.
func (r *Request) List(kind catalog.Kind) *Listing {
	l := &Listing{Kind: kind, items: r.listed(r.View.index.All(kind)), definitions: r.View.definitions()}
	if kind == catalog.KindTool && r.View.Searches() {
		l.searchTools = r.View.SearchList(l.Catalog(), r.stillServed(l.items))
	}
	return l
}

func (r *Request) listed(items selection.Span) selection.Set {
	pass := r.begin()
	listed := pass.Listed(items, r.View.dispatcher.opts.StepUp)
	r.logFailures(&pass)
	return listed
}

// stillServed leaves out the tools that a program has removed from its server, or replaced.
func (r *Request) stillServed(tools selection.Set) selection.Set {
	if r.Registered == nil {
		return tools
	}
	names := r.Registered()
	return tools.Where(func(tool int) bool { return names[r.View.index.Items[tool].Name] })
}

// Catalog returns the tables that the entries are in.
func (l *Listing) Catalog() *catalog.Catalog { return l.definitions.catalog() }

// Positions yields the place of each entry in the table of its kind. As in the
// SDK, tools and prompts come in the order of their names, and the rest of their URIs.
func (l *Listing) Positions() iter.Seq[int] {
	all := l.definitions.index.All(l.Kind)
	return func(yield func(int) bool) {
		if l.Kind == catalog.KindResource || l.Kind == catalog.KindTemplate {
			for _, position := range l.definitions.byURI()[l.Kind] {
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

func (d *definitions) sortByURI() map[catalog.Kind][]int {
	c := d.index.Catalog
	sorted := func(count int, uri func(int) string) []int {
		positions := make([]int, count)
		for i := range positions {
			positions[i] = i
		}
		slices.SortStableFunc(positions, func(a, b int) int { return strings.Compare(uri(a), uri(b)) })
		return positions
	}
	return map[catalog.Kind][]int{
		catalog.KindResource: sorted(len(c.Resources), func(i int) string { return c.Resources[i].URI }),
		catalog.KindTemplate: sorted(len(c.Templates), func(i int) string { return c.Templates[i].URITemplate }),
	}
}

// Tools returns the entries of a list of tools, sorted by name.
func (l *Listing) Tools() (tools []*catalog.Tool) {
	if l.searchTools != nil {
		return l.searchTools
	}
	c := l.Catalog()
	for i := range l.Positions() {
		tools = append(tools, &c.Tools[i])
	}
	return tools
}

// AppendJSON appends the entries as a JSON array.
func (l *Listing) AppendJSON(dst []byte) []byte {
	dst = append(dst, '[')
	empty := len(dst)
	if l.encodesAfresh() {
		dst = appendTools(dst, l.Tools())
	} else {
		dst = l.appendEncoded(dst)
	}
	if len(dst) > empty {
		dst = dst[:len(dst)-1]
	}
	return append(dst, ']')
}

// encodesAfresh reports whether the listing goes without the kept entries.
func (l *Listing) encodesAfresh() bool {
	if l.Kind != catalog.KindTool {
		return false
	}
	// Many servers on stdio are asked only once, and keeping the entries would double what that costs.
	return l.searchTools != nil || l.definitions.isFirstList()
}

func (d *definitions) isFirstList() bool { return !d.listed.Load() && !d.listed.Swap(true) }

// appendTools encodes some tools, each with a comma after it.
func appendTools(dst []byte, tools []*catalog.Tool) []byte {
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
func (l *Listing) appendEncoded(dst []byte) []byte {
	encoded, size := l.definitions.encoded[l.Kind](), 0
	for i := range l.Positions() {
		size += len(encoded[i]) + 1
	}
	dst = slices.Grow(dst, size+closingBytes)
	for i := range l.Positions() {
		dst = append(append(dst, encoded[i]...), ',')
	}
	return dst
}

// closingBytes is room for the end of a message, so that a long list is not copied for its sake.
const closingBytes = 8

func (l *Listing) encodeEach() [][]byte {
	c, all := l.Catalog(), l.definitions.index.All(l.Kind)
	encoded := make([][]byte, all.End-all.Start)
	var scratch []byte
	for i := range l.Positions() {
		// Nothing in a definition can fail to encode.
		switch l.Kind {
		case catalog.KindTool:
			scratch = c.Tools[i].AppendDefinition(scratch[:0])
			encoded[i] = slices.Clone(scratch)
		case catalog.KindPrompt:
			encoded[i], _ = json.Marshal(c.Prompts[i].Definition())
		case catalog.KindResource:
			encoded[i], _ = json.Marshal(c.Resources[i].Definition())
		case catalog.KindTemplate:
			encoded[i], _ = json.Marshal(c.Templates[i].Definition())
		}
	}
	return encoded
}
