package uris_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/invgen/invgen/inventory/internal/uris"
)

// typed stands for a generated decoder. A variable's name gives its type: n is
// an integer, page one that defaults to 1, user a name in lower case, when a
// time, and opaque a type that cannot write itself.
func typed(template string) func([]byte) ([]byte, error) {
	return func(variables []byte) ([]byte, error) {
		var object map[string]any
		if err := json.Unmarshal(variables, &object); err != nil {
			return nil, err
		}
		if object["page"] == nil && strings.Contains(template, "page}") {
			object["page"] = "1"
		}
		if object["user"] == nil && strings.Contains(template, "{user}") {
			return nil, errors.New("user is required")
		}
		for name, value := range object {
			var err error
			switch name {
			case "n", "page":
				object[name], err = strconv.ParseFloat(value.(string), 64)
			case "user":
				object[name] = strings.ToLower(value.(string))
			case "when":
				object[name], err = time.Parse(time.RFC3339, value.(string))
			case "opaque":
				object[name] = struct{}{}
			}
			if err != nil {
				return nil, err
			}
		}
		return json.Marshal(object)
	}
}

// newRouter returns a router whose items are the texts, in order.
func newRouter(t testing.TB, texts ...string) *uris.Router {
	t.Helper()
	var entries []uris.Entry
	for i, text := range texts {
		entries = append(entries, uris.Entry{Item: i, Text: text, Template: strings.Contains(text, "{"), Normalize: typed(text)})
	}
	router, err := uris.New(entries)
	if err != nil {
		t.Fatal(err)
	}
	return router
}

// needs reports whether an item must be visible for the route to be taken.
func needs(route uris.Route, item int) bool {
	return slices.Contains(route.Variants, item) || slices.Contains(slices.Concat(route.Guards...), item)
}

