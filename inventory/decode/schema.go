package decode

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is a handwritten input schema. It is compiled when it is first
// needed, and enforced by jsonschema-go, which uses reflection.
type Schema struct {
	JSON string

	once     sync.Once
	resolved *jsonschema.Resolved
	err      error
}

// Compile reports why the schema cannot be enforced. It fetches nothing.
func (s *Schema) Compile() error {
	s.once.Do(func() {
		var schema jsonschema.Schema
		if s.err = json.Unmarshal([]byte(s.JSON), &schema); s.err == nil {
			s.resolved, s.err = schema.Resolve(nil)
		}
	})
	return s.err
}

// Value checks one argument, whose schema s is. sent is its JSON text, or nil
// if it is absent. The result is the value or its default, or nil for neither.
func (s *Schema) Value(name string, sent []byte, required bool) (json.RawMessage, []Problem) {
	if err := s.Compile(); err != nil {
		return nil, []Problem{{name, err.Error()}}
	}
	if sent == nil || string(sent) == "null" {
		sent = s.resolved.Schema().Default
	}
	if sent == nil && required {
		return nil, []Problem{{name, "is required"}}
	}
	if sent == nil {
		return nil, nil
	}
	var value any
	err := readValue(sent, &value, Any)
	if err == nil {
		err = s.resolved.Validate(value)
	}
	if err != nil {
		return nil, []Problem{{name, refusal(err).Problems[0].Message}}
	}
	return sent, nil
}

// Check refuses arguments that do not fit the schema.
func (s *Schema) Check(arguments []byte) error {
	_, err := s.validate(arguments)
	return err
}

// Unmarshal checks arguments, applies the schema's defaults, and stores the
// result in the value that v points to, by encoding/json's rules.
func (s *Schema) Unmarshal(arguments []byte, v any) error {
	object, err := s.validate(arguments)
	if err != nil {
		return err
	}
	if err := s.resolved.ApplyDefaults(&object); err != nil {
		return fmt.Errorf("applying defaults: %w", err)
	}
	// Encoding again also turns 42.0, which the schema calls an integer, into 42.
	normal, err := jsonv2.Marshal(object, exactly)
	if err == nil {
		err = jsonv2.Unmarshal(normal, v, exactly)
	}
	if err != nil {
		return refusal(err)
	}
	return nil
}

// exactly differs from encoding/json where that would let a value past the
// schema (a key in another case) or change it (a large number in an any).
var exactly = jsonv2.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	jsontext.EscapeForHTML(false),
	jsonv2.MatchCaseInsensitiveNames(false),
	jsonv2.WithMarshalers(jsonv2.MarshalFunc(func(n json.Number) ([]byte, error) { return []byte(n), nil })),
	jsonv2.WithUnmarshalers(jsonv2.JoinUnmarshalers(
		jsonv2.UnmarshalFunc(func(text []byte, v *any) error { return readValue(text, v, Any) }),
		jsonv2.UnmarshalFunc(func(text []byte, v *json.Number) error { return readValue(text, v, Number) }),
	)),
)

func readValue[T any](text []byte, v *T, read func(*Decoder, *T)) error {
	if string(text) == "null" {
		return nil
	}
	d := Open(text)
	read(d, v)
	return d.Close()
}

func (s *Schema) validate(arguments []byte) (map[string]any, error) {
	if s.Compile() != nil {
		return nil, fmt.Errorf("compiling the input schema: %w", s.err)
	}

	d := OpenLiteral(arguments)
	d.forSchema = true
	var object map[string]any
	for member := range Map(d, &object) {
		Any(d, member)
	}
	if err := d.Close(); err != nil {
		return nil, err
	}
	if err := s.resolved.Validate(object); err != nil {
		return nil, refusal(err)
	}
	return object, nil
}

// refusal words a library's error, which names only the first problem.
func refusal(err error) *Error {
	cause := strings.TrimPrefix(err.Error(), "validating root: ")
	return &Error{Problems: []Problem{{Message: clip(cause, 4*maxCauseLength)}}, Incomplete: true}
}
