package serve_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
)

func TestPathsAndHosts(t *testing.T) {
	r := start(t, newServer(), "--no-login --public-url="+publicURL)
	mcptest.Contains(t, "the public host", r.send("/mcp", echo("Host: mcp.example")), "hello")
	mcptest.Contains(t, "another host", r.send("/mcp", echo("Host: other.example")), "403 ")
	mcptest.Contains(t, "a route", r.send("/mcp/readonly", call("draft", "{}")), "unknown tool")
	mcptest.Contains(t, "the root", r.send("/", echo()), "404 ")
	mcptest.Equal(t, "a probe", r.send("/healthz", mcptest.Request{Header: http.Header{"Host": {"10.1.2.3"}}}), "200  ok\n")
	mcptest.Contains(t, "huge headers", r.send("/mcp", echo("X-Padding: "+strings.Repeat("x", 80<<10))), "431 ")
}

func TestLogin(t *testing.T) {
	issuer, bearer := newIssuer(t)
	r := start(t, newServer(), "NOTES_ISSUER="+issuer+" --public-url="+publicURL+" --audience=api://notes --scopes-by-claim=groups=cn=staff=notes:read --audit")
	read := func(headers ...string) string { return r.send("/mcp", call("read_note", "{}", headers...)) }
	mcptest.Contains(t, "no token", read(), `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp"`)
	mcptest.Contains(t, "the metadata", r.send("/.well-known/oauth-protected-resource/mcp", mcptest.Request{}), issuer)
	mcptest.Contains(t, "another audience", read(bearer(object{"aud": "api://other", "scope": "notes:read"})), "401 ")
	mcptest.Contains(t, "no scope", read(bearer(nil)), "403 ")
	mcptest.Contains(t, "a group", read(bearer(object{"aud": "api://notes", "groups": "cn=staff"})), "200 ")
	mcptest.Contains(t, "the log", r.log.String(), "item=read_note access=read status=ok subject=user-1")
}

func TestConfinementByClaim(t *testing.T) {
	issuer, bearer := newIssuer(t)
	r := start(t, newServer(), "--issuer="+issuer+" --public-url="+publicURL+" --confine-by-claim=wording=org.words")
	for _, c := range []struct {
		words any
		runs  bool
	}{{[]string{"bye", "hello"}, true}, {"hello", true}, {[]string{"bye"}, false}, {[]string{}, false}, {nil, false}} {
		got := r.send("/mcp", echo(bearer(object{"org": object{"words": c.words}})))
		mcptest.Equal(t, fmt.Sprint(c.words, got), fmt.Sprint(strings.Contains(got, `"text":"hello"`)), fmt.Sprint(c.runs))
	}
}

func TestAnIssuerThatIsDownIsNoUsageError(t *testing.T) {
	listener := mcptest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	got := runOnStdio(t, newServer(), "--http=127.0.0.1:0 --public-url="+publicURL+" --issuer=http://"+listener.Addr().String())
	mcptest.Contains(t, "the end", got, "1 notes: oidcauth: reading the metadata")
}

func TestOnlyHTTPHasARateByDefault(t *testing.T) {
	r := start(t, newServer(), "--no-login --burst=1")
	// Two calls must come within 10 ms, which on a busy machine may take many tries.
	var messages []string
	for id := range 32 {
		messages = append(messages, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"absent"}}`, id))
	}
	batch := echo()
	batch.Header.Del("Mcp-Protocol-Version")
	batch.Body = "[" + strings.Join(messages, ",") + "]"
	var answer string
	for tries := 0; tries < 100 && !strings.Contains(answer, "rate limit"); tries++ {
		answer = r.send("/mcp", batch)
	}
	mcptest.Contains(t, "HTTP", answer, "takes 100 requests a second")
	mcptest.Contains(t, "stdio", runOnStdio(t, newServer(), "--burst=1"), "limits nothing without a --rate")
}

func TestAResultMayHaveEightMebibytesByDefault(t *testing.T) {
	for size, want := range map[int]string{8 << 20: `"text":"xxx`, 8<<20 + 1: "this server sends at most 8388608"} {
		s := newServer()
		s.ToolMiddleware = append(s.ToolMiddleware, func(inventory.ToolHandler) inventory.ToolHandler {
			return func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Repeat("x", size)}}}, nil
			}
		})
		answer := start(t, s, "--no-login --result-budget=0").send("/mcp", echo())
		mcptest.Contains(t, fmt.Sprint(size, " bytes"), answer[:min(len(answer), 1000)], want)
	}
}

