package shape

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/invgen/invgen/internal/format"
	"github.com/invgen/invgen/internal/pattern"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/suggest"
)

// constrain applies one tag to a field.
func (f *Field) constrain(key, text string) (err error) {
	s := f.Shape.Base()
	switch key {
	case "minimum", "maximum":
		if !s.isAmount() {
			return s.onlyFor("numbers and durations")
		}
		return setBound(key, &s.Minimum, &s.Maximum, func() (Value, error) { return s.scalar(text) })
	case "minLength", "maxLength":
		if !s.isText() {
			return s.onlyFor("strings")
		}
		return setBound(key, &s.MinLength, &s.MaxLength, func() (Value, error) { return count(text) })
	case "minItems", "maxItems":
		if s.Kind != Slice {
			return s.onlyFor("slices")
		}
		return setBound(key, &s.MinItems, &s.MaxItems, func() (Value, error) { return count(text) })
	case "pattern":
		if !s.isText() {
			return s.onlyFor("strings")
		}
		if err = checkPattern(text, func(p string) string { return "pattern:" + strconv.Quote(p) }); err == nil {
			s.Pattern = text
		}
	case "format":
		return s.setFormat(text)
	case "enum":
		for s.Kind == Slice || s.Kind == Array {
			s = s.Elem.Base()
		}
		return s.restrict(text)
	case "default":
		f.Default, err = s.defaultValue(text)
	case "examples":
		f.examples, err = s.exampleValues(text)
	case "header":
		if kind := s.jsonType(); kind != "string" && kind != "integer" && kind != "boolean" {
			return s.onlyFor("strings, integers and booleans")
		}
		if !protocol.IsToken(text) {
			return errors.New("it is not a valid name for an HTTP header")
		}
		f.header = text
	}
	return err
}

// isText reports whether the shape can have a length and a pattern.
func (s *Shape) isText() bool { return s.Kind == String || s.Kind == Text }

// isAmount reports whether the shape can have a minimum and a maximum.
func (s *Shape) isAmount() bool {
	return !s.asString && slices.Contains([]Kind{Integer, Float32, Float64, Duration}, s.Kind)
}

func (s *Shape) onlyFor(what string) error {
	if s.Kind == Described {
		return fmt.Errorf("the schema %s alone says what a %s may be; say it there", s.Schema.file.Text, TypeString(s.typ))
	}
	if s.asString {
		return fmt.Errorf(`it applies only to %s, and the "string" option puts this %s in quotes`, what, TypeString(s.typ))
	}
	return fmt.Errorf("it applies only to %s, not to %s", what, TypeString(s.typ))
}

func setBound(key string, least, most *Value, parse func() (Value, error)) error {
	value, err := parse()
	if err != nil {
		return err
	}
	if strings.HasPrefix(key, "min") {
		*least = value
		return nil
	}
	if *least != "" && rational(value).Cmp(rational(*least)) < 0 {
		return fmt.Errorf("it is below the %s of %s, so no value would do", "min"+key[len("max"):], *least)
	}
	*most = value
	return nil
}

// rational returns the value of a number, or of a duration.
func rational(number Value) *big.Rat {
	if text, isString := number.Unquote(); isString {
		duration, _ := time.ParseDuration(text)
		return big.NewRat(int64(duration), 1)
	}
	r, _ := new(big.Rat).SetString(string(number))
	return r
}

func count(text string) (Value, error) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return "", errors.New("it must be a whole number, zero or more")
	}
	return Value(strconv.FormatUint(n, 10)), nil
}

// checkPattern reports a pattern that clients would refuse. asWritten spells another where this one stands.
func checkPattern(text string, asWritten func(string) string) error {
	if strings.Contains(text, "\b") {
		return errors.New(`here \b is a backspace; for a word boundary, write \\b`)
	}
	err := pattern.Check(text)
	if other, ok := errors.AsType[*pattern.Respelling](err); ok {
		return fmt.Errorf("%w; write %s", err, asWritten(other.Portable))
	}
	return err
}

// formats are those of JSON Schema and OpenAPI. Others are allowed, unless they look like a slip.
var formats = []string{
	"date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6",
	"uri", "uri-reference", "iri", "iri-reference", "uuid", "uri-template", "json-pointer", "relative-json-pointer", "regex",
	"url", "ulid", "cidr", "ip", "int32", "int64", "uint32", "uint64", "float", "double", "byte", "binary", "password",
}

func (s *Shape) setFormat(name string) error {
	_, enforced := format.Lookup(name)
	switch isNumber := s.Kind == Integer || s.Kind == Float32 || s.Kind == Float64; {
	case s.isText(), s.Kind == Time && name == format.DateTime:
	case isNumber && enforced:
		return s.onlyFor("strings")
	case !isNumber:
		return s.onlyFor("strings and numbers")
	}
	if name == "" {
		return errors.New("unknown format")
	}
	if hint := suggest.Hint(name, formats); hint != "" && !slices.Contains(formats, name) {
		return errors.New("unknown format" + hint)
	}
	s.Format = name
	return nil
}

// restrict applies an enum tag.
func (s *Shape) restrict(list string) error {
	switch s.Kind {
	case Invalid:
		return nil
	case String, Text, Integer, Float32, Float64, Duration:
	default:
		return s.onlyFor("strings and numbers, and slices of them")
	}
	var values []Value
	for text := range strings.SplitSeq(list, ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			return errors.New("it has an empty value")
		}
		value, err := s.scalar(text)
		if err == nil {
			err = s.admits(value)
		}
		if err != nil {
			return err
		}
		if slices.Contains(values, value) {
			return fmt.Errorf("it has %s twice", value)
		}
		values = append(values, value)
	}
	s.Enum = values
	return nil
}
