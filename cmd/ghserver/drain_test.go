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

func TestStdioEndsWellWhenItsInputClosesDuringACall(t *testing.T) {
	gh := newSlowGitHub(t)
	cmd, log := gh.program(t, environment{tokenVariable: gh.issue(slowToken)}, "stdio")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	outcome := gh.begin(t, connect(t, &mcp.IOTransport{Reader: io.NopCloser(stdout), Writer: stdin}, protocols[0]))
	stdin.Close()
	<-outcome
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v:\n%s", err, log)
	}
}
