// Command run prepares the synthetic catalogs, runs the benchmarks in
// interleaved rounds, and prints benchstat's table and the measured ratio for
// each target. Run it in the benchmark module's folder.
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
	"strconv"
	"strings"

	"github.com/invgen/invgen/bench/internal/workspace"
)

type options struct {
	sizes      []int
	filter     string
	benchtime  string
	count      int
	slowCount  int
	cpuProfile string
	memProfile string
}

func main() {
	log.SetFlags(log.Ltime)
	opts := options{sizes: workspace.Sizes}
	flag.StringVar(&opts.filter, "bench", ".", "run the benchmarks that match this `pattern`, as go test does")
	flag.StringVar(&opts.benchtime, "benchtime", "100ms", "the `time` for each benchmark in each round, or a count such as 1x")
	flag.IntVar(&opts.count, "count", 6, "the number of `rounds`")
	flag.IntVar(&opts.slowCount, "slowcount", 1, "the number of `rounds` that include Compile and Command on the large catalogs")
	flag.StringVar(&opts.cpuProfile, "cpuprofile", "", "run one round on one catalog, and write its CPU profile to this `file`")
	flag.StringVar(&opts.memProfile, "memprofile", "", "the same for an allocation profile `file`")
	flag.Func("tools", fmt.Sprintf("comma-separated catalog `sizes` (default %v)", workspace.Sizes), opts.setSizes)
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, opts)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (o *options) setSizes(list string) error {
	o.sizes = nil
	for field := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(field)
		if err != nil {
			return err
		}
		o.sizes = append(o.sizes, size)
	}
	return nil
}

func (o *options) profiling() bool { return o.cpuProfile != "" || o.memProfile != "" }

func run(ctx context.Context, opts options) error {
	if opts.profiling() {
		if len(opts.sizes) != 1 {
			return errors.New("a profile is of one catalog; choose it with -tools")
		}
		opts.count = 1
	}
	if _, err := os.Stat("toolchain"); err != nil {
		return errors.New("run this in the bench folder")
	}
	w, err := workspace.Under(".")
	if err != nil {
		return err
	}
	if err := prepare(ctx, w, opts.sizes); err != nil {
		return err
	}
	results, err := measure(ctx, w, opts)
	if err != nil {
		return err
	}
	return report(ctx, w, results)
}

// command returns a command that runs in dir and shows its output.
func command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stdout, os.Stderr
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
