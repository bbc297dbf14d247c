// Package project finds out what a module's definitions already have, so that
// imported ones can live beside them. It only parses, since an import may be
// what makes them compile again.
package project

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/generateline"
	"github.com/invgen/invgen/gen"
)

// A Project is the packages of definitions in a module.
type Project struct {
	// Root is the module's folder.
	Root     string
	Packages []*Package

	patterns []pattern
}

// A Package is what one folder declares.
type Package struct {
	Dir string
	// Name is empty if the folder has no Go files.
	Name string
	// Handwritten and Generated are what its files declare, by whether they are marked as generated.
	Handwritten, Generated Declarations
	// Lines holds its //go:generate lines that run invgen.
	Lines []generateline.Line
}

// Declarations are what some Go files declare.
type Declarations struct {
	// Files holds the names of those files.
	Files []string
	// Tools holds the names of tools, and their aliases.
	Tools, Toolsets, Scopes []string
	// NeededScopes holds those that //inv:scopes lines name.
	NeededScopes []string
	// Methods holds the names of the methods, by that of their type.
	Methods map[string][]string
	// Identifiers holds every other name that it declares, and Strings the values of its string constants.
	Identifiers []string
	Strings     map[string]string
	// Schemas holds the files that //inv:schema lines name.
	Schemas []string
	// Routes holds that of each variable that describes an operation, by the name of its tool.
	Routes map[string]Route
}

// A Route is the method and the path, with any fixed query, of an operation's requests.
type Route struct{ Method, Path string }

// A pattern is a folder, and perhaps all those below it.
type pattern struct {
	dir       string
	recursive bool
}

// Scan reads the packages that some patterns match. They are as the go command
// takes them in a folder of the module with that root and path.
func Scan(root, modulePath, dir string, patterns []string) *Project {
	p := &Project{Root: root}
	for _, text := range patterns {
		folder, recursive := strings.CutSuffix(filepath.ToSlash(text), "/...")
		if below, inModule := strings.CutPrefix(folder+"/", modulePath+"/"); inModule {
			folder = filepath.Join(root, below)
		} else if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		p.patterns = append(p.patterns, pattern{filepath.Clean(folder), recursive})
	}
	for _, pattern := range p.patterns {
		_ = filepath.WalkDir(pattern.dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil // the generator reports what cannot be read
			}
			if !pattern.covers(path) {
				return filepath.SkipDir
			}
			p.Package(path)
			return nil
		})
	}
	return p
}

func (p pattern) covers(dir string) bool {
	below, err := filepath.Rel(p.dir, dir)
	if err != nil || below == "." {
		return err == nil
	}
	isIgnored := func(name string) bool {
		return name[0] == '.' || name[0] == '_' || name == "testdata" || name == "vendor"
	}
	return p.recursive && !slices.ContainsFunc(strings.Split(below, string(filepath.Separator)), isIgnored)
}

// Covers reports whether the generator would read a package in a folder.
func (p *Project) Covers(dir string) bool {
	return slices.ContainsFunc(p.patterns, func(pattern pattern) bool { return pattern.covers(dir) })
}

// Home returns the folder for new definitions: the usual one if the generator reads it, or else the first that it does.
func (p *Project) Home() string {
	if usual := filepath.Join(p.Root, gen.DefaultSource); p.Covers(usual) {
		return usual
	}
	return p.patterns[0].dir
}

// Package returns what a folder declares, which is nothing if it does not exist.
func (p *Project) Package(dir string) *Package {
	if i := slices.IndexFunc(p.Packages, func(pkg *Package) bool { return pkg.Dir == dir }); i >= 0 {
		return p.Packages[i]
	}
	pkg := &Package{Dir: dir, Lines: generateline.In(dir)}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		// What can be parsed of a broken file is still worth knowing.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		pkg.Name = cmp.Or(pkg.Name, file.Name.Name)
		if ast.IsGenerated(file) {
			pkg.Generated.read(name, file)
		} else {
			pkg.Handwritten.read(name, file)
		}
	}
	p.Packages = append(p.Packages, pkg)
	return pkg
}

