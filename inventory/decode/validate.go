package decode

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/decimal"
)

// A validator checks values against subschemas.
//
// Unions can ask the same question again and again. Where a node is one of two
// kinds, and both have children that are nodes, each level of a tree doubles the
// work. So the validator remembers each answer that was costly, and its time
// grows with the size of the value times that of the schema.
type validator struct {
	d       *Decoder
	answers map[question]bool
	work    int // steps so far, in which a remembered answer counts as one
}

// A question is whether a value fits a subschema.
type question struct {
	schema *subschema
	value  value
}

// rememberAbove is the work above which an answer is remembered. Remembering
// every one would take memory for each part of the value.
const rememberAbove = 64

// fits reports whether a value fits a subschema, and says nothing.
func (v *validator) fits(s *subschema, x value) bool {
	if s == nil {
		return true
	}
	if answer, ok := v.answers[question{s, x}]; ok {
		return answer
	}
	before := v.work
	c := check{validator: v, schema: s, x: x}
	c.run()
	if v.work-before > rememberAbove {
		if v.answers == nil {
			v.answers = map[question]bool{}
		}
		v.answers[question{s, x}], v.work = !c.failed, before+1
	}
	return !c.failed
}

// require is like fits, and reports why a value does not.
func (v *validator) require(s *subschema, x value) bool {
	if v.fits(s, x) {
		return true
	}
	c := check{validator: v, schema: s, x: x, explains: true}
	c.run()
	return false
}

// A check applies the keywords of one subschema to one value. A value is first checked
// in silence, and only one that fails is checked again to word the refusal.
type check struct {
	*validator
	schema *subschema
	x      value
	// explains is set if each fault is reported. Otherwise the first one ends the check.
	explains bool
	failed   bool
}

func (c *check) isOver() bool {
	if c.explains {
		return c.d.stopped
	}
	return c.failed
}

// note takes a fault, or none.
func (c *check) note(found fault) {
	if found != "" {
		c.fail(func() { c.d.reportFault(found) })
	}
}

// fail notes that the value does not fit. It calls explain only if a refusal is
// being worded, since most checks just try a branch of a union.
func (c *check) fail(explain func()) {
	c.failed = true
	if c.explains {
		explain()
	}
}

func (c *check) apply(s *subschema, x value) {
	switch {
	case c.isOver():
	case c.explains:
		c.failed = !c.require(s, x) || c.failed
	default:
		c.failed = !c.fits(s, x)
	}
}

func (c *check) run() {
	c.work++
	t := typeOf(c.x.Text())
	c.typeAndEnum(t)
	if c.failed {
		return
	}
	switch t {
	case typeString:
		c.work += len(c.x.Text()) / 16
		c.note(c.schema.faultInText(c.x.Unquoted()))
	case typeInteger, typeFraction:
		c.number()
	case typeArray:
		c.array()
	case typeObject:
		c.object()
	}
	// A value of the wrong size is refused at once, whatever the rest would cost.
	if !c.failed {
		c.combinations()
	}
	if !c.failed {
		c.unevaluated()
	}
}

func (c *check) typeAndEnum(t typeSet) {
	switch s := c.schema; {
	case !s.types.has(t):
		c.fail(func() { c.d.reportFault(faultInType(s.types, c.x)) })
	case s.enum == nil:
	case !s.enum.types.has(t) || !s.enum.values[canonical(c.x)]:
		c.fail(func() { c.d.reportFault(notOneOf(s.enum.listed, excerptOf(c.x))) })
	}
}

// faultInType words a value of the wrong type as a generated decoder does.
func faultInType(want typeSet, x value) fault {
	got := kindName(x.Kind())
	switch kind := x.Kind(); {
	case want == 0:
		return "is not allowed"
	case kind == '0' && want.has(typeInteger), kind == '"' && want.has(typeNumber|typeBoolean):
		got = excerptOf(x)
	case kind == '0' && want.has(typeString) && faultInDigits(x.Text()) != "":
		return faultInDigits(x.Text())
	}
	return mustBe(want.String(), got)
}

func (c *check) number() {
	s, text := c.schema, c.x.Text()
	c.note(s.faultInAmount(text, compareNumbers))
	if s.above != "" && compareNumbers(text, s.above) <= 0 {
		c.note(mustBe("more than "+s.above, excerpt(text)))
	}
	if s.below != "" && compareNumbers(text, s.below) >= 0 {
		c.note(mustBe("less than "+s.below, excerpt(text)))
	}
	if s.multipleOf != "" && !decimal.Parse(text).IsMultipleOf(decimal.Parse(s.multipleOf)) {
		c.note(mustBe("a multiple of "+s.multipleOf, excerpt(text)))
	}
}

func (c *check) array() {
	s, length := c.schema, c.x.Len()
	c.work += length
	c.note(faultInCount(length, s.MinItems, s.MaxItems, "item"))
	if exceeds(length, s.MaxItems) {
		return
	}
	matching := 0
	c.d.descend()
	for i, item := range c.x.Items() {
		c.d.atIndex(i)
		c.apply(s.itemAt(i), item)
		if c.isOver() {
			break
		}
		if s.contains != nil && c.fits(s.contains, item) {
			matching++
		}
	}
	c.d.ascend()
	if s.contains != nil {
		c.note(faultInCount(matching, s.minContains, s.maxContains, "matching item"))
	}
	if s.unique && !c.failed {
		c.note(faultInRepeats(c.x))
	}
}

