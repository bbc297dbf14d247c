package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/invgen/invgen/bench/internal/synth"
	"github.com/invgen/invgen/bench/internal/workspace"
)

const (
	productModule = "github.com/invgen/invgen"
	benchModule   = productModule + "/bench"
	// A catalog's module is below ours, so that it may import our internal packages.
	catalogModule = benchModule + "/catalog"

	// The names of the test binaries.
	suiteProgram     = "suite.test"
	toolchainProgram = "toolchain.test"

	// A stamp would link every program again after each commit.
	noStamp = "-buildvcs=false"
)

// prepare builds every program beforehand, so that nothing compiles while another thing is timed.
func prepare(ctx context.Context, w workspace.Workspace, sizes []int) error {
	log.Print("building invgen, stringer and benchstat")
	bin := w.Bin() + string(filepath.Separator)
	err := execute(
		command(ctx, "..", "go", "build", noStamp, "-o", bin, "./cmd/invgen"),
		command(ctx, ".", "go", "build", noStamp, "-o", bin, "tool"),
		command(ctx, ".", "go", "test", "-c", "-o", workspace.Program(bin, toolchainProgram), "./toolchain"),
	)
	if err != nil {
		return err
	}
	for _, size := range sizes {
		log.Printf("building the catalog of %d tools", size)
		if err := prepareCatalog(ctx, w, size); err != nil {
			return err
		}
	}
	return nil
}

// prepareCatalog makes a module in the usual layout, with our requirements, and builds its programs.
func prepareCatalog(ctx context.Context, w workspace.Workspace, size int) error {
	files, err := synth.Sources(catalogModule, size)
	if err != nil {
		return err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if files[name], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	dir := w.Catalog(size)
	if err := replaceSources(dir, files); err != nil {
		return err
	}
	return execute(
		command(ctx, dir, "go", "mod", "edit", "-module", catalogModule, "-require", benchModule+"@v0.0.0",
			"-replace", benchModule+"=../..", "-replace", productModule+"=../../.."),
		command(ctx, dir, workspace.Program(w.Bin(), "invgen"), "generate"),
		command(ctx, dir, "go", "build", noStamp, "-o", workspace.CatalogBin+"/", "./cmd/..."),
		command(ctx, dir, "go", "test", "-c", "-vet=off", "-o", workspace.Program(workspace.CatalogBin, suiteProgram), "."),
	)
}

// replaceSources empties a folder and writes the files. It keeps the programs,
// which the go command links again only if they are stale.
func replaceSources(dir string, files map[string][]byte) error {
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
