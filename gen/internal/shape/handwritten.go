package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/inventory/decode"
)

// A Handwritten is an input schema from a file.
type Handwritten struct {
	JSON string // compact
	// Properties are those of the root, in the file's order.
	Properties []mcp.PromptArgument
	// NonStrings names those of them whose type is not string.
	NonStrings []string
	// Warnings name the parts that some clients reject.
	Warnings []Warning
}

// A Warning is a part of a schema that some clients reject.
type Warning struct {
	Rule    diag.Rule
	Message string
}

// ParseHandwritten checks a schema as far as it can be without a call.
func ParseHandwritten(text []byte) (*Handwritten, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var tree any
	if err := jsonv2.Unmarshal(text, &tree); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			line := 1 + bytes.Count(text[:min(syntax.ByteOffset, int64(len(text)))], []byte("\n"))
			return nil, fmt.Errorf("line %d is not valid UTF-8 JSON: %w", line, syntax.Err)
		}
		return nil, err
	}
	if depth(tree) > maxSchemaDepth {
		return nil, fmt.Errorf("it is nested more than %d levels deep", maxSchemaDepth)
	}
	root, _ := tree.(map[string]any)
	if root["type"] != "object" {
		return nil, errors.New(`its root must have "type": "object"`)
	}
	if dialect, ok := root["$schema"].(string); ok && !slices.Contains(dialects, dialect) {
		return nil, fmt.Errorf("its $schema must be %s or %s", dialects[0], dialects[1])
	}
	compact := jsontext.Value(bytes.Clone(text))
	_ = compact.Compact() // it has just been read
	h := &Handwritten{JSON: string(compact)}
	if err := h.inspect(root, ""); err != nil {
		return nil, err
	}

	var schema jsonschema.Schema
	if err := json.Unmarshal(compact, &schema); err != nil {
		if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("the keyword %q cannot hold this %s", misfit.Field[strings.LastIndex(misfit.Field, ".")+1:], misfit.Value)
		}
		return nil, err
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true, Loader: refuseToLoad})
	if err == nil {
		err = findCycle(resolved)
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), "jsonschema.Schema: <anonymous schema>: ", ""))
	}
	for _, name := range propertyNames(compact) {
		argument := mcp.PromptArgument{Name: name, Required: slices.Contains(schema.Required, name)}
		if property := schema.Properties[name]; property != nil {
			argument.Title, argument.Description = property.Title, property.Description
			if property.Type != "" && property.Type != "string" {
				h.NonStrings = append(h.NonStrings, name)
			}
		}
		h.Properties = append(h.Properties, argument)
	}
	return h, acceptedBySDK(compact)
}

// findCycle looks for a $ref that leads back to itself, at the root or in one
// of its properties. The validator notices one only when a value reaches it.
func findCycle(resolved *jsonschema.Resolved) error {
	probes := []map[string]any{{}}
	for _, name := range slices.Sorted(maps.Keys(resolved.Schema().Properties)) {
		if resolved.Schema().Properties[name].Type == "" {
			probes = append(probes, map[string]any{name: nil})
		}
	}
	for _, probe := range probes {
		if err := resolved.Validate(probe); err != nil && strings.HasPrefix(err.Error(), "reference cycle") {
			return err
		}
	}
	return nil
}

func refuseToLoad(*url.URL) (*jsonschema.Schema, error) {
	return nil, errors.New("a $ref cannot lead out of the file, since clients get only this one")
}

// maxSchemaDepth bounds the cost of compiling a schema, which grows with the
// square of its depth. Each level of the arguments takes two of the schema.
const maxSchemaDepth = 2*decode.MaxDepth + 2

// depth counts the objects and arrays that a JSON value has inside one another.
func depth(value any) int {
	inner, isContainer := value.([]any)
	if object, ok := value.(map[string]any); ok {
		inner, isContainer = slices.Collect(maps.Values(object)), true
	}
	if !isContainer {
		return 0
	}
	deepest := 0
	for _, member := range inner {
		deepest = max(deepest, depth(member))
	}
	return deepest + 1
}

var dialects = []string{
	"https://json-schema.org/draft/2020-12/schema",
	"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft-07/schema#",
}

func propertyNames(schema []byte) []string {
	var names []string
	EachProperty(string(schema), func(name string, _ int) { names = append(names, name) })
	return names
}

// acceptedBySDK asks the SDK, which panics on an x-mcp-header that the protocol forbids.
func acceptedBySDK(schema []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			_, reason, _ := strings.Cut(fmt.Sprint(cause), ": ")
			err = errors.New(reason)
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(&mcp.Tool{Name: "tool", InputSchema: json.RawMessage(schema)}, nil)
	return nil
}
