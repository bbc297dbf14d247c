package rest_test

import (
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/invgen/invgen/inventory/rest"
)

func TestStyles(t *testing.T) {
	values := []string{`"a b"`, `[1,"x,y",true]`, `{"w":1,"h":"2/3"}`}
	a := newAPI(t, nil)
	for _, c := range []struct {
		in      rest.Location
		style   rest.Style
		explode bool
		want    [3]string
	}{
		{rest.Path, "", false, [3]string{"/a%20b", "/1,x%2Cy,true", "/w,1,h,2%2F3"}},
		{rest.Path, "", true, [3]string{"/a%20b", "/1,x%2Cy,true", "/w=1,h=2%2F3"}},
		{rest.Path, rest.Label, false, [3]string{"/.a%20b", "/.1,x%2Cy,true", "/.w,1,h,2%2F3"}},
		{rest.Path, rest.Label, true, [3]string{"/.a%20b", "/.1.x%2Cy.true", "/.w=1.h=2%2F3"}},
		{rest.Path, rest.Matrix, false, [3]string{"/;v=a%20b", "/;v=1,x%2Cy,true", "/;v=w,1,h,2%2F3"}},
		{rest.Path, rest.Matrix, true, [3]string{"/;v=a%20b", "/;v=1;v=x%2Cy;v=true", "/;w=1;h=2%2F3"}},
		{rest.Query, "", false, [3]string{"v=a%20b", "v=1,x%2Cy,true", "v=w,1,h,2%2F3"}},
		{rest.Query, "", true, [3]string{"v=a%20b", "v=1&v=x%2Cy&v=true", "w=1&h=2%2F3"}},
		{rest.Query, rest.SpaceDelimited, false, [3]string{"v=a%20b", "v=1%20x%2Cy%20true", "v=w%201%20h%202%2F3"}},
		{rest.Query, rest.PipeDelimited, false, [3]string{"v=a%20b", "v=1%7Cx%2Cy%7Ctrue", "v=w%7C1%7Ch%7C2%2F3"}},
		{rest.Query, rest.TabDelimited, false, [3]string{"v=a%20b", "v=1%09x%2Cy%09true", "v=w%091%09h%092%2F3"}},
		{rest.Query, rest.DeepObject, true, [3]string{"v=a%20b", "v%5B0%5D=1&v%5B1%5D=x%2Cy&v%5B2%5D=true", "v%5Bw%5D=1&v%5Bh%5D=2%2F3"}},
		{rest.Header, "", false, [3]string{"a b", "1,x,y,true", "w,1,h,2/3"}},
		{rest.Header, "", true, [3]string{"a b", "1,x,y,true", "w=1,h=2/3"}},
		{rest.Header, rest.JSON, false, [3]string{values[0], values[1], values[2]}},
		{rest.Cookie, "", false, [3]string{"v=a%20b", "v=1,x%2Cy,true", "v=w,1,h,2%2F3"}},
		{rest.Cookie, "", true, [3]string{"v=a%20b", "v=1; v=x%2Cy; v=true", "w=1; h=2%2F3"}},
	} {
		op := with(get, rest.Parameter{Name: "v", Argument: "arg", In: c.in, Style: c.style, Explode: c.explode})
		if c.in == rest.Path {
			op.Path = "/{v}"
		}
		for i, value := range values {
			r := a.send(rest.Options{}, op, `{"arg":`+value+`}`)
			got := map[rest.Location]string{
				rest.Path: r.RequestURI, rest.Query: r.URL.RawQuery, rest.Header: r.Header.Get("v"), rest.Cookie: r.Header.Get("Cookie"),
			}[c.in]
			if got != c.want[i] {
				t.Errorf("%s in %s, style %q, explode %t: got %s, want %s", value, c.in, c.style, c.explode, got, c.want[i])
			}
		}
	}
}

