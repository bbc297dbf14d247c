package suite

import (
	"os"
	"os/exec"
	"testing"

	"github.com/invgen/invgen/bench/internal/wire"
	"github.com/invgen/invgen/bench/internal/workspace"
)

// StdioStart times a stdio server from the start of its process to the end of
// its first tools/list, against the SDK with inferred schemas.
func (s *Suite[D]) StdioStart(b *testing.B) {
	s.compareStdio(b, func(b *testing.B, impl, protocol string) {
		handshake, list := wire.RecordHandshake(b, protocol), wire.Record(b, protocol, listTools)
		client, stop := start(b, impl, handshake)
		first := verify(b, client(list), s.toolNames(b))
		stop()
		for b.Loop() {
			client, stop := start(b, impl, handshake)
			verified{client(list), first.length}.repeat(b)
			b.StopTimer()
			stop()
			b.StartTimer()
		}
	})
}

// StdioCall times a tools/call to a running stdio server.
func (s *Suite[D]) StdioCall(b *testing.B) {
	if !s.typical() {
		return
	}
	s.compareStdio(b, func(b *testing.B, impl, protocol string) {
		client, stop := start(b, impl, wire.RecordHandshake(b, protocol))
		defer stop()
		textProbe.measure(b, session{client, protocol}, wrongShapes)
	})
}

func (s *Suite[D]) compareStdio(b *testing.B, benchmark func(b *testing.B, impl, protocol string)) {
	for _, protocol := range s.protocols() {
		for _, impl := range []string{invgen, sdk} {
			// No allocations are reported: they happen in the other process.
			b.Run(s.name("/protocol="+protocol, impl), func(b *testing.B) { benchmark(b, impl, protocol) })
		}
	}
}

// start runs a server that was built into the catalog's folder, where the benchmarks run.
func start(b *testing.B, impl string, handshake []wire.Request) (client wire.Client, stop func()) {
	cmd := exec.CommandContext(b.Context(), workspace.Program(workspace.CatalogBin, "stdio-"+impl))
	cmd.Stderr = os.Stderr
	toServer, err := cmd.StdinPipe()
	check(b, err)
	fromServer, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	return wire.Lines(b, fromServer, toServer, handshake), func() {
		check(b, toServer.Close())
		check(b, cmd.Wait())
	}
}
