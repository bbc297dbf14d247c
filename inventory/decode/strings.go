package decode

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Strings encodes a prompt's arguments, which the protocol sends as strings,
// as the object that a decoder reads. An empty one is left out: that is how
// clients send a form field that the user did not fill in.
func Strings(arguments map[string]string) []byte {
	object := []byte{'{'}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if arguments[name] == "" {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		// Both strings were decoded from JSON, so they are valid UTF-8.
		object, _ = jsontext.AppendQuote(object, name)
		object, _ = jsontext.AppendQuote(append(object, ':'), arguments[name])
	}
	return append(object, '}')
}
