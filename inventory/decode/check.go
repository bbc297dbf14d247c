package decode

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Each check applies to the value that was read last, and says nothing if that
// value was itself refused.

type number interface{ integer | ~float32 | ~float64 }

// Minimum checks a lower bound.
func Minimum[T number](d *Decoder, v, least T) {
	if d.lastOK && v < least {
		d.violation("must be at least %s, got %s", literal(least), literal(v))
	}
}

// Maximum checks an upper bound.
func Maximum[T number](d *Decoder, v, most T) {
	if d.lastOK && v > most {
		d.violation("must be at most %s, got %s", literal(most), literal(v))
	}
}

// MinLength checks that a string has enough characters.
func MinLength[T ~string](d *Decoder, v T, least int) {
	if d.lastOK && len(v)/utf8.UTFMax < least {
		if n := utf8.RuneCountInString(string(v)); n < least {
			d.violation("must have at least %s, got %d", counted(least, "character"), n)
		}
	}
}

// MaxLength checks that a string does not have too many characters.
func MaxLength[T ~string](d *Decoder, v T, most int) {
	if d.lastOK && len(v) > most {
		if n := utf8.RuneCountInString(string(v)); n > most {
			d.violation("must have at most %s, got %d", counted(most, "character"), n)
		}
	}
}

// MinItems checks that an array of n items has enough.
func MinItems(d *Decoder, n, least int) {
	if d.lastOK && n < least {
		d.violation("must have at least %s, got %d", counted(least, "item"), n)
	}
}

// MaxItems checks that an array of n items does not have too many.
func MaxItems(d *Decoder, n, most int) {
	if d.lastOK && n > most {
		d.violation("must have at most %s, got %d", counted(most, "item"), n)
	}
}

// OneOf checks that a value is in an enum.
func OneOf[T comparable](d *Decoder, v T, values ...T) {
	if d.lastOK && !slices.Contains(values, v) {
		d.violation("must be one of %s, got %s", listValues(values), literal(v))
	}
}

// A Pattern is a regular expression that is compiled when it is first needed.
type Pattern struct {
	Expr string

	once     sync.Once
	compiled *regexp.Regexp
}

// Matches checks a string against a pattern.
func Matches[T ~string](d *Decoder, v T, p *Pattern) {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.Expr) }) // invgen has compiled it before
	if d.lastOK && !p.compiled.MatchString(string(v)) {
		d.violation("must match the pattern %s, got %s", p.Expr, echo(string(v)))
	}
}

// violation reports a failed check, and leaves the value open to the next one.
func (d *Decoder) violation(format string, args ...any) {
	d.report(format, args...)
	d.lastOK = true
}

// literal prints a value as a caller would send it, whatever its String method says.
func literal[T any](v T) string {
	text := fmt.Sprintf("%#v", v)
	if unquoted, err := strconv.Unquote(text); err == nil {
		return echo(unquoted)
	}
	if strings.HasPrefix(text, "0x") {
		return fmt.Sprintf("%d", any(v))
	}
	return text
}

func listValues[T any](values []T) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = literal(v)
	}
	return strings.Join(texts, ", ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
