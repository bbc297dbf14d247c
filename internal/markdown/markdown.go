// Package markdown turns arbitrary text into GitHub-flavoured Markdown that
// shows that text and nothing else.
package markdown

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Printable spells out, as Go escapes, the characters that would move a cursor
// or reorder a line. Its result is safe on a terminal too.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Paragraphs returns text as paragraphs. Wrapped lines flow together, but a
// line that is indented or starts like an entry of a list keeps its break.
func Paragraphs(text string) string { return flow(text, "\n", "<br>\n", "\n\n") }

// Text is like [Paragraphs] but returns one line, for a table's cell, a heading or a list.
func Text(text string) string { return flow(text, " ", "<br>", "<br><br>") }

func flow(text, wrap, lineBreak, paragraphBreak string) string {
	var out strings.Builder
	blank := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "":
			blank = true
			continue
		case out.Len() == 0:
		case blank:
			out.WriteString(paragraphBreak)
		case line[0] == ' ' || line[0] == '\t' || listMarker(trimmed) >= 0:
			out.WriteString(lineBreak)
		default:
			out.WriteString(wrap)
		}
		blank = false
		escape(&out, Printable(strings.ReplaceAll(trimmed, "\t", " ")))
	}
	return out.String()
}

// listMarker returns the index of the character that makes a line an entry of a list, or -1.
func listMarker(line string) int {
	rest := strings.TrimLeft(line, "0123456789")
	markers := "-+*"
	if len(rest) < len(line) {
		markers = ".)"
	}
	runsOn := len(rest) > 1 && rest[1] != ' '
	if rest == "" || strings.IndexByte(markers, rest[0]) < 0 || runsOn {
		return -1
	}
	return len(line) - len(rest)
}

// escape leaves alone what cannot be markup, so that the source reads well too.
func escape(out *strings.Builder, line string) {
	marker := listMarker(line)
	for i := range len(line) {
		special := i == marker
		switch line[i] {
		case '\\', '`', '*', '[', ']', '<', '>', '&', '|', '~', '#', '$', '@':
			special = true
		case '_':
			special = !insideWord(line, i)
		case '-', '=':
			special = i == 0
		case ':': // starts a table's rule, or makes a link of a bare URL
			special = i == 0 || strings.HasPrefix(line[i:], "://")
		case '.':
			afterWWW := i >= 3 && strings.EqualFold(line[i-3:i], "www")
			special = special || afterWWW
		}
		if special {
			out.WriteByte('\\')
		}
		out.WriteByte(line[i])
	}
}

func insideWord(text string, i int) bool {
	return 0 < i && i < len(text)-1 && isAlphanumeric(rune(text[i-1])) && isAlphanumeric(rune(text[i+1]))
}

func isAlphanumeric(r rune) bool {
	if r > unicode.MaxASCII {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// Code returns text in a fixed-width font, on one line, inside or outside a table.
func Code(text string) string {
	text = Printable(text)
	if text == "" {
		return ""
	}
	if !strings.ContainsAny(text, "`|") {
		return "`" + text + "`"
	}
	// In backticks a pipe needs escaping inside a table and forbids it outside.
	var out strings.Builder
	escape(&out, text)
	return "<code>" + out.String() + "</code>"
}

// Mermaid returns text as the quoted label of a node in a Mermaid diagram.
func Mermaid(text string) string {
	text = Printable(text)
	var out strings.Builder
	for i, r := range text {
		joinsWords := r == '_' && insideWord(text, i)
		if isAlphanumeric(r) || joinsWords {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return `"` + out.String() + `"`
}
