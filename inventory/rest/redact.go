package rest

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
)

// Replacing a shorter text than these would garble replies, and hide nothing that could not be guessed.
const (
	shortestSecret = 4
	shortestPiece  = 6
)

// secrets returns the texts that would give the credential away.
func (c credential) secrets() []string {
	var secrets []string
	if len(c.secret) >= shortestSecret {
		secrets = append(secrets, c.secret, c.parameter())
	}
	_, piece, _ := strings.Cut(c.secret, " ") // as in "token abc"
	if c.HTTP == Basic {
		var user string
		// Some APIs take a key as the user, with no password or a letter for one.
		if user, piece, _ = strings.Cut(c.secret, ":"); len(piece) <= 1 {
			piece = user
		}
	}
	if len(piece) >= shortestPiece {
		secrets = append(secrets, piece)
	}
	return slices.Compact(secrets)
}

// redact hides the credentials in a text, as they are and as URLs, JSON and HTML spell them.
func (cs credentials) redact(text string) string {
	for _, c := range cs {
		for _, secret := range c.secrets() {
			// Few texts hold a credential, and this spares the rest a pattern.
			if strings.Contains(text, longestPlainRun(secret)) {
				text = spellings(secret).ReplaceAllLiteralString(text, "[redacted]")
			}
		}
	}
	return text
}

const plain = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

func mayBeEscaped(r rune) bool { return !strings.ContainsRune(plain, r) }

// longestPlainRun returns a part of a secret that all its spellings have.
func longestPlainRun(secret string) string {
	runs := append(strings.FieldsFunc(secret, mayBeEscaped), "")
	return slices.MaxFunc(runs, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

// spellings lets each character be escaped or not, since no two encoders agree on which need it.
func spellings(secret string) *regexp.Regexp {
	var pattern strings.Builder
	for _, r := range secret {
		if mayBeEscaped(r) {
			pattern.WriteString("(?i:" + strings.Join(escapesOf(r), "|") + ")")
		} else {
			pattern.WriteRune(r)
		}
	}
	return regexp.MustCompile(pattern.String())
}

// escapesOf returns a pattern for each way to write a character, the longer ones first.
func escapesOf(r rune) []string {
	var inURL strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&inURL, "%%(?:25)?%02x", b) // twice, for a URL that is a value in another
	}
	patterns := []string{
		inURL.String(),
		fmt.Sprintf(`\\u%04x|&#x0*%[1]x;|&#0*%[1]d;`, r),
		regexp.QuoteMeta(html.EscapeString(string(r))),
		`\\?` + regexp.QuoteMeta(string(r)),
	}
	if r == ' ' {
		return append(patterns, `\+`)
	}
	return patterns
}
