// Package report answers questions about a catalog: what a configuration sees,
// why, and at what cost. Each answer comes from the runtime's own selection.
package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory"
)

// DefaultResultBudget is that of a server on package serve, as init and import write one.
// A budget gives each tool more arguments, so a size that is counted without it is too small.
const DefaultResultBudget = 16_000

// A Caller is a server's configuration and the token that meets it.
type Caller struct {
	inventory.Config
	// Scopes is nil if the token's scopes are unknown, and empty if it has none.
	Scopes []string
}

// A Selection is a catalog as one caller sees it. Where only a running server
// could tell, it assumes that the client has every capability, that enabled
// functions and filters agree, and that no feature checker turns a flag on.
type Selection struct {
	definitions *gen.Definitions
	caller      Caller
	catalog     *inventory.Catalog
	view        view
	ignored     []string
}

// Select applies a caller to definitions that have no mistakes. Like the
// runtime, it fails on an unknown tool or feature.
func Select(definitions *gen.Definitions, caller Caller) (*Selection, error) {
	catalog := asServed(definitions.Catalog, caller.Insiders)
	v, err := newView(catalog, caller)
	if err != nil {
		return nil, err
	}
	return &Selection{definitions: definitions, caller: caller, catalog: catalog, view: v, ignored: v.unknownNames(caller)}, nil
}

// Ignored describes each toolset and scope that the caller names and the
// catalog lacks. The runtime passes over those, so a typo shrinks the selection.
func (s *Selection) Ignored() []string { return s.ignored }

// originals maps each item of the view, whose builder may have copied it, to the one among the definitions.
func (s *Selection) originals() map[*inventory.Item]*inventory.Item {
	defined := s.definitions.Catalog.Items()
	originals := make(map[*inventory.Item]*inventory.Item, len(defined))
	for i, item := range s.view.Catalog().Items() {
		originals[item] = defined[i]
	}
	return originals
}

func (v view) unknownNames(caller Caller) []string {
	return slices.Concat(v.unknownToolsets(), v.unknownScopes(caller.Scopes))
}

func (v view) unknownToolsets() (messages []string) {
	known := []string{"all", "default"}
	for _, toolset := range v.Catalog().Toolsets {
		known = append(known, toolset.Name)
	}
	for _, name := range known {
		known = append(known, name+":read")
	}
	for _, name := range v.UnrecognizedToolsets() {
		messages = append(messages, fmt.Sprintf("unknown toolset %q%s", name, suggest.Hint(name, known)))
	}
	return messages
}

func (v view) unknownScopes(names []string) (messages []string) {
	var known []string
	for _, scope := range v.Catalog().Scopes {
		known = append(known, scope.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			messages = append(messages, fmt.Sprintf("unknown scope %q%s", name, suggest.Hint(name, known)))
		}
	}
	return messages
}

// asServed returns a copy of a catalog as the most capable client gets it.
// Left alone, the runtime would hide what needs anything of an unknown client,
// and measure tools without their insiders metadata: both would flatter a budget.
func asServed(original *inventory.Catalog, insiders bool) *inventory.Catalog {
	c := original.Clone()
	if insiders {
		c = original.ForInsiders()
	}
	for _, item := range c.Items() {
		item.Requires = inventory.Client{}
	}
	return c
}

// A view is an inventory that notes the flags which it leaves to a feature checker.
type view struct {
	*inventory.Inventory[struct{}]
	undecided map[string]bool
}

func newView(catalog *inventory.Catalog, caller Caller) (view, error) {
	undecided := map[string]bool{}
	builder := inventory.BuilderFunc[struct{}](catalog, nil)().
		WithConfig(caller.Config).
		WithFeatureChecker(func(_ context.Context, flag string) (bool, error) {
			undecided[flag] = true
			return false, nil
		})
	if caller.Scopes != nil {
		builder.WithTokenScopes(caller.Scopes)
	}
	inv, err := builder.Build()
	return view{inv, undecided}, err
}
