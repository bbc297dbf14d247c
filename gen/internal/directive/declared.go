package directive

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/load"
)

// declaredNames holds the names of a program's toolsets, scopes, flags and resources.
// They tell a slip from prose, so they are gathered before any comment is judged.
type declaredNames map[declaredName]bool

type declaredName struct {
	by   Name
	text string
}

func namesDeclaredIn(program *load.Program) declaredNames {
	declared := declaredNames{{Scope, "none"}: true}
	for _, pkg := range program.Packages {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				declared.add(decl, pkg.Types.Scope())
			}
		}
	}
	return declared
}

func (n declaredNames) add(decl ast.Decl, scope *types.Scope) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		for _, line := range directiveLines(decl.Doc) {
			if Name(line.Name) == Resource {
				name, _, _ := strings.Cut(line.Args, " ")
				n[declaredName{Resource, name}] = true
			}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			value, ok := spec.(*ast.ValueSpec)
			if !ok {
				continue
			}
			c, ok := scope.Lookup(value.Names[0].Name).(*types.Const)
			if !ok || c.Val().Kind() != constant.String {
				continue
			}
			for _, line := range slices.Concat(directiveLines(decl.Doc), directiveLines(value.Doc)) {
				n[declaredName{Name(line.Name), constant.StringVal(c.Val())}] = true
			}
		}
	}
}

// hasAll reports whether a kind of directive declares each of some names, which a "!" may negate.
// A nil set stands for a program that may declare anything.
func (n declaredNames) hasAll(by Name, texts []string) bool {
	undeclared := func(text string) bool { return n != nil && !n[declaredName{by, strings.TrimPrefix(text, "!")}] }
	return len(texts) > 0 && !slices.ContainsFunc(texts, undeclared)
}

// directiveLines returns the //inv: lines of a comment, which may be nil.
func directiveLines(group *ast.CommentGroup) []ast.Directive {
	if group == nil {
		return nil
	}
	var lines []ast.Directive
	for _, comment := range group.List {
		if line, ok := parseLine(comment); ok {
			lines = append(lines, line)
		}
	}
	return lines
}
