package inventory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/invgen/invgen/internal/suggest"
)

// A Builder collects what an [Inventory] is to offer. Calls add up, in any
// order, and mistakes wait for [Builder.Build]. It is not safe for concurrent use.
type Builder[D any] struct {
	catalog  *Catalog
	handlers *Handlers[D]
	draft    draft
	policy   policy
	// picksTools is set by WithTools, which adds to the default toolsets.
	picksTools   bool
	descriptions map[string]string
	storage      [inlineWords]uint64
}

// NewBuilder returns a builder for a generated catalog. Programs call the
// generated package's NewBuilder instead.
func NewBuilder[D any](catalog *Catalog, handlers *Handlers[D]) *Builder[D] {
	b := &Builder[D]{catalog: catalog, handlers: handlers}
	room := arena(b.storage[:])
	b.draft.choice = newChoice(catalog, &room)
	b.policy.scopes = room.take(len(catalog.Scopes))
	return b
}

// WithToolsets turns on toolsets, in place of the default ones.
func (b *Builder[D]) WithToolsets(toolsets ...ToolsetID[D]) *Builder[D] {
	for _, id := range toolsets {
		b.draft.addToolset(b.catalog, id.Name)
	}
	return b
}

// WithTools turns on tools beside the toolsets.
func (b *Builder[D]) WithTools(tools ...ToolID[D]) *Builder[D] {
	for _, id := range tools {
		b.picksTools = true
		b.draft.addTool(b.catalog, b.draft.items, id.Name)
	}
	return b
}

// WithExcludeTools hides tools, whatever else is on.
func (b *Builder[D]) WithExcludeTools(tools ...ToolID[D]) *Builder[D] {
	for _, id := range tools {
		b.draft.addTool(b.catalog, b.draft.excluded, id.Name)
	}
	return b
}

// WithReadOnly hides every item that does more than read. Once on, it stays on.
func (b *Builder[D]) WithReadOnly(on bool) *Builder[D] {
	b.draft.readOnly = b.draft.readOnly || on
	return b
}

// WithInsidersMode shows insiders items and turns on insiders flags. Once on, it stays on.
func (b *Builder[D]) WithInsidersMode(on bool) *Builder[D] {
	b.draft.insiders = b.draft.insiders || on
	return b
}

// WithFeatures turns on feature flags.
func (b *Builder[D]) WithFeatures(features ...FeatureID[D]) *Builder[D] {
	for _, id := range features {
		b.draft.addFeature(b.catalog, id.Name)
	}
	return b
}

// WithFeatureChecker sets the function that decides the flags that are not
// named. It is asked about a flag at most once in a selection. An error hides
// the items that depend on the flag, either way.
func (b *Builder[D]) WithFeatureChecker(checker func(ctx context.Context, flag string) (bool, error)) *Builder[D] {
	b.policy.checker = checker
	return b
}

// WithFilter adds a function that must agree, on every request, for a tool to
// be visible. An error hides the tool.
func (b *Builder[D]) WithFilter(filter func(context.Context, *Tool) (bool, error)) *Builder[D] {
	b.policy.filters = append(slices.Clip(b.policy.filters), filter)
	return b
}

// WithTokenScopes hides the items that a token with these scopes cannot use.
// Once it is called the scopes are known, even if there are none. Scopes that
// the catalog does not declare are ignored.
func (b *Builder[D]) WithTokenScopes(scopes []string) *Builder[D] {
	b.policy.scopesKnown = true
	for name := range splitNames(scopes) {
		b.catalog.grant(b.policy.scopes, []string{name})
	}
	return b
}

// WithDescriptions replaces the descriptions of items. Each key is an item's
// name or alias, and an unknown one is an error.
func (b *Builder[D]) WithDescriptions(descriptions map[string]string) *Builder[D] {
	if b.descriptions == nil {
		b.descriptions = map[string]string{}
	}
	maps.Copy(b.descriptions, descriptions)
	return b
}

// WithConfig adds a selection that was given as text.
func (b *Builder[D]) WithConfig(config Config) *Builder[D] {
	b.draft.addConfig(b.catalog, &config)
	return b
}

// WithLogger sets where panics and the errors of filters are logged. The
// default is [slog.Default].
func (b *Builder[D]) WithLogger(logger *slog.Logger) *Builder[D] {
	b.policy.logger = logger
	return b
}

// Build checks the names and returns the inventory. An unknown tool is
// [ErrUnknownTools] and an unknown flag [ErrUnknownFeatures]. An unknown
// toolset is only collected: see [Inventory.UnrecognizedToolsets].
func (b *Builder[D]) Build() (*Inventory[D], error) {
	catalog, err := b.check()
	if err != nil {
		return nil, err
	}
	inv := &Inventory[D]{
		handlers:     b.handlers,
		unrecognized: slices.Clip(b.draft.unknownToolsets),
		unlimited:    !b.draft.complete && !b.picksTools,
	}
	room := arena(inv.storage[:])
	inv.selection = selection{catalog: catalog, choice: newChoice(catalog, &room), policy: b.policy}
	inv.selection.add(&b.draft.choice)
	if !b.draft.complete {
		inv.selection.turnOn(catalog, defaultToolsets)
	}
	inv.selection.scopes = room.take(len(catalog.Scopes))
	inv.selection.scopes.union(b.policy.scopes)
	return inv, nil
}

// check returns the catalog with its descriptions replaced, or every mistake.
func (b *Builder[D]) check() (*Catalog, error) {
	catalog, descriptionErr := describe(b.catalog, b.descriptions)
	var filterErr error
	for _, filter := range b.policy.filters {
		if filter == nil {
			filterErr = errors.New("a filter is nil")
		}
	}
	return catalog, errors.Join(
		unknownNames(ErrUnknownTools, b.draft.unknownTools, func() []string {
			return namesOf(catalog.Tools, func(t *Tool) string { return t.Name })
		}),
		unknownNames(ErrUnknownFeatures, b.draft.unknownFeatures, func() []string {
			return namesOf(catalog.Features, func(f *Feature) string { return f.Name })
		}),
		descriptionErr,
		filterErr,
	)
}

// describe returns a copy of the catalog with other descriptions.
func describe(original *Catalog, descriptions map[string]string) (*Catalog, error) {
	if len(descriptions) == 0 {
		return original, nil
	}
	c := *original
	c.Tools, c.Prompts = slices.Clone(c.Tools), slices.Clone(c.Prompts)
	c.Resources, c.Templates = slices.Clone(c.Resources), slices.Clone(c.Templates)

	var errs []error
	keyOf := map[int]string{}
	for _, key := range slices.Sorted(maps.Keys(descriptions)) {
		known := false
		for _, kind := range kinds {
			variants := c.named(kind, key, true)
			for i := variants.start; i < variants.end; i++ {
				if other, twice := keyOf[i]; twice && i == variants.start {
					errs = append(errs, fmt.Errorf("descriptions for both %q and %q, which are one item", other, key))
				}
				c.item(i).Description, keyOf[i], known = descriptions[key], key, true
			}
		}
		if !known {
			errs = append(errs, fmt.Errorf("description for unknown item %q%s", key, suggest.Hint(key, c.itemNames())))
		}
	}
	return &c, errors.Join(errs...)
}

func (c *Catalog) itemNames() []string {
	names := make([]string, c.size())
	for i := range names {
		names[i] = c.item(i).Name
	}
	return names
}
