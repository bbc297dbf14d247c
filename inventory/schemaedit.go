package inventory

// Input schemas are JSON text, which lists send as it is. These functions edit
// that text, since a map would lose the order of the properties.

import (
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/jsontoken"
)

// asProperties returns parameters as the members of a schema's "properties".
func asProperties(parameters ...*parameter) string {
	properties := make([]string, len(parameters))
	for i, p := range parameters {
		properties[i] = strconv.Quote(p.name) + ":" + p.schema.JSON
	}
	return strings.Join(properties, ",")
}

// withProperties returns a compact input schema with more properties after its
// own. It decodes nothing, since a server may do this for every tool as it starts.
func withProperties(schema, added string) string {
	const opening = `"properties":{`
	for at := 1; at < len(schema); {
		end := jsontoken.ValueEnd(schema, at) // of the whole member
		switch member := schema[at:end]; {
		case member == opening+"}":
			return schema[:end-1] + added + schema[end-1:]
		case strings.HasPrefix(member, opening):
			return schema[:end-1] + "," + added + schema[end-1:]
		}
		at = end + 1
	}
	return strings.TrimSuffix(schema, "}") + "," + opening + added + "}}"
}

// A schemaRoot is the top of an input schema.
type schemaRoot struct {
	Type       jsontext.Value `json:"type"`
	Properties jsontext.Value `json:"properties,omitzero"`
	Required   []string       `json:"required,omitempty"`
	Others     jsontext.Value `json:",embed"`
}

func readRoot(schema string) (root schemaRoot) {
	_ = jsonv2.Unmarshal([]byte(schema), &root) // the generator, or Build, has checked it
	return root
}

func (root *schemaRoot) String() string {
	text, _ := jsonv2.Marshal(root) // it came as JSON
	return string(text)
}

// withParameter returns an input schema with one more argument, or false if it has one of that name.
func withParameter(schema string, p *parameter) (string, bool) {
	root := readRoot(schema)
	taken := slices.Contains(root.Required, p.name)
	eachMember(root.Properties, func(name string, _, _ jsontext.Value) { taken = taken || name == p.name })
	if p.required {
		root.Required = append(root.Required, p.name)
	}
	return withProperties(root.String(), asProperties(p)), !taken
}

// withoutArguments returns an input schema that lacks some arguments.
func withoutArguments(schema string, names []string) string {
	root := readRoot(schema)
	root.Required = slices.DeleteFunc(root.Required, func(name string) bool { return slices.Contains(names, name) })
	kept := []byte("{")
	eachMember(root.Properties, func(name string, key, value jsontext.Value) {
		if !slices.Contains(names, name) {
			kept = appendMember(kept, key, value)
		}
	})
	kept = append(kept, '}')
	root.Properties = kept
	return root.String()
}
