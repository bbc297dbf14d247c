package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/suggest"
)

// A recognizer finds the lines of one comment that were meant as directives. Go
// reads them as prose, so each would silently drop a rule.
//
// Beside a real directive, a line that resembles one is far more likely a slip
// than prose, so less is asked of it there. gofmt puts a space before most
// slips, so the lack of one can be a sign, but never the test.
type recognizer struct {
	real     []Name // the comment's directives
	declared declaredNames
	diags    *diag.List
}

// IsProse reports whether a line of text, put after "// " in any comment of any
// program, is sure to be taken for neither a directive nor a slip for one.
func IsProse(line string) bool {
	r := recognizer{real: []Name{Tool}}
	_, isSlip := r.intended(" "+line, true)
	return !isSlip && !strings.Contains(line, "inv:")
}

// nearMisses reports and returns the slips in a line, or a block, that is not a directive.
func (r *recognizer) nearMisses(comment *ast.Comment) []Directive {
	text, isLine := strings.CutPrefix(comment.Text, "//")
	beside := isLine && len(r.real) > 0
	if isLine {
		text = strings.TrimPrefix(text, "/")
		if strings.HasPrefix(strings.TrimSpace(text), "/") {
			return nil // commented out on purpose
		}
	}
	var meant []Directive
	pos := comment.Slash
	for line := range strings.Lines(comment.Text) {
		if !isLine {
			text = strings.TrimLeft(strings.TrimPrefix(line, "/*"), " \t")
			text = " " + strings.TrimPrefix(text, "*")
		}
		if name, ok := r.intended(text, beside); ok {
			r.diags.Errorf(pos, "%q is not a directive, so it would be ignored; write %q, or reword it if it is prose", strings.TrimSpace(line), name)
			beside = false // one report is enough for a line
			if lookup(name) != nil {
				meant = append(meant, Directive{Name: name, Pos: pos, guessed: true})
			}
		}
		pos += token.Pos(len(line))
	}
	if beside {
		return laterOnLine(comment, r.diags)
	}
	return meant
}

// intended returns the directive that a comment's text, after its slashes, was meant to be.
func (r *recognizer) intended(text string, beside bool) (Name, bool) {
	line := strings.TrimLeftFunc(text, unicode.IsSpace)
	tight := line == text
	first, afterFirst := cutWord(strings.TrimLeft(line, "+@:#!"))
	if beside {
		if name, ok := r.withoutPrefix(first, afterFirst, tight); ok {
			return name, true
		}
	}

	afterSeparator := strings.TrimLeftFunc(afterFirst, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	separator := strings.TrimSuffix(afterFirst, afterSeparator)
	word, rest := cutWord(afterSeparator)
	prefix := strings.ToLower(first)
	ours := prefix == "inv" || prefix == "invgen"
	if couldBeOurs := ours || separator == ":"; word == "" || !couldBeOurs {
		return "", false
	}
	colon := strings.ContainsAny(separator, ":：")
	unlikeProse := colon || tight
	if unlikeProse {
		word = strings.ToLower(word) // elsewhere a capital marks Go code, as in inv.Tools
	}
	switch known := lookup(Name(word)) != nil; {
	case ours && separator == ":":
		if nearest, ok := suggest.Nearest(word, names()); ok {
			return Name(nearest), true
		}
		return Name(word), true
	case !ours && !mistyped(prefix, beside):
		return "", false
	case known && unlikeProse:
		return Name(word), true
	}
	s := closest(word)
	if !beside || s == nil || word != strings.ToLower(word) || !startsArguments(rest) {
		return "", false
	}
	return s.name, separator == ":" || s.couldTake(rest)
}

// withoutPrefix recognizes a line that starts with a directive's word, as "features a b" does.
func (r *recognizer) withoutPrefix(word, rest string, tight bool) (Name, bool) {
	lower := strings.ToLower(word)
	name := Name(strings.TrimPrefix(lower, "inv"))
	if s := lookup(name); s == nil || s.on != "" {
		name = sibling(name) // "scope repo" beside an item can only mean //inv:scopes
	}
	s := lookup(name)
	if s == nil || s.on != "" {
		return "", false
	}
	rest, colon := strings.CutPrefix(rest, ":")
	if apart := colon || startsArguments(rest); !apart || !s.couldTake(rest) {
		return "", false
	}
	args := listWord.FindAllString(strings.ReplaceAll(withoutRemark(rest), "|", " "), -1)
	switch {
	case word != lower:
		// A heading has no arguments, and "Scopes: repo" may repeat a directive for the reader.
		return name, len(args) > 0 && !slices.Contains(r.real, name) && r.areArguments(s, args)
	case tight || lower == "inv"+string(name):
		return name, true
	}
	return name, r.areArguments(s, args)
}

var bareRequirement = regexp.MustCompile(`^(protocol \d\S*|elicitation (form|url)|sampling|roots)$`)

// areArguments reports whether some words, which a directive could take, are what no sentence goes on with.
func (r *recognizer) areArguments(s *spec, args []string) bool {
	switch {
	case s.name == Features && len(args) == 1:
		return true
	case s.refersTo != "":
		return r.declared.hasAll(s.refersTo, args)
	case s.name == Requires:
		return bareRequirement.MatchString(strings.Join(args, " "))
	case s.name == Enabled:
		return token.IsExported(args[0])
	case s.name == Timeout:
		_, err := time.ParseDuration(args[0])
		return err == nil
	case s.name == Confirm && len(args) > 0:
		return token.IsExported(strings.TrimPrefix(args[0], `"`)) && strings.Contains(args[len(args)-1], "?")
	}
	return len(args) == 0 || s.among != nil
}

// cutWord splits text after the ASCII letters that it starts with.
func cutWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) })
	return text[:len(text)-len(rest)], rest
}

