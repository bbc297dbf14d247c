package jsontoken

import (
	"iter"
	"math"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxIndexed is the length of the longest text that [Index] takes.
const MaxIndexed = math.MaxInt32

// An index lets a reader look at the parts of a text again and again. A tree of Go
// values would take a hundred times the memory of the text, so it is a flat list:
//
//	text   {"a":[1,2],"b":3}
//	part   0 {…}  1 "a"  2 […]  3 1  4 2  5 "b"  6 3
//	after  7      2      5      4    5    6      7
//
// A container's first member is the next part, and after leads to each sibling.
type index struct {
	text  string
	parts []part // each value and each name, in the order of the text
}

type part struct {
	start, end int32 // in the text
	after      int32 // the first part that is not inside this one
}

// Index returns the value of a text that is known to be valid. parts is how many
// values and names to make room for, as [Cursor.Skip] counts them.
func Index(text string, parts int) Value {
	found := make([]part, 0, parts)
	open := make([]int, 0, 16) // the parts that have not been closed
	for at, end := 0, 0; at < len(text); at = end {
		end = at + 1
		switch text[at] {
		case ',', ':', ' ', '\t', '\r', '\n':
			continue
		case '}', ']':
			closed := &found[open[len(open)-1]]
			closed.end, closed.after = int32(end), int32(len(found))
			open = open[:len(open)-1]
			continue
		case '{', '[':
			open = append(open, len(found))
		case '"':
			end = StringEnd(text, end)
		default:
			for end < len(text) && !endsWord(text[end]) {
				end++
			}
		}
		found = append(found, part{int32(at), int32(end), int32(len(found) + 1)})
	}
	return Value{&index{text, found}, 0}
}

func endsWord(c byte) bool { return c == ',' || c == '}' || c == ']' || c <= ' ' }

// A Value is a value or a name in a text that has been indexed. Two are equal if they are the same part of the same index.
type Value struct {
	index *index
	part  int
}

// Text returns the value as it is written.
func (v Value) Text() string {
	p := v.index.parts[v.part]
	return v.index.text[p.start:p.end]
}

// Kind returns the value's kind.
func (v Value) Kind() jsontext.Kind { return KindOf(v.index.text[v.index.parts[v.part].start]) }

// Unquoted returns the value of a string.
func (v Value) Unquoted() string {
	text := v.Text()
	if strings.IndexByte(text, '\\') < 0 {
		return text[1 : len(text)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, text) // it is valid
	return string(unquoted)
}

func (v Value) after() int { return int(v.index.parts[v.part].after) }

// A Sequence is the values that are left of some that follow one another.
type Sequence struct {
	next Value
	end  int
}

// Contents returns the items of an array, or the names and values of an object in turn.
func (v Value) Contents() Sequence { return Sequence{Value{v.index, v.part + 1}, v.after()} }

// Alone returns a sequence of just the value.
func (v Value) Alone() Sequence { return Sequence{v, v.after()} }

// Next takes the first value, if there is one.
func (s *Sequence) Next() (first Value, ok bool) {
	if s.next.part >= s.end {
		return Value{}, false
	}
	first, s.next.part = s.next, s.next.after()
	return first, true
}

// Items yields the items of an array.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i, contents := 0, v.Contents(); ; i++ {
			if item, ok := contents.Next(); !ok || !yield(i, item) {
				return
			}
		}
	}
}

// Members yields the names of an object, with their values.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for contents := v.Contents(); ; {
			name, _ := contents.Next()
			if value, ok := contents.Next(); !ok || !yield(name, value) {
				return
			}
		}
	}
}

// Len counts the members of an object or array.
func (v Value) Len() (n int) {
	for range v.Items() {
		n++
	}
	if v.Kind() == '{' {
		return n / 2
	}
	return n
}

// Has reports whether an object has a member of a name.
func (v Value) Has(name string) bool {
	for key := range v.Members() {
		if key.Unquoted() == name {
			return true
		}
	}
	return false
}
