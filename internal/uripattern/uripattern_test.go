package uripattern_test

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/uripattern"
)

var readings = []struct{ template, uri, want string }{
	{"a://{x}/{y}", "a://1/b%2Fc", "map[x:[1] y:[b/c]]"},
	{"a://{x,y}", "a://1,2", "map[x:[1] y:[2]]"},
	{"a://{x}/", "a:///", "map[]"},
	{"a://h{/path*}", "a://h/b/c", "map[path:[b c]]"},
	{"a://h{/x}{/y}", "a://h/b", "map[x:[b]]"},
	{"a://h{/dirs*}{/name}", "a://h/b/c/d", "map[dirs:[b c] name:[d]]"},
	{"a://{+path}{?ref}", "a://b/c?ref=d", "map[path:[b/c] ref:[d]]"},
	{"a://{+path}{#part}", "a://b/c#d", "map[part:[d] path:[b/c]]"},
	{"a://{host}{+path}", "a://h/b", "map[host:[h] path:[/b]]"},
	{"a://{name}{.ext}", "a://b.tar.gz", "map[ext:[tar.gz] name:[b]]"},
	{"a://{name}.{ext}", "a://b.c.txt", "map[ext:[txt] name:[b.c]]"},
	{"a://h{?x,y}", "a://h?y=2&x=1", "map[x:[1] y:[2]]"},
	{"a://h{?x*}{&y}", "a://h?x=1&x=2&y=3", "map[x:[1 2] y:[3]]"},
	{"a://h{;x}", "a://h;x=1", "map[x:[1]]"},
	{"a://h{?x,y}", "a://h?z=1", `the URI has an unknown parameter "z"`},
	{"a://h{?x,y}", "a://h?x=1&x=2", `the URI gives "x" more than once`},
	{"a://{x}", "a://b/c", "the URI does not match a://{x}"},
	{"a://{x:3}", "", "{x:3} keeps only the start of a value, so the value cannot be read back"},
	{"a://{x*,y}", "", "in {x*,y} only the last variable can be a list"},
	{"a://{x}/{x}", "", `the variable "x" appears twice`},
	{"a://{x}{y}", "", "nothing separates {y} from the variable before it"},
}

func TestValues(t *testing.T) {
	for _, c := range readings {
		var got any
		p, err := uripattern.Parse(c.template)
		if err == nil {
			got, err = p.Values(c.uri)
		}
		if err != nil {
			got = err
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s by %s: got %v, want %s", c.uri, c.template, got, c.want)
		}
	}
}

func TestTooManyVariables(t *testing.T) {
	names := make([]string, 2000)
	for i := range names {
		names[i] = fmt.Sprint("v", i)
	}
	if _, err := uripattern.Parse("a://{" + strings.Join(names, ",") + "}"); err == nil {
		t.Error("accepted a template that package regexp cannot compile")
	}
}

// FuzzTemplate checks that values come only from URIs that match, and only for the template's variables.
func FuzzTemplate(f *testing.F) {
	for _, c := range readings {
		f.Add(c.template, c.uri)
	}
	f.Fuzz(func(t *testing.T, template, uri string) {
		p, err := uripattern.Parse(template)
		if err != nil {
			return
		}
		values, err := p.Values(uri)
		if mismatch := err != nil && strings.HasPrefix(err.Error(), "the URI does not match"); mismatch == p.Matches(uri) {
			t.Errorf("Values gives %v, and Matches %t", err, mismatch)
		}
		for _, variable := range p.Variables {
			if !variable.List && len(values[variable.Name]) > 1 {
				t.Errorf("%s has the values %q", variable.Name, values[variable.Name])
			}
			delete(values, variable.Name)
		}
		if len(values) > 0 {
			t.Errorf("%v are not variables", values)
		}
	})
}

// FuzzRoundTrip checks that what a client escapes is read back.
func FuzzRoundTrip(f *testing.F) {
	f.Add("a b", "c/d?e=f&g,%41é")
	expansions := map[*uripattern.Pattern]string{}
	for template, expansion := range map[string]string{
		"a://{x}/{y}":   "a://%s/%s",
		"a://{x,y}":     "a://%s,%s",
		"a://h{/x}{/y}": "a://h/%s/%s",
		"a://{+x}{?y}":  "a://%s?y=%s",
		"a://h{?x}{&y}": "a://h?x=%s&y=%s",
		"a://h{;x,y}":   "a://h;x=%s;y=%s",
	} {
		p, err := uripattern.Parse(template)
		if err != nil {
			f.Fatal(err)
		}
		expansions[p] = expansion
	}
	escape := func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }
	f.Fuzz(func(t *testing.T, x, y string) {
		if x == "" || y == "" {
			return // an empty value is an absent one
		}
		for p, expansion := range expansions {
			uri := fmt.Sprintf(expansion, escape(x), escape(y))
			got, err := p.Values(uri)
			if want := (map[string][]string{"x": {x}, "y": {y}}); err != nil || !maps.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s: got %q, %v", uri, got, err)
			}
		}
	})
}
