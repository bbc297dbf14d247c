package inventory

// A confinement holds calls to some values of an argument, such as one owner.
// Build accounts for every item once: an item whose calls cannot be held to the
// values is hidden, by one more rule of selection. Each request of the others is
// then checked against its item's account, in confinecheck.go.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/confine"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// WithConfinement lets calls touch only some values of a confinement that the
// catalog declares with //inv:confine. Values match exactly. If a confinement is
// set twice, a value must be allowed by both.
//
// Every argument that the confinement names must then be given and be allowed.
// An item that has no such argument is hidden unless it is exempt, and so is one
// with an argument that looks like one. Lists show the values as the argument's
// enum, and a single one is also its default.
//
// Handwritten items on the same server of the SDK are not confined.
func (b *Builder[D]) WithConfinement(id ConfinementID[D], values ...string) *Builder[D] {
	if len(values) == 0 || slices.Contains(values, "") {
		b.refuse("the confinement %q needs at least one value, and none can be empty", id.Name)
		return b
	}
	b.changes.confinements = append(b.changes.confinements, confinementSetting{name: id.Name, values: slices.Clone(values)})
	return b
}

// WithConfinementFunc is [Builder.WithConfinement] with values of each caller's
// own, such as the organizations in its token. allowed gets the context of the
// caller's request. An error, a panic or no value allows nothing.
//
// It is asked once for a call, and again when that goes on after a question to
// the user. It is not asked for a list, or for an exempt item that is sent no confined argument.
func (b *Builder[D]) WithConfinementFunc(id ConfinementID[D], allowed func(context.Context) ([]string, error)) *Builder[D] {
	if allowed == nil {
		b.refuse("the function of the confinement %q is nil", id.Name)
		return b
	}
	b.changes.confinements = append(b.changes.confinements, confinementSetting{name: id.Name, allowed: allowed})
	return b
}

// A confinementSetting is one call of the builder's. It has values or a function.
type confinementSetting struct {
	name    string
	values  []string
	allowed func(context.Context) ([]string, error)
}

// parseConfinement reads a setting such as "owner=acme,labs".
func parseConfinement(text string) (name string, values []string, _ error) {
	name, list, _ := strings.Cut(text, "=")
	name, values = strings.TrimSpace(name), slices.Collect(selection.SplitNames(list))
	switch {
	case name == "" || values == nil:
		return "", nil, fmt.Errorf("%.80q names no confinement or no value; write it like owner=acme,labs", text)
	case strings.Contains(list, "="):
		return "", nil, fmt.Errorf("%.80q has more than one =; put a semicolon between two confinements", text)
	}
	return name, values, nil
}

// A confinement is one that has been set, with all its settings together.
type confinement struct {
	rule confine.Rule
	// values are the operator's, or nil if only functions limit them.
	values    []string
	functions []func(context.Context) ([]string, error)
	// accounts has an entry for each item.
	accounts []*confine.Account
}

// combineConfinements returns the confinements of a catalog that have settings.
func combineConfinements(c *Catalog, settings []confinementSetting) (set []*confinement, _ error) {
	var (
		errs     []error
		declared []string
	)
	for _, declaration := range c.Confinements {
		declared = append(declared, declaration.Name)
	}
	byPosition := make([]*confinement, len(declared))
	for _, setting := range settings {
		i := slices.IndexFunc(declared, func(name string) bool { return strings.EqualFold(name, setting.name) })
		if i < 0 {
			errs = append(errs, fmt.Errorf("unknown confinement %q, which no //inv:confine declares%s", setting.name, suggest.Hint(setting.name, declared)))
			continue
		}
		if byPosition[i] == nil {
			byPosition[i] = &confinement{rule: confine.Rule(c.Confinements[i])}
			set = append(set, byPosition[i])
		}
		errs = append(errs, byPosition[i].add(setting))
	}
	return set, errors.Join(errs...)
}

func (f *confinement) add(setting confinementSetting) error {
	if setting.allowed != nil {
		f.functions = append(f.functions, setting.allowed)
		return nil
	}
	if f.values == nil {
		f.values = setting.values
	}
	both := inBoth(f.values, setting.values)
	if both == nil {
		return fmt.Errorf("the confinement %q is set to %q and to %q, and no value is in both; to allow several, name them in one setting", f.rule.Name, f.values, setting.values)
	}
	f.values = both
	return nil
}

// inBoth returns the values that are in both lists, each once.
func inBoth(these, those []string) (both []string) {
	unmatched := setOf(those)
	for _, value := range these {
		if unmatched[value] {
			both, unmatched[value] = append(both, value), false
		}
	}
	return both
}

func setOf(values []string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// account decides what the confinement does to each item, and hides those that it cannot hold.
func (f *confinement) account(index *selection.Index, plans []itemPlan) {
	f.accounts = make([]*confine.Account, len(index.Items))
	for i, item := range index.Items {
		rule := f.rule
		// The generator has checked the exemptions against its own items. An extra one may only share a name.
		if plans[i].isExtra() {
			rule.Exempt = nil
		}
		f.accounts[i] = rule.Account(item.Name, argumentsSchema(index, i))
		for _, obstacle := range f.accounts[i].Obstacles {
			index.HideUnconfined(i, obstacle.Cause, obstacle.Remedy)
		}
	}
}

// argumentsSchema returns a schema of whatever a caller can give an item.
func argumentsSchema(index *selection.Index, item int) string {
	c, kind := index.Catalog, index.KindOf(item)
	position := item - index.All(kind).Start
	var names []string
	switch kind {
	case KindTool:
		return c.Tools[position].InputSchema
	case KindPrompt:
		for _, argument := range c.Prompts[position].Arguments {
			names = append(names, argument.Name)
		}
	case KindTemplate:
		return confine.TemplateSchema(c.Templates[position].URITemplate)
	}
	return confine.FlatSchema(names)
}

// showValues writes the operator's values into the definitions of the bound tools and prompts.
func (f *confinement) showValues(c *Catalog) {
	for i := range c.Tools {
		if f.accounts[i].Standing == confine.Bound {
			c.Tools[i].InputSchema = f.accounts[i].Narrow(c.Tools[i].InputSchema, f.values)
		}
	}
	for i := range c.Prompts {
		arguments := slices.Clone(c.Prompts[i].Arguments)
		for j := range arguments {
			argument := &arguments[j]
			if !slices.Contains(f.accounts[len(c.Tools)+i].Bound, argument.Name) {
				continue
			}
			argument.Required = len(f.values) != 1
			if f.values != nil {
				argument.Description = strings.TrimSpace(argument.Description + " One of: " + strings.Join(f.values, ", ") + ".")
			}
		}
		c.Prompts[i].Arguments = arguments
	}
}
