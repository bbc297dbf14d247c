package load

import (
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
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
	// Only the user's modules can import the output.
	if seen[pkg] || !owned(pkg) {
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

func hasError(pkg *packages.Package, kind packages.ErrorKind) bool {
	return slices.ContainsFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind == kind })
}

func isImportCycle(e packages.Error) bool { return strings.HasPrefix(e.Msg, "import cycle") }

// reportErrors reports what is wrong with a package and those that it imports,
// each fault once. The go command ran in dir.
func reportErrors(root *packages.Package, dir string, diags *diag.List) {
	if !root.IllTyped && len(root.Errors) == 0 {
		return
	}
	packages.Visit([]*packages.Package{root}, nil, func(pkg *packages.Package) {
		for i, e := range pkg.Errors {
			if isEcho(pkg, e) {
				continue
			}
			if e.Kind == packages.ListError && reportCompilerOutput(e.Msg, dir, diags) {
				continue
			}
			// The checker gives each further place of an error as an error of its own.
			for _, more := range pkg.Errors[i+1:] {
				if !strings.HasPrefix(more.Msg, "\t") {
					break
				}
				e.Msg = fmt.Sprintf("%s; %s at %s", strings.TrimSuffix(e.Msg, ":"), more.Msg[1:], diags.Relative(parsePosition(more.Pos, dir)))
			}
			message := oneLine(e.Msg)
			if e.Pos == "" && len(pkg.Syntax) > 0 {
				diags.Errorf(pkg.Syntax[0].Package, "%s", message)
			} else {
				diags.ErrorAt(parsePosition(e.Pos, dir), message)
			}
		}
	})
}

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }

// compilerError matches one error of the compiler, with the indented lines that continue it.
var compilerError = regexp.MustCompile(`(?m)^(\S.*?:\d+(?::\d+)?): (.*(?:\n\t.*)*)`)

// reportCompilerOutput reports each error of a "# package" block, and whether there was any.
func reportCompilerOutput(output, dir string, diags *diag.List) bool {
	if !strings.HasPrefix(output, "# ") {
		return false
	}
	found := compilerError.FindAllStringSubmatch(output, -1)
	for _, match := range found {
		diags.ErrorAt(parsePosition(match[1], dir), oneLine(match[2]))
	}
	return found != nil
}

// isEcho reports whether an error only repeats or follows from another.
func isEcho(pkg *packages.Package, e packages.Error) bool {
	garbled := hasError(pkg, packages.ParseError)
	switch e.Kind {
	case packages.ListError: // the parser and the checker say the same, with better positions
		fromCompiler := strings.HasPrefix(e.Msg, "# ") || isImportCycle(e)
		repeated := fromCompiler && hasError(pkg, packages.TypeError)
		return garbled || repeated
	case packages.ParseError: // the parser loses its way after a file's first
		file := parsePosition(e.Pos, "").Filename
		first := slices.IndexFunc(pkg.Errors, func(other packages.Error) bool {
			return other.Kind == e.Kind && parsePosition(other.Pos, "").Filename == file
		})
		return pkg.Errors[first] != e
	case packages.TypeError:
		var path string
		if _, err := fmt.Sscanf(e.Msg, "could not import %s", &path); err == nil && pkg.Imports[path] != nil {
			return len(pkg.Imports[path].Errors) > 0
		}
		return garbled || strings.HasPrefix(e.Msg, "\t")
	}
	return false
}

var positionSyntax = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// parsePosition reads file:line:column, where the file may be relative to dir.
func parsePosition(text, dir string) token.Position {
	match := positionSyntax.FindStringSubmatch(text)
	if match == nil {
		return token.Position{}
	}
	position := token.Position{Filename: match[1]}
	position.Line, _ = strconv.Atoi(match[2])
	position.Column, _ = strconv.Atoi(match[3])
	if !filepath.IsAbs(position.Filename) {
		position.Filename = filepath.Join(dir, position.Filename)
	}
	return position
}