// Names returns the tools, toolsets and scopes of all the definitions, less those generated in one package.
func (p *Project) Names(except *Package) (names Declarations) {
	for _, pkg := range p.Packages {
		names.add(pkg.Handwritten)
		if pkg != except {
			names.add(pkg.Generated)
		}
	}
	return names
}

func (d *Declarations) add(more Declarations) {
	d.Tools = append(d.Tools, more.Tools...)
	d.Toolsets = append(d.Toolsets, more.Toolsets...)
	d.Scopes = append(d.Scopes, more.Scopes...)
	d.NeededScopes = append(d.NeededScopes, more.NeededScopes...)
}

func (d *Declarations) read(name string, file *ast.File) {
	if d.Strings == nil {
		d.Strings, d.Methods, d.Routes = map[string]string{}, map[string][]string{}, map[string]Route{}
	}
	d.Files = append(d.Files, name)
	for _, schema := range words("schema", file.Comments...) {
		d.Schemas = append(d.Schemas, path.Clean(strings.Trim(schema, `"`)))
	}
	for _, group := range words("scopes", file.Comments...) {
		d.NeededScopes = append(d.NeededScopes, strings.Split(group, "|")...)
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv.NumFields() == 0 {
				d.Identifiers = append(d.Identifiers, decl.Name.Name)
			} else {
				receiver := strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")
				d.Methods[receiver] = append(d.Methods[receiver], decl.Name.Name)
			}
			d.Tools = append(d.Tools, words("tool", decl.Doc)...)
			d.Tools = append(d.Tools, words("alias", decl.Doc)...)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				d.readSpec(decl, spec)
			}
		}
	}
}

func (d *Declarations) readSpec(decl *ast.GenDecl, spec ast.Spec) {
	if declared, ok := spec.(*ast.TypeSpec); ok {
		d.Identifiers = append(d.Identifiers, declared.Name.Name)
	}
	values, ok := spec.(*ast.ValueSpec)
	if !ok {
		return
	}
	for _, name := range values.Names {
		d.Identifiers = append(d.Identifiers, name.Name)
	}
	if len(values.Values) != 1 {
		return
	}
	field := func(name string) string { return stringOf(fieldOf(values.Values[0], name)) }
	if tool := field("Tool"); tool != "" {
		d.Routes[tool] = Route{field("Method"), field("Path")}
	}
	value := stringOf(values.Values[0])
	if value == "" {
		return
	}
	d.Strings[values.Names[0].Name] = value
	if words("toolset", decl.Doc, values.Doc) != nil {
		d.Toolsets = append(d.Toolsets, value)
	}
	if words("scope", decl.Doc, values.Doc) != nil {
		d.Scopes = append(d.Scopes, value)
	}
}

// stringOf returns the value of a string literal, and "" for any other expression.
func stringOf(expression ast.Expr) (value string) {
	if literal, ok := expression.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		value, _ = strconv.Unquote(literal.Value)
	}
	return value
}

// fieldOf returns what a struct literal gives a field, or nil.
func fieldOf(expression ast.Expr, name string) ast.Expr {
	literal, ok := expression.(*ast.CompositeLit)
	if !ok {
		return nil
	}
	for _, element := range literal.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(field.Key) == name {
			return field.Value
		}
	}
	return nil
}

// words returns the arguments of the directives of one name, and nil only if there is no such directive.
func words(name string, groups ...*ast.CommentGroup) []string {
	var found []string
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if line, ok := ast.ParseDirective(comment.Slash, comment.Text); ok && line.Tool == "inv" && line.Name == name {
				args, _, _ := strings.Cut(line.Args, "//")
				if found == nil {
					found = []string{}
				}
				found = append(found, strings.Fields(strings.ReplaceAll(args, ",", " "))...)
			}
		}
	}
	return found
}
