package inventory

import "strings"

// A Kind is one of the four kinds of item.
type Kind string

// The kinds of item.
const (
	KindTool     Kind = "tool"
	KindPrompt   Kind = "prompt"
	KindResource Kind = "resource"
	KindTemplate Kind = "resource template"
)

var kinds = [...]Kind{KindTool, KindPrompt, KindResource, KindTemplate}

func (c *Catalog) size() int {
	return len(c.Tools) + len(c.Prompts) + len(c.Resources) + len(c.Templates)
}

// all returns the items of one kind.
func (c *Catalog) all(kind Kind) span {
	prompts := len(c.Tools)
	resources := prompts + len(c.Prompts)
	templates := resources + len(c.Resources)
	switch kind {
	case KindTool:
		return span{0, prompts}
	case KindPrompt:
		return span{prompts, resources}
	case KindResource:
		return span{resources, templates}
	}
	return span{templates, c.size()}
}

func (c *Catalog) item(i int) *Item {
	if i < len(c.Tools) {
		return &c.Tools[i].Item
	}
	if i -= len(c.Tools); i < len(c.Prompts) {
		return &c.Prompts[i].Item
	}
	if i -= len(c.Prompts); i < len(c.Resources) {
		return &c.Resources[i].Item
	}
	return &c.Templates[i-len(c.Resources)].Item
}

// readable returns what resources and templates have in common.
func (c *Catalog) readable(i int) (mimeType string, subscribable bool) {
	if i -= c.all(KindResource).start; i < len(c.Resources) {
		return c.Resources[i].MIMEType, c.Resources[i].Subscribable
	}
	template := &c.Templates[i-len(c.Resources)]
	return template.MIMEType, template.Subscribable
}

func (c *Catalog) aliases(kind Kind) []Alias {
	switch kind {
	case KindTool:
		return c.ToolAliases
	case KindPrompt:
		return c.PromptAliases
	}
	return nil
}

// find returns an entry with a name in a sorted table of n entries.
func find(name string, n int, nameAt func(int) string) (int, bool) {
	for low, high := 0, n; low < high; {
		middle := (low + high) / 2
		switch order := strings.Compare(nameAt(middle), name); {
		case order == 0:
			return middle, true
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return 0, false
}

// findInAnyCase is find for names as people type them. The generator refuses
// names that differ only in case, so it is never ambiguous.
func findInAnyCase(name string, n int, nameAt func(int) string) (int, bool) {
	if i, ok := find(name, n, nameAt); ok {
		return i, true
	}
	for i := range n {
		if other := nameAt(i); len(other) == len(name) && strings.EqualFold(other, name) {
			return i, true
		}
	}
	return 0, false
}

// named returns the variants that a name or an alias refers to.
func (c *Catalog) named(kind Kind, name string, anyCase bool) span {
	items, aliases := c.all(kind), c.aliases(kind)
	itemName := func(i int) string { return c.item(items.start + i).Name }
	aliasName := func(i int) string { return aliases[i].Name }
	n := items.end - items.start

	i, isItem := find(name, n, itemName)
	if !isItem {
		alias, isAlias := find(name, len(aliases), aliasName)
		if !isAlias && anyCase {
			i, isItem = findInAnyCase(name, n, itemName)
			alias, isAlias = findInAnyCase(name, len(aliases), aliasName)
		}
		if isAlias {
			i, isItem = find(aliases[alias].Target, n, itemName)
		}
	}
	if !isItem {
		return span{}
	}
	variants := span{i, i + 1}
	for variants.start > 0 && itemName(variants.start-1) == itemName(i) {
		variants.start--
	}
	for variants.end < n && itemName(variants.end) == itemName(i) {
		variants.end++
	}
	return variants.shift(items.start)
}

func (c *Catalog) toolset(name string) (int, bool) {
	return findInAnyCase(name, len(c.Toolsets), func(i int) string { return c.Toolsets[i].Name })
}

func (c *Catalog) feature(name string) (int, bool) {
	return findInAnyCase(name, len(c.Features), func(i int) string { return c.Features[i].Name })
}

// scope matches exactly: OAuth's scopes are case-sensitive.
func (c *Catalog) scope(name string) (int, bool) {
	return find(name, len(c.Scopes), func(i int) string { return c.Scopes[i].Name })
}

// grant adds to held every scope that the names grant. Undeclared ones are ignored.
func (c *Catalog) grant(held Set, names []string) {
	for _, name := range names {
		if i, ok := c.scope(name); ok {
			held.union(c.Scopes[i].Grants)
		}
	}
}

func namesOf[T any](table []T, name func(*T) string) []string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = name(&table[i])
	}
	return names
}
