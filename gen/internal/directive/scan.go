package directive

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/load"
)

// A Declaration is a constant, type, function or package with its directives.
type Declaration struct {
	// Directive is the one that says what is declared. A type or a package has none.
	Directive
	// Object is a *types.Const, *types.TypeName or *types.Func, or nil for a package.
	Object  types.Object
	Package *types.Package
	// Span reaches from the doc comment to the declaration's end.
	Span load.Span
	// Doc is the doc comment, less the directives.
	Doc string
	// Dir is the folder that the directives' file names are relative to.
	Dir string

	others []Directive
}

// All returns the declaration's directives of one name.
func (d *Declaration) All(name Name) []Directive {
	var found []Directive
	for _, other := range d.others {
		if other.Name == name {
			found = append(found, other)
		}
	}
	return found
}

// WellFormed returns the declaration's directives, less the one that says what
// it is and those whose arguments have been reported.
func (d *Declaration) WellFormed() []Directive {
	return slices.DeleteFunc(slices.Clone(d.others), func(other Directive) bool { return !other.wellFormed })
}

// Says reports whether the declaration has a directive, even one with wrong arguments.
func (d *Declaration) Says(name Name) bool { return d.All(name) != nil }

// Allows reports whether an //inv:allow line of the declaration names a rule.
func (d *Declaration) Allows(rule diag.Rule) bool {
	return slices.ContainsFunc(d.others, func(other Directive) bool { return other.Name == Allow && other.Has(rule.String()) })
}

// Words returns the arguments of all the declaration's directives of one name.
func (d *Declaration) Words(name Name) []Word {
	var found []Word
	for _, other := range d.All(name) {
		found = append(found, other.Args...)
	}
	return found
}

// Scan returns a program's declarations, and reports every directive that belongs to none.
func Scan(program *load.Program, diags *diag.List) []*Declaration {
	s := scanner{diags: diags, declared: namesDeclaredIn(program)}
	for _, pkg := range program.Packages {
		for _, file := range pkg.Syntax {
			s.pkg, s.dir, s.compiles = pkg.Types, pkg.Dir, program.Compiles(pkg.Types)
			s.scanFile(file)
		}
	}
	for _, file := range program.Unbuilt {
		reportUnbuilt(file, diags)
	}
	return s.found
}

// CheckImported reports the slips in the files of the user's other packages
// that were read for their types, where one would silently lose a type's directive.
func CheckImported(program *load.Program, diags *diag.List) {
	for pkg, file := range program.Consulted() {
		s := scanner{diags: diags, pkg: pkg, onlyTypes: true}
		s.scanFile(file)
	}
}

// OfType returns the directives of a type of any package, and never nil. It
// reports nothing: [Scan] and [CheckImported] find what is wrong with them.
func OfType(program *load.Program, name *types.TypeName) *Declaration {
	source := program.TypeSource(name)
	decl := &Declaration{Object: name, Package: name.Pkg(), Dir: source.Dir, Span: source.Span}
	for _, comment := range source.Comments {
		if line, ok := parseLine(comment); ok && fits(Name(line.Name), onType) {
			d := Directive{Name: Name(line.Name), Pos: line.Slash, line: line}
			d.readArgs(&diag.List{Fset: program.Fset})
			decl.others = append(decl.others, d)
		}
	}
	return decl
}

type scanner struct {
	diags     *diag.List
	declared  declaredNames
	pkg       *types.Package
	dir       string
	compiles  bool
	onlyTypes bool                              // the package is imported, and the rest of its directives are not this catalog's
	loose     map[*ast.CommentGroup][]Directive // not yet tied to a declaration
	found     []*Declaration
}

