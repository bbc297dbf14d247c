package schema_test

import (
	"testing"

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
