package convert

import (
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/schema"
)

// An API's examples would fill the list of tools, so one value gets at most this many, of this size together.
const (
	maxExamples     = 3
	maxExampleBytes = 256
)

// examples returns those that fit their schema, and are small.
func (r *renderer) examples(use *schemas.Use) (kept []*schema.Node) {
	if r.Request && (use.Enum != nil || use.Binary) { // an example would say nothing new
		return nil
	}
	room := maxExampleBytes
	for _, example := range use.Examples {
		meant := use.AsMeant(example)
		size := len(meant.JSON())
		switch {
		case example.Kind() == 'n':
		case r.Request && (size > room || len(kept) == maxExamples):
			r.Report(example, "the example is past the limit of %d, or %d bytes, for one value, so it is left out", maxExamples, maxExampleBytes)
		case !use.Takes(meant):
			r.Report(example, "the example may not fit its schema, so it is left out")
		default:
			kept, room = append(kept, meant), room-size
		}
	}
	return kept
}

// examplesText returns a field's examples as its tag holds them, or "".
func (r *renderer) examplesText(use *schemas.Use, t Type) string {
	examples := r.examples(use)
	isSlice := strings.HasPrefix(t.Expression, "[]")
	if isSlice && examples == nil && use.Items != nil { // the items have no field for theirs
		if list := schema.Array(r.examples(use.Items)...); list.Elements() != nil && use.Takes(list) {
			examples = []*schema.Node{list}
		}
	}
	switch {
	case examples == nil:
		return ""
	case isSlice && strings.HasSuffix(t.Expression, "any"): // a list of examples would pass for one example
		return examples[0].JSON()
	}
	return schema.Array(examples...).JSON()
}
