package decode

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/invgen/invgen/internal/format"
	"github.com/invgen/invgen/internal/pattern"
)

// Rules are the constraints on one value, named as in JSON Schema. A zero one is
// not set. Numbers and durations are given as text, as a caller would send them.
type Rules struct {
	Enum                 []string
	Minimum, Maximum     string
	MinLength, MaxLength int
	MinItems, MaxItems   int
	Pattern              string
	Format               string
	// Keys are the only keys of a map.
	Keys []string
	// Items are the rules for the items of a list, or for the values of a map.
	Items *Rules

	once    sync.Once
	pattern *regexp.Regexp
}

// Zero is a MaxLength or MaxItems of zero.
const Zero = -1

// Expect sets the rules for the arguments as a whole, which have no [Field].
func (d *Decoder) Expect(rules *Rules) { d.rules = rules }

var noRules Rules

func (r *Rules) orNone() *Rules {
	if r == nil {
		return &noRules
	}
	return r
}

// A fault is what is wrong with a value, worded to follow its path. It is empty for a good value.
type fault string

func faultf(format string, args ...any) fault { return fault(fmt.Sprintf(format, args...)) }

// faultInText checks the length first, which bounds what the other checks cost.
func (r *Rules) faultInText(text string) fault {
	if r == nil {
		return ""
	}
	if r.Enum != nil && !slices.Contains(r.Enum, text) {
		return notOneOf(listStrings(r.Enum), quoteExcerpt(text))
	}
	if mayBeShort := len(text)/utf8.UTFMax < r.MinLength; mayBeShort || exceeds(len(text), r.MaxLength) {
		if f := faultInCount(utf8.RuneCountInString(text), r.MinLength, r.MaxLength, "character"); f != "" {
			return f
		}
	}
	if r.Pattern != "" && !r.compiledPattern().MatchString(text) {
		return faultf("must match the pattern %s, got %s", r.Pattern, quoteExcerpt(text))
	}
	if r.Format == "" {
		return ""
	}
	if f, enforced := format.Lookup(r.Format); enforced && !f.Fits(text) {
		return mustBe(f.Want, quoteExcerpt(text))
	}
	return ""
}

// compiledPattern compiles on first use, so that a server does not start by
// compiling the patterns of every tool. A [Schema] brings its own, compiled.
func (r *Rules) compiledPattern() *regexp.Regexp {
	r.once.Do(func() {
		if r.pattern != nil {
			return
		}
		compiled, err := pattern.Compile(r.Pattern)
		if err != nil {
			panic(err) // invgen has compiled it before
		}
		r.pattern = compiled
	})
	return r.pattern
}

// faultInAmount checks a number or a duration, which compare puts in order.
func (r *Rules) faultInAmount(text string, compare func(a, b string) int) fault {
	switch {
	case r == nil:
	case r.Enum != nil && !slices.ContainsFunc(r.Enum, func(value string) bool { return compare(text, value) == 0 }):
		return notOneOf(strings.Join(r.Enum, ", "), excerpt(text))
	case r.Minimum != "" && compare(text, r.Minimum) < 0:
		return mustBe("at least "+r.Minimum, excerpt(text))
	case r.Maximum != "" && compare(text, r.Maximum) > 0:
		return mustBe("at most "+r.Maximum, excerpt(text))
	}
	return ""
}

func faultInCount(n, least, most int, noun string) fault {
	switch {
	case n < least:
		return faultf("must have at least %s, got %d", counted(least, noun), n)
	case exceeds(n, most):
		return faultf("must have at most %s, got %d", counted(max(most, 0), noun), n)
	}
	return ""
}

func exceeds(n, most int) bool { return most != 0 && n > max(most, 0) }

func mustBe(want, got string) fault { return fault("must be " + want + ", got " + got) }

func notOneOf(values, got string) fault { return mustBe("one of "+values, got) }

func listStrings(values []string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = quoteExcerpt(value)
	}
	return strings.Join(texts, ", ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
