package decode

import "slices"

// unevaluated applies unevaluatedItems and unevaluatedProperties to the members
// that nothing else in the subschema has looked at. With {"allOf": [{"properties":
// {"a": {}}}], "unevaluatedProperties": false}, a is allowed and b is not. Few
// schemas have these keywords, so the other checks record nothing for them, and
// what was looked at is worked out again here.
func (c *check) unevaluated() {
	switch kind := c.x.Kind(); {
	case kind == '[' && c.schema.unevaluatedItems != nil:
		c.unevaluatedItems(c.applied(c.schema, c.x))
	case kind == '{' && c.schema.unevaluatedProperties != nil:
		c.unevaluatedProperties(c.applied(c.schema, c.x))
	}
}

func (c *check) unevaluatedItems(applied []*subschema) {
	c.d.descend()
	defer c.d.ascend()
	for i, item := range c.x.Items() {
		evaluates := func(s *subschema) bool {
			takesTheRest := s != c.schema && s.unevaluatedItems != nil
			isContained := s.contains != nil && c.fits(s.contains, item)
			return s.itemAt(i) != nil || takesTheRest || isContained
		}
		if !slices.ContainsFunc(applied, evaluates) {
			c.d.atIndex(i)
			c.apply(c.schema.unevaluatedItems, item)
		}
	}
}

func (c *check) unevaluatedProperties(applied []*subschema) {
	c.d.descend()
	defer c.d.ascend()
	for key, member := range c.x.Members() {
		name := key.Unquoted()
		evaluates := func(s *subschema) bool {
			takesTheRest := s != c.schema && s.unevaluatedProperties != nil
			return takesTheRest || slices.Collect(s.ofProperty(name)) != nil
		}
		if !slices.ContainsFunc(applied, evaluates) {
			c.d.atKey(name)
			c.apply(c.schema.unevaluatedProperties, member)
		}
	}
}

// applied returns a subschema that a value fits, and those that it combines and the value fits too.
func (v *validator) applied(root *subschema, x value) []*subschema {
	schemas := []*subschema{root}
	for i := 0; i < len(schemas); i++ {
		s := schemas[i]
		schemas = appendNew(schemas, s.all...)
		for _, branch := range slices.Concat(s.anyOf, s.oneOf, []*subschema{s.when, v.consequence(s, x)}) {
			if v.fits(branch, x) {
				schemas = appendNew(schemas, branch)
			}
		}
		for _, d := range s.dependents {
			if x.Kind() == '{' && x.Has(d.name) {
				schemas = appendNew(schemas, d.schema)
			}
		}
	}
	return schemas
}
