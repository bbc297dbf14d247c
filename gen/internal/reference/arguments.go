package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
)

// An Argument is an argument of a tool or a prompt, a template's variable, or a property nested in one.
type Argument struct {
	Path        string // such as "files[].path"; "labels.*" stands for the values of a map
	Type        string // such as "array of string"
	Required    bool   // wherever the object that holds it is given
	Default     string // JSON, or empty if there is none
	Constraints []Constraint
	Description string
}

// A Constraint is a limit on an argument, such as "one of" with the values of an enum.
type Constraint struct {
	Name   string
	Values []string
}

// constraintNames words the keywords that limit a value, in the order that they are shown.
var constraintNames = []struct{ keyword, name string }{
	{"const", "exactly"},
	{"enum", "one of"},
	{"minimum", "at least"},
	{"exclusiveMinimum", "above"},
	{"maximum", "at most"},
	{"exclusiveMaximum", "below"},
	{"multipleOf", "multiple of"},
	{"minLength", "min length"},
	{"maxLength", "max length"},
	{"pattern", "pattern"},
	{"format", "format"},
	{"contentEncoding", "encoding"},
	{"minItems", "min items"},
	{"maxItems", "max items"},
	{"uniqueItems", "unique items"},
	{"minProperties", "min properties"},
	{"maxProperties", "max properties"},
	{"x-mcp-header", "header"},
}

// A flattener lists the properties of one schema. It expands each definition
// once, so that cycles end and the list grows no faster than the schema.
type flattener struct {
	root     *schema.Node
	expanded map[*schema.Node]string // the path at which each definition is listed
	types    map[typeQuery]string    // or unions of references would take time by the power of their depth
	list     []Argument
}

type typeQuery struct {
	node  *schema.Node
	depth int
}

func arguments(root *schema.Node) []Argument {
	f := flattener{root: root, expanded: map[*schema.Node]string{root: ""}, types: map[typeQuery]string{}}
	f.children(root, "", true)
	return f.list
}

// children lists what lies inside a value. The value may be one of several
// alternatives, in which case it is not certain and nothing in it is required.
func (f *flattener) children(node *schema.Node, path string, certain bool) {
	if node.Kind() != '{' {
		return
	}
	required := node.Get("required").Strings()
	for _, property := range node.Get("properties").Members() {
		f.add(property.Value, schema.Path(path, property.Name), certain && slices.Contains(required, property.Name))
	}
	if others := node.Get("additionalProperties"); len(others.Members()) > 0 {
		f.add(others, schema.OthersPath(path), false)
	}
	if items := node.Get("items"); items != nil {
		f.children(items, schema.ElementPath(path), true)
	}
	if target := f.target(node); target != nil {
		if _, listed := f.expanded[target]; !listed {
			f.expanded[target] = path
			f.children(target, path, certain)
		}
	}
	for _, part := range node.Get("allOf").Elements() {
		f.children(part, path, certain)
	}
	for _, alternative := range alternatives(node) {
		f.children(alternative, path, false)
	}
}

func (f *flattener) add(node *schema.Node, path string, required bool) {
	f.list = append(f.list, Argument{
		Path:        path,
		Type:        f.typeOf(node, maxTypeDepth),
		Required:    required,
		Default:     f.keyword(node, "default").JSON(),
		Constraints: slices.Concat(f.constraints(node, ""), f.constraints(f.keyword(node, "items"), "each: ")),
		Description: cmp.Or(f.keyword(node, "description").Text(), f.keyword(node, "title").Text()),
	})
	f.children(node, path, true)
}

func (f *flattener) target(node *schema.Node) *schema.Node {
	if ref := node.Get("$ref"); ref != nil {
		return f.root.Resolve(ref.Text())
	}
	return nil
}

// keyword looks in a schema, and then in the definition that it refers to.
func (f *flattener) keyword(node *schema.Node, name string) *schema.Node {
	return cmp.Or(node.Get(name), f.target(node).Get(name))
}

func alternatives(node *schema.Node) []*schema.Node {
	return slices.Concat(node.Get("anyOf").Elements(), node.Get("oneOf").Elements())
}

// maxTypeDepth ends the name of a type that contains itself.
const maxTypeDepth = 4

func (f *flattener) typeOf(node *schema.Node, depth int) string {
	query := typeQuery{node, depth}
	if f.types[query] == "" {
		f.types[query] = f.wordType(node, depth)
	}
	return f.types[query]
}

func (f *flattener) wordType(node *schema.Node, depth int) string {
	if depth == 0 {
		return "…"
	}
	if node.Kind() == 'f' {
		return "not allowed"
	}
	types := f.keyword(node, "type").Strings()
	if i, items := slices.Index(types, "array"), f.keyword(node, "items"); i >= 0 && items.Kind() == '{' {
		element := f.typeOf(items, depth-1)
		if strings.Contains(element, " or ") {
			element = "(" + element + ")"
		}
		types[i] += " of " + element
	}
	if len(types) == 0 {
		for _, alternative := range slices.Concat(alternatives(node), alternatives(f.target(node))) {
			if name := f.typeOf(alternative, depth-1); !slices.Contains(types, name) {
				types = append(types, name)
			}
		}
	}
	return cmp.Or(strings.Join(types, " or "), "any")
}

func (f *flattener) constraints(node *schema.Node, prefix string) []Constraint {
	if node == nil {
		return nil
	}
	var list []Constraint
	target := f.target(node)
	for _, known := range constraintNames {
		value := cmp.Or(node.Get(known.keyword), target.Get(known.keyword))
		if value == nil {
			continue
		}
		constraint := Constraint{Name: prefix + known.name}
		switch {
		case known.keyword == "enum":
			for _, element := range value.Elements() {
				constraint.Values = append(constraint.Values, element.JSON())
			}
		case known.keyword == "const":
			constraint.Values = []string{value.JSON()}
		case value.Kind() == 'f':
			continue
		case value.Kind() != 't':
			constraint.Values = []string{value.Text()}
		}
		list = append(list, constraint)
	}
	if path := f.expanded[target]; path != "" && target.Get("properties") != nil {
		list = append(list, Constraint{Name: prefix + "same fields as", Values: []string{path}})
	}
	return list
}
