package decode

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/invgen/invgen/internal/decimal"
	"github.com/invgen/invgen/internal/pattern"
	"github.com/invgen/invgen/internal/schema"
)

// A compiler turns a schema into forms. It reads the keywords of 2020-12 and of
// the drafts before it alike, since servers mix them, and passes over unknown ones.
type compiler struct {
	references *schema.References
	forms      map[*schema.Node]*form
	order      []*schema.Node
	err        error // the first
}

// compile also returns what is wrong with the first default that it has dropped.
func compile(text string) (compiled *form, badDefault, err error) {
	root, err := schema.Parse([]byte(text))
	if err != nil {
		return nil, nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	c := compiler{references: schema.NewReferences(root), forms: map[*schema.Node]*form{}}
	compiled = c.form(root)
	for place := range root.Walk() {
		if place.Node.Kind() == '{' {
			c.form(place.Node) // a fault in a definition that nothing uses is still one
		}
	}
	settled := map[*form]bool{}
	for _, node := range c.order {
		if c.err == nil && !settle(c.forms[node], settled) {
			c.fail(node, "is part of a reference cycle, so checking a value would never end")
		}
	}
	if c.err != nil {
		return nil, nil, c.err
	}
	clear(settled)
	for _, node := range c.order {
		f := c.forms[node]
		if settleDefault(f, settled); f.fallback == "" && node.Get("default") != nil {
			c.fail(node.Get("default"), "does not fit its own schema")
		}
	}
	return compiled, c.err, nil
}

// settle works out which types a form takes. It returns false if the form
// applies itself to the same value again. settled is false for the forms under way.
func settle(f *form, settled map[*form]bool) bool {
	if done, seen := settled[f]; seen {
		return done
	}
	settled[f] = false
	for _, inner := range f.combined() {
		if !settle(inner, settled) {
			return false
		}
	}
	f.takes = f.types & takenByAny(f.anyOf) & takenByAny(f.oneOf)
	if f.enum != nil {
		f.takes &= f.enum.types
	}
	for _, inner := range f.all {
		f.takes &= inner.takes
	}
	settled[f] = true
	return true
}

func takenByAny(forms []*form) (types typeSet) {
	if forms == nil {
		return allTypes
	}
	for _, f := range forms {
		types |= f.takes
	}
	return types
}

func (c *compiler) fail(at *schema.Node, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s %s", cmp.Or(c.references.PointerTo(at), "the root"), fmt.Sprintf(format, args...))
	}
}

// get returns the value of a keyword, which must be of one of some kinds. Many
// servers write null for a keyword that they do not use.
func (c *compiler) get(node *schema.Node, keyword string, want typeSet) *schema.Node {
	value := node.Get(keyword)
	switch {
	case value == nil || value.Kind() == 'n':
		return nil
	case !want.has(typeOfNode(value)):
		c.fail(value, "must be %s", want)
		return nil
	}
	return value
}

func typeOfNode(node *schema.Node) typeSet {
	if node.Kind() == '0' {
		return typeOf(node.Text())
	}
	return typeOf(string(rune(node.Kind())))
}

const typeSchema = typeObject | typeBoolean

func (c *compiler) form(node *schema.Node) *form {
	if node == nil || c.forms[node] != nil {
		return c.forms[node]
	}
	f := &form{types: allTypes}
	c.forms[node], c.order = f, append(c.order, node)
	switch node.Kind() {
	case 't':
	case 'f':
		f.types = 0
	case '{':
		f.fallback = node.Get("default").JSON()
		if c.reference(f, node); f.all == nil || !c.references.RefIsAll {
			c.anyValue(f, node)
			c.scalars(f, node)
			c.arrays(f, node)
			c.objects(f, node)
			c.combinations(f, node)
		}
	default:
		c.fail(node, "must be a schema: an object or a boolean")
	}
	return f
}

