// Package naming makes names for tools, files and Go declarations out of whatever a document calls things.
package naming

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/invgen/invgen/internal/goname"
)

var (
	// A plural of capitals, as in "userIDs", is one word.
	pluralCapitals = regexp.MustCompile(`([A-Z]{2,})s([^a-z]|$)`)
	afterLower     = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	afterCapitals  = regexp.MustCompile(`([A-Z]{2,})([A-Z][a-z])`)
	word           = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// Snake returns the ASCII words of a text in lower case, with underscores between: "getHTTPStatus" is "get_http_status".
// A letter with an accent counts as the letter.
func Snake(text string) string {
	text = strings.Map(withoutMarks, norm.NFKD.String(text))
	if strings.ToLower(text) != text {
		text = pluralCapitals.ReplaceAllString(text, "${1}S_$2")
		text = afterLower.ReplaceAllString(text, "${1}_$2")
		text = afterCapitals.ReplaceAllString(text, "${1}_$2")
	}
	return strings.ToLower(strings.Join(word.FindAllString(text, -1), "_"))
}

func withoutMarks(r rune) rune {
	if unicode.IsMark(r) {
		return -1
	}
	return r
}

// maxGoName keeps the files that are named after declarations within what file systems take.
const maxGoName = 100

var plurals = map[string]string{"ids": "IDs", "uids": "UIDs", "urls": "URLs", "uris": "URIs"}

// Go returns a text as the end of an exported Go name, which may be empty or start with a digit.
func Go(text string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(Snake(text), "_") {
		if plural, ok := plurals[word]; ok {
			name.WriteString(plural)
		} else {
			name.WriteString(goname.Identifier(word))
		}
	}
	return Clip(name.String())
}

// Clip cuts a Go name that has grown too long.
func Clip(name string) string { return name[:min(len(name), maxGoName)] }

// Exported returns a text as an exported Go name. The noun starts one that would otherwise be none.
func Exported(text, noun string) string {
	name := Go(text)
	if name == "" || name[0] <= '9' {
		return noun + name
	}
	return name
}

// A Set holds names that must stay apart.
type Set struct {
	// Keys returns the forms under which a name clashes with others. If it is nil, that is the name itself.
	Keys func(name string) []string
	// Separator goes before the number that tells a name from an earlier one.
	Separator string
	// MaxLength, if it is set, makes a name give up its end for that number.
	MaxLength int

	taken map[string]bool
	tried map[string]int // the last number that each name was given
}

// WireNames returns a set for the names of tools, toolsets or scopes, which must
// differ in more than letter case, and as Go names.
func WireNames(maxLength int) *Set {
	keys := func(name string) []string { return []string{strings.ToLower(name), "Go " + goname.Identifier(name)} }
	return &Set{Keys: keys, Separator: "_", MaxLength: maxLength}
}

// FileNames returns a set for the names of files, less their endings. Some file systems ignore letter case.
func FileNames() *Set {
	return &Set{Keys: func(name string) []string { return []string{strings.ToLower(name)} }, Separator: "_"}
}

func (s *Set) keys(name string) []string {
	if s.Keys == nil {
		return []string{name}
	}
	return s.Keys(name)
}

// Has reports whether a name would clash with one in the set.
func (s *Set) Has(name string) bool {
	for _, key := range s.keys(name) {
		if s.taken[key] {
			return true
		}
	}
	return false
}

// Add puts names in the set, whether they clash or not.
func (s *Set) Add(names ...string) {
	if s.taken == nil {
		s.taken, s.tried = map[string]bool{}, map[string]int{}
	}
	for _, name := range names {
		for _, key := range s.keys(name) {
			s.taken[key] = true
		}
	}
}

// Claim adds and returns the name itself if it is free, or else the name with the least number that makes it so.
func (s *Set) Claim(name string) string {
	claimed, number := name, max(s.tried[name], 1)
	for s.Has(claimed) {
		number++
		suffix := s.Separator + strconv.Itoa(number)
		claimed = name[:min(len(name), cmp.Or(s.MaxLength, math.MaxInt)-len(suffix))] + suffix
	}
	s.Add(claimed)
	s.tried[name] = number
	return claimed
}
