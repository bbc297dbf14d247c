package load

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const wildcard = "..."

// matcher returns what a pattern with forward slashes matches, by the go command's rule.
func matcher(pattern string) *regexp.Regexp {
	expr := strings.ReplaceAll(regexp.QuoteMeta(pattern), regexp.QuoteMeta(wildcard), ".*")
	if top, ok := strings.CutSuffix(expr, "/.*"); ok {
		expr = top + "(/.*)?"
	}
	return regexp.MustCompile("^" + expr + "$")
}

// folderPatterns restates a pattern in absolute folders with forward slashes.
// An import path is looked for in the modules, which map paths to folders.
func folderPatterns(pattern, dir string, modules map[string]string) []string {
	switch slashed := filepath.ToSlash(pattern); {
	case filepath.IsAbs(pattern):
		return []string{filepath.ToSlash(filepath.Clean(pattern))}
	case build.IsLocalImport(slashed):
		return []string{filepath.ToSlash(filepath.Join(dir, pattern))}
	}
	var found []string
	for path, root := range modules {
		if below, ok := strings.CutPrefix(pattern, path+"/"); ok {
			found = append(found, filepath.ToSlash(filepath.Join(root, below)))
		} else if strings.HasSuffix(pattern, wildcard) && matcher(pattern).MatchString(path) {
			found = append(found, filepath.ToSlash(filepath.Join(root, wildcard)))
		}
	}
	return found
}

// coveredFolders returns the folders that each pattern with a wildcard covers,
// whether or not the build finds a package in them.
func coveredFolders(config Config, roots []*packages.Package) map[string][]string {
	modules := map[string]string{}
	if root, path := FindModule(config.Dir); root != "" {
		modules[path] = root
	}
	for _, pkg := range roots {
		if pkg.Module != nil && pkg.Module.Dir != "" {
			modules[pkg.Module.Path] = pkg.Module.Dir
		}
	}
	covered := map[string][]string{}
	for _, pattern := range config.Patterns {
		if strings.Contains(pattern, wildcard) {
			for _, folders := range folderPatterns(pattern, config.Dir, modules) {
				covered[pattern] = append(covered[pattern], walkFolders(folders)...)
			}
		}
	}
	return covered
}

// checkPatterns fails if a pattern matches nothing. For one with a wildcard the
// go command only warns, and the catalog would silently be smaller.
func checkPatterns(config Config, covered map[string][]string, roots []*packages.Package, unbuilt []*ast.File, fset *token.FileSet) error {
	found := map[string]bool{}
	for _, pkg := range roots {
		if len(pkg.GoFiles)+len(pkg.IgnoredFiles) == 0 && len(pkg.Errors) > 0 && pkg.Dir != config.OutDir {
			return fmt.Errorf("a pattern matches no package: %s", oneLine(pkg.Errors[0].Msg))
		}
		found[pkg.Dir] = true
	}
	// Definitions that the build leaves out get a diagnostic, which says more.
	for _, file := range unbuilt {
		found[filepath.Dir(fset.File(file.FileStart).Name())] = true
	}
	for _, pattern := range config.Patterns {
		if !strings.Contains(pattern, wildcard) || slices.ContainsFunc(covered[pattern], func(folder string) bool { return found[folder] }) {
			continue
		}
		paths := matcher(pattern)
		if !slices.ContainsFunc(roots, func(pkg *packages.Package) bool { return paths.MatchString(pkg.PkgPath) }) {
			return fmt.Errorf("%s matches no package", pattern)
		}
	}
	return nil
}
