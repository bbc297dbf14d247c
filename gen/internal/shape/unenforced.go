package shape

import (
	"go/types"
	"net/url"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
)

// A handwritten schema takes the place of the tags and the types' schemas of the
// fields that it fills. This file reports each one that it does not make good.

// A claim is something that one schema's own keywords may say of its values.
type claim func(*schema.Node) bool

// ensures reports whether a claim holds of every value that fits a schema.
func (g *agreement) ensures(node *schema.Node, holds claim) bool {
	known := map[*schema.Node]bool{nil: false}
	var ensures func(*schema.Node) bool
	allEnsure := func(branches []*schema.Node) bool {
		return branches != nil && !slices.ContainsFunc(branches, func(n *schema.Node) bool { return !ensures(n) })
	}
	ensures = func(node *schema.Node) bool {
		if answer, seen := known[node]; seen {
			return answer
		}
		storesNothing := isFalse(node) || node.Get("type").Text() == "null"
		known[node] = storesNothing || holds(node) || ensures(g.target(node)) ||
			slices.ContainsFunc(node.Get("allOf").Elements(), ensures) ||
			allEnsure(node.Get("anyOf").Elements()) || allEnsure(node.Get("oneOf").Elements())
		return known[node]
	}
	return ensures(node)
}

// ofProperty turns a claim about a property into one about its object.
func (g *agreement) ofProperty(name string, holds claim) claim {
	return func(object *schema.Node) bool {
		if property := object.Get("properties").Get(name); property != nil {
			return g.ensures(property, holds)
		}
		return isFalse(object.Get("additionalProperties")) || isFalse(object.Get("unevaluatedProperties"))
	}
}

// ofElements turns a claim about the innermost elements of a type into one about the type.
func (g *agreement) ofElements(t types.Type, holds claim) claim {
	keywords, _ := nesting(t)
	for _, keyword := range slices.Backward(keywords) {
		ofElement := holds
		holds = func(node *schema.Node) bool { return g.ensures(node.Get(keyword), ofElement) }
	}
	return holds
}

// nesting returns the keywords that lead to a type's innermost elements, and their type.
func nesting(t types.Type) (keywords []string, innermost types.Type) {
	for len(keywords) < maxSchemaDepth { // a type may be its own element
		element, keyword := elementOf(pointee(t))
		if element == nil {
			break
		}
		t, keywords = element, append(keywords, keyword)
	}
	return keywords, pointee(t)
}

// constraints reports what a field's tags and type ask for, and an object's schema does not.
func (g *agreement) constraints(object *schema.Node, m *member, path string) {
	t := m.field().Type()
	field := &Field{Shape: g.outline(t, true)}
	field.Shape.asString = m.quoted()
	for _, key := range constraintsIn(m.tag) {
		text := tagValue(m.tag, key)
		if key == "examples" {
			continue
		}
		holds := func(node *schema.Node) bool { return node.Get(key) != nil }
		if field.constrain(key, text) == nil { // or else the schema says more than a tag could
			holds = field.claim(key)
		}
		if key == "enum" {
			holds = g.ofElements(t, holds)
		}
		if !g.ensures(object, g.ofProperty(m.name, holds)) {
			g.diags.Errorf(g.file.Pos, "the schema %s does not hold %q to %s:%q, so that tag on %s would not be enforced; say the same in the schema, or drop the tag",
				g.file.Text, path, key, text, m.field().Name())
		}
	}
	_, innermost := nesting(t)
	if named, ok := types.Unalias(innermost).(*types.Named); ok && g.Enum(named.Obj()) != nil {
		if !g.ensures(object, g.ofProperty(m.name, g.ofElements(t, isAmong(g.Enum(named.Obj()))))) {
			g.diags.Errorf(g.file.Pos, `the schema %s lets %q have values that are not in the enum %s; give it an "enum" of those`, g.file.Text, path, named.Obj().Name())
		}
	}
}

