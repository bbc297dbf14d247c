package shape

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/format"
)

const (
	useSchema   = "; use another type, or describe it in a file with //inv:schema"
	notAnObject = "arguments are an object, so their type must be a struct or a map, not %s"
)

// Arguments returns the shape of a handler's argument type, which is declared at pos.
func (a *Analyzer) Arguments(t types.Type, pos token.Pos) *Shape {
	s := a.shapeOf(t, pos)
	switch base := s.Base(); {
	case base.Kind == Struct, base.Kind == Map, base.Kind == Any, base.Kind == Invalid:
	case base.Kind == JSON && isRawMessage(base.typ):
	case base.Kind == Described && base.Schema.isObject():
	case base.Kind == Described:
		a.diags.Errorf(pos, `arguments are an object, so the schema %s of %s must have "type": "object"`, base.Schema.file.Text, TypeString(t))
		return &Shape{}
	case base.Kind == JSON, base.Kind == Text, base.Kind == Time:
		a.diags.Errorf(pos, "%s decodes itself, so its fields do not say what the arguments are%s", TypeString(t), useSchema)
		return &Shape{}
	default:
		a.diags.Errorf(pos, notAnObject, TypeString(t))
		return &Shape{}
	}
	return s
}

// FieldNames returns the arguments that a shape, which may be nil, has fields for, and whether it is a struct's.
func (a *Analyzer) FieldNames(s *Shape) (names []string, isStruct bool) {
	if s == nil || s.Base().Kind == Invalid || !hasFields(s.Base().typ) {
		return nil, false
	}
	if object := s.Base().Object; object != nil {
		return object.fieldNames(), true
	}
	return a.memberNames(s.Base().typ), true
}

// holdsObject reports whether some object can be unmarshaled into a type.
func holdsObject(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Map:
		return true
	case *types.Interface:
		return u.Empty()
	}
	return selfDecoding(t) == JSON
}

func isRawMessage(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	isValue := named.Obj().Name() == "Value" && named.Obj().Pkg().Name() == "jsontext"
	return isValue || IsNamed(t, "encoding/json", "RawMessage")
}

// shapeOf returns a new shape, which its caller may add constraints to.
func (a *Analyzer) shapeOf(t types.Type, pos token.Pos) *Shape {
	if described := a.SchemaOf(t); described != nil {
		return described.shape(t)
	}
	t = types.Unalias(t)
	a.checkSchemaMethods(t, pos)
	s := &Shape{typ: t, Kind: selfDecoding(t)}
	if s.Kind == Invalid && a.isDuration(t) {
		s.Kind, s.Enum = Duration, durations(a.Enum(t.(*types.Named).Obj()))
	}
	if s.Kind == Text && fromTime(t, "UnmarshalText") {
		s.Format = format.DateTime
	}
	if s.Kind != Invalid {
		a.checkUnmarshaler(t, pos)
		return s
	}
	switch t.(type) {
	case *types.Named, *types.Struct: // one without a name can embed the type that holds it
		if containsType(a.inside, t) {
			a.diags.Errorf(pos, "%s is recursive, which a schema without $ref cannot say%s", TypeString(t), useSchema)
			return s
		}
		a.inside = append(a.inside, t)
		defer func() { a.inside = a.inside[:len(a.inside)-1] }()
		_, s.Enum = a.enumOf(t)
	}

	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Kind() == types.Invalid {
			return s // the type checker has reported it
		}
		s.Kind = basicKind(u)
	case *types.Interface:
		if u.Empty() {
			s.Kind = Any
		}
	case *types.Pointer:
		s.Kind, s.Elem = Pointer, a.shapeOf(u.Elem(), pos)
	case *types.Array:
		length := Value(strconv.FormatInt(u.Len(), 10))
		s.Kind, s.Elem, s.MinItems, s.MaxItems = Array, a.shapeOf(u.Elem(), pos), length, length
	case *types.Slice:
		if types.Identical(u, byteSlice) {
			s.Kind = Bytes
		} else {
			s.Kind, s.Elem = Slice, a.shapeOf(u.Elem(), pos)
		}
	case *types.Map:
		if key, ok := u.Key().Underlying().(*types.Basic); ok && key.Kind() == types.String && method(u.Key(), "UnmarshalText") == nil {
			s.Kind, s.Elem, s.Keys = Map, a.shapeOf(u.Elem(), pos), a.keysOf(u.Key(), pos)
		}
	case *types.Struct:
		s.Kind, s.Object = Struct, a.objectOf(t, pos)
		a.checkEmbeddedNumber(t, pos)
		if isOpaque(u) {
			a.diags.Warnf(diag.OpaqueStruct, pos, "%s has no exported fields, so a caller can set nothing in it", TypeString(t))
		}
	}
	if s.Kind == Invalid {
		a.diags.Errorf(pos, "%s cannot be an argument%s", TypeString(t), useSchema)
	}
	return s
}

// keysOf returns the values of a map's key type, if it is an enum.
func (a *Analyzer) keysOf(key types.Type, pos token.Pos) []Value {
	s := a.shapeOf(key, pos)
	if s.Kind == Described {
		a.diags.Errorf(pos, `the schema %s would not be enforced on a map's keys; give the map's type a schema with "propertyNames", and use string for its keys`, s.Schema.file.Text)
	}
	return s.Enum
}

