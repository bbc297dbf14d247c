package shape

import (
	"go/types"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/schema"
)

// Changing a field from int64 to int32, or from a string to a type that parses one,
// can break a client although the schema hardly changes. So the contract records
// what the Go type says beyond the schema, as a [contract.Form] for each such place.

// InputForms returns what the type of some arguments says beyond their schema.
func (a *Analyzer) InputForms(t types.Type, text string, handwritten bool) []contract.Form {
	f := formFinder{Analyzer: a, encodings: !handwritten, input: true}
	return f.find(t, text)
}

// OutputForms returns what the type of a result says beyond its schema.
func (a *Analyzer) OutputForms(t types.Type, text string) []contract.Form {
	f := formFinder{Analyzer: a, encodings: true}
	return f.find(t, text)
}

// A formFinder walks a type as far as its schema describes it.
type formFinder struct {
	*Analyzer
	combiner
	// input is set for arguments. Only there does the range of a number matter to a client.
	input bool
	// encodings is unset under a handwritten schema, which says itself how a value is written.
	encodings bool

	found []contract.Form
	// open holds the types that are being walked, and steps counts the values so far.
	open  []types.Type
	steps int
}

// maxFormSteps bounds the walk, since references can describe exponentially many paths.
// It is more than the largest schema without references has.
const maxFormSteps = 50_000

func (f *formFinder) find(t types.Type, text string) []contract.Form {
	if t == nil || text == "" {
		return nil
	}
	if fields, ok := t.Underlying().(*types.Struct); ok && isFormless(fields) {
		return nil // most types, without parsing their schemas
	}
	root, err := schema.Parse([]byte(text))
	if err != nil {
		return nil // it was cut short, which has been reported
	}
	if strings.Contains(text, `"$ref"`) {
		f.references = schema.NewReferences(root)
	}
	kind, _ := outputType(t)
	if wrapped := root.Get("properties").Get("result"); !f.input && kind != "object" && wrapped != nil {
		f.walk(t, []*schema.Node{wrapped}, "result", "")
	} else {
		f.walk(t, []*schema.Node{root}, "", "")
	}
	return f.found
}

// isFormless reports whether a type is made only of unnamed types that have no form.
func isFormless(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return numberName(t) == ""
	case *types.Interface:
		return true
	case *types.Pointer:
		return isFormless(t.Elem())
	case *types.Slice:
		return isFormless(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !isFormless(field.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

// walk looks at the value at a path, which the nodes describe. tag is that of the field that holds it, or the list that it is in.
func (f *formFinder) walk(t types.Type, nodes []*schema.Node, path, tag string) {
	f.steps++
	if nodes == nil || f.steps > maxFormSteps {
		return
	}
	for range maxOutputDepth { // type P *P has no end
		t = pointee(t)
	}
	if f.input && f.isDuration(t) {
		f.duration(path, tag)
		return
	}
	if name, final := f.typeName(t); final {
		if name != "" {
			f.found = append(f.found, contract.Form{Path: path, Type: name})
		}
		return
	}
	parts := f.parts(nodes...)
	if containsType(f.open, t) && len(parts) > len(nodes) {
		return // a reference has led back to it
	}
	f.open = append(f.open, t)
	defer func() { f.open = f.open[:len(f.open)-1] }()

	switch u := t.Underlying().(type) {
	case *types.Slice:
		f.walk(u.Elem(), valuesOf(parts, "items"), schema.ElementPath(path), tag)
	case *types.Array:
		f.walk(u.Elem(), valuesOf(parts, "items"), schema.ElementPath(path), tag)
	case *types.Map:
		f.keys(u.Key(), path)
		f.walk(u.Elem(), valuesOf(parts, "additionalProperties"), schema.OthersPath(path), tag)
	case *types.Struct:
		properties := valuesOf(parts, "properties")
		if slices.ContainsFunc(properties, func(node *schema.Node) bool { return len(node.Members()) > 0 }) {
			for _, m := range f.membersOf(t) {
				f.walk(m.field().Type(), valuesOf(properties, m.name), schema.Path(path, m.name), m.tag)
			}
		}
	}
}

// typeName returns the [contract.Form] type of t, if it has one, and whether there is nothing inside t to look at.
func (f *formFinder) typeName(t types.Type) (name string, final bool) {
	if IsNamed(t, "encoding/json", "Number") {
		return onlyIf(f.input, contract.AnyNumber), true
	}
	if f.isDuration(t) {
		return contract.Nanoseconds, true
	}
	if isRawMessage(t) {
		return "", true
	}
	if kind := selfDecoding(t); f.input && kind != Invalid {
		mayRefuse := kind == Text || kind == JSON
		return onlyIf(mayRefuse && f.encodings, contract.Parsed), true
	}
	if !f.input && Marshals(t) {
		writesAnyType := marshalsJSON(t) && !fromTime(t, "MarshalJSON")
		return onlyIf(writesAnyType, contract.Written), true
	}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return onlyIf(f.input, numberName(basic)), true
	}
	if isBytes(t) {
		return onlyIf(f.encodings, contract.Base64), true
	}
	return "", false
}

func onlyIf(wanted bool, name string) string {
	if !wanted {
		return ""
	}
	return name
}

// numberName names a numeric type by its range, unless that is the usual one: int64's or float64's.
func numberName(basic *types.Basic) string {
	if basic.Kind() == types.Float32 {
		return "float32"
	}
	if basic.Info()&types.IsInteger == 0 {
		return ""
	}
	switch bits, unsigned := integerSize(basic); {
	case unsigned:
		return "uint" + strconv.Itoa(bits)
	case bits < 64:
		return "int" + strconv.Itoa(bits)
	}
	return ""
}

// duration records one with its bounds. It is a string, so its schema has no keyword for those.
func (f *formFinder) duration(path, tag string) {
	bound := func(key string) string {
		duration, err := time.ParseDuration(strings.TrimSpace(tagValue(tag, key)))
		if err != nil {
			return ""
		}
		return duration.String()
	}
	f.found = append(f.found, contract.Form{Path: path, Type: contract.Duration, Minimum: bound("minimum"), Maximum: bound("maximum")})
}

func (f *formFinder) keys(key types.Type, path string) {
	if !f.input || !f.encodings {
		return
	}
	form := contract.Form{Path: path}
	_, values := f.enumOf(key)
	for _, value := range values {
		if node, err := schema.Parse([]byte(value)); err == nil {
			form.Keys = append(form.Keys, node.Text())
		}
	}
	if form.Keys != nil {
		f.found = append(f.found, form)
	}
}
