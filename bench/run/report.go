package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"text/tabwriter"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/invgen/invgen/bench/internal/workspace"
)

// report saves the results, and prints benchstat's table and the targets'.
func report(ctx context.Context, w workspace.Workspace, results []byte) error {
	measured, err := parseSamples(results)
	if err != nil {
		return err
	}
	if len(measured) == 0 {
		return errors.New("no benchmark matches")
	}
	file := w.File("results.txt")
	if err := os.WriteFile(file, results, 0o644); err != nil {
		return err
	}
	benchstat := command(ctx, ".", workspace.Program(w.Bin(), "benchstat"),
		"-col", "/impl@(invgen mcp-go sdk floor stringer)", "-ignore", "pkg", file)
	if err := execute(benchstat); err != nil {
		return err
	}
	fmt.Println()
	return printTargets(os.Stdout, measured)
}

// A figure is one unit of one benchmark.
type figure struct{ benchmark, unit string }

type samples map[figure][]float64

// procsSuffix is what the testing package adds to a name.
var procsSuffix = regexp.MustCompile(`-\d+$`)

func parseSamples(results []byte) (samples, error) {
	measured := samples{}
	reader := benchfmt.NewReader(bytes.NewReader(results), "results")
	for reader.Scan() {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		name := procsSuffix.ReplaceAllString(result.Name.String(), "")
		for _, value := range result.Values {
			f := figure{name, value.Unit}
			measured[f] = append(measured[f], value.Value)
		}
	}
	return measured, reader.Err()
}

// median returns the centre that benchstat prints.
func (s samples) median(f figure) (float64, bool) {
	if len(s[f]) == 0 {
		return 0, false
	}
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(s[f], &benchmath.DefaultThresholds), 0.95).Center, true
}

// printTargets prints the targets that the run has the figures for.
func printTargets(w io.Writer, measured samples) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "work\tfigure (from medians)\tmeasured\ttarget")
	for _, t := range targets() {
		value, ok := measured.median(t.of)
		if t.over != (figure{}) {
			divisor, found := measured.median(t.over)
			value, ok = value/divisor, ok && found
		}
		if ok {
			fmt.Fprintf(table, "%s\t%s\t%.2f\t%s\n", t.work, t.meaning, value, t.goal)
		}
	}
	return table.Flush()
}
