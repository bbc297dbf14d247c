package shape

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Every client keeps every output schema, so a large type is described only
// down to the depth that fits. Deeper objects are left open.
const (
	maxOutputDepth = 5
	maxOutputBytes = 8 << 10
)

// OutputSchema returns the schema of what package reply makes of a result type
// that is declared at pos, or nothing if the type says nothing about it.
//
// It has no enums or bounds: a result must always fit, zero values included. Its
// objects are open, since a client may still hold it when a field has been added.
func (a *Analyzer) OutputSchema(t types.Type, pos token.Pos) string {
	return a.resultSchema(t, pos, &a.results, func(w *outputWriter, t types.Type) {
		w.root(pointee(t)) // nil is sent as the zero value
	})
}

// ContentSchema is [Analyzer.OutputSchema] for a resource, whose JSON need not be an object, and may be null.
func (a *Analyzer) ContentSchema(t types.Type, pos token.Pos) string {
	return a.resultSchema(t, pos, &a.resources, func(w *outputWriter, t types.Type) { w.value(t, false, "") })
}

func (a *Analyzer) resultSchema(t types.Type, pos token.Pos, known *typeutil.Map, write func(*outputWriter, types.Type)) string {
	if types.IsInterface(t) {
		return ""
	}
	if schema, ok := known.At(t).(string); ok {
		return schema
	}
	a.checkResultTags(t)
	attempt := func(depth int, described bool) string {
		w := outputWriter{Analyzer: a, described: described, levels: depth, pos: pos}
		write(&w, t)
		if len(w.text) > maxOutputBytes {
			return ""
		}
		return string(w.text)
	}
	// Structure alone decides the depth, so that rewording a comment never removes a field.
	schema := AnyArguments
	for depth := maxOutputDepth; depth > 0; depth-- {
		if bare := attempt(depth, false); bare != "" {
			schema = cmp.Or(attempt(depth, true), bare)
			break
		}
	}
	known.Set(t, schema)
	return schema
}

type outputWriter struct {
	*Analyzer
	schemaWriter
	described bool
	levels    int // of structs that may still be looked into
	enclosing []types.Type
	pos       token.Pos
}

func (w *outputWriter) root(t types.Type) {
	switch kind, _ := outputType(t); {
	case kind == "object" && !isPointer(t):
		w.value(t, false, "")
	case kind == "" || kind == "object": // it is wrapped only if it turns out not to be an object
		w.text = []byte(AnyArguments)
		if !encodable(t) {
			w.reportUnencodable(t)
		}
	default:
		w.text = []byte(`{"type":"object","properties":{"result":`)
		w.value(t, false, "")
		w.text = append(w.text, `},"required":["result"]}`...)
	}
}

// IsText reports whether a result type is always encoded as a JSON string, unless it is nil.
func IsText(t types.Type) bool {
	kind, _ := outputType(t)
	return kind == "string"
}

// outputType returns the JSON type of t, or nothing if it could be any, and
// whether t's structure says more about it.
func outputType(t types.Type) (kind string, structural bool) {
	for seen := 0; isPointer(t); seen++ {
		if seen > maxOutputDepth { // type P *P
			return "", false
		}
		t = pointee(t)
	}
	switch {
	case fromTime(t, "MarshalJSON"):
		return "string", false
	case marshalsJSON(t):
		return "", false
	case marshalsText(t):
		return "string", false
	case IsNamed(t, "encoding/json", "Number"):
		return "number", false
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return (&Shape{Kind: basicKind(u)}).jsonType(), false
	case *types.Slice:
		if isBytes(t) {
			return "string", false
		}
		return "array", true
	case *types.Array:
		return "array", true
	case *types.Map, *types.Struct:
		return "object", true
	}
	return "", false
}

func encodable(t types.Type) bool {
	t = pointee(t)
	if Marshals(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicKind(u) != Invalid || u.Kind() == types.Invalid
	case *types.Map:
		key, ok := u.Key().Underlying().(*types.Basic)
		isPlain := ok && key.Info()&(types.IsString|types.IsInteger) != 0
		return isPlain || marshalsText(u.Key())
	case *types.Chan, *types.Signature:
		return false
	}
	return true
}

func (w *outputWriter) reportUnencodable(t types.Type) {
	w.diags.Errorf(w.pos, `%s cannot be sent as JSON; use another type, or leave the field out with json:"-"`, TypeString(t))
}