func faultInRepeats(array value) fault {
	first := map[string]int{}
	for i, item := range array.Items() {
		key := canonical(item)
		if earlier, seen := first[key]; seen {
			return faultf("must have no item twice, but [%d] repeats [%d]", i, earlier)
		}
		first[key] = i
	}
	return ""
}

func (c *check) object() {
	s, length := c.schema, c.x.Len()
	c.work += length
	c.note(faultInCount(length, s.minProperties, s.maxProperties, "key"))
	if exceeds(length, s.maxProperties) {
		return
	}
	c.d.descend()
	for key, member := range c.x.Members() {
		c.property(key, member)
		if c.isOver() {
			break
		}
	}
	for _, name := range s.required {
		if !c.isOver() && !c.x.Has(name) {
			c.d.atKey(name)
			c.note(isRequired)
		}
	}
	c.d.ascend()
	for _, d := range s.dependents {
		if c.x.Has(d.name) {
			c.apply(d.schema, c.x)
		}
	}
}

func (c *check) property(key, member value) {
	name := key.Unquoted()
	c.d.atKey(name)
	if !c.fits(c.schema.keys, key) {
		c.fail(func() { c.d.report(refusedName+": it %s", c.firstProblem(c.schema.keys, key)) })
	}
	for s := range c.schema.ofProperty(name) {
		if isClosed := s == c.schema.others && s.types == 0; isClosed {
			c.fail(func() { c.d.reportUnknown(name, c.schema.names) })
		} else {
			c.apply(s, member)
		}
	}
}

func (c *check) combinations() {
	s := c.schema
	for _, inner := range s.all {
		c.apply(inner, c.x)
	}
	fitsValue := func(branch *subschema) bool { return c.fits(branch, c.x) }
	if s.anyOf != nil && !slices.ContainsFunc(s.anyOf, fitsValue) {
		c.fail(func() { c.explainUnion(s.anyOf) })
	}
	if s.oneOf != nil && !c.isOver() {
		if first := slices.IndexFunc(s.oneOf, fitsValue); first < 0 {
			c.fail(func() { c.explainUnion(s.oneOf) })
		} else if slices.ContainsFunc(s.oneOf[first+1:], fitsValue) {
			c.note(`fits more than one form of a "oneOf", and must fit exactly one`)
		}
	}
	if s.not != nil && fitsValue(s.not) {
		c.note(`has a form that the schema's "not" rules out`)
	}
	if s.when != nil {
		c.apply(c.consequence(s, c.x), c.x)
	}
}

// consequence returns the subschema that an "if" leads to.
func (v *validator) consequence(s *subschema, x value) *subschema {
	if v.fits(s.when, x) {
		return s.then
	}
	return s.otherwise
}

// maxReasons is how many branches of a union a refusal speaks of.
const maxReasons = 5

// explainUnion reports why a value fits no branch. "Fits none" is of little help to
// a model, so it names the faults in the branch that was meant, if that can be told:
// for {"kind": "circle"}, only that the radius is required.
func (c *check) explainUnion(branches []*subschema) {
	if types := takenByAny(branches); !types.has(typeOf(c.x.Text())) {
		c.d.reportFault(faultInType(types, c.x))
		return
	}
	if likely := c.likely(branches, c.x); likely != nil {
		branches = likely
	}
	if len(branches) == 1 {
		c.require(branches[0], c.x)
		return
	}
	if c.d.stopsAtFirst {
		c.d.report("fits none of its forms")
		return
	}
	var reasons []string
	for _, branch := range branches[:min(len(branches), maxReasons)] {
		reasons = append(reasons, clip(c.firstProblem(branch, c.x), maxCauseLength))
	}
	c.d.report("fits none of its %d forms: %s", len(branches), strings.Join(reasons, "; or "))
}

// firstProblem words the first way in which a value does not fit a subschema.
func (v *validator) firstProblem(s *subschema, x value) string {
	d := v.d
	v.d = &Decoder{stopsAtFirst: true}
	v.require(s, x)
	problem := v.d.problems[0]
	v.d = d
	return strings.TrimSpace(problem.Path + " " + problem.Message)
}

// likely returns the branches of a union that take the value's type, and whose
// tags, the properties with an enum or const, it does not contradict.
func (v *validator) likely(branches []*subschema, x value) (likely []*subschema) {
	for _, branch := range branches {
		if branch.takes.has(typeOf(x.Text())) && !v.contradicts(branch, x) {
			likely = append(likely, branch)
		}
	}
	return likely
}

func (v *validator) contradicts(branch *subschema, x value) bool {
	if x.Kind() != '{' {
		return false
	}
	for _, s := range expand([]*subschema{branch}, func([]*subschema) []*subschema { return nil }) {
		for key, member := range x.Members() {
			if tag := s.properties[key.Unquoted()]; tag != nil && tag.enum != nil && member.Kind() == '"' && !v.fits(tag, member) {
				return true
			}
		}
	}
	return false
}

func appendNew(schemas []*subschema, more ...*subschema) []*subschema {
	for _, s := range more {
		if s != nil && !slices.Contains(schemas, s) {
			schemas = append(schemas, s)
		}
	}
	return schemas
}
