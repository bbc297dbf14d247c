package decode

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/jsontoken"
)

// A rewriter copies a value, and changes each part as the subschemas that apply to it
// ask. A generated decoder converts as it reads, since it knows the one type that
// each value must have. A schema may allow several, so only what does not fit is
// changed. For an integer n, a list of labels, and a state that defaults to "open":
//
//	sent        {"n": "4.2e1", "labels": "bug", "state": null}
//	normalized  {"n":4.2e1,"labels":["bug"]}
//	completed   {"n":42,"labels":["bug"],"state":"open"}
type rewriter struct {
	*validator
	// completes is set to add defaults, and to spell whole numbers as Go reads them.
	completes bool
	out       []byte
}

// normalized returns a value that does not fit as its sender is likely to have meant it.
func (v *validator) normalized(s *subschema, x value) []byte {
	r := rewriter{validator: v, out: make([]byte, 0, len(x.Text()))}
	r.value([]*subschema{s}, x)
	return r.out
}

// completed returns a value that fits, ready to be stored.
func (v *validator) completed(s *subschema, x value) []byte {
	r := rewriter{validator: v, completes: true, out: make([]byte, 0, len(x.Text()))}
	r.value([]*subschema{s}, x)
	return r.out
}

func (v *validator) fitsAll(schemas []*subschema, x value) bool {
	return !slices.ContainsFunc(schemas, func(s *subschema) bool { return !v.fits(s, x) })
}

func takenByAll(schemas []*subschema) typeSet {
	types := allTypes
	for _, s := range schemas {
		types &= s.takes
	}
	return types
}

func (r *rewriter) value(schemas []*subschema, x value) {
	text := x.Text()
	switch t := typeOf(text); {
	case r.d.stopped:
	case !takenByAll(schemas).has(t):
		r.convert(schemas, x)
	case schemas == nil, !r.completes && r.fitsAll(schemas, x):
		r.out = append(r.out, text...)
	case t == typeObject:
		r.object(r.applicable(schemas, x), x)
	case t == typeArray:
		r.array(r.applicable(schemas, x), x)
	case t == typeInteger && r.completes:
		r.out = append(r.out, asDigits(text)...)
	default:
		r.out = append(r.out, text...)
	}
}

// applicable returns the subschemas that say what an object's or array's members are.
// Of a union, that is the branch that the value fits, or else the one that was meant.
func (r *rewriter) applicable(schemas []*subschema, x value) []*subschema {
	return expand(schemas, func(branches []*subschema) []*subschema {
		if i := slices.IndexFunc(branches, func(s *subschema) bool { return r.fits(s, x) }); i >= 0 {
			return branches[i : i+1]
		}
		return r.likely(branches, x)
	})
}

// expand adds to some subschemas those that they always apply, and of each union the
// branch that choose returns, if it returns just one.
func expand(schemas []*subschema, choose func(branches []*subschema) []*subschema) []*subschema {
	schemas = slices.Clip(schemas)
	for i := 0; i < len(schemas); i++ {
		schemas = appendNew(schemas, schemas[i].all...)
		for _, branches := range [][]*subschema{schemas[i].anyOf, schemas[i].oneOf} {
			if chosen := choose(branches); len(chosen) == 1 {
				schemas = appendNew(schemas, chosen[0])
			}
		}
	}
	return schemas
}

// convert writes a value as one of a type that the subschemas take, if that loses nothing.
func (r *rewriter) convert(schemas []*subschema, x value) {
	want := takenByAll(schemas)
	inner, isWrapped := r.unwrapped(x, want)
	switch {
	case isWrapped && (startsAs(inner, '[') || startsAs(inner, '{')):
		if held, ok := r.d.documentOf(inner); ok {
			r.value(schemas, held)
		}
	case isWrapped:
		r.out = append(r.out, inner...)
	case x.Kind() == '0' && want.has(typeString) && faultInDigits(x.Text()) == "":
		r.out = append(r.out, `"`+x.Text()+`"`...)
	case want.has(typeArray) && r.isOnlyItem(x):
		r.listOf(schemas, x)
	default:
		r.out = append(r.out, x.Text()...)
	}
}

