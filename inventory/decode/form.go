package decode

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/decimal"
	"github.com/invgen/invgen/inventory/internal/jsontoken"
)

// A form is a compiled schema, or one that is part of another. A nil form takes any value.
type form struct {
	// types are those of its own "type". takes leaves out what the forms that it combines refuse.
	types, takes typeSet
	enum         *enum
	fallback     string // its default, as JSON text
	fillsItself  bool   // that default is only there to reach those of its properties

	Rules
	above, below string // exclusive bounds
	step         string // its multipleOf

	prefix                   []*form
	items, unevaluatedItems  *form
	contains                 *form
	minContains, maxContains int
	unique                   bool

	properties                    map[string]*form
	names                         []string // of the properties, in order
	patterned                     []patterned
	others, unevaluatedProperties *form
	keys                          *form
	required                      []string
	minProperties, maxProperties  int
	dependents                    []dependent

	all                   []*form // its $ref and its allOf
	anyOf, oneOf          []*form
	not                   *form
	when, then, otherwise *form
}

type enum struct {
	keys   map[string]bool
	types  typeSet
	listed string
}

// A patterned form applies to the properties whose names match.
type patterned struct {
	names *regexp.Regexp
	form  *form
}

// A dependent form applies to an object that has a property.
type dependent struct {
	name string
	form *form
}

// combined returns the forms that may apply to the same value as f.
func (f *form) combined() []*form {
	forms := slices.Concat(f.all, f.anyOf, f.oneOf, []*form{f.not, f.when, f.then, f.otherwise})
	for _, d := range f.dependents {
		forms = append(forms, d.form)
	}
	return slices.DeleteFunc(forms, func(f *form) bool { return f == nil })
}

// itemAt returns the form of an array's item.
func (f *form) itemAt(i int) *form {
	if i < len(f.prefix) {
		return f.prefix[i]
	}
	return f.items
}

// appendPropertyForms appends the forms that f applies to an object's property.
func (f *form) appendPropertyForms(forms []*form, name string) []*form {
	known := len(forms)
	if property := f.properties[name]; property != nil {
		forms = append(forms, property)
	}
	for _, p := range f.patterned {
		if p.names.MatchString(name) {
			forms = append(forms, p.form)
		}
	}
	if len(forms) == known && f.others != nil {
		forms = append(forms, f.others)
	}
	return forms
}

// A typeSet is a set of JSON Schema's types.
type typeSet uint8

const (
	typeObject typeSet = 1 << iota
	typeArray
	typeString
	typeBoolean
	typeInteger
	typeFraction
	typeNull

	typeNumber = typeInteger | typeFraction
	allTypes   = typeNull<<1 - 1
)

// typeNames has each type before those that it includes.
var typeNames = []struct {
	name, phrase string
	types        typeSet
}{
	{"object", "an object", typeObject},
	{"array", "an array", typeArray},
	{"string", "a string", typeString},
	{"boolean", "a boolean", typeBoolean},
	{"number", "a number", typeNumber},
	{"integer", "an integer", typeInteger},
	{"null", "null", typeNull},
}

func (s typeSet) has(t typeSet) bool { return s&t != 0 }

func (s typeSet) String() string {
	var phrases []string
	for _, t := range typeNames {
		if s&t.types == t.types {
			phrases = append(phrases, t.phrase)
			s &^= t.types
		}
	}
	return strings.Join(phrases, " or ")
}

// typeOf returns the type of valid JSON text.
func typeOf(text string) typeSet {
	switch kindOf[text[0]] {
	case '{':
		return typeObject
	case '[':
		return typeArray
	case '"':
		return typeString
	case 't', 'f':
		return typeBoolean
	case 'n':
		return typeNull
	}
	if jsontoken.IsDigits(text) || decimal.Parse(text).IsWhole() {
		return typeInteger
	}
	return typeFraction
}