func (c *compiler) one(node *schema.Node, keyword string) *form {
	return c.form(c.get(node, keyword, typeSchema))
}

func (c *compiler) list(node *schema.Node, keyword string) (forms []*form) {
	for _, element := range c.get(node, keyword, typeArray).Elements() {
		forms = append(forms, c.form(element))
	}
	return forms
}

func (c *compiler) reference(f *form, node *schema.Node) {
	for _, keyword := range []string{"$ref", "$dynamicRef"} {
		ref := c.get(node, keyword, typeString)
		if ref == nil {
			continue
		}
		if target, err := c.references.Target(node, keyword); err != nil {
			c.fail(ref, "%v", err)
		} else {
			f.all = append(f.all, c.form(target))
		}
	}
}

func (c *compiler) anyValue(f *form, node *schema.Node) {
	if names := c.get(node, "type", typeString|typeArray); names != nil {
		f.types = 0
		for _, name := range names.Strings() {
			f.types |= c.typeNamed(name, names)
		}
		if node.Get("nullable").Kind() == 't' { // OpenAPI 3.0's way to list null
			f.types |= typeNull
		}
	}
	if values := c.get(node, "enum", typeArray); values != nil {
		f.enum = newEnum(values.Elements())
	}
	if only := node.Get("const"); only != nil {
		possible := f.enum == nil || f.enum.keys[only.Key()]
		if f.enum = newEnum([]*schema.Node{only}); !possible {
			f.types = 0
		}
	}
}

func (c *compiler) typeNamed(name string, at *schema.Node) typeSet {
	for _, t := range typeNames {
		if t.name == name {
			return t.types
		}
	}
	c.fail(at, "has the unknown type %q", name)
	return 0
}

func newEnum(values []*schema.Node) *enum {
	e := &enum{keys: map[string]bool{}}
	texts := make([]string, len(values))
	for i, value := range values {
		e.keys[value.Key()] = true
		e.types |= typeOfNode(value)
		texts[i] = value.JSON()
	}
	e.listed = strings.Join(texts, ", ")
	return e
}

func (c *compiler) scalars(f *form, node *schema.Node) {
	f.Minimum, f.above = c.bounds(node, "minimum", "exclusiveMinimum")
	f.Maximum, f.below = c.bounds(node, "maximum", "exclusiveMaximum")
	if step := c.get(node, "multipleOf", typeNumber); step != nil {
		if f.step = step.Text(); decimal.Parse(f.step).Sign() <= 0 {
			c.fail(step, "must be above zero")
		}
	}
	f.MinLength, f.MaxLength = c.counts(node, "minLength", "maxLength")
	f.Format = c.get(node, "format", typeString).Text()
	if expr := c.get(node, "pattern", typeString); expr != nil {
		c.pattern(f, expr)
	}
}

const cannotRun = "is a pattern that Go cannot run, so it would not be enforced (%v); rewrite it, or remove it if the handler checks the value"

// matchesNothing stands for a pattern once one of its lookaheads has failed.
var matchesNothing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`$.`) })

// pattern turns each lookahead into an "if", so that a refusal quotes the whole pattern once.
func (c *compiler) pattern(f *form, expr *schema.Node) {
	conditions, err := pattern.Conditions(expr.Text())
	if err != nil {
		c.fail(expr, cannotRun, err)
		return
	}
	matching := func(compiled *regexp.Regexp) *form {
		return &form{types: allTypes, Rules: Rules{Pattern: expr.Text(), pattern: compiled}}
	}
	last := len(conditions) - 1
	for _, lookahead := range conditions[:last] {
		rest := &form{types: allTypes}
		test := &form{types: allTypes, when: matching(lookahead.Regexp), then: rest, otherwise: matching(matchesNothing())}
		if lookahead.Negated {
			test.then, test.otherwise = test.otherwise, test.then
		}
		f.all = append(f.all, test)
		f = rest
	}
	f.Pattern, f.pattern = expr.Text(), conditions[last].Regexp
}

