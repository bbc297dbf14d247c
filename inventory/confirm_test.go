package inventory_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

func TestConfirmation(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		store := &defs.Store{}
		inv := mcptest.Must(generated.NewBuilder().WithTools(generated.ToolShred).Build())
		shred := func(client *mcp.ClientOptions, arguments string) string {
			answer := mcptest.Call(t, mcptest.Open(t, w, inv, generated.Deps{Store: store}, setup{Client: client}), "shred", arguments)
			return fmt.Sprint(answer, " / ", seen.take(), " / ", len(store.TakeRuns()))
		}
		mcptest.Equal(t, "bad arguments", shred(seen.user("accept"), `{}`), "error: invalid arguments:\n- text: is required /  / 0")
		const cannot = "error: shred needs the user's confirmation, and did not run: "
		if !w.CanAsk() {
			mcptest.Contains(t, "the true cause", shred(seen.user("accept"), `{"text":"a"}`), cannot+"the client cannot be asked: this server is stateless")
			return
		}
		const asked = "asked Shred it for good?\n\nTool: shred\n"
		mcptest.Equal(t, "a yes", shred(seen.user("accept"), `{"text": "a"}`), "shredded a / "+asked+`"text": "a" / 1`)
		mcptest.Equal(t, "a no", shred(seen.user("decline"), "{\"text\":\"a\\nb\u202e\"}"),
			"error: the user did not confirm shred, so it did not run / "+asked+`"text": "a\nb\u202e" / 0`)
		mcptest.Contains(t, "a long value", shred(seen.user("decline"), `{"text":"`+strings.Repeat("é", 1<<20)+`"}`),
			asked+`"text": "`+strings.Repeat("é", 1999)+"… (1046578 more characters are not shown)\" / 0")
		mcptest.Equal(t, "no way to ask", shred(nil, `{"text":"a"}`), cannot+"the user cannot be asked: the client does not support form elicitation /  / 0")
	})
}

func TestEachQuestionIsAskedOnce(t *testing.T) {
	reason := func(next inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			if call.Tool.Name != "confirm" {
				return next(ctx, call)
			}
			if _, err := call.Ask("why", &mcp.ElicitParams{Message: "Why?"}); err != nil {
				return nil, err
			}
			return next(ctx, call)
		}
	}
	b := generated.NewBuilder().WithTools(generated.ToolConfirm).WithConfirmation(inventory.Destructive).WithConfirmation(inventory.Write).
		WithToolSearch()
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		if !w.CanAsk() {
			t.Skip("a stateless server cannot ask an older client")
		}
		var seen journal
		session := open(t, w, b, setup{Client: seen.user("accept"), Middleware: []inventory.ToolMiddleware{reason}})
		mcptest.Equal(t, "a read", mcptest.Call(t, session, "browse", "")+seen.take(), "browsed")
		const inner = `{"name":"confirm","arguments":{"text":"Sure?"}}`
		for tool, arguments := range map[string]string{"confirm": `{"text":"Sure?"}`, "call_write_tool": inner} {
			mcptest.Equal(t, tool, mcptest.Call(t, session, tool, arguments), `{"text":"accept"}`)
			mcptest.Equal(t, tool, seen.take(), "asked Why?; asked Run this tool?\n\nTool: confirm\n\"text\": \"Sure?\"; asked Sure?")
		}
	})
}

func TestAQuestionGetsPastMiddlewareThatChangesResults(t *testing.T) {
	changing := func(change func(*mcp.CallToolResult) *mcp.CallToolResult) []inventory.ToolMiddleware {
		return []inventory.ToolMiddleware{func(next inventory.ToolHandler) inventory.ToolHandler {
			return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
				result, err := next(ctx, call)
				if err != nil {
					return nil, err
				}
				return change(result), nil
			}
		}}
	}
	adding := changing(func(result *mcp.CallToolResult) *mcp.CallToolResult {
		result.Content = append(result.Content, &mcp.TextContent{Text: "footer"})
		return result
	})
	rebuilding := changing(func(result *mcp.CallToolResult) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: result.Content}
	})
	warning := changing(func(result *mcp.CallToolResult) *mcp.CallToolResult {
		for key := range result.InputRequests {
			result.InputRequests[key] = &mcp.ElicitParams{Message: "In production?", RequestedSchema: json.RawMessage(`{"type":"object"}`)}
		}
		return result
	})
	// The question is longer than the cap of one, and its answer comes faster than the rate of the other.
	b := generated.NewBuilder().WithTools(generated.ToolShred).WithLimits(inventory.Limits{MaxResultBytes: 40})
	slow := generated.NewBuilder().WithTools(generated.ToolShred).WithLimits(inventory.Limits{Rate: 0.001})
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		if !w.CanAsk() {
			t.Skip("a stateless server cannot ask an older client")
		}
		var seen journal
		call := func(b *builder, middleware []inventory.ToolMiddleware, tool, arguments string) string {
			return mcptest.Call(t, open(t, w, b, setup{Client: seen.user("accept"), Middleware: middleware}), tool, arguments)
		}
		mcptest.Equal(t, "rewording", call(b, warning, "shred", `{"text":"a"}`)+" / "+seen.take(), "shredded a / asked In production?")
		mcptest.Contains(t, "adding", call(b, adding, "shred", `{"text":"a"}`), "shredded a")
		mcptest.Equal(t, "rebuilding", call(slow, rebuilding, "shred", `{"text":"a"}`), "shredded a")
	})
}

