package diff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/invgen/invgen/cmd/invgen/internal/diff"
	"github.com/invgen/invgen/gen/contract"
)

func TestMain(m *testing.M) {
	// Defaults, so that a run is repeatable; the command line still overrides them.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func reply(inputSchema, outputSchema string) string {
	return `[{"name":"t","inputSchema":` + inputSchema + `,"outputSchema":` + outputSchema + `}]`
}

// holding returns an object with the property x. Definitions may follow its schema after a semicolon.
func holding(property string) string {
	property, defs, _ := strings.Cut(property, ";")
	return `{"type":"object","properties":{"x":` + property + `},"$defs":{` + defs + `}}`
}

func constants(count int) string {
	branches := make([]string, count)
	for i := range branches {
		branches[i] = fmt.Sprintf(`{"const":"c%d"}`, i)
	}
	return strings.Join(branches, ",")
}

func TestSchemas(t *testing.T) {
	const (
		tree = `{"$ref":"#/$defs/n"};"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n"},"v":{"type":"%s"}}}`
		cat  = `{"type":"object","properties":{"kind":{"const":"cat"}},"required":["kind"]}`
		dog  = `{"type":"object","properties":{"kind":{"const":"dog"}},"required":["kind"]}`
	)
	// Each case gives the findings for an argument, and then only the severities for a result.
	for _, test := range []struct{ before, after, input, output string }{
		{`{"type":"string"}`, `{"type":"integer"}`, "breaking x: type changed from string to integer", "breaking"},
		{`{"not":{"required":["title"],"title":"A"}}`, `{"not":{"required":["title"]}}`, "compatible x: not reworded", "compatible"},
		{`{"oneOf":[` + constants(500) + `]}`, `{"description":"A.","oneOf":[` + constants(500) + `]}`, "compatible x: description changed", "compatible"},
		{`{"type":"integer"}`, `{"type":"number"}`, "compatible x: type changed from integer to number", "breaking"},
		{`{"type":"number"}`, `{"type":"integer"}`, "breaking x: type changed from number to integer", "compatible"},
		{`{"type":["null","string"]}`, `{"type":"string"}`, "breaking x: type changed from null or string to string", "compatible"},
		{`{"type":["null","string"]}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, "", ""},
		{`{"type":["null","string"]}`, `{"type":"string","nullable":true}`, "", ""},
		{`true`, `{}`, "", ""},
		{`true`, `{"type":"string"}`, "breaking x: type changed from any to string", "compatible"},
		{cat, `{}`, "compatible x: widened from object to any value", "breaking|breaking"},
		{`{"properties":{"a":{}},"additionalProperties":false}`, `{"maxLength":1}`, "breaking x: maxLength narrowed from none to 1|compatible x: widened to any object", "breaking|compatible"},
		{`{"properties":{"a":{}},"additionalProperties":false}`, `{"properties":{"a":{}}}`, "compatible x: now allows properties that it does not name", ""},
		{`{"additionalProperties":false}`, `{"properties":{"a":{}},"additionalProperties":false}`, "compatible x.a: added", "notable"},
		{`{}`, `false`, "breaking x: removed", "breaking"},

		{`{"enum":["a","b"]}`, `{"type":"string","const":"a"}`, `breaking x: no longer allows "b"`, "compatible"},
		{`{"enum":["a"]}`, `{"enum":["b","a"]}`, `compatible x: now allows "b"`, "notable"},
		{`{"enum":["a","b"]}`, `{"oneOf":[{"const":"b"},{"const":"a"}]}`, "", ""},
		{`{"type":"string"}`, `{"type":"string","enum":["a"]}`, `breaking x: now limited to "a"`, "compatible"},
		{`{"enum":[1.0]}`, `{"type":"integer","enum":[1]}`, "", ""},
		{`{"type":"boolean"}`, `{"const":true}`, "breaking x: no longer allows false", "compatible"},

		{`{"maximum":9007199254740993}`, `{"maximum":9007199254740992}`, "breaking x: maximum narrowed from 9007199254740993 to 9007199254740992", "compatible"},
		{`{"minimum":0}`, `{"exclusiveMinimum":0}`, "breaking x: minimum narrowed from 0 to 0 (exclusive)", "compatible"},
		{`{"minimum":0,"exclusiveMinimum":true}`, `{"exclusiveMinimum":0}`, "", ""},
		{`{"type":"integer","exclusiveMinimum":-1,"maximum":2.5}`, `{"type":"integer","minimum":0,"exclusiveMaximum":3}`, "", ""},
		{`{"maxLength":3}`, `{"minLength":0}`, "compatible x: maxLength widened from 3 to none", "notable"},
		{`{"type":"string"}`, `{"type":"string","pattern":"a"}`, `breaking x: pattern added: "a"`, "compatible"},
		{`{"pattern":"a"}`, `{"pattern":"b"}`, `breaking x: pattern changed from "a" to "b"; cannot tell whether that is compatible`, "breaking"},
		{`{"default":1,"description":"a"}`, `{"default":2,"description":"b"}`, "notable x: default changed from 1 to 2|compatible x: description changed", "notable|compatible"},

		{`{"items":{"properties":{"a.b":{}}}}`, `{"items":{"properties":{}}}`, `breaking x[]["a.b"]: removed`, "breaking"},
		{`{}`, `{"properties":{"a":{"type":"string"}}}`, "compatible x.a: added", "compatible"},
		{`{}`, `{"properties":{"a":{}},"required":["a"]}`, "breaking x.a: added, and required", "compatible"},
		{`{"properties":{"a":{}}}`, `{"properties":{"a":{}},"required":["a"]}`, "breaking x.a: now required", "compatible"},
		{`{"required":["a"]}`, `{}`, "compatible x.a: no longer required", "breaking"},
		{`{}`, `{"additionalProperties":false}`, "breaking x: no longer allows properties that it does not name", "compatible"},
		{`{"additionalProperties":{"type":"string"}}`, `{"additionalProperties":{"type":"null"}}`, "breaking x.*: type changed from string to null", "breaking"},
		{`{"allOf":[{"minimum":1},{"maximum":2}]}`, `{"minimum":1,"maximum":2}`, "", ""},

		{`{"$ref":"#/$defs/a"};"a":{"type":"string","description":"d"}`, `{"type":"string","description":"d"}`, "", ""},
		{fmt.Sprintf(tree, "string"), fmt.Sprintf(tree, "null"), "breaking x.v: type changed from string to null", "breaking"},
		{`{"$ref":"#/$defs/a"};"a":{"$ref":"#/$defs/a"}`, `{}`, "breaking x: cannot tell what changed behind a $ref that is not a plain pointer into the schema", "breaking"},
		{`{"not":{"$ref":"#/$defs/a"}};"a":{"const":1}`, `{"not":{"$ref":"#/$defs/a"}};"a":{}`, "breaking x: a definition that not refers to changed; cannot tell whether that is compatible", "breaking"},
		{`{"oneOf":[` + cat + `,` + dog + `]}`, `{"anyOf":[` + dog + `,` + cat + `]}`, "", ""},
		{cat, `{"oneOf":[` + dog + `,` + cat + `]}`, "compatible x: alternatives changed from 1 to 2", "notable|compatible|compatible"},
		{`{"type":"integer"}`, `{"oneOf":[{"type":"integer"},{"const":1}]}`, `breaking x: oneOf added: "[{'type':'integer'},{'const':1}]"|compatible x: alternatives changed from 1 to 2`, "compatible|compatible|compatible"},
	} {
		t.Run(test.before+" to "+test.after, func(t *testing.T) {
			var input, output []string
			for _, c := range compare(t, reply(holding(test.before), holding(test.before)), reply(holding(test.after), holding(test.after))).Changes {
				if c.Part == "input" {
					input = append(input, fmt.Sprintf("%s %s: %s", c.Severity, c.Path, c.Message))
				} else {
					output = append(output, string(c.Severity))
				}
			}
			if got := strings.Join(input, "|"); got != test.input {
				t.Errorf("input: got %q, want %q", got, test.input)
			}
			if got := strings.Join(output, "|"); got != test.output {
				t.Errorf("output: got %q, want %q", got, test.output)
			}
		})
	}
}

func TestRootOfInput(t *testing.T) {
	got := lines(compare(t, reply(`{"description":"a"}`, "null"), reply(`{"type":"object","description":"b"}`, "null")))
	if want := []string{"compatible tool t input: description changed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutputLeftOpenIsOneChange(t *testing.T) {
	const described = `{"type":"object","properties":{"a":{},"b":{}},"required":["a"],"additionalProperties":false}`
	for after, want := range map[string][]string{
		noArguments: {"breaking tool t output x: no longer described; cannot tell whether its fields are still sent"},
		`{"type":"object","additionalProperties":false}`: {"breaking tool t output x.a: removed", "breaking tool t output x.b: removed"},
	} {
		if got := lines(compare(t, reply("{}", holding(described)), reply("{}", holding(after)))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExponentialSchemasEnd(t *testing.T) {
	var defs string
	for i := range 60 {
		defs += fmt.Sprintf(`"d%d":{"type":"object","properties":{"a":{"$ref":"#/$defs/d%[2]d"},"b":{"$ref":"#/$defs/d%[2]d"}}},`, i, i+1)
	}
	for want, format := range map[string]string{
		"maximum narrowed from 2 to 1":              `{"$ref":"#/$defs/d0"};` + defs + `"d60":{"maximum":%d}`,
		"changed, and is too intricate to tell how": `{"allOf":[` + strings.Repeat(`{"anyOf":[{"minimum":0},{"minLength":1}]},`, 60) + `{"maximum":%d}]}`,
	} {
		changes := compare(t, reply(holding(fmt.Sprintf(format, 2)), "null"), reply(holding(fmt.Sprintf(format, 1)), "null")).Changes
		if len(changes) != 1 || changes[0].Message != want || changes[0].Severity != diff.Breaking {
			t.Errorf("got %v, want %q", changes, want)
		}
	}
}

func TestReferencesAreFollowedToAThousandLevels(t *testing.T) {
	for levels, want := range map[int]string{990: "maximum narrowed from 2 to 1", 1010: "changed, and is too intricate to tell how"} {
		chain := `{"$ref":"#/$defs/d0"};`
		for i := range levels {
			chain += fmt.Sprintf(`"d%d":{"$ref":"#/$defs/d%d"},`, i, i+1)
		}
		endingAt := func(maximum int) string {
			return reply(holding(chain+fmt.Sprintf(`"d%d":{"maximum":%d}`, levels, maximum)), "null")
		}
		if changes := compare(t, endingAt(2), endingAt(1)).Changes; len(changes) != 1 || changes[0].Message != want {
			t.Errorf("%d levels: got %v, want %q", levels, changes, want)
		}
	}
}

// drawSchema always names the same properties, because a new optional one counts
// as compatible although an open object allowed any value there before.
func drawSchema(t *rapid.T, depth int) string {
	leaves := []string{
		`"type":"string"`, `"type":"integer"`, `"type":["number","null"]`, `"type":"object"`, `"enum":[1,"a",null]`, `"const":1.5`,
		`"minimum":1`, `"exclusiveMinimum":1`, `"maximum":1.5`, `"exclusiveMaximum":2`, `"maxLength":1`, `"minItems":1`,
		`"multipleOf":2`, `"pattern":"b"`, `"required":["p"]`, `"additionalProperties":false`,
	}
	members := map[string]string{"properties": `"properties":{"p":true}`}
	for range rapid.IntRange(0, 2).Draw(t, "keywords") {
		member := rapid.SampledFrom(leaves).Draw(t, "leaf")
		if depth > 0 && rapid.Bool().Draw(t, "nest") {
			member = rapid.SampledFrom([]string{`"anyOf":[_,_]`, `"oneOf":[_,_]`, `"allOf":[_,_]`, `"items":_`, `"not":_`, `"properties":{"p":_}`}).Draw(t, "branch")
			for strings.Contains(member, "_") {
				member = strings.Replace(member, "_", drawSchema(t, depth-1), 1)
			}
		}
		members[strings.Split(member, `"`)[1]] = member
	}
	return "{" + strings.Join(slices.Sorted(maps.Values(members)), ",") + "}"
}

func TestCompatibleInputStillValidates(t *testing.T) {
	var values []any
	if err := json.Unmarshal([]byte(`[null,true,0,1,1.5,2,4,"","a","ab",[],[1],["ab"],[null],{},{"p":1},{"p":"ab"},{"p":{}},{"q":1},{"p":2,"q":1}]`), &values); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := holding(drawSchema(t, 2)), holding(drawSchema(t, 2))
		if compare(t, reply(before, "null"), reply(after, "null")).Breaking() {
			return
		}
		was, is := resolve(t, before), resolve(t, after)
		for _, value := range values {
			if arguments := (map[string]any{"x": value}); was.Validate(arguments) == nil && is.Validate(arguments) != nil {
				t.Fatalf("called compatible, but %v fits only the first:\n%s\n%s", value, before, after)
			}
		}
	})
}