// unwrapped returns the JSON text that a string holds, if that is of a wanted type.
func (r *rewriter) unwrapped(x value, want typeSet) (string, bool) {
	if x.Kind() != '"' {
		return "", false
	}
	text := x.Unquoted()
	if number, ok := numberIn(text); ok {
		return number, want.has(typeNumber)
	}
	if word, ok := boolIn(text); ok {
		return word, want.has(typeBoolean)
	}
	isArray := want.has(typeArray) && startsAs(text, '[')
	isObject := want.has(typeObject) && startsAs(text, '{') && !r.d.literalObjects
	return text, (isArray || isObject) && isJSON(text)
}

func (r *rewriter) isOnlyItem(x value) bool {
	if x.Kind() == 'n' || r.d.inList() {
		return false
	}
	return x.Kind() != '"' || isItemText(x.Unquoted())
}

// listOf writes a list of one item.
func (r *rewriter) listOf(schemas []*subschema, item value) {
	schemas = expand(schemas, func(branches []*subschema) []*subschema {
		return slices.DeleteFunc(slices.Clone(branches), func(s *subschema) bool { return !s.takes.has(typeArray) })
	})
	r.open('[')
	r.item(schemas, 0, item)
	r.close(']')
}

func (r *rewriter) array(schemas []*subschema, x value) {
	length := x.Len()
	if slices.ContainsFunc(schemas, func(s *subschema) bool { return exceeds(length, s.MaxItems) }) {
		r.out = append(r.out, x.Text()...) // nothing can mend it
		return
	}
	r.open('[')
	for i, item := range x.Items() {
		r.item(schemas, i, item)
	}
	r.close(']')
}

func (r *rewriter) item(ofArray []*subschema, i int, item value) {
	var schemas []*subschema
	for _, s := range ofArray {
		schemas = appendNew(schemas, s.itemAt(i))
	}
	r.out = jsontoken.Separate(r.out)
	r.d.atIndex(i)
	r.value(schemas, item)
}

func (r *rewriter) object(ofObject []*subschema, x value) {
	r.open('{')
	for key, member := range x.Members() {
		name := key.Unquoted()
		var schemas []*subschema
		for _, s := range ofObject {
			schemas = appendNew(schemas, slices.Collect(s.ofProperty(name))...)
		}
		isNamed := slices.ContainsFunc(ofObject, func(s *subschema) bool { return s.properties[name] != nil })
		if isNamed && r.leavesOut(schemas, member, requires(ofObject, name)) {
			continue
		}
		r.key(name)
		r.value(schemas, member)
	}
	if r.completes {
		r.defaults(ofObject, x)
	}
	r.close('}')
}

func requires(schemas []*subschema, name string) bool {
	return slices.ContainsFunc(schemas, func(s *subschema) bool { return slices.Contains(s.required, name) })
}

// leavesOut reports whether a value only says that a property has none.
func (v *validator) leavesOut(schemas []*subschema, x value, required bool) bool {
	switch x.Text() {
	case `null`:
		return !v.fitsAll(schemas, x)
	case `""`:
		return !required && !v.fitsAll(schemas, x)
	case `"null"`:
		return !required && !takenByAll(schemas).has(typeString)
	}
	return false
}

func (r *rewriter) open(mark byte) {
	r.out = append(r.out, mark)
	r.d.descend()
	r.d.checkDepth()
}

func (r *rewriter) close(mark byte) {
	r.out = append(r.out, mark)
	r.d.ascend()
}

func (r *rewriter) key(name string) {
	r.out, _ = jsontext.AppendQuote(jsontoken.Separate(r.out), name) // it was read as valid UTF-8
	r.out = append(r.out, ':')
	r.d.atKey(name)
}
