package schemas

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

func (m merger) mergeProperties() {
	names, described := m.describedNames()
	m.mergeOthers()
	required, isRequired := m.requiredNames()
	m.forbidRemoved()
	removed := m.Forbidden
	for _, name := range names {
		if slices.Contains(removed, name) {
			continue
		}
		use := m.property(described[name])
		if use.forbidden {
			m.Forbidden = append(m.Forbidden, name)
			continue
		}
		// Draft 3 marks the property itself, and many documents still do.
		saysSo := func(node *schema.Node) bool { return m.options.Request && document.IsTrue(node.Get("required")) }
		isNeeded := isRequired[name] || slices.ContainsFunc(described[name], saysSo)
		m.Loosened = m.Loosened || isNeeded && use.ReadOnly
		m.Properties = append(m.Properties, Property{name, use, isNeeded && !use.ReadOnly})
	}
	for _, name := range required {
		switch {
		case described[name] != nil || slices.Contains(removed, name):
		case m.Closed && m.values("patternProperties") == nil:
			m.loosen(m.Source, "%q is required, but is not a property; the requirement is dropped", name)
		default:
			m.Undescribed = append(m.Undescribed, name)
		}
	}
	switch isPlain := m.Others == nil && !m.Closed; {
	case isPlain && m.options.Open && (names != nil || removed != nil):
		m.Others = m.use()
	case isPlain && m.Properties == nil && m.Forbidden != nil && m.Undescribed == nil:
		// With every property taken out, the object still is not one that takes anything.
		m.Closed = !m.hasAny(m.parts, combiningKeywords)
	}
}

// describedNames returns the names of the properties in order, and the schemas of each.
func (m merger) describedNames() (names []string, described map[string][]*schema.Node) {
	described = map[string][]*schema.Node{}
	for _, properties := range m.values("properties") {
		if properties.Kind() != '{' && len(properties.Elements()) > 0 {
			m.loosen(properties, "properties must be an object, so it is dropped")
		}
		for _, member := range properties.Members() {
			if member.Name == "required" && member.Value.Kind() == '[' {
				m.report(member.Value, `this list belongs beside "properties", and is read as if it were there`)
				continue
			}
			if described[member.Name] == nil {
				names = append(names, member.Name)
			}
			// A later part refines an earlier one, so its description comes first.
			described[member.Name] = slices.Insert(described[member.Name], 0, member.Value)
		}
	}
	return names, described
}

var (
	structureKeywords = []string{"properties", "additionalProperties", "items", "anyOf", "oneOf"}
	combiningKeywords = slices.Concat(unionKeywords, conditionKeywords)
)

// property returns the schema of a member. Callers send a read-only one back as they got it, so what is
// inside it is neither described, which would fill the list of tools, nor checked, since replies break their documents.
func (m merger) property(nodes []*schema.Node) *Use {
	c, definitions := m.collectAll(nil, nodes...)
	if !c.use.ReadOnly || !m.hasAny(c.parts, structureKeywords) || m.mayHideRemoval(nodes) {
		return m.read(c, definitions)
	}
	outline := merger{m.Reader, &Schema{Source: nodes[0]}, c.parts}
	outline.mergeTypes()
	outline.Loosened = true
	m.report(nodes[0], "the member is read-only, so what is inside it passes through unchecked")
	c.use.Schema, c.use.Default, c.use.Examples = outline.Schema, nil, nil
	return c.use
}

func (m merger) requiredNames() (names []string, set map[string]bool) {
	lists := m.values("required")
	for _, properties := range m.values("properties") {
		if misplaced := properties.Get("required"); misplaced.Kind() == '[' {
			lists = append(lists, misplaced)
		}
	}
	set = map[string]bool{}
	for _, list := range lists {
		switch {
		case document.IsFalse(list), document.IsTrue(list) && m.options.Request: // it is about the object itself
			continue
		case list.Kind() != '[' && list.Kind() != '"':
			m.loosen(list, "required must be a list of names, so it is dropped")
		}
		for _, name := range list.Strings() {
			if !set[name] {
				set[name] = true
				names = append(names, name)
			}
		}
	}
	return names, set
}

// mergeOthers reads additionalProperties as its authors mean it in an allOf: for what no part names.
func (m merger) mergeOthers() {
	others := m.values("additionalProperties")
	if others == nil {
		m.Closed = m.closesUnevaluated()
		return
	}
	m.Loosened = m.Loosened || len(m.values("properties")) > 1
	if use := m.use(others...); use.forbidden {
		m.Closed = true
	} else {
		m.Others = use
	}
}

// closesUnevaluated reports whether "unevaluatedProperties: false" only refuses what no part names.
func (m merger) closesUnevaluated() bool {
	return slices.ContainsFunc(m.values("unevaluatedProperties"), document.IsFalse) && !m.hasAny(m.parts, combiningKeywords)
}

// slipIn returns the error for a keyword that was to require or refuse members, and would have no effect.
func (r *Reader) slipIn(node *schema.Node) (err error) {
	for _, member := range node.Members() {
		value := member.Value
		isFlag := document.IsTrue(value) || document.IsFalse(value) || value.Kind() == 'n'
		isWord := value.Text() != "" && !isFlag
		switch {
		case member.Name == "required":
			if isWord && node.Get("properties").Get(value.Text()) == nil || len(value.Members()) > 0 {
				err = r.doc.Problemf(value, "required must be a list of names, not %.60s", value.JSON())
			}
		case member.Name == "additionalProperties":
			if isWord && !slices.Contains(allTypes, Type(value.Text())) {
				err = r.doc.Problemf(value, "additionalProperties must be true, false or a schema, not %.60s", value.JSON())
			}
		case (document.IsTrue(value) || len(value.Elements()) > 0) && !strings.HasPrefix(member.Name, "x-") && document.Resembles(member.Name, "required"):
			err = r.doc.Problemf(value, `a schema has no %q; did you mean "required"?`, member.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
