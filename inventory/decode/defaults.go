package decode

import "slices"

// defaults writes those of an object's optional properties that it lacks.
func (r *rewriter) defaults(ofObject []*subschema, x value) {
	var written []string
	for _, s := range ofObject {
		for _, name := range s.names {
			text := s.properties[name].defaultJSON
			if text == "" || x.Has(name) || requires(ofObject, name) || slices.Contains(written, name) {
				continue
			}
			r.key(name)
			r.out = append(r.out, text...)
			written = append(written, name)
		}
	}
}

// resolveDefault works out, when a schema is compiled, what stands in for an absent
// value. That is the first there is of:
//
//   - the subschema's own default;
//   - that of a subschema behind its $ref or allOf;
//   - {}, if a property has a default, so that an absent "paging" object still
//     gets its "per_page", as an absent struct does.
//
// It is then completed with the defaults inside it. One that does not fit is
// dropped, since servers list many such, like null for a string.
func resolveDefault(s *subschema, seen map[*subschema]bool) {
	if seen[s] {
		return
	}
	seen[s] = true
	text := s.defaultJSON
	s.defaultJSON = "" // a subschema that contains itself finds none meanwhile
	for _, inner := range s.all {
		resolveDefault(inner, seen)
		if text == "" && !inner.defaultIsImplied {
			text = inner.defaultJSON
		}
	}
	for _, name := range s.names {
		property := s.properties[name]
		resolveDefault(property, seen)
		if text == "" && property.defaultJSON != "" {
			text, s.defaultIsImplied = "{}", true
		}
	}
	if text == "" {
		return
	}
	v := validator{d: new(Decoder)}
	if x, ok := v.d.documentOf(text); ok && v.fits(s, x) {
		s.defaultJSON = string(v.completed(s, x))
	}
}
