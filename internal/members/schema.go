package members

import (
	"slices"

	"github.com/invgen/invgen/internal/schema"
)

// maxSchemas bounds the work of one tree, since a few references can describe
// exponentially many paths. What lies past it is unknown.
const maxSchemas = 50_000

// FromSchema returns the members that a schema describes, down to a depth.
// resolve returns what the value of a $ref leads to, or nil. Variants add up. A
// map, a type that holds itself and whatever is not described may have any
// members; an object that names some has only those.
func FromSchema(node *schema.Node, resolve func(reference *schema.Node) *schema.Node, depth int) *Tree {
	r := reader{resolve: resolve, reading: map[*schema.Node]bool{}}
	tree := new(Tree)
	r.add(tree, node, depth)
	return tree
}

type reader struct {
	resolve func(reference *schema.Node) *schema.Node
	reading map[*schema.Node]bool // the schemas that hold the present one
	count   int
}

// add gives a tree the members of a schema that must describe a value by itself.
func (r *reader) add(tree *Tree, node *schema.Node, depth int) {
	if !r.addPart(tree, node, depth) {
		tree.open = true
	}
}

// addPart is like add for what may be only a part of a description, as in
// allOf. It reports whether the schema says what members the value has.
func (r *reader) addPart(tree *Tree, node *schema.Node, depth int) (described bool) {
	if node == nil {
		return false
	}
	r.count++
	if r.reading[node] || r.count > maxSchemas {
		tree.open = true
		return true
	}
	r.reading[node] = true
	defer delete(r.reading, node)

	described = node.Kind() == 'f' || isScalar(node)
	if ref := node.Get("$ref"); ref != nil {
		r.add(tree, r.resolve(ref), depth)
		described = true
	}
	if r.addProperties(tree, node, depth) {
		described = true
	}
	if items := node.Get("items"); items != nil {
		tree.list = true
		r.add(tree, items, depth)
		described = true
	}
	for _, part := range slices.Concat(node.Get("allOf").Elements(), node.Get("prefixItems").Elements()) {
		if r.addPart(tree, part, depth) {
			described = true
		}
	}
	for _, keyword := range []string{"then", "else"} {
		r.addPart(tree, node.Get(keyword), depth)
	}
	variants := slices.Concat(node.Get("anyOf").Elements(), node.Get("oneOf").Elements())
	for _, variant := range variants {
		if !r.addPart(tree, variant, depth) && !described {
			tree.open = true
		}
	}
	return described || len(variants) > 0
}

func (r *reader) addProperties(tree *Tree, node *schema.Node, depth int) (described bool) {
	properties, others := node.Get("properties").Members(), node.Get("additionalProperties")
	if others != nil && others.Kind() != 'f' || node.Get("patternProperties") != nil {
		tree.open = true
	}
	for _, property := range properties {
		if depth == 0 || property.Name == unknownMark || property.Name == listMark {
			tree.open = true
			continue
		}
		r.add(tree.member(property.Name), property.Value, depth-1)
	}
	return len(properties) > 0 || others != nil
}

func isScalar(node *schema.Node) bool {
	if types := node.Get("type").Strings(); types != nil {
		return !slices.Contains(types, "object") && !slices.Contains(types, "array")
	}
	return (node.Get("enum") != nil || node.Get("const") != nil) && !fixesContainer(node)
}

// fixesContainer reports whether a schema's const or enum spells out an object or a list.
func fixesContainer(node *schema.Node) bool {
	return node.Get("const").Depth() > 0 || node.Get("enum").Depth() > 1
}
