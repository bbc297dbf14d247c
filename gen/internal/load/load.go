// Package load is the first stage: it reads and type-checks the packages that
// hold the definitions, in one call of the go command.
package load

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/invgen/invgen/gen/internal/diag"
)

// Config says what to load.
type Config struct {
	Dir      string
	Patterns []string
	Tags     string
	// OutDir and OutPath are the folder and import path of the generated package,
	// which is never read: whatever state it is in must not matter.
	OutDir, OutPath string
}

// A Program is the packages that may hold definitions.
type Program struct {
	Fset     *token.FileSet
	Packages []*packages.Package
	// Unbuilt holds the files beside them that the build leaves out.
	Unbuilt []*ast.File
	OutPath string
	// Garbled is set if a package has a syntax error, so that its declarations cannot be trusted.
	Garbled bool

	config  Config
	opened  []string                     // by [Program.Open]
	byPath  map[string]*packages.Package // with the dependencies
	sources map[*packages.Package]*source
	home    map[string]bool // the modules of the definitions and of the output
}

// Dependencies come from export data. Asking for their types or syntax, or
// giving an overlay, would make loading many times slower.
const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports |
	packages.NeedTypes | packages.NeedSyntax | packages.NeedModule

// Load loads a program, and reports the errors in its Go code.
func Load(ctx context.Context, config Config, diags *diag.List) (*Program, error) {
	var flags []string
	if config.Tags != "" {
		flags = []string{"-tags=" + config.Tags}
	}
	request := packages.Config{
		Context:    ctx,
		Mode:       mode,
		Dir:        config.Dir,
		BuildFlags: flags,
		Fset:       diags.Fset,
		ParseFile:  parseFile,
	}
	if cyclesBreakExport && hasImportCycle(request, config.Patterns) {
		request.Mode |= packages.NeedDeps // read every package from its source
	}
	roots, err := packages.Load(&request, config.Patterns...)
	if err != nil {
		return nil, fmt.Errorf("loading %s: %s", strings.Join(config.Patterns, " "), goMessage(err))
	}

	p := &Program{Fset: diags.Fset, OutPath: config.OutPath, config: config, byPath: map[string]*packages.Package{}, sources: map[*packages.Package]*source{}}
	covered := coveredFolders(config, roots)
	p.Unbuilt = unbuiltFiles(config, covered, roots, diags.Fset)
	if err := checkPatterns(config, covered, roots, p.Unbuilt, diags.Fset); err != nil {
		return nil, err
	}
	for pkg := range packages.Postorder(roots) {
		if isPlaceholder(pkg) && !slices.Contains(roots, pkg) {
			return nil, fmt.Errorf("golang.org/x/tools/go/packages did not describe the imported package %s; use the version of it that invgen requires", pkg.ID)
		}
		p.byPath[pkg.PkgPath] = pkg
	}
	_, outModule := FindModule(config.OutDir)
	p.home = map[string]bool{outModule: true}
	slices.SortFunc(roots, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	for _, pkg := range roots {
		if pkg.Module != nil && hasDirectives(pkg) {
			p.home[pkg.Module.Path] = true
		}
		chain := importChain(pkg, config.OutPath, map[*packages.Package]bool{})
		switch {
		case pkg.PkgPath == config.OutPath && hasDirectives(pkg):
			diags.Errorf(pkg.Syntax[0].Package, "package %s holds definitions, so the output cannot go there too; choose another --out", pkg.PkgPath)
		case chain == nil:
			reportErrors(pkg, config.Dir, diags)
			p.Packages = append(p.Packages, pkg)
		case hasDirectives(pkg):
			pos := cmp.Or(findImport(pkg, chain[1]), pkg.Syntax[0].Package)
			diags.Errorf(pos, "definitions cannot import their own output, which imports them: %s", strings.Join(chain, " imports "))
			p.Packages = append(p.Packages, pkg)
		}
	}
	p.Garbled = slices.ContainsFunc(p.Packages, func(pkg *packages.Package) bool { return hasError(pkg, packages.ParseError) })
	return p, nil
}

// cyclesBreakExport is set for Go 1.28, where "go list -export" follows an import
// cycle until its stack overflows (seen in 1.28rc1). There a cycle, such as that of
// definitions which import their output, is looked for first, so that it gets its diagnostic.
var cyclesBreakExport = slices.Contains(build.Default.ReleaseTags, "go1.28")

// hasImportCycle asks the go command for the imports alone, which needs no export data.
func hasImportCycle(request packages.Config, patterns []string) bool {
	request.Mode = packages.NeedImports | packages.NeedDeps
	roots, _ := packages.Load(&request, patterns...) // the full load reports a failure
	for pkg := range packages.Postorder(roots) {
		if slices.ContainsFunc(pkg.Errors, isImportCycle) {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether go/packages left a dependency's details out.
// Without NeedDeps it promises only an ID, though it has always filled in the
// rest. If that ends, enums and descriptions would vanish without a word.
// Imports and Errors come from the same listing, but may rightly be empty.
func isPlaceholder(pkg *packages.Package) bool {
	first, _, _ := strings.Cut(pkg.PkgPath, "/")
	standard := !strings.Contains(first, ".")
	lacksModule := pkg.Module == nil && !standard
	lacksDetails := pkg.PkgPath == "" || pkg.Dir == "" || len(pkg.GoFiles) == 0 || lacksModule
	return lacksDetails && len(pkg.Errors) == 0
}

func parseFile(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	return parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
}

// goMessage keeps the go command's own words of an error from go/packages.
func goMessage(err error) string {
	_, message, found := strings.Cut(err.Error(), "stderr: ")
	if !found {
		message = err.Error()
	}
	return strings.TrimSpace(message)
}

func hasDirectives(pkg *packages.Package) bool {
	return slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool { return hasComment(file, "//inv:") })
}

func hasComment(file *ast.File, prefix string) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, prefix) })
	})
}

