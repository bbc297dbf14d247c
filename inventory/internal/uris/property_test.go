package uris_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/uripattern"
	"github.com/invgen/invgen/inventory/internal/uris"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// respell returns a path with some bytes escaped, and some segments added that change nothing.
func respell(random *rand.Rand, segments []string) string {
	var path strings.Builder
	for _, segment := range segments {
		path.WriteString(pick(random, "/", "/", "/", "//", "/./", "/x/../", "%2F", "/x%2f%2e%2E/"))
		for _, c := range []byte(segment) {
			if c == '@' || c > '~' || random.IntN(4) == 0 {
				fmt.Fprintf(&path, pick(random, "%%%02X", "%%%02x"), c)
			} else {
				path.WriteByte(c)
			}
		}
	}
	return path.String() + pick(random, "", "", "/", "/.") + pick(random, "", "", "?v=1", "?v=a%2Fb", "?")
}

// A path needs just the items that its plain spelling is declared by, however both are spelt.
func TestSpellingChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	drawPath := func(names ...string) []string {
		segments := make([]string, 1+random.IntN(3))
		for i := range segments {
			segments[i] = pick(random, names...)
		}
		return segments
	}
	for range 200 {
		texts := []string{pick(random, "f://root{+path}{?v}", "f://root{/path*}{?v}")}
		declared := [][]string{nil}
		for range 6 {
			segments := drawPath("a", "ab", "é", "@a", "*")
			text := "f://root"
			for i, segment := range segments {
				spelling := strings.NewReplacer("*", fmt.Sprintf("{x%d}", i), "é", pick(random, "é", "%C3%A9"), "@", pick(random, "@", "%40"))
				text += "/" + spelling.Replace(segment)
			}
			texts, declared = append(texts, text), append(declared, segments)
		}
		router := newRouter(t, texts...)

		for range 30 {
			segments := drawPath("a", "ab", "é", "@a", "b")
			uri := "f://root" + respell(random, segments)
			route := router.Route(uri)
			if route.Variants != nil && route.Variants[0] != 0 {
				continue // a narrower item serves it, and decides for itself
			}
			for item := 1; item < len(texts); item++ {
				fits := func(want []string) bool {
					return slices.EqualFunc(want, segments, func(want, got string) bool { return want == "*" || want == got })
				}
				want := declared[item]
				isResource := !slices.Contains(want, "*")
				switch got := needs(route, item); {
				case fits(want) && !got:
					t.Fatalf("%s is not guarded by %s, beside %s", uri, texts[item], texts[0])
				case !fits(want) && got && isResource:
					t.Fatalf("%s is guarded by %s, beside %s", uri, texts[item], texts[0])
				}
			}
		}
	}
}

// FuzzRoute checks that the index misses no template that matches, and that escaping a letter opens nothing.
func FuzzRoute(f *testing.F) {
	f.Add("f://hr{/path*}", "f://{+path}{?v}", "f://hr/../a%2Fb?v=1")
	f.Add("u://u/1.0/{tab}", "u://u/{n}{/rest*}{#part}", "u://u/1/keys#x")
	f.Add("s://q?a=1&b=2", "s://{name}{.ext}{;m}{?a,b}", "s://q.x;m=1?b=2&a=1")
	f.Fuzz(func(t *testing.T, first, second, uri string) {
		var entries []uris.Entry
		for i, text := range []string{first, second} {
			entries = append(entries, uris.Entry{Item: i, Text: text, Template: strings.Contains(text, "{")})
		}
		router, err := uris.New(entries)
		if err != nil || len(uri) > uris.MaxLength/2 {
			return
		}
		route := router.Route(uri)
		if route.Variables != nil && !json.Valid(route.Variables) {
			t.Errorf("the variables are %s", route.Variables)
		}
		for _, entry := range entries {
			if !entry.Template {
				continue
			}
			pattern, _ := uripattern.Parse(entry.Text)
			if _, err := pattern.Read(uri); !errors.Is(err, uripattern.ErrMismatch) && route.Variants == nil {
				t.Errorf("%s matches, but nothing serves the URI", entry.Text)
			}
		}
		if route.Variants == nil || strings.Contains(uri, "%") {
			return
		}
		respelt := strings.Replace(uri, "r", "%72", 1)
		if other := router.Route(respelt); !needs(other, route.Variants[0]) && !isNarrower(router, other, uri) {
			t.Errorf("%s does not need item %d", respelt, route.Variants[0])
		}
	})
}

// isNarrower reports whether what serves a route is among the guards of a URI.
func isNarrower(router *uris.Router, route uris.Route, uri string) bool {
	return route.Variants != nil && needs(router.Route(uri), route.Variants[0])
}

func BenchmarkRoute(b *testing.B) {
	for _, size := range []int{10, 5000} {
		texts := []string{"repo://{owner}/{+rest}"}
		for i := range size {
			texts = append(texts, fmt.Sprintf("repo://{owner}/kind%d/{id}{?ref}", i), fmt.Sprintf("repo://acme/page%d", i))
		}
		entries := make([]uris.Entry, len(texts))
		for i, text := range texts {
			entries[i] = uris.Entry{Item: i, Text: text, Template: strings.Contains(text, "{")}
		}
		router, _ := uris.New(entries)
		b.Run(fmt.Sprint(size, "/new"), func(b *testing.B) {
			for b.Loop() {
				_, _ = uris.New(entries)
			}
		})
		b.Run(fmt.Sprint(size, "/first"), func(b *testing.B) {
			for b.Loop() {
				fresh, _ := uris.New(entries)
				fresh.Route("repo://acme/other")
			}
		})
		for _, c := range []struct{ name, uri string }{
			{"resource", "repo://acme/page7"},
			{"template", "repo://acme/kind7/42"},
			{"query", "repo://acme/kind7/42?ref=feature%2Fx"},
			{"broad", "repo://acme/docs/guide.md"},
			{"long name", "repo://acme/kind7/" + strings.Repeat("a", 4000)},
			{"long path", "repo://acme/" + strings.Repeat("a/", 2000)},
			{"long dots", "repo://acme/" + strings.Repeat("%61/../", 570)},
			{"long query", "repo://acme/a?" + strings.Repeat("b&a&", 1000)},
		} {
			b.Run(fmt.Sprint(size, "/", c.name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					router.Route(c.uri)
				}
			})
		}
	}
}
