package validate

import (
	"maps"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/model"
	"github.com/invgen/invgen/internal/confine"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory"
)

func (c *checker) checkConfinements() {
	var names []model.Word
	for _, confinement := range c.Confinements {
		names = append(names, confinement.Name)
	}
	c.declare("confinement", "Confine", plainName, names)

	// A tool has no schema if a mistake in it has been reported. Any name might be its argument's.
	unread := func(item *model.Item) bool { return item.Kind == inventory.KindTool && item.InputSchema == "" }
	if names == nil || slices.ContainsFunc(c.Items, unread) {
		return
	}
	arguments := c.argumentNames()
	for _, confinement := range c.Confinements {
		c.checkConfined(confinement, arguments)
		for _, exemption := range confinement.Exempt {
			c.checkExemption(confinement, exemption)
		}
	}
}

// confinedSchema returns the schema from which a confinement learns an item's arguments.
func confinedSchema(item *model.Item) string {
	described := contract.Item{URI: item.URI.Text, InputSchema: []byte(item.InputSchema)}
	for _, argument := range item.Arguments {
		described.Arguments = append(described.Arguments, contract.Argument{Name: argument.Name})
	}
	return described.ConfinedSchema(item.Kind)
}

// argumentNames returns the names of the items' arguments, at any depth. It stops
// once it has all that are confined, since the rest serve only to suggest another.
func (c *checker) argumentNames() []string {
	var missing []model.Word
	for _, confinement := range c.Confinements {
		missing = append(missing, confinement.Arguments...)
	}
	names := map[string]bool{}
	for _, item := range c.Items {
		root, _ := schema.Parse([]byte(confinedSchema(item))) // the generator has written it
		for place := range root.Walk() {
			if place.Keyword == "properties" {
				names[place.Name] = true
			}
		}
		if missing = slices.DeleteFunc(missing, func(name model.Word) bool { return names[name.Text] }); len(missing) == 0 {
			break
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// checkConfined reports each name that no argument has. A mistyped one would
// leave the real argument unchecked in every item that another name binds.
func (c *checker) checkConfined(confinement *model.Confinement, arguments []string) {
	unknown := slices.DeleteFunc(slices.Clone(confinement.Arguments), func(name model.Word) bool {
		return slices.ContainsFunc(arguments, func(argument string) bool { return strings.EqualFold(argument, name.Text) })
	})
	const addedLater = "; if a parameter or an extra tool brings it at run time, add //inv:allow "
	for _, name := range unknown {
		// With no name known every item is hidden, so a slip widens nothing.
		hint, bindsNothing := suggest.Hint(name.Text, arguments), len(unknown) == len(confinement.Arguments)
		switch {
		case confinement.AllowsUnknown || hint == "" && bindsNothing:
			c.diags.Warnf(diag.UnknownArgument, name.Pos, "no item has an argument named %q%s%s", name.Text, addedLater, diag.UnknownArgument)
		case hint == "":
			c.diags.Errorf(name.Pos, "no item has an argument named %q%s%s", name.Text, addedLater, diag.UnknownArgument)
		default:
			c.diags.Errorf(name.Pos, "no item has an argument named %q%s", name.Text, hint)
		}
	}
}

// checkExemption reports a word that names neither an item nor an argument that needs an exemption.
func (c *checker) checkExemption(confinement *model.Confinement, exemption model.Word) {
	unexempted := confine.Rule{Arguments: model.Texts(confinement.Arguments)}
	var items, arguments []string
	holder := ""
	for _, item := range c.Items {
		name := item.Name.Text
		items = append(items, name)
		if !strings.HasPrefix(exemption.Text, name+".") {
			continue
		}
		holder = name
		for _, path := range unexempted.Account(name, confinedSchema(item)).Exemptible() {
			arguments = append(arguments, name+"."+path)
		}
	}
	switch isItem, isArgument := slices.Contains(items, exemption.Text), slices.Contains(arguments, exemption.Text); {
	case isItem && isArgument:
		c.diags.Errorf(exemption.Pos, "%q is both an item and an argument of %s, and would exempt both; rename one", exemption.Text, holder)
	case isItem || isArgument:
	case holder == "":
		item, _, _ := strings.Cut(exemption.Text, ".")
		c.diags.Errorf(exemption.Pos, "unknown item %q%s", item, suggest.Hint(item, items))
	default:
		hint := suggest.Hint(exemption.Text, arguments)
		if hint == "" && arguments != nil {
			hint = "; it has " + strings.Join(slices.Compact(slices.Sorted(slices.Values(arguments))), ", ")
		}
		c.diags.Errorf(exemption.Pos, "%s has no argument %q that is or looks like a confined one%s", holder, strings.TrimPrefix(exemption.Text, holder+"."), hint)
	}
}
