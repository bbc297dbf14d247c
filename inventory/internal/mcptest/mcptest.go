// Package mcptest holds what the runtime's tests share.
package mcptest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"iter"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	_ "pgregory.net/rapid" // It defines the flags that Main sets.
)

// Main runs a package's tests with the property tests seeded. -rapid.seed picks another seed.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// Must returns a function's value, and panics on its error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Implementation is how the tests' servers and clients introduce themselves.
var Implementation = &mcp.Implementation{Name: "test", Version: "1"}

// Connect returns a client's session with a server in this process. opts may be nil.
func Connect(t testing.TB, server *mcp.Server, opts *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	Must(server.Connect(t.Context(), serverEnd, nil))
	session := Must(mcp.NewClient(Implementation, opts).Connect(t.Context(), clientEnd, nil))
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// Names returns the name of each entry of a list, joined by spaces.
func Names[T any](entries iter.Seq2[*T, error], name func(*T) string) string {
	var names []string
	for entry, err := range entries {
		names = append(names, name(Must(entry, err)))
	}
	return strings.Join(names, " ")
}

// ToolNames returns the tools that a session lists, joined by spaces.
func ToolNames(t testing.TB, session *mcp.ClientSession) string {
	return Names(session.Tools(t.Context(), nil), func(tool *mcp.Tool) string { return tool.Name })
}

// Call calls a tool, and returns its text. That starts with "error: " for a
// tool's error, and with "refused: " for a protocol error.
func Call(t testing.TB, session *mcp.ClientSession, name, arguments string) string {
	params := &mcp.CallToolParams{Name: name}
	if arguments != "" {
		params.Arguments = json.RawMessage(arguments)
	}
	result, err := session.CallTool(t.Context(), params)
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return "refused: " + coded.Message
	} else if err != nil {
		return "refused: " + strings.TrimPrefix(err.Error(), `calling "tools/call": `)
	}
	return Text(result)
}

// Text returns a result's text, after "error: " if it is an error.
func Text(result *mcp.CallToolResult) string {
	var b strings.Builder
	if result.IsError {
		b.WriteString("error: ")
	}
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			b.WriteString(text.Text)
		}
	}
	return b.String()
}

// A Log keeps what is logged to it.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// Logger returns a logger that writes to l.
func (l *Log) Logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Equal fails a test unless two texts are the same.
func Equal(t testing.TB, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

// Contains fails a test unless a text has a part.
func Contains(t testing.TB, what, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%s:\n got %s\nwant it to contain %s", what, got, part)
	}
}
