package inventory

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// changes is what makes an inventory's catalog differ from the generated one.
type changes struct {
	extraTools      []ExtraTool
	descriptions    map[string]string
	parameters      []Parameter
	noOutputSchemas bool
}

// apply returns the index of the changed catalog, and tells the plan how to run
// what was added. Beside an error, the index is still good for checking names.
func (ch *changes) apply(generated *selection.Index, plan *dispatch.Plan) (*selection.Index, error) {
	if len(ch.extraTools)+len(ch.descriptions)+len(ch.parameters) == 0 && !ch.noOutputSchemas {
		return generated, nil
	}
	c := generated.Catalog.Clone()
	var extraErr, parameterErr error
	if len(ch.extraTools) > 0 {
		plan.Runners, extraErr = addExtraTools(c, generated, ch.extraTools)
	}
	index, packErr := selection.Pack(c)

	// None of the rest is packed, so it can change afterwards.
	descriptionErr := describe(index, ch.descriptions)
	if len(ch.parameters) > 0 {
		plan.Parameters, parameterErr = addParameters(c, ch.parameters)
	}
	if ch.noOutputSchemas {
		for i := range c.Tools {
			c.Tools[i].OutputSchema = ""
		}
	}
	return index, errors.Join(extraErr, packErr, descriptionErr, parameterErr)
}

func describe(index *selection.Index, descriptions map[string]string) error {
	var errs []error
	keyOf := map[int]string{}
	for _, key := range slices.Sorted(maps.Keys(descriptions)) {
		known := false
		for _, kind := range selection.Kinds {
			variants := index.Typed(kind, key)
			if variants.Empty() {
				continue
			}
			if other, twice := keyOf[variants.Start]; twice {
				errs = append(errs, fmt.Errorf("descriptions for both %q and %q, which are one item", other, key))
			}
			keyOf[variants.Start], known = key, true
			for _, item := range index.Items[variants.Start:variants.End] {
				item.Description = descriptions[key]
			}
		}
		if !known {
			errs = append(errs, fmt.Errorf("description for unknown item %q%s", key, suggest.Hint(key, index.Names(index.Everything()))))
		}
	}
	return errors.Join(errs...)
}