// startsArguments reports whether what follows a word is apart from it.
func startsArguments(rest string) bool {
	return rest == "" || strings.TrimLeftFunc(rest, unicode.IsSpace) != rest
}

func withoutRemark(text string) string {
	if strings.Contains(text, "//") {
		text = trailingComment.ReplaceAllString(text, "")
	}
	return strings.TrimSpace(text)
}

// mistyped reports whether a prefix is one slip away from "inv".
func mistyped(prefix string, beside bool) bool {
	if prefix == "inventory" {
		return beside
	}
	return prefix == "ivn" || prefix == "niv" || levenshtein.ComputeDistance(prefix, "inv") == 1
}

// closest returns the directive whose name is a word, or else is one slip away from it.
func closest(word string) *spec {
	if s := lookup(Name(word)); s != nil {
		return s
	}
	for i := range table {
		// Any two letters are a slip away from a name as short as "ui".
		if name := string(table[i].name); len(name) > 2 && levenshtein.ComputeDistance(word, name) <= 1+len(name)/8 {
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

var (
	// later matches a directive after other text, but not the host of a URL.
	later = regexp.MustCompile(`[^:/](//[\s\p{Z}]*inv:([a-z]+))`)
	// laterInProse needs no slashes. Among a directive's arguments, inv:tools may be a scope.
	laterInProse = regexp.MustCompile(`[^\w/](inv:([a-z]+))`)
	quotation    = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`")
)

// laterOnLine reports and returns the directives that follow other text on their line.
func laterOnLine(comment *ast.Comment, diags *diag.List) []Directive {
	if strings.LastIndex(comment.Text, "inv:") <= len("//") {
		return nil // most lines, cheaply
	}
	text := quotation.ReplaceAllStringFunc(comment.Text, func(s string) string { return strings.Repeat("_", len(s)) })
	_, afterDirective := parseLine(comment)
	matches := later.FindAllStringSubmatchIndex(text, -1)
	if matches == nil && !afterDirective {
		matches = laterInProse.FindAllStringSubmatchIndex(text, -1)
	}
	var meant []Directive
	for _, at := range matches {
		s := closest(text[at[4]:at[5]])
		if s == nil {
			continue
		}
		// A sentence may mention a directive.
		if afterDirective || s.couldTake(text[at[5]:]) {
			pos := comment.Slash + token.Pos(at[2])
			diags.Errorf(pos, "%s does not start its line, so it would be ignored; give it a line of its own", s.name)
			meant = append(meant, Directive{Name: s.name, Pos: pos, guessed: true})
		}
	}
	return meant
}
