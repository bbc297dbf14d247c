package diff_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/invgen/invgen/cmd/invgen/internal/diff"
)

// TestTheHelpListsExactlyWhatCanBreak reads the package's source, so that it also covers a change of which no test has an example.
func TestTheHelpListsExactlyWhatCanBreak(t *testing.T) {
	names := map[string]string{} // of the categories, by their variables
	breaks := map[string]bool{}  // the variables that stand in one list with a severity that may be Breaking
	for _, node := range sourceNodes(t) {
		var list []ast.Expr
		switch node := node.(type) {
		case *ast.ValueSpec:
			if len(node.Values) == 1 && mentions(node.Values[0], "newCategory") {
				names[node.Names[0].Name] = strings.Trim(node.Values[0].(*ast.CallExpr).Args[0].(*ast.BasicLit).Value, `"`)
			}
		case *ast.CallExpr:
			list = node.Args
		case *ast.CompositeLit:
			list = node.Elts
		}
		if slices.ContainsFunc(list, func(expr ast.Expr) bool { return mentions(expr, "Breaking", "narrowed") }) {
			for _, expr := range list {
				if variable, ok := expr.(*ast.Ident); ok {
					breaks[variable.Name] = true
				}
			}
		}
	}
	maps.DeleteFunc(names, func(variable, _ string) bool { return !breaks[variable] })

	var listed []string
	for line := range strings.Lines(diff.BreakingHelp()) {
		listed = append(listed, strings.Fields(line)[0])
	}
	slices.Sort(listed)
	if d := cmp.Diff(slices.Sorted(maps.Values(names)), listed); d != "" || listed == nil {
		t.Errorf("(-code +help):\n%s", d)
	}
}

// sourceNodes returns every node of the package's files, less its tests.
func sourceNodes(t *testing.T) (nodes []ast.Node) {
	t.Helper()
	paths, _ := filepath.Glob("*.go") // the pattern is valid
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		nodes = slices.AppendSeq(nodes, ast.Preorder(file))
	}
	return nodes
}

func mentions(expr ast.Expr, identifiers ...string) bool {
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok && slices.Contains(identifiers, name.Name) {
			return true
		}
	}
	return false
}