func TestWhatANarrowerItemHides(t *testing.T) {
	for _, c := range []struct{ narrow, broad, hidden, open string }{
		{"f:///résumé", "f:///{+path}", "f:///r%C3%A9sum%C3%A9 f:///r%c3%a9sum%c3%a9/", "f:///resume f:///r%25C3%25A9sum%25C3%25A9"},
		{"f:///résumé/{name}", "f:///{+path}", "f:///r%C3%A9sum%C3%A9/a f:///r%c3%a9sum%c3%a9/a", "f:///r%C3%A9sum%C3%A9s/a"},
		{"u://%40admin", "u://{+name}", "u://@admin u://@%61dmin u://@admin?x=1 u://@admin#x", "u://admin u://@admin2 u://@admin%3Fx"},
		{"u://%40admin/{tab}", "u://{+name}", "u://@admin/keys u://@admin%2Fkeys", "u://@admins/keys"},
		{"f://r/hr/pay", "f://r{/path*}", "f://r/hr/pay/ f://r/hr//pay f://r//hr/pay f://r/hr%2Fpay f://r/hr/./pay f://r/x/../hr/pay f://r/x/%2E%2E/hr/pay f://r/../hr/pay", "f://r/hr f://r/hr/pay/x f://r/hr/.../pay f://r/hr/pay/.."},
		{"f://r/hr/", "f://r/{+path}", "f://r/hr f://r/hr// f://r/../../hr/ f://r/../r/hr", "f://r/hr/a"},
		{"f://r/hr/{+rest}", "f://r/{+path}", "f://r/hr f://r/h%72/ f://r//hr/a f://r/a/..%2Fhr/b f://r/../hr/a f://r/../hr", "f://r/hrs f://r/a/hr/b"},
		{"f://hr{/path*}", "f://{+path}", "f://hr f://hr/a:b f://hr%2Fa f://./hr/a f:///hr/a f://hr/a?b", "f://hrs/a"},
		{"f://{dir}/{name}", "f://{+path}", "f://a//b f://a/b/ f://a%2Fb", "f://a f://a/b/c"},
		{"f://{+path}/", "f://{+path}", "f://a/ f://a%2F", "f://a f://a/b"},
		{"f://{name}", "f://{+path}", "f://a f://a/ f://a@b", "f://a/b"},
		{"f://{+path}.key", "f://{+path}{?ref}", "f://a/b%2Ekey f://a.key?ref=x f://a.key/", "f://a.keys"},
		{"b://{book}/last", "b://{book}/{p}{?v}", "b://a%2Fb/last?v=1 b://a%3Fb/las%74 b://../last?v=1 b:///las%74", "b://last/a b://a/first?v=x%2Flast"},
		{"b://{book}/private{/path*}", "b://{book}/{+path}", "b://a%2Fb/private%2Fx b://a%2Fb/x/../private/y b://../x/../private/y", "b://a/b/private"},
		{"r://{owner}/{repo}/{x}", "r://{owner}/{repo}{?ref}", "r://a/b/c", "r://a/b r://a/b?ref=c%2Fd"},
		{"r://{owner}/issues/{x}", "r://{owner}/issues", "r://a/issues/1", "r://a/issues"},
		{"s://q?a=1&b=2", "s://q{?a,b,c}", "s://q?b=2&a=1 s://q?a=%31&c=3&b=2 s://q?a=1&b=2&c=", "s://q?a=1 s://q?a=1&b=22 s://q?a=1%26b%3D2x s://q"},
		{"s://q?kind=secret{&id}", "s://q{?id,kind}", "s://q?id=1&kind=secret s://q?kind=s%65cret", "s://q?id=1&kind=secrets s://q?id=secret"},
		{"s://q?a=1", "s://{+rest}", "s://q%3Fa=1 s://q/?a=1", "s://q?a=2"},
		{"s://q#secret", "s://{name}{#part}", "s://q#s%65cret", "s://q s://q#open"},
		{"s://q;b=2;a=1", "s://q{;a,b}", "s://q;a=1;b=2", "s://q;a=2;b=1"},
		{"s://q", "s://{name}{;v}", "s://q;v=1", "s://qq;v=1"},
		{"u://u/1", "u://u/{n}", "u://u/1.0 u://u/1e0 u://u/10e-1", "u://u/10 u://u/1.5 u://u/x"},
		{"u://u/1", "u://u/{id}", "u://u/%31", "u://u/1.0 u://u/01"},
		{"u://u/1.0", "u://u/{n}", "u://u/1 u://u/1.00", "u://u/2"},
		{"u://u/0", "u://u/{n}", "u://u/-0 u://u/0.0", "u://u/1"},
		{"u://u/1/{tab}", "u://u/{n}/{+rest}", "u://u/1.0/keys", "u://u/2/keys u://u/1.0/a/b"},
		{"u://u/1.0/{user}/x", "u://u/{n}/{user}/{+rest}", "u://u/1/a/x u://u/1e0/a/x/", "u://u/2/a/x u://u/1/a/y"},
		{"r://{org}/issues/1000", "r://ab/issues/{n}", "r://ab/issues/1e3", "r://ab/issues/1e2"},
		{"u://Admin", "u://{user}", "u://admin u://ADMIN", "u://admins"},
		{"u://admin-{x}", "u://{user}", "u://ADMIN-1", "u://ADMIN"},
		{"d://a?page=1", "d://{name}{?page}", "d://a d://a?page=1.0 d://a?page=", "d://a?page=2 d://b"},
		{"d://a", "d://{name}{/page}", "d://a/1 d://a/", "d://a/2"},
		{"t://2030-01-01T00:00:00Z", "t://{when}", "t://2030-01-01T00%3A00%3A00.0Z t://2030-01-01T01%3A00%3A00%2B01%3A00", "t://2030-01-01T01%3A00%3A00Z"},
		{"o://a", "o://{opaque}", "o://%61", "o://b"},
		{"urn:doc:secret", "urn:doc:{+name}", "urn:doc:s%65cret urn:doc:x/../secret", "urn:doc:open"},
	} {
		router := newRouter(t, c.narrow, c.broad)
		for uri := range strings.FieldsSeq(c.hidden) {
			if route := router.Route(uri); !needs(route, 0) {
				t.Errorf("%s does not hide %s from %s: %+v", c.narrow, uri, c.broad, route)
			}
		}
		for uri := range strings.FieldsSeq(c.open) {
			if route := router.Route(uri); needs(route, 0) || !needs(route, 1) {
				t.Errorf("beside %s, %s does not just serve %s: %+v", c.narrow, c.broad, uri, route)
			}
		}
	}
}

