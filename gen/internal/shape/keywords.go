package shape

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/internal/suggest"
)

// The keywords, by what their values hold.
var (
	schemaKeywords = []string{
		"items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "contains",
		"propertyNames", "not", "if", "then", "else", "contentSchema", "prefixItems", "allOf", "anyOf", "oneOf",
	}
	schemaMapKeywords = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
	countKeywords     = []string{"minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties"}
	dataKeywords      = []string{"const", "default", "example"}
	keywords          = slices.Concat(schemaKeywords, schemaMapKeywords, countKeywords, dataKeywords, []string{
		"type", "enum", "required", "dependentRequired", "multipleOf", "minimum", "maximum", "exclusiveMinimum",
		"exclusiveMaximum", "pattern", "format", "uniqueItems", "title", "description", "examples", "deprecated",
		"readOnly", "writeOnly", "contentEncoding", "contentMediaType", headerKeyword,
		"$schema", "$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "$comment", "$vocabulary",
	})
	typeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}
)

// inspect finds the slips that a validator would pass over: to it, a misspelt keyword is a comment.
func (h *Handwritten) inspect(node any, path string) error {
	if node == nil {
		return fmt.Errorf("%s cannot be null", path)
	}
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
		case !slices.Contains(keywords, key):
			errs = append(errs, checkExtension(key, at))
		case value == nil && !slices.Contains(dataKeywords, key):
			errs = append(errs, fmt.Errorf("%s cannot be null", at))
		case slices.Contains(countKeywords, key):
			if n, ok := value.(float64); !ok || n < 0 || n != math.Trunc(n) {
				errs = append(errs, fmt.Errorf("%s must be a whole number, zero or more", at))
			}
		case slices.Contains(schemaKeywords, key):
			errs = append(errs, h.inspect(value, at))
		case slices.Contains(schemaMapKeywords, key):
			members, _ := value.(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(members)) {
				if members[name] == true && key == "properties" {
					h.warn(diag.TrueSchema, "the TypeScript client refuses a whole list for the bare true at "+at+"/"+name+"; write {}")
				}
				errs = append(errs, h.inspect(members[name], at+"/"+pointerEscaper.Replace(name)))
			}
		case key == "pattern":
			pattern, _ := value.(string)
			if err := checkPattern(pattern); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", at, err))
			}
		case key == "type":
			errs = append(errs, checkTypeNames(value, at))
		case key == headerKeyword:
			errs = append(errs, checkHeaderPlace(schema, path))
		}
	}
	return errors.Join(errs...)
}

// checkExtension allows an unknown keyword unless it looks like a slip.
func checkExtension(key, at string) error {
	near := keywords
	if strings.HasPrefix(key, "x-") {
		near = []string{headerKeyword}
	}
	if hint := suggest.Hint(key, near); hint != "" {
		return fmt.Errorf("unknown keyword at %s%s", at, hint)
	}
	return nil
}

var propertyPath = regexp.MustCompile(`^(/properties/[^/]*)+$`)

// checkHeaderPlace finds the headers that the SDK would not see, and so neither refuse nor check.
func checkHeaderPlace(schema map[string]any, path string) error {
	if _, oneType := schema["type"].(string); !oneType || !propertyPath.MatchString(path) {
		return fmt.Errorf(`the header at %s/%s must be on a property with one type, reached only through "properties"`, path, headerKeyword)
	}
	return nil
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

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
		h.warn(diag.SchemaRef, "some clients reject $ref")
	}
	if _, isList := schema["type"].([]any); isList {
		h.warn(diag.TypeList, "some clients reject a list of types")
	}
	if schema["type"] == "object" && schema["properties"] == nil {
		h.warn(diag.NoProperties, `some clients reject an object without "properties"`)
	}
	if path == "" && (schema["oneOf"] != nil || schema["anyOf"] != nil || schema["allOf"] != nil) {
		h.warn(diag.RootCombination, "some clients reject oneOf, anyOf and allOf at the root")
	}
}

func (h *Handwritten) warn(rule diag.Rule, message string) {
	warning := Warning{rule, message}
	if !slices.Contains(h.Warnings, warning) {
		h.Warnings = append(h.Warnings, warning)
	}
}
