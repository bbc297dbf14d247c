package decode

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// This file splits JSON text into tokens. Arguments are small, and a streaming
// reader's bookkeeping would cost more than the rest of decoding them.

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
		b := c.text[c.at]
		if b > ' ' {
			return b
		}
		if b != ' ' && b != '\n' && b != '\t' && b != '\r' {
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

// plainLength returns how many bytes at the start of a string's text stand for
// themselves: ASCII, but no quote, backslash or control character.
func plainLength(text string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	n := 0
	// Of eight bytes at a time, each term sets the high bit of the first that is
	// below a space, is a quote, is a backslash, or is not ASCII.
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		if marks := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones) | word) & highBits; marks != 0 {
			return n + bits.TrailingZeros64(marks)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] < utf8.RuneSelf && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// quoted consumes the string that the cursor is at, and returns its value.
func (d *Decoder) quoted() (string, bool) {
	text, start := d.text, d.at
	end := start + 1 + plainLength(text[start+1:])
	if end < len(text) && text[end] == '"' {
		d.at = end + 1
		return text[start+1 : end], true
	}
	d.at = endOfString(text, end)
	value, err := jsontext.AppendUnquote(make([]byte, 0, d.at-start), text[start:d.at])
	if err != nil {
		d.stop("is not valid JSON: the string at byte %d is not closed, or has a control character, a bad escape or invalid UTF-8", start)
	}
	return string(value), err == nil
}

// endOfString returns the offset after the first quote from an offset on that is not escaped.
func endOfString(text string, from int) int {
	for {
		quote := strings.IndexByte(text[from:], '"')
		if quote < 0 {
			return len(text)
		}
		before := text[from : from+quote]
		from += quote + 1
		if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 0 {
			return from
		}
	}
}

// bareNumber consumes the number that the cursor is at, and returns its text.
func (d *Decoder) bareNumber() (string, bool) {
	length := numberLength(d.text[d.at:])
	if length == 0 {
		d.malformed("a number")
	}
	text := d.text[d.at : d.at+length]
	d.at += length
	return text, d.checkNumberLength(text)
}

// numberLength returns the length of the JSON number that text starts with, or 0.
func numberLength(text string) int {
	start := skipOneOf(text, 0, "-")
	end := skipDigits(text, start)
	hasLeadingZero := end > start+1 && text[start] == '0'
	if end == start || hasLeadingZero {
		return 0
	}
	if start = skipOneOf(text, end, "."); start > end {
		if end = skipDigits(text, start); end == start {
			return 0
		}
	}
	if start = skipOneOf(text, end, "eE"); start > end {
		start = skipOneOf(text, start, "+-")
		if end = skipDigits(text, start); end == start {
			return 0
		}
	}
	return end
}

func skipOneOf(text string, at int, marks string) int {
	for i := range len(marks) {
		if at < len(text) && text[at] == marks[i] {
			return at + 1
		}
	}
	return at
}

func skipDigits(text string, at int) int {
	for at < len(text) && '0' <= text[at] && text[at] <= '9' {
		at++
	}
	return at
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
