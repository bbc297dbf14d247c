package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/mod/module"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/templates"
)

// ServerFile is the path of the server's main from the module's root.
const ServerFile = serverFolder + "/main.go"

// An API is a package that was imported from OpenAPI, which a server must set up.
type API struct {
	// Path and Package are its import path and its name, and Field is its field in Deps.
	Path, Package, Field string
	// withoutServe is set if the user's server does not stand on package serve.
	withoutServe bool
}

// localName returns the package's name in a main on package serve, which has taken some names.
func (a API) localName() string {
	if slices.Contains([]string{"serve", "server", "generated", "tooldefs", "main", "init"}, a.Package) {
		return a.Package + "api"
	}
	return a.Package
}

// MainImport returns the API's line in the imports of such a main.
func (a API) MainImport() string { return importLine(a.localName(), a.Path) }

// Call returns the statement that sets the API up in such a main.
func (a API) Call() string {
	return fmt.Sprintf("serve.API(server, &server.Deps.%s, %s.BindFlags, %[2]s.New)", a.Field, a.localName())
}

func importLine(name, importPath string) string {
	if path.Base(importPath) == name {
		return strconv.Quote(importPath)
	}
	return name + " " + strconv.Quote(importPath)
}

// A server is what the scaffold's templates are given.
type server struct {
	Invgen, Module, GeneratedImport string
	Name, EnvPrefix                 string
	// Notebook is set if it serves the two tools of init.
	Notebook bool
	APIs     []API
}

// server returns one that serves the generated package with that import path.
func (m *Module) server(generated string) server {
	unversioned, _, _ := module.SplitPathVersion(m.Path)
	name := path.Base(unversioned)
	return server{
		Invgen:          invgenModule,
		Module:          m.Path,
		GeneratedImport: importLine("generated", generated),
		Name:            name,
		EnvPrefix:       strings.ToUpper(naming.Snake(name)),
	}
}

// render returns the content of the file with that path from the module's root.
func (s server) render(name string) ([]byte, error) {
	file := template.Must(template.ParseFS(templates.Scaffold, "scaffold/"+name+".tmpl"))
	var text bytes.Buffer
	if err := file.Execute(&text, s); err != nil {
		return nil, err
	}
	return format.Source(text.Bytes())
}

// hasMain reports whether source is the main that invgen writes for the server.
func (s server) hasMain(source []byte) bool {
	written, err := s.render(ServerFile)
	return err == nil && bytes.Equal(bytes.TrimSpace(source), bytes.TrimSpace(written))
}

// PlanServer returns the change, if any, that gives the module a server for a generated package
// and some APIs. It replaces a server only if that is still exactly as invgen wrote it, so that
// it holds nothing of the user's. Otherwise it returns the APIs that the user must add.
func (m *Module) PlanServer(generated string, apis []API) (changes []output.Change, unserved []API, err error) {
	present, err := m.serverSource()
	if err != nil {
		return nil, nil, err
	}
	imports := func(importPath string) bool { return bytes.Contains(present, []byte(strconv.Quote(importPath))) }
	earlier := m.server(generated)
	earlier.Notebook = bytes.Contains(present, []byte("tooldefs.Notebook"))
	for _, api := range apis {
		if imports(api.Path) {
			earlier.APIs = append(earlier.APIs, api)
		} else {
			api.withoutServe = !imports(invgenModule + "/inventory/serve")
			unserved = append(unserved, api)
		}
	}
	if present != nil && !earlier.hasMain(present) {
		return nil, unserved, nil
	}
	wanted := earlier
	wanted.APIs = apis
	if wanted.hasMain(present) {
		return nil, nil, nil
	}
	content, err := wanted.render(ServerFile)
	if err != nil {
		return nil, nil, err
	}
	return []output.Change{output.Write(filepath.Join(m.Root, ServerFile), content)}, nil, nil
}

// serverSource returns all the Go files of the server joined, or nil if it has none.
func (m *Module) serverSource() ([]byte, error) {
	entries, err := os.ReadDir(filepath.Join(m.Root, serverFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var source []byte
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(m.Root, serverFolder, entry.Name()))
		if err != nil {
			return nil, err
		}
		// Even an empty file is the user's.
		source = append(append(source, '\n'), bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))...)
	}
	return source, nil
}

// Setup returns the lines that a server needs for an API.
func (a API) Setup() []string {
	if !a.withoutServe {
		return []string{"import " + a.MainImport(), a.Call()}
	}
	return []string{
		"import " + importLine(a.Package, a.Path),
		fmt.Sprintf("options := %s.BindFlags(flag.CommandLine) // before the flags are parsed", a.Package),
		fmt.Sprintf("deps.%s, err = %s.New(*options)", a.Field, a.Package),
	}
}
