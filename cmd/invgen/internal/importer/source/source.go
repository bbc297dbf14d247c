// Package source writes imported tools as annotated Go, as a person would.
//
// Whatever comes from a document reaches the source in one of three ways: as an
// identifier made of its letters and digits, as a quoted literal, or as a comment
// that has been checked to be read back as the same text. So it stays text.
package source

import (
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/convert"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/rest"
)

// The folders, in the package's own, of the schemas that types keep, and of icons.
const (
	SchemaFolder = "schemas"
	IconFolder   = "icons"
)

// A Package is the Go package to write.
type Package struct {
	Name string
	// Names and Files hold the identifiers that are taken in it, and the names of its files less their endings.
	Names, Files *naming.Set
	// Generate holds invgen's arguments for a //go:generate line. It is nil for no line.
	Generate []string
	// API is nil for tools whose handlers are left to the user.
	API              *API
	Toolsets, Scopes []Constant
	Tools            []Tool
}

// A Constant declares a toolset or a scope.
type Constant struct{ Name, Description string }

// A Tool is a handler with its directives.
type Tool struct {
	Name, GoName       string
	Title, Description string
	// Group names the file that it goes in.
	Group                   string
	Access                  inventory.Access
	Idempotent, ClosedWorld bool
	Toolsets                []string
	// Scopes lists groups of alternatives. Nil gives no line, and empty the line that says none.
	Scopes    [][]string
	Meta      []contract.Meta
	Icons     []Icon
	Arguments convert.Arguments
	// Result is the type of a stub's result. It is empty for text.
	Result convert.Type
	// Request is set in a package that has an API.
	Request rest.Operation
	// Members and Brief hold the words of //inv:members and of //inv:brief.
	Members, Brief []string
}

// An Icon is at a URL, or else is an image for a file with that extension.
type Icon struct {
	URL, Extension, Theme string
	Image                 []byte
}

// A writer makes the files of one package.
type writer struct {
	*Package
	files map[string]*file // by group
	// data holds the files that are not Go, and icons the name of each image's.
	data  []gen.File
	icons map[string]string
	// users counts the tools that need each type.
	users   map[*convert.Declaration]int
	written map[*convert.Declaration]bool
	// security holds the variable for each list of requirements, by its source.
	security map[string]string
	// operations holds the variable for each tool's request, by the tool's name.
	operations map[string]string
	// server is the URL that the constant serverURL holds.
	server string
}

// sharedGroup is the file of the types that several tools need.
const sharedGroup = "types"

// Write returns the package's files, with paths from its folder.
func (p *Package) Write() ([]gen.File, error) {
	w := &writer{
		Package:    p,
		files:      map[string]*file{},
		users:      map[*convert.Declaration]int{},
		written:    map[*convert.Declaration]bool{},
		icons:      map[string]string{},
		security:   map[string]string{},
		operations: map[string]string{},
		server:     usualServer(p.Tools),
	}
	for _, tool := range p.Tools {
		w.count(slices.Concat(tool.Arguments.Uses, tool.Result.Uses), map[*convert.Declaration]bool{})
	}
	w.head()
	for i := range p.Tools {
		w.tool(&p.Tools[i])
	}
	files := w.data
	for _, group := range slices.Sorted(maps.Keys(w.files)) {
		name := p.Files.Claim(group) + ".go"
		content, err := format.Source(w.files[group].source(p))
		if err != nil {
			return nil, fmt.Errorf("writing %s: %w", name, err)
		}
		files = append(files, gen.File{Name: name, Content: content})
	}
	return files, nil
}

func (w *writer) count(uses []*convert.Declaration, seen map[*convert.Declaration]bool) {
	for _, d := range uses {
		if !seen[d] {
			seen[d] = true
			w.users[d]++
			w.count(d.Uses, seen)
		}
	}
}

func (w *writer) file(group string) *file {
	if w.files[group] == nil {
		w.files[group] = &file{imports: map[string]bool{}}
	}
	return w.files[group]
}

// head writes what the package has besides its tools, if there is anything.
func (w *writer) head() {
	if w.API == nil && w.Generate == nil && w.Toolsets == nil {
		return
	}
	group := "doc"
	if w.API != nil {
		group = "api"
	}
	f := w.file(group)
	if w.Generate != nil {
		f.doc = fmt.Sprintf("// Package %s defines what the server offers. Run go generate after each change.\n", w.Name)
		f.generate = generateLine(w.Generate)
	}
	if w.API != nil {
		w.api(f)
	}
	for _, toolset := range w.Toolsets {
		w.constant(f, "Toolset", "toolset default", toolset)
	}
	for _, scope := range w.Scopes {
		w.constant(f, "Scope", "scope", scope)
	}
}

func (w *writer) constant(f *file, kind, directive string, c Constant) {
	name := w.Names.Claim(kind + naming.Go(c.Name))
	if description := bestComment(c.Description); description != "" {
		f.comment("", description)
		f.printf("//\n")
	}
	f.printf("//inv:%s\nconst %s = %q\n\n", directive, name, c.Name)
}

// schema adds a schema's file, and returns its directive.
func (w *writer) schema(owner, text string) string {
	// The ending keeps the name clear of those that Windows reserves, such as aux.
	name := SchemaFolder + "/" + w.Files.Claim(naming.Snake(owner)+"_schema") + ".json"
	w.data = append(w.data, gen.File{Name: name, Content: []byte(text)})
	return "//inv:schema " + name + "\n"
}

// icon returns an icon as its directive names it. Tools that have the same image share its file.
func (w *writer) icon(owner string, icon Icon) string {
	if icon.URL != "" {
		return strconv.Quote(icon.URL)
	}
	key := icon.Extension + string(icon.Image)
	if w.icons[key] == "" {
		w.icons[key] = IconFolder + "/" + w.Files.Claim(naming.Snake(owner)+"_icon") + icon.Extension
		w.data = append(w.data, gen.File{Name: w.icons[key], Content: icon.Image})
	}
	return w.icons[key]
}

// A file is a Go file being written.
type file struct {
	doc, generate string
	imports       map[string]bool
	body          strings.Builder
}

func (f *file) printf(format string, args ...any) { fmt.Fprintf(&f.body, format, args...) }

func (f *file) use(paths ...string) {
	for _, path := range paths {
		f.imports[path] = true
	}
}

// header starts each file of a package that nobody is to edit.
const header = "// Code generated by invgen. DO NOT EDIT.\n"

func (f *file) source(p *Package) []byte {
	var text strings.Builder
	if p.API != nil {
		text.WriteString(header + "\n")
	}
	fmt.Fprintf(&text, "%spackage %s\n\n%s\n", f.doc, p.Name, f.generate)
	var standard, others string
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		if strings.Contains(path, ".") {
			others += strconv.Quote(path) + "\n"
		} else {
			standard += strconv.Quote(path) + "\n"
		}
	}
	if len(f.imports) == 1 {
		fmt.Fprintf(&text, "import %s\n", standard+others)
	} else if len(f.imports) > 1 {
		fmt.Fprintf(&text, "import (\n%s\n%s)\n\n", standard, others)
	}
	return []byte(text.String() + f.body.String())
}
