package shape

import (
	"cmp"
	"go/types"
	"net/url"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/pattern"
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
		holdsEitherWay := node.Get("if") != nil && ensures(node.Get("then")) && ensures(node.Get("else"))
		known[node] = storesNothing(node) || holds(node) || ensures(g.target(node)) || holdsEitherWay ||
			slices.ContainsFunc(node.Get("allOf").Elements(), ensures) ||
			allEnsure(node.Get("anyOf").Elements()) || allEnsure(node.Get("oneOf").Elements())
		return known[node]
	}
	return ensures(node)
}

// storesNothing reports whether a schema takes no value but null.
func storesNothing(node *schema.Node) bool {
	takesNone := isFalse(node) || node.Get("not").JSON() == "{}"
	takesNull := slices.Equal(node.Get("type").Strings(), []string{"null"}) || node.Get("const").Kind() == 'n' || node.Get("enum").JSON() == "[null]"
	return takesNone || takesNull
}

// of returns the test of whether a claim holds of every value that fits a schema.
func (g *agreement) of(node *schema.Node) func(claim) bool {
	return func(holds claim) bool { return g.ensures(node, holds) }
}

func (g *agreement) allEnsure(nodes []*schema.Node, holds claim) bool {
	return !slices.ContainsFunc(nodes, func(node *schema.Node) bool { return !g.ensures(node, holds) })
}

// isGiven claims nothing but that there is a schema.
func isGiven(*schema.Node) bool { return true }

// ofProperty turns a claim about a property into one about its object.
func (g *agreement) ofProperty(name string, holds claim) claim {
	return func(object *schema.Node) bool {
		if own := propertySchemas(object, name); own != nil {
			return slices.ContainsFunc(own, func(node *schema.Node) bool { return g.ensures(node, holds) })
		}
		if !g.ensures(object.Get("unevaluatedProperties"), holds) {
			return false
		}
		// That keyword passes over a property that any part of the schema takes.
		return !slices.ContainsFunc(g.evaluators(object), func(part *schema.Node) bool { return !g.allEnsure(propertySchemas(part, name), holds) })
	}
}

// evaluators returns the parts of a schema, and those that it applies only in some cases.
func (g *agreement) evaluators(node *schema.Node) []*schema.Node {
	parts := g.parts(node)
	for known := 0; known < len(parts); {
		known = len(parts)
		more := valuesOf(parts, "if")
		for _, dependents := range valuesOf(parts, "dependentSchemas") {
			more = append(more, memberValues(dependents)...)
		}
		parts = g.parts(append(parts, more...)...)
	}
	return parts
}

func memberValues(object *schema.Node) (values []*schema.Node) {
	for _, member := range object.Members() {
		values = append(values, member.Value)
	}
	return values
}

// rest returns the schema of the elements that a schema's other keywords do not describe, or nil.
func (g *agreement) rest(node *schema.Node, keyword string) *schema.Node {
	unevaluated := node.Get("unevaluatedProperties")
	if keyword == "items" {
		unevaluated = node.Get("unevaluatedItems")
	}
	if unevaluated == nil || len(g.evaluators(node)) > 1 {
		return node.Get(keyword)
	}
	return cmp.Or(node.Get(keyword), unevaluated)
}

// propertySchemas returns the schemas that an object's own keywords all hold a property to.
func propertySchemas(object *schema.Node, name string) (all []*schema.Node) {
	if named := object.Get("properties").Get(name); named != nil {
		all = append(all, named)
	}
	for _, member := range object.Get("patternProperties").Members() {
		if names, err := pattern.Compile(member.Name); err == nil && names.MatchString(name) {
			all = append(all, member.Value)
		}
	}
	if others := object.Get("additionalProperties"); all == nil && others != nil {
		return []*schema.Node{others}
	}
	return all
}

// elementSchemas returns the schemas that a schema's own keywords hold some
// element to. keyword is the one for the elements that no other describes.
func (g *agreement) elementSchemas(node *schema.Node, keyword string) (all []*schema.Node) {
	if rest := g.rest(node, keyword); rest != nil {
		all = append(all, rest)
	}
	if keyword == "items" {
		return append(all, node.Get("prefixItems").Elements()...)
	}
	return slices.Concat(all, memberValues(node.Get("properties")), memberValues(node.Get("patternProperties")))
}

