package load

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A source is what a package's files say and its export data does not: comments,
// columns, whole file names and unexported constants. Files are read as they are needed.
type source struct {
	pkg   *packages.Package
	files map[string]*ast.File // by base name
	names map[place]declared
	scope *types.Scope // of the package, checked alone
}

// A place is as much of a name's position as export data keeps.
type place struct {
	file string
	line int
	name string
}

// declared is how a type or a struct's field is written.
type declared struct {
	pos  token.Pos
	doc  *ast.CommentGroup
	enum bool
}

// FieldDoc returns a struct field's doc comment, or else its line comment.
func (p *Program) FieldDoc(field *types.Var) string {
	return strings.TrimSpace(p.declarationOf(field).doc.Text())
}

// Pos returns where the name of a type or a struct's field is written.
func (p *Program) Pos(object types.Object) token.Pos {
	return cmp.Or(p.declarationOf(object).pos, object.Pos())
}

// IsEnum reports whether a type, of any package, is marked //inv:enum.
func (p *Program) IsEnum(name *types.TypeName) bool {
	s := p.sourceOf(name)
	// The standard library has no module, and no directives.
	return s != nil && s.pkg.Module != nil && p.declarationOf(name).enum
}

// Constants returns all the constants of a type that its own package declares.
func (p *Program) Constants(name *types.TypeName) []*types.Const {
	loaded := name.Pkg().Scope()
	whole := loaded
	if s := p.sourceOf(name); s.pkg.Syntax == nil {
		whole = s.checkAlone(p.Fset)
	}
	var constants []*types.Const
	for _, candidate := range whole.Names() {
		scope := whole
		if loaded.Lookup(candidate) != nil {
			scope = loaded // it also knows the values that depend on other packages
		}
		c, ok := scope.Lookup(candidate).(*types.Const)
		if own := scope.Lookup(name.Name()); ok && own != nil && types.Identical(c.Type(), own.Type()) && c.Val().Kind() != constant.Unknown {
			constants = append(constants, types.NewConst(whole.Lookup(candidate).Pos(), name.Pkg(), candidate, name.Type(), c.Val()))
		}
	}
	return constants
}

func (p *Program) sourceOf(object types.Object) *source {
	if object.Pkg() == nil {
		return nil
	}
	pkg := p.byPath[object.Pkg().Path()]
	if pkg != nil && p.sources[pkg] == nil {
		s := &source{pkg: pkg, files: map[string]*ast.File{}, names: map[place]declared{}}
		for _, file := range pkg.Syntax {
			s.add(p.Fset, placeOf(p.Fset, file.Package, "").file, file)
		}
		p.sources[pkg] = s
	}
	return p.sources[pkg]
}

func (p *Program) declarationOf(object types.Object) declared {
	s := p.sourceOf(object)
	if s == nil {
		return declared{}
	}
	at := placeOf(p.Fset, object.Pos(), object.Name())
	s.read(p.Fset, at.file)
	return s.names[at]
}

func placeOf(fset *token.FileSet, pos token.Pos, name string) place {
	position := fset.Position(pos)
	return place{filepath.Base(position.Filename), position.Line, name} // -trimpath changes the rest of the path
}

func (s *source) read(fset *token.FileSet, base string) *ast.File {
	if s.files[base] == nil {
		name := filepath.Join(s.pkg.Dir, base)
		text, _ := os.ReadFile(name) // without the file, a field only lacks its description
		file, _ := parseFile(fset, name, text)
		s.add(fset, base, file)
	}
	return s.files[base]
}

func (s *source) add(fset *token.FileSet, base string, file *ast.File) {
	s.files[base] = file
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					enum := hasLine(spec.Doc, "//inv:enum") || len(node.Specs) == 1 && hasLine(node.Doc, "//inv:enum")
					s.names[placeOf(fset, spec.Name.Pos(), spec.Name.Name)] = declared{pos: spec.Name.Pos(), enum: enum}
				}
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				doc := field.Doc
				if doc.Text() == "" {
					doc = field.Comment
				}
				for _, name := range fieldNames(field) {
					s.names[placeOf(fset, name.Pos(), name.Name)] = declared{pos: name.Pos(), doc: doc}
				}
			}
		}
		return true
	})
}

// checkAlone type-checks the package without its imports, which is enough to evaluate most constants.
func (s *source) checkAlone(fset *token.FileSet) *types.Scope {
	if s.scope == nil {
		var files []*ast.File
		for _, name := range s.pkg.GoFiles {
			files = append(files, s.read(fset, filepath.Base(name)))
		}
		config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
		checked, _ := config.Check(s.pkg.PkgPath, fset, files, nil)
		s.scope = checked.Scope()
	}
	return s.scope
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
