package load

import (
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/invgen/invgen/gen/internal/diag"
)

// importChain returns the import paths that lead from a package to the target, or nil.
func importChain(pkg *packages.Package, target string, seen map[*packages.Package]bool) []string {
	if pkg.PkgPath == target {
		return []string{target}
	}
	// Only the user's modules can import the output. Packages of the standard library have no module.
	if seen[pkg] || pkg.Module == nil || !pkg.Module.Main {
		return nil
	}
	seen[pkg] = true
	// go/packages drops the edge that closes a cycle, so look at the source too.
	if _, direct := pkg.Imports[target]; direct || findImport(pkg, target).IsValid() {
		return []string{pkg.PkgPath, target}
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		if chain := importChain(pkg.Imports[path], target, seen); chain != nil {
			return append([]string{pkg.PkgPath}, chain...)
		}
	}
	return nil
}

func findImport(pkg *packages.Package, path string) token.Pos {
	for _, file := range pkg.Syntax {
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); imported == path {
				return spec.Path.Pos()
			}
		}
	}
	return token.NoPos
}

func importPos(pkg *packages.Package, path string) token.Pos {
	if pos := findImport(pkg, path); pos.IsValid() {
		return pos
	}
	return pkg.Syntax[0].Package
}

// reportErrors reports what is wrong with a package and those that it imports.
func reportErrors(root *packages.Package, diags *diag.List) {
	if !root.IllTyped && len(root.Errors) == 0 {
		return
	}
	packages.Visit([]*packages.Package{root}, nil, func(pkg *packages.Package) {
		has := func(kind packages.ErrorKind) bool {
			return slices.ContainsFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind == kind })
		}
		for _, e := range pkg.Errors {
			switch {
			case e.Kind == packages.TypeError && has(packages.ParseError):
				// It follows from the syntax error.
			case strings.HasPrefix(e.Msg, "# ") && (has(packages.TypeError) || has(packages.ParseError)):
				// The compiler's copy of what the checker says too, with better positions.
			case e.Pos == "" && len(pkg.Syntax) > 0:
				diags.Errorf(pkg.Syntax[0].Package, "%s", e.Msg)
			default:
				diags.ErrorAt(parsePosition(e.Pos), e.Msg)
			}
		}
	})
}

var positionSyntax = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

func parsePosition(text string) token.Position {
	match := positionSyntax.FindStringSubmatch(text)
	if match == nil {
		return token.Position{}
	}
	line, _ := strconv.Atoi(match[2])
	column, _ := strconv.Atoi(match[3])
	return token.Position{Filename: match[1], Line: line, Column: column}
}
