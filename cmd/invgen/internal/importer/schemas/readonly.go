package schemas

import (
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

// A read-only member of a request is taken, and never required. This file keeps that so
// where one side of a union marks the member and the other requires it:
//
//	properties: {id: {readOnly: true}}
//	oneOf: [{required: [id, email]}, {required: [id, phone]}]

// readOnlyMarks returns schemas that mark, for a branch, the read-only members which it requires.
func (m merger) readOnlyMarks(branch *Use) (marks []*schema.Node) {
	for _, property := range m.Properties {
		if property.ReadOnly && branch.requires(property.Name) {
			marks = append(marks, m.partWith(property.Name, "readOnly", schema.Bool(true), m.Source))
		}
	}
	return marks
}

func (s *Schema) requires(name string) bool {
	property := s.Property(name)
	return slices.Contains(s.Undescribed, name) || property != nil && property.Required
}

// excuseReadOnly stops a schema from requiring the members that one of its branches marks as read-only.
func (m merger) excuseReadOnly(branch *Use) {
	for _, property := range branch.Properties {
		if i := slices.Index(m.Undescribed, property.Name); i >= 0 && property.ReadOnly {
			m.Undescribed, m.Loosened = append([]string(nil), slices.Delete(m.Undescribed, i, i+1)...), true
		}
	}
}
