package rest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/inventory/rest"
)

// served calls a tool over HTTP. The header is names and values in turn.
type served func(arguments string, header ...string) *httptest.ResponseRecorder

var (
	noLogin   = mcphttp.NoAuth
	withLogin = mcphttp.Bearer(func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
	}, nil)
)

// serve makes a tool of an operation, which passes its arguments on as they are.
func serve(options rest.Options, op rest.Operation, login mcphttp.Auth) served {
	return serveDecoded(options, op, login, func(sent json.RawMessage) any { return sent })
}

// serveDecoded makes a tool that passes on what a decoder makes of its arguments.
func serveDecoded(options rest.Options, op rest.Operation, login mcphttp.Auth, decode func(sent json.RawMessage) any, observers ...inventory.Observer) served {
	client := mcptest.Must(rest.NewClient(options))
	builder := generated.NewBuilder()
	for _, observer := range observers {
		builder.WithObserver(observer)
	}
	inv := mcptest.Must(builder.WithExtraTools(inventory.ExtraTool{
		Tool:     &mcp.Tool{Name: op.Tool, InputSchema: json.RawMessage(`{"type":"object"}`)},
		Access:   inventory.Write,
		Toolsets: []string{generated.ToolsetNotes.Name},
		Scopes:   [][]string{},
		Handler: func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			return client.Call(ctx, &op, decode(call.Arguments))
		},
	}).Build())
	handler := mcptest.Must(mcphttp.NewHandler(inv, generated.Deps{Store: &defs.Store{}}, mcphttp.Options{Auth: login}))
	return func(arguments string, header ...string) *httptest.ResponseRecorder {
		message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, op.Tool, arguments)
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(message))
		request.Header.Set("Content-Type", "application/json")
		for i := 0; i < len(header); i += 2 {
			request.Header.Add(header[i], header[i+1])
		}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response
	}
}

func TestObserversFollowACallToTheAPI(t *testing.T) {
	away := newAPI(t, answer(http.StatusGone, ""))
	home := newAPI(t, answer(http.StatusFound, "", "Location", away.URL))
	var status int
	observer := func(ctx context.Context, _ *inventory.Message) (context.Context, func(inventory.Outcome)) {
		trace := func(_ context.Context, header http.Header) { header.Set("Traceparent", "ours") }
		return inventory.ContextWithTracer(ctx, trace), func(outcome inventory.Outcome) { status = outcome.APIStatus }
	}
	serveDecoded(rest.Options{BaseURL: home.URL}, get, noLogin, asGoValues, observer)(`{}`)
	atHome, elsewhere := home.seen()[0].Header.Get("Traceparent"), away.seen()[0].Header.Get("Traceparent")
	if status != http.StatusGone || atHome != "ours" || elsewhere != "" {
		t.Errorf("the status is %d, the API got the trace %q, and another origin %q", status, atHome, elsewhere)
	}
}

func TestNoFilterVanishesFromAWrite(t *testing.T) {
	const refused = "might apply to everything"
	for _, c := range []struct{ method, sent, decoded, want string }{
		{"DELETE", `{"ids":""}`, `{}`, refused},
		{"DELETE", `{"ids":""}`, `{"ids":""}`, refused},
		{"DELETE", `{"ids":[""]}`, `{"ids":[""]}`, refused},
		{"PATCH", `{"ids":[]}`, `{"ids":[]}`, refused},
		{"POST", `{"ids":"[]"}`, `{"ids":[]}`, refused},
		{"DELETE", `{"ids":{"in":"","force":true}}`, `{"ids":{"force":true}}`, refused},
		{"DELETE", `{"ids":null}`, `{}`, `"/it"`},
		{"PATCH", `{"ids":""}`, `{"ids":""}`, `"/it?ids="`},
		{"GET", `{"ids":""}`, `{}`, `"/it"`},
	} {
		a := newAPI(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RequestURI) })
		op := with(rest.Operation{Tool: "it", Method: c.method, Path: "/it"}, rest.Parameter{Name: "ids", In: rest.Query, Explode: true})
		call := serveDecoded(rest.Options{BaseURL: a.URL}, op, noLogin, func(json.RawMessage) any { return json.RawMessage(c.decoded) })
		mcptest.Contains(t, c.method+" "+c.sent, call(c.sent).Body.String(), c.want)
	}
}

