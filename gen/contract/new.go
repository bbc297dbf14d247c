package contract

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/inventory"
)

// Schemas describes what a prompt, a resource or a template takes and returns.
// The runtime's tables lack that, as clients are not sent it. Either may be empty.
type Schemas struct{ Input, Output string }

// New returns the contract of a catalog. Lists whose order means nothing are
// sorted, so that reordering directives leaves the contract as it was.
func New(catalog *inventory.Catalog, schemas map[*inventory.Item]Schemas) *Contract {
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
	for _, tool := range catalog.Tools {
		item := newItem(&tool.Item, toolAliases[tool.Name])
		item.setHints(tool.Definition().Annotations)
		item.Bytes = tool.Size()
		item.setSchemas(Schemas{tool.InputSchema, tool.OutputSchema})
		c.Tools = append(c.Tools, item)
	}
	for i, prompt := range catalog.Prompts {
		item := newItem(&prompt.Item, promptAliases[prompt.Name])
		for _, a := range prompt.Arguments {
			item.Arguments = append(item.Arguments, Argument{Name: a.Name, Title: a.Title, Description: a.Description, Required: a.Required})
		}
		item.setSchemas(schemas[&catalog.Prompts[i].Item])
		c.Prompts = append(c.Prompts, item)
	}
	for i, resource := range catalog.Resources {
		item := newItem(&resource.Item, nil)
		item.URI, item.MIMEType, item.Subscribable = resource.URI, resource.MIMEType, resource.Subscribable
		item.setSchemas(schemas[&catalog.Resources[i].Item])
		c.Resources = append(c.Resources, item)
	}
	for i, template := range catalog.Templates {
		item := newItem(&template.Item, nil)
		item.URI, item.MIMEType, item.Subscribable = template.URITemplate, template.MIMEType, template.Subscribable
		item.setSchemas(schemas[&catalog.Templates[i].Item])
		c.Templates = append(c.Templates, item)
	}
	c.sortItems()
	return c
}

func newItem(from *inventory.Item, aliases []string) Item {
	item := Item{
		Name:          from.Name,
		Aliases:       sorted(aliases),
		Title:         from.Title,
		Description:   from.Description,
		Access:        from.Access,
		Toolsets:      sorted(from.Toolsets),
		Features:      sorted(from.Features),
		Insiders:      from.Insiders,
		Requires:      Client(from.Requires),
		EnabledByCode: from.Enabled != nil,
	}
	for _, group := range from.Scopes {
		item.Scopes = append(item.Scopes, sorted(group))
	}
	slices.SortFunc(item.Scopes, slices.Compare)
	for _, m := range from.Meta {
		item.Meta = append(item.Meta, Meta{Key: m.Key, Insiders: m.Insiders, Value: jsontext.Value(m.JSON)})
	}
	slices.SortStableFunc(item.Meta, func(a, b Meta) int { return strings.Compare(a.Key, b.Key) })
	return item
}

func (it *Item) setSchemas(s Schemas) {
	if s.Input != "" {
		it.InputSchema = jsontext.Value(s.Input)
	}
	if s.Output != "" {
		it.OutputSchema = jsontext.Value(s.Output)
	}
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
			return slices.Compare(a.Features, b.Features)
		})
	}
}
