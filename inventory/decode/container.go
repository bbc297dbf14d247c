package decode

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A container is an object or array that is being read.
type container struct {
	phase phase
	rules *Rules
	read  int // members so far

	fields []Field // of a struct
	next   int     // the field after the one that is being read

	// outside is where to go on afterwards, if the cursor has moved to other text.
	// It moves into a field's default, and into a container that was sent in a
	// string, as in {"labels": "[\"bug\"]"}. The generated code reads both as it
	// reads any value, so they get the same conversions and checks.
	outside cursor
}

// A phase says what a container's next member is.
type phase uint8

const (
	ended       phase = iota
	sentFields        // of a struct
	otherFields       // those of a struct that were not sent
	entries           // of a map
	items             // of a slice
	fixedItems        // of an array
	onlyItem          // a value that was sent in place of a list of it
)

// Next moves to the next member of the innermost open object or array, which
// must then be read. After the last one it closes that and returns false.
//
//go:noinline
func (d *Decoder) Next() bool {
	c := d.innermost()
	found := false
	switch c.phase {
	case sentFields:
		found = d.nextSentField(c) || d.nextDefault(c)
	case otherFields:
		found = d.nextDefault(c)
	case items, fixedItems, onlyItem:
		found = d.nextItem(c)
	}
	if !found {
		d.end()
	}
	return found
}

// begin opens an object or array, also one that was sent as JSON text. If the
// value is neither, the container has no members.
func (d *Decoder) begin(want jsontext.Kind, first phase) *container {
	switch kind := d.peek(); kind {
	case want:
		d.in.At++
		return d.push(first)
	case '"':
		if text, _ := d.quoted(); d.checkWrapped(text, want) {
			c := d.push(first)
			c.outside, d.in = d.in, cursor{Text: text}
			d.in.Accept(byte(want))
			return c
		}
	default:
		d.mismatch(kindName(want), kind)
	}
	return d.push(ended)
}

// checkWrapped reports whether a string may be read as the object or array that it holds, and else refuses it.
func (d *Decoder) checkWrapped(text string, want jsontext.Kind) bool {
	mustBeLiteral := want == '{' && d.literalObjects
	switch {
	case mustBeLiteral || !startsAs(text, want):
		d.report("must be %s, got a string", kindName(want))
	case !isJSON(text):
		d.report("must be %s, got a string that is not valid JSON", kindName(want))
	default:
		return true
	}
	return false
}

func startsAs(text string, kind jsontext.Kind) bool {
	return strings.HasPrefix(strings.TrimLeft(text, jsonSpace), string(rune(kind)))
}

// isJSON lets a repeated key by, so that it is reported beside other problems.
func isJSON(text string) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true))
}

func (d *Decoder) push(first phase) *container {
	d.containers = append(d.containers, container{phase: first, rules: d.rules})
	d.descend()
	d.checkDepth()
	return d.innermost()
}

func (d *Decoder) innermost() *container { return &d.containers[len(d.containers)-1] }

func (d *Decoder) end() {
	c := d.innermost()
	if c.outside.Text != "" {
		d.in, c.outside = c.outside, cursor{} // a decoder in the pool holds no caller's text
	}
	d.seen = d.seen[:len(d.seen)-len(c.fields)]
	d.containers = d.containers[:len(d.containers)-1]
	d.ascend()
}
