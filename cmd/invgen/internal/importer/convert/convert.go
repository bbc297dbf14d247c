// Package convert turns JSON Schemas into Go types: structs, enums and
// constraint tags wherever those can say what a schema says, and otherwise a
// type of its own that keeps that part of the schema.
package convert

import (
	"fmt"
	"slices"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/schema"
)

// A Declaration is a named Go type.
type Declaration struct {
	Name        string
	Description string
	// Underlying is a Go type, or empty for a struct of Fields.
	Underlying string
	Fields     []Field
	// Constants are the values of an enum.
	Constants []Constant
	// Schema is the JSON of the schema that the type keeps, if it keeps one.
	Schema string
	// Uses holds the declarations that it names.
	Uses []*Declaration
}

// The types that hold a value's JSON text, and the only ones that need an import.
const (
	RawMessage = "json.RawMessage"           // of a field or a parameter
	RawJSON    = "struct{ json.RawMessage }" // underlying a declaration, which so keeps the methods
)

// A Field is a field of a struct.
type Field struct {
	Name, Type, Description string
	Tags                    []Tag
}

// A Tag is one key and value of a struct tag.
type Tag struct{ Key, Value string }

// A Constant is a value of an enum. Literal is Go source.
type Constant struct{ Name, Literal string }

// A Type is a Go type.
type Type struct {
	Expression string
	// Uses holds the declarations that it names.
	Uses []*Declaration

	// tags are those that a field of the type needs to say the rest of its schema.
	tags []Tag
}

// Arguments says how a tool takes its arguments.
type Arguments struct {
	// Type is that of the handler's parameter, or zero if it has none.
	Type
	// Schema is the JSON of the tool's whole input schema, if Go cannot say what its root does.
	Schema string
	// Bytes is about the size of the input schema that clients will get.
	Bytes int
	// Exposed is the place of a member that an overlay has removed, but that lies below the level at which the schema is cut.
	Exposed *schema.Node
	// Bypass is nil unless a branch of a union takes a member that an overlay has removed from another.
	Bypass *Bypass
}

// Options says how to convert.
type Options struct {
	// Request is set if the arguments are passed on to an API. Then every
	// optional field tells absent from zero, and a default is only described,
	// since the API applies its own.
	Request bool
	// MaxBytes and MaxDepth bound a tool's schema. One that is past either is cut,
	// at the deepest level that keeps within both, and takes anything below it.
	MaxBytes, MaxDepth int
	// Names holds the names that are taken in the Go package.
	Names *naming.Set
	// Report is told of each constraint that is loosened.
	Report func(at *schema.Node, format string, args ...any)
}

// A Converter makes the types of one Go package. Tools that need the same type share it.
type Converter struct {
	options    Options
	declared   map[string]*Declaration // by wanted name and content
	fields     int
	forResults bool
	// cyclic holds the input schemas that have only share bytes each. See [Converter.ShareAmongCycles].
	cyclic map[*schemas.Schema]bool
	share  int
}

// New returns a converter.
func New(options Options) *Converter {
	return &Converter{options: options, declared: map[string]*Declaration{}}
}

// Fields returns how many fields and constants have been declared so far.
func (c *Converter) Fields() int { return c.fields }

// A conversion is the work on one tool.
type conversion struct {
	*Converter
	*renderer
	types map[typeKey]Type
}

// Arguments converts the input schema of a tool whose Go name is given.
func (c *Converter) Arguments(name string, input *schemas.Schema) Arguments {
	root := *input
	root.Name, root.About, root.Recursive, root.Types = "", "", false, []schemas.Type{schemas.Object}
	if root.Properties != nil && root.Others != nil && isAny(root.Others.Schema) {
		c.options.Report(root.Source, "arguments other than those named are no longer taken")
		root.Others = nil
	}
	run := conversion{c, newRenderer(c.options), map[typeKey]Type{}}
	if c.options.Request {
		run.closings = closingsOf(&root, run.maxSchemas())
	}
	if c.cyclic[input] {
		run.MaxBytes = min(run.MaxBytes, c.share)
	}
	depth := run.fit(&root)
	if depth != whole {
		run.Report(root.Source, "the schema is too large to describe whole; what lies below level %d passes through unchecked", depth)
	}
	arguments := run.arguments(name, &root, depth)
	arguments.Bytes, arguments.Exposed = run.total.bytes, run.total.exposed
	if depth == whole {
		arguments.Bypass = findBypass(&root, run.closings)
	} else {
		arguments.Bypass = findBypass(&root, nil) // an object that is cut is not closed
	}
	return arguments
}

func (c conversion) arguments(name string, root *schemas.Schema, depth int) Arguments {
	switch {
	case !canSay(root) || root.Undescribed != nil || c.wouldCopyDefinitions(root):
		return c.keepRoot(name, root, depth)
	case root.Properties != nil:
		return Arguments{Type: c.structType(name+"Args", name, root, depth, true)}
	case takesNone(root):
		return Arguments{}
	}
	return Arguments{Type: c.mapType(name, root, depth)}
}

// declare names a declaration, or returns its twin from an earlier tool.
func (c *Converter) declare(d *Declaration) Type {
	if c.forResults {
		d.dropConstraints()
	}
	key := fmt.Sprintf("%q %q %q %q %q", d.Name, d.Underlying, d.Fields, d.Constants, d.Schema)
	if c.declared[key] == nil {
		c.declared[key] = d
		c.fields += len(d.Fields) + len(d.Constants)
		d.Name = c.options.Names.Claim(d.Name)
		for i, constant := range d.Constants {
			d.Constants[i].Name = c.options.Names.Claim(d.Name + constant.Name)
		}
	}
	d = c.declared[key]
	return Type{Expression: d.Name, Uses: []*Declaration{d}}
}

// keepRoot leaves all checking to the tool's schema. The handler still gets a struct, if one can hold every argument.
func (c conversion) keepRoot(name string, root *schemas.Schema, depth int) Arguments {
	kept := Arguments{Type: Type{Expression: RawMessage}, Schema: c.document(&schemas.Use{Schema: root}, depth)}
	if root.Properties == nil || !namesAll(root) {
		return kept
	}
	d, fieldNames := &Declaration{Name: name + "Args"}, &naming.Set{}
	for _, property := range root.Properties {
		t := Type{Expression: plainType(property.Use, RawMessage)}
		switch {
		case property.NullIsValue:
			t.Expression = RawMessage
		case c.options.Request && isOptional(property) && t.Expression != RawMessage && c.needsPointer(t):
			t.Expression = "*" + t.Expression
		}
		d.Fields = append(d.Fields, Field{
			Name:        fieldNames.Claim(naming.Exported(property.Name, "Field")),
			Type:        t.Expression,
			Description: property.Description,
			Tags:        []Tag{c.jsonTag(property)},
		})
	}
	kept.Type = c.declare(d)
	return kept
}

// namesAll reports whether an object's own properties are all that its branches speak of, and can be fields.
func namesAll(object *schemas.Schema) bool {
	isStranger := func(name string) bool { return object.Property(name) == nil || !isFieldName(name) }
	return !slices.ContainsFunc(object.WithBranches(), func(s *schemas.Schema) bool {
		hasPatterns := slices.ContainsFunc(s.Conditions, func(c schemas.Condition) bool { return c.Keyword == "patternProperties" })
		return s.Others != nil || hasPatterns || slices.ContainsFunc(s.Names(), isStranger)
	})
}

// takesNone tells an empty list of properties from a schema that leaves them open.
func takesNone(root *schemas.Schema) bool {
	listsThem := root.Closed || root.Source.Get("properties") != nil
	return listsThem && root.Others == nil
}
