package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
)

// Each case is the schema of an argument, v, beside some definitions.
var conversions = []struct {
	name, schema string
	want         []string
}{
	{"constraints", `{"type":"string","minLength":1,"pattern":"^\\d\\-","default":"1-","description":"Why."}`,
		[]string{`// Why. V string 'json:"v,omitempty" minLength:"1" pattern:"^\\d-" default:"1-"'`}},
	{"bounds of an integer", `{"type":"integer","exclusiveMinimum":0,"maximum":9.5}`, []string{`V *int64 'json:"v,omitempty" minimum:"1" maximum:"9"'`}},
	{"draft 4", `{"type":"integer","minimum":0,"exclusiveMinimum":true}`, []string{`minimum:"1"`}},
	{"the range of uint64", `{"type":"integer","minimum":0,"maximum":18446744073709551615}`, []string{`V *uint64`}},
	{"past int64, and signed", `{"type":"integer","maximum":18446744073709551615}`, []string{`type TV struct{ json.RawMessage }`, `"maximum": 18446744073709551615`}},
	{"a default past int64", `{"type":"integer","minimum":0,"maximum":18446744073709551615,"default":18446744073709551615}`, []string{`default:"18446744073709551615"`}},
	{"past uint64", `{"type":"integer","minimum":0,"maximum":1e30}`, []string{`type TV struct{ json.RawMessage }`}},
	{"an enum past int64", `{"enum":[1,9223372036854775808]}`, []string{`type TV struct{ json.RawMessage }`}},
	{"int64 as JavaScript rounds it", `{"type":"integer","minimum":-9223372036854776000,"maximum":9223372036854776000}`, []string{`V *int64 'json:"v,omitempty"'`}},
	{"a limit without a tag", `{"type":"number","exclusiveMinimum":0}`, []string{`type TV float64`, `"exclusiveMinimum": 0`}},
	{"a format is a note", `{"type":"string","format":"uri"}`, []string{`// Format: uri.`, `!format:`}},
	{"an enum of one place", `{"type":"array","items":{"enum":["a","b"]}}`, []string{`V []string 'json:"v,omitempty" enum:"a,b"'`}},
	{"an enum that no tag can list", `{"enum":["a,b","","-1"]}`, []string{`//inv:enum type TV string`, `TVAB TV = "a,b" TVEmpty TV = "" TVMinus1 TV = "-1"`}},
	{"a union of constants", `{"oneOf":[{"const":1,"title":"low"},{"const":2}]}`, []string{`// 1: low V *int64 'json:"v,omitempty" enum:"1,2"'`}},
	{"a union with null", `{"anyOf":[{"$ref":"#/$defs/Point"},{"type":"null"}],"default":null}`, []string{`V *Point 'json:"v,omitempty"'`, `!schema`}},
	{"a shared type", `{"properties":{"from":{"$ref":"#/$defs/Point"},"to":{"allOf":[{"$ref":"#/$defs/Point"}]}}}`, []string{`From *Point`, `To *Point`, `!Point2`}},
	{"allOf", `{"allOf":[{"$ref":"#/$defs/Point"},{"properties":{"x":{"maximum":5},"y":{"type":"boolean"}},"required":["x"]}]}`,
		[]string{`type TV struct { X int64 'json:"x" maximum:"5"' Y *bool`}},
	{"a map", `{"type":"object","additionalProperties":{"$ref":"#/$defs/Point"},"propertyNames":{"type":"string"}}`, []string{`V map[string]Point`}},
	{"a real union", `{"oneOf":[{"type":"string"},{"$ref":"#/$defs/Point"}]}`, []string{`type TV struct{ json.RawMessage }`, `"oneOf"`, `Other *bool`}},
	{"a loosened oneOf", `{"oneOf":[{"type":"string","pattern":"(?=a)"},{"type":"string","pattern":"b"}]}`, []string{`"anyOf"`, `!"oneOf"`}},
	{"a loosened not", `{"type":"string","not":{"pattern":"(?=a)"}}`, []string{`not cannot be carried over exactly`, `!"not"`}},
	{"recursion", `{"type":"array","items":{"$ref":"#/$defs/Tree"}}`, []string{`V []Tree`, `"$ref": "#/$defs/Tree"`, `Other *bool`}},
	{"a subtype of a union", `{"$ref":"#/$defs/Cat"}`, []string{`type Cat struct { Lives *int64`}},
	{"null in a list", `{"type":"array","items":{"type":["string","null"]}}`, []string{`V []TVItem`, `"type": [ "string", "null" ]`}},
	{"an object that says that it is open", `{"properties":{"a":{}},"additionalProperties":true}`, []string{`"additionalProperties": true`}},
	{"a tuple of an old draft", `{"type":"array","items":[{"type":"string"}],"additionalItems":false}`, []string{`"maxItems": 1, "prefixItems": [ { "type": "string" } ]`}},
	{"a condition", `{"type":"string","if":{"minLength":2},"then":{"pattern":"a"}}`, []string{`"if": { "minLength": 2 }, "then": { "pattern": "a" }`}},
	{"patterns of names that Go cannot compile", `{"type":"object","patternProperties":{"(?=a)":{}},"additionalProperties":false}`, []string{`V map[string]any`, `patternProperties is dropped`}},
	{"a default of a union", `{"oneOf":[{"type":"string"},{"type":"integer","multipleOf":2}],"default":4}`, []string{`default:"4"`}},
	{"a default past a limit", `{"type":"array","items":{"type":"integer"},"uniqueItems":true,"default":[1,1]}`, []string{`the default does not fit`}},
	{"names that collide", `{"properties":{"user_id":{},"userId":{},"1":{},"é":{},"名":{}}}`, []string{`UserID any`, `UserID2 any`, `Field1 any`, `E any`, `Field any`}},
	{"a name that no tag can hold", `{"properties":{"a,b":{}}}`, []string{`"a,b": {}`}},

	{"a default outside its enum", `{"enum":["a"],"default":"b"}`,
		[]string{`enum:"a"'`, `api.yaml:1: the default does not fit its schema, so it is dropped (at /0/inputSchema/properties/v/default)`}},
	{"a bound in quotes", `{"type":"integer","maximum":"100","minimum":"few"}`, []string{`'json:"v,omitempty" maximum:"100"'`, `minimum must be a number`}},
	{"a default in quotes", `{"type":"integer","default":"20.0"}`, []string{`V int64 'json:"v,omitempty" default:"20"'`}},
	{"a pattern that Go cannot compile", `{"type":"string","pattern":"(?<!a)b","maxLength":3}`, []string{`maxLength:"3"'`, `/properties/v/pattern)`}},
	{"an enum of another type", `{"type":"integer","enum":["1"]}`, []string{`V *int64 'json:"v,omitempty"'`, `the enum is dropped`}},
	{"crossed bounds", `{"type":"string","minLength":2,"maxLength":1}`, []string{`minLength is above maxLength`}},
	{"an unknown type", `{"type":"text"}`, []string{`V any`, `"text" is not a type`}},
	{"a broken reference", `{"$ref":"#/$defs/None"}`, []string{`V any`, `leads to nothing; any value is taken`}},
	{"a cycle of references", `{"$ref":"#/properties/v"}`, []string{`V any`, `make a cycle`}},
}