// repeats reports a type's schema that the one which takes its place does not say again.
func (g *agreement) repeats(node *schema.Node, inner *TypeSchema, path string) {
	if inner.JSON == "" {
		return // it has been reported
	}
	repeated := g.ensures(node, func(node *schema.Node) bool { return limitsOf(node) == limitsOf(inner.root) })
	for _, target := range inner.refs {
		fragment := "#" + (&url.URL{Fragment: string(target)}).EscapedFragment()
		ours := g.root.Resolve(fragment)
		repeated = repeated && ours != nil && limitsOf(ours) == limitsOf(inner.root.Resolve(fragment))
	}
	if !repeated {
		g.diags.Errorf(g.file.Pos, "the schema %s takes the place of %s for %s, so that one would not be enforced; copy it there, or use a type without it",
			g.file.Text, inner.file.Text, describePath(path))
	}
}

var annotations = []string{"title", "description", "default", "examples", "deprecated", "$comment"}

// limitsOf returns a text that is equal for schemas whose own keywords limit a value in the same words.
func limitsOf(node *schema.Node) string {
	if node.Kind() != '{' {
		return node.Key()
	}
	isAnnotation := func(m schema.Member) bool { return slices.Contains(annotations, m.Name) }
	return schema.Object(slices.DeleteFunc(ownMembers(node), isAnnotation)...).Key()
}

// outline returns as much of a type's shape as it takes to read tags, and reports nothing.
func (g *agreement) outline(t types.Type, withElements bool) *Shape {
	t = pointee(t)
	s := &Shape{typ: t, Kind: selfDecoding(t)}
	if s.Kind != Invalid {
		return s
	}
	s.Kind = Any
	if IsNamed(t, "time", "Duration") {
		s.Kind = Duration
	} else if basic, ok := t.Underlying().(*types.Basic); ok {
		s.Kind = basicKind(basic)
	} else if element, keyword := elementOf(t); keyword == "items" && withElements && !isBytes(t) {
		s.Kind, s.Elem = Slice, g.outline(element, false)
	}
	return s
}

// claim returns what one of the field's tags says.
func (f *Field) claim(key string) claim {
	s := f.Shape
	same := func(keyword string, value Value) claim {
		return func(node *schema.Node) bool { return node.Get(keyword).Key() == keyOf(value) }
	}
	switch key {
	case "enum":
		if s.Elem != nil {
			return isAmong(s.Elem.Enum)
		}
		return isAmong(s.Enum)
	case "pattern":
		return same(key, quote(s.Pattern))
	case "format":
		return same(key, quote(s.Format))
	case "default":
		return same(key, f.Default)
	case "header":
		return same(headerKeyword, quote(f.header))
	}
	bounds := map[string]Value{
		"minimum": s.Minimum, "maximum": s.Maximum, "minLength": s.MinLength, "maxLength": s.MaxLength, "minItems": s.MinItems, "maxItems": s.MaxItems,
	}
	return isWithin(key, bounds[key])
}

func keyOf(value Value) string {
	node, _ := schema.Parse([]byte(value)) // a tag's value is valid JSON
	return node.Key()
}

func isAmong(values []Value) claim {
	return func(node *schema.Node) bool {
		listed := node.Get("enum").Elements()
		if only := node.Get("const"); only != nil {
			listed = []*schema.Node{only}
		}
		isOther := func(n *schema.Node) bool {
			return n.Kind() != 'n' && !slices.ContainsFunc(values, func(v Value) bool { return keyOf(v) == n.Key() })
		}
		return listed != nil && !slices.ContainsFunc(listed, isOther)
	}
}

// isWithin claims a bound, or a tighter one.
func isWithin(keyword string, bound Value) claim {
	looser := 1
	if strings.HasPrefix(keyword, "min") {
		looser = -1
	}
	return func(node *schema.Node) bool {
		for _, other := range []string{keyword, "exclusiveM" + keyword[1:]} {
			if number := node.Get(other).Number(); number != nil && number.Cmp(rational(bound)) != looser {
				return true
			}
		}
		return false
	}
}
