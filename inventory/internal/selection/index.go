// Package selection decides which items of a catalog a caller may see.
//
// It owns the rules of visibility, and touches nothing but the tables and the
// operator's own checks: it runs no handler, and knows no transport.
//
// An [Index] packs a catalog's names into bitsets, once. A [Selection] is what
// an operator chose from it, and an [Offer] says how far a request may choose
// for itself. A [Pass] applies the rules to a selection for one [Caller].
//
// Bitsets make a view so cheap that none is kept. Each rule is written once, as
// a function from one 64-bit word of items to those that it hides. Take three
// tools, of which toolsets turn on the first two and the second writes: the
// word 111 becomes 011 by the rule of toolsets, and 001 in read-only mode. A
// list asks about every word. A call asks about the bits of one name, so its
// cost does not grow with the catalog.
package selection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/catalog"
)

// Kinds lists the kinds in the order in which an index numbers their items.
var Kinds = []catalog.Kind{catalog.KindTool, catalog.KindPrompt, catalog.KindResource, catalog.KindTemplate}

// An Index is a catalog, packed for selecting. Items go by their position in Items.
type Index struct {
	Catalog *catalog.Catalog
	Items   []*catalog.Item

	tools, prompts, resources, templates itemTable
	toolsets, features                   nameTable[int]
	scopes                               map[string]int // OAuth's scopes are case-sensitive

	inToolset         []Set // for each toolset, its items
	grants, grantedBy []Set // for each scope, itself and the scopes that the hierarchy links it to
	optIn             Set   // the flags that a request may turn on

	ofStrength     [4]Set // the items with each strength of access
	insiders       Set
	needsClient    Set // the items that require something of the client
	guarded        Set // the items with an Enabled function
	scoped         Set
	public         Set // the scoped items that only read, and name only public scopes
	weakerVariants Set // the items that share their name with one of a stronger access
	pages          Set // the resources that are some tool's page
	toolsOfPage    map[int][]int
	usedByApps     Set // the tools that have a page, or that one may call
	appOnly        Set // the tools that the model may not call
	modelOnly      Set // the tools that a page may not call
	hasBriefViews  bool

	usedByInsidersApps Set // usedByApps, as it is in insiders mode

	unconfined        Set // the items that a confinement hides
	unconfinedReasons map[int][]Reason

	// These have an entry for each word of items.
	scopeNeeds [][]scopeNeed
	flagNeeds  [][]flagNeed
}

// An itemTable is the items of one kind, by their names and aliases.
type itemTable struct {
	all Span
	nameTable[Span]
}

// A scopeNeed is a group of scopes, of which a token needs one, with the items of one word that need it.
type scopeNeed struct {
	group Set
	items uint64
}

// A condition is a flag that must be on, or off.
type condition struct {
	flag     int
	wantsOff bool
}

// conditionOf reads "name" or "!name", and reports whether the catalog has that flag.
func (x *Index) conditionOf(text string) (condition, bool) {
	name, wantsOff := strings.CutPrefix(text, "!")
	flag, known := x.features.exact[name]
	return condition{flag, wantsOff}, known
}

// A flagNeed is a condition, with the items of one word that depend on it.
type flagNeed struct {
	condition
	items uint64
}

// Pack indexes a catalog. The error names each entry that refers to something
// which the catalog lacks, so that no slip can leave an item unguarded.
func Pack(c *catalog.Catalog) (*Index, error) {
	x := &Index{Catalog: c, Items: c.Items(), scopes: make(map[string]int, len(c.Scopes))}
	p := packer{Index: x}
	p.packDeclarations()

	next := 0
	for _, kind := range Kinds {
		next = p.packNames(kind, next)
	}
	x.scopeNeeds = make([][]scopeNeed, wordsFor(len(x.Items)))
	x.flagNeeds = make([][]flagNeed, wordsFor(len(x.Items)))
	for i := range x.Items {
		p.packItem(i)
	}
	p.packPages()
	x.hasBriefViews = slices.ContainsFunc(c.Tools, func(tool catalog.Tool) bool { return len(tool.Brief) > 0 })
	return x, errors.Join(p.errs...)
}

// HideUnconfined hides an item that a confinement cannot hold, for a reason that
// an explanation gives. It must be called before the index is shared.
func (x *Index) HideUnconfined(item int, cause, remedy string) {
	if x.unconfinedReasons == nil {
		x.unconfinedReasons = map[int][]Reason{}
	}
	x.unconfined.add(item)
	x.unconfinedReasons[item] = append(x.unconfinedReasons[item], Reason{"confinement", cause, remedy})
}

// HasBriefViews reports whether some tool has a brief view.
func (x *Index) HasBriefViews() bool { return x.hasBriefViews }

type packer struct {
	*Index
	group Set // reused, for the scopes of one group
	errs  []error
}

func (p *packer) fail(i int, format string, args ...any) {
	p.errs = append(p.errs, fmt.Errorf("%s %q: %s", p.KindOf(i), p.Items[i].Name, fmt.Sprintf(format, args...)))
}

