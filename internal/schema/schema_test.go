package schema_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/schema"
)

func parse(t *testing.T, text string) *schema.Node {
	t.Helper()
	node, err := schema.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestKeyIgnoresOnlySpelling(t *testing.T) {
	const text = `{"b":1.0,"a":[9007199254740993,"é",null,1e99999999]}`
	node := parse(t, text)
	if got := node.JSON(); got != text {
		t.Errorf("JSON() = %s", got)
	}
	for other, same := range map[string]bool{
		`{"a":[9007199254740993,"\u00e9",null,1e99999999], "b":10e-1}`: true,
		`{"b":1.0,"a":[9007199254740992,"é",null,1e99999999]}`:         false,
		`{"b":"1","a":[9007199254740993,"é",null,1e99999999]}`:         false,
	} {
		if got := parse(t, other).Key() == node.Key(); got != same {
			t.Errorf("%s: same key = %v", other, got)
		}
	}
}

func TestNumberRefusesWhatCouldFillTheMemory(t *testing.T) {
	for text, exact := range map[string]bool{
		strings.Repeat("9", 400): true, strings.Repeat("9", 401): false, "1E-0999": true, "1e1000": false, "1e-999999999999": false,
	} {
		if got := parse(t, text).Number() != nil; got != exact {
			t.Errorf("%.20s, of %d characters: got a number is %t", text, len(text), got)
		}
	}
}

// FuzzPlaces checks that each way to name a place in a schema leads back to it.
func FuzzPlaces(f *testing.F) {
	f.Add(`{"$id":"s://a/b","properties":{"a/b ~%":{"$ref":"#x"},"c":{"$anchor":"x","anyOf":[{"$ref":"b#/properties/c"}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := schema.Parse([]byte(text))
		if err != nil {
			return
		}
		references := schema.NewReferences(root)
		for place := range root.Walk() {
			if ref := schema.ReferenceTo(jsontext.Pointer(place.Pointer())); root.Resolve(ref) != place.Node {
				t.Fatalf("%s does not lead to its place", ref)
			}
			if target, err := references.Target(place.Node, "$ref"); (target == nil) == (err == nil) {
				t.Fatalf("a reference leads to %s, with the error %v", target.JSON(), err)
			}
		}
		offsets, properties := schema.PropertyOffsets(root.JSON()), root.Get("properties").Members()
		if len(properties) > 0 && len(offsets) != len(properties)+1 {
			t.Fatalf("%d properties have the offsets %v", len(properties), offsets)
		}
	})
}

func TestResolve(t *testing.T) {
	root := parse(t, `{"$defs":{"a/b c":[1,2],"0":3}}`)
	for ref, want := range map[string]string{
		"#": root.JSON(), "#/$defs/a~1b%20c/1": "2", "#/$defs/0": "3", "#/$defs/x/y": "", "#anchor": "", "other.json#/$defs/0": "",
	} {
		if got := root.Resolve(ref).JSON(); got != want {
			t.Errorf("Resolve(%q) = %s, want %s", ref, got, want)
		}
	}
}