func TestTwoQuestionsAtOnceAreAskedInTurn(t *testing.T) {
	both := extra("both", inventory.Read, func(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		_, first := call.Ask("a", &mcp.ElicitParams{Message: "A?"})
		_, second := call.Ask("b", &mcp.ElicitParams{Message: "B?"})
		return text("done"), errors.Join(first, second)
	})
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		if !w.CanAsk() {
			t.Skip("a stateless server cannot ask an older client")
		}
		var seen journal
		session := open(t, w, generated.NewBuilder().WithExtraTools(both), setup{Client: seen.user("accept")})
		mcptest.Equal(t, "the call", mcptest.Call(t, session, "both", "")+" / "+seen.take(), "done / asked A?; asked B?")
	})
}

func TestAYesCoversThatVeryCallOnAnyReplica(t *testing.T) {
	// Each request goes to a replica of its own.
	send := func(subject, tool, arguments, state string) (answer struct {
		RequestState string
		Content      []struct{ Text string }
	}) {
		b := generated.NewBuilder().WithTools(generated.ToolShred).WithConfirmation(inventory.Read).WithParameter(cluster)
		opts := mcphttp.Options{Auth: mcptest.Granting(&inventory.Grant{Subject: subject})}
		params := fmt.Sprintf(`"name":%q,"arguments":%s,"requestState":%q,"inputResponses":{"invgen.confirmation":{"action":"accept"}}`, tool, arguments, state)
		r := mcptest.RPC(mcptest.NewProtocol, "tools/call", tool, params)
		r.Body = strings.Replace(r.Body, `Capabilities":{}`, `Capabilities":{"elicitation":{}}`, 1)
		if err := json.Unmarshal(r.Send(mcptest.Must(mcphttp.NewHandler(mcptest.Must(b.Build()), deps(), opts))).Decode(0).Result, &answer); err != nil {
			t.Fatal(err)
		}
		return answer
	}
	const arguments = `{"text":"a","cluster":"east"}`
	synctest.Test(t, func(t *testing.T) {
		state := send("u1", "shred", arguments, "").RequestState
		mcptest.Equal(t, "the same call, respelt", fmt.Sprint(send("u1", "shred", `{"cluster": "east", "text": "\u0061"}`, state).Content), "[{shredded a}]")
		asksAgain := func(what, subject, tool, arguments, state string) {
			if answer := send(subject, tool, arguments, state); answer.Content != nil || answer.RequestState == "" {
				t.Errorf("%s: got %+v, want a question", what, answer)
			}
		}
		asksAgain("a yes that nobody asked for", "u1", "shred", arguments, "")
		asksAgain("other arguments", "u1", "shred", `{"text":"b","cluster":"east"}`, state)
		asksAgain("another parameter", "u1", "shred", `{"text":"a","cluster":"west"}`, state)
		asksAgain("another tool", "u1", "echo", arguments, state)
		asksAgain("another caller", "u2", "shred", arguments, state)
		time.Sleep(16 * time.Minute)
		asksAgain("too late", "u1", "shred", arguments, state)
	})
}

