// Package scaffold starts a server in a user's module: definitions, their
// generated package and a main.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/templates"
)

const serverFolder = "cmd/server"

var folders = []string{serverFolder, gen.DefaultOut, gen.DefaultSource}

// CheckReady fails unless the module requires invgen, and has nothing in the folders that [Module.Write] fills.
// It allows only hidden files, such as .gitkeep: any other could be overwritten, or clash with the package that joins it.
func (m *Module) CheckReady() error {
	if !m.hasTool && !m.requiresInvgen {
		return m.errNotRequired()
	}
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
	data := m.server(m.Path + "/" + gen.DefaultOut)
	data.Notebook = true
	for _, name := range names {
		name = strings.TrimSuffix(name, ".tmpl")
		text, err := data.render(name)
		if err != nil {
			return err
		}
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// generate runs the generator in dir, which is a module only meanwhile.
func (m *Module) generate(ctx context.Context, dir string) error {
	goMod := filepath.Join(dir, "go.mod")
	if err := os.WriteFile(goMod, fmt.Appendf(nil, "module %q\n\ngo 1.21\n", m.Path), 0o666); err != nil {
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
	test, err := definitions.Test(nil) // the scaffold has a //go:generate line
	if err != nil {
		return err
	}
	changes, err := output.Plan(definitions.OutDir, append(generated, test))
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
