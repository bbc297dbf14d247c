package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/invgen/invgen/bench/internal/workspace"
)

// probe is a tool that every catalog has.
const probe = "search_records"

// BenchmarkGenerate times invgen and stringer on the same package, with a warm
// build cache and their output deleted.
func BenchmarkGenerate(b *testing.B) {
	m := openModule(b)
	b.Run(name("", "invgen"), func(b *testing.B) {
		out := filepath.Join(m.dir, "generated")
		m.measure(b, job{command: m.tool("invgen", "generate"), deletes: out, writes: filepath.Join(out, "ids.go"), want: probe})
	})
	b.Run(name("", "stringer"), func(b *testing.B) {
		out := filepath.Join(b.TempDir(), "priority_string.go")
		command := m.tool("stringer", "-type", "Priority", "-output", out, "./tooldefs")
		m.measure(b, job{command: command, deletes: out, writes: out, want: "LowNormalHigh"})
	})
}

// BenchmarkCompile times the compiler on the generated package. It runs the
// compiler as go build does, but itself, so that the build cache neither
// answers nor fills up.
func BenchmarkCompile(b *testing.B) {
	skipLargeIfShort(b)
	m := openModule(b)
	b.Run(name("", "invgen"), func(b *testing.B) {
		list := func(args ...string) []byte {
			output, _ := m.run(b, append([]string{"go"}, args...)...)
			return bytes.TrimSpace(output)
		}
		scratch := b.TempDir()
		imports := filepath.Join(scratch, "importcfg")
		exports := list("list", "-export", "-deps", "-f", "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}", "./generated")
		if err := os.WriteFile(imports, exports, 0o644); err != nil {
			b.Fatal(err)
		}
		command := []string{
			workspace.Program(string(list("env", "GOTOOLDIR")), "compile"),
			"-p", string(list("list", "./generated")), "-importcfg", imports, "-o", filepath.Join(scratch, "generated.a"),
			"-complete", "-pack", "-c", strconv.Itoa(runtime.GOMAXPROCS(0)),
		}
		files := strings.Fields(string(list("list", "-f", "{{range .GoFiles}}generated/{{.}} {{end}}", "./generated")))
		m.measure(b, job{command: append(command, files...)})
	})
}

// BenchmarkCommand times each reporting command on an up-to-date catalog.
func BenchmarkCommand(b *testing.B) {
	skipLargeIfShort(b)
	m := openModule(b)
	help, _ := m.run(b, m.tool("invgen", "--help")...)
	for _, j := range []job{
		{command: m.tool("invgen", "check")},
		{command: m.tool("invgen", "list", "--toolsets", "all", "--scopes", "admin:stock,read:orders"), want: probe},
		{command: m.tool("invgen", "explain", probe), want: probe},
		{command: m.tool("invgen", "diff", filepath.Join("generated", "inventory.json"))},
	} {
		subcommand := j.command[1]
		b.Run(name("/command="+subcommand, "invgen"), func(b *testing.B) {
			if !bytes.Contains(help, []byte("\n  "+subcommand+" ")) {
				b.Skipf("invgen has no %s command", subcommand)
			}
			m.measure(b, j)
		})
	}
}

func skipLargeIfShort(b *testing.B) {
	if testing.Short() && *size > workspace.Typical {
		b.Skip("one run takes seconds")
	}
}
