package schema

import (
	"iter"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// The keywords of any draft whose values hold schemas: one or a list, or else an object of them.
var (
	SchemaKeywords = []string{
		"items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "contains",
		"propertyNames", "not", "if", "then", "else", "contentSchema", "prefixItems", "allOf", "anyOf", "oneOf",
	}
	SchemaMapKeywords = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
)

// A Place is a schema and how it is reached from the root.
type Place struct {
	// Node is whatever stands where a schema belongs, well formed or not.
	Node   *Node
	Parent *Place // nil for the root
	// Keyword is the parent's, and Name is a name or an index in its value, if that holds several schemas.
	Keyword, Name string

	named bool
}

// Walk yields n and each schema inside it, in the order of the text, each
// before those that it holds. It follows no $ref.
func (n *Node) Walk() iter.Seq[*Place] {
	return func(yield func(*Place) bool) { (&Place{Node: n}).walk(yield) }
}

func (p *Place) walk(yield func(*Place) bool) bool {
	if !yield(p) {
		return false
	}
	for _, member := range p.Node.Members() {
		for _, inner := range p.inside(member.Name, member.Value) {
			if !inner.walk(yield) {
				return false
			}
		}
	}
	return true
}

func (p *Place) inside(keyword string, value *Node) (places []*Place) {
	switch {
	case slices.Contains(SchemaMapKeywords, keyword):
		for _, member := range value.Members() {
			if listsNames := keyword == "dependencies" && member.Value.Kind() == '['; !listsNames {
				places = append(places, &Place{member.Value, p, keyword, member.Name, true})
			}
		}
	case !slices.Contains(SchemaKeywords, keyword):
	case value.Kind() == '[':
		for i, element := range value.Elements() {
			places = append(places, &Place{element, p, keyword, strconv.Itoa(i), true})
		}
	default:
		places = append(places, &Place{Node: value, Parent: p, Keyword: keyword})
	}
	return places
}

// Pointer returns the JSON pointer to the place.
func (p *Place) Pointer() string {
	if p.Parent == nil {
		return ""
	}
	pointer := jsontext.Pointer(p.Parent.Pointer()).AppendToken(p.Keyword)
	if p.named {
		pointer = pointer.AppendToken(p.Name)
	}
	return string(pointer)
}

// IsProperty reports whether the place is reached through "properties" alone,
// so that its value is at one fixed path in the arguments.
func (p *Place) IsProperty() bool {
	if p.Keyword != "properties" {
		return false
	}
	return p.Parent.Parent == nil || p.Parent.IsProperty()
}