func TestNoValueLeadsOutOfItsPlace(t *testing.T) {
	for _, template := range []string{"r://{owner}/{+path}{?q}", "r://{owner}{/path*}{?q}"} {
		router := newRouter(t, template)
		for uri, isServed := range map[string]bool{
			"r://acme/../rival/x": false, "r://acme/a/../../rival": false, "r://acme/%2e%2E%2Frival": false, "r://acme/./..": false, "r://../x": false,
			"r://acme/a/../b": true, "r://acme/..a/b..": true, "r://acme/.../x": true, "r://acme/x?q=..%2Fy": true,
		} {
			if route := router.Route(uri); (route.Variants != nil) != isServed || route.Err != nil {
				t.Errorf("%s by %s: %+v", uri, template, route)
			}
		}
	}
}

func TestRoute(t *testing.T) {
	router := newRouter(t, "d://{+path}", "d://guide", "d://{name}{?v,tag*}", "d://guide", "d://a%2Fb", "d://a/b", "d://hr/{name}", "x://hr/{name}")
	for uri, want := range map[string]string{
		"d://guide":              "[1 3] []  <nil>",
		"d://%67uide":            "[1 3] []  <nil>",
		"d://a%2Fb":              "[4] []  <nil>",
		"d://a/b":                "[5] []  <nil>",
		"d://guide?v=2":          `[2] [[1 3]] {"name":"guide","v":"2"} <nil>`,
		"d://%22?tag=a&tag=b":    `[2] [] {"name":"\"","tag":["a","b"]} <nil>`,
		"d://hr/pay":             `[6] [] {"name":"pay"} <nil>`,
		"d://hr/pay/":            `[0] [[6]] {"path":"hr/pay/"} <nil>`,
		"d://guide?w=1":          `[2] [[1 3]]  the URI has an unknown parameter "w"`,
		"d://{name}{?v,tag*}":    "[] [[2] [0]]  <nil>",
		"x://hr//pay":            "[] [[7]]  <nil>",
		"x://hr":                 "[] [[7]]  <nil>",
		"y://other":              "[] []  <nil>",
		"":                       "[] []  <nil>",
		long(uris.MaxLength + 1): "[] []  the URI is longer than 16384 bytes",
	} {
		route := router.Route(uri)
		if got := fmt.Sprintf("%v %v %s %v", route.Variants, route.Guards, route.Variables, route.Err); got != want {
			t.Errorf("%.40s: got %s, want %s", uri, got, want)
		}
	}
	if route := router.Route(long(uris.MaxLength)); route.Err != nil || route.Variants == nil {
		t.Errorf("a URI at the limit: %v", route.Err)
	}
	for text, want := range map[string][]int{"d://guide": {1, 3}, "d://{+path}": {0}, "d://%67uide": nil} {
		if got := router.Declared(text); !slices.Equal(got, want) {
			t.Errorf("Declared(%s) = %v, want %v", text, got, want)
		}
	}
}

func long(length int) string { return "d://" + strings.Repeat("a", length-len("d://")) }

func TestInvalidTemplate(t *testing.T) {
	_, err := uris.New([]uris.Entry{{Text: "a://{x}{y}", Template: true}})
	if want := "template a://{x}{y}: nothing separates {y} from the variable before it"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEveryVariantsDecoderCounts(t *testing.T) {
	router, err := uris.New([]uris.Entry{
		{Item: 0, Text: "u://1"},
		{Item: 1, Text: "u://{n}", Template: true},
		{Item: 2, Text: "u://{n}", Template: true, Normalize: typed("")},
	})
	if err != nil {
		t.Fatal(err)
	}
	if route := router.Route("u://1.0"); !needs(route, 0) {
		t.Errorf("got %+v", route)
	}
}

func TestPanicInADecoderOpensNothing(t *testing.T) {
	panics := true
	router, err := uris.New([]uris.Entry{
		{Item: 0, Text: "u://1.0"},
		{Item: 1, Text: "u://{n}", Template: true, Normalize: func(variables []byte) ([]byte, error) {
			if panics && strings.Contains(string(variables), "1.0") {
				panic("once")
			}
			return typed("")(variables)
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	func() {
		defer func() { panics = recover() == nil }()
		router.Route("u://2")
	}()
	if route := router.Route("u://1"); panics || !needs(route, 0) {
		t.Errorf("got %+v", route)
	}
}
