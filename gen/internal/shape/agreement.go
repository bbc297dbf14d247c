package shape

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
)

// An agreement compares a handwritten schema with the type that its values are stored in.
type agreement struct {
	*Analyzer
	file directive.Word
	root *schema.Node
	seen map[pairing]bool // both may be recursive
}

type pairing struct {
	node *schema.Node
	typ  types.Type
}

// CheckFields reports where the schema in a file and the fields of an argument type disagree.
func (a *Analyzer) CheckFields(h *Handwritten, t types.Type, file directive.Word) {
	root, err := schema.Parse([]byte(h.JSON))
	if err != nil || !hasFields(pointee(t)) {
		return
	}
	var names []string
	for _, m := range a.membersOf(pointee(t)) {
		names = append(names, m.name)
	}
	for _, property := range h.Properties {
		if !slices.Contains(names, property.Name) {
			a.diags.Errorf(file.Pos, "the schema %s has the property %q, but %s has no such field, so its value would be lost%s",
				file.Text, property.Name, TypeString(t), suggest.Hint(property.Name, names))
		}
	}
	g := agreement{Analyzer: a, file: file, root: root, seen: map[pairing]bool{}}
	g.object(root, pointee(t), "")
}

// hasFields reports whether a type is decoded field by field.
func hasFields(t types.Type) bool {
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct && selfDecoding(t) == Invalid
}

// parts returns a schema and those that it refers to or combines.
func (g *agreement) parts(nodes ...*schema.Node) []*schema.Node {
	var all []*schema.Node
	seen := map[*schema.Node]bool{nil: true}
	for ; len(nodes) > 0; nodes = nodes[1:] {
		if node := nodes[0]; !seen[node] {
			all, seen[node] = append(all, node), true
			nodes = append(nodes, g.target(node), node.Get("then"), node.Get("else"))
			for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
				nodes = append(nodes, node.Get(keyword).Elements()...)
			}
		}
	}
	return all
}

func (g *agreement) target(node *schema.Node) *schema.Node {
	return g.root.Resolve(node.Get("$ref").Text())
}

// valuesOf returns what each of some schemas has for a keyword.
func valuesOf(nodes []*schema.Node, keyword string) []*schema.Node {
	var values []*schema.Node
	for _, node := range nodes {
		if value := node.Get(keyword); value != nil {
			values = append(values, value)
		}
	}
	return values
}

func isFalse(node *schema.Node) bool { return node.Kind() == 'f' }

func (g *agreement) object(node *schema.Node, t types.Type, path string) {
	if g.seen[pairing{node, t}] {
		return
	}
	g.seen[pairing{node, t}] = true
	parts := g.parts(node)
	properties := valuesOf(parts, "properties")
	closed := slices.ContainsFunc(slices.Concat(valuesOf(parts, "additionalProperties"), valuesOf(parts, "unevaluatedProperties")), isFalse)
	for _, m := range g.membersOf(t) {
		at, named := schema.Path(path, m.name), valuesOf(properties, m.name)
		if named == nil && !closed && (path == "" || properties != nil) {
			g.diags.Warnf(diag.UncheckedField, g.file.Pos, `the schema %s does not name %q, but is open, so a caller can set that field unchecked; name it, or add "additionalProperties": false`, g.file.Text, at)
		}
		if named == nil || slices.ContainsFunc(named, isFalse) {
			continue
		}
		g.constraints(g.parts(named...), &m, at)
		for _, property := range named {
			g.value(property, m.field().Type(), m.quoted(), at)
		}
	}
}

// value reports a type that can never be stored. quoted is encoding/json's "string" option.
func (g *agreement) value(node *schema.Node, t types.Type, quoted bool, path string) {
	t = pointee(t)
	if takes := decodableTypes(t, quoted); takes != nil {
		for _, name := range cmp.Or(node.Get("type"), g.target(node).Get("type")).Strings() {
			if name != "null" && !slices.Contains(takes, name) {
				g.diags.Errorf(g.file.Pos, "the schema %s gives %q the type %s, which cannot be decoded into %s", g.file.Text, path, name, TypeString(t))
				return
			}
		}
	}
	if hasFields(t) {
		g.object(node, t, path)
	} else if element, items := elementOf(t), node.Get("items"); element != nil && items.Kind() == '{' {
		g.value(items, element, false, schema.ElementPath(path))
	}
}

// elementOf returns the element type of a slice or array that is decoded as one, or nil.
func elementOf(t types.Type) types.Type {
	if selfDecoding(t) == Invalid {
		switch u := t.Underlying().(type) {
		case *types.Slice:
			return u.Elem()
		case *types.Array:
			return u.Elem()
		}
	}
	return nil
}

// decodableTypes returns the JSON types of which some value can be stored in t, or nil for all.
func decodableTypes(t types.Type, quoted bool) []string {
	switch kind := selfDecoding(t); {
	case kind == JSON:
		return nil
	case kind == Number:
		return []string{"number", "integer", "string"}
	case kind != Invalid || quoted:
		return []string{"string"}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Info()&types.IsNumeric != 0 {
			return []string{"number", "integer"}
		}
		return []string{(&Shape{Kind: basicKind(u)}).jsonType()}
	case *types.Slice:
		if types.Identical(u.Elem().Underlying(), types.Typ[types.Byte]) {
			return []string{"string", "array"}
		}
		return []string{"array"}
	case *types.Array:
		return []string{"array"}
	case *types.Map, *types.Struct:
		return []string{"object"}
	}
	return nil
}

// constraints warns of what a field's tags and type ask for, and its property does not.
func (g *agreement) constraints(property []*schema.Node, m *member, path string) {
	t := pointee(m.field().Type())
	if element := elementOf(t); element != nil {
		t, property = pointee(element), append(property, g.parts(valuesOf(property, "items")...)...)
	}
	lacks := func(keyword string) bool {
		return valuesOf(property, keyword) == nil && (keyword != "enum" || valuesOf(property, "const") == nil)
	}
	for _, key := range constraintTags {
		keyword := key
		if key == "header" {
			keyword = headerKeyword
		}
		if _, tagged := reflect.StructTag(m.tag).Lookup(key); tagged && lacks(keyword) {
			g.diags.Warnf(diag.UncheckedField, g.file.Pos, "the schema %s has no %q for %q, so the tag %s on %s has no effect", g.file.Text, keyword, path, key, m.field().Name())
		}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && g.Enum(named.Obj()) != nil && lacks("enum") {
		g.diags.Warnf(diag.UncheckedField, g.file.Pos, `the schema %s has no "enum" for %q, so it takes values that are not in the enum %s`, g.file.Text, path, named.Obj().Name())
	}
}
