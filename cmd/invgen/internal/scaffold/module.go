package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/invgen/invgen/gen"
)

const (
	invgenModule  = "github.com/invgen/invgen"
	invgenCommand = invgenModule + "/cmd/invgen"
)

// A Module is a user's module.
type Module struct {
	Root, Path string

	hasTool, requiresInvgen bool
}

// Open returns the module around the current folder.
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
	return &Module{
		Root:           layout.Root,
		Path:           file.Module.Mod.Path,
		hasTool:        slices.ContainsFunc(file.Tool, func(t *modfile.Tool) bool { return t.Path == invgenCommand }),
		requiresInvgen: slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == invgenModule }),
	}, nil
}

func (m *Module) errNotRequired() error {
	return fmt.Errorf("the module %s does not require invgen; first run:\n\tgo get -tool %s", m.Path, invgenCommand)
}

// NextSteps returns the commands, for the module's root, that lead from new
// files to a working go generate, and to a server that runs with some flags.
func (m *Module) NextSteps(flags ...string) []string {
	steps := []string{"go mod tidy", strings.Join(append([]string{"go run ./" + serverFolder}, flags...), " ")}
	if !m.hasTool {
		steps = slices.Insert(steps, 0, "go mod edit -tool "+invgenCommand)
	}
	return steps
}

// LoadRuntime sees to it that, for the rest of this process, the go command can
// load one of invgen's packages in the module. Call done when that is no longer needed.
//
// A new module cannot until go mod tidy has run, and that needs the generated
// package. So the go command then gets a copy of go.mod, which it may complete.
func (m *Module) LoadRuntime(ctx context.Context, pkg string) (done func(), err error) {
	if _, err := m.goCommand(ctx, "list", "-deps", invgenModule+"/"+pkg); err == nil {
		return func() {}, nil
	}
	scratch, err := os.MkdirTemp("", "invgen-import-")
	if err != nil {
		return nil, err
	}
	done = func() { os.RemoveAll(scratch) }
	if err = m.useCopyIn(ctx, scratch); err == nil {
		_, err = m.goCommand(ctx, "list", "-deps", invgenModule+"/"+pkg)
	}
	if err == nil {
		return done, nil
	}
	done()
	if !m.requiresInvgen {
		return nil, m.errNotRequired()
	}
	return nil, fmt.Errorf("the module cannot load invgen's runtime: %w", err)
}

func (m *Module) useCopyIn(ctx context.Context, dir string) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(m.Root, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	flags, err := m.goCommand(ctx, "env", "GOFLAGS")
	if err != nil {
		return err
	}
	flags += ` -mod=mod "-modfile=` + filepath.Join(dir, "go.mod") + `"`
	return errors.Join(os.Setenv("GOFLAGS", flags), os.Setenv("GOWORK", "off"))
}

func (m *Module) goCommand(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = m.Root
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}
