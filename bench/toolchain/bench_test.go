package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/workspace"
)

// probe is a tool that every catalog has.
const probe = "search_records"

// BenchmarkGenerate times invgen and stringer on the same package, with a warm
// build cache and their output deleted.
func BenchmarkGenerate(b *testing.B) {
	m := openModule(b)
	b.Run(name("", label.Invgen), func(b *testing.B) {
		out := filepath.Join(m.dir, "generated")
		m.measure(b, job{command: m.tool("invgen", "generate"), deletes: out, writes: filepath.Join(out, "ids.go"), want: probe})
	})
	b.Run(name("", label.Stringer), func(b *testing.B) {
		out := filepath.Join(b.TempDir(), "priority_string.go")
		command := m.tool("stringer", "-type", "RecordPriority", "-output", out, "./tooldefs")
		m.measure(b, job{command: command, deletes: out, writes: out, want: "RecordLowRecordNormalRecordHigh"})
	})
}

// BenchmarkCompile times the compiler on the generated package, and on the definitions.
func BenchmarkCompile(b *testing.B) {
	skipIfShortAbove(b, workspace.Large)
	m := openModule(b)
	b.Run(name("", label.Invgen), func(b *testing.B) { m.measure(b, m.compile(b, "generated")) })
	b.Run(name("", label.Definitions), func(b *testing.B) { m.measure(b, m.compile(b, "tooldefs")) })
}

// compile runs the compiler on a folder as go build does, but itself, so that
// the build cache neither answers nor fills up.
func (m module) compile(b *testing.B, folder string) job {
	ask := func(args ...string) string {
		output, _ := m.run(b, append([]string{"go"}, args...)...)
		return string(bytes.TrimSpace(output))
	}
	pkg, scratch := "./"+folder, b.TempDir()
	imports := filepath.Join(scratch, "importcfg")
	exports := ask("list", "-export", "-deps", "-f", "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}", pkg)
	if err := os.WriteFile(imports, []byte(exports), 0o644); err != nil {
		b.Fatal(err)
	}
	command := []string{
		workspace.Program(ask("env", "GOTOOLDIR"), "compile"),
		"-p", ask("list", pkg), "-importcfg", imports, "-o", filepath.Join(scratch, "package.a"),
		"-complete", "-pack", "-c", strconv.Itoa(runtime.GOMAXPROCS(0)),
	}
	files := strings.Fields(ask("list", "-f", "{{range .GoFiles}}"+folder+"/{{.}} {{end}}", pkg))
	return job{command: append(command, files...)}
}

// BenchmarkCommand times each reporting command on an up-to-date catalog.
func BenchmarkCommand(b *testing.B) {
	skipIfShortAbove(b, workspace.Typical)
	m := openModule(b)
	for _, j := range []job{
		{command: m.tool("invgen", "check")},
		{command: m.tool("invgen", "list", "--toolsets", "all", "--scopes", "admin:records"), want: probe},
		{command: m.tool("invgen", "explain", probe), want: probe},
		{command: m.tool("invgen", "diff", filepath.Join("generated", "inventory.json"))},
	} {
		subcommand := j.command[1]
		b.Run(name("/command="+subcommand, label.Invgen), func(b *testing.B) {
			m.measure(b, j)
		})
	}
}

func skipIfShortAbove(b *testing.B, tools int) {
	if testing.Short() && *size > tools {
		b.Skip("one run takes seconds")
	}
}
