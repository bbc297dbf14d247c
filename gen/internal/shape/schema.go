package shape

import (
	"go/token"
	"strconv"
	"strings"

	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/internal/format"
	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/inventory/decode"
)

// The input schemas of a handler that takes no arguments, and of one that reads them itself.
const (
	NoArguments  = `{"type":"object","properties":{},"additionalProperties":false}`
	AnyArguments = `{"type":"object","properties":{}}`
)

// A schemaWriter writes compact JSON with members in the order given.
type schemaWriter struct{ text []byte }

// An inputWriter writes the schema of arguments.
type inputWriter struct {
	schemaWriter
	// exact is set to use the keywords that some clients refuse, which descriptions otherwise stand in for.
	exact bool
	// deepest is the most objects and arrays that the arguments have inside one another.
	depth, deepest int
	// described are the types whose own schemas have been written.
	described []*TypeSchema
}

func (w *schemaWriter) open()  { w.text = append(w.text, '{') }
func (w *schemaWriter) close() { w.text = append(w.text, '}') }

func (w *schemaWriter) key(name string) {
	w.text = append(appendQuote(jsontoken.Separate(w.text), name), ':')
}

// member writes a member, unless its value is empty.
func (w *schemaWriter) member(name string, value Value) {
	if value != "" {
		w.key(name)
		w.text = append(w.text, value...)
	}
}

func (w *schemaWriter) stringMember(name, text string) {
	if text != "" {
		w.key(name)
		w.text = appendQuote(w.text, text)
	}
}

func array(values []Value) Value {
	if len(values) == 0 {
		return ""
	}
	return Value("[" + join(values, ",") + "]")
}

func join(values []Value, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, separator)
}

// InputSchema returns the schema of arguments that are declared at pos.
func (a *Analyzer) InputSchema(s *Shape, pos token.Pos) string {
	if kind := s.Base().Kind; kind != Struct && kind != Map && kind != Described {
		return AnyArguments
	}
	var w inputWriter
	w.root(s)
	switch {
	case len(w.text) > directive.MaxSchemaBytes:
		a.diags.Errorf(pos, "the schema of %s is larger than %d KiB%s", TypeString(s.typ), directive.MaxSchemaBytes>>10, useSchema)
	case w.deepest > decode.MaxDepth:
		a.diags.Errorf(pos, "%s is nested more than %d levels deep, so no call would be accepted", TypeString(s.typ), decode.MaxDepth)
	default:
		a.checkHeaders(s, true, map[string]*Field{})
		a.checkOldTags(s)
	}
	return string(w.text)
}

// jsonType returns the shape's one "type", or nothing if it takes any value.
func (s *Shape) jsonType() string {
	if s.asString {
		return "string"
	}
	switch s.Kind {
	case String, Bytes, Time, Duration, Text:
		return "string"
	case Bool:
		return "boolean"
	case Integer:
		return "integer"
	case Float32, Float64, Number:
		return "number"
	case Slice, Array:
		return "array"
	case Map, Struct:
		return "object"
	}
	return ""
}

// quotedPatterns says what encoding/json's "string" option puts in the string.
var quotedPatterns = map[Kind]string{
	Quoted:  `^".*"$`,
	Bool:    `^(true|false)$`,
	Integer: `^-?(0|[1-9][0-9]*)$`,
	Float32: quotedNumber, Float64: quotedNumber, Number: quotedNumber,
}

