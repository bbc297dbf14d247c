package load

import (
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

// FindModule returns the folder and path of the module around a folder, which need not exist.
func FindModule(dir string) (root, modulePath string) {
	for ; ; dir = filepath.Dir(dir) {
		if content, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return dir, modfile.ModulePath(content)
		}
		if filepath.Dir(dir) == dir {
			return "", ""
		}
	}
}

// owned reports whether a package is in a main module, or in a folder that replaces a module.
func owned(pkg *packages.Package) bool {
	m := pkg.Module
	if m == nil {
		return false
	}
	replacedByFolder := m.Replace != nil && m.Replace.Version == ""
	return m.Main || replacedByFolder
}

// Owns reports whether a package is in one of the user's own modules, where a
// mistake can be mended. That depends on go.work, so it must decide only diagnostics.
func (p *Program) Owns(pkg *types.Package) bool {
	return pkg != nil && p.byPath[pkg.Path()] != nil && owned(p.byPath[pkg.Path()])
}

// InMainModule reports whether a package is in the module, or the workspace, that invgen runs in.
func (p *Program) InMainModule(pkg *types.Package) bool {
	return p.Owns(pkg) && p.byPath[pkg.Path()].Module.Main
}

// CanRetag reports whether the user can change a field's tag for good: its package
// is theirs, and its file is not generated. Like [Program.Owns], it must decide only diagnostics.
func (p *Program) CanRetag(field *types.Var) bool {
	if !p.Owns(field.Pkg()) {
		return false
	}
	file := p.sourceOf(field).read(p.Fset, placeOf(p.Fset, field.Pos(), "").file)
	return !ast.IsGenerated(file)
}

// IsHome reports whether a package is in a module of the definitions or of the output.
func (p *Program) IsHome(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	loaded := p.byPath[pkg.Path()]
	return loaded != nil && loaded.Module != nil && p.home[loaded.Module.Path]
}

// ignoredBy returns a test for the folders that the "ignore" lines of the module around dir name.
func ignoredBy(dir string) func(folder string) bool {
	root, _ := FindModule(dir)
	content, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	file, err := modfile.ParseLax("go.mod", content, nil)
	return func(folder string) bool {
		below := filepath.ToSlash(strings.TrimPrefix(folder, root)) + "/"
		// The go command reports a go.mod that it cannot read.
		return err == nil && slices.ContainsFunc(file.Ignore, func(ignore *modfile.Ignore) bool {
			path, atRoot := strings.CutPrefix(ignore.Path, "./")
			at := strings.Index(below, "/"+strings.Trim(path, "/")+"/")
			if atRoot {
				return at == 0
			}
			return at >= 0
		})
	}
}