func resolve(t *rapid.T, text string) *jsonschema.Resolved {
	var s jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func FuzzCompare(f *testing.F) {
	f.Add(holding(`{"$ref":"#/$defs/a"};"a":{"oneOf":[{"$ref":"#"},{"enum":[1,"a"]}]}`), holding(`{"type":["integer","array"],"items":[true],"minimum":1e3}`))
	f.Fuzz(func(t *testing.T, a, b string) {
		before, errBefore := contract.Parse([]byte(reply(a, a)))
		after, errAfter := contract.Parse([]byte(reply(b, b)))
		if errBefore != nil || errAfter != nil {
			return
		}
		if changes := diff.Compare(before, before).Changes; len(changes) > 0 {
			t.Fatalf("differs from itself: %v", changes)
		}
		if text := diff.Compare(before, after).Text(); strings.ContainsAny(text, "\x1b\r") {
			t.Fatalf("control characters in %q", text)
		}
	})
}

// FuzzCompareContracts covers what a reply does not have: URIs, variants, scopes and forms.
func FuzzCompareContracts(f *testing.F) {
	text := func(e edit) string {
		data, err := edited(e).Marshal()
		if err != nil {
			f.Fatal(err)
		}
		return string(data)
	}
	f.Add(text(split), text(stronger))
	f.Add(text(nil), text(func(c *contract.Contract, _ *contract.Item) { c.Templates[0].URI = "n://a%2F{+id}{/path*}{?q,r}" }))
	f.Fuzz(func(t *testing.T, a, b string) {
		before, errBefore := contract.Parse([]byte(a))
		after, errAfter := contract.Parse([]byte(b))
		if errBefore != nil || errAfter != nil {
			return
		}
		if text := diff.Compare(before, after).Text(); strings.ContainsAny(text, "\x1b\r") {
			t.Fatalf("control characters in %q", text)
		}
	})
}
