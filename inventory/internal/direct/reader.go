package direct

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Only the members that matter are checked for repeats. The arguments' decoder checks its own.
var allowDuplicates = jsontext.AllowDuplicateNames(true)

func isValid(text []byte) bool { return jsontext.Value(text).IsValid(allowDuplicates) }

// A reader finds where the members of JSON text start and end. The text must be
// valid, since checking it whole costs a third of reading it token by token.
type reader struct {
	text []byte
	at   int
}

// peek moves to the next token, and returns its first byte.
func (r *reader) peek() byte {
	for isSeparator(r.text[r.at]) {
		r.at++
	}
	return r.text[r.at]
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// object calls member with each key of an object, to read its value.
func (r *reader) object(member func(key []byte) bool) bool {
	if r.peek() != '{' {
		return false
	}
	r.at++
	for r.peek() == '"' {
		if key := unquoted(r.quoted()); key == nil || !member(key) {
			return false
		}
	}
	r.at++
	return true
}

// quoted reads a string, and returns it as it was sent.
func (r *reader) quoted() []byte {
	start := r.at
	for escaped := true; escaped; {
		r.at += 1 + bytes.IndexByte(r.text[r.at+1:], '"')
		escaped = false
		for before := r.at - 1; r.text[before] == '\\'; before-- {
			escaped = !escaped
		}
	}
	r.at++
	return r.text[start:r.at]
}

// literal reads a number, true, false or null.
func (r *reader) literal() []byte {
	start := r.at
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; isSeparator(c) || c == '}' || c == ']' {
			break
		}
	}
	return r.text[start:r.at]
}

// value reads a member that has not been seen before.
func (r *reader) value(into *[]byte) bool { return r.capture(into, r.skip) }

// capture is value for a member that read reads.
func (r *reader) capture(into *[]byte, read func() bool) bool {
	r.peek()
	start := r.at
	if *into != nil || !read() {
		return false
	}
	*into = r.text[start:r.at:r.at]
	return true
}

// sdkMaxDepth is a little below the nesting past which the SDK refuses a message.
const sdkMaxDepth = 990

// skip reads a value, and reports whether it is within the limits of the SDK's parser.
func (r *reader) skip() bool {
	for depth := 0; depth < sdkMaxDepth; {
		switch r.peek() {
		case '"':
			r.quoted()
		case '{', '[':
			depth++
			r.at++
		case '}', ']':
			depth--
			r.at++
		case 't', 'f', 'n':
			r.literal()
		default:
			if !fitsFloat(r.literal()) {
				return false
			}
		}
		if depth == 0 {
			return true
		}
	}
	return false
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
