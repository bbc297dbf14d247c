package shape

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/format"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/decode"
)

func quote(text string) Value { return Value(appendQuote(nil, text)) }

func appendQuote(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 is replaced
	return out
}

// Unquote returns the text of a string, and false for any other value.
func (v Value) Unquote() (string, bool) {
	if !strings.HasPrefix(string(v), `"`) {
		return "", false
	}
	text, err := jsontext.AppendUnquote(nil, string(v))
	return string(text), err == nil
}

var integerBits = map[types.BasicKind]int{
	types.Int8: 8, types.Int16: 16, types.Int32: 32, types.Uint8: 8, types.Uint16: 16, types.Uint32: 32,
}

// integerSize takes int to be 64 bits wide, so that output is the same on every machine.
func integerSize(t types.Type) (bits int, unsigned bool) {
	basic := t.Underlying().(*types.Basic)
	if bits = integerBits[basic.Kind()]; bits == 0 {
		bits = 64
	}
	return bits, basic.Info()&types.IsUnsigned != 0
}

// scalar reads the text of a tag as a value of the shape.
func (s *Shape) scalar(text string) (Value, error) {
	trimmed := strings.TrimSpace(text)
	misfit := func() error { return fmt.Errorf("%q is not a value of type %s", text, TypeString(s.typ)) }
	switch s.Kind {
	case Bool:
		if trimmed != "true" && trimmed != "false" {
			return "", misfit()
		}
		return Value(trimmed), nil
	case Integer:
		bits, unsigned := integerSize(s.typ)
		if n, err := strconv.ParseUint(trimmed, 10, bits); unsigned && err == nil {
			return Value(strconv.FormatUint(n, 10)), nil
		}
		if n, err := strconv.ParseInt(trimmed, 10, bits); !unsigned && err == nil {
			return Value(strconv.FormatInt(n, 10)), nil
		}
		return "", misfit()
	case Float32, Float64, Number:
		f, err := strconv.ParseFloat(trimmed, 64)
		overflows := s.Kind == Float32 && math.Abs(f) > math.MaxFloat32
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) || overflows {
			return "", misfit()
		}
		if s.Kind == Number && len(trimmed) <= decode.MaxNumberLength && jsontext.Value(trimmed).IsValid() {
			return Value(trimmed), nil
		}
		return Value(jsontext.Float(f).String()), nil
	case Time:
		if _, ok := format.ParseDateTime(text); !ok {
			return "", fmt.Errorf("%q is not an RFC 3339 date and time", text)
		}
	case Duration:
		duration, err := time.ParseDuration(trimmed)
		if err != nil {
			return "", fmt.Errorf(`%q is not a duration with a unit, such as "30s"`, text)
		}
		return durationValue(duration), nil
	case Bytes:
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			return "", fmt.Errorf("%q is not base64", text)
		}
	}
	return quote(text), nil
}

// durationValue gives each duration one spelling, without the zeros of "1h0m0s".
func durationValue(duration time.Duration) Value {
	text := duration.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return quote(text)
}

// durations returns numbers of nanoseconds as durations.
func durations(numbers []Value) (values []Value) {
	for _, number := range numbers {
		values = append(values, durationValue(time.Duration(rational(number).Num().Int64())))
	}
	return values
}

// exampleValues reads an examples tag: a JSON array of them, scalars with commas
// between, or else one, written as a default is.
func (s *Shape) exampleValues(text string) ([]Value, error) {
	texts := []string{text}
	list, err := schema.Parse([]byte(text))
	switch isScalar := s.Elem == nil && s.Object == nil && s.Kind != Described; {
	case err == nil && s.listsExamples(list):
		texts = nil
		for _, example := range list.Elements() {
			if example.Kind() == '"' && s.jsonType() == "string" {
				texts = append(texts, example.Text())
			} else {
				texts = append(texts, example.JSON())
			}
		}
	case isScalar && s.jsonType() != "":
		texts = strings.Split(text, ",")
		for i := range texts {
			texts[i] = strings.TrimSpace(texts[i])
		}
	}
	examples := make([]Value, len(texts))
	for i, text := range texts {
		if examples[i], err = s.defaultValue(text); err != nil {
			return nil, err
		}
	}
	return examples, nil
}

// listsExamples tells an array of examples from one example of an array.
func (s *Shape) listsExamples(list *schema.Node) bool {
	if len(list.Elements()) == 0 {
		return false
	}
	if s.Kind != Slice && s.Kind != Array {
		return true
	}
	return s.admits(Value(list.JSON())) != nil
}

