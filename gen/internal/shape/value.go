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
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/decode"
)

func quote(text string) Value {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return Value(quoted)
}

// Unquote returns the text of a string, and false for any other value.
func (v Value) Unquote() (string, bool) {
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
	misfit := fmt.Errorf("%q is not a value of type %s", text, TypeString(s.typ))
	switch s.Kind {
	case Bool:
		if trimmed != "true" && trimmed != "false" {
			return "", misfit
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
		return "", misfit
	case Float32, Float64, Number:
		f, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) || s.Kind == Float32 && math.Abs(f) > math.MaxFloat32 {
			return "", misfit
		}
		if s.Kind == Number && len(trimmed) <= decode.MaxNumberLength && jsontext.Value(trimmed).IsValid() {
			return Value(trimmed), nil
		}
		return Value(jsontext.Float(f).String()), nil
	case Time:
		if new(time.Time).UnmarshalText([]byte(text)) != nil {
			return "", fmt.Errorf("%q is not an RFC 3339 date and time", text)
		}
	case Bytes:
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			return "", fmt.Errorf("%q is not base64", text)
		}
	}
	return quote(text), nil
}

// defaultValue reads a default tag: JSON for a composite or open type, where a
// list may also be comma-separated, and plain text for the rest.
func (s *Shape) defaultValue(text string) (Value, error) {
	value, err := s.read(text)
	if err == nil {
		err = s.admits(value)
	}
	if err == nil && (s.Elem != nil || s.Object != nil) {
		err = s.checkScalars(jsontext.Value(value))
	}
	if err != nil {
		return "", err
	}
	return s.onWire(value), nil
}

// checkScalars finds what a schema lets by and a decoder does not, in a value
// that fits the schema: a number out of range, a bad date or bad base64.
func (s *Shape) checkScalars(value jsontext.Value) error {
	var (
		elements []json.RawMessage
		members  map[string]json.RawMessage
		errs     []error
	)
	switch s = s.Base(); s.Kind {
	case Slice, Array:
		_ = json.Unmarshal(value, &elements)
	case Map, Struct:
		_ = json.Unmarshal(value, &members)
	case Integer, Float32, Float64, Time, Bytes:
		text, isString := Value(value).Unquote()
		if !isString {
			text = string(value)
		}
		_, err := s.scalar(text)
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
		var texts, names []string
		for _, v := range s.Enum {
			name, _ := v.Unquote()
			texts, names = append(texts, string(v)), append(names, name)
		}
		hint := ""
		if text, isString := value.Unquote(); isString {
			hint = suggest.Hint(text, names)
		}
		return fmt.Errorf("%s is not in the enum %s%s", value, strings.Join(texts, ", "), hint)
	}
	switch {
	case s.Minimum != "" && rational(value).Cmp(rational(s.Minimum)) < 0:
		return fmt.Errorf("%s is below the minimum of %s", value, s.Minimum)
	case s.Maximum != "" && rational(value).Cmp(rational(s.Maximum)) > 0:
		return fmt.Errorf("%s is above the maximum of %s", value, s.Maximum)
	case s.Elem == nil && s.Object == nil && s.MinLength == "" && s.MaxLength == "" && s.Pattern == "":
		return nil
	}
	// For the rest, the shape's own schema is the judge.
	var w schemaWriter
	w.input(s, nil)
	schema := decode.Schema{JSON: `{"properties":{"v":` + string(w.text) + "}}"}
	arguments, _ := json.Marshal(map[string]json.RawMessage{"v": json.RawMessage(s.onWire(value))})
	if refusal, ok := errors.AsType[*decode.Error](schema.Check(arguments)); ok {
		return fmt.Errorf("%s does not fit the field: %s", value, validatorTrail.ReplaceAllString(refusal.Problems[0].Message, ""))
	}
	return nil
}

// validatorTrail is how jsonschema-go says where in a schema it was.
var validatorTrail = regexp.MustCompile(`^(validating \S+: )+`)
