package decode_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
)

func schemasOf(name string) (input, output *jsonschema.Resolved) {
	resolve := func(text string) *jsonschema.Resolved {
		var schema jsonschema.Schema
		if err := json.Unmarshal([]byte(text), &schema); err != nil {
			panic(err)
		}
		return mcptest.Must(schema.Resolve(nil))
	}
	for _, tool := range mcptest.Must(catalog.AvailableTools(context.Background())) {
		if tool.Name == name {
			return resolve(tool.InputSchema), resolve(tool.OutputSchema)
		}
	}
	panic("no tool " + name)
}

var everythingIn, everythingOut = schemasOf("mirror")

func fits(schema *jsonschema.Resolved, text []byte) error {
	var instance any
	if err := json.Unmarshal(text, &instance); err != nil {
		return err
	}
	return schema.Validate(instance)
}

type failer interface {
	Fatalf(format string, args ...any)
}

// agree holds the decoder to its two oracles, and reports whether they both accepted.
func agree(t failer, arguments string) bool {
	result, got := call("take", arguments)
	text := mcptest.Text(result)
	if got == nil && !strings.HasPrefix(text, "error: invalid arguments:") {
		t.Fatalf("%s: neither run nor refused: %s", arguments, text)
	}
	if got != nil {
		mirrored, _ := call("mirror", arguments)
		// The oracle reads numbers as float64, which not all of ours fit.
		if err := fits(everythingOut, mirrored.StructuredContent.(json.RawMessage)); err != nil && !strings.Contains(err.Error(), "of type float64") {
			t.Fatalf("%s: the result does not fit its schema: %v", arguments, err)
		}
	}

	var want defs.Everything
	if fits(everythingIn, []byte(arguments)) != nil || json.Unmarshal([]byte(arguments), &want) != nil {
		return false
	}
	if got == nil {
		// These are refused on purpose, where encoding/json would lose something.
		for _, deliberate := range []string{"more than once", "is not valid JSON", "levels deep", "512 characters", "must be an RFC 3339", "is not a known key"} {
			if strings.Contains(text, deliberate) {
				return false
			}
		}
		t.Fatalf("%s: the schema and encoding/json accept it, but: %s", arguments, text)
	}
	// Where a float64 would change a number, an any keeps its text instead.
	everything := got.(defs.Everything)
	if err := json.Unmarshal(mcptest.Must(json.Marshal(everything.Any)), &everything.Any); err != nil {
		t.Fatalf("%s: %v", arguments, err)
	}
	sameBig := cmp.Comparer(func(a, b *big.Int) bool { return a.String() == b.String() })
	if diff := cmp.Diff(want, everything, sameBig, cmpopts.EquateComparable(netip.Addr{})); diff != "" {
		t.Fatalf("%s (-encoding/json +generated):\n%s", arguments, diff)
	}
	return true
}

// instance draws a value that has the schema's types, and mostly meets its constraints.
func instance(t *rapid.T, s *jsonschema.Schema, name string) any {
	switch s.Type {
	case "object":
		object := map[string]any{}
		for _, key := range s.PropertyOrder {
			if len(s.Properties) < 3 || rapid.IntRange(0, 5).Draw(t, "has "+key) == 3 {
				object[key] = instance(t, s.Properties[key], key)
			}
		}
		if len(s.Properties) == 0 {
			for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"red", "green", "red", "green", ""}), 0, 2).Draw(t, name) {
				object[key] = instance(t, s.AdditionalProperties, key)
			}
		}
		return object
	case "array":
		array := []any{}
		for range rapid.SampledFrom([]int{2, 2, 2, 0, 1, 4}).Draw(t, name) {
			array = append(array, instance(t, s.Items, name))
		}
		return array
	case "integer":
		return rapid.OneOf(rapid.Int64Range(-1, 130), rapid.Int64()).Draw(t, name)
	case "number":
		return rapid.OneOf(rapid.Float64Range(0, 2), rapid.Float64()).Draw(t, name)
	case "boolean":
		return rapid.Bool().Draw(t, name)
	case "string":
		if s.Enum != nil {
			return rapid.SampledFrom(append([]any{"other"}, s.Enum...)).Draw(t, name)
		}
		if sample, ok := map[string]string{"when": "2030-01-31T15:04:05.5+02:00", "blob": "aGk=", "address": "::1", "id": "-12", "slug": "abc"}[name]; ok {
			return sample
		}
		return rapid.StringN(0, 5, -1).Draw(t, name)
	}
	return json.RawMessage(rapid.SampledFrom([]string{`1`, `-12345678901234567890`, `null`, `"7"`, `[1.5,{"a":[]}]`, `{}`}).Draw(t, name))
}

