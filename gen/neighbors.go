package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// neighbors parses the handwritten Go files that share the generated package.
func (d *Definitions) neighbors() []*ast.File {
	var files []*ast.File
	entries, _ := os.ReadDir(d.OutDir) // it need not exist yet
	for _, entry := range entries {
		if built, _ := build.Default.MatchFile(d.OutDir, entry.Name()); !built || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		name := filepath.Join(d.OutDir, entry.Name())
		head, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || ast.IsGenerated(head) {
			continue
		}
		// A syntax error further down is the compiler's to report.
		if file, _ := parser.ParseFile(d.diags.Fset, name, nil, parser.SkipObjectResolution); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// packageName returns the name of the generated package: that of its neighbors, or else the folder's.
func (d *Definitions) packageName(neighbors []*ast.File) string {
	if len(neighbors) > 0 {
		return neighbors[0].Name.Name
	}
	name := strings.NewReplacer("-", "", ".", "").Replace(path.Base(d.OutPath))
	if !token.IsIdentifier(name) || name == "main" {
		return DefaultOut
	}
	return name
}

// checkNeighbors fails if a handwritten file declares a name that the generated code declares or imports.
func (d *Definitions) checkNeighbors(neighbors []*ast.File, code []File) error {
	if len(neighbors) == 0 {
		return nil
	}
	users := map[string]string{}
	for _, generated := range code {
		file, err := parser.ParseFile(token.NewFileSet(), generated.Name, generated.Content, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, name := range declaredNames(file) {
			users[name.Name] = generated.Name
		}
		for _, spec := range file.Imports {
			users[importName(spec)] = generated.Name
		}
	}
	var errs []error
	for _, file := range neighbors {
		base := path.Base(d.diags.Position(file.Package).Filename)
		if slices.ContainsFunc(code, func(f File) bool { return f.Name == base }) {
			continue // the two cannot both be there
		}
		for _, name := range declaredNames(file) {
			if user := users[name.Name]; user != "" && name.Name != "_" {
				errs = append(errs, fmt.Errorf("%s: the generated %s needs the name %s, so the package would not compile; rename this one", d.diags.Position(name.Pos()), user, name.Name))
			}
		}
	}
	return errors.Join(errs...)
}

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return path.Base(imported)
}

// declaredNames returns the names that a file adds to its package's scope.
func declaredNames(file *ast.File) []*ast.Ident {
	var names []*ast.Ident
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		}
		return false
	})
	return names
}
