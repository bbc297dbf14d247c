package main

import (
	"bytes"
	"context"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/invgen/invgen/bench/internal/workspace"
)

// A measurement is the benchmarks' output, from some rounds.
type measurement struct {
	output []byte
	rounds int
	failed bool
}

// measure runs every benchmark once in each round, with its peers next to it,
// so that a slow spell of the machine falls on all of them alike. A benchmark
// that fails has no figure, and the others go on.
func (p *plan) measure(ctx context.Context, deadline time.Time) (measurement, error) {
	var m measurement
	for m.rounds < p.count {
		log.Printf("round %d of %d", m.rounds+1, p.count)
		start := time.Now()
		for _, cmd := range p.round(ctx, m.rounds) {
			var output bytes.Buffer
			cmd.Stdout = &output
			err := execute(cmd)
			if ctx.Err() != nil {
				return m, ctx.Err()
			}
			if err != nil {
				log.Printf("%v\n%s", err, &output)
				m.failed = true
			}
			m.output = append(m.output, output.Bytes()...)
		}
		m.rounds++
		if m.rounds < p.count && time.Since(start) > time.Until(deadline) {
			log.Printf("another round would not end within %v", p.within)
			break
		}
	}
	return m, nil
}

// round returns the test binaries' runs. Only the first round has the slowest benchmarks.
func (p *plan) round(ctx context.Context, number int) []*exec.Cmd {
	args := []string{
		"-test.run=^$", "-test.bench=" + p.filter, "-test.benchtime=" + p.benchtime, "-test.short=" + strconv.FormatBool(number > 0),
	}
	var commands []*exec.Cmd
	for _, dir := range p.suites {
		commands = append(commands, command(ctx, dir, workspace.Program(filepath.Join(dir, workspace.CatalogBin), suiteProgram), args...))
	}
	for _, size := range p.sizes {
		toolchain := command(ctx, "toolchain", workspace.Program(p.workspace.Bin(), toolchainProgram), args...)
		toolchain.Args = append(toolchain.Args, "-tools="+strconv.Itoa(size))
		commands = append(commands, toolchain)
	}
	return commands
}
