package decode

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
)

// A Field describes one member of a struct.
type Field struct {
	// Name needs no escapes in JSON.
	Name     string
	Required bool
	Keeps    Keeps
	// Default is JSON text that is read in place of an absent member.
	Default string
	Rules   *Rules
}

// Keeps says which of null, "null" and "" a field takes as a value. Clients
// send each of them for a field that they mean to leave out.
type Keeps uint8

// A field keeps none of them, unless it says so.
const (
	// KeepsStrings keeps "null", and keeps "" if the field's rules allow that.
	KeepsStrings Keeps = 1 << iota
	// KeepsNull keeps null.
	KeepsNull
)

// A presence is what an object has said of one field so far.
type presence uint8

const (
	absent  presence = iota
	leftOut          // it came with a value that means none; see [Keeps]
	sent
)

// Object opens an object with the given fields and no others. [Decoder.Next]
// then stops at each field that has a value or a default.
//
//go:noinline
func (d *Decoder) Object(fields []Field) {
	if c := d.begin('{', sentFields); c.phase != ended {
		c.fields = fields
		d.seen = append(d.seen, make([]presence, len(fields))...)
	}
}

// Field returns the index of the field that [Decoder.Next] has stopped at. A
// switch on that compiles in half the time of one on its name.
//
//go:noinline
func (d *Decoder) Field() int { return d.innermost().next - 1 }

// Empty reads an object into a struct that has no fields.
//
//go:noinline
func Empty[T any](d *Decoder, _ *T) {
	d.Object(nil)
	d.Next()
}

func (d *Decoder) nextSentField(c *container) bool {
	seen := d.seen[len(d.seen)-len(c.fields):]
	for ; d.hasMember(c); d.skip() {
		switch i, isKnown := d.fieldName(c); {
		case !isKnown:
		case seen[i] != absent:
			d.reportRepeated()
		case d.leavesOut(&c.fields[i]):
			seen[i] = leftOut
		default:
			seen[i], c.next, d.rules = sent, i+1, c.fields[i].Rules
			return true
		}
	}
	c.phase, c.next = otherFields, 0
	return false
}

func (d *Decoder) hasMember(c *container) bool {
	d.betweenMembers()
	more := d.more(c.read, '}')
	c.read++
	return more
}

// fieldName consumes a member's name, and returns the index of its field or reports that it has none.
func (d *Decoder) fieldName(c *container) (i int, isKnown bool) {
	// Callers mostly follow the schema's order.
	if c.next < len(c.fields) && d.in.AcceptKey(c.fields[c.next].Name) {
		d.atKey(c.fields[c.next].Name)
		return c.next, true
	}
	key, ok := d.key()
	if !ok {
		return 0, false
	}
	if i = findField(c.fields, key, c.next); i < 0 {
		d.reportUnknown(key, fieldNames(c.fields))
	}
	return i, i >= 0
}

func (d *Decoder) key() (string, bool) {
	key, _, err := d.in.Key()
	if !d.goesOn(err) {
		return "", false
	}
	d.atKey(key)
	return key, true
}

// findField starts at the field that comes next in the schema.
func findField(fields []Field, key string, next int) int {
	for n := range fields {
		i := next + n
		if i >= len(fields) {
			i -= len(fields)
		}
		if fields[i].Name == key {
			return i
		}
	}
	return -1
}

// leavesOut reports whether the next value only says that a field has none. Some
// clients cannot omit an argument, and send "milestone": null, "" or "null".
func (d *Decoder) leavesOut(field *Field) bool {
	first, keepsStrings := d.in.Ahead(), field.Keeps&KeepsStrings != 0
	switch rest := d.in.Text[d.in.At:]; {
	case first == 'n':
		return field.Keeps&KeepsNull == 0
	case first != '"' || field.Required:
		return false
	case strings.HasPrefix(rest, `""`):
		return !keepsStrings || field.Rules.faultInText("") != ""
	default:
		return !keepsStrings && strings.HasPrefix(rest, `"null"`)
	}
}

// nextDefault moves to the default of the next field that was not sent, and reports those that had to be.
func (d *Decoder) nextDefault(c *container) bool {
	seen := d.seen[len(d.seen)-len(c.fields):]
	for i := c.next; i < len(c.fields); i++ {
		switch field := &c.fields[i]; {
		case seen[i] == sent:
		case field.Default != "":
			if c.outside.Text == "" {
				c.outside = d.in
			}
			d.in, d.rules, c.next = cursor{Text: field.Default}, field.Rules, i+1
			d.atKey(field.Name)
			return true
		case field.Required:
			d.atKey(field.Name)
			d.report(isRequired)
			if len(d.path) == 1 {
				d.absent = append(d.absent, field.Name)
			}
		}
	}
	return false
}

func fieldNames(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

func (d *Decoder) reportUnknown(key string, names []string) {
	switch hint := suggest.Hint(key, names); {
	case hint != "":
		d.report(unknownName+"%s", hint)
	case len(names) > 0:
		d.report(unknownName+"; the names are %s", strings.Join(names, ", "))
	default:
		d.report(unknownName + "; this object takes none")
	}
}

func (d *Decoder) reportRepeated() { d.report("is given more than once") }

// Entries reads an object into a map.
type Entries[M ~map[K]V, K ~string, V any] struct {
	// Value is where to read the entry that [Entries.Next] has stopped at.
	Value V

	d       *Decoder
	m       M
	key     K
	pending bool // Value is yet to be stored
}

// Map opens an object, and points m at a new map for its entries.
//
//go:noinline
func Map[M ~map[K]V, K ~string, V any](d *Decoder, m *M) *Entries[M, K, V] {
	d.begin('{', entries)
	*m = M{}
	return &Entries[M, K, V]{d: d, m: *m}
}

// Next is like [Decoder.Next], and stores the value that was read last.
//
//go:noinline
func (e *Entries[M, K, V]) Next() bool {
	if e.pending {
		e.m[e.key] = e.Value
	}
	for {
		key, ok := e.d.nextEntry()
		if !ok {
			return false
		}
		if _, repeated := e.m[K(key)]; !repeated {
			var zero V
			e.Value, e.key, e.pending = zero, K(key), true
			return true
		}
		e.d.reportRepeated()
		e.d.skip()
	}
}

func (d *Decoder) nextEntry() (key string, ok bool) {
	c := d.innermost()
	if c.phase == entries && d.hasMember(c) {
		key, ok = d.key()
	}
	if !ok {
		d.end()
		return "", false
	}
	rules := c.rules.orNone()
	if rules.Keys != nil && !slices.Contains(rules.Keys, key) {
		d.report("is not a known key; the keys are %s", listStrings(rules.Keys))
	}
	d.rules = rules.Items
	return d.keepable(key), true
}
