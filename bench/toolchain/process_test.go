package toolchain

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/workspace"
)

var size = flag.Int("tools", workspace.Typical, "the `size` of the catalog to work on")

// A module is the prepared module of the chosen catalog.
type module struct {
	dir string
	bin string
}

func openModule(b *testing.B) module {
	w, err := workspace.Under("..")
	if err != nil {
		b.Fatal(err)
	}
	m := module{w.Catalog(*size), w.Bin()}
	if _, err := os.Stat(m.dir); err != nil {
		b.Skip("the catalog is not prepared; use go run ./run")
	}
	return m
}

func name(variant, impl string) string {
	return fmt.Sprintf("tools=%d%s/impl=%s", *size, variant, impl)
}

// tool returns the command line of a prebuilt program.
func (m module) tool(name string, args ...string) []string {
	return append([]string{workspace.Program(m.bin, name)}, args...)
}

// run runs a command in the module, and returns its output and its peak memory.
func (m module) run(b *testing.B, command ...string) (output []byte, peak float64) {
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = m.dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%.1000s%.1000s", cmd, err, output, &stderr)
	}
	return output, peakMemory(cmd.ProcessState)
}

// A job is a command to time. Each run must succeed.
type job struct {
	command []string
	// deletes, if set, is removed before each run.
	deletes string
	// writes, if set, is the file to look for want in, in place of the output.
	writes string
	want   string
}

func (m module) measure(b *testing.B, j job) {
	var peak float64
	for b.Loop() {
		b.StopTimer()
		if err := os.RemoveAll(j.deletes); err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
		output, memory := m.run(b, j.command...)
		b.StopTimer()
		j.verify(b, output)
		peak = max(peak, memory)
		b.StartTimer()
	}
	if peak > 0 {
		b.ReportMetric(peak, label.PeakBytes)
	}
}

func (j job) verify(b *testing.B, output []byte) {
	if j.writes != "" {
		var err error
		if output, err = os.ReadFile(j.writes); err != nil {
			b.Fatal(err)
		}
	}
	if !bytes.Contains(output, []byte(j.want)) {
		b.Fatalf("%q is not in what %s made", j.want, j.command)
	}
}
