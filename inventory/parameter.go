package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// A Parameter is an argument that the operator adds to tools, such as the
// cluster to act on. It is listed and checked like any other, and then taken out
// before the tool's own decoder. Handlers and middleware get it from the [Call].
type Parameter struct {
	Name string
	// Schema is the JSON Schema of its value. A default in it is applied.
	Schema   string
	Required bool
	// On says which tools get it. If it is nil, all do.
	On func(*Tool) bool
}

// maxParameterName is the longest name of an argument that every major client takes.
const maxParameterName = 64

// addParameters writes parameters into the schemas of a catalog, and returns those of each tool.
func addParameters(c *Catalog, parameters []Parameter) ([][]*dispatch.Parameter, error) {
	var errs []error
	byTool := make([][]*dispatch.Parameter, len(c.Tools))
	for _, parameter := range parameters {
		compiled, err := parameter.compile()
		if err != nil {
			errs = append(errs, fmt.Errorf("parameter %q: %w", parameter.Name, err))
			continue
		}
		var clashes []string
		for i := range c.Tools {
			tool := &c.Tools[i]
			if parameter.On != nil && !parameter.On(tool) {
				continue
			}
			if schema, ok := withProperty(tool.InputSchema, compiled); ok {
				tool.InputSchema, byTool[i] = schema, append(byTool[i], compiled)
			} else {
				clashes = append(clashes, tool.Name)
			}
		}
		if clashes != nil {
			errs = append(errs, fmt.Errorf("parameter %q: an argument of that name is taken by %s; rename it, or leave those out with On",
				parameter.Name, strings.Join(slices.Compact(clashes), ", ")))
		}
	}
	return byTool, errors.Join(errs...)
}

func (p *Parameter) compile() (*dispatch.Parameter, error) {
	if !protocol.IsName(p.Name) || len(p.Name) > maxParameterName {
		return nil, errors.New("the name is not valid; use 1 to 64 ASCII letters, digits, underscores, hyphens and dots")
	}
	if jsontext.Value(p.Schema).Kind() != '{' {
		return nil, errors.New(`its schema must be a JSON object, such as {"type":"string"}`)
	}
	text, err := compactJSON(json.RawMessage(p.Schema))
	if err != nil {
		return nil, fmt.Errorf("its schema: %w", err)
	}
	if strings.Contains(text, `"$ref":`) {
		return nil, errors.New("its schema has a $ref, which would mean something else inside a tool's")
	}
	compiled := &dispatch.Parameter{Name: p.Name, Required: p.Required, Schema: decode.Schema{JSON: text}}
	if err := compiled.Schema.Compile(); err != nil {
		return nil, fmt.Errorf("its schema: %w", err)
	}
	return compiled, nil
}

// withProperty returns an input schema with one more property, or false if it has that one.
func withProperty(schema string, parameter *dispatch.Parameter) (string, bool) {
	var root struct {
		Type       jsontext.Value `json:"type"`
		Properties jsontext.Value `json:"properties"`
		Required   []string       `json:"required,omitempty"`
		Others     jsontext.Value `json:",embed"`
	}
	var properties map[string]jsontext.Value
	// The generator, or Build, has checked the schema.
	_ = jsonv2.Unmarshal([]byte(schema), &root)
	_ = jsonv2.Unmarshal(root.Properties, &properties)
	if _, taken := properties[parameter.Name]; taken || slices.Contains(root.Required, parameter.Name) {
		return "", false
	}

	// The text is extended, since a map would lose the order of the properties.
	before := "{"
	if len(properties) > 0 {
		before = strings.TrimSuffix(string(root.Properties), "}") + ","
	}
	root.Properties = jsontext.Value(before + strconv.Quote(parameter.Name) + ":" + parameter.Schema.JSON + "}")
	if parameter.Required {
		root.Required = append(root.Required, parameter.Name)
	}
	extended, _ := jsonv2.Marshal(&root)
	return string(extended), true
}
