package schemas

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/decode"
)

// Takes reports whether a value is sure to fit a schema, even once its objects
// are closed. It is for defaults and examples, and says no wherever it would take more to tell.
func (s *Schema) Takes(value *schema.Node) bool {
	isOtherType := s.Type() != "" && len(s.Types) == 0 && s.Type() != typeOf(value)
	switch {
	case value.Kind() == 'n' || s.Binary || isOtherType || !s.Allows(typeOf(value)):
		return false
	case value.Kind() == '0' && !s.fitsGo(value.Text()):
		return false
	case s.Conditions != nil || s.Prefix != nil || s.Undescribed != nil:
		return false
	case s.Enum != nil:
		return slices.ContainsFunc(s.Enum, func(v *schema.Node) bool { return v.Key() == value.Key() })
	case !s.isWithinLimits(value) || slices.ContainsFunc(s.Unions, func(u Union) bool { return !u.takes(value) }):
		return false
	case value.Kind() == '{':
		return s.takesMembers(value)
	}
	return s.Items == nil || !slices.ContainsFunc(value.Elements(), func(e *schema.Node) bool { return !s.Items.Takes(e) })
}

// isWithinLimits asks the decoder that will check the calls.
func (s *Schema) isWithinLimits(value *schema.Node) bool {
	if s.Limits == nil && s.Pattern == "" {
		return true
	}
	keywords := append(slices.Clip(s.Limits), schema.Member{Name: "pattern", Value: schema.String(s.Pattern)})
	return (&decode.Schema{JSON: schema.Object(keywords...).JSON()}).CheckValue(value.JSON()) == nil
}

// AsMeant returns a scalar in the schema's type, if it is only written in another: "20" or 20.0 for 20, and 20 for "20".
func (s *Schema) AsMeant(value *schema.Node) *schema.Node {
	meant := value
	switch t := s.Type(); {
	case t == String && slices.Contains([]Type{Integer, Number, Boolean}, typeOf(value)):
		return schema.String(value.Text())
	case t != Integer && t != Number && t != Boolean:
		return value
	case value.Kind() == '"' && jsontext.Value(value.Text()).IsValid():
		meant, _ = schema.Parse([]byte(value.Text()))
	}
	switch {
	case !s.Allows(typeOf(meant)):
		return value
	case s.Type() == Integer:
		return integer(meant.Number().Num())
	}
	return meant
}

// fitsGo reports whether a number is written as the schema's Go type can read it.
func (s *Schema) fitsGo(number string) bool {
	if s.Type() != Integer {
		_, err := strconv.ParseFloat(number, 64)
		return err == nil
	}
	_, asSigned := strconv.ParseInt(number, 10, 64)
	_, asUnsigned := strconv.ParseUint(number, 10, 64)
	// Under a maximum that large, the type is not int64.
	isUnsigned := asUnsigned == nil && s.Limit("maximum") != nil
	return asSigned == nil || isUnsigned
}

func (u Union) takes(value *schema.Node) bool {
	fitting := 0
	for _, branch := range u.Branches {
		// A branch that says no may only be unsure, so for oneOf the type must rule it out.
		switch {
		case branch.Takes(value):
			fitting++
		case u.Exclusive && branch.Allows(typeOf(value)):
			return false
		}
	}
	if u.Exclusive {
		return fitting == 1
	}
	return fitting > 0
}

func (s *Schema) takesMembers(object *schema.Node) bool {
	if slices.ContainsFunc(s.Properties, func(p Property) bool { return p.Required && object.Get(p.Name) == nil }) {
		return false
	}
	isOpen := s.Properties == nil && s.Others == nil && !s.Closed
	for _, member := range object.Members() {
		use := s.Others
		if property := s.Property(member.Name); property != nil {
			use = property.Use
		}
		fits := use != nil && use.Takes(member.Value)
		if !fits && !isOpen || slices.Contains(s.Forbidden, member.Name) {
			return false
		}
	}
	return true
}
