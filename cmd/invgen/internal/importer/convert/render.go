package convert

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/schema"
)

// A renderer writes schemas as JSON Schema 2020-12 again: those that types keep,
// and a tool's whole one, to learn its size.
//
// A depth is the number of levels of schemas that may still be described. At
// depth whole there is no cut, and recursion goes through $defs.
type renderer struct {
	Options
	// shared holds the schemas that are in $defs although they are not recursive. See [renderer.fit].
	shared   map[*schemas.Schema]bool
	closings closings
	// total is for the tool's schema in the form that fits.
	total facts

	rendered map[renderKey]rendering
	names    map[*schemas.Schema]string // in $defs
	taken    naming.Set
}

const whole = -1

func below(depth int) int { return max(depth-1, whole) }

type renderKey struct {
	schema *schemas.Schema
	depth  int
}

func newRenderer(options Options) *renderer {
	return &renderer{Options: options, rendered: map[renderKey]rendering{}, names: map[*schemas.Schema]string{}}
}

// reportNothing is an [Options.Report].
func reportNothing(*schema.Node, string, ...any) {}

// A rendering is a schema's keywords. Renderings share their values, so one may be far larger written out than in memory.
type rendering struct {
	members []schema.Member
	facts
}

// facts are what is true of a rendering with everything inside it.
type facts struct {
	bytes  int
	height int // its levels of schemas, less its own
	cut    bool
	// loosened is set if it may take more than the original did.
	loosened bool
	refers   bool // to $defs
	// exposed is a removed member below a cut.
	exposed *schema.Node
}

// plenty is more bytes than any limit, and keeps sums from overflowing.
const plenty = 1 << 30

func (f *facts) include(inner facts) {
	f.bytes = min(f.bytes+inner.bytes, plenty)
	f.height = max(f.height, inner.height+1)
	f.cut = f.cut || inner.cut
	f.loosened = f.loosened || inner.loosened
	f.refers = f.refers || inner.refers
	f.exposed = cmp.Or(f.exposed, inner.exposed)
}

// punctuation is what a member takes beside its name and its value.
const punctuation = len(`"":,`)

// add adds a keyword whose value is plain data.
func (r *rendering) add(keyword string, value *schema.Node) {
	r.bytes += len(value.JSON())
	r.attach(keyword, value)
}

// attach adds a keyword whose value has been counted.
func (r *rendering) attach(keyword string, value *schema.Node) {
	r.bytes += len(keyword) + punctuation
	r.members = append(r.members, schema.Member{Name: keyword, Value: value})
}

// hold counts an inner schema, and returns its value.
func (r *rendering) hold(inner rendering) *schema.Node {
	r.include(inner.facts)
	r.bytes += len("{}")
	return schema.Object(inner.members...)
}

// document returns a schema that stands alone, as the text of a file.
func (r *renderer) document(use *schemas.Use, depth int) string {
	// The root is written out even if it is recursive, so that clients see its type.
	root := r.schema(use.Schema, depth)
	root.members = slices.Clone(root.members)
	if use.Types == nil && use.Type() != "" {
		root.members = slices.Insert(root.members, 0, schema.Member{Name: "type", Value: schema.String(string(use.Type()))})
	}
	if use.Nullable {
		root = orNull(root)
	}
	if depth == whole { // a schema that is cut has been reported as that
		reached, _ := use.Reached(plenty)
		r.reportOpen(reached)
		var definitions []schema.Member
		for _, s := range reached {
			if r.isDefined(s) {
				definitions = append(definitions, schema.Member{Name: r.name(s), Value: schema.Object(r.definition(s).members...)})
			}
		}
		if root.refers {
			root.attach("$defs", schema.Object(definitions...))
		}
	}
	compact := schema.Object(root.members...).JSON()
	indented := jsontext.Value(compact)
	_ = indented.Indent(jsontext.WithIndent("  ")) // it has just been written
	if len(indented) > mostIndentedBytes {
		return compact + "\n"
	}
	return string(indented) + "\n"
}

// mostIndentedBytes is more than anyone reads. Indenting a deep schema multiplies its size, to past what the generator takes.
const mostIndentedBytes = 16 << 10

// definition renders a schema for $defs. What is said of it there is not said again where it is used.
func (r *renderer) definition(s *schemas.Schema) rendering {
	out := r.schema(s, whole)
	out.members = slices.Clip(out.members)
	if s.About != "" {
		out.add("description", schema.String(s.About))
	}
	return out
}

func (r *renderer) name(s *schemas.Schema) string {
	if r.names[s] == "" {
		r.names[s] = r.taken.Claim(naming.Exported(s.Name, "Schema"))
	}
	return r.names[s]
}

// use renders a schema with what is said of it in one place.
func (r *renderer) use(use *schemas.Use, depth int) rendering {
	var out rendering
	if r.isDefined(use.Schema) && depth == whole {
		out.add("$ref", schema.String("#/$defs/"+r.name(use.Schema)))
		out.refers, out.loosened = true, true // what it leads to is not looked at
		if use.Description == use.About {
			use = &schemas.Use{Schema: use.Schema, Default: use.Default, Nullable: use.Nullable, Deprecated: use.Deprecated, ReadOnly: use.ReadOnly}
		}
	} else {
		out = r.schema(use.Schema, depth)
		out.members = slices.Clip(out.members)
	}
	if use.Nullable {
		out = orNull(out)
	}
	if description := r.describe(use, use); description != "" {
		out.add("description", schema.String(description))
	}
	if value := r.checkedDefault(use); value != nil && !r.Request {
		out.add("default", value)
	}
	if examples := r.examples(use); examples != nil {
		out.add("examples", schema.Array(examples...))
	}
	return out
}

// orNull returns a rendering that takes null too.
func orNull(r rendering) rendering {
	object := schema.Object(r.members...)
	null := schema.String(string(schemas.Null))
	refusesByType := !slices.ContainsFunc([]string{"$ref", "enum", "anyOf", "oneOf", "allOf", "not", "if"}, func(keyword string) bool {
		return object.Get(keyword) != nil
	})
	switch types := object.Get("type"); {
	case !refusesByType:
		branches := []*schema.Node{object}
		if len(r.members) == 1 && object.Get("anyOf") != nil {
			branches = slices.Clone(object.Get("anyOf").Elements())
		}
		branches = append(branches, schema.Object(schema.Member{Name: "type", Value: null}))
		r.members = []schema.Member{{Name: "anyOf", Value: schema.Array(branches...)}}
		r.bytes += len(`"anyOf":[{},{"type":"null"}]`)
	case types != nil && types.Text() != null.Text():
		r.members = slices.Clone(r.members)
		r.members[0].Value = stringList(append(types.Strings(), null.Text())) // the type comes first
		r.bytes += len(`[,"null"]`)
	}
	return r
}

func stringList[T ~string](texts []T) *schema.Node {
	elements := make([]*schema.Node, len(texts))
	for i, text := range texts {
		elements[i] = schema.String(string(text))
	}
	return schema.Array(elements...)
}
