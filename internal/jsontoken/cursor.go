package jsontoken

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// A Cursor is a place in JSON text, which moves forward as tokens are read. It
// keeps no other state: the caller knows what it is inside, and so what may come
// next. This reads the names of an object that the cursor has entered:
//
//	for read := 0; ; read++ {
//		if more, err := c.More(read, '}'); !more { ... }
//		name, _, err := c.Key()
//		_, err = c.Skip(depth, takesNumber)
//	}
//
// After an error the place means nothing.
type Cursor[T Text] struct {
	Text T
	At   int
}

var kinds = [256]jsontext.Kind{
	'{': '{', '[': '[', '"': '"', 't': 't', 'f': 'f', 'n': 'n', '-': '0',
	'0': '0', '1': '0', '2': '0', '3': '0', '4': '0', '5': '0', '6': '0', '7': '0', '8': '0', '9': '0',
}

// KindOf returns the kind of the value that starts with a byte, or no kind.
func KindOf(first byte) jsontext.Kind { return kinds[first] }

// Ahead skips white space, and returns the byte after it, or 0 at the end.
func (c *Cursor[T]) Ahead() byte {
	for ; c.At < len(c.Text); c.At++ {
		if b := c.Text[c.At]; !isSpace(b) {
			return b
		}
	}
	return 0
}

// AtEnd reports whether only white space is left.
func (c *Cursor[T]) AtEnd() bool {
	c.Ahead()
	return c.At == len(c.Text)
}

// Accept consumes a punctuation mark if it comes next.
func (c *Cursor[T]) Accept(mark byte) bool {
	if c.Ahead() != mark {
		return false
	}
	c.At++
	return true
}

// Expected returns the error for text that lacks something at the cursor.
func (c *Cursor[T]) Expected(what string) error {
	return fmt.Errorf("%s should come at byte %d", what, c.At)
}

// More reports whether a member follows those that have been read of an object
// or array. It consumes the comma before it, or else the closing mark.
func (c *Cursor[T]) More(read int, closing byte) (bool, error) {
	switch next := c.Ahead(); {
	case next == closing:
		c.At++
		return false, nil
	case read == 0:
		return true, nil
	case next == ',':
		c.At++
		return true, nil
	}
	return false, c.Expected("a comma or " + string(closing))
}

// Key consumes a member's name and its colon, and reports whether the name had an escape.
func (c *Cursor[T]) Key() (name T, escaped bool, err error) {
	if c.Ahead() != '"' {
		return name, false, c.Expected("a name in quotes")
	}
	start := c.At
	if c.passString() {
		name = c.Text[start+1 : c.At-1]
	} else {
		name, err = c.unescape(start)
	}
	escaped = c.At-start > len(name)+len(`""`)
	if err == nil && !c.Accept(':') {
		err = c.Expected("a colon")
	}
	return name, escaped, err
}

// AcceptKey consumes a name that needs no escapes, and its colon, if they come next with no white space.
func (c *Cursor[T]) AcceptKey(name string) bool {
	rest, end := c.Text[c.At:], len(`"`)+len(name)
	if len(rest) <= end+1 || rest[0] != '"' || rest[end] != '"' || rest[end+1] != ':' || string(rest[1:end]) != name {
		return false
	}
	c.At += end + len(`":`)
	return true
}

// Unquote consumes the string that the cursor is at, and returns its value. That
// is a part of the text if the string is ASCII without escapes, as most are.
func (c *Cursor[T]) Unquote() (T, error) {
	start := c.At
	if c.passString() {
		return c.Text[start+1 : c.At-1], nil
	}
	return c.unescape(start)
}

// unescape checks the string that the cursor has just passed, and returns its value.
func (c *Cursor[T]) unescape(start int) (T, error) {
	value, err := jsontext.AppendUnquote(make([]byte, 0, c.At-start), c.Text[start:c.At])
	if err != nil {
		err = fmt.Errorf("the string at byte %d is not closed, or has a control character, a bad escape or invalid UTF-8", start)
	}
	return T(value), err
}

// passString moves past the string that the cursor is at. Unless that is plain, it is yet to be checked.
func (c *Cursor[T]) passString() (isPlain bool) {
	end := c.At + 1 + plainLength(c.Text[c.At+1:])
	if end < len(c.Text) && c.Text[end] == '"' {
		c.At = end + 1
		return true
	}
	c.At = StringEnd(c.Text, end)
	return false
}

// checkString checks the string that the cursor has just passed. Bytes are checked
// where they lie. A string would have to be copied for that, which is no faster.
func (c *Cursor[T]) checkString(start int) error {
	if data, isBytes := any(c.Text).([]byte); isBytes && jsontext.Value(data[start:c.At]).IsValid() {
		return nil
	}
	_, err := c.unescape(start)
	return err
}

// Number consumes the number that the cursor is at, and returns its text.
func (c *Cursor[T]) Number() (T, error) {
	start := c.At
	c.At += NumberLength(c.Text[start:])
	if c.At == start {
		return c.Text[:0], c.Expected("a number")
	}
	return c.Text[start:c.At], nil
}

// Word consumes true, false or null.
func (c *Cursor[T]) Word(kind jsontext.Kind) error {
	word := kind.String()
	end := min(c.At+len(word), len(c.Text))
	if string(c.Text[c.At:end]) != word {
		return c.Expected(word)
	}
	c.At = end
	return nil
}

// The errors of [Cursor.Skip] for valid JSON that its caller does not take.
var (
	ErrDepth  = errors.New("the value is nested too deeply")
	ErrNumber = errors.New("a number is too large")
)

// Skip checks and consumes one value, in which objects and arrays may be depth
// deep and each number must pass a test. It returns how many values and names
// that is made of. Names may repeat.
func (c *Cursor[T]) Skip(depth int, takesNumber func(T) bool) (parts int, err error) {
	switch kind := KindOf(c.Ahead()); kind {
	case '{', '[':
		return c.skipMembers(kind, depth, takesNumber)
	case '"':
		start := c.At
		if !c.passString() {
			err = c.checkString(start)
		}
		return 1, err
	case '0':
		number, err := c.Number()
		if err == nil && !takesNumber(number) {
			err = ErrNumber
		}
		return 1, err
	case 't', 'f', 'n':
		return 1, c.Word(kind)
	}
	return 0, c.Expected("a value")
}

func (c *Cursor[T]) skipMembers(kind jsontext.Kind, depth int, takesNumber func(T) bool) (parts int, err error) {
	if depth <= 0 {
		return 0, ErrDepth
	}
	closing := byte(']')
	if kind == '{' {
		closing = '}'
	}
	c.At++
	for read := 0; ; read++ {
		if more, err := c.More(read, closing); !more {
			return parts + 1, err
		}
		if kind == '{' {
			if _, _, err := c.Key(); err != nil {
				return 0, err
			}
			parts++
		}
		inner, err := c.Skip(depth-1, takesNumber)
		if err != nil {
			return 0, err
		}
		parts += inner
	}
}
