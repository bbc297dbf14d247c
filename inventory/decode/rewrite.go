package decode

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A rewriter copies a value, guided by the forms that apply to each part of it.
// It either undoes what clients do to values, as a generated decoder would, or
// it makes a value that fits ready to be stored.
type rewriter struct {
	*validator
	// completes is set to add defaults, and to spell whole numbers as Go reads them.
	completes bool
	out       []byte
}

// mended returns a value that does not fit as its sender is likely to have meant it.
func (v *validator) mended(f *form, x value) []byte {
	r := rewriter{validator: v, out: make([]byte, 0, len(x.text())+2)}
	r.value([]*form{f}, x)
	return r.out
}

// completed returns a value that fits with its defaults.
func (v *validator) completed(f *form, x value) []byte {
	r := rewriter{validator: v, completes: true, out: make([]byte, 0, len(x.text()))}
	r.value([]*form{f}, x)
	return r.out
}

func (v *validator) fitsAll(forms []*form, x value) bool {
	return !slices.ContainsFunc(forms, func(f *form) bool { return !v.fits(f, x) })
}

func takenByAll(forms []*form) typeSet {
	types := allTypes
	for _, f := range forms {
		types &= f.takes
	}
	return types
}

func (r *rewriter) value(forms []*form, x value) {
	text := x.text()
	switch t := typeOf(text); {
	case r.d.stopped:
	case !takenByAll(forms).has(t):
		r.convert(forms, x)
	case forms == nil, !r.completes && r.fitsAll(forms, x):
		r.out = append(r.out, text...)
	case t == typeObject:
		r.object(r.guides(forms, x), x)
	case t == typeArray:
		r.array(r.guides(forms, x), x)
	case t == typeInteger && r.completes:
		r.out = append(r.out, asDigits(text)...)
	default:
		r.out = append(r.out, text...)
	}
}

// guides returns the forms that say what an object's or array's members are.
// Of a union, that is the branch that the value fits, or else the one that was meant.
func (r *rewriter) guides(forms []*form, x value) []*form {
	return expand(forms, func(branches []*form) []*form {
		if i := slices.IndexFunc(branches, func(f *form) bool { return r.fits(f, x) }); i >= 0 {
			return branches[i : i+1]
		}
		return r.likely(branches, x)
	})
}

// expand adds to some forms those that they always apply, and of each union the
// branch that choose returns, if it returns just one.
func expand(forms []*form, choose func(branches []*form) []*form) []*form {
	forms = slices.Clip(forms)
	for i := 0; i < len(forms); i++ {
		forms = appendNew(forms, forms[i].all...)
		for _, branches := range [][]*form{forms[i].anyOf, forms[i].oneOf} {
			if chosen := choose(branches); len(chosen) == 1 {
				forms = appendNew(forms, chosen[0])
			}
		}
	}
	return forms
}

// convert writes a value as one of a type that the forms take, if that loses nothing.
func (r *rewriter) convert(forms []*form, x value) {
	want := takenByAll(forms)
	switch kind := x.kind(); {
	case kind == '"' && r.unwrap(forms, x.string()):
	case kind == '0' && want.has(typeString) && faultInDigits(x.text()) == "":
		r.out = append(append(append(r.out, '"'), x.text()...), '"')
	case want.has(typeArray) && r.isOnlyItem(x):
		r.wrap(forms, x)
	default:
		r.out = append(r.out, x.text()...)
	}
}

// unwrap writes the value that a string holds, if the forms take its type.
func (r *rewriter) unwrap(forms []*form, text string) bool {
	want := takenByAll(forms)
	if number, ok := numberIn(text); ok && want.has(typeNumber) {
		r.out = append(r.out, number...)
		return true
	}
	if word, ok := boolIn(text); ok && want.has(typeBoolean) {
		r.out = append(r.out, word...)
		return true
	}
	isArray := want.has(typeArray) && startsAs(text, '[')
	isObject := want.has(typeObject) && startsAs(text, '{') && !r.d.literalObjects
	if isContainer := isArray || isObject; !isContainer || !isJSON(text) {
		return false
	}
	if doc, ok := r.d.documentOf(text); ok {
		r.value(forms, doc.root())
	}
	return true
}

