package decode

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// Any reads any JSON value as encoding/json does, and converts nothing: a
// number that a float64 would change is kept as a [json.Number].
func Any(d *Decoder, v *any) {
	switch kind := d.peek(); kind {
	case '{':
		var object map[string]any
		for member := range Map(d, &object) {
			Any(d, member)
		}
		*v = object
	case '[':
		var array []any
		for element := range Slice(d, &array) {
			Any(d, element)
		}
		*v = array
	case '"':
		text, _ := d.text()
		*v = string(text)
	case '0':
		if text, ok := d.number("a number"); ok {
			*v = d.openNumber(text)
		}
	case 't', 'f':
		d.token()
		*v = kind == 't'
	default:
		d.skip()
	}
}

func (d *Decoder) openNumber(text []byte) any {
	if f, exact := exactFloat(text); exact {
		return f
	}
	if exponent := parseDecimal(text).exponent; d.limitExponents && max(exponent, -exponent) > MaxNumberLength {
		d.stop("is a number of more than %d digits when written out", MaxNumberLength)
	}
	return json.Number(text)
}

// JSON reads any value with the value's own UnmarshalJSON, which gets the text
// as it was sent.
func JSON(d *Decoder, v json.Unmarshaler) {
	kind := d.peek()
	rest := bytes.TrimLeft(d.tokens.UnreadBuffer(), jsonSpace+":,")
	d.skip()
	if d.stopped {
		return
	}
	value := jsontext.Value(bytes.Clone(rest[:len(rest)-len(d.tokens.UnreadBuffer())]))
	if kind == '{' || kind == '[' {
		_, err := jsontext.NewDecoder(bytes.NewBuffer(value)).ReadValue()
		if repeat, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			d.report("has the key %s more than once", echo(repeat.JSONPointer.LastToken()))
			return
		}
	}
	d.check(v.UnmarshalJSON(value))
}
