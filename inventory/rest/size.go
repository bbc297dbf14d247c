package rest

import (
	"fmt"
	"math"

	"github.com/invgen/invgen/internal/schema"
)

// maxNameBytes bounds the names in one parameter or one form. A caller may choose
// both a name and how often it is repeated, so they can grow as the square of a call.
const maxNameBytes = 4 << 20

var errRepeatedNames = fmt.Errorf("would repeat its names in the request for more than the limit of %d MiB", maxNameBytes>>20)

// nameBytes returns about how many bytes the names of a value's pairs would take.
func (p *Parameter) nameBytes(value *schema.Node) int {
	switch {
	case p.Style == DeepObject:
		return spreadBytes(value, len(p.Name), math.MaxInt)
	case p.Explode && value.Kind() == '{':
		return spreadBytes(value, 0, 2)
	case p.Explode:
		return spreadBytes(value, len(p.Name), 1)
	}
	return len(p.Name)
}

// nameBytes returns the same for the pairs or the parts of an object.
func (b *Body) nameBytes(object *schema.Node) (total int) {
	for _, member := range object.Members() {
		field := b.field(member.Name)
		if field.Styled {
			total += field.parameter().nameBytes(member.Value)
		} else {
			total += spreadBytes(member.Value, len(member.Name)+len(field.fileName(object)), 1)
		}
	}
	return total
}

// spreadBytes adds up, for each value down to a depth, a prefix and the names that lead to it.
func spreadBytes(value *schema.Node, prefix, depth int) (total int) {
	if depth == 0 {
		return prefix
	}
	for _, member := range value.Members() {
		total += spreadBytes(member.Value, prefix+len(member.Name)+len("[]"), depth-1)
	}
	for _, element := range value.Elements() {
		total += spreadBytes(element, prefix+len("[]"), depth-1)
	}
	return max(total, prefix)
}