// HasComment reports whether a comment starts with some text, in any file that has been read so far.
func (p *Program) HasComment(prefix string) bool {
	var files []*ast.File
	for _, pkg := range p.Packages {
		files = append(files, pkg.Syntax...)
	}
	for _, s := range p.sources {
		files = slices.AppendSeq(files, maps.Values(s.files))
	}
	return slices.ContainsFunc(files, func(file *ast.File) bool { return hasComment(file, prefix) })
}

// Compiles reports whether a package and those that it imports are free of Go errors.
func (p *Program) Compiles(pkg *types.Package) bool { return !p.byPath[pkg.Path()].IllTyped }

// Importable reports whether the generated package may import a package.
func (p *Program) Importable(pkg *types.Package) bool {
	if pkg == nil || pkg.Name() == "main" || pkg.Path() == "command-line-arguments" {
		return false
	}
	path := "/" + pkg.Path() + "/"
	cut := strings.LastIndex(path, "/internal/")
	if cut < 0 {
		return true
	}
	return cut > 0 && strings.HasPrefix("/"+p.OutPath+"/", path[:cut+1])
}

// Imported returns the package that a name stands for in the file of pkg around pos, or nil.
// A package that is imported only for its side effects goes by its own name.
func (p *Program) Imported(pkg *types.Package, name string, pos token.Pos) *types.Package {
	for _, file := range p.byPath[pkg.Path()].Syntax {
		if pos < file.FileStart || pos > file.FileEnd {
			continue
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
			i := slices.IndexFunc(pkg.Imports(), func(imported *types.Package) bool { return imported.Path() == path })
			if i < 0 {
				continue
			}
			renamed := spec.Name != nil && spec.Name.Name == name
			if renamed || pkg.Imports()[i].Name() == name {
				return pkg.Imports()[i]
			}
		}
	}
	return nil
}
