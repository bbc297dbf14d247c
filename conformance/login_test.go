//go:build conformance

package conformance

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/internal/testrig/fakegithub"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/githubauth"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/inventory/oidcauth"
	"github.com/invgen/invgen/tooldefs"
)

// The reference catalog is served behind a company's login, and calls GitHub with the server's own token.
func TestLogin(t *testing.T) {
	inv, err := generated.NewBuilder().WithToolsets(generated.ToolsetAll).Build()
	if err != nil {
		t.Fatal(err)
	}
	var scopes []string
	for _, scope := range inv.Catalog().Scopes {
		scopes = append(scopes, scope.Name)
	}
	issuer := listen(t, "node", "provider.js", strings.Join(scopes, " "))

	mux := http.NewServeMux()
	resource := serve(t, mux) + "/mcp"
	login, err := oidcauth.New(t.Context(), oidcauth.Options{Issuer: issuer, Resource: resource})
	if err != nil {
		t.Fatal(err)
	}
	github, token := connectGitHub(t)
	var calls atomic.Int32
	asServer := func(next inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			if auth.TokenInfoFromContext(ctx).UserID == "user-1" {
				calls.Add(1)
			}
			return next(githubauth.ContextWithToken(ctx, token), call)
		}
	}
	handler, err := mcphttp.NewHandler(inv, generated.Deps{GitHub: github}, mcphttp.Options{
		Auth:           login,
		ScopeChallenge: true,
		ToolMiddleware: []inventory.ToolMiddleware{asServer},
	})
	if err != nil {
		t.Fatal(err)
	}
	mux.Handle("/.well-known/", handler)
	mux.Handle("/mcp", http.StripPrefix("/mcp", handler))
	mux.Handle("/mcp/", http.StripPrefix("/mcp", handler))

	for name, c := range clients {
		t.Run(name, func(t *testing.T) {
			runScript(t, "login.js", plan{client: c, URL: resource, Issuer: issuer})
			if got := calls.Swap(0); got != 4 {
				t.Errorf("%d calls ran as the user, want 4", got)
			}
		})
	}
}

func connectGitHub(t *testing.T) (*tooldefs.GitHub, githubauth.Token) {
	t.Helper()
	token, err := githubauth.ParseToken("ghs_server")
	if err != nil {
		t.Fatal(err)
	}
	fake := fakegithub.New()
	fake.AddToken(token.Secret())
	github, err := tooldefs.NewGitHub(serve(t, fake)+fakegithub.APIPath, nil)
	if err != nil {
		t.Fatal(err)
	}
	return github, token
}
