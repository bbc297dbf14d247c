package pattern

import "strings"

// JavaScript's \s also has the vertical tab and Unicode's spaces, and its dot stops at every line end.
// The first two are for use in a class. They start and end with a set, so that no hyphen beside them makes a range.
const (
	spaces    = `\p{Z}\v\x{feff}\s`
	nonSpaces = `\d\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}\d`
	dot = `[^\n\r\x{2028}\x{2029}]`
)

var (
	// atom matches a quotation, an escape, a class or a dot.
	atom   = onFirstUse(`(?s)\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]|\.`)
	dotAll = onFirstUse(`\(\?[imU]*s`)
	// spacesInClass passes over an escaped backslash, which starts nothing.
	spacesInClass = strings.NewReplacer(`\\`, `\\`, `\s`, spaces, `\S`, nonSpaces)
)

// asJavaScriptMeans rewrites the parts of a pattern that both readers take, but that match other characters in Go.
func asJavaScriptMeans(pattern string) string {
	keepsDots := dotAll().MatchString(pattern)
	return atom().ReplaceAllStringFunc(pattern, func(text string) string {
		switch {
		case text[0] == '[':
			return spacesInClass.Replace(text)
		case text == "." && !keepsDots:
			return dot
		case text == `\s`:
			return "[" + spaces + "]"
		case text == `\S`:
			return "[^" + spaces + "]"
		}
		return text
	})
}
