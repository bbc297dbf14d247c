package schema_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/schema"
)

// FuzzParse checks that exactly the valid texts are read, and that nothing of them is lost.
func FuzzParse(f *testing.F) {
	for _, text := range []string{` {"a\u00e9": [1.50, {}, [], "\"", null], "b": {"c": true}} `, `{"a":1,"a":2}`, `[1,]`, `{"a"}`, `{1:2}`, `[`, `1 2`, "1\v", ``} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		want := jsontext.Value(text).Clone()
		wantErr := want.Format(jsontext.PreserveRawStrings(false))
		node, err := schema.Parse(text)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("got %v, want %v", err, wantErr)
		}
		if err == nil && node.JSON() != string(want) {
			t.Errorf("got %s, want %s", node.JSON(), want)
		}
	})
}
