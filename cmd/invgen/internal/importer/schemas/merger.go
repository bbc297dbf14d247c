package schemas

import (
	"github.com/invgen/invgen/internal/schema"
)

// A merger fills in one schema from all the parts that apply to its value.
type merger struct {
	*Reader
	*Schema
	parts []*schema.Node
}

func (m merger) merge() {
	if len(m.parts) == 0 {
		return
	}
	m.Source = m.parts[len(m.parts)-1]
	m.mergeTypes()
	if m.mergeEnums(); m.Enum != nil {
		return
	}
	if m.Allows(String) {
		m.mergeStrings()
	}
	if m.Binary {
		return // its limits are on bytes, and it is sent in base64
	}
	m.mergeLimits()
	if m.Allows(Array) {
		m.mergeItems()
	}
	if m.Allows(Object) {
		m.mergeObject()
	}
	m.mergeConditions()
	m.mergeUnions()
}

func (m merger) mergeObject() {
	d, family := m.family()
	if family == nil {
		m.mergeProperties()
		return
	}
	merger{m.Reader, m.Schema, m.withTag(d, family)}.mergeProperties()
	m.addSubtypes(d, family)
}

// loosen notes that a keyword is dropped. That is an error for an overlay's, which is there to restrict callers.
func (m merger) loosen(at *schema.Node, format string, args ...any) {
	if m.doc.IsFromOverlay(at) {
		m.fail(m.doc.Problemf(at, "the overlay would not restrict callers as it says: "+format, args...))
	}
	m.Loosened = true
	m.report(at, format, args...)
}

// values returns the value of a keyword in each part that has it.
func (m merger) values(keyword string) []*schema.Node {
	var values []*schema.Node
	for _, part := range m.parts {
		if value := part.Get(keyword); value != nil && value.Kind() != 'n' {
			values = append(values, value)
		}
	}
	return values
}
