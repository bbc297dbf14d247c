package directive

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/load"
)

// A Declaration is a constant, type or function with its directives.
type Declaration struct {
	// Directive is the one that says what is declared.
	Directive
	// Object is a *types.Const, *types.TypeName or *types.Func, to suit.
	Object types.Object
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
	s := scanner{diags: diags}
	for _, pkg := range program.Packages {
		for _, file := range pkg.Syntax {
			s.pkg, s.dir = pkg.Types, pkg.Dir
			s.scanFile(file)
		}
	}
	for _, file := range program.Unbuilt {
		reportUnbuilt(file, diags)
	}
	return s.found
}

type scanner struct {
	diags *diag.List
	pkg   *types.Package
	dir   string
	loose map[*ast.CommentGroup][]Directive // not yet tied to a declaration
	found []*Declaration
}

func (s *scanner) scanFile(file *ast.File) {
	s.loose = map[*ast.CommentGroup][]Directive{}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if d, ok := parse(comment, s.diags); ok {
				s.loose[group] = append(s.loose[group], d)
			}
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if s.loose[decl.Doc] != nil {
				s.attach(decl.Doc, onFunction, s.function(decl))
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
			s.attach(field.Doc, "a field", nil)
		}
		return true
	})
	for _, directives := range s.loose {
		s.diags.Errorf(directives[0].Pos, "%s is attached to nothing; put it in the comment right above a top-level declaration, with no blank line between", directives[0].Name)
	}
}

func (s *scanner) scanGroup(decl *ast.GenDecl) {
	if len(decl.Specs) > 1 {
		s.attach(decl.Doc, "a whole group", nil)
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
		s.attach(doc, kind, object)
	}
}

func valueKind(keyword token.Token, spec *ast.ValueSpec, object types.Object) target {
	switch {
	case keyword == token.VAR:
		return "a variable"
	case len(spec.Names) > 1:
		return "several constants at once"
	case object == nil:
		return "a constant without a name"
	}
	if basic, ok := object.Type().Underlying().(*types.Basic); ok && (basic.Info()&types.IsString != 0 || basic.Kind() == types.Invalid) {
		return onConstant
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

// attach makes a declaration of the directives in a doc comment.
func (s *scanner) attach(doc *ast.CommentGroup, kind target, object types.Object) {
	directives := s.loose[doc]
	if directives == nil {
		return
	}
	delete(s.loose, doc)

	decl := &Declaration{Object: object, Doc: strings.TrimSpace(doc.Text()), Dir: s.dir}
	misplaced := false
	for _, d := range directives {
		switch on := lookup(d.Name).on; {
		case on == "":
		case on != kind:
			s.diags.Errorf(d.Pos, "%s belongs on %s, not on %s%s", d.Name, on, kind, sibling(d.Name, kind))
			misplaced = true
		case decl.Name != "":
			s.diags.Errorf(d.Pos, "%s follows %s, but a declaration can be only one thing", d.Name, decl.Name)
		default:
			decl.Directive = d
		}
	}
	if decl.Name == "" {
		if first := directives[0]; !misplaced {
			s.diags.Errorf(first.Pos, "%s needs %s in the same comment%s", first.Name, either(lookup(first.Name).addsTo), sibling(first.Name, kind))
		}
		return
	}
	for _, d := range directives {
		switch spec := lookup(d.Name); {
		case spec.on != "":
		case !slices.Contains(spec.addsTo, decl.Name):
			s.diags.Errorf(d.Pos, "%s goes with %s, not with %s", d.Name, either(spec.addsTo), decl.Name)
		case !spec.repeats && decl.All(d.Name) != nil:
			s.diags.Errorf(d.Pos, "%s is given twice; the first is at %s", d.Name, s.diags.Position(decl.All(d.Name)[0].Pos))
		default:
			decl.others = append(decl.others, d)
		}
	}
	if !suits(object, kind) {
		s.diags.Errorf(decl.Pos, "%s is on a declaration that other code cannot refer to", decl.Name)
		return
	}
	s.found = append(s.found, decl)
}

// suits reports whether a name resolved to its own declaration, which "_", init and a name declared twice do not.
func suits(object types.Object, kind target) bool {
	switch object.(type) {
	case *types.Const:
		return kind == onConstant
	case *types.TypeName:
		return kind == onType
	case *types.Func:
		return kind == onFunction
	}
	return false
}

// sibling suggests //inv:scopes for //inv:scope, or the reverse, where that would fit.
func sibling(name Name, kind target) string {
	for _, other := range []Name{name + "s", Name(strings.TrimSuffix(string(name), "s"))} {
		if s := lookup(other); s != nil && other != name && (s.on == kind || s.on == "" && kind == onFunction) {
			return `; did you mean "` + other.String() + `"?`
		}
	}
	return ""
}

func either(names []Name) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = name.String()
	}
	return strings.Join(texts, " or ")
}

func reportUnbuilt(file *ast.File, diags *diag.List) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			line, ok := ast.ParseDirective(comment.Slash, comment.Text)
			if !ok || line.Tool != "inv" {
				continue
			}
			why := "check its name and its //go:build line, or pass --tags"
			if strings.HasSuffix(filepath.Base(diags.Position(comment.Slash).Filename), "_test.go") {
				why = "definitions cannot be in tests"
			}
			diags.Errorf(comment.Slash, "%s is in a file that the build ignores; %s", Name(line.Name), why)
			return
		}
	}
}
