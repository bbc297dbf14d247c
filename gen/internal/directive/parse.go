package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/suggest"
)

// A Directive is one //inv: line.
type Directive struct {
	Name Name
	Pos  token.Pos
	// Args is nil if there are none, or if they were wrong, which has been reported.
	Args []Word

	line       ast.Directive
	wellFormed bool
	// guessed is set if the line was meant to be this directive, and has been
	// reported. It stands in, so that it is not also reported as missing.
	guessed bool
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

// Text returns the first argument, or nothing if there is none.
func (d Directive) Text() string {
	if len(d.Args) == 0 {
		return ""
	}
	return d.Args[0].Text
}

// parseLine returns a comment as Go reads it, if it is an //inv: line.
func parseLine(comment *ast.Comment) (ast.Directive, bool) {
	if !strings.HasPrefix(comment.Text, "//inv:") {
		return ast.Directive{}, false
	}
	return ast.ParseDirective(comment.Slash, comment.Text)
}

// parse returns the directives that a comment has or was meant to have, without their arguments.
func parse(group *ast.CommentGroup, declared declaredNames, diags *diag.List) []Directive {
	slips := recognizer{declared: declared, diags: diags}
	for _, line := range directiveLines(group) {
		slips.real = append(slips.real, Name(line.Name))
	}
	var found []Directive
	for _, comment := range group.List {
		if line, ok := parseLine(comment); ok {
			found = append(found, identify(line, diags)...)
			found = append(found, laterOnLine(comment, diags)...)
		} else {
			found = append(found, slips.nearMisses(comment)...)
		}
	}
	return found
}

// identify returns the directive that an //inv: line is, or the nearest if it is unknown.
func identify(line ast.Directive, diags *diag.List) []Directive {
	name := Name(line.Name)
	if lookup(name) != nil {
		return []Directive{{Name: name, Pos: line.Slash, line: line}}
	}
	nearest, ok := suggest.Nearest(line.Name, names())
	if !ok {
		diags.Errorf(line.Slash, `unknown directive %q; "invgen help directives" lists them`, name)
		return nil
	}
	diags.Errorf(line.Slash, "unknown directive %q; did you mean %q?", name, Name(nearest))
	return []Directive{{Name: Name(nearest), Pos: line.Slash, guessed: true}}
}

// readArgs sets the arguments, or reports what is wrong with them.
func (d *Directive) readArgs(diags *diag.List) {
	if d.guessed {
		return
	}
	s := lookup(d.Name)
	if args, ok := s.split(d.line, diags); ok && s.accepts(d.Pos, args, diags) {
		d.Args, d.wellFormed = args, true
	}
}

var (
	trailingComment = regexp.MustCompile(`(^|[\s\p{Z}])//.*$`)
	listWord        = regexp.MustCompile(`[^\s\p{Z},]+`)
	groupWord       = regexp.MustCompile(`\||[^\s\p{Z}|]+`)
	metaKey         = regexp.MustCompile(`^(?:(insiders)[\s\p{Z}]+)?([^\s\p{Z}]+)[\s\p{Z}]+`)
)

func (s *spec) split(line ast.Directive, diags *diag.List) ([]Word, bool) {
	text := withoutRemark(line.Args)
	switch s.syntax {
	case list:
		return matches(listWord, text, line.ArgsPos), true
	case groups:
		return matches(groupWord, text, line.ArgsPos), true
	case keyValue:
		return splitKeyValue(line, diags)
	case freeText:
		if quoted, err := strconv.QuotedPrefix(line.Args); err == nil && quoted[0] != '\'' && isBlank(line.Args[len(quoted):]) {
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
		diags.Errorf(line.ArgsPos, "%s has a quote that is not closed, or not followed by a space; write %s", s.name, s.synopsis())
		return nil, false
	}
	var args []Word
	for _, arg := range parsed {
		args = append(args, Word{arg.Arg, arg.Pos})
	}
	return args, true
}

// isBlank reports whether the rest of a line is at most a comment.
func isBlank(rest string) bool { return withoutRemark(rest) == "" }

func matches(word *regexp.Regexp, text string, start token.Pos) []Word {
	var found []Word
	for _, at := range word.FindAllStringIndex(text, -1) {
		found = append(found, Word{text[at[0]:at[1]], start + token.Pos(at[0])})
	}
	return found
}

func splitKeyValue(line ast.Directive, diags *diag.List) ([]Word, bool) {
	at := metaKey.FindStringSubmatchIndex(line.Args)
	if at == nil {
		return nil, true
	}
	text, pos := line.Args[at[1]:], line.ArgsPos+token.Pos(at[1])
	tokens := jsontext.NewDecoder(strings.NewReader(text))
	value, err := tokens.ReadValue()
	if err != nil || !isBlank(text[tokens.InputOffset():]) {
		diags.Errorf(pos, "the value %s is not one piece of JSON; a string needs double quotes", text)
		return nil, false
	}
	value = value.Clone()
	_ = value.Compact() // it has just been read
	var args []Word
	for span := range slices.Chunk(at[2:], 2) {
		if span[0] >= 0 {
			args = append(args, Word{line.Args[span[0]:span[1]], line.ArgsPos + token.Pos(span[0])})
		}
	}
	return append(args, Word{string(value), pos}), true
}

func (s *spec) accepts(pos token.Pos, args []Word, diags *diag.List) bool {
	ok := true
	for _, arg := range args {
		if !utf8.ValidString(arg.Text) {
			diags.Errorf(arg.Pos, "%q is not valid UTF-8", arg.Text)
			ok = false
		} else if s.among != nil && !slices.Contains(s.among, arg.Text) {
			hint := suggest.Hint(arg.Text, s.among)
			switch {
			case hint != "":
			case s.name == Allow:
				hint = `; a warning ends with its rule, and "invgen help directives" lists them`
			default:
				hint = "; write " + s.synopsis()
			}
			diags.Errorf(arg.Pos, "%s does not take %q%s", s.name, arg.Text, hint)
			ok = false
		}
	}
	switch {
	case !ok:
	case len(args) < s.least:
		diags.Errorf(pos, "%s lacks an argument; write %s", s.name, s.synopsis())
	case s.most != many && len(args) > s.most:
		diags.Errorf(args[s.most].Pos, "%s has an argument too many, %q; write %s", s.name, args[s.most].Text, s.synopsis())
	default:
		return true
	}
	return false
}
