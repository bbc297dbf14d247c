package validate

import (
	"slices"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/gen/internal/model"
	"github.com/invgen/invgen/inventory"
)

// checkVariants reports items that share a name or a URI where no rule says which one a caller gets.
func (c *checker) checkVariants() {
	type key struct {
		kind      inventory.Kind
		name, uri string
	}
	groups := map[key][]*model.Item{}
	for _, item := range c.Items {
		byName := key{kind: item.Kind, name: item.Name.Text}
		groups[byName] = append(groups[byName], item)
		if byURI := (key{kind: item.Kind, uri: item.Matches}); byURI.uri != "" {
			groups[byURI] = append(groups[byURI], item)
		}
	}
	for key, items := range groups {
		slices.SortFunc(items, func(x, y *model.Item) int { return c.diags.Compare(x.Name.Pos, y.Name.Pos) })
		for i, item := range items {
			for _, earlier := range items[:i] {
				checkedByName := key.uri != "" && earlier.Name.Text == item.Name.Text
				if !checkedByName && !c.checkPair(earlier, item) {
					break
				}
			}
		}
	}
}

func (c *checker) checkPair(earlier, item *model.Item) bool {
	at, what := c.diags.Position(earlier.Name.Pos), string(item.Kind)+` "`+item.Name.Text+`"`
	if earlier.Name.Text != item.Name.Text {
		what = "URI " + item.URI.Text
		if earlier.URI.Text != item.URI.Text {
			what += ", which matches what " + earlier.URI.Text + " does,"
		}
	}
	switch {
	case contract.Exclusive(model.Texts(earlier.Features), model.Texts(item.Features)):
		return true
	case item.Kind == inventory.KindTool && earlier.Common.Access != item.Common.Access:
		return true // a caller gets the strongest that it may see
	case earlier.Features == nil && item.Features == nil:
		c.diags.Errorf(item.Name.Pos, "the %s is declared twice; the first is at %s", what, at)
	default:
		c.diags.Errorf(item.Name.Pos, `the %s is also declared at %s, and their features overlap; one needs a flag that the other has with "!"`, what, at)
	}
	return false
}
