package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/suggest"
)

// A Directive is one //inv: line.
type Directive struct {
	Name Name
	Pos  token.Pos
	// Args is nil if they were wrong, which has been reported.
	Args []Word
}

// A Word is a piece of the definitions, with its place.
type Word struct {
	Text string
	Pos  token.Pos
}

// Has reports whether a word is among the arguments.
func (d Directive) Has(text string) bool {
	return slices.ContainsFunc(d.Args, func(w Word) bool { return w.Text == text })
}

// parse reads a comment, and reports whether it is one of our directives.
func parse(comment *ast.Comment, diags *diag.List) (Directive, bool) {
	line, ok := ast.ParseDirective(comment.Slash, comment.Text)
	if !ok || line.Tool != "inv" {
		reportNearMisses(comment, diags)
		return Directive{}, false
	}
	s := lookup(Name(line.Name))
	if s == nil {
		diags.Errorf(comment.Slash, "unknown directive %q%s", Name(line.Name), directiveHint(line.Name))
		return Directive{}, false
	}
	d := Directive{Name: s.name, Pos: comment.Slash}
	args, ok := s.split(line, diags)
	if ok && s.accepts(d.Pos, args, diags) {
		d.Args = args
	}
	return d, true
}

func directiveHint(name string) string {
	if nearest, ok := suggest.Nearest(name, names()); ok {
		return "; did you mean " + strconv.Quote(Name(nearest).String()) + "?"
	}
	return `; "invgen help directives" lists them`
}

var (
	trailingComment = regexp.MustCompile(`(^|[\s\p{Z}])//.*$`)
	listWord        = regexp.MustCompile(`[^\s\p{Z},]+`)
	groupWord       = regexp.MustCompile(`\||[^\s\p{Z}|]+`)
	metaKey         = regexp.MustCompile(`^(?:(insiders)\s+)?(\S+)\s+`)
)

func (s *spec) split(line ast.Directive, diags *diag.List) ([]Word, bool) {
	text := trailingComment.ReplaceAllString(line.Args, "")
	switch s.syntax {
	case list:
		return matches(listWord, text, line.ArgsPos), true
	case groups:
		return matches(groupWord, text, line.ArgsPos), true
	case keyValue:
		return splitKeyValue(line, diags)
	case freeText:
		if quoted, err := strconv.QuotedPrefix(line.Args); err == nil && isBlank(line.Args[len(quoted):]) {
			text, _ = strconv.Unquote(quoted)
		}
		if text = strings.TrimSpace(text); text == "" {
			return nil, true
		}
		return []Word{{text, line.ArgsPos}}, true
	}
	line.Args = text
	parsed, err := line.ParseArgs()
	if err != nil {
		diags.Errorf(line.ArgsPos, "%v", err)
		return nil, false
	}
	var args []Word
	for _, arg := range parsed {
		args = append(args, Word{arg.Arg, arg.Pos})
	}
	return args, true
}

// isBlank reports whether the rest of a line is at most a comment.
func isBlank(rest string) bool {
	return strings.TrimSpace(trailingComment.ReplaceAllString(rest, "")) == ""
}

func matches(word *regexp.Regexp, text string, start token.Pos) []Word {
	var found []Word
	for _, at := range word.FindAllStringIndex(text, -1) {
		found = append(found, Word{text[at[0]:at[1]], start + token.Pos(at[0])})
	}
	return found
}

func splitKeyValue(line ast.Directive, diags *diag.List) ([]Word, bool) {
	key := metaKey.FindString(line.Args)
	if key == "" {
		return nil, true
	}
	text, pos := line.Args[len(key):], line.ArgsPos+token.Pos(len(key))
	tokens := jsontext.NewDecoder(strings.NewReader(text))
	value, err := tokens.ReadValue()
	if err != nil || !isBlank(text[tokens.InputOffset():]) {
		diags.Errorf(pos, "the value %s is not one piece of JSON; a string needs double quotes", text)
		return nil, false
	}
	value = value.Clone()
	_ = value.Compact() // it has just been read
	var args []Word
	for word := range strings.FieldsSeq(key) {
		args = append(args, Word{word, line.ArgsPos + token.Pos(strings.LastIndex(key, word))})
	}
	return append(args, Word{string(value), pos}), true
}

func (s *spec) accepts(pos token.Pos, args []Word, diags *diag.List) bool {
	ok := true
	for _, arg := range args {
		if s.among != nil && !slices.Contains(s.among, arg.Text) {
			hint := suggest.Hint(arg.Text, s.among)
			if hint == "" {
				hint = "; write " + s.form()
			}
			diags.Errorf(arg.Pos, "%s does not take %q%s", s.name, arg.Text, hint)
			ok = false
		}
	}
	switch {
	case !ok:
	case len(args) < s.least:
		diags.Errorf(pos, "%s lacks an argument; write %s", s.name, s.form())
	case s.most != many && len(args) > s.most:
		diags.Errorf(args[s.most].Pos, "%s has an argument too many, %q; write %s", s.name, args[s.most].Text, s.form())
	default:
		return true
	}
	return false
}