// isOpaque reports whether a struct has fields that hold something, and JSON sees none of them.
func isOpaque(s *types.Struct) bool {
	opaque := false
	for i := range s.NumFields() {
		field := s.Field(i)
		if field.Exported() || field.Embedded() || tagValue(s.Tag(i), "json") != "" { // checkSkippedFields reports the last
			return false
		}
		opaque = opaque || field.Name() != "_"
	}
	return opaque
}

func basicKind(basic *types.Basic) Kind {
	switch {
	case basic.Kind() == types.String:
		return String
	case basic.Kind() == types.Bool:
		return Bool
	case basic.Kind() == types.Float32:
		return Float32
	case basic.Kind() == types.Float64:
		return Float64
	case basic.Info()&types.IsInteger != 0:
		return Integer
	}
	return Invalid
}

func (a *Analyzer) objectOf(t types.Type, pos token.Pos) *Object {
	if known, ok := a.objects.At(t).(*Object); ok {
		return known
	}
	object := &Object{Name: a.NameOf(t)}
	a.checkSkippedFields(t, func(embedded *types.Var, _ *TypeSchema) {
		a.diags.Errorf(a.blame(embedded, pos), "the schema of the embedded %s would not be enforced; name it in a json tag, or write its rules as tags", embedded.Name())
	})
	for _, m := range a.membersOf(t) {
		if tagValue(m.tag, "jsonschema") != hiddenField {
			object.Fields = append(object.Fields, a.fieldOf(t, &m, a.blame(m.field(), pos)))
		}
	}
	eachField(t, func(embedded *types.Var, tag string, inlined bool) {
		if inlined {
			object = a.applyOptionalFields(&Shape{Kind: Struct, Object: object, typ: t}, tag, a.blame(embedded, pos)).Object
		}
	})
	a.objects.Set(t, object)
	return object
}

// NameOf returns the name by which generated code can refer to a type, or nil.
func (a *Analyzer) NameOf(t types.Type) *types.TypeName {
	if isRawMessage(t) {
		return nil // its name depends on the version of Go
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.TypeArgs() == nil && named.Obj().Exported() && a.program.Importable(named.Obj().Pkg()) {
		return named.Obj()
	}
	return nil
}

// blame returns where to report a field's problem: at the field if the user
// can change it, and else where its struct is used.
func (a *Analyzer) blame(field *types.Var, use token.Pos) token.Pos {
	if a.program.Owns(field.Pkg()) {
		return a.program.Pos(field)
	}
	return use
}

func (a *Analyzer) fieldOf(owner types.Type, m *member, pos token.Pos) *Field {
	tag := m.ourTag()
	f := &Field{Name: m.name, Pos: pos, Path: m.selectors(owner), Description: a.description(m, tag), member: m}
	f.Shape = a.applyOptionalFields(a.shapeOf(m.field().Type(), pos), tag, pos)
	if f.Path == nil {
		a.diags.Errorf(pos, "generated code cannot reach the field %s of %s through an unexported embedded type; export that type", m.field().Name(), TypeString(owner))
	}
	base := f.Shape.Base()
	if m.quoted() && !slices.Contains([]Kind{Text, JSON, Duration, Described}, base.Kind) {
		base.asString = true
		if base.Kind == String {
			base.Kind = Quoted
		}
	}
	a.applyTags(f, tag)

	if f.Default == "" && base.Kind == Described {
		f.Default = Value(base.Schema.root.Get("default").JSON())
	}
	f.setRequired(a.isRequired(f, tag))
	if a.program.Owns(m.field().Pkg()) {
		a.checkOtherTags(f, tag)
	}
	return f
}

func (f *Field) keepsNull() bool {
	switch s := f.Shape; s.Kind {
	case JSON:
		return f.Required || isRawMessage(s.typ)
	case Any:
		return f.Required
	case Described:
		return s.Schema.admits("null") == nil
	}
	return false
}

// takesAnyString reports whether "" and "null" may be values of the shape, as far as its type says.
func (s *Shape) takesAnyString() bool {
	switch s.Kind {
	case String, Bytes, Any, JSON:
		return true
	case Text:
		return types.Identical(s.typ.Underlying(), types.Typ[types.String])
	case Described:
		return s.Schema.admits(`""`) == nil || s.Schema.admits(`"null"`) == nil
	}
	return false
}

// fillsItself reports whether {} is a valid value of the object, and gives it a default.
func (o *Object) fillsItself() bool {
	return slices.ContainsFunc(o.Fields, func(f *Field) bool { return f.Default != "" }) &&
		!slices.ContainsFunc(o.Fields, func(f *Field) bool { return f.Required })
}

// description prefers the SDK's tag, which was written for a model, to a comment, which may not have been.
func (a *Analyzer) description(m *member, tag string) string {
	if tagged := taggedDescription(tag); tagged != "" {
		return tagged
	}
	return a.describe(m.field().Pkg(), a.program.FieldDoc(m.field()))
}
