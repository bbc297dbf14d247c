package decode

import (
	"cmp"
	"encoding"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/format"
	"github.com/invgen/invgen/internal/jsontoken"
)

// String reads a string, or the digits of a whole number.
//
//go:noinline
func String[T ~string](d *Decoder, v *T) {
	text, _ := d.checkedString()
	// An enum's own string needs no copy to be kept.
	enum := d.rules.orNone().Enum
	if i := slices.Index(enum, text); i >= 0 {
		*v = T(enum[i])
		return
	}
	*v = T(d.keepable(text))
}

// Text reads what [String] does, with the value's own UnmarshalText.
//
//go:noinline
func Text(d *Decoder, v encoding.TextUnmarshaler) {
	text, ok := d.checkedString()
	if !ok {
		return
	}
	if d.rules.orNone().Format == format.DateTime {
		text = strings.ToUpper(text) // package time takes no t or z
	}
	d.reportError(v.UnmarshalText([]byte(text)))
}

func (d *Decoder) checkedString() (text string, ok bool) {
	switch kind := d.peek(); kind {
	case '"':
		text, ok = d.quoted()
	case '0':
		text, ok = d.bareNumber()
		ok = ok && d.reportFault(faultInDigits(text))
	default:
		d.mismatch("a string", kind)
	}
	return text, ok && d.reportFault(d.rules.faultInText(text))
}

// maxExactInteger is the largest integer that no other is rounded to as a float64.
const maxExactInteger = "9007199254740991"

// faultInDigits checks a number that was sent for a string. Clients turn "40123"
// into 40123, which can be undone, but also "1.10" into 1.1, which cannot.
func faultInDigits(number string) fault {
	digits := strings.TrimPrefix(number, "-")
	if jsontoken.IsDigits(digits) && compareNumbers(digits, maxExactInteger) <= 0 {
		return ""
	}
	return faultf("must be a string, got the number %s, which may have been changed on its way; send it in quotes", excerpt(number))
}

// Quoted reads a string that holds a JSON string, as encoding/json's "string"
// option writes one.
//
//go:noinline
func Quoted[T ~string](d *Decoder, v *T) {
	text, ok := d.string("a string")
	if !ok {
		return
	}
	inner, err := jsontext.AppendUnquote(nil, text)
	if err != nil {
		d.report("must hold a JSON string, quotes included, got %s", quoteExcerpt(text))
		return
	}
	d.reportFault(d.rules.faultInText(string(inner)))
	*v = T(inner)
}

// Bool reads true or false, bare or in a string.
//
//go:noinline
func Bool[T ~bool](d *Decoder, v *T) { *v = T(d.bool()) }

func (d *Decoder) bool() bool {
	if kind := d.peek(); kind == 't' || kind == 'f' {
		d.goesOn(d.in.Word(kind))
		return kind == 't'
	}
	text, ok := d.string("a boolean")
	word, isBool := boolIn(text)
	if ok && !isBool {
		d.reportFault(mustBe("a boolean", quoteExcerpt(text)))
	}
	return word == "true"
}

// boolIn returns the boolean that a string holds, as JSON text.
func boolIn(text string) (string, bool) {
	word := strings.Trim(text, jsonSpace)
	return word, word == "true" || word == "false"
}

// Bytes reads a string of standard base64.
//
//go:noinline
func Bytes[T ~[]byte](d *Decoder, v *T) {
	text, ok := d.string("a base64 string")
	if !ok {
		return
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		d.report("must be a base64 string: %v", err)
	}
	*v = decoded
}

// Time reads an RFC 3339 date and time.
//
//go:noinline
func Time(d *Decoder, v *time.Time) {
	text, ok := d.string(format.WantDateTime)
	if !ok {
		return
	}
	*v, ok = format.ParseDateTime(text)
	if !ok {
		d.reportFault(mustBe(format.WantDateTime, quoteExcerpt(text)))
	}
}

// Duration reads a string such as "1m30s". It refuses a number, whose unit would be a guess.
//
//go:noinline
func Duration[T ~int64](d *Decoder, v *T) { *v = T(d.duration()) }

func (d *Decoder) duration() time.Duration {
	const want = `a duration with a unit, such as "30s" or "1h30m"`
	text, ok := d.string(want)
	if !ok {
		return 0
	}
	text = strings.Trim(text, jsonSpace)
	duration, err := time.ParseDuration(text)
	if err != nil {
		d.reportFault(mustBe(want, quoteExcerpt(text)))
	} else {
		d.reportFault(d.rules.faultInAmount(text, compareDurations))
	}
	return duration
}

// compareDurations takes valid durations.
func compareDurations(a, b string) int {
	x, _ := time.ParseDuration(a)
	y, _ := time.ParseDuration(b)
	return cmp.Compare(x, y)
}

func (d *Decoder) string(want string) (string, bool) {
	if kind := d.peek(); kind != '"' {
		d.mismatch(want, kind)
		return "", false
	}
	return d.quoted()
}

// reportError reports the error, if any, of code that is not ours.
func (d *Decoder) reportError(err error) {
	if err != nil {
		d.report("%s", clip(err.Error(), maxCauseLength))
	}
}
