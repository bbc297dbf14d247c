package model

import (
	"go/token"
	"go/types"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/invgen/invgen/internal/goname"
)

func TestDropName(t *testing.T) {
	for _, c := range []struct{ name, doc, want string }{
		{"ListIssues", "ListIssues lists issues.", "Lists issues."},
		{"ListIssues", "ListIssues\nre-lists issues.", "Re-lists issues."},
		{"Search", "Search searches the index.", "Searches the index."},
		{"Search", "Search finds issues.", "Finds issues."},
		{"Search", "Search the index.", "Search the index."},
		{"Search", "Search issues by keyword.", "Search issues by keyword."},
		{"Search", "Searches everything.", "Searches everything."},
		{"GetMe", "GetMe always works.", "GetMe always works."},
		{"GetMe", "GetMeta returns more.", "GetMeta returns more."},
		{"GetMe", "GetMe", "GetMe"},
	} {
		if got := dropName(c.doc, c.name); got != c.want {
			t.Errorf("dropName(%q, %q) = %q, want %q", c.doc, c.name, got, c.want)
		}
	}
}

// FuzzDescription checks that a comment loses nothing but the handler's name and the links to items.
func FuzzDescription(f *testing.F) {
	f.Add("Get", "Get gets [Get], [*T.Get] and m[Get], or [Get](url).")
	f.Add("Éditer", "Éditer édites [[Get]]")
	pkg := types.NewPackage("p", "p")
	f.Fuzz(func(t *testing.T, name, doc string) {
		if !token.IsIdentifier(name) || !utf8.ValidString(doc) || strings.Contains(doc, "\x00") {
			return // the Go scanner gives no such name or comment
		}
		if got := dropName(doc, name); got != doc {
			_, size := utf8.DecodeRuneInString(got)
			if !strings.HasPrefix(doc, name) || !strings.HasSuffix(doc, got[size:]) || !utf8.ValidString(got) {
				t.Errorf("dropName gave %q", got)
			}
		}
		resolved := links{"p.Get": "\x00"}.resolve(pkg, doc)
		if strings.ReplaceAll(strings.ReplaceAll(resolved, "\x00", "[Get]"), "[*Get]", "[Get]") != strings.ReplaceAll(doc, "[*Get]", "[Get]") &&
			!strings.Contains(doc, "p.Get]") {
			t.Errorf("resolve gave %q", resolved)
		}
		if id := "Tool" + goname.Identifier(doc); !token.IsIdentifier(id) {
			t.Errorf("%q is not an identifier", id)
		}
	})
}
