package schemas

import (
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

// An overlay removes a member so that no caller can send it. So it is forbidden, and not merely
// unnamed, and no schema on the way to it may be left unchecked. This file finds those schemas.

// Removal returns the place of a member that an overlay has removed from the schema, or from one inside it, or else nil.
func (s *Schema) Removal() *schema.Node {
	if s.removal != nil {
		return s.removal
	}
	for _, inner := range s.Inner() { // a schema that no Reader made has not been marked
		if inner.removal != nil {
			return inner.removal
		}
	}
	return nil
}

// forbidRemoved forbids the members that an overlay took from any part, even if the document gives them to another part too.
// One that an overlay gives to another part has only been moved, as from a supertype to the subtype that may have it.
func (m merger) forbidRemoved() {
	for _, properties := range m.values("properties") {
		for _, member := range m.doc.AsWritten(properties).Members() {
			if properties.Get(member.Name) != nil || slices.Contains(m.Forbidden, member.Name) {
				continue
			}
			if !slices.ContainsFunc(propertyIn(m.parts, member.Name), m.doc.IsFromOverlay) {
				m.Forbidden, m.removal = append(m.Forbidden, member.Name), member.Value
			}
		}
	}
}

// markRemovals passes each removal on to the schemas that lead to it. A cycle keeps that from being done while they are read.
func markRemovals(all []*Schema) {
	var marked []*Schema
	holders := map[*Schema][]*Schema{}
	for _, s := range all {
		if s.removal = s.Removal(); s.removal != nil {
			marked = append(marked, s)
		}
		for _, inner := range s.Inner() {
			holders[inner.Schema] = append(holders[inner.Schema], s)
		}
	}
	for ; len(marked) > 0; marked = marked[1:] {
		for _, holder := range holders[marked[0]] {
			if holder.removal == nil {
				holder.removal, marked = marked[0].removal, append(marked, holder)
			}
		}
	}
}

// checkUnions fails if a removed member lies in a union that is dropped, or in a map whose values another branch would take unchecked.
func (r *Reader) checkUnions(s *Schema) {
	unchecked := slices.Clone(s.dropped)
	for _, union := range s.Unions {
		parts := union.WithBranches()
		if !slices.ContainsFunc(parts, takesUnnamedMembers) {
			continue
		}
		for _, part := range parts {
			if part.Others != nil {
				unchecked = append(unchecked, part.Others)
			}
		}
	}
	for _, use := range unchecked {
		if use.removal != nil {
			member := r.doc.Problemf(use.removal, "").Pointer
			r.fail(r.doc.Problemf(s.Source, "an overlay removes %s, but callers could still send it through this union; "+
				"remove the branch that leads to it, or --skip each operation that takes the union", member))
		}
	}
}

// takesUnnamedMembers reports whether a branch takes any value under a name that it does not have. A union leaves that to its own branches.
func takesUnnamedMembers(s *Schema) bool {
	isFree := s.Others == nil || s.Others.Source == nil
	return isFree && s.Unions == nil && s.Allows(Object) && !s.Closed
}

// mayHideRemoval reports whether a read-only member must be checked after all.
func (r *Reader) mayHideRemoval(nodes []*schema.Node) bool {
	switch {
	case !r.doc.HasOverlay():
		return false
	case r.isScout:
		return true
	case r.scout == nil:
		r.scout = r.quiet()
		r.scout.isScout = true
	}
	use, err := r.scout.Read(nodes...)
	return err != nil || use.Removal() != nil
}