func (s *scanner) scanFile(file *ast.File) {
	s.loose = map[*ast.CommentGroup][]Directive{}
	for _, group := range file.Comments {
		if found := parse(group, s.declared, s.diags); len(found) > 0 {
			s.loose[group] = found
		}
	}
	if s.onlyTypes {
		s.keepTypeDirectives(file)
	}
	s.attach(file.Doc, file.Name.End(), onPackage, nil)
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if s.loose[decl.Doc] != nil {
				s.attach(decl.Doc, decl.End(), onFunction, s.function(decl))
			}
		case *ast.GenDecl:
			s.scanGroup(decl)
		}
	}
	if len(s.loose) == 0 {
		return
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok {
			s.attach(field.Doc, field.End(), "a field", nil)
		}
		return true
	})
	for _, directives := range s.loose {
		s.report(directives[0], "%s is attached to nothing; put it in the comment right above a top-level declaration, with no blank line between", directives[0].Name)
	}
}

// keepTypeDirectives forgets the comments that are about another catalog's items and constants.
func (s *scanner) keepTypeDirectives(file *ast.File) {
	ofFunctions := map[*ast.CommentGroup]bool{}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			ofFunctions[function.Doc] = true
		}
	}
	for group, directives := range s.loose {
		declares := slices.ContainsFunc(directives, func(d Directive) bool { return lookup(d.Name).on != "" })
		ofAnotherCatalog := declares || ofFunctions[group]
		directives = slices.DeleteFunc(directives, func(d Directive) bool {
			if ofAnotherCatalog {
				return d.Name != Enum
			}
			return !fits(d.Name, onType)
		})
		if s.loose[group] = directives; len(directives) == 0 {
			delete(s.loose, group)
		}
	}
}

func (s *scanner) scanGroup(decl *ast.GenDecl) {
	if len(decl.Specs) > 1 {
		s.attach(decl.Doc, decl.End(), "a whole group", nil)
	}
	for _, spec := range decl.Specs {
		var (
			doc    *ast.CommentGroup
			kind   target = "an import"
			object types.Object
		)
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			doc, kind, object = spec.Doc, onType, s.pkg.Scope().Lookup(spec.Name.Name)
		case *ast.ValueSpec:
			doc, object = spec.Doc, s.pkg.Scope().Lookup(spec.Names[0].Name)
			kind = valueKind(decl.Tok, spec, object)
		}
		if len(decl.Specs) == 1 && s.loose[doc] == nil {
			doc = decl.Doc
		}
		s.attach(doc, spec.End(), kind, object)
	}
}

func valueKind(keyword token.Token, spec *ast.ValueSpec, object types.Object) target {
	switch {
	case keyword == token.VAR:
		return "a variable"
	case len(spec.Names) > 1:
		return "several constants at once"
	case spec.Names[0].Name == "_":
		return "a constant without a name"
	case object == nil:
		return "a constant"
	}
	if basic, ok := object.Type().Underlying().(*types.Basic); ok {
		if basic.Info()&types.IsString != 0 || basic.Kind() == types.Invalid {
			return onConstant
		}
	}
	return "a constant that is not a string"
}

// function returns the object that a declaration defines, or nil if it has none.
func (s *scanner) function(decl *ast.FuncDecl) types.Object {
	if decl.Recv == nil {
		return s.pkg.Scope().Lookup(decl.Name.Name)
	}
	var method types.Object
	ast.Inspect(decl.Recv, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			if receiver, ok := s.pkg.Scope().Lookup(name.Name).(*types.TypeName); ok {
				if found, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, s.pkg, decl.Name.Name); found != nil && found.Pos() == decl.Name.Pos() {
					method = found
				}
			}
		}
		return method == nil
	})
	return method
}

func reportUnbuilt(file *ast.File, diags *diag.List) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			line, ok := parseLine(comment)
			if !ok {
				continue
			}
			why := "check its name and its //go:build line, or pass --tags"
			if strings.HasSuffix(diags.Position(comment.Slash).Filename, "_test.go") {
				why = "definitions cannot be in tests"
			}
			diags.Errorf(comment.Slash, "%s is in a file that the build ignores; %s", Name(line.Name), why)
			return
		}
	}
}
