package decode

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/inventory/internal/jsontoken"
)

// A cursor is a place in JSON text.
type cursor struct {
	text string
	at   int
}

const jsonSpace = " \t\r\n"

// kindOf gives the kind of the value that starts with a byte, if any does.
var kindOf = [256]jsontext.Kind{
	'{': '{', '[': '[', '"': '"', 't': 't', 'f': 'f', 'n': 'n', '-': '0',
	'0': '0', '1': '0', '2': '0', '3': '0', '4': '0', '5': '0', '6': '0', '7': '0', '8': '0', '9': '0',
}

// ahead skips white space, and returns the byte after it, or 0 at the end.
func (c *cursor) ahead() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; !jsontoken.IsSpace(b) {
			return b
		}
	}
	return 0
}

// accept consumes a punctuation mark if it comes next.
func (c *cursor) accept(mark byte) bool {
	if c.ahead() != mark {
		return false
	}
	c.at++
	return true
}

// peek returns the kind of the next value, or no kind once decoding has stopped.
func (d *Decoder) peek() jsontext.Kind {
	if d.stopped {
		return jsontext.KindInvalid
	}
	kind := kindOf[d.ahead()]
	if kind == jsontext.KindInvalid {
		d.malformed("a value")
	}
	return kind
}

// more reports whether a member follows those that have been read of an object
// or array. It consumes the comma before it, or else the closing mark.
func (d *Decoder) more(read int, closing byte) bool {
	if d.stopped || d.accept(closing) {
		return false
	}
	if read > 0 && !d.accept(',') {
		d.malformed("a comma or " + string(closing))
	}
	return !d.stopped
}

// key consumes a member's name and its colon.
func (d *Decoder) key() (string, bool) {
	if d.ahead() != '"' {
		d.malformed("a name in quotes")
		return "", false
	}
	name, ok := d.quoted()
	if ok && !d.accept(':') {
		d.malformed("a colon")
	}
	return name, !d.stopped
}

// quoted consumes the string that the cursor is at, and returns its value.
func (d *Decoder) quoted() (string, bool) {
	text, start := d.text, d.at
	end := start + 1 + jsontoken.PlainLength(text[start+1:])
	if end < len(text) && text[end] == '"' {
		d.at = end + 1
		return text[start+1 : end], true
	}
	d.at = jsontoken.StringEnd(text, end)
	value, err := jsontext.AppendUnquote(make([]byte, 0, d.at-start), text[start:d.at])
	if err != nil {
		d.stop("is not valid JSON: the string at byte %d is not closed, or has a control character, a bad escape or invalid UTF-8", start)
	}
	return string(value), err == nil
}

// bareNumber consumes the number that the cursor is at, and returns its text.
func (d *Decoder) bareNumber() (string, bool) {
	length := jsontoken.NumberLength(d.text[d.at:])
	if length == 0 {
		d.malformed("a number")
	}
	text := d.text[d.at : d.at+length]
	d.at += length
	return text, d.checkNumberLength(text)
}

// word consumes true, false or null.
func (d *Decoder) word(kind jsontext.Kind) {
	word := kind.String()
	if !strings.HasPrefix(d.text[d.at:], word) {
		d.malformed(word)
		return
	}
	d.at += len(word)
}

// skip consumes one value of any kind, within the limits. It returns how many
// values and names that is made of.
func (d *Decoder) skip() int { return d.skipBelow(len(d.path)) }

func (d *Decoder) skipBelow(depth int) (parts int) {
	switch kind := d.peek(); kind {
	case '{', '[':
		d.at++
		d.checkDepth(depth + 1)
		for read := 0; d.more(read, closingOf(kind)); read++ {
			if kind == '{' {
				d.key()
				parts++
			}
			parts += d.skipBelow(depth + 1)
		}
	case '"':
		d.quoted()
	case '0':
		d.bareNumber()
	case 't', 'f', 'n':
		d.word(kind)
	}
	return parts + 1
}

func closingOf(kind jsontext.Kind) byte {
	if kind == '{' {
		return '}'
	}
	return ']'
}

// raw consumes one value, and returns its text as it was sent.
func (d *Decoder) raw() (text string, parts int) {
	d.ahead()
	start := d.at
	parts = d.skip()
	return d.text[start:d.at], parts
}

func (d *Decoder) expectEnd() {
	if d.ahead(); d.at < len(d.text) {
		d.stop("is not valid JSON: more text follows the value")
	}
}

func (d *Decoder) checkDepth(depth int) {
	if depth > MaxDepth {
		d.stop("is nested more than %d levels deep", MaxDepth)
	}
}

func (d *Decoder) checkNumberLength(number string) bool {
	if len(number) > MaxNumberLength {
		d.stop("is a number of more than %d characters", MaxNumberLength)
	}
	return !d.stopped
}

func (d *Decoder) malformed(want string) {
	d.stop("is not valid JSON: %s should come at byte %d", want, d.at)
}
