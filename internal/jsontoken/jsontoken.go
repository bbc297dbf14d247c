// Package jsontoken reads JSON text that is whole in memory, for the readers of
// requests, arguments and results. Most are small, and a streaming reader's bookkeeping
// would cost more than the rest of reading them.
//
// A [Cursor] knows the grammar. What a value means, and how large one may be, is
// for its caller to say. An [Index] is for a reader that looks at a value more than once.
package jsontoken

import (
	"bytes"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Text is JSON text, or a part of some.
type Text interface{ string | []byte }

func isSpace(c byte) bool {
	const spaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n'
	return c <= ' ' && spaces>>c&1 != 0
}

// plainLength returns how many bytes at the start of a string's text stand for
// themselves: ASCII, but no quote, backslash or control character.
func plainLength[T Text](text T) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(text); n += 8 {
		// The compiler makes this one load. It would not inline encoding/binary's here.
		b := text[n : n+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Each term sets the high bit of the first byte that is below a space, is a quote, is a backslash, or is not ASCII.
		if marks := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones) | word) & highBits; marks != 0 {
			return n + bits.TrailingZeros64(marks)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] < utf8.RuneSelf && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// StringEnd returns the offset after the first quote from an offset on that is
// not escaped, or the length of the text if there is none.
func StringEnd[T Text](text T, from int) int {
	// Most strings are short, and end before a search would have got going.
	const short = 12
	for stop := min(from+short, len(text)); from < stop && text[from] != '\\'; from++ {
		if text[from] == '"' {
			return from + 1
		}
	}
	for {
		quote := indexQuote(text[from:])
		if quote < 0 {
			return len(text)
		}
		escaped := false
		for before := from + quote - 1; before >= from && text[before] == '\\'; before-- {
			escaped = !escaped
		}
		from += quote + 1
		if !escaped {
			return from
		}
	}
}

func indexQuote[T Text](text T) int {
	if data, isBytes := any(text).([]byte); isBytes {
		return bytes.IndexByte(data, '"')
	}
	return strings.IndexByte(string(text), '"')
}

// NumberLength returns the length of the number that text starts with, or 0.
func NumberLength[T Text](text T) int {
	start := skipOneOf(text, 0, "-")
	end := skipDigits(text, start)
	hasLeadingZero := end > start+1 && text[start] == '0'
	if end == start || hasLeadingZero {
		return 0
	}
	if fraction := skipOneOf(text, end, "."); fraction > end {
		start, end = fraction, skipDigits(text, fraction)
	}
	if exponent := skipOneOf(text, end, "eE"); exponent > end && end > start {
		start = skipOneOf(text, exponent, "+-")
		end = skipDigits(text, start)
	}
	if end == start { // a point or an exponent has no digits
		return 0
	}
	return end
}

// IsDigits reports whether text has nothing but digits.
func IsDigits[T Text](text T) bool { return skipDigits(text, 0) == len(text) }

func skipOneOf[T Text](text T, at int, marks string) int {
	for i := range len(marks) {
		if at < len(text) && text[at] == marks[i] {
			return at + 1
		}
	}
	return at
}

func skipDigits[T Text](text T, at int) int {
	for at < len(text) && '0' <= text[at] && text[at] <= '9' {
		at++
	}
	return at
}
