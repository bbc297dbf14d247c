package main

import (
	"bytes"
	"context"
	"embed"
	"os"
	"path/filepath"
	"text/template"

	"github.com/invgen/invgen/bench/internal/peer"
	"github.com/invgen/invgen/bench/internal/workspace"
)

const (
	productModule = "github.com/invgen/invgen"
	benchModule   = productModule + "/bench"
	// A catalog's module is below ours, so that it may import our internal packages.
	catalogModule = benchModule + "/catalog"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// facts are what the templates are told.
type facts struct {
	Module           string
	Size             int
	Main             bool
	Features, Scopes []string
	Listing          peer.Catalog
	// Impl names the invgen that the module builds against.
	Impl string
	// PeerPackage is the one that a peer's program serves with.
	PeerPackage string
}

// render writes a template's text to a file under dir.
func (f facts) render(dir, file, template string) error {
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, template, f); err != nil {
		return err
	}
	return writeFiles(dir, map[string][]byte{file: text.Bytes()})
}

// newModule makes a folder an empty module with our requirements. It keeps the
// programs, which the go command links again only if they are stale.
func newModule(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == workspace.CatalogBin {
			continue
		}
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	files := map[string][]byte{}
	for _, name := range []string{"go.mod", "go.sum"} {
		if files[name], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	if err := writeFiles(dir, files); err != nil {
		return err
	}
	return execute(command(ctx, dir, "go", "mod", "edit", "-module", catalogModule, "-require", benchModule+"@v0.0.0",
		"-replace", benchModule+"=../..", "-replace", productModule+"=../../.."))
}

// writeFiles writes files by their slash-separated paths under dir.
func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
