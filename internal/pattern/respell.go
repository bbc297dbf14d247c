package pattern

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A speller copies a pattern that Go takes, and changes only what JavaScript would not.
type speller struct {
	rest   string
	out    strings.Builder
	groups []string // their names
	err    error
}

func respell(pattern string) (string, error) {
	pattern = forGo(pattern)
	if _, err := regexp.Compile(pattern); err != nil {
		return "", err
	}
	s := speller{rest: pattern}
	for s.rest != "" && s.err == nil {
		s.term()
	}
	if s.err != nil {
		return "", s.err
	}
	return s.out.String(), nil
}

// The tokens that are longer than one character.
var (
	repeat     = onFirstUse(`^([*+?]|\{(0|[1-9]\d*)(,(0|[1-9]\d*)?)?\})`)
	assertion  = onFirstUse(`^([\^$]|\\[AzbB])`)
	namedGroup = onFirstUse(`^\(\?P?<(\w+)>`)
	flags      = onFirstUse(`^\(\?([imsU-]+[:)]|\))`)
	quotation  = onFirstUse(`(?s)^\\Q(.*?)(\\E|$)`)
	shorthand  = onFirstUse(`^\\[dDsSwW]`)
	property   = onFirstUse(`^\\([pP])(?:\{(\^?)([^}]*)\}|(.))`)
	posixClass = onFirstUse(`^\[:(\^?[a-z]+):\]`)
	sharedCode = onFirstUse(`^\\([tnvfr]|x[0-9A-Fa-f]{2})`)
	hexCode    = onFirstUse(`^\\x\{([0-9A-Fa-f]+)\}`)
	octalCode  = onFirstUse(`^\\([0-7]{1,3})`)
	// maybeDigit starts what is, or may be respelt as, a digit.
	maybeDigit = onFirstUse(`^(\d|\\(Q|x\{|0?[67]\d))`)
)

// take consumes a token if it comes next, and returns its submatches.
func (s *speller) take(token func() *regexp.Regexp) []string {
	match := token().FindStringSubmatch(s.rest)
	if match != nil {
		s.rest = s.rest[len(match[0]):]
	}
	return match
}

func (s *speller) takeText(text string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, text)
	return ok
}

func (s *speller) takeRune() rune {
	r, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	return r
}

var anchors = strings.NewReplacer(`\A`, "^", `\z`, "$")

func (s *speller) term() {
	if match := s.take(assertion); match != nil {
		if anchor := anchors.Replace(match[0]); repeat().MatchString(s.rest) {
			s.out.WriteString("(?:" + anchor + ")")
		} else {
			s.out.WriteString(anchor)
		}
	} else if match := s.take(repeat); match != nil {
		s.out.WriteString(match[0])
	} else if match := s.take(namedGroup); match != nil {
		s.group(match[1])
	} else if match := s.take(flags); match != nil {
		s.err = lacks(match[0])
	} else if match := s.take(quotation); match != nil {
		s.quotation(match[1])
	} else if s.takeText("[") {
		s.class()
	} else if !s.set() {
		s.character(false)
	}
}

// group drops a name that JavaScript refuses, which matching has no use for.
func (s *speller) group(name string) {
	if unicode.IsDigit(rune(name[0])) || slices.Contains(s.groups, name) {
		s.out.WriteString("(")
		return
	}
	s.groups = append(s.groups, name)
	s.out.WriteString("(?<" + name + ">")
}

func (s *speller) quotation(text string) {
	if text == "" { // without it, what stands on either side could join up
		s.err = lacks(`\Q`)
	}
	for _, r := range text {
		s.out.WriteString(spelt(r, false))
	}
}

