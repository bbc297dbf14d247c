package direct

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/inventory/internal/jsontoken"
)

// A reader checks JSON text, and finds where its members start and end, in one
// pass. Each method reports whether what it read is valid and within the limits
// of the SDK's parser. Keys may repeat: the caller checks those that matter.
type reader struct {
	text []byte
	at   int
}

// ahead skips white space, and returns the byte after it, or 0 at the end.
func (r *reader) ahead() byte {
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; !jsontoken.IsSpace(c) {
			return c
		}
	}
	return 0
}

func (r *reader) atEnd() bool {
	r.ahead()
	return r.at == len(r.text)
}

// accept consumes a punctuation mark if it comes next.
func (r *reader) accept(mark byte) bool {
	if r.ahead() != mark {
		return false
	}
	r.at++
	return true
}

// object calls member with each key of an object, to read its value. A key with an escape is refused.
func (r *reader) object(member func(key []byte) bool) bool {
	if !r.accept('{') {
		return false
	}
	if r.accept('}') {
		return true
	}
	for more := true; more; more = r.accept(',') {
		key, escaped, ok := r.key()
		if !ok || escaped || !member(key) {
			return false
		}
	}
	return r.accept('}')
}

// key reads a member's name and its colon.
func (r *reader) key() (name []byte, escaped, ok bool) {
	if r.ahead() != '"' {
		return nil, false, false
	}
	start := r.at
	if escaped, ok = r.string(); !ok {
		return nil, false, false
	}
	name = r.text[start+1 : r.at-1]
	return name, escaped, r.accept(':')
}

// string reads the string that the reader is at.
func (r *reader) string() (escaped, ok bool) {
	start := r.at
	end := start + 1 + jsontoken.PlainLength(r.text[start+1:])
	if end < len(r.text) && r.text[end] == '"' {
		r.at = end + 1
		return false, true
	}
	r.at = jsontoken.StringEnd(r.text, end)
	quoted := r.text[start:r.at]
	return bytes.IndexByte(quoted, '\\') >= 0, jsontext.Value(quoted).IsValid()
}

// value reads a member that has not been seen before.
func (r *reader) value(into *[]byte) bool {
	return r.capture(into, func() bool { return r.skip(0) })
}

// capture is value for a member that read reads.
func (r *reader) capture(into *[]byte, read func() bool) bool {
	r.ahead()
	start := r.at
	if *into != nil || !read() {
		return false
	}
	*into = r.text[start:r.at:r.at]
	return true
}

// sdkMaxDepth is a little below the nesting past which the SDK refuses a message.
const sdkMaxDepth = 990

// skip reads a value that is inside depth others.
func (r *reader) skip(depth int) bool {
	switch r.ahead() {
	case '"':
		_, ok := r.string()
		return ok
	case '{':
		return r.skipMembers(depth+1, '}')
	case '[':
		return r.skipMembers(depth+1, ']')
	case 't':
		return r.word("true")
	case 'f':
		return r.word("false")
	case 'n':
		return r.word("null")
	}
	start := r.at
	r.at += jsontoken.NumberLength(r.text[start:])
	return r.at > start && fitsFloat(r.text[start:r.at])
}

// skipMembers reads the object or array that the reader is at.
func (r *reader) skipMembers(depth int, closing byte) bool {
	if depth >= sdkMaxDepth {
		return false
	}
	if r.at++; r.accept(closing) {
		return true
	}
	for more := true; more; more = r.accept(',') {
		if closing == '}' {
			if _, _, ok := r.key(); !ok {
				return false
			}
		}
		if !r.skip(depth) {
			return false
		}
	}
	return r.accept(closing)
}

func (r *reader) word(word string) bool {
	start := r.at
	r.at = min(start+len(word), len(r.text))
	return string(r.text[start:r.at]) == word
}

// maxFloatDigits is a little below the digits at which a number stops fitting a float64.
const maxFloatDigits = 300

func fitsFloat(number []byte) bool {
	hasExponent := slices.ContainsFunc(number, func(c byte) bool { return c == 'e' || c == 'E' })
	if !hasExponent && len(number) <= maxFloatDigits {
		return true
	}
	_, err := strconv.ParseFloat(string(number), 64)
	return err == nil
}

// unquoted returns the text of a string that has no escapes, and else nil.
func unquoted(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' || bytes.IndexByte(value, '\\') >= 0 {
		return nil
	}
	return value[1 : len(value)-1]
}

func is(value []byte, text string) bool { return string(unquoted(value)) == text }

// textOf returns the text of any string.
func textOf(value []byte) (string, bool) {
	if plain := unquoted(value); plain != nil {
		return string(plain), true
	}
	text, err := jsontext.AppendUnquote(nil, value)
	return string(text), err == nil
}

// mayHave is false if a plain object surely lacks a key, since its keys have no escapes.
func mayHave(object []byte, key string) bool {
	return object != nil && bytes.Contains(object, []byte(key))
}