func (r *rewriter) isOnlyItem(x value) bool {
	if x.kind() == 'n' || r.d.inList() {
		return false
	}
	return x.kind() != '"' || isItemText(x.string())
}

func (r *rewriter) wrap(forms []*form, item value) {
	forms = expand(forms, func(branches []*form) []*form {
		return slices.DeleteFunc(slices.Clone(branches), func(f *form) bool { return !f.takes.has(typeArray) })
	})
	r.open('[')
	r.item(forms, 0, item)
	r.close(']')
}

func (r *rewriter) array(forms []*form, x value) {
	length := x.length()
	if slices.ContainsFunc(forms, func(f *form) bool { return exceeds(length, f.MaxItems) }) {
		r.out = append(r.out, x.text()...) // nothing can mend it
		return
	}
	r.open('[')
	for i, item := range x.items() {
		r.item(forms, i, item)
	}
	r.close(']')
}

func (r *rewriter) item(ofArray []*form, i int, item value) {
	var forms []*form
	for _, f := range ofArray {
		forms = appendNew(forms, f.itemAt(i))
	}
	r.separate()
	r.d.atIndex(i)
	r.value(forms, item)
}

func (r *rewriter) object(ofObject []*form, x value) {
	r.open('{')
	for key, member := range x.members() {
		name := key.string()
		var forms []*form
		for _, f := range ofObject {
			forms = appendNew(forms, f.appendPropertyForms(nil, name)...)
		}
		isNamed := slices.ContainsFunc(ofObject, func(f *form) bool { return f.properties[name] != nil })
		if isNamed && r.leavesOut(forms, member, requires(ofObject, name)) {
			continue
		}
		r.key(name)
		r.value(forms, member)
	}
	if r.completes {
		r.defaults(ofObject, x)
	}
	r.close('}')
}

func requires(forms []*form, name string) bool {
	return slices.ContainsFunc(forms, func(f *form) bool { return slices.Contains(f.required, name) })
}

// leavesOut reports whether a value only says that a property has none.
func (v *validator) leavesOut(forms []*form, x value, required bool) bool {
	switch x.text() {
	case `null`:
		return !v.fitsAll(forms, x)
	case `""`:
		return !required && !v.fitsAll(forms, x)
	case `"null"`:
		return !required && !takenByAll(forms).has(typeString)
	}
	return false
}

// defaults writes those of an object's optional properties that it lacks.
func (r *rewriter) defaults(ofObject []*form, x value) {
	var written []string
	for _, f := range ofObject {
		for _, name := range f.names {
			fallback := f.properties[name].fallback
			if fallback == "" || x.has(name) || requires(ofObject, name) || slices.Contains(written, name) {
				continue
			}
			r.key(name)
			r.out = append(r.out, fallback...)
			written = append(written, name)
		}
	}
}

func (r *rewriter) open(mark byte) {
	r.out = append(r.out, mark)
	r.d.descend()
	r.d.checkDepth(len(r.d.path))
}

func (r *rewriter) close(mark byte) {
	r.out = append(r.out, mark)
	r.d.ascend()
}

func (r *rewriter) separate() {
	if last := r.out[len(r.out)-1]; last != '{' && last != '[' {
		r.out = append(r.out, ',')
	}
}

func (r *rewriter) key(name string) {
	r.separate()
	r.out, _ = jsontext.AppendQuote(r.out, name) // it was read as valid UTF-8
	r.out = append(r.out, ':')
	r.d.atKey(name)
}

// settleDefault drops a default that does not fit its own form, as servers list
// many, and completes one that does. An object that has only optional
// properties gets their defaults as its own, as an optional struct does.
func settleDefault(f *form, seen map[*form]bool) {
	if seen[f] {
		return
	}
	seen[f] = true
	fallback := f.fallback
	f.fallback = ""
	for _, inner := range f.all {
		if settleDefault(inner, seen); fallback == "" && !inner.fillsItself {
			fallback = inner.fallback
		}
	}
	for _, name := range f.names {
		if settleDefault(f.properties[name], seen); fallback == "" && f.properties[name].fallback != "" {
			fallback, f.fillsItself = "{}", true
		}
	}
	if fallback != "" {
		v := validator{d: new(Decoder)}
		if doc, ok := v.d.documentOf(fallback); ok && v.fits(f, doc.root()) {
			f.fallback = string(v.completed(f, doc.root()))
		}
	}
}
