package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/suggest"
)

// lookalike matches the start of a comment line that has a directive's parts:
// the gap after the slashes, a prefix, a separator and a name.
var lookalike = regexp.MustCompile(`^(?:/{2,3}|/\*|[ \t]*\*?)([\s\p{Z}]*)[+@]?([A-Za-z]{2,6})([\s\p{Z}]*[:：;.\-\s][:\s\p{Z}]*)([A-Za-z]+)`)

// nearMisses reports and returns the lines of a comment that were meant as
// directives. Go reads them as prose, so each would silently drop a rule.
// strict is set if the comment stands beside a real directive.
func nearMisses(comment *ast.Comment, strict bool, diags *diag.List) []Directive {
	var meant []Directive
	reported := false
	pos := comment.Slash
	for line := range strings.Lines(comment.Text) {
		// A directive inside a block comment has been commented out on purpose.
		if name, ok := intended(line); ok && (pos == comment.Slash || !strings.HasPrefix(line, "//")) {
			diags.Errorf(pos, "%q is not a directive, so it would be ignored; write %q, with no spaces and in lower case",
				lookalike.FindString(line), name)
			reported = true
			if lookup(name) != nil {
				meant = append(meant, Directive{Name: name, Pos: pos, guessed: true})
			}
		}
		pos += token.Pos(len(line))
	}
	if strict && !reported {
		return strictMisses(comment, diags)
	}
	return meant
}

// intended returns the directive that a line of a comment was meant to be.
func intended(line string) (Name, bool) {
	if !strings.ContainsAny(line[:min(len(line), 24)], ":：") && !strings.HasPrefix(line, "//inv") {
		return "", false // most prose, cheaply
	}
	match := lookalike.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	gap, prefix, separator, word := match[1], strings.ToLower(match[2]), match[3], strings.ToLower(match[4])
	ours := prefix == "inv" || prefix == "invgen"
	known := lookup(Name(word)) != nil
	switch {
	case ours && separator == ":":
		if nearest, ok := suggest.Nearest(word, names()); ok {
			return Name(nearest), true
		}
		return Name(word), true
	case ours:
		return Name(word), known && (gap == "" || strings.ContainsAny(separator, ":："))
	}
	return Name(word), known && mistyped(prefix) && separator == ":"
}

// mistyped reports whether a prefix is one slip away from "inv".
func mistyped(prefix string) bool {
	return prefix == "ivn" || prefix == "niv" || levenshtein.ComputeDistance(prefix, "inv") == 1
}
