package decode

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/decimal"
)

// A validator checks values against forms. It remembers what was costly to find
// out, so that its time grows with the size of the value times that of the
// schema, however the schema's branches refer to one another.
type validator struct {
	d     *Decoder
	known map[question]bool
	work  int // since the last answer that is known
}

type question struct {
	form  *form
	value value
}

// worthKnowing is the work above which an answer is remembered. Remembering
// every one would take memory for each part of the value.
const worthKnowing = 64

// fits reports whether a value fits a form, and says nothing.
func (v *validator) fits(f *form, x value) bool {
	if f == nil {
		return true
	}
	if answer, ok := v.known[question{f, x}]; ok {
		return answer
	}
	before := v.work
	c := check{validator: v, f: f, x: x}
	c.run()
	if v.work-before > worthKnowing {
		if v.known == nil {
			v.known = map[question]bool{}
		}
		v.known[question{f, x}], v.work = !c.failed, before+1
	}
	return !c.failed
}

// require is like fits, and reports why a value does not.
func (v *validator) require(f *form, x value) bool {
	if v.fits(f, x) {
		return true
	}
	c := check{validator: v, f: f, x: x, explains: true}
	c.run()
	return false
}

// A check applies the keywords of one form to one value.
type check struct {
	*validator
	f *form
	x value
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
func (c *check) note(f fault) {
	if f != "" && c.fail() {
		c.d.reportFault(f)
	}
}

// fail notes a fault, and reports whether it should be put into words.
func (c *check) fail() bool {
	c.failed = true
	return c.explains
}

func (c *check) apply(f *form, x value) {
	switch {
	case c.isOver():
	case c.explains:
		c.failed = !c.require(f, x) || c.failed
	default:
		c.failed = !c.fits(f, x)
	}
}

func (c *check) run() {
	c.work++
	t := typeOf(c.x.text())
	if !c.typeAndEnum(t) {
		return
	}
	switch t {
	case typeString:
		c.work += len(c.x.text()) / 16
		c.note(c.f.faultInText(c.x.string()))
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

func (c *check) typeAndEnum(t typeSet) bool {
	switch f := c.f; {
	case !f.types.has(t):
		if c.fail() {
			c.d.reportFault(faultInType(f.types, c.x))
		}
	case f.enum == nil:
	case !f.enum.types.has(t) || !f.enum.keys[c.x.key()]:
		if c.fail() {
			c.d.reportFault(notOneOf(f.enum.listed, c.x.echo()))
		}
	}
	return !c.failed
}

// faultInType words a value of the wrong type as a generated decoder does.
func faultInType(want typeSet, x value) fault {
	got := kindName(x.kind())
	switch kind := x.kind(); {
	case want == 0:
		return "is not allowed"
	case kind == '0' && want.has(typeInteger), kind == '"' && want.has(typeNumber|typeBoolean):
		got = x.echo()
	case kind == '0' && want.has(typeString) && faultInDigits(x.text()) != "":
		return faultInDigits(x.text())
	}
	return mustBe(want.String(), got)
}

func (c *check) number() {
	f, text := c.f, c.x.text()
	c.note(f.faultInAmount(text, compareNumbers))
	if f.above != "" && compareNumbers(text, f.above) <= 0 {
		c.note(mustBe("more than "+f.above, brief(text)))
	}
	if f.below != "" && compareNumbers(text, f.below) >= 0 {
		c.note(mustBe("less than "+f.below, brief(text)))
	}
	if f.step != "" && !decimal.Parse(text).IsMultipleOf(decimal.Parse(f.step)) {
		c.note(mustBe("a multiple of "+f.step, brief(text)))
	}
}

func (c *check) array() {
	f, length := c.f, c.x.length()
	c.work += length
	if c.note(faultInCount(length, f.MinItems, f.MaxItems, "item")); exceeds(length, f.MaxItems) {
		return
	}
	matching := 0
	c.d.descend()
	for i, item := range c.x.items() {
		c.d.atIndex(i)
		if c.apply(f.itemAt(i), item); c.isOver() {
			break
		}
		if f.contains != nil && c.fits(f.contains, item) {
			matching++
		}
	}
	c.d.ascend()
	if f.contains != nil {
		c.note(faultInCount(matching, f.minContains, f.maxContains, "matching item"))
	}
	if f.unique && !c.failed {
		c.note(faultInRepeats(c.x))
	}
}

func faultInRepeats(array value) fault {
	first := map[string]int{}
	for i, item := range array.items() {
		key := item.key()
		if earlier, seen := first[key]; seen {
			return faultf("must have no item twice, but [%d] repeats [%d]", i, earlier)
		}
		first[key] = i
	}
	return ""
}

func (c *check) object() {
	f, length := c.f, c.x.length()
	c.work += length
	if c.note(faultInCount(length, f.minProperties, f.maxProperties, "key")); exceeds(length, f.maxProperties) {
		return
	}
	c.d.descend()
	for key, member := range c.x.members() {
		if c.property(key, member); c.isOver() {
			break
		}
	}
	for _, name := range f.required {
		if !c.isOver() && !c.x.has(name) {
			c.d.atKey(name)
			c.note(isRequired)
		}
	}
	c.d.ascend()
	for _, d := range f.dependents {
		if c.x.has(d.name) {
			c.apply(d.form, c.x)
		}
	}
}

func (c *check) property(key, member value) {
	name := key.string()
	c.d.atKey(name)
	if !c.fits(c.f.keys, key) && c.fail() {
		c.d.report("is not an allowed key: it %s", c.firstProblem(c.f.keys, key))
	}
	var room [2]*form
	for _, f := range c.f.appendPropertyForms(room[:0], name) {
		isClosed := f == c.f.others && f.types == 0
		if !isClosed {
			c.apply(f, member)
		} else if c.fail() {
			c.d.reportUnknown(name, c.f.names)
		}
	}
}

func (c *check) combinations() {
	f := c.f
	for _, inner := range f.all {
		c.apply(inner, c.x)
	}
	fitsValue := func(branch *form) bool { return c.fits(branch, c.x) }
	if f.anyOf != nil && !slices.ContainsFunc(f.anyOf, fitsValue) {
		c.fitsNone(f.anyOf)
	}
	if f.oneOf != nil && !c.isOver() {
		if first := slices.IndexFunc(f.oneOf, fitsValue); first < 0 {
			c.fitsNone(f.oneOf)
		} else if slices.ContainsFunc(f.oneOf[first+1:], fitsValue) {
			c.note(`fits more than one form of a "oneOf", and must fit exactly one`)
		}
	}
	if f.not != nil && fitsValue(f.not) {
		c.note(`has a form that the schema's "not" rules out`)
	}
	if f.when != nil {
		c.apply(c.consequence(f, c.x), c.x)
	}
}

// consequence returns the form that an "if" leads to.
func (v *validator) consequence(f *form, x value) *form {
	if v.fits(f.when, x) {
		return f.then
	}
	return f.otherwise
}

// maxReasons is how many branches of a union a refusal speaks of.
const maxReasons = 5

// fitsNone reports the faults in the branch that the caller meant, if that can be told.
func (c *check) fitsNone(branches []*form) {
	if !c.fail() {
		return
	}
	if types := takenByAny(branches); !types.has(typeOf(c.x.text())) {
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
	if c.d.isAside {
		c.d.report("fits none of its forms")
		return
	}
	var reasons []string
	for _, branch := range branches[:min(len(branches), maxReasons)] {
		reasons = append(reasons, clip(c.firstProblem(branch, c.x), maxCauseLength))
	}
	c.d.report("fits none of its %d forms: %s", len(branches), strings.Join(reasons, "; or "))
}

// firstProblem words the first way in which a value does not fit a form.
func (v *validator) firstProblem(f *form, x value) string {
	d := v.d
	v.d = new(Decoder)
	v.d.isAside = true
	v.require(f, x)
	problem := v.d.problems[0]
	v.d = d
	return strings.TrimSpace(problem.Path + " " + problem.Message)
}

// likely returns the branches of a union that take the value's type, and whose
// tags, the properties with an enum or const, it does not contradict.
func (v *validator) likely(branches []*form, x value) (likely []*form) {
	for _, branch := range branches {
		if branch.takes.has(typeOf(x.text())) && !v.contradicts(branch, x) {
			likely = append(likely, branch)
		}
	}
	return likely
}

func (v *validator) contradicts(branch *form, x value) bool {
	if x.kind() != '{' {
		return false
	}
	for _, f := range withRequiredForms([]*form{branch}) {
		for key, member := range x.members() {
			if tag := f.properties[key.string()]; tag != nil && tag.enum != nil && member.kind() == '"' && !v.fits(tag, member) {
				return true
			}
		}
	}
	return false
}

// withRequiredForms adds to some forms those that they always apply as well.
func withRequiredForms(forms []*form) []*form {
	for i := 0; i < len(forms); i++ {
		forms = appendNew(forms, forms[i].all...)
	}
	return forms
}

func appendNew(forms []*form, more ...*form) []*form {
	for _, f := range more {
		if f != nil && !slices.Contains(forms, f) {
			forms = append(forms, f)
		}
	}
	return forms
}