func (p *packer) packDeclarations() {
	c := p.Catalog
	p.toolsets.init(len(c.Toolsets))
	p.inToolset = make([]Set, len(c.Toolsets))
	for i := range c.Toolsets {
		p.toolsets.exact[c.Toolsets[i].Name] = i
	}
	p.features.init(len(c.Features))
	for i := range c.Features {
		p.features.exact[c.Features[i].Name] = i
		if c.Features[i].OptIn {
			p.optIn.add(i)
		}
	}
	for i := range c.Scopes {
		p.scopes[c.Scopes[i].Name] = i
	}
	for i := range c.Scopes {
		p.grants = append(p.grants, p.linked(i, c.Scopes[i].Grants))
		p.grantedBy = append(p.grantedBy, p.linked(i, c.Scopes[i].GrantedBy))
	}
}

// linked returns a scope together with some others.
func (p *packer) linked(scope int, others []string) (set Set) {
	set.add(scope)
	for _, name := range others {
		if other, known := p.scopes[name]; known {
			set.add(other)
		}
	}
	return set
}

// packNames indexes the items of one kind, which start at first, and returns where they end.
func (p *packer) packNames(kind catalog.Kind, first int) int {
	count, aliases := 0, []catalog.Alias(nil)
	switch c := p.Catalog; kind {
	case catalog.KindTool:
		count, aliases = len(c.Tools), c.ToolAliases
	case catalog.KindPrompt:
		count, aliases = len(c.Prompts), c.PromptAliases
	case catalog.KindResource:
		count = len(c.Resources)
	case catalog.KindTemplate:
		count = len(c.Templates)
	}
	table := p.table(kind)
	table.all = Span{first, first + count}
	table.init(count + len(aliases))

	for start := first; start < table.all.End; {
		name, variants := p.Items[start].Name, Span{start, start + 1}
		for variants.End < table.all.End && p.Items[variants.End].Name == name {
			variants.End++
		}
		if start > first && name < p.Items[start-1].Name {
			p.fail(start, "the table is not sorted by name")
		}
		table.exact[name] = variants
		if kind == catalog.KindTool {
			p.packVariants(variants)
		}
		start = variants.End
	}
	for _, alias := range aliases {
		if _, taken := table.exact[alias.Name]; !taken {
			table.exact[alias.Name] = table.exact[alias.Target]
		}
	}
	return table.all.End
}

func (p *packer) packVariants(variants Span) {
	for i := variants.Start; i < variants.End; i++ {
		for other := variants.Start; other < variants.End; other++ {
			if p.stronger(other, i) {
				p.weakerVariants.add(i)
			}
		}
	}
}

func (p *packer) packItem(i int) {
	item := p.Items[i]
	if item.Access.Strength() == 0 {
		p.fail(i, "its access is %q; say whether it is read, write or destructive", item.Access)
	}
	p.ofStrength[item.Access.Strength()].add(i)

	if len(item.Toolsets) == 0 && len(p.Catalog.Toolsets) > 0 {
		p.fail(i, "it names no toolset, which it must because the catalog declares some")
	}
	for _, name := range item.Toolsets {
		if toolset, known := p.toolsets.exact[name]; known {
			p.inToolset[toolset].add(i)
		} else {
			p.fail(i, "unknown toolset %q%s", name, suggest.Hint(name, sortedNames(p.toolsets.exact)))
		}
	}
	for _, text := range item.Features {
		if c, known := p.conditionOf(text); known {
			p.flagNeedFor(i/wordBits, c).items |= bitOf(i)
		} else {
			p.fail(i, "unknown feature %q", text)
		}
	}
	if item.Insiders {
		p.insiders.add(i)
	}
	if item.Requires != (catalog.Client{}) {
		p.needsClient.add(i)
	}
	if item.Enabled != nil {
		p.guarded.add(i)
	}
	if len(item.Scopes) > 0 {
		p.packScopes(i)
	}
}

func (p *packer) packScopes(i int) {
	item := p.Items[i]
	public := item.Access == catalog.Read
	for _, names := range item.Scopes {
		if len(names) == 0 {
			p.fail(i, "a group of its scopes is empty, so no token could satisfy it")
		}
		p.group = p.group[:0]
		for _, name := range names {
			scope, known := p.scopes[name]
			if !known {
				p.fail(i, "unknown scope %q%s", name, suggest.Hint(name, sortedNames(p.scopes)))
				return
			}
			public = public && p.Catalog.Scopes[scope].Public
			p.group.add(scope)
		}
		p.scopeNeedFor(i/wordBits, p.group).items |= bitOf(i)
	}
	p.scoped.add(i)
	if public {
		p.public.add(i)
	}
}

// flagNeedFor returns the flagNeed of word w for a condition, which it adds if it is new.
func (p *packer) flagNeedFor(w int, c condition) *flagNeed {
	at := slices.IndexFunc(p.flagNeeds[w], func(need flagNeed) bool { return need.condition == c })
	if at < 0 {
		at = len(p.flagNeeds[w])
		p.flagNeeds[w] = append(p.flagNeeds[w], flagNeed{condition: c})
	}
	return &p.flagNeeds[w][at]
}

// scopeNeedFor returns the scopeNeed of word w for a group of scopes, which it adds if it is new.
func (p *packer) scopeNeedFor(w int, group Set) *scopeNeed {
	at := slices.IndexFunc(p.scopeNeeds[w], func(need scopeNeed) bool { return slices.Equal(need.group, group) })
	if at < 0 {
		at = len(p.scopeNeeds[w])
		p.scopeNeeds[w] = append(p.scopeNeeds[w], scopeNeed{group: slices.Clone(group)})
	}
	return &p.scopeNeeds[w][at]
}
