package decode

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/decimal"
	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/internal/schema"
)

// A value is a part of valid JSON without repeated keys, which a schema can look at again and again.
type value = jsontoken.Value

// document consumes one value, and indexes it.
func (d *Decoder) document() (x value, ok bool) {
	d.in.Ahead()
	start := d.in.At
	parts := d.skip()
	text := d.in.Text[start:d.in.At]
	if len(text) > jsontoken.MaxIndexed {
		d.stop("is longer than 2 GiB")
	}
	if d.stopped {
		return x, false
	}
	problems := len(d.problems)
	x = jsontoken.Index(text, parts)
	d.checkKeys(x)
	return x, len(d.problems) == problems && !d.stopped
}

// documentOf reads text that stands in for the value at the decoder's path.
func (d *Decoder) documentOf(text string) (value, bool) {
	outside := d.in
	d.in = cursor{Text: text}
	x, ok := d.document()
	d.in = outside
	return x, ok
}

// checkKeys reports each key that an object repeats, at any depth.
func (d *Decoder) checkKeys(x value) {
	switch x.Kind() {
	case '[':
		d.descend()
		for i, item := range x.Items() {
			d.atIndex(i)
			d.checkKeys(item)
		}
		d.ascend()
	case '{':
		var seen keySet
		d.descend()
		for key, member := range x.Members() {
			name := key.Unquoted()
			d.atKey(name)
			if isNew := seen.add(name); !isNew {
				d.reportRepeated()
			}
			d.checkKeys(member)
		}
		d.ascend()
	}
}

// A keySet compares the first few keys of an object, which are all that most have,
// and hashes only the rest. A map alone makes checking small arguments a fifth slower.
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

// canonical returns the text that [schema.Node.Key] does, which equal values share.
func canonical(x value) string {
	text := x.Text()
	switch x.Kind() {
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

// excerptOf quotes a value back to its sender.
func excerptOf(x value) string {
	switch kind := x.Kind(); kind {
	case '"':
		return quoteExcerpt(x.Unquoted())
	case '{', '[':
		return kindName(kind)
	}
	return excerpt(x.Text())
}
