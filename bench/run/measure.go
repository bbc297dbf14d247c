package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/invgen/invgen/bench/internal/workspace"
)

// measure returns the benchmarks' output. Each round runs every benchmark
// once, with its peers next to it, so that a slow spell of the machine falls
// on all of them alike.
func measure(ctx context.Context, w workspace.Workspace, opts options) ([]byte, error) {
	var results []byte
	for round := range opts.count {
		log.Printf("round %d of %d", round+1, opts.count)
		for _, size := range opts.sizes {
			commands, err := opts.commands(ctx, w, size, round)
			if err != nil {
				return nil, err
			}
			for _, cmd := range commands {
				var output bytes.Buffer
				cmd.Stdout = &output
				if err := execute(cmd); err != nil {
					return nil, fmt.Errorf("%w\n%s", err, &output)
				}
				results = append(results, output.Bytes()...)
			}
		}
	}
	return results, nil
}

// commands returns the test binaries' runs for one catalog in one round.
func (o *options) commands(ctx context.Context, w workspace.Workspace, size, round int) ([]*exec.Cmd, error) {
	args := []string{
		"-test.run=^$", "-test.bench=" + o.filter, "-test.benchtime=" + o.benchtime,
		"-test.short=" + strconv.FormatBool(round >= o.slowCount),
	}
	dir := w.Catalog(size)
	suite := command(ctx, dir, workspace.Program(filepath.Join(dir, workspace.CatalogBin), suiteProgram), args...)
	for flag, file := range map[string]string{"-test.cpuprofile=": o.cpuProfile, "-test.memprofile=": o.memProfile} {
		if file == "" {
			continue
		}
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		suite.Args = append(suite.Args, flag+path)
	}
	toolchain := command(ctx, "toolchain", workspace.Program(w.Bin(), toolchainProgram), append(args, "-tools="+strconv.Itoa(size))...)
	return []*exec.Cmd{suite, toolchain}, nil
}
