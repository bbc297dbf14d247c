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

// serve returns a function that calls an operation's tool over HTTP, with a token.
func serve(options rest.Options, op rest.Operation) func(arguments string) *httptest.ResponseRecorder {
	client := mcptest.Must(rest.NewClient(options))
	inv := mcptest.Must(generated.NewBuilder().WithExtraTools(inventory.ExtraTool{
		Tool:     &mcp.Tool{Name: op.Tool, InputSchema: json.RawMessage(`{"type":"object"}`)},
		Access:   inventory.Write,
		Toolsets: []string{generated.ToolsetNotes.Name},
		Scopes:   [][]string{},
		Handler: func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			return client.Call(ctx, &op, call.Arguments)
		},
	}).Build())
	verify := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
	}
	handler := mcptest.Must(mcphttp.NewHandler(inv, generated.Deps{Store: &defs.Store{}}, mcphttp.Options{Auth: mcphttp.Bearer(verify, nil)}))
	return func(arguments string) *httptest.ResponseRecorder {
		message := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, op.Tool, arguments)
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(message))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Authorization", "Bearer login")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response
	}
}

func TestOnlyTheCallersRefusedCredentialIsAChallenge(t *testing.T) {
	a := newAPI(t, answer(401, "expired"))
	op := secured(get, rest.Requirement{bearer})

	got := serve(rest.Options{BaseURL: a.URL, Credential: callers("mine")}, op)(`{}`)
	if got.Code != http.StatusUnauthorized || !strings.Contains(got.Header().Get("WWW-Authenticate"), "invalid_token") {
		t.Errorf("for the caller's own credential: %d %v", got.Code, got.Header())
	}
	got = serve(rest.Options{BaseURL: a.URL, Token: "the server's"}, op)(`{}`)
	if got.Code != http.StatusOK || !strings.Contains(got.Body.String(), "the API answered 401") {
		t.Errorf("for the server's credential: %d %s", got.Code, got.Body)
	}
}

func TestLargeBodyAllocatesByTheObject(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs the short tests, empties pools at random")
	}
	const objects = 10_000
	op := post
	op.Body = &rest.Body{MediaType: "application/json"}
	call := serve(rest.Options{BaseURL: "https://api.example.test", Transport: replier{StatusCode: http.StatusNoContent}}, op)
	arguments := `{"body":[` + strings.Repeat(`{"id":12345,"name":"a name","price":1.5,"open":true},`, objects) + `{}]}`
	allocations := testing.AllocsPerRun(1, func() {
		mcptest.Contains(t, "the result", call(arguments).Body.String(), "204 No Content")
	})
	if allocations > 5*objects {
		t.Errorf("%.0f allocations for %d objects", allocations, objects)
	}
}
