package load

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// fileComments holds what the generator needs of one file's comments. Export
// data has no comments, and of a position only the line.
type fileComments struct {
	fields map[fieldPlace]*ast.Field
	enums  map[string]bool
}

type fieldPlace struct {
	line int
	name string
}

// FieldDoc returns a struct field's doc comment, or else its line comment.
func (p *Program) FieldDoc(field *types.Var) string {
	field = field.Origin()
	line := p.Fset.PositionFor(field.Pos(), false).Line
	syntax := p.commentsOf(field).fields[fieldPlace{line, field.Name()}]
	if syntax == nil {
		return ""
	}
	return strings.TrimSpace(cmp.Or(syntax.Doc.Text(), syntax.Comment.Text()))
}

// IsEnum reports whether a type, of any package, is marked //inv:enum.
func (p *Program) IsEnum(name *types.TypeName) bool {
	if name.Pkg() == nil {
		return false
	}
	if pkg := p.byPath[name.Pkg().Path()]; pkg == nil || pkg.Module == nil {
		return false // the standard library
	}
	return p.commentsOf(name).enums[name.Name()]
}

func (p *Program) commentsOf(object types.Object) *fileComments {
	pkg := p.byPath[object.Pkg().Path()]
	if pkg == nil {
		return &fileComments{}
	}
	// Export data may name the file by a trimmed path.
	name := filepath.Join(pkg.Dir, filepath.Base(p.Fset.PositionFor(object.Pos(), false).Filename))
	if comments, ok := p.comments[name]; ok {
		return comments
	}

	fset := p.Fset
	var file *ast.File
	if i := slices.IndexFunc(pkg.Syntax, func(f *ast.File) bool { return f.FileStart <= object.Pos() && object.Pos() <= f.FileEnd }); i >= 0 {
		file = pkg.Syntax[i]
	} else {
		fset = token.NewFileSet()
		file, _ = parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
	}
	comments := &fileComments{fields: map[fieldPlace]*ast.Field{}, enums: map[string]bool{}}
	if file != nil {
		comments.read(fset, file)
	}
	p.comments[name] = comments
	return comments
}

func (c *fileComments) read(fset *token.FileSet, file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					c.enums[spec.Name.Name] = hasLine(spec.Doc, "//inv:enum") || len(node.Specs) == 1 && hasLine(node.Doc, "//inv:enum")
				}
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				for _, name := range fieldNames(field) {
					c.fields[fieldPlace{fset.PositionFor(name.Pos(), false).Line, name.Name}] = field
				}
			}
		}
		return true
	})
}

// fieldNames returns a field's names. That of an embedded field is its type's.
func fieldNames(field *ast.Field) []*ast.Ident {
	for expr := field.Type; field.Names == nil; {
		switch e := expr.(type) {
		case *ast.Ident:
			return []*ast.Ident{e}
		case *ast.SelectorExpr:
			expr = e.Sel
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return nil
		}
	}
	return field.Names
}
