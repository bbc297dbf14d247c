package decode

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/jsontoken"
)

// Strings encodes a prompt's arguments, which the protocol sends as strings,
// as the object that a decoder reads. An empty one is left out: that is how
// clients send a field that the user did not fill in.
func Strings(arguments map[string]string) []byte {
	const usualCount, punctuation = 8, len(`"":"",`)
	names, size := make([]string, 0, usualCount), len("{}")
	for name, value := range arguments {
		names = append(names, name)
		size += len(name) + len(value) + punctuation
	}
	slices.Sort(names)

	object := append(make([]byte, 0, size), '{')
	for _, name := range names {
		if arguments[name] == "" {
			continue
		}
		// Both strings were decoded from JSON, so they are valid UTF-8.
		object, _ = jsontext.AppendQuote(jsontoken.Separate(object), name)
		object, _ = jsontext.AppendQuote(append(object, ':'), arguments[name])
	}
	return append(object, '}')
}