// value writes the schema of t. quoted is encoding/json's "string" option.
func (w *outputWriter) value(t types.Type, quoted bool, description string) {
	w.open()
	defer w.close()
	if !encodable(t) {
		w.reportUnencodable(t)
	}
	kind, structural := outputType(t)
	if quoted && !Marshals(pointee(t)) {
		kind = "string"
	}
	if kind != "" && isPointer(t) {
		w.member("type", array([]Value{quote(kind), `"null"`}))
	} else {
		w.stringMember("type", kind)
	}
	w.stringMember("description", withNote(description, w.note(t)))
	if kind == "" {
		return
	}
	for isPointer(t) {
		t = pointee(t)
	}
	if fromTime(t, "MarshalJSON") {
		w.stringMember("format", "date-time")
	}
	if structural {
		w.contents(t, kind)
	}
}

// note says how to read a value whose JSON type does not. Unlike a description, it is never left out.
func (w *outputWriter) note(t types.Type) string {
	t = pointee(t)
	switch {
	case Marshals(t):
	case w.isDuration(t):
		return "In nanoseconds."
	case isBytes(t):
		return base64Note
	}
	return ""
}

// isBytes reports whether a type that has no marshaler of its own is sent as base64.
func isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(slice.Elem().Underlying(), types.Typ[types.Byte]) && !Marshals(slice.Elem())
}

func (w *outputWriter) contents(t types.Type, kind string) {
	if containsType(w.enclosing, t) || len(w.text) > maxOutputBytes || !w.canLookInto(t) {
		if kind == "object" {
			w.member("properties", "{}")
		} else {
			w.member("items", "{}")
		}
		return
	}
	w.enclosing = append(w.enclosing, t)
	defer func() { w.enclosing = w.enclosing[:len(w.enclosing)-1] }()

	switch u := t.Underlying().(type) {
	case *types.Slice:
		w.key("items")
		w.value(u.Elem(), false, "")
	case *types.Array:
		w.key("items")
		w.value(u.Elem(), false, "")
		w.member("minItems", Value(strconv.FormatInt(u.Len(), 10)))
		w.member("maxItems", Value(strconv.FormatInt(u.Len(), 10)))
	case *types.Map:
		w.member("properties", "{}")
		w.key("additionalProperties")
		w.value(u.Elem(), false, "")
	case *types.Struct:
		w.levels--
		w.properties(t)
		w.levels++
	}
}

func (w *outputWriter) canLookInto(t types.Type) bool {
	if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
		return true
	}
	if w.levels == 0 {
		return false
	}
	w.checkEmbeddedNumber(t, w.pos)
	return hasCertainNames(t) && !slices.ContainsFunc(w.membersOf(t), reshaped)
}

// hasCertainNames reports whether the encoder names a struct's members as
// encoding/json does. It takes some names that encoding/json refuses.
func hasCertainNames(t types.Type) bool {
	certain := true
	eachField(t, func(field *types.Var, tag string, _ bool) {
		if _, ok := jsonName(tag); !ok && (field.Exported() || field.Embedded()) {
			certain = false
		}
	})
	return certain
}

// reshaped reports whether a member has an option of encoding/json/v2 that moves its contents into the outer object.
func reshaped(m member) bool { return slices.Contains(m.options, "embed") }

func (w *outputWriter) properties(t types.Type) {
	use := w.pos
	defer func() { w.pos = use }()

	var required []Value
	w.key("properties")
	w.open()
	for _, m := range w.membersOf(t) {
		w.pos = w.blame(m.field(), use)
		description := ""
		if w.described && w.program.IsHome(m.field().Pkg()) {
			description = w.description(&m, m.ourTag())
		}
		if slices.ContainsFunc(m.options, func(option string) bool { return strings.HasPrefix(option, "format:") }) {
			w.diags.Errorf(w.pos, `the json option "format" on %s is not supported, so no result could be sent`, m.field().Name())
		}
		fieldType := m.field().Type()
		if m.omitted() {
			fieldType = pointee(fieldType) // nil is left out
		} else if !m.behindPointer() {
			required = append(required, quote(m.name))
		}
		w.key(m.name)
		w.value(fieldType, m.quoted(), description)
	}
	w.close()
	w.member("required", array(required))
}
