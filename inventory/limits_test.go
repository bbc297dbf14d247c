package inventory_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

func TestTimeouts(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		release := make(chan struct{})
		defer close(release)
		deaf := extra("deaf", inventory.Read, func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) {
			<-release
			return nil, nil
		})
		var seen journal
		b := generated.NewBuilder().WithTools(generated.ToolDawdle).WithExtraTools(deaf).WithObserver(seen.observeCalls).
			WithLimits(inventory.Limits{Timeout: 10 * time.Millisecond}).WithLimits(inventory.Limits{Timeout: time.Hour})
		session := open(t, w, b, setup{})
		mcptest.Equal(t, "its own", mcptest.Call(t, session, "dawdle", ""), "error: dawdle timed out after 20ms; it may still have taken effect, so check before trying again")
		mcptest.Equal(t, "the server's, which the handler ignores", mcptest.Call(t, session, "deaf", ""), "error: deaf timed out after 10ms")
		mcptest.Equal(t, "outcomes", seen.take(), "dawdle timeout; deaf timeout")
	})
}

func TestAHandlersContextHasItsDeadline(t *testing.T) {
	var seen journal
	var kept context.Context
	tools := map[string]func(ctx context.Context){
		"waits": func(ctx context.Context) {
			deadline, _ := ctx.Deadline()
			child, cancel := context.WithCancel(ctx)
			defer cancel()
			seen.note("%v left, %v", time.Until(deadline), ctx.Err())
			<-child.Done()
			seen.note("%v, %v", child.Err(), context.Cause(ctx))
		},
		"asks_late": func(ctx context.Context) {
			time.Sleep(2 * time.Second)
			seen.note("%v, %v", ctx.Err(), context.Cause(ctx))
		},
		"keeps": func(ctx context.Context) { kept = ctx },
	}
	b := generated.NewBuilder().WithLimits(inventory.Limits{Timeout: time.Second})
	for name, run := range tools {
		b.WithExtraTools(extra(name, inventory.Read, func(ctx context.Context, _ *inventory.Call) (*mcp.CallToolResult, error) {
			run(ctx)
			return text("done"), nil
		}))
	}
	synctest.Test(t, func(t *testing.T) {
		const overdue = "context deadline exceeded, the handler's time is up: context deadline exceeded"
		mcptest.Must(toolCaller(b, "waits")("{}", ""))
		synctest.Wait()
		mcptest.Equal(t, "one that waits", seen.take(), "1s left, <nil>; "+overdue)

		mcptest.Must(toolCaller(b, "asks_late")("{}", ""))
		time.Sleep(time.Minute)
		mcptest.Equal(t, "one that asks only afterwards", seen.take(), overdue)

		mcptest.Must(toolCaller(b, "keeps")("{}", ""))
		mcptest.Equal(t, "once it has returned", fmt.Sprint(kept.Err()), "context canceled")
	})
}

func TestHandlersThatOutliveTheirDeadlinesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		deaf := extra("deaf", inventory.Read, func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) {
			<-release
			return text("heard"), nil
		})
		b := generated.NewBuilder().WithExtraTools(deaf).WithLimits(inventory.Limits{Timeout: time.Second})
		handler := mcptest.Must(mcphttp.NewHandler(mcptest.Must(b.Build()), deps(), mcphttp.Options{Auth: mcphttp.NoAuth}))
		call := func(tool string) string {
			return mcptest.CallTool(mcptest.OldProtocol, tool, "{}").Send(handler).String()
		}
		for range 1024 {
			mcptest.Contains(t, "each within the bound", call("deaf"), "deaf timed out after 1s")
		}
		mcptest.Contains(t, "one more", call("deaf"), "deaf is busy with calls that have timed out or were cancelled; nothing ran")
		mcptest.Contains(t, "another tool", call("browse"), "browsed")
		close(release)
		synctest.Wait()
		mcptest.Contains(t, "once they have ended", call("deaf"), "heard")
	})
}

func TestAHandlerCannotAskForEver(t *testing.T) {
	var rounds int
	again := extra("again", inventory.Read, func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) {
		rounds++
		return &mcp.CallToolResult{RequestState: "again"}, nil
	})
	inv := mcptest.Must(generated.NewBuilder().WithExtraTools(again).Build())
	handler := mcptest.Must(mcphttp.NewHandler(inv, deps(), mcphttp.Options{Auth: mcphttp.NoAuth}))
	mcptest.Contains(t, "the answer", mcptest.CallTool(mcptest.OldProtocol, "again", "{}").Send(handler).String(), "still asked for input after 10 rounds")
	mcptest.Equal(t, "rounds", fmt.Sprint(rounds), "10")
}

func TestTheCapOnResults(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		fails := extra("fails", inventory.Read, func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) {
			return nil, errors.New("a" + strings.Repeat("é", 100))
		})
		session := open(t, w, generated.NewBuilder().WithExtraTools(fails).WithLimits(inventory.Limits{MaxResultBytes: 10}), setup{})
		mcptest.Equal(t, "an error", mcptest.Call(t, session, "fails", ""), "error: aéééé… (191 more bytes are not sent)")
		mcptest.Equal(t, "at the cap", mcptest.Call(t, session, "echo", `{"text":"0123456789"}`), "0123456789")
		mcptest.Contains(t, "past it", mcptest.Call(t, session, "echo", `{"text":"0123456789a"}`),
			"error: echo did run, but its result has 11 bytes, and this server sends at most 10; do not repeat a change, and ask for less")
		mcptest.Contains(t, "a resource", read(t, session, "files://a/long/path"), "file did run")
	})
}

