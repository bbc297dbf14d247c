package search

import (
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/internal/trim"
)

// argumentTexts holds the words of an input schema, at any depth.
type argumentTexts struct {
	names        []string
	choices      []string // the values of enums
	descriptions []string
}

// isCommonArgument reports whether a server adds an argument to all its tools, so that it says nothing of one.
func isCommonArgument(name string) bool {
	return name == trim.FieldsArgument || name == trim.OffsetArgument
}

func readArguments(inputSchema string) (texts argumentTexts) {
	root, _ := schema.Parse([]byte(inputSchema)) // a nil schema has no words
	texts.add(root)
	return texts
}

// add takes a schema, or a list of them.
func (a *argumentTexts) add(node *schema.Node) {
	for _, element := range node.Elements() {
		a.add(element)
	}
	for _, keyword := range node.Members() {
		switch value := keyword.Value; keyword.Name {
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "then", "else":
			a.add(value)
		case "properties":
			for _, property := range value.Members() {
				if !isCommonArgument(property.Name) {
					a.names = append(a.names, property.Name)
					a.add(property.Value)
				}
			}
		case "$defs", "definitions", "patternProperties":
			for _, definition := range value.Members() {
				a.add(definition.Value)
			}
		case "enum", "const":
			a.choices = appendStrings(a.choices, value)
		case "description", "title":
			a.descriptions = appendStrings(a.descriptions, value)
		}
	}
}

// appendStrings appends a value if it is a string, or else the strings that it lists.
func appendStrings(texts []string, value *schema.Node) []string {
	if value.Kind() == '"' {
		return append(texts, value.Text())
	}
	for _, element := range value.Elements() {
		texts = appendStrings(texts, element)
	}
	return texts
}