func orderProperties(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	s.PropertyOrder = slices.Sorted(maps.Keys(s.Properties))
	for _, inner := range append(slices.Collect(maps.Values(s.Properties)), s.Items, s.AdditionalProperties) {
		orderProperties(inner)
	}
}

func TestDecoderAgreesWithItsOracles(t *testing.T) {
	schema := everythingIn.Schema().CloneSchemas()
	orderProperties(schema)
	drawn, accepted := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			arguments := mcptest.Must(json.Marshal(instance(t, schema, "")))
			if drawn++; agree(t, string(arguments)) {
				accepted++
			}
			// These values have the right types, so the one leniency that applies is for an empty name.
			if _, got := call("take", string(arguments)); got != nil && !bytes.Contains(arguments, []byte(`"name":""`)) && fits(everythingIn, arguments) != nil {
				t.Fatalf("%s was accepted, but: %v", arguments, fits(everythingIn, arguments))
			}
		}
	})
	if accepted < drawn/5 {
		t.Errorf("only %d of %d drawn values were valid, which tests little", accepted, drawn)
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"page":1,"note":"n","name":"ab","flag":true,"int8":-1,"uint64":2,"float32":0.1,"number":1e3,"count":3,"id":"4"}`,
		`{"colour":"red","tags":["a"],"grid":"[[1],[]]","point":[1,2],"scores":{"a":1},"by_hue":{"red":{"text":""}}}`,
		`{"pairs":[{"left":"l","right":null}],"inline":{"On":true},"when":"2030-01-31T15:04:05Z","blob":"aGk=","address":"::1"}`,
		`{"big":12,"raw":{"a":[null]},"any":{"b":[1e400,"\u00e9"]}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		agree(t, arguments)
		if result, _ := call("grow", arguments); result.IsError && !strings.HasPrefix(mcptest.Text(result), "error: invalid arguments:") {
			t.Fatalf("%s: with a handwritten schema: %s", arguments, mcptest.Text(result))
		}
	})
}

// FuzzScanner holds the reading of JSON text to the library's, within the limits.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e+3,true,false,null],"b":{}}`, ` "a long string, with \"\\\u00e9\ud83d\ude00 and é" `, `[01]`, `{"a":1,}`, "[1]\x00"} {
		f.Add(seed)
	}
	anything := decode.Schema{JSON: "true"}
	f.Fuzz(func(t *testing.T, text string) {
		err := anything.CheckValue(text)
		if refusal := fmt.Sprint(err); strings.Contains(refusal, "levels deep") || strings.Contains(refusal, "512 characters") {
			return
		}
		if valid := jsontext.Value(text).IsValid(); valid != (err == nil) {
			t.Fatalf("%q: valid is %t, but the error is %v", text, valid, err)
		}
		var got, want string
		if err == nil && json.Unmarshal([]byte(text), &want) == nil && jsontext.Value(text).Kind() == '"' {
			d := decode.Open([]byte(`[` + text + `]`))
			for decode.Slice(d, new([]string)); d.Next(); {
				decode.String(d, &got)
			}
			if err := d.Close(); err != nil || got != want {
				t.Errorf("%q was read as %q, with %v", text, got, err)
			}
		}
	})
}

func TestResultsFitTheirSchemas(t *testing.T) {
	for name, want := range map[string]string{
		"nothing": `{"list":[],"table":{},"blob":"","pointer":null,"colour":"","when":"0001-01-01T00:00:00Z","took":0,"number":0,"quoted":"0","Raw":null}`,
		"issues":  `{"result":[null,{"id":9007199254740993,"created_at":"0001-01-01T00:00:00Z","repository":{"name":"child","parent":{"name":"parent"}}}]}`,
	} {
		result, _ := call(name, "")
		structured := result.StructuredContent.(json.RawMessage)
		mcptest.Equal(t, name, string(structured), want)
		mcptest.Equal(t, name+"'s text copy", mcptest.Text(result), want)
		if _, output := schemasOf(name); fits(output, structured) != nil {
			t.Errorf("%s: %v", name, fits(output, structured))
		}
	}
}