func TestRates(t *testing.T) {
	b := generated.NewBuilder().WithLimits(inventory.Limits{Rate: 0.001, Burst: 2})
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		live := inventory.NewLive(mcptest.Must(b.Build()))
		session := mcptest.Open(t, w, live, deps(), setup{})
		mcptest.Equal(t, "within the burst", mcptest.Call(t, session, "browse", "")+mcptest.Call(t, session, "browse", ""), "browsedbrowsed")
		if err := live.Replace(mcptest.Must(b.Build())); err != nil {
			t.Fatal(err)
		}
		for _, tool := range []string{"browse", "wipe", "nope"} {
			mcptest.Contains(t, tool, mcptest.Call(t, session, tool, ""), "error: rate limit exceeded: this server takes 0.001 requests a second from each caller; nothing ran, so try again in 16m")
		}
		mcptest.Contains(t, "a read", read(t, session, "docs://guide"), "rate limit exceeded")
		mcptest.Equal(t, "a list", mcptest.ToolNames(t, session), defaultTools)
	})
}

func TestARequestStateGoesOnlyOnePastTheRate(t *testing.T) {
	inv := mcptest.Must(generated.NewBuilder().WithLimits(inventory.Limits{Rate: 0.001}).Build())
	handler := mcptest.Must(mcphttp.NewHandler(inv, deps(), mcphttp.Options{Auth: mcphttp.NoAuth}))
	for _, want := range []string{"was not signed", "was not signed", "rate limit exceeded"} {
		request := mcptest.RPC(mcptest.NewProtocol, "tools/call", "browse", `"name":"browse","requestState":"made up"`)
		mcptest.Contains(t, "the answer", request.Send(handler).String(), want)
	}
}

func TestEachCallerHasItsOwnRate(t *testing.T) {
	bySubject := mcphttp.AuthFunc(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r.WithContext(inventory.ContextWithGrant(r.Context(), &inventory.Grant{Subject: r.Header.Get("X-User")})))
		})
	})
	inv := mcptest.Must(generated.NewBuilder().WithLimits(inventory.Limits{Rate: 0.001}).Build())
	handler := mcptest.Must(mcphttp.NewHandler(inv, deps(), mcphttp.Options{Auth: bySubject}))
	browse := func(h http.Handler, line string) bool {
		return mcptest.CallTool(mcptest.OldProtocol, "browse", "{}").With(line).Send(h).String() == "browsed"
	}
	mcptest.Equal(t, "two callers", fmt.Sprint(browse(handler, "X-User: a"), browse(handler, "X-User: a"), browse(handler, "X-User: b")), "true false true")
	open := mcptest.Must(mcphttp.NewHandler(inv, deps(), mcphttp.Options{Auth: mcphttp.NoAuth}))
	mcptest.Equal(t, "tokens that nothing checks", fmt.Sprint(browse(open, "Authorization: a"), browse(open, "Authorization: b")), "true false")
}

func TestRatesAreKeptForAHundredThousandCallers(t *testing.T) {
	inv := mcptest.Must(generated.NewBuilder().WithLimits(inventory.Limits{Rate: 0.001}).Build())
	d := mcptest.Must(inventory.NewDispatcher(inv, deps(), inventory.DispatcherOptions{}))
	browse := func(caller int) inventory.Status {
		r := &inventory.Request{Selection: d.Selection(), Method: "tools/call", Name: "browse"}
		_, _ = r.Serve(inventory.ContextWithGrant(t.Context(), &inventory.Grant{Subject: strconv.Itoa(caller)}))
		return r.Status
	}
	for caller := range 100_001 {
		browse(caller)
	}
	mcptest.Equal(t, "the oldest that is kept", string(browse(1)), "rate_limited")
	mcptest.Equal(t, "the one before it", string(browse(0)), "ok")
}

func TestBuildChecksLimits(t *testing.T) {
	for want, limits := range map[string]inventory.Limits{"is negative": {Timeout: -1}, "no Rate": {Burst: 5}} {
		_, err := generated.NewBuilder().WithLimits(limits).Build()
		mcptest.Contains(t, "error", fmt.Sprint(err), want)
	}
}

func TestTheAuditLog(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var log mcptest.Log
		broken := func(context.Context, *inventory.Message) (context.Context, func(inventory.Outcome)) {
			panic("a broken observer")
		}
		b := quiet().WithObserver(broken).WithObserver(inventory.AuditLog(log.Logger()))
		session := open(t, w, b, setup{Grant: &inventory.Grant{Subject: "u1"}})
		for _, c := range [][2]string{{"say", `{"text":"hunter2"}`}, {"echo", `{"hunter2":1}`}, {"wipe", ""}, {"write_note", ""}, {"nope", ""}, {strings.Repeat("n", 1<<20), ""}} {
			mcptest.Call(t, session, c[0], c[1])
		}
		read(t, session, "files://hunter2")
		for _, want := range []string{
			"level=INFO msg=mcp method=tools/call item=echo access=read status=ok subject=u1",
			"level=WARN msg=mcp method=tools/call item=echo access=read status=invalid",
			"item=wipe access=destructive status=unknown", "item=write_note access=write status=forbidden", "method=tools/call name=nope status=",
			"method=resources/read item=file access=read status=ok",
		} {
			mcptest.Contains(t, "the log", log.String(), want)
		}
		if got := log.String(); !strings.Contains(got, strings.Repeat("n", 128)) || strings.Contains(got, strings.Repeat("n", 129)) {
			t.Errorf("the log has not cut a long name to 128 bytes:\n%.2000s", got)
		}
		if strings.Contains(log.String(), "hunter2") {
			t.Errorf("the log has an argument:\n%s", log.String())
		}
	})
}