func TestNullIsSentOnlyIfItWasGiven(t *testing.T) {
	const refused = "body: is required"
	op := post
	op.Body = &rest.Body{MediaType: "application/json", SendsNull: true}
	for _, c := range []struct{ sent, decoded, want string }{
		{`{"body":null}`, `{}`, "application/json null"},
		{`{"body":"null"}`, `{}`, "application/json null"},
		{`{"body":null}`, `{"body":null}`, "application/json null"},
		{`{"body":null}`, `{"body":1}`, "application/json 1"},
		{`{}`, `{}`, refused},
		{`{}`, `{"body":null}`, refused},
		{`{"body":""}`, `{}`, refused},
	} {
		a := newAPI(t, nil)
		call := serveDecoded(rest.Options{BaseURL: a.URL}, op, noLogin, func(json.RawMessage) any { return json.RawMessage(c.decoded) })
		got := call(c.sent).Body.String()
		for _, r := range a.seen() {
			got = r.Header.Get("Content-Type") + " " + r.body
		}
		mcptest.Contains(t, c.sent+" as "+c.decoded, got, c.want)
	}
}

func TestMiddlewareCallsBeforeTheArgumentsAreChecked(t *testing.T) {
	a := newAPI(t, nil)
	client := mcptest.Must(rest.NewClient(rest.Options{BaseURL: a.URL}))
	op := rest.Operation{Tool: "take", Method: "POST", Path: "/it", Body: &rest.Body{MediaType: "application/json"}}
	callAPI := func(inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, _ *inventory.Call) (*mcp.CallToolResult, error) {
			return client.Call(ctx, &op, json.RawMessage(`{"body":{"a":1}}`))
		}
	}
	inv := mcptest.Must(generated.NewBuilder().WithToolsets(generated.ToolsetAll).Build())
	options := inventory.DispatcherOptions{ToolMiddleware: []inventory.ToolMiddleware{callAPI}}
	dispatcher := mcptest.Must(inventory.NewDispatcher(inv, generated.Deps{Store: &defs.Store{}}, options))
	r := inventory.Request{Selection: dispatcher.Selection(), Method: "tools/call", Name: op.Tool, Arguments: json.RawMessage(`"{\"body\"::}"`)}
	if _, err := r.Serve(t.Context()); err != nil || len(a.seen()) != 1 || a.seen()[0].body != `{"a":1}` {
		t.Errorf("got %v, and the API got %v", err, a.seen())
	}
}

func TestOnlyTheCallersRefusedCredentialIsAChallenge(t *testing.T) {
	a := newAPI(t, answer(401, "expired", "WWW-Authenticate", `Bearer error="invalid_token"`))
	op := secured(get, rest.Requirement{bearer})

	got := serve(rest.Options{BaseURL: a.URL, Credential: callers("mine")}, op, withLogin)(`{}`, "Authorization", "Bearer login")
	if got.Code != http.StatusUnauthorized || !strings.Contains(got.Header().Get("WWW-Authenticate"), "invalid_token") {
		t.Errorf("for the caller's own credential: %d %v", got.Code, got.Header())
	}
	got = serve(rest.Options{BaseURL: a.URL, Token: "the server's"}, op, withLogin)(`{}`, "Authorization", "Bearer login")
	if got.Code != http.StatusOK || !strings.Contains(got.Body.String(), "the API answered 401") {
		t.Errorf("for the server's credential: %d %s", got.Code, got.Body)
	}
}

func TestLargeBodyDoesNotAllocateByTheObject(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs the short tests, empties pools at random")
	}
	const objects = 10_000
	op := post
	op.Body = &rest.Body{MediaType: "application/json"}
	call := serve(rest.Options{BaseURL: "https://api.example.test", Transport: replier{StatusCode: http.StatusNoContent}}, op, noLogin)
	arguments := `{"body":[` + strings.Repeat(`{"id":12345, "name":"a name", "price":1.5, "open":true},`, objects) + `{}]}`
	allocations := testing.AllocsPerRun(1, func() {
		mcptest.Contains(t, "the result", call(arguments).Body.String(), "204 No Content")
	})
	if allocations > objects/10 {
		t.Errorf("%.0f allocations for %d objects", allocations, objects)
	}
}
