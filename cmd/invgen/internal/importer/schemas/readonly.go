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
		if !property.ReadOnly || !branch.requires(property.Name) {
			continue
		}
		// As with a tag, one name must always give the same node.
		if m.marks[property.Name] == nil {
			mark := objectOf("properties", objectOf(property.Name, objectOf("readOnly", schema.Bool(true))))
			m.marks[property.Name] = m.doc.Derive(mark, m.Source)
		}
		marks = append(marks, m.marks[property.Name])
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

func objectOf(name string, value *schema.Node) *schema.Node {
	return schema.Object(schema.Member{Name: name, Value: value})
}
