package members_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/invgen/invgen/internal/members"
	"github.com/invgen/invgen/internal/schema"
)

const (
	issue = `{"type":"object","properties":{"number":{"type":"integer"},"a.b":{"type":"string"},
		"user":{"anyOf":[{"$ref":"#/$defs/user"},{"type":"null"}]},"extra":{"type":"object"},
		"labels":{"type":"array","items":{"properties":{"color":{"enum":["red"]}}}}}`
	defs   = `,"$defs":{"user":{"allOf":[{"properties":{"login":{"type":"string"},"boss":{"$ref":"#/$defs/user"}}},{"required":["login"]}]}}}`
	record = issue + defs
	page   = `{"properties":{"total":{"type":"integer"},"items":{"type":"array","items":` + issue + `}}}` + defs
)

func TestCheck(t *testing.T) {
	for _, test := range []struct{ schema, path, want string }{
		{record, "*", ""},
		{record, "user.login", ""},
		{record, "user.boss.anything", ""},
		{record, "extra.any.thing", ""},
		{record, "labels.color", ""},
		{record, "a.b", ""},
		{record, "color", `it has number, a.b, user{}, extra{}, labels{}`},
		{record, "usr.login", `did you mean "user.login"?`},
		{record, "user.email", `"user" has login, boss{}`},
		{record, "labels.color.x", `"labels.color" has no members`},
		{page, "total", ""},
		{page, "user.login", ""},
		{page, "items.user.login", ""},
		{page, "numbr", `did you mean "number"?`},
		{page, "user.logn", `did you mean "user.login"?`},
		{page, "items[].number", `did you mean "items.number"?`},
		{page, "nothing", `it has total, items[number, a.b, user{}, extra{}, labels{}]`},
		{"", "any.thing", ""},
		{"", "", "a path is empty"},
		{"", "a..b", "an empty name"},
		{"", "a.*", "only stands alone"},
		{"", strings.Repeat("a", 10_000), "has 10000 bytes"},
		{"", strings.Repeat("a.", 20) + "a", "has 21 names"},
	} {
		tree := members.Of(test.schema, "")
		for _, tree := range []*members.Tree{tree, members.Of("", tree.JSON())} {
			err := tree.Check(test.path)
			if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("%.40q: got %v, want %q", test.path, err, test.want)
			}
		}
	}
	if err := members.Of("", "").Check(make([]string, 10_000)...); !strings.Contains(fmt.Sprint(err), "10000 paths") {
		t.Errorf("got %v for too many paths", err)
	}
}

func TestJSON(t *testing.T) {
	want := `{"number":{},"a.b":{},"user":{"login":{},"boss":{"*":{}}},"extra":{"*":{}},"labels":{"color":{}}}`
	if got := members.Of(record, "").JSON(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestReferencesThatDoubleAreBounded(t *testing.T) {
	var defs []string
	for i := range 60 {
		defs = append(defs, fmt.Sprintf(`"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1))
	}
	tree := members.Of(`{"properties":{"a":{"$ref":"#/$defs/0"},"b":{}},"$defs":{`+strings.Join(defs, ",")+`}}`, "")
	if got := tree.Summary(100); got != "a{}, b{}" {
		t.Errorf("got %s", got)
	}
}

func TestWordsStayWithinTheirLimit(t *testing.T) {
	var names []string
	for i := range 10_000 {
		names = append(names, fmt.Sprint("member", i))
	}
	tree, _ := members.FromWords(names...)
	words := tree.Words()
	if size := len(strings.Join(words, " ")); size > 1000 || size < 980 || !slices.Equal(words, names[:len(words)]) {
		t.Errorf("got %d bytes: %v", size, words)
	}
}

func TestLoosen(t *testing.T) {
	for schema, want := range map[string]string{
		`{"properties":{"required":{"minItems":1,"maxItems":2}},"required":["required"]}`: `{"properties":{"required":{"maxItems":2}}}`,
		`{"oneOf":[{"required":["a"]},{"const":{"a":1}},{"enum":[1.0]}]}`:                 `{"anyOf":[{},{},{"enum":[1.0]}]}`,
		`{"anyOf":[true],"oneOf":[true],"not":{},"default":{"required":1}}`:               `{"anyOf":[true],"default":{"required":1}}`,
		`{"prefixItems":[{}],"items":false,"uniqueItems":true}`:                           `{}`,
		`{"$ref":"#/$defs/a","$defs":{"a":{"minProperties":1,"$ref":"#/oneOf/0"}}}`:       `{"$ref":"#/$defs/a","$defs":{"a":{}}}`,
		`{"items":{},"type":"array","prefixItems":[{}]}`:                                  `{"type":"array"}`,
		`{"oneOf":[true],"anyOf":[false],"$ref":"#/anyOf/0"}`:                             `{"anyOf":[true]}`,
		`{"items":[{}],"enum":["[",[1]],"const":"{","\u0072equired":["a"]}`:               `{"const":"{"}`,
		``: ``,
	} {
		if got := members.Loosen(schema); got != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}

// FuzzLoosen checks that a loose schema is JSON, and that none of the schemas in it requires a member.
func FuzzLoosen(f *testing.F) {
	f.Add(page)
	f.Add(`{"items":{},"prefixItems":[],"prefixItems":[],"properties":{"\ud800":{},"a":{}}}`)
	f.Add(`{"items":{"required":["a"]},"oneOf":[{"enum":[1,{}]}],"prefixItems":[],"$defs":{"a":{"$ref":"#/not"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(text)) != nil || !utf8.ValidString(text) {
			return
		}
		loosened := members.Loosen(compact.String())
		if !json.Valid([]byte(loosened)) {
			t.Fatalf("got %s", loosened)
		}
		loose, err := schema.Parse([]byte(loosened))
		if err != nil { // it repeats a name
			return
		}
		for at := range loose.Walk() {
			if at.Node.Get("required") != nil {
				t.Fatalf("got %s", loosened)
			}
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add(page, "user.login")
	f.Fuzz(func(t *testing.T, schema, path string) {
		tree := members.Of(schema, "")
		if written := members.Of("", tree.JSON()); tree.Check(path) == nil && written.Check(path) != nil {
			t.Errorf("%s refuses %q", tree.JSON(), path)
		}
	})
}

// FuzzWords checks that what a tree says of itself can be read, and then says the same.
func FuzzWords(f *testing.F) {
	f.Add("total items[].id items[].user.* a.b")
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := members.FromWords(strings.Fields(text)...)
		if err != nil {
			return
		}
		words := members.Of("", tree.JSON()).Words()
		again, err := members.FromWords(words...)
		if err != nil {
			t.Fatalf("%q: %v", words, err)
		}
		if len(text) < 500 && !slices.Equal(again.Words(), words) {
			t.Errorf("%q became %q", words, again.Words())
		}
	})
}
