package pattern

import (
	"regexp"
	"strings"
)

// A Condition is an expression that a text must match, or must not.
type Condition struct {
	*regexp.Regexp
	Negated bool
}

// Conditions is like [Compile], and also takes lookaheads right after a leading ^,
// which is where real schemas have them. A text matches the pattern if it meets
// every condition. There is at least one, and the last is not negated.
func Conditions(pattern string) ([]Condition, error) {
	var conditions []Condition
	for strings.HasPrefix(pattern, "^(?=") || strings.HasPrefix(pattern, "^(?!") {
		end, ok := endOfLookahead(pattern)
		if !ok {
			break
		}
		compiled, err := Compile("^(?:" + pattern[len("^(?="):end])
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, Condition{compiled, strings.HasPrefix(pattern, "^(?!")})
		pattern = "^" + pattern[end:]
	}
	compiled, err := Compile(pattern)
	if err != nil {
		return nil, err
	}
	return append(conditions, Condition{Regexp: compiled}), nil
}

// endOfLookahead returns the place after a pattern's first group. It reports
// false if a match could do without that group.
func endOfLookahead(pattern string) (end int, ok bool) {
	masked := atom().ReplaceAllStringFunc(pattern, func(text string) string { return strings.Repeat("x", len(text)) })
	depth := 0
	for i, c := range masked {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
			if depth == 0 && end == 0 {
				end = i + 1
			}
		case c == '|' && depth == 0:
			return 0, false
		}
	}
	return end, end > 0 && !repeat().MatchString(pattern[end:])
}
