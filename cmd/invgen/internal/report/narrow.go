package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/catalog"
)

// Narrow returns a contract with the toolsets, and only the tools that a caller sees, as its list
// would show them. It makes the assumptions of a [Selection], and fails on any unknown name.
func Narrow(ctx context.Context, c *contract.Contract, caller Caller) (*contract.Contract, error) {
	tables := gatesOf(c)
	v, err := newView(tables, caller)
	if err != nil {
		return nil, err
	}
	if ignored := v.unknownNames(caller); len(ignored) > 0 {
		return nil, errors.New(strings.Join(ignored, "\n"))
	}
	tools, toolsErr := v.AvailableTools(ctx)
	listed, listedErr := v.ListedTools(ctx)
	if err := errors.Join(toolsErr, listedErr); err != nil {
		return nil, err
	}
	visible := map[*inventory.Tool]bool{}
	for _, tool := range tools {
		visible[tool] = true
	}
	narrowed, definitions := &contract.Contract{Format: c.Format, Toolsets: c.Toolsets}, toolsByName(listed)
	for i, tool := range c.Tools {
		if visible[&v.Catalog().Tools[i]] {
			narrowed.Tools = append(narrowed.Tools, asListed(tool, definitions[tool.Name], caller))
		}
	}
	return narrowed, nil
}

// gatesOf returns tables with all that a contract says of who sees its tools, and with what schemas. The tools keep their order.
func gatesOf(c *contract.Contract) *inventory.Catalog {
	tables := &inventory.Catalog{Scopes: c.ExpandedScopes()}
	for _, t := range c.Toolsets {
		tables.Toolsets = append(tables.Toolsets, catalog.Toolset{Name: t.Name, Default: t.Default})
	}
	for _, f := range c.Features {
		tables.Features = append(tables.Features, catalog.Feature{Name: f.Name, OptIn: f.OptIn, Insiders: f.Insiders})
	}
	for _, f := range c.Confinements {
		tables.Confinements = append(tables.Confinements, catalog.Confinement(f))
	}
	for _, t := range c.Tools {
		item := catalog.Item{Name: t.Name, Access: t.Access, Toolsets: t.Toolsets, Scopes: t.Scopes, Features: t.Features, Insiders: t.Insiders}
		tables.Tools = append(tables.Tools, catalog.Tool{Item: item, InputSchema: string(t.InputSchema), OutputSchema: string(t.OutputSchema), Brief: t.Brief})
		for _, alias := range t.Aliases {
			tables.ToolAliases = append(tables.ToolAliases, catalog.Alias{Name: alias, Target: t.Name})
		}
	}
	slices.SortFunc(tables.ToolAliases, func(a, b catalog.Alias) int { return strings.Compare(a.Name, b.Name) })
	tables.ToolAliases = slices.Compact(tables.ToolAliases) // variants repeat them
	return tables
}

// asListed returns a visible tool without the conditions that it has met, and
// with the schemas of its definition, which the caller's settings may have changed.
func asListed(tool contract.Item, definition *inventory.Tool, caller Caller) contract.Item {
	tool.Features, tool.Insiders = nil, false
	if caller.Insiders {
		tool.Meta = slices.Clone(tool.Meta)
		for i := range tool.Meta {
			tool.Meta[i].Insiders = false
		}
	}
	tool.Bytes += len(definition.InputSchema) - len(tool.InputSchema)
	tool.Bytes += outputSchemaBytes(definition.OutputSchema) - outputSchemaBytes(string(tool.OutputSchema))
	tool.InputSchema, tool.OutputSchema = []byte(definition.InputSchema), nil
	if definition.OutputSchema != "" {
		tool.OutputSchema = []byte(definition.OutputSchema)
	}
	return tool
}