// set copies an escape that stands for many characters, if one comes next.
func (s *speller) set() bool {
	if match := s.take(shorthand); match != nil {
		s.out.WriteString(match[0])
		return true
	}
	match := s.take(property)
	if match == nil {
		return false
	}
	letter, name := "p", match[3]+match[4]
	if (match[1] == "P") != (match[2] == "^") {
		letter = "P"
	}
	// The two agree on general categories, but a script needs Script=, which Go refuses.
	isCategory := unicode.Categories[name] != nil || unicode.CategoryAliases[name] != ""
	if !isCategory && !slices.Contains([]string{"Any", "ASCII", "Assigned"}, name) {
		s.err = lacks(match[0])
	}
	s.out.WriteString(`\` + letter + "{" + name + "}")
	return true
}

// character copies one character, escaped or not.
func (s *speller) character(inClass bool) {
	if match := s.take(sharedCode); match != nil {
		s.out.WriteString(match[0])
	} else if match := s.take(hexCode); match != nil {
		s.code(match[1], 16, inClass)
	} else if match := s.take(octalCode); match != nil && match[1] != "0" {
		s.code(match[1], 8, inClass)
	} else if match != nil {
		s.null()
	} else if s.takeText(`\`) {
		s.escaped(s.takeRune(), inClass)
	} else if r := s.takeRune(); needsEscape(r, inClass) {
		s.out.WriteString(`\` + string(r))
	} else {
		s.out.WriteRune(r)
	}
}

func needsEscape(r rune, inClass bool) bool {
	if inClass {
		return r == ']'
	}
	return r == ']' || r == '{' || r == '}'
}

// null writes \0, which JavaScript takes unless a digit follows.
func (s *speller) null() {
	if maybeDigit().MatchString(s.rest) {
		s.out.WriteString(`\x00`)
	} else {
		s.out.WriteString(`\0`)
	}
}

func (s *speller) code(digits string, base int, inClass bool) {
	code, _ := strconv.ParseInt(digits, base, 32) // Go has read it
	if !utf8.ValidRune(rune(code)) {
		s.err = lacks("half of a surrogate pair in common with Go")
	}
	s.out.WriteString(spelt(rune(code), inClass))
}

func (s *speller) escaped(r rune, inClass bool) {
	switch r {
	case '/':
		s.out.WriteString(`\/`)
	case 'a':
		s.out.WriteString(spelt('\a', inClass))
	case 'C':
		s.err = lacks(`\C`)
	default:
		s.out.WriteString(spelt(r, inClass))
	}
}

var posixClasses = map[string]string{
	"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": `\x00-\x7f`, "blank": `\t `, "cntrl": `\x00-\x1f\x7f`, "digit": "0-9",
	"graph": "!-~", "lower": "a-z", "print": " -~", "punct": `!-/:-@\[-\x60{-~`, "space": `\t-\r `, "upper": "A-Z",
	"word": `\w`, "xdigit": "0-9A-Fa-f",
}

// class copies a bracketed class, after its opening bracket.
func (s *speller) class() {
	s.out.WriteString("[")
	if s.takeText("^") {
		s.out.WriteString("^")
	}
	afterSet := false
	for first := true; s.err == nil; first = false {
		if !first && s.takeText("]") {
			break
		}
		afterSet = s.classItem(afterSet)
	}
	s.out.WriteString("]")
}

// classItem copies a character, a range or a set, and reports whether it was a set.
func (s *speller) classItem(afterSet bool) (isSet bool) {
	if match := s.take(posixClass); match != nil {
		if posixClasses[match[1]] == "" {
			s.err = lacks(match[0])
		}
		s.out.WriteString(posixClasses[match[1]])
		return true
	}
	if s.set() {
		return true
	}
	// JavaScript would read a range that starts at the set.
	if afterSet && s.rangeFollows() {
		s.out.WriteString(`\`)
	}
	s.character(true)
	if s.rangeFollows() {
		s.out.WriteRune(s.takeRune())
		s.character(true)
	}
	return false
}

func (s *speller) rangeFollows() bool {
	return strings.HasPrefix(s.rest, "-") && !strings.HasPrefix(s.rest, "-]")
}
