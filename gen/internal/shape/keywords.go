package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
)

// The keywords, by what their values hold.
var (
	countKeywords = []string{"minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties"}
	textKeywords  = []string{
		"pattern", "format", "title", "description", "contentEncoding", "contentMediaType", headerKeyword,
		"$schema", "$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "$comment",
	}
	dataKeywords = []string{"const", "default", "example"}
	keywords     = slices.Concat(schema.SchemaKeywords, schema.SchemaMapKeywords, countKeywords, textKeywords, dataKeywords, []string{
		"type", "enum", "required", "dependentRequired", "multipleOf", "minimum", "maximum", "exclusiveMinimum",
		"exclusiveMaximum", "uniqueItems", "examples", "deprecated", "readOnly", "writeOnly", "$vocabulary",
	})
	typeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}
)

// findSlips finds what a validator would pass over: to it, a misspelt keyword is a comment.
func findSlips(root *schema.Node) error {
	var errs []error
	refIsAll := schema.RefIsAll(root)
	for place := range root.Walk() {
		if refIsAll && place.Node.Get("$ref") != nil {
			errs = append(errs, checkBesideRef(place))
		}
		if place.Node.Kind() == 'n' {
			errs = append(errs, fmt.Errorf("%s cannot be null", place.Pointer()))
		}
		for _, member := range place.Node.Members() {
			errs = append(errs, checkKeyword(place, member.Name, member.Value))
		}
	}
	return errors.Join(errs...)
}

// checkBesideRef finds a constraint that draft-07 ignores. A type does no harm there, and the root must have one.
func checkBesideRef(place *schema.Place) error {
	for _, member := range place.Node.Members() {
		harmless := strings.HasPrefix(member.Name, "$") || slices.Contains(besideRef, member.Name)
		if !harmless && slices.Contains(keywords, member.Name) {
			return fmt.Errorf(`draft-07 ignores %s/%s beside a $ref; put the $ref in an "allOf"`, place.Pointer(), member.Name)
		}
	}
	return nil
}

var besideRef = slices.Concat(annotations, []string{"type", "definitions", "example", "readOnly", "writeOnly"})

func checkKeyword(place *schema.Place, keyword string, value *schema.Node) error {
	at := func() string { return place.Pointer() + "/" + keyword }
	switch {
	case !slices.Contains(keywords, keyword):
		return checkExtension(keyword, at())
	case slices.Contains(dataKeywords, keyword):
	case value.Kind() == 'n':
		return fmt.Errorf("%s cannot be null", at())
	case slices.Contains(countKeywords, keyword):
		if n := value.Number(); n == nil || n.Sign() < 0 || !n.IsInt() {
			return fmt.Errorf("%s must be a whole number, zero or more", at())
		}
	case slices.Contains(textKeywords, keyword) && value.Kind() != '"':
		return fmt.Errorf("%s must be a string", at())
	case keyword == "examples" && value.Kind() != '[':
		return fmt.Errorf("%s must be an array", at())
	case strings.HasPrefix(keyword, "exclusive") && value.Kind() != '0':
		return fmt.Errorf("%s must be a number", at())
	case keyword == "pattern":
		return checkPatternAt(value.Text(), at)
	case keyword == "patternProperties":
		var errs []error
		for _, member := range value.Members() {
			errs = append(errs, checkPatternAt(member.Name, at))
		}
		return errors.Join(errs...)
	case keyword == "type":
		return checkTypeNames(value, at)
	case keyword == headerKeyword:
		// The SDK would not see any other header, and so neither refuse nor check it.
		if place.Node.Get("type").Kind() != '"' || !place.IsProperty() {
			return fmt.Errorf(`the header at %s must be on a property with one type, reached only through "properties"`, at())
		}
	}
	return nil
}

func checkPatternAt(text string, at func() string) error {
	if err := checkPattern(text, func(other string) string { return string(quote(other)) }); err != nil {
		return fmt.Errorf("%s: %w", at(), err)
	}
	return nil
}

// checkExtension allows an unknown keyword unless it looks like a slip.
func checkExtension(keyword, at string) error {
	if instead := abbreviations[suggest.Fold(keyword)]; instead != "" {
		return fmt.Errorf("unknown keyword at %s; %s", at, instead)
	}
	near := keywords
	if strings.HasPrefix(keyword, "x-") {
		near = []string{headerKeyword}
	}
	if hint := suggest.Hint(keyword, near); hint != "" {
		return fmt.Errorf("unknown keyword at %s%s", at, hint)
	}
	return nil
}

func checkTypeNames(value *schema.Node, at func() string) error {
	for _, name := range value.Strings() {
		if !slices.Contains(typeNames, name) {
			return fmt.Errorf("unknown type %q at %s%s", name, at(), suggest.Hint(name, typeNames))
		}
	}
	return nil
}
