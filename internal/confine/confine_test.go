package confine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/invgen/invgen/internal/confine"
)

var rule = confine.Rule{
	Name:      "owner",
	Arguments: []string{"owner", "org", "project_id"},
	Exempt:    []string{"safe", "t.org_role", "t.file.owner"},
}

const (
	text    = `{"type":"string"}`
	integer = `{"type":"integer"}`
)

// object returns the schema of an object from pairs of a name and a schema.
func object(pairs ...string) string {
	var properties []string
	for i := 0; i < len(pairs); i += 2 {
		properties = append(properties, fmt.Sprintf("%q:%s", pairs[i], pairs[i+1]))
	}
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`
}

func listOf(items string) string { return `{"type":"array","items":` + items + `}` }
func mapOf(values string) string { return `{"type":"object","additionalProperties":` + values + `}` }
func combined(keyword string, branches ...string) string {
	return fmt.Sprintf(`{%q:[%s]}`, keyword, strings.Join(branches, ","))
}

// with adds members to a schema.
func with(schema, members string) string { return schema[:len(schema)-1] + "," + members + "}" }

var owned = object("owner", text)

func TestAccount(t *testing.T) {
	const ref = `{"$ref":"#/$defs/a"}`
	for _, test := range []struct{ name, item, schema, want string }{
		{"flat", "t", object("owner", text, "author", text, "forge", text), "bound [owner]"},
		{"any case", "t", object("Org", integer), "bound [Org]"},
		{"prompt", "t", confine.FlatSchema([]string{"org", "topic"}), "bound [org]"},
		{"deep", "t", object("a", listOf(object("b", mapOf(owned)))), "bound [a.b.*.owner]"},
		{"list", "t", object("org", listOf(text)), "bound [org]"},
		{"reference", "t", with(object("x", ref, "y", ref), `"$defs":{"a":`+owned+`}`), "bound [x.owner y.owner]"},
		{"allOf", "t", combined("allOf", object("n", text), owned), "bound [owner]"},
		{"nullable", "t", object("a", combined("anyOf", owned, `{"type":"null"}`)), "bound [a.owner]"},
		{"every variant", "t", combined("oneOf", object("owner", text, "a", text), object("owner", text, "b", text)), "bound [owner]"},
		{"harmless recursion", "t", with(object("owner", text, "x", ref), `"$defs":{"a":`+object("all", listOf(ref))+`}`), "bound [owner]"},
		{"exempt arguments", "t", object("org", text, "org_role", text, "file", owned), "bound [org] exempt [org_role file.owner]"},
		{"exempt", "safe", object("q", text), "exempt"},
		{"exempt, but with an argument", "safe", owned, "bound [owner]"},

		{"no argument", "t", object("q", text), "hidden: it has no argument named owner or org or project_id"},
		{"exempt, but with a look-alike", "safe", object("org_role", text), `hidden: "org_role" looks like a confined argument`},
		{"an object", "t", object("owner", object("login", text)), `hidden: "owner" is not a string`},
		{"a boolean", "t", object("org", `{"type":"boolean"}`), `hidden: "org" is not a string`},
		{"one variant", "t", combined("oneOf", owned, object("id", text)), `hidden: only some forms of its arguments have "owner"`},
		{"one variant, inside", "t", combined("anyOf", object("a", owned), object("a", object())), `hidden: only some forms of its arguments have "a.owner"`},
		{"a condition", "t", with(object(), `"if":{},"then":`+owned), "hidden: only some forms"},
		{"recursion", "t", object("owner", text, "all", listOf(`{"$ref":"#"}`)), "hidden: its schema repeats without end"},
		{"a default", "t", object("owner", text, "o", `{"default":{"a":[{"org":"x"}]}}`), `hidden: the default of "o"`},
		{"a broken reference", "safe", object("x", ref), "hidden: its schema has a $ref that leads to"},
		{"no schema", "safe", "", "hidden: its schema"},
	} {
		a := rule.Account(test.item, test.schema)
		got := string(a.Standing)
		switch {
		case a.Standing == confine.Hidden:
			got += ": " + a.Obstacles[0].Cause
			got = got[:min(len(got), len(test.want))]
		case a.Exempt != nil:
			got += fmt.Sprint(" ", a.Bound, " exempt ", a.Exempt)
		case a.Bound != nil:
			got += fmt.Sprint(" ", a.Bound)
		}
		if got != test.want {
			t.Errorf("%s: got %s %v, want %s", test.name, got, a.Obstacles, test.want)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for want, names := range map[confine.Standing]string{
		confine.Hidden: "new_owner newOwner NEWOwner new-owner newowner ownerId owners codeowners owner_query owner2 filter[owner] organization orgId sub_org ſub_ORG project projectId target_project_key",
		confine.Bound:  "author forge cyborg category id repo own downership",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := rule.Account("t", object("owner", text, name, text)).Standing; got != want {
				t.Errorf("with %s the item is %s, want %s", name, got, want)
			}
		}
	}
}

func TestTheOtherNumberIsALookAlike(t *testing.T) {
	for named, other := range map[string]string{"namespaces": "namespace", "orgs": "target_org", "company": "companies", "repositories": "repository_id"} {
		rule := confine.Rule{Arguments: []string{named}}
		if got := rule.Account("t", object(named, text, other, text)).Standing; got != confine.Hidden {
			t.Errorf("with %s beside %s the item is %s", other, named, got)
		}
	}
}

func TestReferencesThatMultiplyAreBounded(t *testing.T) {
	for last, want := range map[string]confine.Standing{text: confine.Bound, owned: confine.Hidden} {
		definitions := `"d60":` + last
		for i := range 60 {
			next := fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)
			definitions += fmt.Sprintf(`,"d%d":%s`, i, object("a", next, "b", next))
		}
		schema := with(object("owner", text, "x", `{"$ref":"#/$defs/d0"}`), `"$defs":{`+definitions+`}`)
		if got := rule.Account("t", schema).Standing; got != want {
			t.Errorf("ending in %s: got %s, want %s", last, got, want)
		}
	}
}

func TestNarrow(t *testing.T) {
	const required = `"required":["owner","n"]`
	for _, test := range []struct {
		schema string
		values []string
		want   string
	}{
		{
			with(object("owner", `{"type":"string","description":"Who.","default":"x"}`), required), []string{"acme"},
			with(object("owner", `{"type":"string","enum":["acme"],"description":"Who.","default":"acme"}`), `"required":["n"]`),
		},
		{
			object("body", object("org", listOf(text))), []string{"a", "b"},
			with(object("body", with(object("org", with(listOf(`{"type":"string","enum":["a","b"]}`), `"minItems":1`)), `"required":["org"]`)), `"required":["body"]`),
		},
		{object("org", integer), []string{"7"}, object("org", `{"type":"integer","description":"Allowed: 7.","default":7}`)},
		{object("q", text), []string{"a"}, object("q", text)},
	} {
		if d := cmp.Diff(test.want, rule.Account("t", test.schema).Narrow(test.schema, test.values)); d != "" {
			t.Errorf("(-want +got):\n%s", d)
		}
	}
}

// Whatever else a parameter's name and description hold, a confined word in that name hides the item.
func FuzzRenamed(f *testing.F) {
	f.Add("new", "Who gets it.")
	f.Add(`a". b\`, `The path parameter "x".`)
	f.Add("新\n  %s", "")
	f.Fuzz(func(t *testing.T, start, description string) {
		described, err := json.Marshal(confine.Renamed("query", start+" owner") + " " + description)
		if err != nil {
			t.Fatal(err)
		}
		input := object("org", text, "query", `{"type":"string","description":`+string(described)+`}`)
		if account := rule.Account("t", input); account.Standing != confine.Hidden {
			t.Errorf("%s is %s", input, account)
		}
	})
}
