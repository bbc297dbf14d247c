package direct

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A reader walks JSON text in place.
type reader struct {
	text   []byte
	input  bytes.Buffer
	tokens jsontext.Decoder
}

var (
	readers = sync.Pool{New: func() any { return new(reader) }}
	// Only the members that matter are checked for repeats. The arguments' decoder checks its own.
	allowDuplicates = jsontext.AllowDuplicateNames(true)
)

func openReader(text []byte) *reader {
	r := readers.Get().(*reader)
	r.text, r.input = text, *bytes.NewBuffer(text)
	r.tokens.Reset(&r.input, allowDuplicates)
	return r
}

func (r *reader) release() {
	r.text, r.input = nil, bytes.Buffer{}
	readers.Put(r)
}

func (r *reader) atEnd() bool { return len(bytes.Trim(r.tokens.UnreadBuffer(), " \t\r\n")) == 0 }

// object calls member with each key of an object, to read its value.
func (r *reader) object(member func(key []byte) bool) bool {
	if token, err := r.tokens.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for r.tokens.PeekKind() == '"' {
		quoted, err := r.tokens.ReadValue()
		if key := unquoted(quoted); err != nil || key == nil || !member(key) {
			return false
		}
	}
	_, err := r.tokens.ReadToken()
	return err == nil
}

// value reads a member that has not been seen before.
func (r *reader) value(into *[]byte) bool {
	value, err := r.tokens.ReadValue()
	if err != nil || *into != nil {
		return false
	}
	end := int(r.tokens.InputOffset())
	*into = r.text[end-len(value) : end : end]
	return value[0] == '"' || sdkCanRead(*into)
}

// capture is value for an object whose members read reads.
func (r *reader) capture(into *[]byte, read func() bool) bool {
	start := int(r.tokens.InputOffset())
	if *into != nil || !read() {
		return false
	}
	start += bytes.IndexByte(r.text[start:], '{')
	*into = r.text[start:r.tokens.InputOffset()]
	return true
}

const (
	// sdkMaxDepth is a little below the nesting past which the SDK refuses a message.
	sdkMaxDepth = 990
	// maxFloatDigits is a little below the digits at which a number stops fitting a float64.
	maxFloatDigits = 300
)

// sdkCanRead reports whether a valid value is within the limits of the SDK's parser.
func sdkCanRead(value []byte) bool {
	// One look at the bytes clears nearly every value. Text in strings can only cause a needless second look.
	openings, digits, suspect := 0, 0, false
	for _, c := range value {
		switch {
		case '0' <= c && c <= '9':
			digits++
			suspect = suspect || digits > maxFloatDigits
			continue
		case c == '[', c == '{':
			openings++
		case c == 'e', c == 'E':
			suspect = suspect || digits > 0
		}
		digits = 0
	}
	if !suspect && openings < sdkMaxDepth {
		return true
	}

	r := openReader(value)
	defer r.release()
	for {
		token, err := r.tokens.ReadToken()
		if err == nil && token.Kind() == '0' {
			_, err = token.Float()
		}
		if depth := r.tokens.StackDepth(); err != nil || depth == 0 || depth >= sdkMaxDepth {
			return err == nil && depth == 0
		}
	}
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
