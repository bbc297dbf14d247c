package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class says how a character joins its neighbours in a word.
type class int

const (
	separator class = iota
	lower           // also a letter that has no case
	upper
	digit
	unspaced // of a script that does not set its words apart
)

// Korean has spaces, but writes particles onto its words.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// katakanaLongVowel belongs to no script in Unicode's tables.
const katakanaLongVowel = 'ー'

func classOf(r rune) class {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLower(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf, !unicode.In(r, unicode.L, unicode.M):
		return separator
	case r == katakanaLongVowel, unicode.In(r, unspacedScripts...):
		return unspaced
	}
	return lower
}

// appendWords appends the words of a text, in lower case and without accents.
// It splits names such as listHTTPServers. In a script without spaces, each
// character counts as a word.
func appendWords(words []string, text string) []string {
	text = withoutAccents(text)
	start, previous := 0, separator
	for at, r := range text {
		current := classOf(r)
		if beginsWord(previous, current, text[at:]) {
			if previous != separator {
				words = append(words, foldCase(text[start:at]))
			}
			start = at
		}
		previous = current
	}
	if previous != separator {
		words = append(words, foldCase(text[start:]))
	}
	return words
}

// beginsWord reports whether a word ends or begins where rest does.
func beginsWord(previous, current class, rest string) bool {
	switch {
	case previous == separator, current == separator, previous == unspaced, current == unspaced:
		return true
	case current != upper:
		return false // s3 and k8s are words
	case previous == lower:
		return true
	}
	// The last capital of HTTPServer begins a word, but not that of URLs.
	_, size := utf8.DecodeRuneInString(rest)
	second, size2 := utf8.DecodeRuneInString(rest[size:])
	third, _ := utf8.DecodeRuneInString(rest[size+size2:])
	return unicode.IsLower(second) && unicode.IsLower(third)
}

// foldCase goes through upper case so that letters with two small forms, as Greek's sigma, get one.
func foldCase(word string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, word)
}

// optionalMarks are those that people often leave out: accents, and the vowels of Hebrew and Arabic.
var optionalMarks = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1},
	{Lo: 0x05b0, Hi: 0x05bd, Stride: 1},
	{Lo: 0x05c1, Hi: 0x05c2, Stride: 1},
	{Lo: 0x064b, Hi: 0x065f, Stride: 1},
}}

// withoutAccents also gives wide letters and ligatures their plain forms.
func withoutAccents(text string) string {
	if isASCII(text) {
		return text
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(optionalMarks, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func isUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return classOf(r) == unspaced
}

// cutLead returns the first sentence of a description, and the rest.
func cutLead(description string) (lead, rest string) {
	description = strings.TrimSpace(description)
	end := len(description)
	for _, stop := range []string{". ", ".\n", ".\r", "\n\n", "\n\r\n", "。"} {
		if i := strings.Index(description[:end], stop); i >= 0 {
			end = i
		}
	}
	return description[:end], description[end:]
}
