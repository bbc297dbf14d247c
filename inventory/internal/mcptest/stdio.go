package mcptest

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/mcpstdio"
)

// A Pipe is the client's end of a server on mcpstdio.
type Pipe struct {
	Server *mcpstdio.Server
	In     io.WriteCloser
	Out    io.ReadCloser
	// Done gets what Serve returns.
	Done  chan error
	lines *bufio.Reader
}

// ServeStdio starts a server in this process. It is stopped when the test ends.
func ServeStdio[D any](ctx context.Context, t testing.TB, source inventory.Source[D], deps D, opts mcpstdio.Options) *Pipe {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	opts.In, opts.Out = serverIn, serverOut
	server := Must(mcpstdio.NewServer(source, deps, opts))
	p := &Pipe{Server: server, In: clientOut, Out: clientIn, Done: make(chan error, 1), lines: bufio.NewReader(clientIn)}
	go func() {
		p.Done <- server.Serve(ctx)
		serverOut.Close()
	}()
	t.Cleanup(p.Close)
	return p
}

// Close ends the session at once.
func (p *Pipe) Close() {
	p.In.Close()
	p.Out.Close()
}

// Send writes lines, without waiting for the server to read them.
func (p *Pipe) Send(lines ...string) (written chan struct{}) {
	written = make(chan struct{})
	go func() {
		defer close(written)
		_, _ = io.WriteString(p.In, strings.Join(lines, "\n")+"\n") // if the server has gone, the next read says so
	}()
	return written
}

// Next returns the next line, or "EOF".
func (p *Pipe) Next() string {
	line, err := p.lines.ReadString('\n')
	if err != nil {
		return "EOF"
	}
	return strings.TrimSuffix(line, "\n")
}

// Ask sends a line and returns the next one.
func (p *Pipe) Ask(line string) string {
	p.Send(line)
	return p.Next()
}

// Begin opens the session on a revision of the protocol, as a client with no capabilities.
func (p *Pipe) Begin(version string) *Pipe {
	if version == NewProtocol {
		p.Ask(RPC(version, "server/discover", "", "").Body)
		return p
	}
	p.Ask(RPC(version, "initialize", "", `"protocolVersion":"`+version+`","capabilities":{}`).Body)
	<-p.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return p
}
