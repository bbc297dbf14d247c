package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/inventory"
)

// A Source is what the definitions say of an item, and the runtime's tables do not.
type Source struct {
	// Input and Output are the schemas of what it takes and returns. Either may be empty.
	Input, Output string
	Handling      Handling
}

// New returns the contract of a catalog. Lists whose order means nothing are
// sorted, so that reordering directives leaves the contract as it was.
func New(catalog *inventory.Catalog, sources map[*inventory.Item]Source) *Contract {
	c := &Contract{}
	for _, t := range catalog.Toolsets {
		c.Toolsets = append(c.Toolsets, Toolset{Name: t.Name, Description: t.Description, Default: t.Default})
	}
	for _, s := range catalog.Scopes {
		c.Scopes = append(c.Scopes, Scope{Name: s.Name, Description: s.Description, Public: s.Public, Implies: sorted(s.Implies)})
	}
	for _, f := range catalog.Features {
		c.Features = append(c.Features, Feature{Name: f.Name, Description: f.Description, OptIn: f.OptIn, Insiders: f.Insiders})
	}
	for _, i := range catalog.Instructions {
		c.Instructions = append(c.Instructions, Instruction{Text: i.Text, Toolsets: sorted(i.Toolsets)})
	}

	toolAliases, promptAliases := byTarget(catalog.ToolAliases), byTarget(catalog.PromptAliases)
	for i := range catalog.Tools {
		tool := &catalog.Tools[i]
		c.Tools = append(c.Tools, newItem(&tool.Item, toolAliases[tool.Name], sources[&tool.Item]))
		c.Tools[i].setTool(tool)
	}
	for i := range catalog.Prompts {
		prompt := &catalog.Prompts[i]
		c.Prompts = append(c.Prompts, newItem(&prompt.Item, promptAliases[prompt.Name], sources[&prompt.Item]))
		c.Prompts[i].setPrompt(prompt)
	}
	for i := range catalog.Resources {
		resource := &catalog.Resources[i]
		c.Resources = append(c.Resources, newItem(&resource.Item, nil, sources[&resource.Item]))
		c.Resources[i].setResource(resource)
	}
	for i := range catalog.Templates {
		template := &catalog.Templates[i]
		c.Templates = append(c.Templates, newItem(&template.Item, nil, sources[&template.Item]))
		c.Templates[i].setTemplate(template)
	}
	c.sortItems()
	return c
}

func byTarget(aliases []inventory.Alias) map[string][]string {
	names := map[string][]string{}
	for _, alias := range aliases {
		names[alias.Target] = append(names[alias.Target], alias.Name)
	}
	return names
}

func (c *Contract) sortItems() {
	for _, table := range c.Tables() {
		slices.SortStableFunc(table.Items, func(a, b Item) int {
			if a.Name != b.Name {
				return strings.Compare(a.Name, b.Name)
			}
			return cmp.Or(slices.Compare(a.Features, b.Features), CompareAccess(a.Access, b.Access))
		})
	}
}
