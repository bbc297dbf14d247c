package decode

import "slices"

// unevaluated applies unevaluatedItems and unevaluatedProperties to the members
// that nothing else in the form has looked at.
func (c *check) unevaluated() {
	switch kind := c.x.kind(); {
	case kind == '[' && c.f.unevaluatedItems != nil:
		c.unevaluatedItems(c.applied(c.f, c.x))
	case kind == '{' && c.f.unevaluatedProperties != nil:
		c.unevaluatedProperties(c.applied(c.f, c.x))
	}
}

func (c *check) unevaluatedItems(applied []*form) {
	c.d.descend()
	defer c.d.ascend()
	for i, item := range c.x.items() {
		evaluates := func(f *form) bool {
			takesTheRest := f != c.f && f.unevaluatedItems != nil
			isContained := f.contains != nil && c.fits(f.contains, item)
			return f.itemAt(i) != nil || takesTheRest || isContained
		}
		if !slices.ContainsFunc(applied, evaluates) {
			c.d.atIndex(i)
			c.apply(c.f.unevaluatedItems, item)
		}
	}
}

func (c *check) unevaluatedProperties(applied []*form) {
	c.d.descend()
	defer c.d.ascend()
	for key, member := range c.x.members() {
		name := key.string()
		evaluates := func(f *form) bool {
			takesTheRest := f != c.f && f.unevaluatedProperties != nil
			return takesTheRest || f.appendPropertyForms(nil, name) != nil
		}
		if !slices.ContainsFunc(applied, evaluates) {
			c.d.atKey(name)
			c.apply(c.f.unevaluatedProperties, member)
		}
	}
}

// applied returns a form that a value fits, and those that it combines and the value fits too.
func (v *validator) applied(root *form, x value) []*form {
	forms := []*form{root}
	for i := 0; i < len(forms); i++ {
		f := forms[i]
		forms = appendNew(forms, f.all...)
		for _, branch := range slices.Concat(f.anyOf, f.oneOf, []*form{f.when, v.consequence(f, x)}) {
			if v.fits(branch, x) {
				forms = appendNew(forms, branch)
			}
		}
		for _, d := range f.dependents {
			if x.kind() == '{' && x.has(d.name) {
				forms = appendNew(forms, d.form)
			}
		}
	}
	return forms
}
