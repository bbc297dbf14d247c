package decode

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// String reads a string.
func String[T ~string](d *Decoder, v *T) {
	if text, ok := d.string("a string"); ok {
		*v = T(text)
	}
}

// Quoted reads a string that holds a JSON string, as encoding/json's "string"
// option writes one.
func Quoted[T ~string](d *Decoder, v *T) {
	text, ok := d.string("a string")
	if !ok {
		return
	}
	inner, err := jsontext.AppendUnquote(nil, text)
	if err != nil {
		d.report("must hold a JSON string, quotes included, got %s", echo(string(text)))
		return
	}
	*v = T(inner)
}

// Bool reads true or false, bare or in a string.
func Bool[T ~bool](d *Decoder, v *T) {
	switch kind := d.peek(); kind {
	case 't', 'f':
		d.token()
		*v, d.lastOK = kind == 't', true
	case '"':
		text, _ := d.string("a boolean")
		word := string(bytes.TrimSpace(text))
		if word != "true" && word != "false" {
			d.report("must be a boolean, got %s", echo(string(text)))
		}
		*v = word == "true"
	default:
		d.mismatch("a boolean", kind)
	}
}

// Bytes reads a string of standard base64.
func Bytes[T ~[]byte](d *Decoder, v *T) {
	text, ok := d.string("a base64 string")
	if !ok {
		return
	}
	decoded, err := base64.StdEncoding.AppendDecode([]byte{}, text)
	if err != nil {
		d.report("must be a base64 string: %v", err)
	}
	*v = decoded
}

// Time reads an RFC 3339 date and time.
func Time(d *Decoder, v *time.Time) {
	const want = "an RFC 3339 date and time such as 2030-01-31T15:04:05Z"
	if text, ok := d.string(want); ok && v.UnmarshalText(text) != nil {
		d.report("must be %s, got %s", want, echo(string(text)))
	}
}

// Text reads a string with the value's own UnmarshalText, and returns the string.
func Text(d *Decoder, v encoding.TextUnmarshaler) string {
	text, ok := d.string("a string")
	if ok {
		d.check(v.UnmarshalText(bytes.Clone(text)))
	}
	return string(text)
}

func (d *Decoder) string(want string) ([]byte, bool) {
	if kind := d.peek(); kind != '"' {
		d.mismatch(want, kind)
		return nil, false
	}
	text, ok := d.text()
	d.lastOK = ok
	return text, ok
}

// check reports the error of code that is not ours.
func (d *Decoder) check(err error) {
	if err != nil {
		d.report("%s", clip(err.Error(), maxCauseLength))
	}
}
