package shape

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// EachProperty calls visit with each property of a compact schema's root, and the offset at which it ends.
func EachProperty(schema string, visit func(name string, end int)) {
	tokens := jsontext.NewDecoder(strings.NewReader(schema), jsontext.AllowDuplicateNames(true))
	_, err := tokens.ReadToken()
	for err == nil && tokens.PeekKind() == '"' {
		var key jsontext.Token
		if key, err = tokens.ReadToken(); err != nil || key.String() != "properties" || tokens.PeekKind() != '{' {
			err = tokens.SkipValue()
			continue
		}
		for _, err = tokens.ReadToken(); err == nil && tokens.PeekKind() == '"'; {
			key, _ = tokens.ReadToken()
			name := key.String()
			err = tokens.SkipValue()
			visit(name, int(tokens.InputOffset()))
		}
		return
	}
}

const headerKeyword = "x-mcp-header"

// Headers returns each x-mcp-header of a compact schema with its place, sorted.
func Headers(schema string) []string {
	if !strings.Contains(schema, headerKeyword) {
		return nil
	}
	var headers []string
	tokens := jsontext.NewDecoder(strings.NewReader(schema), jsontext.AllowDuplicateNames(true))
	for token, err := tokens.ReadToken(); err == nil; token, err = tokens.ReadToken() {
		if token.Kind() == '"' && token.String() == headerKeyword && tokens.PeekKind() == '"' && tokens.StackPointer().LastToken() == headerKeyword {
			name, _ := tokens.ReadValue()
			headers = append(headers, strings.ToLower(string(name))+string(tokens.StackPointer()))
		}
	}
	slices.Sort(headers)
	return headers
}
