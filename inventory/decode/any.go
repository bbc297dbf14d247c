package decode

import "encoding/json"

// Any reads any JSON value as encoding/json does, and converts nothing: a
// number that a float64 would change is kept as a [json.Number].
//
//go:noinline
func Any(d *Decoder, v *any) {
	switch kind := d.peek(); kind {
	case '{':
		var object map[string]any
		for members := Map(d, &object); members.Next(); {
			Any(d, &members.Value)
		}
		*v = object
	case '[':
		var array []any
		for Slice(d, &array); d.Next(); {
			Any(d, Append(&array))
		}
		*v = array
	case '"':
		text, _ := d.quoted()
		*v = d.keepable(text)
	case '0':
		text, _ := d.bareNumber()
		if f, exact := exactFloat(text); exact {
			*v = f
		} else {
			*v = json.Number(d.keepable(text))
		}
	case 't', 'f':
		*v = d.bool()
	default:
		d.skip()
	}
}

// JSON reads any value with the value's own UnmarshalJSON, which gets the text
// as it was sent.
//
//go:noinline
func JSON(d *Decoder, v json.Unmarshaler) {
	if x, ok := d.document(); ok {
		d.reportError(v.UnmarshalJSON([]byte(x.Text())))
	}
}
