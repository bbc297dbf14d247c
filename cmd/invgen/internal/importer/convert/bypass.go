package convert

import (
	"cmp"
	"slices"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/schema"
)

// A value needs to fit only one branch of a union. So a member that an overlay removed from one
// branch still gets through if another takes free-form values in the same place:
//
//	anyOf: [{items: {$ref: User}}, {items: {type: object}}]
//
// The branches themselves are given keywords that refuse it; see [renderer.branches].
// This file finds the cases inside them, for which the import is refused.

// A Bypass is a union through which callers could send a member that an overlay has removed.
type Bypass struct{ Union, Member *schema.Node }

// A bypassSearch compares schemas that are for the same value, in different branches of a union.
type bypassSearch struct {
	closings closings
	compared map[[2]*schemas.Schema]bool
}

// findBypass returns one that a schema leads to, or nil.
func findBypass(root *schemas.Schema, closings closings) *Bypass {
	if root.Removal() == nil {
		return nil
	}
	search := bypassSearch{closings, map[[2]*schemas.Schema]bool{}}
	reached, _ := root.Reached(plenty)
	for _, s := range reached {
		for _, union := range s.Unions {
			if member := search.inUnion(s, union); member != nil {
				return &Bypass{Union: s.Source, Member: member}
			}
		}
	}
	return nil
}

func (b bypassSearch) inUnion(s *schemas.Schema, union schemas.Union) *schema.Node {
	parts := make([][]*schemas.Schema, len(union.Branches))
	for i, branch := range union.Branches {
		parts[i] = branch.WithBranches()
	}
	for i, guarded := range union.Branches {
		if guarded.Removal() == nil {
			continue
		}
		for j, other := range union.Branches {
			if i == j || haveDifferentTags(guarded.Schema, other.Schema) {
				continue
			}
			// A branch that does not name a member leaves it to the schema that has the union.
			if member := b.inside(parts[i], append(parts[j], s)); member != nil {
				return member
			}
		}
	}
	return nil
}

// haveDifferentTags reports whether a member that one schema requires says that its values are not of the other's kind.
func haveDifferentTags(guarded, other *schemas.Schema) bool {
	return slices.ContainsFunc(other.Properties, func(tag schemas.Property) bool {
		if !tag.Required || tag.Enum == nil {
			return false
		}
		own := guarded.Property(tag.Name)
		return own != nil && own.Enum != nil && !slices.ContainsFunc(tag.Enum, own.Takes)
	})
}

// inside compares the elements and members of two schemas, each given with its branches.
func (b bypassSearch) inside(guarded, others []*schemas.Schema) (member *schema.Node) {
	for _, part := range guarded {
		for _, other := range others {
			for _, pair := range innerPairs(part, other) {
				member = cmp.Or(member, b.compare(pair[0].Schema, pair[1].Schema))
			}
		}
	}
	return member
}

// innerPairs returns the elements and members of a schema that lead to a removal, each beside one of another schema that can take its place.
func innerPairs(guarded, other *schemas.Schema) (pairs [][2]*schemas.Use) {
	add := func(own *schemas.Use, theirs ...*schemas.Use) {
		for _, their := range theirs {
			if own != nil && their != nil && own.Removal() != nil {
				pairs = append(pairs, [2]*schemas.Use{own, their})
			}
		}
	}
	for _, element := range elementsOf(guarded) {
		add(element, elementsOf(other)...)
	}
	for _, own := range guarded.Properties {
		if own.Removal() == nil {
			continue
		}
		if their := other.Property(own.Name); their != nil {
			add(own.Use, their.Use)
		}
	}
	add(guarded.Others, other.Others)
	for _, their := range other.Properties {
		add(guarded.Others, their.Use)
	}
	return pairs
}

// compare returns a member that is removed from one schema, and that another takes without naming it.
func (b bypassSearch) compare(guarded, other *schemas.Schema) *schema.Node {
	pair := [2]*schemas.Schema{guarded, other}
	if guarded == other || b.compared[pair] || haveDifferentTags(guarded, other) {
		return nil
	}
	b.compared[pair] = true
	parts, others := guarded.WithBranches(), other.WithBranches()
	if guardsElements(parts) && takesAnyElement(other) {
		return guarded.Removal()
	}
	isUnnamed := func(name string) bool {
		return !slices.ContainsFunc(others, func(part *schemas.Schema) bool {
			return part.Property(name) != nil || slices.Contains(part.Forbidden, name)
		})
	}
	guardsMembers := slices.ContainsFunc(guardedNames(parts), isUnnamed) || slices.ContainsFunc(parts, guardsMapValues)
	if guardsMembers && b.takesAnyMember(other) {
		return guarded.Removal()
	}
	return b.inside(parts, others)
}

func guardsMapValues(s *schemas.Schema) bool { return s.Others != nil && s.Others.Removal() != nil }

func takesAnyElement(s *schemas.Schema) bool {
	return s.Items == nil && hasLeaf(s, func(leaf *schemas.Schema) bool { return leaf.Allows(schemas.Array) && leaf.Items == nil })
}

func (b bypassSearch) takesAnyMember(s *schemas.Schema) bool {
	isOpen := func(part *schemas.Schema) bool { return part.Allows(schemas.Object) && !part.Closed }
	return b.closings[s] == nil && isOpen(s) && hasLeaf(s, isOpen)
}

// hasLeaf reports whether a schema that has no union, or else such a branch of it, passes a test.
func hasLeaf(s *schemas.Schema, passes func(*schemas.Schema) bool) bool {
	return slices.ContainsFunc(s.WithBranches(), func(part *schemas.Schema) bool { return part.Unions == nil && passes(part) })
}
