package schemas

import (
	"cmp"
	"slices"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
)

// OpenAPI's discriminator names a property, the tag, whose value says which of several schemas an
// object has. JSON Schema has no such keyword, so this file says the same with a union:
//
//	Vehicle: {properties: {kind: {}}, discriminator: {propertyName: kind, mapping: {van: Van}}}
//	Van:     {allOf: [Vehicle, {properties: {payload: {}}}]}
//
// becomes
//
//	properties: {kind: {enum: [Vehicle, van]}}
//	anyOf:
//	  - properties: {kind: {enum: [Vehicle]}}
//	  - properties: {kind: {enum: [van]}, payload: {}}
//
// Where the document has the union already, each branch only gains its values of the tag.

// A variant is one of the schemas that a discriminator chooses among.
type variant struct {
	node  *schema.Node
	name  string // of its definition, if it has one
	parts []*schema.Node
	// values are those of the tag that choose it. Without any, every value does.
	values []string
}

func (r *Reader) variantOf(node *schema.Node, name string) variant {
	c, definitions := r.quiet().collectAll(nil, node)
	if name == "" && len(definitions) == 1 {
		name = definitions[0].name
	}
	return variant{node: node, name: name, parts: c.parts}
}

// extends reports whether a variant has all the parts of another.
func (v variant) extends(other variant) bool {
	return !slices.ContainsFunc(other.parts, func(part *schema.Node) bool { return !slices.Contains(v.parts, part) })
}

func (v variant) is(other variant) bool { return v.extends(other) && other.extends(v) }

// A discriminator is the keyword, in one part of a schema.
type discriminator struct {
	node, owner *schema.Node
	property    string
}

// discriminator returns a schema's own, or else the one that it inherits. One that has been given its tag has none.
func (m merger) discriminator() (d discriminator, ok bool) {
	if !m.options.Request || slices.ContainsFunc(m.parts, m.isTag) {
		return d, false
	}
	for _, part := range m.parts {
		node := part.Get("discriminator")
		// OpenAPI 2.0 gives only the name.
		if property := cmp.Or(document.Text(node), document.Text(node.Get("propertyName"))); property != "" {
			d, ok = discriminator{node, part, property}, true
		}
	}
	return d, ok
}

// mapped returns a variant for each value in a discriminator's mapping. It fails if one cannot be found.
func (m merger) mapped(d discriminator) (variants []variant, ok bool) {
	for _, entry := range d.node.Get("mapping").Members() {
		target := m.options.Definitions.Get(entry.Value.Text())
		if target == nil {
			target, _ = m.resolve(entry.Value)
		}
		if target == nil {
			m.loosen(entry.Value, "the mapping leads to nothing, so the value of %q is not checked", d.property)
			return nil, false
		}
		name := cmp.Or(definitionName(entry.Value.Text()), entry.Value.Text())
		v := m.variantOf(target, name)
		v.values = []string{entry.Name}
		variants = append(variants, v)
	}
	return variants, true
}

// taggedBranches returns the tag for each branch of a union, or nils if the union has no discriminator.
func (m merger) taggedBranches(branches []*schema.Node) []*schema.Node {
	tags := make([]*schema.Node, len(branches))
	d, ok := m.discriminator()
	if !ok {
		return tags
	}
	variants := make([]variant, len(branches))
	for i, branch := range branches {
		variants[i] = m.variantOf(branch, "")
	}
	mapped, ok := m.mapped(d)
	for _, entry := range mapped {
		i := slices.IndexFunc(variants, entry.is)
		if i < 0 {
			m.loosen(d.node, "the mapping's %q is no branch of the union, so the value of %q is not checked", entry.values[0], d.property)
			return tags
		}
		variants[i].values = append(variants[i].values, entry.values...)
	}
	if ok {
		m.completeValues(d, variants)
	}
	for i, v := range variants {
		if v.values != nil {
			tags[i] = m.tag(d, v.values)
		}
	}
	return tags
}

// family returns a schema that has a discriminator and no union, and then its subtypes. It is nil for any other schema.
func (m merger) family() (discriminator, []variant) {
	d, ok := m.discriminator()
	if !ok || m.values("oneOf") != nil || m.values("anyOf") != nil {
		return d, nil
	}
	mapped, isChecked := m.mapped(d)
	var known []variant
	for _, v := range slices.Concat(mapped, m.definitionsWith(d.owner)) {
		if i := slices.IndexFunc(known, v.is); i >= 0 {
			known[i].values = append(known[i].values, v.values...)
		} else {
			known = append(known, v)
		}
	}
	// A schema that has no name of its own stands for the nearest one that it extends.
	self := variant{name: m.Name, parts: m.parts}
	nearest := variant{parts: []*schema.Node{d.owner}}
	for _, v := range known {
		if self.extends(v) && v.extends(nearest) {
			nearest = v
		}
	}
	if self.is(nearest) || nearest.name == self.name {
		self.name, self.values = cmp.Or(self.name, nearest.name), nearest.values
	} else if self.name != "" {
		nearest = self
	}
	family := []variant{self}
	for _, v := range known {
		// Some mappings lead to schemas that forget to extend their supertype.
		isOwnMapping := d.owner == m.Source && v.values != nil
		if !self.extends(v) && (v.extends(nearest) || isOwnMapping) {
			family = append(family, v)
		}
	}
	// A schema that stands alone needs no name to be told from others, and many APIs give it another value.
	if isChecked && len(family) > 1 {
		m.completeValues(d, family)
	}
	return d, family
}