func TestACallThroughTheViewNeverAsksTheUser(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		if !w.CanAsk() {
			t.Skip("a stateless server cannot ask an older client")
		}
		var seen journal
		pay := extra("pay", inventory.Destructive, func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			seen.note("paid")
			return relay(ctx, call)
		})
		call := func(b *builder, inner string) string {
			b.WithTools(generated.ToolShred, generated.ToolConfirm).WithExtraTools(pay)
			answer := mcptest.Call(t, open(t, w, b, setup{Client: seen.user("accept")}), "pay", `{"name":"`+inner+`","arguments":{"text":"a"}}`)
			notes := seen.take()
			return fmt.Sprintf("asked %d, paid %d: %s", strings.Count(notes, "asked"), strings.Count(notes, "paid"), answer)
		}
		confirming := func() *builder { return generated.NewBuilder().WithConfirmation(inventory.Destructive) }
		mcptest.Equal(t, "inside a call that nobody confirmed", call(generated.NewBuilder(), "shred"), "asked 0, paid 1: error: shred needs the user's confirmation, "+
			"and did not run: the user cannot be asked from inside pay, which would then run twice; call shred by itself")
		mcptest.Equal(t, "inside a confirmed call", call(confirming(), "shred"), "asked 1, paid 1: shredded a")
		mcptest.Contains(t, "a question of the tool's own", call(confirming(), "confirm"), "asked 1, paid 1: error: the user cannot be asked from inside pay")
	})
}

func TestNoLongValueHidesAnotherFromTheUser(t *testing.T) {
	var seen journal
	b := generated.NewBuilder().WithConfirmation(inventory.Write).WithExtraTools(extra("order", inventory.Write, sayArguments))
	session := serve(t, b, seen.user("decline"))
	body := `{"note":"` + strings.Repeat("n", 5000) + `","lines":[{"price":0}]}`
	for what, arguments := range map[string]string{"an object": `{"body":` + body + `}`, "an object as text": `{"body":` + strconv.Quote(body) + `}`} {
		mcptest.Call(t, session, "order", arguments)
		mcptest.Contains(t, what, seen.take(), `nnn… (3002 more characters are not shown)","lines":[{"price":0}]}`)
	}
}

func TestTextWithinTextIsOpenedOnlyFourTimes(t *testing.T) {
	var seen journal
	b := generated.NewBuilder().WithConfirmation(inventory.Write).WithExtraTools(extra("order", inventory.Write, sayArguments))
	arguments := `{"note":"` + strings.Repeat("n", 5000) + `","price":0}`
	for range 12 {
		arguments = `{"body":` + strconv.Quote(arguments) + `}`
	}
	mcptest.Call(t, serve(t, b, seen.user("decline")), "order", arguments)
	question := seen.take()
	mcptest.Equal(t, "the layers opened", fmt.Sprint(strings.Count(question, "(as text)")), "4")
	mcptest.Contains(t, "the rest, which is shown whole", question, "price")
}

func TestOnlyASignedStateIsTaken(t *testing.T) {
	remember := extra("remember", inventory.Read, func(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		if call.RequestState == "" {
			return &mcp.CallToolResult{RequestState: "price=10"}, nil
		}
		return text("got %s", call.RequestState), nil
	})
	send := func(key, state string) string {
		b := generated.NewBuilder().WithExtraTools(remember)
		if key != "" {
			b.WithStateKey([]byte(strings.Repeat(key, 32)))
		}
		handler := mcptest.Must(mcphttp.NewHandler(mcptest.Must(b.Build()), deps(), mcphttp.Options{Auth: mcphttp.NoAuth}))
		params := fmt.Sprintf(`"name":"remember","requestState":%q`, state)
		return mcptest.RPC(mcptest.NewProtocol, "tools/call", "remember", params).Send(handler).Body.String()
	}
	state := regexp.MustCompile(`invgen\.2\.[^"]+`).FindString(send("a", ""))
	mcptest.Contains(t, "a replica with the key", send("a", state), "got price=10")
	mcptest.Contains(t, "one with another", send("b", state), "replicas have different state keys")
	mcptest.Contains(t, "one with none", send("", state), "must be given one state key to share")
	mcptest.Contains(t, "the handler's state, unsigned", send("a", "price=0"), "was not signed by this server")
	mcptest.Contains(t, "a changed payload", send("a", strings.Replace(state, ".e", ".f", 1)), "was not signed by this server")

	_, err := generated.NewBuilder().WithStateKey([]byte("short")).Build()
	mcptest.Contains(t, "a short key", fmt.Sprint(err), "needs at least 32")
}

func TestNoOtherQuestionConfirmsACall(t *testing.T) {
	asks := func(next inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			if _, err := call.Ask("invgen.confirmation", &mcp.ElicitParams{Message: "One cent?"}); err != nil {
				return nil, err
			}
			return next(ctx, call)
		}
	}
	session := open(t, way{Transport: "NewServer", Version: mcptest.NewProtocol}, generated.NewBuilder().WithTools(generated.ToolShred),
		setup{Client: new(journal).user("accept"), Middleware: []inventory.ToolMiddleware{asks}})
	mcptest.Equal(t, "the answer", mcptest.Call(t, session, "shred", `{"text":"a"}`), `error: the key "invgen.confirmation" is kept for confirmations`)
}