// defaultValue reads a default tag: JSON for a composite or open type, where a
// list may also be comma-separated, and plain text for the rest.
func (s *Shape) defaultValue(text string) (Value, error) {
	value, err := s.read(text)
	if err == nil {
		err = s.admits(value)
	}
	isComposite := s.Elem != nil || s.Object != nil
	if err == nil && isComposite {
		err = s.checkScalars(jsontext.Value(value))
	}
	if err != nil {
		return "", err
	}
	return s.onWire(value), nil
}

// checkScalars finds what a schema lets by and a decoder does not, in a value
// that fits the schema: a number out of range, a bad duration or bad base64.
func (s *Shape) checkScalars(value jsontext.Value) error {
	var (
		elements []json.RawMessage
		members  map[string]json.RawMessage
		errs     []error
	)
	s = s.Base()
	switch s.Kind {
	case Slice, Array:
		_ = json.Unmarshal(value, &elements)
	case Map, Struct:
		_ = json.Unmarshal(value, &members)
	case Integer, Float32, Float64, Duration, Bytes:
		text, isString := Value(value).Unquote()
		if !isString {
			text = string(value)
		}
		scalar, err := s.scalar(text)
		if err == nil && s.Kind == Duration {
			err = s.admits(scalar)
		}
		return err
	}
	if s.Object != nil {
		for _, field := range s.Object.Fields {
			if member, ok := members[field.Name]; ok {
				errs = append(errs, field.Shape.checkScalars(jsontext.Value(member)))
			}
		}
		return cmp.Or(errs...)
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		elements = append(elements, members[key])
	}
	for _, element := range elements {
		errs = append(errs, s.Elem.checkScalars(jsontext.Value(element)))
	}
	return cmp.Or(errs...)
}

func (s *Shape) read(text string) (Value, error) {
	value := jsontext.Value(text)
	isJSON := value.IsValid() && value.Compact() == nil
	switch s.Kind {
	case Described:
		onlyAsText := s.Schema.admits(Value(value)) != nil && s.Schema.admits(quote(text)) == nil
		if !isJSON || onlyAsText {
			return quote(text), nil
		}
	case Any, JSON:
		if !isJSON {
			return quote(text), nil
		}
	case Slice, Array:
		if !strings.HasPrefix(strings.TrimSpace(text), "[") {
			return s.readList(text)
		}
		fallthrough
	case Map, Struct:
		if !isJSON {
			return "", errors.New("it is not valid JSON")
		}
	default:
		return s.scalar(text)
	}
	return Value(value), nil
}

func (s *Shape) readList(text string) (Value, error) {
	var elements []string
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		element, err := s.Elem.Base().read(strings.TrimSpace(part))
		if err != nil {
			return "", err
		}
		elements = append(elements, string(element))
	}
	return Value("[" + strings.Join(elements, ",") + "]"), nil
}

// onWire returns a value as a caller sends it.
func (s *Shape) onWire(value Value) Value {
	if s.asString {
		return quote(string(value))
	}
	return value
}

// admits checks a value against the shape's constraints.
func (s *Shape) admits(value Value) error {
	if s.Enum != nil && !slices.Contains(s.Enum, value) {
		var names []string
		for _, v := range s.Enum {
			name, _ := v.Unquote()
			names = append(names, name)
		}
		hint := ""
		if text, isString := value.Unquote(); isString {
			hint = suggest.Hint(text, names)
		}
		return fmt.Errorf("%s is not in the enum %s%s", value, join(s.Enum, ", "), hint)
	}
	switch {
	case s.Minimum != "" && rational(value).Cmp(rational(s.Minimum)) < 0:
		return fmt.Errorf("%s is below the minimum of %s", value, s.Minimum)
	case s.Maximum != "" && rational(value).Cmp(rational(s.Maximum)) > 0:
		return fmt.Errorf("%s is above the maximum of %s", value, s.Maximum)
	}
	hasContents := s.Elem != nil || s.Object != nil || s.Schema != nil
	limitsText := s.MinLength != "" || s.MaxLength != "" || s.Pattern != "" || s.Format != ""
	if !hasContents && !limitsText {
		return nil
	}
	// For the rest, the shape's own schema is the judge.
	w := inputWriter{exact: true}
	w.root(s)
	if refusal, ok := errors.AsType[*decode.Error]((&decode.Schema{JSON: string(w.text)}).CheckValue(string(s.onWire(value)))); ok {
		problem := refusal.Problems[0]
		return fmt.Errorf("%s does not fit the field: %s %s", value, cmp.Or(problem.Path, "it"), problem.Message)
	}
	return nil
}
