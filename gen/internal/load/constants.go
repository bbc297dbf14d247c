package load

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
)

// Constants is what a package declares for one of its types.
type Constants struct {
	Known []*types.Const
	// Unknown names those whose values depend on a package that was not loaded.
	Unknown []*ast.Ident
	// Untyped holds the constants without a type that share a group with the type's.
	Untyped []*types.Const
}

// Constants returns the constants of a type that its own package declares.
func (p *Program) Constants(name *types.TypeName) Constants {
	s := p.sourceOf(name)
	if s.constants == nil {
		s.indexConstants(p.Fset)
	}
	return *s.constantsOf(name.Name())
}

func (s *source) constantsOf(typeName string) *Constants {
	if s.constants[typeName] == nil {
		s.constants[typeName] = &Constants{}
	}
	return s.constants[typeName]
}

func (s *source) indexConstants(fset *token.FileSet) {
	s.constants = map[string]*Constants{}
	files, whole := s.pkg.Syntax, s.loaded
	if files == nil {
		for _, name := range s.pkg.GoFiles {
			files = append(files, s.read(fset, filepath.Base(name)))
		}
		// Export data lacks unexported constants. Most can be evaluated without the package's imports.
		config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
		whole, _ = config.Check(s.pkg.PkgPath, fset, files, nil)
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST {
				s.indexGroup(group, whole.Scope())
			}
		}
	}
}

func (s *source) indexGroup(group *ast.GenDecl, whole *types.Scope) {
	var (
		untyped []*types.Const
		present = map[*Constants]bool{}
		written *ast.ValueSpec // a spec without values repeats the one before
	)
	for _, spec := range group.Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Values != nil || written == nil {
			written = spec
		}
		for i, name := range spec.Names {
			// What was loaded also knows the values that depend on other packages.
			c, ok := s.loaded.Scope().Lookup(name.Name).(*types.Const)
			if !ok {
				if c, ok = whole.Lookup(name.Name).(*types.Const); !ok {
					continue
				}
			}
			c = types.NewConst(name.Pos(), c.Pkg(), name.Name, c.Type(), c.Val())
			named, _ := types.Unalias(c.Type()).(*types.Named)
			switch {
			case c.Val().Kind() == constant.Unknown:
				of := s.constantsOf(writtenType(written, i))
				of.Unknown = append(of.Unknown, name)
			case named != nil && named.Obj().Pkg() == c.Pkg():
				of := s.constantsOf(named.Obj().Name())
				of.Known, present[of] = append(of.Known, c), true
			case isUntyped(c.Type()):
				untyped = append(untyped, c)
			}
		}
	}
	for of := range present {
		of.Untyped = append(of.Untyped, untyped...)
	}
}

func isUntyped(t types.Type) bool {
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&types.IsUntyped != 0
}

// writtenType returns the type that the spec's constant i is declared with or converted to, if any.
func writtenType(spec *ast.ValueSpec, i int) string {
	expr := spec.Type
	if expr == nil && i < len(spec.Values) {
		if conversion, ok := ast.Unparen(spec.Values[i]).(*ast.CallExpr); ok {
			expr = conversion.Fun
		}
	}
	if name, ok := expr.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}