// ofElements turns a claim about the elements that some keywords lead to into one about the whole.
func (g *agreement) ofElements(keywords []string, holds claim) claim {
	for _, keyword := range slices.Backward(keywords) {
		// In a recursive schema, each level leads to the next in several ways.
		ofElement, known := holds, map[*schema.Node]bool{}
		holds = func(node *schema.Node) bool {
			if _, asked := known[node]; !asked {
				known[node] = g.rest(node, keyword) != nil && g.allEnsure(g.elementSchemas(node, keyword), ofElement)
			}
			return known[node]
		}
	}
	return holds
}

// ofKeys claims that an object's keys are among some values.
func (g *agreement) ofKeys(values []Value) claim {
	isOther := func(property schema.Member) bool { return !slices.Contains(values, quote(property.Name)) }
	return func(object *schema.Node) bool {
		closed := isFalse(g.rest(object, "additionalProperties")) && object.Get("patternProperties") == nil
		if closed && !slices.ContainsFunc(object.Get("properties").Members(), isOther) {
			return true
		}
		return g.ensures(object.Get("propertyNames"), isAmong(values))
	}
}

// nesting returns a type and those of its elements, down to the innermost, and the keywords that lead from each to the next.
func nesting(t types.Type) (levels []types.Type, keywords []string) {
	levels = []types.Type{pointee(t)}
	for len(keywords) < maxSchemaDepth { // a type may be its own element
		element, keyword := elementOf(levels[len(keywords)])
		if element == nil {
			break
		}
		levels, keywords = append(levels, pointee(element)), append(keywords, keyword)
	}
	return levels, keywords
}

// enums reports each enum among a type, its elements and their keys that a
// value is not held to. ensured says whether a claim holds of that value.
func (g *agreement) enums(t types.Type, path string, ensured func(claim) bool) {
	levels, keywords := nesting(t)
	for depth, level := range levels {
		if name, values := g.enumOf(level); values != nil && !ensured(g.ofElements(keywords[:depth], isAmong(values))) {
			g.diags.Errorf(g.file.Pos, `the schema %s lets %s have values that are not in the enum %s; give it an "enum" of those`, g.file.Text, describePath(path), name)
		}
		if name, values := g.enumOf(keyOf(level)); values != nil && !ensured(g.ofElements(keywords[:depth], g.ofKeys(values))) {
			g.diags.Errorf(g.file.Pos, `the schema %s lets %s have keys that are not in the enum %s; name those as its "properties", and add "additionalProperties": false`, g.file.Text, describePath(path), name)
		}
	}
}

// constraints reports what a field's tags and type ask for, and an object's schema does not.
func (g *agreement) constraints(object *schema.Node, m *member, path string) {
	t := m.field().Type()
	ensured := func(holds claim) bool { return g.ensures(object, g.ofProperty(m.name, holds)) }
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
			_, keywords := nesting(t)
			holds = g.ofElements(keywords, holds)
		}
		if !ensured(holds) {
			g.diags.Errorf(g.file.Pos, "the schema %s does not hold %q to %s:%q, so that tag on %s would not be enforced; say the same in the schema, or drop the tag",
				g.file.Text, path, key, text, m.field().Name())
		}
	}
	g.enums(t, path, ensured)
}

// repeats reports a type's schema that the one which takes its place does not say again.
// ensured says whether a claim holds of the value that has the type.
func (g *agreement) repeats(inner *TypeSchema, path string, ensured func(claim) bool) {
	if inner.JSON == "" {
		return // it has been reported
	}
	repeated := ensured(func(node *schema.Node) bool { return limitsOf(node) == limitsOf(inner.root) })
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
		return func(node *schema.Node) bool { return node.Get(keyword).Key() == canonical(value) }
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

func canonical(value Value) string {
	node, _ := schema.Parse([]byte(value)) // a tag's value is valid JSON
	return node.Key()
}

func isAmong(values []Value) claim {
	allowed := map[string]bool{"null": true} // which stores nothing
	for _, value := range values {
		allowed[canonical(value)] = true
	}
	return func(node *schema.Node) bool {
		listed := node.Get("enum").Elements()
		if only := node.Get("const"); only != nil {
			listed = []*schema.Node{only}
		}
		return listed != nil && !slices.ContainsFunc(listed, func(n *schema.Node) bool { return !allowed[n.Key()] })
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