func TestTarget(t *testing.T) {
	a := newAPI(t, nil)
	op := rest.Operation{Method: "GET", Path: "/é [x]/{id}.json?beta=true", Parameters: []rest.Parameter{
		{Name: "id", In: rest.Path},
		{Name: "$top", In: rest.Query},
		{Name: "next", In: rest.Query, AllowReserved: true},
		{Name: "absent", In: rest.Query},
		{Name: "null", In: rest.Query},
	}}
	r := a.send(rest.Options{BaseURL: a.URL + "/v1/"}, op, `{"id":"x/a?b#c","$top":9007199254740993,"next":"a/b:c%20d%&e=f#g","null":null}`)
	if want := "/v1/%C3%A9%20%5Bx%5D/x%2Fa%3Fb%23c.json?beta=true&$top=9007199254740993&next=a/b:c%20d%25%26e=f%23g"; r.RequestURI != want {
		t.Errorf("got %s\nwant %s", r.RequestURI, want)
	}
}

func TestVariableOfSeveralSegments(t *testing.T) {
	op := rest.Operation{Method: "GET", Path: "/v1/{name}:move", Parameters: []rest.Parameter{{Name: "name", In: rest.Path, AllowReserved: true}}}
	if r := newAPI(t, nil).send(rest.Options{}, op, `{"name":"shelves/a%2Fb?c"}`); r.RequestURI != "/v1/shelves/a%252Fb%3Fc:move" {
		t.Errorf("got %s", r.RequestURI)
	}
}

func TestFixedValueIsSentOnce(t *testing.T) {
	op := rest.Operation{Method: "GET", Path: "/?comp=list", Parameters: []rest.Parameter{{Name: "comp", In: rest.Query}}}
	if r := newAPI(t, nil).send(rest.Options{}, op, `{"comp":"list"}`); r.RequestURI != "/?comp=list" {
		t.Errorf("got %s", r.RequestURI)
	}
}

