package inventory

import (
	"sort"
	"strings"
)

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

// exactly finds the entries with a name in a sorted table of n entries.
func exactly(name string, n int, nameAt func(int) string) span {
	start := sort.Search(n, func(i int) bool { return nameAt(i) >= name })
	end := start
	for end < n && nameAt(end) == name {
		end++
	}
	return span{start, end}
}

// inAnyCase is like exactly, for names as people type them. The generator refuses names
// that differ only in case, so this is never ambiguous.
func inAnyCase(name string, n int, nameAt func(int) string) span {
	if found := exactly(name, n, nameAt); !found.empty() {
		return found
	}
	for i := range n {
		if other := nameAt(i); len(other) == len(name) && strings.EqualFold(other, name) {
			return exactly(other, n, nameAt)
		}
	}
	return span{}
}

// named returns the variants that a name or an alias refers to.
func (c *Catalog) named(kind Kind, name string, anyCase bool) span {
	items, aliases := c.all(kind), c.aliases(kind)
	itemName := func(i int) string { return c.item(items.start + i).Name }
	aliasName := func(i int) string { return aliases[i].Name }
	n := items.end - items.start

	found := exactly(name, n, itemName)
	if found.empty() {
		alias := exactly(name, len(aliases), aliasName)
		if alias.empty() && anyCase {
			found, alias = inAnyCase(name, n, itemName), inAnyCase(name, len(aliases), aliasName)
		}
		if !alias.empty() {
			found = exactly(aliases[alias.start].Target, n, itemName)
		}
	}
	return found.shift(items.start)
}

func (c *Catalog) toolset(name string) (int, bool) {
	found := inAnyCase(name, len(c.Toolsets), func(i int) string { return c.Toolsets[i].Name })
	return found.start, !found.empty()
}

func (c *Catalog) feature(name string) (int, bool) {
	found := inAnyCase(name, len(c.Features), func(i int) string { return c.Features[i].Name })
	return found.start, !found.empty()
}

// scope matches exactly: OAuth's scopes are case-sensitive.
func (c *Catalog) scope(name string) (int, bool) {
	found := exactly(name, len(c.Scopes), func(i int) string { return c.Scopes[i].Name })
	return found.start, !found.empty()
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
