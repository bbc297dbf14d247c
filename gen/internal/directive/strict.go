package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/invgen/invgen/gen/internal/diag"
)

// Beside a real directive, a line that resembles one is far more likely a slip
// than prose. gofmt puts a space before most slips, so that cannot be the test.

var (
	// prefixed splits a line into a prefix, a separator, a name and the rest.
	prefixed = regexp.MustCompile(`^[+@]?((?i:inventory|invgen|inv)|[A-Za-z]{2,4})([^\pL\pN]*)([A-Za-z]+)($|[\s\p{Z}].*)`)
	// bareGate matches the conditions that no sentence looks like, even without a prefix.
	bareGate = regexp.MustCompile(`^(insiders|subscribable|features \S+|enabled [A-Z]\S*|requires (protocol \d\S*|elicitation (form|url)|sampling|roots))$`)
	// later matches a directive after other text, but not the host of a URL.
	later     = regexp.MustCompile(`[^:/](//[\s\p{Z}]*inv:([a-z]+))`)
	quotation = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`")
)

// strictMisses reports and returns what was meant as a directive in one line of
// a comment that has real ones, though it would pass as prose elsewhere.
func strictMisses(comment *ast.Comment, diags *diag.List) []Directive {
	text, ok := strings.CutPrefix(comment.Text, "//")
	if !ok || strings.HasPrefix(strings.TrimSpace(text), "//") { // commented out on purpose
		return nil
	}
	line := withoutRemark(text)
	if name, ok := resembles(line, strings.HasPrefix(text, line)); ok {
		diags.Errorf(comment.Slash, "%q is not a directive, so it would be ignored; write %q, or reword it if it is prose", "//"+strings.TrimRight(text, " \t"), name)
		return []Directive{{Name: name, Pos: comment.Slash, guessed: true}}
	}
	return laterOnLine(comment, diags)
}

func withoutRemark(text string) string {
	return strings.TrimSpace(trailingComment.ReplaceAllString(text, ""))
}

// resembles returns the directive that a line looks like. tight is set if no space follows the slashes.
func resembles(line string, tight bool) (Name, bool) {
	first, rest, _ := strings.Cut(line, " ")
	if s := lookup(Name(first)); s != nil {
		return s.name, s.on == "" && s.couldTake(rest) && (tight || bareGate.MatchString(line))
	}
	match := prefixed.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	prefix, separator, word := strings.ToLower(match[1]), match[2], match[3]
	ours, colon := prefix == "inv" || prefix == "invgen", strings.ContainsAny(separator, ":：")
	if !ours && (separator != ":" || prefix != "inventory" && !mistyped(prefix)) {
		return "", false
	}
	if colon {
		word = strings.ToLower(word) // elsewhere a capital marks Go code, as in inv.Tools
	}
	s := closest(word)
	if s == nil || word != strings.ToLower(word) {
		return "", false
	}
	return s.name, separator == ":" || s.couldTake(match[4])
}

// closest returns the directive whose name is a word, or else is one slip away from it.
func closest(word string) *spec {
	if s := lookup(Name(word)); s != nil {
		return s
	}
	for i := range table {
		if name := string(table[i].name); levenshtein.ComputeDistance(word, name) <= 1+len(name)/8 {
			return &table[i]
		}
	}
	return nil
}

// couldTake reports whether some text reads as the directive's arguments, and not as the rest of a sentence.
func (s *spec) couldTake(text string) bool {
	text = withoutRemark(text)
	args := listWord.FindAllString(text, -1)
	switch {
	case len(args) < s.least || strings.HasSuffix(text, "."):
		return false
	case s.syntax == freeText || s.syntax == keyValue:
		return true
	case s.most != many && len(args) > s.most:
		return false
	}
	return s.among == nil || !slices.ContainsFunc(args, func(arg string) bool { return !slices.Contains(s.among, arg) })
}

// laterOnLine reports and returns the directives that follow other text on their line.
func laterOnLine(comment *ast.Comment, diags *diag.List) []Directive {
	if strings.LastIndex(comment.Text, "inv:") <= len("//") {
		return nil // most lines, cheaply
	}
	text := quotation.ReplaceAllStringFunc(comment.Text, func(s string) string { return strings.Repeat("_", len(s)) })
	_, afterDirective := parseLine(comment)
	var meant []Directive
	for _, at := range later.FindAllStringSubmatchIndex(text, -1) {
		// A sentence may mention a directive.
		if s := closest(text[at[4]:at[5]]); s != nil && (afterDirective || s.couldTake(text[at[5]:])) {
			pos := comment.Slash + token.Pos(at[2])
			diags.Errorf(pos, "%s does not start its line, so it would be ignored; give it a line of its own", s.name)
			meant = append(meant, Directive{Name: s.name, Pos: pos, guessed: true})
		}
	}
	return meant
}
