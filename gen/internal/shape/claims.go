package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/pattern"
	"github.com/invgen/invgen/internal/schema"
)

// This file works out what is true of every value that fits a handwritten schema.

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