// definitionsWith returns the document's named schemas that have a part.
func (r *Reader) definitionsWith(part *schema.Node) []variant {
	if r.byPart == nil {
		r.byPart = map[*schema.Node][]variant{}
		for _, definition := range r.options.Definitions.Members() {
			if cmp.Or(definition.Value.Get("allOf"), definition.Value.Get("discriminator"), definition.Value.Get("$ref")) == nil {
				continue
			}
			v := r.variantOf(definition.Value, definition.Name)
			for _, part := range v.parts {
				if part.Get("discriminator") != nil {
					r.byPart[part] = append(r.byPart[part], v)
				}
			}
		}
	}
	return r.byPart[part]
}

// completeValues adds the values that the mapping does not give: a definition's name, and what the tag's own enum lists.
func (m merger) completeValues(d discriminator, variants []variant) {
	enums, claimed := make([][]string, len(variants)), map[string]bool{}
	for i := range variants {
		v := &variants[i]
		tag := m.use(propertyIn(slices.Concat(m.parts, v.parts), d.property)...)
		if !tag.Allows(String) {
			m.loosen(d.node, "%q is not a string, so the discriminator is not checked", d.property)
			v.values = nil
			continue
		}
		enums[i] = schema.Array(tag.Enum...).Strings()
		if v.values == nil {
			v.values = impliedValues(*v, tag)
		}
		for _, value := range v.values {
			claimed[value] = true
		}
	}
	for i := range variants {
		v := &variants[i]
		isOfAnother := func(value string) bool { return claimed[value] && !slices.Contains(v.values, value) }
		// A list that has other variants' values is inherited, and says nothing of one that has its own.
		if isSupertype := v.node == nil; isSupertype || v.values == nil || !slices.ContainsFunc(enums[i], isOfAnother) {
			v.values = append(slices.Clip(v.values), slices.DeleteFunc(enums[i], func(value string) bool { return claimed[value] })...)
		}
	}
}

// impliedValues returns those that choose a variant which the mapping does not name.
func impliedValues(v variant, tag *Use) (values []string) {
	if stated := cmp.Or(v.node.Get("x-discriminator-value"), v.node.Get("x-ms-discriminator-value")); stated != nil {
		return stated.Strings()
	}
	for _, value := range tag.Enum {
		if suggest.Fold(value.Text()) == suggest.Fold(v.name) {
			values = append(values, value.Text())
		}
	}
	if tag.Enum != nil || v.name == "" {
		return values
	}
	// Documents that forget the mapping often show the real value here.
	for _, value := range append([]*schema.Node{tag.Default}, tag.Examples...) {
		values = append(values, value.Strings()...)
	}
	return append(values, v.name)
}

func propertyIn(parts []*schema.Node, name string) (nodes []*schema.Node) {
	for _, part := range parts {
		nodes = append(nodes, part.Get("properties").Get(name))
	}
	return nodes
}

// tag returns a schema that gives the tag some values, or any if there are none.
func (r *Reader) tag(d discriminator, values []string) *schema.Node {
	enum := make([]*schema.Node, len(values))
	for i, value := range values {
		enum[i] = schema.String(value)
	}
	tag := r.partWith(d.property, "enum", schema.Array(enum...), d.node)
	r.tags[tag] = true
	return tag
}

// partWith returns a schema that gives one property one keyword, at the place of a value. Schemas are told
// apart by their parts, so the same arguments must give the same node, or a cycle would never end.
func (r *Reader) partWith(property, keyword string, value, at *schema.Node) *schema.Node {
	key := [3]string{property, keyword, value.JSON()}
	if r.made[key] == nil {
		described := r.doc.Derive(objectOf(keyword, r.doc.Derive(value, at)), at)
		r.made[key] = r.doc.Derive(objectOf("properties", objectOf(property, described)), at)
	}
	return r.made[key]
}

func objectOf(name string, value *schema.Node) *schema.Node {
	return schema.Object(schema.Member{Name: name, Value: value})
}

func (r *Reader) isTag(part *schema.Node) bool { return r.tags[part] }

// withTag returns a schema's parts, with one that lists the values of all its family, if they are known.
func (m merger) withTag(d discriminator, family []variant) []*schema.Node {
	var values []string
	for _, v := range family {
		if v.values == nil {
			return m.parts
		}
		values = append(values, v.values...)
	}
	return append([]*schema.Node{m.tag(d, values)}, m.parts...)
}

// addSubtypes gives a schema the union of its family.
func (m merger) addSubtypes(d discriminator, family []variant) {
	if len(family) == 1 {
		if d.owner == m.Source && m.values("additionalProperties") == nil {
			m.Others = m.use() // its subtypes may be in other files
		}
		return
	}
	var union Union
	for _, v := range family {
		union.Branches = append(union.Branches, m.subtype(m.tag(d, v.values), v))
	}
	if m.isReachedFrom(union.Branches) {
		m.loosen(d.node, "the subtypes are not described, since one of them leads back to this schema")
		m.Closed, m.Others = false, m.use()
		return
	}
	m.Closed, m.Others, m.Unions = false, nil, append(m.Unions, union)
}

// subtype returns the branch for a variant. It repeats the supertype's members only where it would be wrong without them.
func (m merger) subtype(tag *schema.Node, v variant) *Use {
	whole := slices.Concat([]*schema.Node{tag}, m.parts, []*schema.Node{v.node})
	limitsOthers := func(part *schema.Node) bool {
		return cmp.Or(part.Get("additionalProperties"), part.Get("unevaluatedProperties")) != nil
	}
	if slices.ContainsFunc(slices.Concat(m.parts, v.parts), limitsOthers) {
		return m.use(whole...)
	}
	own := m.read(m.collectAll(m.parts, tag, v.node))
	if m.readOnlyMarks(own) != nil {
		return m.use(whole...)
	}
	return own
}
