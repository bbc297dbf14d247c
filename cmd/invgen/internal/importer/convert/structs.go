package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/goname"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/schema"
)

func isFieldName(name string) bool {
	return goname.IsJSONName(name) && !slices.Contains([]string{"-", "omitempty", "omitzero"}, name)
}

// structType declares a struct. The types of its fields are named after the prefix.
func (c conversion) structType(name, prefix string, s *schemas.Schema, depth int, isRoot bool) Type {
	c.reportUntaggable(s)
	properties := slices.Clone(s.Properties)
	for _, undescribed := range s.Undescribed {
		c.Report(s.Source, "%q is required, but is not a property; it is optional, and takes any value", undescribed)
		if isFieldName(undescribed) {
			properties = append(properties, schemas.Property{Name: undescribed, Use: &schemas.Use{Schema: &schemas.Schema{}}})
		}
	}
	d := &Declaration{Name: name, Description: s.About}
	fieldNames, headers := &naming.Set{}, naming.FileNames()
	for _, property := range properties {
		goName := fieldNames.Claim(naming.Exported(property.Name, "Field"))
		at := inField
		if property.NullIsValue {
			at = inMap // where a type must take null itself
		}
		t := c.typeOf(naming.Clip(prefix+goName), property.Use, below(depth), at)
		field := c.field(goName, property, t)
		if isRoot && !c.options.Request && canMirror(property, t) && !headers.Has(property.Header) {
			field.Tags = append(field.Tags, Tag{"header", headers.Claim(property.Header)})
		}
		d.Fields, d.Uses = append(d.Fields, field), append(d.Uses, t.Uses...)
	}
	return c.declare(d)
}

func canMirror(property schemas.Property, t Type) bool {
	return protocol.IsToken(property.Header) && slices.Contains([]string{"string", "int64", "bool"}, t.Expression)
}

// isOptional counts a property that may be null, since a decoder reads null as absent.
func isOptional(property schemas.Property) bool {
	return !property.Required || property.Nullable && !property.NullIsValue
}

func (c *Converter) jsonTag(property schemas.Property) Tag {
	switch sendsNull := c.forResults && property.Required; {
	case sendsNull || !isOptional(property):
		return Tag{"json", property.Name}
	case c.options.Request:
		return Tag{"json", property.Name + ",omitzero"} // omitempty would drop an empty list
	}
	return Tag{"json", property.Name + ",omitempty"}
}

func (c conversion) field(name string, property schemas.Property, t Type) Field {
	field := Field{
		Name:        name,
		Type:        t.Expression,
		Description: c.describe(property.Use, cmp.Or(property.Items, property.Use)),
		Tags:        append([]Tag{c.jsonTag(property)}, t.tags...),
	}
	if examples := c.examplesText(property.Use, t); examples != "" {
		field.Tags = append(field.Tags, Tag{"examples", examples})
	}
	if !isOptional(property) {
		return field
	}
	if text, ok := c.defaultText(property.Use, t); ok {
		field.Tags = append(field.Tags, Tag{"default", text})
	} else if c.needsPointer(t) {
		field.Type = "*" + field.Type
	}
	return field
}

// needsPointer reports whether an optional field must be a pointer to tell absent from zero.
func (c *Converter) needsPointer(t Type) bool {
	switch {
	case t.Expression == "any", strings.HasPrefix(t.Expression, "[]"), strings.HasPrefix(t.Expression, "map["):
		return false
	case t.Expression == "string":
		return c.options.Request // people write handlers for which "" is absent
	}
	return true
}

// defaultText returns a default as its tag holds it.
func (c conversion) defaultText(use *schemas.Use, t Type) (string, bool) {
	value := c.checkedDefault(use)
	if value == nil || c.Request {
		return "", false
	}
	isRaw := len(t.Uses) == 1 && t.Uses[0].Name == t.Expression && t.Uses[0].Underlying == RawJSON
	switch {
	case isRaw || scalarType(use.Schema) == "":
		return value.JSON(), true
	case value.Kind() == '0':
		literal := literalOf(use.Schema, value)
		return literal, literal != ""
	}
	return value.Text(), true
}

// checkedDefault returns a default that fits its schema, or nil.
func (r *renderer) checkedDefault(use *schemas.Use) *schema.Node {
	if use.Default == nil {
		return nil
	}
	if !use.Takes(use.Default) {
		r.Report(use.Default, "the default does not fit its schema, so it is dropped")
		return nil
	}
	return use.Default
}

// maxDescribedDefault keeps a default that is a whole document out of a description.
const maxDescribedDefault = 200

// describe returns a description, with what the schema says that is not to be enforced.
// A format is one such thing: to JSON Schema it is a note, and the decoder would refuse by it.
// named is the value itself, or its items where those have no description of their own.
func (r *renderer) describe(use, named *schemas.Use) string {
	text := cmp.Or(use.Description, named.Description)
	var notes []string
	if use.ReadOnly {
		notes = append(notes, "Read-only.")
	}
	if use.Deprecated && !strings.Contains(strings.ToLower(text), "deprecated") {
		notes = append(notes, "Deprecated.")
	}
	if named.Binary {
		notes = append(notes, "The content, in base64.")
	}
	if named.Format != "" && named.Type() == schemas.String {
		notes = append(notes, "Format: "+strings.Replace(named.Format, "byte", "base64", 1)+".")
	}
	if value := r.checkedDefault(use); r.Request && value != nil && len(value.JSON()) <= maxDescribedDefault {
		notes = append(notes, "Default: "+value.JSON()+".")
	}
	lines := []string{text, strings.Join(notes, " "), named.Legend}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
