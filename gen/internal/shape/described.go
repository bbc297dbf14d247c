package shape

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/internal/schema"
)

// A TypeSchema is the schema of a type that has //inv:schema.
type TypeSchema struct {
	Handwritten
	Type *types.TypeName
	// AsText is set for a type of bytes that gets a value's JSON text, as json.RawMessage would.
	AsText bool

	// refs holds each $ref, with the JSON pointer to its target.
	refs map[*schema.Node]jsontext.Pointer
}

// SchemaOf returns the schema of a named type or an alias, or nil if it has
// none. It reports a bad one, and then returns one whose JSON is empty.
func (a *Analyzer) SchemaOf(t types.Type) *TypeSchema {
	for {
		named, ok := t.(interface{ Obj() *types.TypeName })
		if !ok {
			return nil
		}
		if described := a.ownSchemaOf(named.Obj()); described != nil {
			return described
		}
		alias, ok := t.(*types.Alias)
		if !ok {
			return nil
		}
		t = alias.Rhs()
	}
}

func (a *Analyzer) ownSchemaOf(name *types.TypeName) *TypeSchema {
	if described, known := a.schemas[name]; known {
		return described
	}
	a.schemas[name] = nil
	d := directive.OfType(a.program, name)
	if !d.Says(directive.Schema) {
		return nil
	}
	described := &TypeSchema{Type: name}
	a.schemas[name] = described
	for _, file := range d.Words(directive.Schema) {
		if h := a.readSchema(d.Dir, file, described.findRefs); h != nil {
			described.Handwritten = *h
			t := name.Type()
			described.AsText = types.Identical(t.Underlying(), byteSlice) && selfDecoding(t) == Invalid && h.root.Get("type").Text() != "string"
			a.checkStorage(described)
		}
	}
	return described
}

func (t *TypeSchema) shape(of types.Type) *Shape {
	if t.JSON == "" {
		return &Shape{typ: of}
	}
	return &Shape{Kind: Described, Schema: t, typ: of}
}

// TakesEmptyString reports whether "" is a value of the type.
func (t *TypeSchema) TakesEmptyString() bool { return t.admits(`""`) == nil }

// unmovable are the keywords that would mean something else, or nothing, inside a tool's schema.
var unmovable = map[string]string{
	"$id":             `refer by "#/…" instead`,
	"$anchor":         `refer by "#/…" instead`,
	"$dynamicAnchor":  `refer by "#/…" instead`,
	"$dynamicRef":     `use "$ref"`,
	"additionalItems": `use "prefixItems" and "items"`,
	"dependencies":    `use "dependentRequired" or "dependentSchemas"`,
	headerKeyword:     `use the tag "header" on a field of another type`,
}

// findRefs also reports what would keep the schema from being placed in a tool's, which is 2020-12.
func (t *TypeSchema) findRefs(h *Handwritten) error {
	places := map[*schema.Node]*schema.Place{}
	for place := range h.root.Walk() {
		places[place.Node] = place
	}
	var errs []error
	references := schema.NewReferences(h.root)
	t.refs = map[*schema.Node]jsontext.Pointer{}
	for place := range h.root.Walk() {
		for _, member := range place.Node.Members() {
			instead := unmovable[member.Name]
			switch {
			case member.Name == "$id" && place.Parent == nil:
				continue
			case member.Name == "items" && member.Value.Kind() == '[':
				instead = `for a tuple, use "prefixItems"`
			case member.Name == "$ref":
				if target, _ := references.Target(place.Node, "$ref"); places[target] != nil {
					t.refs[member.Value] = jsontext.Pointer(places[target].Pointer())
				} else {
					instead = `move its target to "$defs"`
				}
			}
			if instead != "" {
				errs = append(errs, fmt.Errorf("%s/%s would not work inside a tool's schema; %s", place.Pointer(), member.Name, instead))
			}
		}
	}
	return errors.Join(errs...)
}

var definitionKeywords = []string{"$defs", "definitions"}

// inline writes the members of a type's schema where the type is used. What the field says replaces what the type does.
func (w *inputWriter) inline(t *TypeSchema, field *Field) {
	if !slices.Contains(w.described, t) {
		w.described = append(w.described, t)
	}
	ofField := map[string]Value{"default": field.Default, "examples": array(field.examples)}
	if field.Description != "" {
		ofField["description"] = quote(field.Description)
	}
	for _, member := range ownMembers(t.moved(w.prefixOf(t))) {
		if ofField[member.Name] == "" {
			w.member(member.Name, Value(member.Value.JSON()))
		}
	}
	for _, keyword := range []string{"description", "default", "examples"} {
		w.member(keyword, ofField[keyword])
	}
}

// ownMembers returns the members of a file's root that are not about the file.
func ownMembers(root *schema.Node) []schema.Member {
	return slices.DeleteFunc(slices.Clone(root.Members()), func(m schema.Member) bool {
		return m.Name == "$schema" || m.Name == "$id" || slices.Contains(definitionKeywords, m.Name)
	})
}

// prefixOf names a type in "$defs". Types of different packages may share a name.
func (w *inputWriter) prefixOf(t *TypeSchema) string {
	namesakes := 0
	for _, other := range w.described[:slices.Index(w.described, t)] {
		if other.Type.Name() == t.Type.Name() {
			namesakes++
		}
	}
	if namesakes == 0 {
		return t.Type.Name()
	}
	return t.Type.Name() + "-" + strconv.Itoa(namesakes+1)
}

// moved returns the schema with each $ref leading into the "$defs" of a tool's.
func (t *TypeSchema) moved(prefix string) *schema.Node {
	replacements := map[*schema.Node]*schema.Node{}
	for ref, target := range t.refs {
		name, inside := splitTarget(prefix, target)
		pointer := jsontext.Pointer("/$defs").AppendToken(name) + inside
		replacements[ref] = schema.String(schema.ReferenceTo(pointer))
	}
	return t.root.With(replacements)
}

// splitTarget returns which entry of the tool's "$defs" holds a part of a type's schema, and where in it.
func splitTarget(prefix string, target jsontext.Pointer) (name string, inside jsontext.Pointer) {
	tokens := slices.Collect(target.Tokens())
	if len(tokens) < 2 || !slices.Contains(definitionKeywords, tokens[0]) {
		return prefix, target
	}
	entry := jsontext.Pointer("").AppendToken(tokens[0]).AppendToken(tokens[1])
	return definitionName(prefix, tokens[0], tokens[1]), target[len(entry):]
}

func definitionName(prefix, keyword, name string) string {
	if keyword == "$defs" {
		return prefix + "." + name
	}
	return strings.Join([]string{prefix, keyword, name}, ".")
}

// definitions writes what the references in the types' schemas lead to.
func (w *inputWriter) definitions() {
	var all []schema.Member
	for _, t := range w.described {
		prefix, used := w.prefixOf(t), map[string]bool{}
		for _, target := range t.refs {
			name, _ := splitTarget(prefix, target)
			used[name] = true
		}
		root := t.moved(prefix)
		entries := []schema.Member{{Name: prefix, Value: schema.Object(ownMembers(root)...)}}
		for _, keyword := range definitionKeywords {
			for _, entry := range root.Get(keyword).Members() {
				entries = append(entries, schema.Member{Name: definitionName(prefix, keyword, entry.Name), Value: entry.Value})
			}
		}
		all = append(all, slices.DeleteFunc(entries, func(entry schema.Member) bool { return !used[entry.Name] })...)
	}
	if all != nil {
		w.member("$defs", Value(schema.Object(all...).JSON()))
	}
}
