package load

import (
	"bytes"
	"go/ast"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// unbuiltFiles parses the Go files that the build skips without a word: tests,
// files for other systems or tags, and whole folders of those.
func unbuiltFiles(config Config, covered map[string][]string, roots []*packages.Package, fset *token.FileSet) []*ast.File {
	built, folders := map[string]bool{}, map[string]bool{}
	for _, pkg := range roots {
		folders[pkg.Dir] = true
		for _, name := range pkg.GoFiles {
			built[name] = true
		}
	}
	for _, list := range covered {
		for _, folder := range list {
			folders[folder] = true
		}
	}
	delete(folders, config.OutDir)

	var files []*ast.File
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := os.ReadDir(folder) // the go command reports a folder that it cannot read
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			if built[name] || filepath.Ext(name) != ".go" || entry.Name()[0] == '.' { // editors keep copies in dot files
				continue
			}
			text, _ := os.ReadFile(name)
			if bytes.Contains(text, []byte("//inv:")) {
				// The file need not compile here: its comments are all that matters.
				file, _ := parseFile(fset, name, text)
				files = append(files, file)
			}
		}
	}
	return files
}

// walkFolders returns the folders that an absolute pattern with a wildcard covers.
func walkFolders(pattern string) []string {
	literal, _, _ := strings.Cut(pattern, wildcard)
	top := filepath.Dir(filepath.FromSlash(literal))
	matches, ignored := matcher(pattern), ignoredBy(top)
	var folders []string
	// With a separator at its end, a link to a folder is followed, as the go command follows it.
	_ = filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		path = filepath.Clean(path)
		name := entry.Name()
		_, noModule := os.Stat(filepath.Join(path, "go.mod"))
		apart := name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor" || noModule == nil
		skipped := apart && path != top
		if skipped || ignored(path) {
			return filepath.SkipDir
		}
		if matches.MatchString(filepath.ToSlash(path)) {
			folders = append(folders, path)
		}
		return nil
	})
	return folders
}
