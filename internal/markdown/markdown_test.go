package markdown_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/invgen/invgen/internal/markdown"
)

func TestEscaping(t *testing.T) {
	for _, test := range []struct {
		escape     func(string) string
		text, want string
	}{
		{markdown.Text, "per_page, 1.5 - a:b!", "per_page, 1.5 - a:b!"},
		{markdown.Text, "_a_ *b* `c` [d](e) <f> &g; h|i", "\\_a\\_ \\*b\\* \\`c\\` \\[d\\](e) \\<f\\> \\&g; h\\|i"},
		{markdown.Text, "a\r\nb\n\n\n  - c\n  - d\n", `a b<br><br>\- c<br>\- d`},
		{markdown.Text, "https://www.example.com", `https\://www\.example.com`},
		{markdown.Paragraphs, "    a\n---\n\n12) b\n+\n> c", "a\n\\---\n\n12\\) b<br>\n\\+\n\\> c"},
		{markdown.Code, "a_*b", "`a_*b`"},
		{markdown.Code, "a\\|`", "<code>a\\\\\\|\\`</code>"},
		{markdown.Mermaid, `read:a_b"`, `"read#58;a_b#34;"`},
		{markdown.Printable, "é\x1b[0m\r\u009b\u202e", `é\x1b[0m\r\u009b\u202e`},
	} {
		if got := test.escape(test.text); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

// FuzzText checks that a cell's text has one line, and no markup but its own breaks.
func FuzzText(f *testing.F) {
	ours := regexp.MustCompile(`\\.|<br>`)
	f.Add("1. <b>a|b</b> `c`\n\n\t- [d](e) \\\x1b @f")
	f.Fuzz(func(t *testing.T, text string) {
		cell := markdown.Text(text)
		if rest := ours.ReplaceAllString(cell, ""); strings.ContainsAny(rest, "\\`*[]<>&|~#$@") || strings.ContainsFunc(cell, unicode.IsControl) {
			t.Errorf("%q became %q", text, cell)
		}
	})
}
