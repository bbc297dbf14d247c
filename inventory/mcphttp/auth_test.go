package mcphttp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/mcphttp"
)

var (
	everything = inventory.Config{Toolsets: []string{"notes,admin"}}
	metadata   = &oauthex.ProtectedResourceMetadata{Resource: "https://mcp.example/mcp", AuthorizationServers: []string{"https://login.example"}}
)

const metadataURL = "https://mcp.example/.well-known/oauth-protected-resource/mcp"

func challengeOf(r response) string {
	return fmt.Sprint(r.Code, " ", r.Header().Get("WWW-Authenticate"))
}

func TestVerifiedScopes(t *testing.T) {
	everyWay(t, mcphttp.Options{Auth: verified, Metadata: metadata}, func(t *testing.T, version string, opts mcphttp.Options) {
		s := newSite(everything, opts)
		mcptest.Equal(t, "no token", challengeOf(list(version).Send(s)), `401 Bearer scope="audit catalog notes:write", resource_metadata="`+metadataURL+`"`)
		mcptest.Equal(t, "a bad token", challengeOf(list(version).At("/readonly").With("Authorization: Bearer forged").Send(s)),
			`401 Bearer error="invalid_token", scope="audit catalog notes:read", resource_metadata="`+metadataURL+`/readonly"`)

		const reader = "Authorization: Bearer notes:read,openid,offline_access"
		mcptest.Equal(t, "a reader's list", list(version).With(reader).Send(s).String(), "echo locate read_note search")
		mcptest.Equal(t, "through the hierarchy", call(version, "wipe", "{}").With("Authorization: Bearer admin").Send(s).String(), "wiped")
		s.store.TakeRuns()

		for name, c := range map[string]struct {
			request          request
			scopes, refusing string
		}{
			"one scope for two groups": {call(version, "wipe", "{}"), "admin notes:read openid", `tool "wipe" needs scopes that the token lacks: admin`},
			"an alias":                 {call(version, "save_note", "{}"), "notes:read notes:write openid", `tool "write_note" needs scopes that the token lacks: notes:write`},
			"nothing is public":        {call(version, "browse", "{}"), "catalog notes:read openid", `tool "browse" needs scopes that the token lacks: catalog`},
			"a resource":               {rpc(version, "resources/read", "docs://secret", `"uri":"docs://secret"`), "audit notes:read openid", `resource "secret" needs scopes that the token lacks: audit`},
		} {
			answer := c.request.With(reader).Send(s)
			mcptest.Equal(t, name, challengeOf(answer), `403 Bearer error="insufficient_scope", scope="`+c.scopes+`", resource_metadata="`+metadataURL+`"`)
			mcptest.Equal(t, name, answer.String(), "refused: "+c.refusing)
		}
		mcptest.Equal(t, "what the view hides needs no scopes", call(version, "wipe", "{}").At("/readonly").With(reader).Send(s).String(), `refused: unknown tool "wipe"`)
		mcptest.Equal(t, "runs", fmt.Sprint(s.store.TakeRuns()), "[]")
	})
}

func TestABatchGetsNoChallenge(t *testing.T) {
	s := newSite(everything, mcphttp.Options{Auth: verified})
	r := call("2025-03-26", "write_note", "{}").With("Authorization: Bearer notes:read")
	r.Body = "[" + r.Body + "]"
	answer := r.Send(s)
	mcptest.Equal(t, "status", challengeOf(answer), "200 ")
	mcptest.Contains(t, "answer", answer.String(), "needs scopes")
}

func TestScopeChallenge(t *testing.T) {
	everyWay(t, mcphttp.Options{Auth: verified, ScopeChallenge: true}, func(t *testing.T, version string, opts mcphttp.Options) {
		s := newSite(inventory.Config{}, opts)
		mcptest.Equal(t, "list", list(version).With("Authorization: Bearer none").Send(s).String(), defaultTools)
		mcptest.Equal(t, "call", challengeOf(call(version, "read_note", "{}").With(`Authorization: Bearer a"b`).Send(s)), `403 Bearer error="insufficient_scope", scope="ab notes:read"`)

		// A token that cannot be upgraded is filtered all the same.
		opts.Auth = granted
		s = newSite(inventory.Config{}, opts)
		mcptest.Equal(t, "a fixed token's list", list(version).With("X-Scopes: none").Send(s).String(), "browse echo search")
		mcptest.Equal(t, "unknown scopes", list(version).Send(s).String(), defaultTools)
		answer := call(version, "read_note", "{}").With("X-Scopes: none").Send(s)
		mcptest.Equal(t, "its call", answer.Header().Get("WWW-Authenticate")+answer.String(), `refused: tool "read_note" needs scopes that the token lacks: notes:read`)
	})
}

func TestMetadata(t *testing.T) {
	s := newSite(inventory.Config{Toolsets: []string{"notes"}, ReadOnly: true}, mcphttp.Options{Auth: verified, Metadata: metadata})
	get := func(path string) string {
		w := httptest.NewRecorder()
		r := httptest.NewRequest(http.MethodGet, "/.well-known/oauth-protected-resource"+path, nil)
		r.Header.Set("Origin", "https://any.example")
		s.ServeHTTP(w, r)
		return strings.TrimSpace(w.Body.String())
	}
	const rest = `","authorization_servers":["https://login.example"],"scopes_supported":["catalog","notes:read"]}`
	mcptest.Equal(t, "the resource's", get("/mcp"), `{"resource":"https://mcp.example/mcp`+rest)
	mcptest.Equal(t, "the fallback", get(""), `{"resource":"https://mcp.example/mcp`+rest)
	mcptest.Equal(t, "a route's", get("/mcp/x/notes"), `{"resource":"https://mcp.example/mcp/x/notes`+rest)
	for _, path := range []string{"/other", "/mcpreadonly", "/readonly"} {
		if got := get(path); strings.Contains(got, "resource") {
			t.Errorf("%s: %s", path, got)
		}
	}
}
