package load

import (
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