const definitions = `"$defs": {
	"Point": {"type":"object","properties":{"x":{"type":"integer"}}},
	"Tree": {"type":"object","properties":{"children":{"type":"array","items":{"$ref":"#/$defs/Tree"}}}},
	"Pet": {"oneOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Point"}]},
	"Cat": {"allOf":[{"$ref":"#/$defs/Pet"},{"properties":{"lives":{"type":"integer"}}}]}}`

func replyWith(schema string) string {
	return reply(`"properties": {"v": ` + schema + `, "other": {"type":"boolean"}}, ` + definitions)
}

func TestConversions(t *testing.T) {
	for _, c := range conversions {
		t.Run(c.name, func(t *testing.T) { run(t, replyWith(c.schema), importer.Options{}).expect(t, c.want...) })
	}
}

func TestRoots(t *testing.T) {
	for keywords, want := range map[string]string{
		`"properties":{}`:                          `func T(ctx context.Context) (`,
		`"additionalProperties":{"type":"string"}`: `in map[string]string`,
		`"properties":{"a":{"type":"string"},"b":{}},"dependentRequired":{"a":["b"]}`: `//inv:schema schemas/t_schema.json func T(ctx context.Context, in TArgs)`,
		`"anyOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}]`:                   `in json.RawMessage`,
		`"properties":{"next":{"$ref":"#"},"n":{"type":"integer"}}`:                   `N *int64`,
	} {
		run(t, reply(keywords), importer.Options{}).expect(t, want)
	}
}

// Written out, this body would have 2^60 objects.
func TestHugeBodyIsCut(t *testing.T) {
	var text strings.Builder
	text.WriteString("paths: {/a: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/s/0'}}}}}}}\ns:\n")
	for i := range 60 {
		fmt.Fprintf(&text, "  - {type: object, properties: {a: {$ref: '#/s/%d'}, b: {$ref: '#/s/%[1]d'}}}\n", i+1)
	}
	text.WriteString("  - {type: string}\n")
	run(t, api("3.1.0", text.String()), importer.Options{}).expect(t, `A map[string]any`, `A *Schema1`, `below level 9 passes through`)
}

func TestEachLimitCutsASchema(t *testing.T) {
	deep := strings.Repeat(`{"type":"object","properties":{"a":`, 20) + "{}" + strings.Repeat("}}", 20)
	body := api("3.1.0", "paths: {/a: {post: {requestBody: {content: {application/json: {schema: "+deep+"}}}}}}")
	run(t, body, importer.Options{}).expect(t, `below level 16 passes through`)

	large := `{"properties":{"a":{"properties":{"b":{"description":"` + strings.Repeat("x", 160<<10) + `"}}}}}`
	run(t, replyWith(large), importer.Options{}).expect(t, `below level 2 passes through`, `!xxx`)

	values := make([]string, 4000)
	for i := range values {
		values[i] = fmt.Sprintf(`"v%d"`, i)
	}
	run(t, replyWith(`{"enum":[`+strings.Join(values, ",")+`]}`), importer.Options{}).expect(t, `the enum is larger than 24 KiB`, `V string`)
}
