package report

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
)

// A List is all that a caller sees.
type List struct {
	Tools     []Tool    `json:"tools"`
	Toolsets  []Toolset `json:"toolsets"` // those with a visible tool
	Prompts   []Item    `json:"prompts"`
	Resources []Item    `json:"resources"`
	Templates []Item    `json:"resourceTemplates"`
	Total     Total     `json:"total"`
	// OutputSchemas is their part of the total.
	OutputSchemas Size `json:"outputSchemas"`
	// ResultArguments counts the tools that take result_fields or result_offset, and those arguments' part of the total.
	ResultArguments Total `json:"resultArguments,omitzero"`
	// Confinements has an entry for each that is set.
	Confinements []Confinement `json:"confinements,omitempty"`
	// Searchable counts the tools that search mode finds and calls. It is nil outside that mode.
	Searchable *Total `json:"searchable,omitzero"`
	// Scopes is nil if the catalog declares none.
	Scopes *Scopes `json:"scopes,omitzero"`
	// UndecidedFeatures are flags that count as off, and would change the list if on.
	UndecidedFeatures []string `json:"undecidedFeatures"`
	Warnings          []string `json:"warnings"`
}

// An Item is a visible tool, prompt, resource or resource template.
type Item struct {
	Name       string           `json:"name"`
	URI        string           `json:"uri,omitempty"`
	Access     inventory.Access `json:"access"`
	Toolsets   []string         `json:"toolsets"`
	Conditions []Condition      `json:"conditions,omitempty"`
}

// Size is the room that definitions take in a tools/list reply.
type Size struct {
	Bytes  int `json:"bytes"`
	Tokens int `json:"tokens"`
}

func sizeOf(bytes int) Size { return Size{bytes, contract.Tokens(bytes)} }

// A Tool is a visible tool with its size.
type Tool struct {
	Item
	Size
}

// A Total counts some tools.
type Total struct {
	Tools int `json:"tools"`
	Size
}

func (t Total) plus(bytes int) Total { return Total{t.Tools + 1, sizeOf(t.Bytes + bytes)} }

// A Toolset counts the visible tools that are its members.
type Toolset struct {
	Name string `json:"name"`
	Total
}

// Scopes says what the configuration asks of tokens. Each set is a smallest one.
type Scopes struct {
	// Needed shows every item of the configuration.
	Needed []string `json:"needed"`
	// NeededInFull does so without the public rule, as private data and verified tokens require.
	NeededInFull []string `json:"neededInFull"`
	// Missing is what the caller's token must add to see every item, and Hidden the tools that it would gain.
	Missing []string `json:"missing"`
	Hidden  []string `json:"hiddenTools"`
}

// List returns what the caller sees.
func (s *Selection) List(ctx context.Context) (*List, error) {
	v := s.view
	listed, listedErr := v.ListedTools(ctx)
	available, toolsErr := v.AvailableTools(ctx)
	prompts, promptsErr := v.AvailablePrompts(ctx)
	resources, resourcesErr := v.AvailableResources(ctx)
	templates, templatesErr := v.AvailableResourceTemplates(ctx)
	scopes, scopesErr := s.scopes(ctx)
	confinements, confinementsErr := s.confinements(ctx)
	searchable, searchableErr := s.searchable(ctx)
	if err := errors.Join(listedErr, toolsErr, promptsErr, resourcesErr, templatesErr, scopesErr, confinementsErr, searchableErr); err != nil {
		return nil, err
	}

	l := &List{Scopes: scopes, Confinements: confinements, Searchable: searchable, UndecidedFeatures: slices.Sorted(maps.Keys(v.undecided)), Warnings: s.ignored}
	originals := s.originals()
	describe := func(item *inventory.Item, uri string) Item {
		original := cmp.Or(originals[item], item) // the tools of search mode have none
		return Item{Name: item.Name, URI: uri, Access: item.Access, Toolsets: item.Toolsets, Conditions: guards(original, "")}
	}
	byToolset := map[string]Total{}
	defined := toolsByName(available)
	for _, visible := range listed {
		plain := cmp.Or(defined[visible.Name], visible) // a listed tool may be a copy with more arguments
		tool := Tool{describe(&plain.Item, ""), sizeOf(visible.Size())}
		if added := len(visible.InputSchema) - len(plain.InputSchema); added > 0 {
			l.ResultArguments = l.ResultArguments.plus(added)
		}
		l.Tools, l.Total = append(l.Tools, tool), l.Total.plus(tool.Bytes)
		l.OutputSchemas = sizeOf(l.OutputSchemas.Bytes + outputSchemaBytes(visible.OutputSchema))
		for _, name := range tool.Toolsets {
			byToolset[name] = byToolset[name].plus(tool.Bytes)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byToolset)) {
		l.Toolsets = append(l.Toolsets, Toolset{name, byToolset[name]})
	}
	for _, prompt := range prompts {
		l.Prompts = append(l.Prompts, describe(&prompt.Item, ""))
	}
	for _, resource := range resources {
		l.Resources = append(l.Resources, describe(&resource.Item, resource.URI))
	}
	for _, template := range templates {
		l.Templates = append(l.Templates, describe(&template.Item, template.URITemplate))
	}
	return l, nil
}

// searchable counts the list that search mode stands in for, or returns nil outside that mode.
func (s *Selection) searchable(ctx context.Context) (*Total, error) {
	if !s.caller.Search {
		return nil, nil
	}
	withoutSearch := s.caller
	withoutSearch.Search = false
	v, err := newView(s.catalog, withoutSearch)
	if err != nil {
		return nil, err
	}
	tools, err := v.ListedTools(ctx)
	var total Total
	for _, tool := range tools {
		total = total.plus(tool.Size())
	}
	return &total, err
}

// toolsByName takes tools that one caller sees, among which no name has two variants.
func toolsByName(tools []*inventory.Tool) map[string]*inventory.Tool {
	byName := make(map[string]*inventory.Tool, len(tools))
	for _, tool := range tools {
		byName[tool.Name] = tool
	}
	return byName
}

// outputSchemaBytes returns what a tool's output schema adds to its definition.
func outputSchemaBytes(schema string) int {
	var without inventory.Tool
	with := inventory.Tool{OutputSchema: schema}
	return with.Size() - without.Size()
}

func (s *Selection) scopes(ctx context.Context) (*Scopes, error) {
	if len(s.catalog.Scopes) == 0 {
		return nil, nil
	}
	private := *s.catalog
	private.Scopes = slices.Clone(private.Scopes)
	for i := range private.Scopes {
		private.Scopes[i].Public = false
	}
	bare := Caller{Config: s.caller.Config, Scopes: []string{}}

	_, needed, neededErr := missingScopes(ctx, s.catalog, bare)
	_, inFull, inFullErr := missingScopes(ctx, &private, bare)
	hidden, missing, missingErr := missingScopes(ctx, s.catalog, s.caller)
	scopes := &Scopes{Needed: needed, NeededInFull: inFull, Missing: missing}
	for _, tool := range hidden {
		scopes.Hidden = append(scopes.Hidden, tool.Name)
	}
	return scopes, errors.Join(neededErr, inFullErr, missingErr)
}

func missingScopes(ctx context.Context, catalog *inventory.Catalog, caller Caller) ([]*inventory.Tool, []string, error) {
	v, err := newView(catalog, caller)
	if err != nil {
		return nil, nil, err
	}
	return v.MissingScopes(ctx)
}