func TestTheCallersAddress(t *testing.T) {
	for _, c := range []struct{ proxies, forwarded, want string }{
		{"", "192.0.2.7", "127.0.0.1:"},
		{"10.0.0.1", "192.0.2.7", "127.0.0.1:"},
		{"127.0.0.1", "", "127.0.0.1:"},
		{"127.0.0.1", "192.0.2.7, nonsense", "127.0.0.1:"},
		{"127.0.0.1", "203.0.113.9, 192.0.2.7", "192.0.2.7 "},
		{"127.0.0.0/8,10.0.0.0/8", "203.0.113.9, [2001:db8::7]:443, 10.0.0.5", "2001:db8::7 "},
	} {
		r := start(t, newServer(), "NOTES_TRUSTED_PROXIES="+c.proxies+" --no-login --audit")
		r.send("/mcp", echo("X-Forwarded-For: "+c.forwarded))
		mcptest.Contains(t, fmt.Sprint(c), r.log.String(), "address="+c.want)
	}
}

// holding returns a server whose calls wait to be released, and say when they have begun.
func holding() (s *server, begun, release chan struct{}) {
	s, begun, release = newServer(), make(chan struct{}, 1), make(chan struct{})
	s.ToolMiddleware = append(s.ToolMiddleware, func(next inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			begun <- struct{}{}
			<-release
			return next(ctx, call)
		}
	})
	return s, begun, release
}

func TestAnOrderlyStop(t *testing.T) {
	s, begun, release := holding()
	r := start(t, s, "--no-login")
	answer := make(chan string)
	go func() { answer <- r.send("/mcp", echo()) }()
	<-begun
	r.signal()
	r.await("msg=draining")
	close(release)
	mcptest.Contains(t, "the call under way", <-answer, "hello")
	mcptest.Equal(t, "the exit code", fmt.Sprint(r.exit()), "0")
}

func TestAWriteThatIsCutOffIsInTheAuditLog(t *testing.T) {
	s, begun := newServer(), make(chan struct{})
	s.ToolMiddleware = append(s.ToolMiddleware, func(inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, _ *inventory.Call) (*mcp.CallToolResult, error) {
			close(begun)
			<-ctx.Done()
			return nil, ctx.Err()
		}
	})
	r := start(t, s, "--no-login --audit --drain-timeout=0")
	go r.send("/mcp", call("write_note", "{}"))
	<-begun
	r.signal()
	mcptest.Equal(t, "the exit code", fmt.Sprint(r.exit()), "1")
	mcptest.Contains(t, "the log", r.log.String(), "item=write_note access=write status=cancelled")
}

func TestListenStreamsLeaveConnectionsForCalls(t *testing.T) {
	r := start(t, newServer(), "--no-login --max-connections=4")
	listen := mcptest.RPC(mcptest.NewProtocol, "subscriptions/listen", "", `"notifications":{"resourceSubscriptions":["docs://guide"]}`)
	// Two of the four are for streams, and one caller may have one of those.
	for _, want := range []string{"200 OK", "503 Service Unavailable"} {
		stream, err := client.Do(r.request("/mcp", listen))
		if err != nil {
			t.Fatal(err)
		}
		defer stream.Body.Close()
		mcptest.Equal(t, "a stream", stream.Status, want)
	}
}

// probe asks for the health check on a connection, and returns the status or the failure.
func probe(conn net.Conn) string {
	_, _ = io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return "closed"
	}
	defer resp.Body.Close()
	return resp.Status
}

func (r *running) dial() net.Conn {
	conn := mcptest.Must(net.Dial("tcp", r.address))
	r.t.Cleanup(func() { conn.Close() })
	return conn
}

func TestAConnectionAcceptedBeforeTheStopIsServed(t *testing.T) {
	r := start(t, newServer(), "--no-login")
	accepted := r.dial()
	probe(r.dial()) // connections are accepted in order
	r.signal()
	r.await("msg=draining")
	mcptest.Equal(t, "its request", probe(accepted), "200 OK")
}

func TestSilentConnectionsLockNobodyOut(t *testing.T) {
	s, begun, release := holding()
	r := start(t, s, "--no-login --max-connections=3")
	answer := make(chan string)
	go func() { answer <- r.send("/mcp", echo()) }()
	<-begun
	oldest, newer := r.dial(), r.dial()
	mcptest.Equal(t, "one past the bound", probe(r.dial()), "200 OK")
	mcptest.Equal(t, "the longest idle", probe(oldest), "closed")
	mcptest.Equal(t, "the next", probe(newer), "200 OK")
	close(release)
	mcptest.Contains(t, "the call under way", <-answer, "hello")
}

func TestHTTPMiddleware(t *testing.T) {
	s := newServer()
	for _, name := range []string{"outer ", "inner "} {
		s.HTTPMiddleware = append(s.HTTPMiddleware, func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.WriteString(w, name)
				next.ServeHTTP(w, r)
			})
		})
	}
	r := start(t, s, "--no-login")
	mcptest.Contains(t, "a path of its own", r.send("/metrics", mcptest.Request{}), "outer inner ")
	mcptest.Equal(t, "a probe", r.send("/healthz", mcptest.Request{}), "200  ok\n")
}
