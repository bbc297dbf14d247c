package shape

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/suggest"
)

// A Handwritten is an input schema from a file.
type Handwritten struct {
	JSON string // compact
	// Properties are those of the root, in the file's order.
	Properties []mcp.PromptArgument
	// NonStrings names those of them whose type is not string.
	NonStrings []string
	// Warnings name the parts that some clients reject.
	Warnings []string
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
		return nil, err
	}
	if _, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}); err != nil {
		return nil, err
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

var dialects = []string{
	"https://json-schema.org/draft/2020-12/schema",
	"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft-07/schema#",
}

// The keywords, by what their values hold.
var (
	schemaKeywords = []string{
		"items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "contains",
		"propertyNames", "not", "if", "then", "else", "contentSchema", "prefixItems", "allOf", "anyOf", "oneOf",
	}
	schemaMapKeywords = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
	keywords          = slices.Concat(schemaKeywords, schemaMapKeywords, []string{
		"type", "enum", "const", "default", "required", "dependentRequired", "multipleOf", "minimum", "maximum",
		"exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "pattern", "format", "minItems", "maxItems",
		"uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties", "title", "description", "examples",
		"example", "deprecated", "readOnly", "writeOnly", "contentEncoding", "contentMediaType", "x-mcp-header",
		"$schema", "$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "$comment", "$vocabulary",
	})
	typeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}
)

// inspect finds the slips that a validator would pass over: to it, a misspelt keyword is a comment.
func (h *Handwritten) inspect(node any, path string) error {
	if list, ok := node.([]any); ok {
		for i, element := range list {
			if err := h.inspect(element, fmt.Sprintf("%s/%d", path, i)); err != nil {
				return err
			}
		}
	}
	schema, _ := node.(map[string]any)
	h.warnOf(schema, path)
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(schema)) {
		at := path + "/" + key
		switch value := schema[key]; {
		case slices.Contains(schemaKeywords, key):
			errs = append(errs, h.inspect(value, at))
		case slices.Contains(schemaMapKeywords, key):
			members, _ := value.(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(members)) {
				if members[name] == true && key == "properties" {
					h.warn("the TypeScript client refuses a whole list for the bare true at " + at + "/" + name + "; write {}")
				}
				errs = append(errs, h.inspect(members[name], at+"/"+name))
			}
		case key == "type":
			errs = append(errs, checkTypeNames(value, at))
		case !slices.Contains(keywords, key) && suggest.Hint(key, keywords) != "":
			errs = append(errs, fmt.Errorf("unknown keyword at %s%s", at, suggest.Hint(key, keywords)))
		}
	}
	return errors.Join(errs...)
}

func checkTypeNames(value any, at string) error {
	names, isList := value.([]any)
	if !isList {
		names = []any{value}
	}
	for _, name := range names {
		if text, _ := name.(string); !slices.Contains(typeNames, text) {
			return fmt.Errorf("unknown type %q at %s%s", fmt.Sprint(name), at, suggest.Hint(text, typeNames))
		}
	}
	return nil
}

func (h *Handwritten) warnOf(schema map[string]any, path string) {
	if schema["$ref"] != nil {
		h.warn("some clients reject $ref")
	}
	if _, isList := schema["type"].([]any); isList {
		h.warn("some clients reject a list of types")
	}
	if schema["type"] == "object" && schema["properties"] == nil {
		h.warn(`some clients reject an object without "properties"`)
	}
	if path == "" && (schema["oneOf"] != nil || schema["anyOf"] != nil || schema["allOf"] != nil) {
		h.warn("some clients reject oneOf, anyOf and allOf at the root")
	}
}

func (h *Handwritten) warn(warning string) {
	if !slices.Contains(h.Warnings, warning) {
		h.Warnings = append(h.Warnings, warning)
	}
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
