package mcphttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/tooldefs"
)

func Example() {
	inv, err := generated.NewBuilder().Build()
	if err != nil {
		log.Fatal(err)
	}
	gh, err := tooldefs.NewGitHub("https://github.example/api/v3", nil)
	if err != nil {
		log.Fatal(err)
	}
	// A real verifier checks the token's signature and audience, or asks its issuer.
	verify := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{Scopes: []string{"gist"}, Expiration: time.Now().Add(time.Hour)}, nil
	}
	handler, err := mcphttp.NewHandler(inv, generated.Deps{GitHub: gh}, mcphttp.Options{
		Auth:     mcphttp.Bearer(verify, nil),
		Metadata: &oauthex.ProtectedResourceMetadata{Resource: "https://mcp.example/mcp", AuthorizationServers: []string{"https://login.example"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", handler)
	mux.Handle("/mcp/", handler)
	mux.Handle("/.well-known/", handler)

	r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_teams"}}`))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Authorization", "Bearer token")
	w := httptest.NewRecorder()
	mux.ServeHTTP(w, r)
	fmt.Println(w.Code, w.Header().Get("WWW-Authenticate"))
	// Output:
	// 403 Bearer error="insufficient_scope", scope="gist read:org", resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp"
}
