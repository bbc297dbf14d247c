package openapi

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

// Inline replaces the references to paths and operations with what they lead to,
// so that an overlay finds an operation in one place however the files are split.
func Inline(doc *document.Document) error {
	for _, key := range pathKeys {
		if doc.Root.Get(key) == nil {
			continue
		}
		paths, err := inline(doc, doc.Root.Get(key), func(path string, item *schema.Node) (*schema.Node, error) {
			if isExtension(path) {
				return item, nil
			}
			return inlineOperations(doc, item)
		})
		if err != nil {
			return err
		}
		doc.Root = doc.With(doc.Root, key, paths)
	}
	return nil
}

func inlineOperations(doc *document.Document, item *schema.Node) (*schema.Node, error) {
	return inline(doc, item, func(key string, value *schema.Node) (*schema.Node, error) {
		switch {
		case key == otherOperations:
			return inlineMembers(doc, value)
		case isMethod(key):
			return doc.Follow(value)
		}
		return value, nil
	})
}

// inlineMembers follows an object and each of its members.
func inlineMembers(doc *document.Document, object *schema.Node) (*schema.Node, error) {
	return inline(doc, object, func(_ string, value *schema.Node) (*schema.Node, error) { return doc.Follow(value) })
}

// inline follows an object, and replaces each of its members with what a function makes of it.
func inline(doc *document.Document, object *schema.Node, replace func(string, *schema.Node) (*schema.Node, error)) (*schema.Node, error) {
	object, err := doc.Follow(object)
	if err != nil || object.Kind() != '{' {
		return object, err
	}
	members := slices.Clone(object.Members())
	for i, member := range members {
		if members[i].Value, err = replace(member.Name, member.Value); err != nil {
			return nil, err
		}
	}
	return doc.Derive(schema.Object(members...), object), nil
}

// A Copy is a path's item, or one of its operations, that [Inline] takes from elsewhere in the first file.
type Copy struct {
	Path string
	// Place and Source are references, such as "#/components/pathItems/Pet".
	Place, Source string
}

// Copies returns those that [Inline] would make.
func Copies(doc *document.Document) (copies []Copy) {
	follow := func(path string, place jsontext.Pointer, value *schema.Node) *schema.Node {
		for range document.MaxDepth { // Inline reports a cycle
			source := value.Get("$ref").Text()
			if !strings.HasPrefix(source, "#") {
				break
			}
			copies = append(copies, Copy{path, schema.ReferenceTo(place), source})
			value = doc.Root.Resolve(source)
		}
		return value
	}
	for _, key := range pathKeys {
		for _, path := range doc.Root.Get(key).Members() {
			place := jsontext.Pointer("").AppendToken(key).AppendToken(path.Name)
			item := follow(path.Name, place, path.Value)
			for _, member := range item.Members() {
				if isMethod(member.Name) {
					follow(path.Name, place.AppendToken(member.Name), member.Value)
				}
			}
			for _, member := range item.Get(otherOperations).Members() {
				follow(path.Name, place.AppendToken(otherOperations).AppendToken(member.Name), member.Value)
			}
		}
	}
	return copies
}
