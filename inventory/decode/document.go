package decode

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/decimal"
	"github.com/invgen/invgen/internal/schema"
)

// A document is a valid JSON value without repeated keys, indexed so that a
// schema can look at its parts again and again. A tree of Go values would take
// a hundred times the memory of the text.
type document struct {
	text  string
	parts []part // each value and each name, in the order of the text
}

type part struct {
	start, end int32
	after      int32 // the first part that is not inside this one
}

// document consumes one value.
func (d *Decoder) document() (*document, bool) {
	text, parts := d.raw()
	if len(text) > math.MaxInt32 {
		d.stop("is longer than 2 GiB")
	}
	if d.stopped {
		return nil, false
	}
	doc := &document{text, make([]part, 0, parts)}
	outside, known := d.cursor, len(d.problems)
	d.cursor = cursor{text: text}
	d.index(doc)
	d.cursor = outside
	return doc, len(d.problems) == known && !d.stopped
}

// documentOf reads text that stands in for the value at the decoder's path.
func (d *Decoder) documentOf(text string) (*document, bool) {
	outside := d.cursor
	d.cursor = cursor{text: text}
	doc, ok := d.document()
	d.cursor = outside
	return doc, ok
}

func (d *Decoder) index(doc *document) {
	kind := d.peek()
	i := len(doc.parts)
	doc.parts = append(doc.parts, part{start: int32(d.at)})
	if kind == '{' || kind == '[' {
		d.indexMembers(doc, kind)
	} else {
		d.skip()
	}
	doc.parts[i].end, doc.parts[i].after = int32(d.at), int32(len(doc.parts))
}

func (d *Decoder) indexMembers(doc *document, kind jsontext.Kind) {
	var keys keySet
	d.at++
	d.descend()
	for read := 0; d.more(read, closingOf(kind)); read++ {
		d.atIndex(read)
		if kind == '{' {
			d.index(doc)
			key := value{doc, len(doc.parts) - 1}.string()
			if d.atKey(key); !keys.add(key) {
				d.reportRepeated()
			}
			d.accept(':')
		}
		d.index(doc)
	}
	d.ascend()
}

// A keySet needs no memory of its own for the few keys that most objects have.
type keySet struct {
	few  [8]string
	used int
	more map[string]bool
}

// add reports whether the key is new.
func (s *keySet) add(key string) bool {
	switch {
	case slices.Contains(s.few[:s.used], key) || s.more[key]:
		return false
	case s.used < len(s.few):
		s.few[s.used] = key
		s.used++
	case s.more == nil:
		s.more = map[string]bool{key: true}
	default:
		s.more[key] = true
	}
	return true
}

// A value is one part of a document.
type value struct {
	doc   *document
	index int
}

func (doc *document) root() value { return value{doc, 0} }

// text returns the value as it was sent.
func (v value) text() string {
	p := v.doc.parts[v.index]
	return v.doc.text[p.start:p.end]
}

func (v value) kind() jsontext.Kind { return kindOf[v.text()[0]] }

// string returns the value of a string.
func (v value) string() string {
	text := v.text()
	if !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, text) // it was checked when it was read
	return string(unquoted)
}

func (v value) after() int { return int(v.doc.parts[v.index].after) }

// items yields the items of an array.
func (v value) items() iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		item := value{v.doc, v.index + 1}
		for i := 0; item.index < v.after() && yield(i, item); i++ {
			item.index = item.after()
		}
	}
}

// members yields the names of an object, with their values.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(value, value) bool) {
		for i := v.index + 1; i < v.after(); {
			member := value{v.doc, i + 1}
			if !yield(value{v.doc, i}, member) {
				return
			}
			i = member.after()
		}
	}
}

// length counts the members of an object or array.
func (v value) length() (n int) {
	for range v.items() {
		n++
	}
	if v.kind() == '{' {
		return n / 2
	}
	return n
}

func (v value) has(name string) bool {
	for key := range v.members() {
		if key.string() == name {
			return true
		}
	}
	return false
}

// key returns the text that [schema.Node.Key] does, which equal values share.
func (v value) key() string {
	text := v.text()
	switch v.kind() {
	case '0':
		return decimal.Parse(text).String()
	case 't', 'f', 'n':
		return text
	case '"':
		if !strings.Contains(text, `\`) {
			return text
		}
	}
	node, _ := schema.Parse([]byte(text)) // it was checked when it was read
	return node.Key()
}

// echo quotes a value back to its sender.
func (v value) echo() string {
	switch kind := v.kind(); kind {
	case '"':
		return echo(v.string())
	case '{', '[':
		return kindName(kind)
	}
	return brief(v.text())
}
