package pattern_test

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/pattern"
)

// spellings maps each pattern to its portable spelling, or to nothing if it has none.
var spellings = map[string]string{
	`^[a-z0-9._-]+\/(?:a|b){1,3}?\.\p{Lu}[\w-][\-\]]$`: `^[a-z0-9._-]+\/(?:a|b){1,3}?\.\p{Lu}[\w-][\-\]]$`,

	`\d{3}\-\d{4}`:       `\d{3}-\d{4}`,
	`[\w-.]`:             `[\w\-.]`,
	`[\_\#]\ \@`:         `[_#] @`,
	`{a}]{,3}`:           `\{a\}\]\{,3\}`,
	`[]a][^]]`:           `[\]a][^\]]`,
	`\Aa\z`:              `^a$`,
	`\uD83D\uDE00`:       `😀`,
	`^*`:                 `(?:^)*`,
	`\Qa.b\E`:            `a\.b`,
	`(?P<a>x)(?<1>y)`:    `(?<a>x)(y)`,
	`\pL\p{^Nd}`:         `\p{L}\P{Nd}`,
	`[[:alpha:]-_]`:      `[A-Za-z\-_]`,
	`\x{41}\u00e9\012\a`: `Aé\x0a\x07`,

	`(?i)a`: ``, `\p{Greek}`: ``, `[[:^alpha:]]`: ``, `(?=a)`: ``, `(`: ``,
}

func TestPortable(t *testing.T) {
	for text, want := range spellings {
		if got, _ := pattern.Portable(text); got != want {
			t.Errorf("%s is spelt %s, want %s", text, got, want)
		}
		err := pattern.Check(text)
		_, respelt := errors.AsType[*pattern.Respelling](err)
		if canRespell := want != "" && want != text; (err == nil) != (want == text) || respelt != canRespell {
			t.Errorf("checking %s: %v", text, err)
		}
	}
}

func TestSpacesAndDotsMeanWhatTheyDoToClients(t *testing.T) {
	const (
		lineEnds = "\n\r\u2028\u2029"
		spaces   = lineEnds + "\t\v\f \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000\ufeff"
	)
	for _, c := range []struct {
		pattern, characters string
		matchesThose        bool
	}{
		{`\s`, spaces, true},
		{`[^\S]`, spaces, true},
		{`[]\s-a]`, spaces + "]-a", true},
		{`\S`, spaces, false},
		{`[\S-]`, spaces, false},
		{`.`, lineEnds, false},
		{`(?s).`, "", false},
		{`[\s\S]`, "", false},
		{`[.\\s]|\.|\Q.\E`, `.\s`, true},
	} {
		compiled, err := pattern.Compile(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for r := range rune(0x10100) {
			if want := strings.ContainsRune(c.characters, r) == c.matchesThose; compiled.MatchString(string(r)) != want {
				t.Fatalf("%s on %U: want %t", c.pattern, r, want)
			}
		}
	}
}

// FuzzPortable checks that a respelling passes the check, and means to Go what the pattern did.
func FuzzPortable(f *testing.F) {
	for text := range spellings {
		f.Add(text, "a-1")
	}
	f.Fuzz(func(t *testing.T, text, subject string) {
		portable, ok := pattern.Portable(text)
		if !ok {
			return
		}
		if err := pattern.Check(portable); err != nil {
			t.Fatalf("%q is spelt %q, but: %v", text, portable, err)
		}
		before, _ := pattern.Compile(text)
		after, _ := pattern.Compile(portable)
		sameTree := before.NumSubexp() > 0 || tree(before) == tree(after)
		if !sameTree || before.MatchString(subject) != after.MatchString(subject) {
			t.Errorf("%q and %q differ", text, portable)
		}
	})
}

var endOfText = regexp.MustCompile(`\(\?-m:|\)|\$|\\z|\(\?:`)

// tree prints what Go makes of a pattern, less the ways to write its end.
func tree(compiled *regexp.Regexp) string {
	parsed, _ := syntax.Parse(compiled.String(), syntax.Perl)
	return endOfText.ReplaceAllString(parsed.String(), "")
}

// A lookahead at the start asks no more than that the text also starts with its expression, or does not.
func FuzzConditions(f *testing.F) {
	f.Add(`\.|[)|]`, `[a-z.]+$`, "a.b")
	f.Add(`.*(a|\()`, `(b|c)`, "ba")
	f.Fuzz(func(t *testing.T, ahead, rest, text string) {
		_, _ = pattern.Conditions("^(?=" + ahead + rest) // whatever it is, it must not panic
		if pattern.Check(ahead) != nil || pattern.Check(rest) != nil {
			return
		}
		conditions, err := pattern.Conditions("^(?!" + ahead + ")(?:" + rest + ")")
		first, firstErr := pattern.Compile("^(?:" + ahead + ")")
		second, secondErr := pattern.Compile("^(?:" + rest + ")")
		if firstErr != nil || secondErr != nil {
			return // the group has taken it past Go's limit on nesting
		}
		if err != nil || len(conditions) != 2 || !conditions[0].Negated {
			t.Fatalf("got %v, %v", conditions, err)
		}
		if conditions[0].MatchString(text) != first.MatchString(text) || conditions[1].MatchString(text) != second.MatchString(text) {
			t.Errorf("%v reads %q otherwise", conditions, text)
		}
	})
}