// bounds also reads draft-04, in which a boolean makes the other bound exclusive.
func (c *compiler) bounds(node *schema.Node, inclusiveKeyword, exclusiveKeyword string) (inclusive, exclusive string) {
	inclusive = c.get(node, inclusiveKeyword, typeNumber).Text()
	switch other := c.get(node, exclusiveKeyword, typeNumber|typeBoolean); other.Kind() {
	case 't':
		return "", inclusive
	case '0':
		return inclusive, other.Text()
	}
	return inclusive, ""
}

func (c *compiler) counts(node *schema.Node, leastKeyword, mostKeyword string) (least, most int) {
	least, _ = c.count(node, leastKeyword)
	if most, isSet := c.count(node, mostKeyword); isSet {
		return least, cmp.Or(most, Zero)
	}
	return least, 0
}

func (c *compiler) count(node *schema.Node, keyword string) (n int, isSet bool) {
	value := c.get(node, keyword, typeInteger)
	if value == nil {
		return 0, false
	}
	number := decimal.Parse(value.Text())
	if number.Negative {
		c.fail(value, "must be zero or more")
	}
	if magnitude, fits := number.Magnitude(); fits && magnitude < math.MaxInt32 {
		return int(magnitude), true
	}
	return math.MaxInt32, true
}

func (c *compiler) arrays(f *form, node *schema.Node) {
	f.MinItems, f.MaxItems = c.counts(node, "minItems", "maxItems")
	f.unique = c.get(node, "uniqueItems", typeBoolean).Kind() == 't'
	if node.Get("items").Kind() == '[' { // draft-07's way to write a tuple
		f.prefix, f.items = c.list(node, "items"), c.one(node, "additionalItems")
	} else {
		f.prefix, f.items = c.list(node, "prefixItems"), c.one(node, "items")
	}
	f.unevaluatedItems, f.contains = c.one(node, "unevaluatedItems"), c.one(node, "contains")
	if f.minContains, f.maxContains = c.counts(node, "minContains", "maxContains"); node.Get("minContains") == nil {
		f.minContains = 1
	}
}

func (c *compiler) objects(f *form, node *schema.Node) {
	f.minProperties, f.maxProperties = c.counts(node, "minProperties", "maxProperties")
	f.required = c.get(node, "required", typeArray).Strings()
	f.others, f.unevaluatedProperties = c.one(node, "additionalProperties"), c.one(node, "unevaluatedProperties")
	f.keys = c.one(node, "propertyNames")
	if properties := c.get(node, "properties", typeObject).Members(); properties != nil {
		f.properties = make(map[string]*form, len(properties))
		for _, property := range properties {
			f.properties[property.Name], f.names = c.form(property.Value), append(f.names, property.Name)
		}
	}
	for _, p := range c.get(node, "patternProperties", typeObject).Members() {
		names, err := pattern.Compile(p.Name)
		if err != nil {
			c.fail(p.Value, cannotRun, err)
		}
		f.patterned = append(f.patterned, patterned{names, c.form(p.Value)})
	}
	for _, keyword := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		for _, d := range c.get(node, keyword, typeObject).Members() {
			if d.Value.Kind() == '[' {
				f.dependents = append(f.dependents, dependent{d.Name, &form{types: allTypes, required: d.Value.Strings()}})
			} else {
				f.dependents = append(f.dependents, dependent{d.Name, c.form(d.Value)})
			}
		}
	}
}

func (c *compiler) combinations(f *form, node *schema.Node) {
	f.all = append(f.all, c.list(node, "allOf")...)
	f.anyOf, f.oneOf, f.not = c.list(node, "anyOf"), c.list(node, "oneOf"), c.one(node, "not")
	if f.when = c.one(node, "if"); f.when != nil {
		f.then, f.otherwise = c.one(node, "then"), c.one(node, "else")
	}
}
