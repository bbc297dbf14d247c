package model

import (
	"path"

	"github.com/invgen/invgen/gen/internal/directive"
)

// readPackages notes what the comments of package clauses say.
func (b *builder) readPackages(declarations []*directive.Declaration) {
	b.outputs = map[string]Word{}
	for _, d := range declarations {
		if d.Object != nil {
			continue
		}
		for _, output := range d.Words(directive.Output) {
			if first, given := b.outputs[d.Package.Path()]; given && first.Text != output.Text {
				b.diags.Errorf(output.Pos, "the output of package %s is %s here, but %s at %s", d.Package.Name(), output.Text, first.Text, b.diags.Position(first.Pos))
				continue
			}
			b.outputs[d.Package.Path()] = output
		}
	}
}

// textOutput follows the nearest //inv:output line: the tool's, its package's, or that of a package above.
func (b *builder) textOutput(d *directive.Declaration) bool {
	if d.Name != directive.Tool {
		return false
	}
	for _, output := range d.Words(directive.Output) {
		return output.Text == "text"
	}
	for pkg := d.Package.Path(); pkg != path.Dir(pkg); pkg = path.Dir(pkg) {
		if output, given := b.outputs[pkg]; given {
			return output.Text == "text"
		}
	}
	return false
}