// Whatever the text, it arrives whole, in its own place, and changes nothing else.
func TestValuesStayValues(t *testing.T) {
	a := newAPI(t, nil)
	op := rest.Operation{Method: "GET", Path: "/a/{v}/z", Parameters: []rest.Parameter{{Name: "v", In: rest.Path}, {Name: "v", In: rest.Query}}}
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + rapid.StringOf(rapid.RuneFrom([]rune("/\\?#&=%25+;{}v. \r\n\x00é"))).Draw(t, "text")
		text = strings.ReplaceAll(text, ".", ".v") // a dot segment is refused
		arguments, _ := json.Marshal(map[string]string{"v": text})
		r := a.send(rest.Options{}, op, string(arguments))
		segments := strings.Split(r.URL.EscapedPath(), "/")
		if inPath, _ := url.PathUnescape(segments[2]); len(segments) != 4 || inPath != text {
			t.Errorf("the path is %s", r.RequestURI)
		}
		if diff := cmp.Diff(url.Values{"v": {text}}, r.URL.Query()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestRefusedArguments(t *testing.T) {
	path := rest.Operation{Method: "DELETE", Path: "/a/{v}", Parameters: []rest.Parameter{{Name: "v", In: rest.Path}}}
	header := with(get, rest.Parameter{Name: "v", In: rest.Header})
	exploded := func(in rest.Location, scheme rest.Scheme) rest.Operation {
		return secured(with(get, rest.Parameter{Name: "v", In: in, Explode: true}), rest.Requirement{bearer}, rest.Requirement{scheme})
	}
	action := with(get, rest.Parameter{Name: "v", In: rest.Query, Explode: true}, rest.Parameter{Name: "limit", In: rest.Query})
	action.Path = "/?Action=List"
	a := newAPI(t, nil)
	for _, c := range []struct {
		op          rest.Operation
		value, want string
	}{
		{path, `""`, "another path"},
		{path, `"."`, "another path"},
		{path, `".."`, "another path"},
		{path, `"../x"`, "another path"},
		{path, `"x/./y"`, "another path"},
		{path, `"x\\.."`, "another path"},
		{path, `"..;/x"`, "another path"},
		{path, `"%2E%2e%2Fx"`, "another path"},
		{rest.Operation{Method: "GET", Path: "/a/{v}.", Parameters: path.Parameters}, `"x/"`, "another path"},
		{with(get, rest.Parameter{Name: "v", In: rest.Cookie, Style: rest.RawCookie}), `"a; admin=1"`, "semicolon"},
		{with(get, rawCookies), `{"a=1; admin":1}`, "no name for a cookie"},
		{with(get, rawCookies), `{" session":1}`, "no name for a cookie"},
		{path, `[]`, "another path"},
		{path, `null`, "another path"},
		{with(post, rest.Parameter{Name: "v", In: rest.Query, Explode: true, NonEmpty: true}), `[]`, "cannot be empty"},
		{with(post, rest.Parameter{Name: "v", In: rest.Query, Explode: true, NonEmpty: true}), `{}`, "cannot be empty"},
		{with(post, rest.Parameter{Name: "v", In: rest.Query, Explode: true, NonEmpty: true}), `{"ids":[],"force":true}`, "hold an empty list"},
		{with(post, rest.Parameter{Name: "v", In: rest.Query, Style: rest.DeepObject, NonEmpty: true}), `{"or":[{"id":{"in":[]}}]}`, "hold an empty list"},
		{with(get, rest.Parameter{Name: "v", In: rest.Query, Explode: true}), repeatedName, "limit of 4 MiB"},
		{with(get, rest.Parameter{Name: "v", In: rest.Query, Style: rest.DeepObject}), `{"a":{"b":` + repeatedName + `}}`, "limit of 4 MiB"},
		{exploded(rest.Query, rest.Scheme{In: rest.Query, Key: "auth[token]"}), `{"auth[token]":"mine"}`, "holds the credential"},
		{with(post, rest.Parameter{Name: "v", In: rest.Query, NonEmpty: true}), `null`, "cannot be empty"},
		{action, `{"Action":"Delete"}`, `is always "List"`},
		{action, `{"_METHOD":"DELETE"}`, "change the request's method"},
		{action, `{"limit":1000}`, "give it as the argument limit"},
		{header, `"a\r\nX-Admin: 1"`, "line break"},
		{header, `["a","\n"]`, "line break"},
		{exploded(rest.Query, queryKey), `{"KEY":"mine"}`, "holds the credential"},
		{exploded(rest.Query, queryKey), `{"key[]":"mine"}`, "holds the credential"},
		{exploded(rest.Cookie, cookieKey), `{"session":"mine"}`, "holds the credential"},
	} {
		if got := shown(a.call(rest.Options{Token: "secret"}, c.op, `{"v":`+c.value+`}`)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.value, got, c.want)
		}
	}
	if len(a.seen()) > 0 {
		t.Errorf("%s was sent", a.seen()[0].RequestURI)
	}
}

// repeatedName takes 24 KB as JSON, and 64 MB as pairs.
var repeatedName = `{"` + strings.Repeat("k", 8000) + `":[` + strings.Repeat("1,", 8000) + `1]}`

func TestRefusedForms(t *testing.T) {
	a := newAPI(t, nil)
	op := post
	for _, format := range []rest.Format{rest.FormBody, rest.MultipartBody} {
		op.Body = &rest.Body{MediaType: "a/b", Format: format, Fields: []rest.Field{{Name: "f", File: true, FileName: "name"}, {Name: "spread", Styled: true, Explode: true}}}
		for value, want := range map[string]string{
			repeatedName:                      "limit of 4 MiB",
			`{"spread":{"_method":"DELETE"}}`: "change the request's method",
			`{"_method":"DELETE"}`:            "change the request's method",
			`{"name":"` + strings.Repeat("k", 8000) + `","f":[` + strings.Repeat(`"",`, 8000) + `""]}`: "limit of 4 MiB",
		} {
			if got := shown(a.call(rest.Options{}, op, `{"body":`+value+`}`)); !strings.Contains(got, want) {
				t.Errorf("%.40s: got %q, want %q", value, got, want)
			}
		}
	}
	op.Body = &rest.Body{MediaType: "a/b", Format: rest.FormBody, Fields: []rest.Field{{Name: "_method"}}}
	if r := a.send(rest.Options{}, op, `{"body":{"_method":"PUT"}}`); r.body != "_method=PUT" || len(a.seen()) != 1 {
		t.Errorf("got %q, among %d requests", r.body, len(a.seen()))
	}
}

func TestReadWithABodyIsNotRedirected(t *testing.T) {
	a := newAPI(t, answer(http.StatusTemporaryRedirect, "", "Location", "/elsewhere"))
	op := get
	op.Body = &rest.Body{MediaType: "application/json"}
	if got := shown(a.call(rest.Options{}, op, `{"body":{"filter":1}}`)); !strings.Contains(got, "307") || len(a.seen()) != 1 {
		t.Errorf("got %q, after %d requests", got, len(a.seen()))
	}
}

var rawCookies = rest.Parameter{Name: "v", In: rest.Cookie, Style: rest.RawCookie, Explode: true}

func TestOnlyTheStyleCookieLeavesNamesUnescaped(t *testing.T) {
	formCookies := rest.Parameter{Name: "v", In: rest.Cookie, Explode: true}
	for want, parameter := range map[string]rest.Parameter{
		"a+b=1/2; c%20d=3":       rawCookies,
		"a%2Bb=1%2F2; c%2520d=3": formCookies,
	} {
		r := newAPI(t, nil).send(rest.Options{}, with(get, parameter), `{"v":{"a+b":"1/2","c%20d":3}}`)
		if got := r.Header.Get("Cookie"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestValuesThatOnlyLookOdd(t *testing.T) {
	op := with(get, rest.Parameter{Name: "v", In: rest.Path}, rest.Parameter{Name: "c", In: rest.Cookie, Style: rest.RawCookie})
	op.Path = "/a/{v}"
	r := newAPI(t, nil).send(rest.Options{}, op, `{"v":".github/a..b/.../c.","c":"YQ==/"}`)
	if r.RequestURI != "/a/.github%2Fa..b%2F...%2Fc." || r.Header.Get("Cookie") != "c=YQ==/" {
		t.Errorf("got %s, with the cookie %s", r.RequestURI, r.Header.Get("Cookie"))
	}
}

func TestBodies(t *testing.T) {
	a := newAPI(t, nil)
	form := rest.Body{MediaType: "application/x-www-form-urlencoded", Format: rest.FormBody, Fields: []rest.Field{
		{Name: "deep", Styled: true, Style: rest.DeepObject},
		{Name: "csv", Styled: true},
		{Name: "list", MediaType: "application/json"},
	}}
	for _, c := range []struct {
		body        rest.Body
		value, want string
	}{
		{rest.Body{MediaType: "application/merge-patch+json"}, `{"n":9007199254740993,"a":null,"s":"<é>"}`, `{"n":9007199254740993,"a":null,"s":"<é>"}`},
		{rest.Body{MediaType: "application/json"}, `[0,false,""]`, `[0,false,""]`},
		{rest.Body{MediaType: "text/csv", Format: rest.TextBody}, `"a,b\n"`, "a,b\n"},
		{rest.Body{MediaType: "image/png", Format: rest.BinaryBody}, `"AP8="`, "\x00\xff"},
		{form, `{"a&":"b=c","tags":[1,2],"none":null,"object":{"k":1}}`, "a%26=b%3Dc&tags=1&tags=2&none=&object=%7B%22k%22%3A1%7D"},
		{form, `{"deep":{"a":[{"b":1}]},"csv":[1,2],"list":[1]}`, "deep%5Ba%5D%5B0%5D%5Bb%5D=1&csv=1,2&list=%5B1%5D"},
	} {
		op := post
		op.Body = &c.body
		r := a.send(rest.Options{}, op, `{"body":`+c.value+`}`)
		if r.body != c.want || r.Header.Get("Content-Type") != c.body.MediaType {
			t.Errorf("%s: got %q as %s, want %q", c.value, r.body, r.Header.Get("Content-Type"), c.want)
		}
		if r := a.send(rest.Options{}, op, `{}`); r.body != "" || r.Header.Get("Content-Type") != "" {
			t.Errorf("with no argument, the body is %q as %q", r.body, r.Header.Get("Content-Type"))
		}
	}
}

func TestMultipart(t *testing.T) {
	op := post
	op.Body = &rest.Body{MediaType: "multipart/form-data", Format: rest.MultipartBody, Fields: []rest.Field{
		{Name: "photo", File: true, FileName: "photo_filename"},
		{Name: "more", File: true, MediaType: "application/pdf"},
		{Name: "named", FileName: "named_filename"},
		{Name: "unnamed", FileName: "unnamed_filename"},
	}}
	a := newAPI(t, nil)
	r := a.send(rest.Options{}, op, `{"body":{"photo":"AP8=","photo_filename":"a\r\nX: \".png","more":["YQ==","Yg=="],"meta":{"k":1},"tags":["x",2],"named":"YQ==","named_filename":"a.png","unnamed":"YQ=="}}`)
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	var got [][4]string
	for parts := multipart.NewReader(strings.NewReader(r.body), parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		content, _ := io.ReadAll(part)
		got = append(got, [4]string{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), string(content)})
	}
	want := [][4]string{
		{"photo", "a%0D%0AX: %22.png", "image/png", "\x00\xff"},
		{"more", "more", "application/pdf", "a"},
		{"more", "more", "application/pdf", "b"},
		{"meta", "", "application/json", `{"k":1}`},
		{"tags", "", "", "x"},
		{"tags", "", "", "2"},
		{"named", "a.png", "image/png", "a"},
		{"unnamed", "", "", "YQ=="},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got := shown(a.call(rest.Options{}, op, `{"body":{"photo":"not base64!"}}`)); got != "body: photo: must be in base64, with padding" {
		t.Errorf("got %q", got)
	}
}

func TestDefaults(t *testing.T) {
	op := with(get, rest.Parameter{Name: "v", In: rest.Query, Default: `7.1`}, rest.Parameter{Name: "Version", In: rest.Header, Default: `"a"`})
	for arguments, want := range map[string]string{`{}`: "v=7.1 a", `{"v":null,"Version":null}`: "v=7.1 a", `{"v":8,"Version":"b"}`: "v=8 b"} {
		if r := newAPI(t, nil).send(rest.Options{}, op, arguments); r.URL.RawQuery+" "+r.Header.Get("Version") != want {
			t.Errorf("%s: got %s with %v", arguments, r.RequestURI, r.Header)
		}
	}
}

func TestSlashesCannotLeadToAnotherOperation(t *testing.T) {
	op := with(get, rest.Parameter{Name: "name", In: rest.Path, AllowReserved: true})
	op.Path, op.OtherPaths = "/v1/{name}", []string{"^/v1/docs/[^/]+/secrets$"}
	a := newAPI(t, nil)
	if got := shown(a.call(rest.Options{}, op, `{"name":"docs/a/secrets"}`)); !strings.Contains(got, "another operation") {
		t.Errorf("got %q", got)
	}
	if r := a.send(rest.Options{}, op, `{"name":"docs/a/b/secrets"}`); r.RequestURI != "/v1/docs/a/b/secrets" {
		t.Errorf("got %s", r.RequestURI)
	}
}

func TestDefaultsOfAForm(t *testing.T) {
	op := post
	op.Body = &rest.Body{MediaType: "application/x-www-form-urlencoded", Format: rest.FormBody, Fields: []rest.Field{{Name: "v", Default: `2`}}}
	for arguments, want := range map[string]string{`{}`: "v=2", `{"body":{"a":1}}`: "a=1&v=2", `{"body":{"v":3}}`: "v=3"} {
		if r := newAPI(t, nil).send(rest.Options{}, op, arguments); r.body != want {
			t.Errorf("%s: got %s", arguments, r.body)
		}
	}
}
