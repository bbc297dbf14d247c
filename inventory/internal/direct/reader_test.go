package direct

import (
	"encoding/json"
	"maps"
	"testing"
)

func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		`{}`, ` { "a" : 1 , "b" : [ 2 , { "c" : null } ] } `, `{"a":"\\","b":"\"}","c":"\\\""}`, `{"a":-1.5e3,"b":true}`, `{"a":1e999}`, `7`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if !isValid(text) {
			return
		}
		r, got := &reader{text: text}, map[string]string{}
		plain := r.object(func(key []byte) bool {
			var value []byte
			ok := r.value(&value)
			got[string(key)] = string(value)
			return ok
		})
		if !plain {
			return
		}
		var want map[string]json.RawMessage
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatal(err)
		}
		if !maps.EqualFunc(got, want, func(a string, b json.RawMessage) bool { return a == string(b) }) {
			t.Errorf("the members of %s are %q, not %q", text, want, got)
		}
	})
}
