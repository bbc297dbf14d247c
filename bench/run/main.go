// Command run prepares the catalogs, runs the benchmarks in interleaved rounds,
// and prints Markdown tables of the medians, with each target met or missed.
// Run it in the benchmark module's folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/invgen/invgen/bench/internal/workspace"
)

type options struct {
	sizes     []int // ascending
	outside   string
	baseline  string
	filter    string
	benchtime string
	count     int
	within    time.Duration
}

func main() {
	log.SetFlags(log.Ltime)
	var opts options
	defaultSizes := []int{10, workspace.Typical, workspace.Large, 5000}
	flag.StringVar(&opts.filter, "bench", ".", "run the benchmarks that match this `pattern`, as go test does")
	flag.StringVar(&opts.benchtime, "benchtime", "100ms", "the `time` for each benchmark in each round, or a count such as 1x")
	flag.IntVar(&opts.count, "count", 5, "the number of `rounds`")
	flag.DurationVar(&opts.within, "within", 11*time.Minute, "start no further round that would end past this `time`, building included")
	flag.StringVar(&opts.baseline, "baseline", "c963f56", "the `commit` to compare selection with, or empty for none")
	flag.StringVar(&opts.outside, "catalog", "", "time the package tooldefs in this `folder`, in place of the synthetic catalogs")
	flag.Func("tools", fmt.Sprintf("comma-separated catalog `sizes` (default %v)", defaultSizes), opts.setSizes)
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		log.Fatalf("stray argument %q", flag.Arg(0))
	case opts.outside != "" && opts.sizes != nil:
		log.Fatal("give -catalog or -tools, not both")
	case opts.outside != "":
		opts.sizes = []int{workspace.Outside}
	case opts.sizes == nil:
		opts.sizes = defaultSizes
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, opts)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (o *options) setSizes(list string) error {
	for field := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(field)
		if err != nil || size <= 0 {
			return fmt.Errorf("%q is not a number of tools", field)
		}
		o.sizes = append(o.sizes, size)
	}
	slices.Sort(o.sizes)
	o.sizes = slices.Compact(o.sizes)
	return nil
}

// mainSize returns the catalog that gets every benchmark: the typical one, or else the smallest.
func (o *options) mainSize() int {
	if slices.Contains(o.sizes, workspace.Typical) {
		return workspace.Typical
	}
	return o.sizes[0]
}

func run(ctx context.Context, opts options) error {
	deadline := time.Now().Add(opts.within)
	if _, err := os.Stat("toolchain"); err != nil {
		return errors.New("run this in the bench folder")
	}
	w, err := workspace.Under(".")
	if err != nil {
		return err
	}
	p, err := prepare(ctx, w, opts)
	if err != nil {
		return err
	}
	m, err := p.measure(ctx, deadline)
	if err != nil {
		return err
	}
	if err := p.publish(m); err != nil {
		return err
	}
	if m.failed {
		return errors.New("some benchmarks failed, and have no figures; see above")
	}
	return nil
}

// command returns a command that runs in dir and shows its output.
func command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// Standard output is kept for the report.
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stderr, os.Stderr
	// The catalogs' modules are in no one's go.work.
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	return cmd
}

// execute runs commands in order until one fails.
func execute(commands ...*exec.Cmd) error {
	for _, cmd := range commands {
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", cmd, err)
		}
	}
	return nil
}
