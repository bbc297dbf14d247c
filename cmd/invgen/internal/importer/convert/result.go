package convert

import (
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
)

// NewResults returns a converter for results, which have no constraints.
func NewResults(options Options) *Converter {
	// As in a request, a zero is sent and a default is not applied.
	options.Request, options.Report = true, reportNothing
	c := New(options)
	c.forResults = true
	return c
}

// Result converts the output schema of a tool whose Go name is given, to a struct or a map.
func (c *Converter) Result(name string, output *schemas.Schema) Type {
	root := *output
	root.Name, root.About, root.Recursive = "", "", false
	run := conversion{c, newRenderer(c.options), map[typeKey]Type{}}
	name += "Result"
	depth := run.fit(&root)
	switch {
	case root.Properties == nil:
		return run.mapType(name, &root, depth)
	case canSay(&root):
		return run.structType(name, name, &root, depth, false)
	}
	return Type{Expression: openTypes[schemas.Object]}
}

// dropConstraints leaves of a declaration what bears on a result.
func (d *Declaration) dropConstraints() {
	d.Schema = ""
	for i := range d.Fields {
		d.Fields[i].Tags = d.Fields[i].Tags[:1] // "json" comes first
	}
}
