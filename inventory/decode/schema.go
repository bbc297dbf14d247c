package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// A Schema is a JSON Schema, of 2020-12 or an earlier draft, for arguments or
// for one value among them. It is compiled when it is first needed, and is safe
// for concurrent use. Its refusals are worded as those of a generated decoder.
//
// It enforces every keyword, and the formats that a tag's "format" does.
type Schema struct {
	JSON string

	once       sync.Once
	root       *subschema
	hasHeaders bool
	err        error
	badDefault error
}

// Compile reports why the schema cannot be enforced: it is not JSON, a keyword
// holds what it cannot, Go cannot run a pattern, or a $ref leads nowhere, in a
// circle, or out of the schema. Nothing is fetched.
func (s *Schema) Compile() error {
	s.once.Do(func() {
		s.root, s.badDefault, s.err = compile(s.JSON)
		s.hasHeaders = strings.Contains(s.JSON, `"x-mcp-header"`)
	})
	return s.err
}

// CheckDefaults is like [Schema.Compile], and also reports a default that does
// not fit its own schema. Such a default is never applied.
func (s *Schema) CheckDefaults() error {
	if err := s.Compile(); err != nil {
		return err
	}
	return s.badDefault
}

// CheckValue is like [Schema.Check] for any JSON value.
func (s *Schema) CheckValue(text string) error {
	d := newDecoder(text)
	if x, ok := d.document(); ok && d.compiles(s) {
		(&validator{d: d}).require(s.root, x)
	}
	return d.Close()
}

// Check refuses arguments that do not fit the schema just as they are. It is
// for a handler that reads the text that was sent.
func (s *Schema) Check(arguments []byte) error {
	return s.withArguments(arguments, func(v *validator, x value) { v.require(s.root, x) })
}

// Normalize is like [Schema.Check], but first undoes what clients do to values,
// as a generated decoder does. It returns arguments that fit, without defaults.
func (s *Schema) Normalize(arguments []byte) (normal json.RawMessage, err error) {
	err = s.withArguments(arguments, func(v *validator, x value) {
		if x, ok := v.conform(s.root, x); ok {
			normal = json.RawMessage(x.Text())
		}
	})
	return normal, err
}

// Unmarshal is like [Schema.Normalize]. It then applies the schema's defaults,
// and stores the result in the value that into points to, by encoding/json's
// rules. That last step uses reflection.
func (s *Schema) Unmarshal(arguments []byte, into any) error {
	return s.withArguments(arguments, func(v *validator, x value) { v.store(s.root, x, into) })
}

func (s *Schema) withArguments(arguments []byte, use func(*validator, value)) error {
	if err := s.Compile(); err != nil {
		return fmt.Errorf("compiling the input schema: %w", err)
	}
	d := Open(arguments)
	d.literalObjects = s.hasHeaders
	d.expectObject()
	if x, ok := d.document(); ok {
		use(&validator{d: d}, x)
	}
	return d.Close()
}

// Read is like [Schema.Unmarshal] for the value that a decoder has come to.
//
//go:noinline
func (s *Schema) Read(d *Decoder, into any) {
	if !d.compiles(s) {
		return
	}
	if x, ok := d.document(); ok {
		(&validator{d: d}).store(s.root, x, into)
	}
}

func (d *Decoder) compiles(s *Schema) bool {
	if err := s.Compile(); err != nil {
		d.stop("has a schema that cannot be enforced: %v", err)
	}
	return !d.stopped
}

// Value checks one argument, which the schema describes, as a generated decoder
// checks a field. sent is its JSON text, or nil if it is absent. The result is
// the value, normalized and with its defaults, or nil if there is none.
func (s *Schema) Value(name string, sent []byte, required bool) (json.RawMessage, []Problem) {
	d := newDecoder(string(sent))
	d.descend()
	d.atKey(name)
	var result []byte
	if d.compiles(s) {
		result = (&validator{d: d}).argument(s.root, required && s.root.defaultJSON == "")
	}
	d.expectEnd()
	d.ascend()
	if refusal, refused := errors.AsType[*Error](d.Close()); refused {
		return nil, refusal.Problems
	}
	return result, nil
}

func (v *validator) argument(s *subschema, required bool) []byte {
	if v.d.in.Text != "" {
		x, ok := v.d.document()
		if !ok {
			return nil
		}
		if !v.leavesOut([]*subschema{s}, x, required) {
			x, ok := v.conform(s, x)
			if !ok {
				return nil
			}
			return v.completed(s, x)
		}
	}
	if required {
		v.d.report(isRequired)
	}
	if s.defaultJSON == "" {
		return nil
	}
	return []byte(s.defaultJSON)
}

// conform returns a value that fits, normalized if need be, or reports why there is none.
func (v *validator) conform(s *subschema, x value) (value, bool) {
	if v.fits(s, x) {
		return x, true
	}
	problems := len(v.d.problems)
	normal := v.normalized(s, x)
	if v.d.stopped || len(v.d.problems) > problems {
		return x, false
	}
	if string(normal) != x.Text() {
		mended, ok := v.d.documentOf(string(normal))
		if !ok {
			return x, false
		}
		x = mended
	}
	return x, v.require(s, x)
}
