package decode

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/suggest"
)

// A Field describes one member of a struct.
type Field struct {
	Name     string
	Required bool
	// KeepsNull is set if null is a value like any other, and not a way to leave the member out.
	KeepsNull bool
	// Default is JSON text that is read in place of an absent member.
	Default string
}

// Object reads an object with the given fields and no others. It yields the
// name of each field that has a value, which the loop's body must then read.
func (d *Decoder) Object(fields []Field) iter.Seq[string] {
	return func(yield func(string) bool) { d.object(fields, yield) }
}

// Empty reads an object into a struct that has no fields.
func Empty[T any](d *Decoder, _ *T) { d.object(nil, nil) }

// None refuses any arguments at all.
func None(arguments []byte) error {
	d := Open(arguments)
	d.object(nil, nil)
	return d.Close()
}

type presence uint8

const (
	absent presence = iota
	sentNull
	sent
)

func (d *Decoder) object(fields []Field, yield func(string) bool) {
	level, ok := d.begin('{')
	if !ok {
		return
	}
	seen := make([]presence, 0, 64)
	seen = append(seen, make([]presence, len(fields))...)
	for next := 0; d.more('}'); {
		key, ok := d.text()
		if !ok {
			break
		}
		i := findField(fields, key, next)
		if i < 0 {
			d.unknown(string(key), fields)
			continue
		}
		next = i + 1
		d.atKey(fields[i].Name)
		switch {
		case seen[i] != absent:
			d.repeated()
		case d.peek() == 'n' && !fields[i].KeepsNull:
			seen[i] = sentNull
			d.token()
		default:
			seen[i] = sent
			yield(fields[i].Name)
		}
	}
	for i := range fields {
		if seen[i] != sent {
			d.missing(&fields[i], yield)
		}
	}
	d.end(level)
}

// findField starts at the field that comes next in the schema, as callers mostly follow its order.
func findField(fields []Field, key []byte, next int) int {
	for n := range fields {
		i := next + n
		if i >= len(fields) {
			i -= len(fields)
		}
		if fields[i].Name == string(key) {
			return i
		}
	}
	return -1
}

func (d *Decoder) missing(field *Field, yield func(string) bool) {
	switch {
	case field.Default != "":
		d.atKey(field.Name)
		enter(d, field.Default)
		yield(field.Name)
		d.leave()
	case field.Required:
		d.atKey(field.Name)
		d.report("is required")
	}
}

func (d *Decoder) unknown(key string, fields []Field) {
	d.atKey(key)
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	switch hint := suggest.Hint(key, names); {
	case hint != "":
		d.report("is not a known name%s", hint)
	case len(names) > 0:
		d.report("is not a known name; the names are %s", strings.Join(names, ", "))
	default:
		d.report("is not a known name; this object takes none")
	}
	d.skip()
}

func (d *Decoder) repeated() {
	d.report("is given more than once")
	d.skip()
}

// Map reads an object into a new map. It yields a place for each value, which
// the loop's body must then read. If keys are given, no others are accepted.
func Map[M ~map[K]V, K ~string, V any](d *Decoder, m *M, keys ...K) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		level, ok := d.begin('{')
		if !ok {
			return
		}
		*m = M{}
		var value, zero V
		for d.more('}') {
			text, ok := d.text()
			if !ok {
				break
			}
			key := K(text)
			d.atKey(string(key))
			if _, seen := (*m)[key]; seen {
				d.repeated()
				continue
			}
			if len(keys) > 0 && !slices.Contains(keys, key) {
				d.report("is not a known key; the keys are %s", listValues(keys))
			}
			value = zero
			yield(&value)
			(*m)[key] = value
		}
		d.end(level)
	}
}

// Slice reads an array into a new slice. It yields a place for each element,
// which the loop's body must then read.
func Slice[S ~[]E, E any](d *Decoder, s *S) iter.Seq[*E] {
	return func(yield func(*E) bool) {
		level, ok := d.begin('[')
		if !ok {
			return
		}
		*s = S{}
		var zero E
		for i := 0; d.more(']'); i++ {
			if i == cap(*s) {
				*s = slices.Grow(*s, max(i, 4))
			}
			*s = append(*s, zero)
			d.atIndex(i)
			yield(&(*s)[i])
		}
		d.end(level)
	}
}

// Array is like [Slice] for an array of exactly len(elements).
func Array[E any](d *Decoder, elements []E) iter.Seq[*E] {
	return func(yield func(*E) bool) {
		level, ok := d.begin('[')
		if !ok {
			return
		}
		n := 0
		for ; d.more(']'); n++ {
			d.atIndex(n)
			if n < len(elements) {
				yield(&elements[n])
			} else {
				d.skip()
			}
		}
		d.end(level)
		if n != len(elements) {
			d.report("must have exactly %s, got %d", counted(len(elements), "item"), n)
		}
	}
}

// New returns *p, after it has pointed it at a zero value if it was nil.
func New[P ~*T, T any](p *P) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// begin opens an object or array, also one that was sent as JSON text, and
// returns the level to give to end.
func (d *Decoder) begin(want jsontext.Kind) (level int, ok bool) {
	level = d.level
	switch kind := d.peek(); kind {
	case want:
	case '"':
		text, _ := d.text()
		if trimmed := bytes.TrimLeft(text, jsonSpace); len(trimmed) == 0 || trimmed[0] != byte(want) || want == '{' && d.literalObjects {
			d.report("must be %s, got a string", kindName(want))
			return level, false
		}
		if !jsontext.Value(text).IsValid(allowDuplicates) {
			d.report("must be %s, got a string that is not valid JSON", kindName(want))
			return level, false
		}
		enter(d, text)
	default:
		d.mismatch(kindName(want), kind)
		return level, false
	}
	d.token()
	d.path = append(d.path, step{index: beforeMember})
	d.checkDepth(0)
	return level, true
}

// more reports whether a member follows, and consumes the closing token if not.
func (d *Decoder) more(closing jsontext.Kind) bool {
	d.path[len(d.path)-1].index = beforeMember
	if d.peek() == closing {
		d.token()
		return false
	}
	return !d.stopped
}

func (d *Decoder) end(level int) {
	d.path = d.path[:len(d.path)-1]
	if d.level > level {
		d.leave()
	}
	d.lastOK = !d.stopped
}

func (d *Decoder) atKey(key string) { d.path[len(d.path)-1] = step{key, inObject} }

func (d *Decoder) atIndex(i int) { d.path[len(d.path)-1] = step{index: i} }
