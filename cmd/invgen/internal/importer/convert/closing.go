package convert

import (
	"slices"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/rest"
)

// A body's member that the document does not name is refused. A Go struct does so by itself, but a
// schema that is kept, as a union or a recursive one is, must say it. A plain object gains
// "additionalProperties: false". The branches of a union cannot, since a value may have members
// of the union itself, or of several branches. So the union lists the names of them all:
//
//	properties: {kind: {}}
//	anyOf: [{properties: {payload: {}}}, {properties: {seats: {}}}]
//	propertyNames: {enum: [kind, payload, seats]}

// closings holds the names that each object of a body is limited to. An object that
// would be, but that describes only a part of some value's members, is there with nil.
type closings map[*schemas.Schema][]string

// closingsOf returns those for the body among a tool's arguments.
func closingsOf(input *schemas.Schema, maxSchemas int) closings {
	body := input.Property(rest.BodyArgument)
	if body == nil {
		return nil
	}
	reached, _ := body.Reached(maxSchemas) // one that is larger is cut, and reported as that
	isValue, isBranch := rolesOf(reached)
	var overlapping []*schemas.Use
	for _, s := range reached {
		overlapping = append(overlapping, overlapsIn(s)...)
	}
	_, isPartial := (&schemas.Schema{Prefix: overlapping}).Reached(plenty)

	all := closings{}
	for _, s := range reached {
		if !isValue[s] {
			continue
		}
		switch names := namesOf(s); {
		case names == nil:
		case isBranch[s] || isPartial[s] > 0:
			all[s] = nil
		default:
			all[s] = names
		}
	}
	return all
}

// rolesOf tells the schemas that describe a value from those that only add to another's. One may be both.
// The first of those that are reached describes a value.
func rolesOf(reached []*schemas.Schema) (isValue, isBranch map[*schemas.Schema]bool) {
	isValue, isBranch = map[*schemas.Schema]bool{}, map[*schemas.Schema]bool{}
	for i, s := range reached {
		isValue[s] = isValue[s] || i == 0
		inPlace := map[*schemas.Use]bool{}
		for _, use := range s.InPlace() {
			inPlace[use], isBranch[use.Schema] = true, true
		}
		for _, use := range s.Inner() {
			isValue[use.Schema] = isValue[use.Schema] || !inPlace[use]
		}
	}
	return isValue, isBranch
}

// overlapsIn returns the schemas inside one that apply to the same value as some other does.
// To close either would refuse the members that only the other names.
func overlapsIn(s *schemas.Schema) (overlapping []*schemas.Use) {
	if len(s.Unions) > 1 || s.Unions != nil && (s.Items != nil || s.Others != nil && !isAny(s.Others.Schema)) {
		return s.Inner()
	}
	overlapping = (&schemas.Schema{Conditions: s.Conditions}).Inner()
	if s.Properties == nil || s.InPlace() == nil {
		return overlapping
	}
	for _, branch := range s.WithBranches()[1:] {
		for _, property := range branch.Properties {
			if own := s.Property(property.Name); own != nil && own.Schema != property.Schema {
				overlapping = append(overlapping, own.Use, property.Use)
			}
		}
	}
	return overlapping
}

// namesOf returns those of an object's members, in any of its branches. It is
// nil if the schema is for no object, takes other members, or refuses them already.
func namesOf(s *schemas.Schema) (names []string) {
	seen, describes, isClosed := map[string]bool{}, false, true
	for _, part := range s.WithBranches() {
		isLeaf := part.InPlace() == nil && part.Allows(schemas.Object)
		isFree := isLeaf && part.Properties == nil && part.Undescribed == nil && !part.Closed
		if isFree || part.Others != nil || slices.ContainsFunc(part.Conditions, describesNames) {
			return nil
		}
		describes = describes || part.Properties != nil
		isClosed = isClosed && (part.Closed || !isLeaf)
		for _, name := range part.Names() {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	if !describes || s.Closed || isClosed {
		return nil
	}
	return names
}

func describesNames(c schemas.Condition) bool {
	return c.Keyword == "patternProperties" || c.Keyword == "propertyNames"
}

// addClosing limits an object to its names, if it has a closing.
func (r *renderer) addClosing(out *rendering, s *schemas.Schema) {
	switch names := r.closings[s]; {
	case names == nil:
	case len(names) == len(s.Properties):
		out.add("additionalProperties", schema.Bool(false))
	default:
		out.add("propertyNames", schema.Object(schema.Member{Name: "enum", Value: stringList(names)}))
	}
}

// reportOpen names the objects in a kept schema that cannot be closed.
func (r *renderer) reportOpen(reached []*schemas.Schema) {
	isValue, _ := rolesOf(reached)
	for _, s := range reached {
		if names, isObject := r.closings[s]; isObject && names == nil && isValue[s] {
			r.Report(s.Source, "this object is also a part of a union or a condition, so members that it does not name pass through")
		}
	}
}