const quotedNumber = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`

func (w *inputWriter) root(s *Shape) {
	w.open()
	w.members(s.Base(), &Field{})
	w.definitions()
	w.close()
}

// input writes the schema of a shape, which belongs to a field or to an empty one.
func (w *inputWriter) input(s *Shape, field *Field) {
	w.open()
	if len(w.text) <= directive.MaxSchemaBytes {
		w.members(s.Base(), field)
	}
	w.close()
}

func (w *inputWriter) members(s *Shape, field *Field) {
	if s.Kind == Described {
		w.inline(s.Schema, field)
		return
	}
	w.stringMember("type", s.jsonType())
	w.stringMember("description", withNote(field.Description, s.note()))
	if s.Elem != nil || s.Object != nil {
		w.depth++
		w.deepest = max(w.deepest, w.depth)
		w.contents(s)
		w.depth--
	}
	w.rules(s)
	if !field.implicit {
		w.member("default", field.Default)
	}
	w.member("examples", array(field.examples))
	w.stringMember(headerKeyword, field.header)
}

// FullDescription returns a field's description as its schema has it.
func (f *Field) FullDescription() string { return withNote(f.Description, f.Shape.Base().note()) }

const base64Note = "Base64-encoded."

// note says in words what a schema cannot, or not with keywords that every client takes.
func (s *Shape) note() string {
	switch {
	case s.Kind == Bytes:
		return base64Note
	case s.Keys != nil:
		return "The keys are among " + join(s.Keys, ", ") + "."
	case s.Kind != Duration || s.Enum != nil:
		return ""
	}
	note := `A duration with a unit, such as "30s" or "1h30m"`
	if s.Minimum != "" {
		note += "; at least " + string(s.Minimum)
	}
	if s.Maximum != "" {
		note += "; at most " + string(s.Maximum)
	}
	return note + "."
}

func withNote(description, note string) string {
	switch {
	case description == "" || note == "":
		return description + note
	case strings.ContainsAny(description[len(description)-1:], ".!?"):
		return description + " " + note
	}
	return description + ". " + note
}

func (w *inputWriter) contents(s *Shape) {
	switch s.Kind {
	case Slice, Array:
		w.key("items")
		w.input(s.Elem, &Field{})
	case Map:
		w.member("properties", "{}")
		if s.Keys != nil && w.exact {
			w.member("propertyNames", `{"enum":`+array(s.Keys)+"}")
		}
		w.key("additionalProperties")
		w.input(s.Elem, &Field{})
	case Struct:
		var required []Value
		w.key("properties")
		w.open()
		for _, field := range s.Object.Fields {
			w.key(field.Name)
			w.input(field.Shape, field)
			if field.Required {
				required = append(required, quote(field.Name))
			}
		}
		w.close()
		w.member("required", array(required))
		w.member("additionalProperties", "false")
	}
}

func (w *inputWriter) rules(s *Shape) {
	rules := s.Rules
	switch {
	case s.asString:
		rules.Pattern, rules.Enum = quotedPatterns[s.Kind], nil
		for _, value := range s.Enum {
			rules.Enum = append(rules.Enum, s.onWire(value))
		}
	case s.Kind == Integer && s.Enum == nil:
		s.addTypeBounds(&rules)
	case s.Kind == Duration:
		rules.Minimum, rules.Maximum = "", "" // these keywords take numbers
	case s.Kind == Bytes && w.exact:
		w.stringMember("contentEncoding", "base64")
	case s.Kind == Time:
		rules.Format = format.DateTime
	}
	w.member("enum", array(rules.Enum))
	w.member("minimum", rules.Minimum)
	w.member("maximum", rules.Maximum)
	w.member("minLength", rules.MinLength)
	w.member("maxLength", rules.MaxLength)
	w.member("minItems", rules.MinItems)
	w.member("maxItems", rules.MaxItems)
	w.stringMember("pattern", rules.Pattern)
	w.stringMember("format", rules.Format)
}

// addTypeBounds states the range of a narrow or unsigned integer. That of a
// 64-bit one would only cost tokens, and JavaScript could not hold it.
func (s *Shape) addTypeBounds(rules *Rules) {
	bits, unsigned := integerSize(s.typ)
	least, most := int64(-1)<<(bits-1), int64(1)<<(bits-1)-1
	if unsigned {
		least, most = 0, 2*most+1
	}
	hasMinimum := unsigned || bits < 64
	if rules.Minimum == "" && hasMinimum {
		rules.Minimum = Value(strconv.FormatInt(least, 10))
	}
	if rules.Maximum == "" && bits < 64 {
		rules.Maximum = Value(strconv.FormatInt(most, 10))
	}
}
