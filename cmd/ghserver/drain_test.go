package main

import (
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
)

// A slowGitHub holds one request until it is released or its caller goes.
type slowGitHub struct {
	github
	arrived, release chan struct{}
}

func newSlowGitHub(t *testing.T) slowGitHub {
	g := slowGitHub{github{Server: fakegithub.New()}, make(chan struct{}), make(chan struct{})}
	g.url = listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		close(g.arrived)
		select {
		case <-g.release:
			g.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}))
	return g
}

// begin returns once a call has reached GitHub. Its outcome follows, as text.
func (g slowGitHub) begin(t *testing.T, session *mcp.ClientSession) <-chan string {
	t.Helper()
	outcome := make(chan string, 1)
	go func() {
		if result, err := session.CallTool(t.Context(), example("get_me")); err != nil {
			outcome <- "failed: " + err.Error()
		} else {
			outcome <- string(encode(result))
		}
	}()
	select {
	case <-g.arrived:
	case early := <-outcome:
		t.Fatalf("the call did not reach GitHub: %s", early)
	}
	return outcome
}

// slowToken needs no lookup, so the call is the only request.
const slowToken = "github_pat_slow"

func TestSIGTERMLetsCallsFinish(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	for _, protocol := range protocols {
		t.Run(protocol, func(t *testing.T) {
			gh := newSlowGitHub(t)
			cmd, log := gh.program(t, nil, "http", "--addr=127.0.0.1:0")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			url := log.await(t, listeningLine)
			outcome := gh.begin(t, connect(t, overHTTP(url, headers(gh.issue(slowToken)), unpooled), protocol))

			if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			awaitRefusal(strings.Trim(strings.TrimPrefix(url, "http:"), "/"))
			close(gh.release)
			wantText(t, <-outcome, fakegithub.Login(slowToken))
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v:\n%s", err, log)
			}
		})
	}
}

// awaitRefusal returns once the address takes no more connections.
func awaitRefusal(address string) {
	for {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		conn.Close()
		time.Sleep(time.Millisecond)
	}
}

func TestDrainCutsOffCallsAtItsTimeout(t *testing.T) {
	gh := newSlowGitHub(t)
	server := gh.serveHTTP(t, nil, "--drain-timeout=0")
	outcome := gh.begin(t, connect(t, overHTTP(server.url, headers(gh.issue(slowToken)), unpooled), protocols[1]))
	if code := server.stop(); code != 1 {
		t.Errorf("the exit code is %d, want 1", code)
	}
	wantText(t, server.log.String(), "cut off the requests")
	wantText(t, <-outcome, "failed: ")
}

func TestDrainEndsListenStreams(t *testing.T) {
	gh := newGitHub(t)
	server := gh.serveHTTP(t, nil)
	const listen = `{"jsonrpc":"2.0","id":7,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	stream := open(t, server.url, headers(gh.issue("ghp_none"), "Mcp-Protocol-Version", protocols[1], "Mcp-Method", "subscriptions/listen"), listen)
	defer stream.Body.Close()
	if code := server.stop(); code != 0 {
		t.Errorf("the exit code is %d:\n%s", code, server.log)
	}
	events, err := io.ReadAll(stream.Body)
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(events), `"id":7,"result"`)
}

func TestStdioAnswersWhatWasSentBeforeItsInputClosed(t *testing.T) {
	gh := newSlowGitHub(t)
	cmd, log := gh.program(t, environment{tokenVariable: gh.issue(slowToken)}, "stdio")
	var stdout strings.Builder
	cmd.Stdout = &stdout
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"script","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
not JSON
` + callMessage("get_me") + "\n")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		<-gh.arrived
		close(gh.release)
	}()
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v:\n%s", err, log)
	}
	wantText(t, stdout.String(), `"code":-32700`, fakegithub.Login(slowToken))
}

func TestSIGTERMLetsStdioCallsFinish(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	gh := newSlowGitHub(t)
	cmd, _ := gh.program(t, environment{tokenVariable: gh.issue(slowToken)}, "stdio")
	outcome := gh.begin(t, connect(t, &mcp.CommandTransport{Command: cmd}, protocols[1]))
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	close(gh.release)
	wantText(t, <-outcome, fakegithub.Login(slowToken))
}
