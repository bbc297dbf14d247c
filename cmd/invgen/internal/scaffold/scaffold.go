// Package scaffold starts a server in a user's module: definitions, their
// generated package and a main.
package scaffold

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/templates"
)

const (
	invgenModule  = "github.com/invgen/invgen"
	invgenCommand = invgenModule + "/cmd/invgen"
	serverFolder  = "cmd/server"
)

var folders = []string{serverFolder, gen.DefaultOut, gen.DefaultSource}

// A Module is a user's module that is ready for the scaffold.
type Module struct {
	Root string

	path    string
	hasTool bool
}

// Open returns the module around the current folder. It fails unless the module
// requires invgen and has nothing in the folders that the scaffold fills.
func Open() (*Module, error) {
	layout, err := gen.Config{}.Resolve()
	name := filepath.Join(layout.Root, "go.mod")
	text, readErr := os.ReadFile(name)
	if errors.Is(readErr, fs.ErrNotExist) {
		return nil, errors.New(`this folder is not in a Go module; start one with "go mod init"`)
	}
	if err := errors.Join(err, readErr); err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, err
	}
	m := &Module{
		Root:    layout.Root,
		path:    file.Module.Mod.Path,
		hasTool: slices.ContainsFunc(file.Tool, func(t *modfile.Tool) bool { return t.Path == invgenCommand }),
	}
	if !m.hasTool && !slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == invgenModule }) {
		return nil, fmt.Errorf("the module %s does not require invgen; first run:\n\tgo get -tool %s", m.path, invgenCommand)
	}
	return m, m.checkVacant()
}

// checkVacant allows only hidden files, such as .gitkeep: any other could be
// overwritten, or clash with the package that joins it.
func (m *Module) checkVacant() error {
	for _, folder := range folders {
		entries, err := os.ReadDir(filepath.Join(m.Root, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				return fmt.Errorf("%s/%s already exists, and init writes only to empty folders", folder, entry.Name())
			}
		}
	}
	return nil
}

// Write adds the scaffold, and returns its files' paths from the module's root.
//
// It first makes every file in a scratch module of the same name. The user's
// own may not load until go mod tidy has run, and that needs the generated package.
func (m *Module) Write(ctx context.Context) ([]string, error) {
	scratch, err := os.MkdirTemp("", "invgen-init-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := m.render(scratch); err != nil {
		return nil, err
	}
	if err := m.generate(ctx, scratch); err != nil {
		return nil, err
	}
	// CopyFS refuses to replace a file.
	if err := os.CopyFS(m.Root, os.DirFS(scratch)); err != nil {
		return nil, err
	}
	return files(os.DirFS(scratch))
}

func (m *Module) render(dir string) error {
	sources, err := fs.Sub(templates.Scaffold, "scaffold")
	if err != nil {
		return err
	}
	names, err := files(sources)
	if err != nil {
		return err
	}
	unversioned, _, _ := module.SplitPathVersion(m.path)
	data := struct{ Invgen, Module, Name string }{invgenModule, m.path, path.Base(unversioned)}
	for _, name := range names {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(sources, name)).Execute(&text, data); err != nil {
			return err
		}
		target := filepath.Join(dir, strings.TrimSuffix(name, ".tmpl"))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// generate runs the generator in dir, which is a module only meanwhile.
func (m *Module) generate(ctx context.Context, dir string) error {
	goMod := filepath.Join(dir, "go.mod")
	if err := os.WriteFile(goMod, fmt.Appendf(nil, "module %q\n\ngo 1.21\n", m.path), 0o666); err != nil {
		return err
	}
	definitions, err := gen.Load(ctx, gen.Config{Dir: dir})
	if err != nil {
		return err
	}
	if definitions.Catalog == nil {
		return fmt.Errorf("the scaffold does not load: %s", definitions.Diagnostics[0])
	}
	generated, err := definitions.Files("")
	if err != nil {
		return err
	}
	changes, err := output.Plan(definitions.OutDir, generated)
	if err != nil {
		return err
	}
	return errors.Join(output.Apply(changes), os.Remove(goMod))
}

func files(tree fs.FS) (names []string, err error) {
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// NextSteps returns the commands, for the module's root, that lead from
// [Module.Write] to a running server and a working go generate.
func (m *Module) NextSteps() []string {
	steps := []string{"go mod tidy", "go run ./" + serverFolder}
	if !m.hasTool {
		steps = slices.Insert(steps, 0, "go mod edit -tool "+invgenCommand)
	}
	return steps
}
