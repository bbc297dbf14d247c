// Package pattern deals with the two readers of a schema's regular expressions:
// Go, which enforces them, and clients, which compile them as JavaScript does
// with its u flag. That is the stricter of the two, and one pattern that it
// refuses makes a client throw.
package pattern

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
)

// A Respelling is the error for a pattern that would do if it were written otherwise.
type Respelling struct{ Portable string }

func (r *Respelling) Error() string {
	return "Go and JavaScript, in which clients read patterns, do not both take this spelling"
}

// Check returns nil for a pattern that Go and JavaScript both take, and read alike.
// The error is a [*Respelling] if another spelling would do.
func Check(pattern string) error {
	portable, err := respell(pattern)
	if err == nil && portable != pattern {
		return &Respelling{portable}
	}
	return err
}

// Portable returns a pattern, or another spelling of it, that passes [Check], if there is one.
func Portable(pattern string) (string, bool) {
	portable, err := respell(pattern)
	return portable, err == nil
}

// Compile compiles a pattern that was written for either reader. Where they differ
// on what it matches, JavaScript decides, as JSON Schema has it.
func Compile(pattern string) (*regexp.Regexp, error) {
	pattern = forGo(pattern)
	// An error is to quote what was written.
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return nil, err
	}
	return regexp.Compile(asJavaScriptMeans(pattern))
}

// onFirstUse keeps the compiling of an expression out of every server's start.
func onFirstUse(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// unicodeEscape matches JavaScript's \uXXXX, two that are one character, or an escaped backslash, which cannot start one.
var unicodeEscape = onFirstUse(`\\\\|\\u[Dd][89ABab][0-9A-Fa-f]{2}\\u[Dd][C-Fc-f][0-9A-Fa-f]{2}|\\u([0-9A-Fa-f]{4}|\{[0-9A-Fa-f]+\})`)

func forGo(pattern string) string {
	return unicodeEscape().ReplaceAllStringFunc(pattern, func(escape string) string {
		var high, low rune
		if _, err := fmt.Sscanf(escape, `\u%4x\u%4x`, &high, &low); err == nil {
			return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(high, low))
		}
		if code, isUnicode := strings.CutPrefix(escape, `\u`); isUnicode {
			return `\x{` + strings.Trim(code, "{}") + "}"
		}
		return escape
	})
}

func lacks(part string) error {
	return fmt.Errorf("clients read patterns as JavaScript does, which has no %s", part)
}

// spelt returns a character as both readers take it literally, in a class or outside one.
func spelt(r rune, inClass bool) string {
	switch {
	case strings.ContainsRune(`^$\.*+?()[]{}|`, r), inClass && r == '-':
		return `\` + string(r)
	case r < 0x100 && !strconv.IsPrint(r):
		return fmt.Sprintf(`\x%02x`, r)
	}
	return string(r)
}
