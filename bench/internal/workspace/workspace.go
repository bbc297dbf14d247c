// Package workspace names the files that a run makes, all under one git-ignored folder.
package workspace

import (
	"fmt"
	"path/filepath"
	"runtime"
)

// A catalog goes by its number of tools.
const (
	// Typical is the size of a large real catalog. Most targets are stated for it.
	Typical = 120
	// Large is the size that the targets for generating and compiling are stated for.
	Large = 1200
	// Outside stands for the size of a catalog that is not synthetic.
	Outside = 0
)

// CatalogBin is the folder, in a catalog's module, of the programs built from it.
const CatalogBin = "bin"

// A Workspace is the absolute path of the folder.
type Workspace string

// Under returns the workspace of the benchmark module in a folder.
func Under(module string) (Workspace, error) {
	// The underscore keeps the go command's ./... out.
	dir, err := filepath.Abs(filepath.Join(module, "_work"))
	return Workspace(dir), err
}

// File returns the path of a file or folder at the top of the workspace.
func (w Workspace) File(name string) string { return filepath.Join(string(w), name) }

// Catalog returns the folder of the module that holds a catalog.
func (w Workspace) Catalog(tools int) string { return w.File(fmt.Sprintf("tools%d", tools)) }

// Bin returns the folder of the programs that belong to no catalog.
func (w Workspace) Bin() string { return w.File("bin") }

// Program returns the path of a program in a folder.
func Program(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}
