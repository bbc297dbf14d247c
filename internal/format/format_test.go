package format_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/invgen/invgen/internal/format"
)

func TestFormats(t *testing.T) {
	cases := map[string]struct{ good, bad []string }{
		"date-time": {
			[]string{"2030-01-31T15:04:05Z", "2030-01-31t15:04:05.123456789012z", "2016-12-31T15:59:60-08:00", "2028-02-29T00:00:00-00:00"},
			[]string{"2030-01-31T5:04:05Z", "2030-01-31T15:04:05,5Z", "2030-01-31T15:04:05+24:00", "2030-01-31T15:04:05+01:60", "2030-01-31T15:04:05", "2030-01-31T15:04:05.Z", "2030-02-29T00:00:00Z", "2030-01-31T15:04:60Z", "2030-01-31T24:00:00Z"},
		},
		"date":  {[]string{"2030-01-31"}, []string{"2030-1-31", "2030-04-31", "2030-01-31T00:00:00Z"}},
		"time":  {[]string{"15:04:05Z", "15:04:05.5+02:00", "23:59:60z"}, []string{"15:04:05", "15:04Z", "25:00:00Z"}},
		"email": {[]string{"a.b+c@example.com", `"a b"@example.com`, "zoë@exämple.com", "a@[192.0.2.1]", "a@[IPv6:::1]"}, []string{"nope", "a@", "@b", "A <a@b.c>", " a@b.c", "a..b@c.d", "a@b..c", "a@b=c", "a@b.c, d@e.f", "a\r\nBcc: b@c.d", "a@b.c> (x@d.e"}},
		"uri":   {[]string{"https://example.com/a%20b?c=d#e", "urn:isbn:1", "http://[fe80::1%25en0]/", "postgres://%2Fvar%2Frun/db", "mailto:a@b.c", "http://[::1]:80/"}, []string{"example.com", "a%41:b", "/a", "https://example.com/a b", "https://example.com/?%zz", "https://example.com/é", "https://example.com/#a#b"}},
		"uuid":  {[]string{"123E4567-e89b-42d3-a456-426614174000"}, []string{"123e4567e89b42d3a456426614174000", "123e4567-e89b-42d3-a456-42661417400g"}},
		"ipv4":  {[]string{"192.0.2.1"}, []string{"192.0.2", "192.0.2.01", "192.0.2.256", "::1"}},
		"ipv6":  {[]string{"::1", "::ffff:192.0.2.1"}, []string{"192.0.2.1", "fe80::1%eth0", ":::"}},
	}
	for _, name := range format.Names() {
		f, _ := format.Lookup(name)
		example := f.Want[strings.LastIndex(f.Want, " ")+1:]
		for _, text := range append(cases[name].good, example) {
			if !f.Fits(text) {
				t.Errorf("%s refuses %q", name, text)
			}
		}
		for _, text := range append(cases[name].bad, "") {
			if f.Fits(text) {
				t.Errorf("%s takes %q", name, text)
			}
		}
	}
}

func TestAnEmailHasAtMost254Bytes(t *testing.T) {
	email, _ := format.Lookup("email")
	longest := "a@" + strings.Repeat("b", 252)
	if !email.Fits(longest) || email.Fits(longest+"b") {
		t.Error("the limit is another")
	}
}

// FuzzFormats checks that no format takes a text that could start a new line of a header.
func FuzzFormats(f *testing.F) {
	for _, text := range []string{`"a b"@[IPv6:::1]`, "http://[fe80::1%25en0]/a%20b#c", "15:04:05Z", "::ffff:192.0.2.1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range format.Names() {
			if known, _ := format.Lookup(name); known.Fits(text) && strings.ContainsAny(text, "\r\n\x00") {
				t.Errorf("%s takes %q", name, text)
			}
		}
	})
}

// FuzzDateTime holds the parser to RFC 3339's grammar, and to package time's reading of it.
func FuzzDateTime(f *testing.F) {
	grammar := regexp.MustCompile(`^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:(\d\d)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	f.Add("2030-01-31T15:04:05.5+02:00")
	f.Add("2016-12-31t23:59:60z")
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := format.ParseDateTime(text)
		match := grammar.FindStringSubmatch(text)
		if match != nil && match[1] == "60" {
			return // package time has no leap seconds
		}
		want, err := time.Parse(time.RFC3339, strings.ToUpper(text))
		if valid := match != nil && err == nil; ok != valid {
			t.Fatalf("%q: accepted is %t", text, ok)
		}
		if ok && !got.Equal(want) {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	})
}
