package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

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
	if !d.forSchema {
		return json.Number(text)
	}
	number := parseDecimal(text)
	if max(number.exponent, -number.exponent) > MaxNumberLength { // the validator would write it out
		d.stop("is a number of more than %d digits when written out", MaxNumberLength)
	}
	if magnitude, fits := number.magnitude(); fits && number.exponent >= 0 { // an integer field takes only digits
		digits := strconv.FormatUint(magnitude, 10)
		if number.negative {
			digits = "-" + digits
		}
		return json.Number(digits)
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
