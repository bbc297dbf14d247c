// Package schemas reads JSON Schemas as people write them, in any draft or
// dialect of OpenAPI, into one tidy form: references followed, allOf merged,
// and null taken out of unions.
//
// A keyword that makes no sense is dropped and reported. So the result takes
// all that the original was meant to take, and perhaps more.
package schemas

import (
	"math"
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

// A Type is one of JSON Schema's types.
type Type string

// The types.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Array   Type = "array"
	Object  Type = "object"
	Null    Type = "null"
)

// A Use is a schema in one place, with what is said of it there.
type Use struct {
	*Schema
	Description string
	// Header is the value of x-mcp-header.
	Header string
	// Default is nil if there is none. It has not been checked; see [Schema.Takes].
	Default    *schema.Node
	Examples   []*schema.Node // not checked either
	Nullable   bool
	Deprecated bool
	// ReadOnly is set in a request for a value that the API itself sets.
	ReadOnly bool
	// NullIsValue is set for a required value that may be null, if to leave it out must not pass for that.
	NullIsValue bool

	forbidden bool // the schema is false
}

// A Schema is the constraints on a value. All uses of one definition share one
// Schema, so schemas form a graph, which may have cycles.
type Schema struct {
	// Name and About are the name and the description of the definition, if a reference led to one.
	Name, About string
	// Source is the schema's place in its document.
	Source *schema.Node

	// Types is empty if any type will do. It has Null only if nothing else will.
	Types []Type
	// Enum never has null. A schema that has it has no other constraint but Types.
	Enum []*schema.Node
	// Legend says what the values of Enum mean, where the document does.
	Legend string
	Format string
	// Binary is set for a string that stands for a file's bytes.
	Binary bool
	// MediaType is that of a string's content, if the schema names one.
	MediaType string
	Pattern   string
	// Limits holds the keywords whose value is a number, such as minimum, and uniqueItems.
	Limits []schema.Member

	Prefix []*Use
	Items  *Use

	Properties []Property
	// Undescribed holds the names that are required, but not among Properties.
	Undescribed []string
	// Forbidden holds the names that an object must not have, whatever else it takes.
	Forbidden []string
	// Others is set if the schema says that it takes other properties, and Closed if it says that it does not.
	Others *Use
	Closed bool

	Unions []Union
	// Conditions holds the remaining keywords, such as not, if and patternProperties.
	Conditions []Condition

	// Recursive is set on at least one schema of every cycle.
	Recursive bool
	// Loosened is set if the schema itself, leaving aside those inside it, takes more than the original.
	Loosened bool

	removal *schema.Node // see [Schema.Removal]
	dropped []*Use       // the branches of the unions that are not checked
}

// A Property is a named member of an object.
type Property struct {
	Name string
	*Use
	Required bool
}

// A Union is an anyOf or, if it is exclusive, a oneOf. It has two branches or more.
type Union struct {
	Exclusive bool
	Branches  []*Use
}

// A Condition is a keyword whose value is a schema, schemas by name, or else plain data.
type Condition struct {
	Keyword string
	Schema  *Use
	Named   []Property
	Data    *schema.Node
}

// Type returns the one type that a schema is for, or "" if there is none. As
// their authors do, it takes "properties" to mean an object, and "items" an array.
func (s *Schema) Type() Type {
	switch {
	case len(s.Types) == 1:
		return s.Types[0]
	case len(s.Types) > 1:
		return ""
	case s.Properties != nil || s.Others != nil:
		return Object
	case s.Items != nil:
		return Array
	}
	return ""
}

// IsScalar reports whether a schema is for one type, which is neither an array nor an object.
func (s *Schema) IsScalar() bool { return !slices.Contains([]Type{"", Array, Object}, s.Type()) }

// Limit returns the value of one of the Limits, or nil.
func (s *Schema) Limit(keyword string) *schema.Node { return schema.Object(s.Limits...).Get(keyword) }

// Property returns one of the Properties, or nil.
func (s *Schema) Property(name string) *Property {
	if i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name }); i >= 0 {
		return &s.Properties[i]
	}
	return nil
}

// Names returns those of the Undescribed and the Properties.
func (s *Schema) Names() []string {
	names := slices.Clone(s.Undescribed)
	for _, property := range s.Properties {
		names = append(names, property.Name)
	}
	return names
}

// Inner returns the schemas that a schema holds directly.
func (s *Schema) Inner() []*Use {
	inner := slices.Concat(s.Prefix, []*Use{s.Items, s.Others})
	for _, property := range s.Properties {
		inner = append(inner, property.Use)
	}
	for _, union := range s.Unions {
		inner = append(inner, union.Branches...)
	}
	for _, condition := range s.Conditions {
		inner = append(inner, condition.uses()...)
	}
	return slices.DeleteFunc(inner, func(use *Use) bool { return use == nil })
}

// InPlace returns those of [Schema.Inner] that are for the value itself, and not for one inside it.
func (s *Schema) InPlace() []*Use {
	var uses []*Use
	for _, union := range s.Unions {
		uses = append(uses, union.Branches...)
	}
	for _, condition := range s.Conditions {
		if condition.appliesInPlace() {
			uses = append(uses, condition.uses()...)
		}
	}
	return uses
}

// Reached returns a schema and all that it leads to, with how often each is used.
// It gives up after a number of schemas, and returns nil.
func (s *Schema) Reached(limit int) (reached []*Schema, uses map[*Schema]int) {
	return s.walk((*Schema).Inner, limit)
}

// WithBranches returns a schema, and all those that are for the same value.
func (s *Schema) WithBranches() []*Schema {
	all, _ := s.walk((*Schema).InPlace, math.MaxInt)
	return all
}

// WithBranches returns a union's branches, and all the schemas that are for the same value as one of them.
func (u Union) WithBranches() []*Schema { return (&Schema{Unions: []Union{u}}).WithBranches()[1:] }

func (s *Schema) walk(steps func(*Schema) []*Use, limit int) (reached []*Schema, uses map[*Schema]int) {
	reached, uses = []*Schema{s}, map[*Schema]int{s: 1}
	for next := 0; next < len(reached); next++ {
		for _, inner := range steps(reached[next]) {
			if uses[inner.Schema]++; uses[inner.Schema] == 1 {
				reached = append(reached, inner.Schema)
			}
		}
		if len(reached) > limit {
			return nil, nil
		}
	}
	return reached, uses
}

func (c Condition) uses() []*Use {
	if c.Schema != nil {
		return []*Use{c.Schema}
	}
	var uses []*Use
	for _, named := range c.Named {
		uses = append(uses, named.Use)
	}
	return uses
}

// Allows reports whether values of a type can fit the schema.
func (s *Schema) Allows(t Type) bool {
	if t == Integer && slices.Contains(s.Types, Number) {
		return true
	}
	return len(s.Types) == 0 || slices.Contains(s.Types, t)
}

func typeOf(value *schema.Node) Type {
	switch value.Kind() {
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case '[':
		return Array
	case '{':
		return Object
	case '0':
		if number := value.Number(); number != nil && number.IsInt() {
			return Integer
		}
		return Number
	}
	return Null
}
