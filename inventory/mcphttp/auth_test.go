package mcphttp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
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

func TestAnAuthThatSetsNoGrantGivesNoScopes(t *testing.T) {
	company := mcphttp.AuthFunc(func(next http.Handler) http.Handler { return next })
	everyWay(t, mcphttp.Options{Auth: company}, func(t *testing.T, version string, opts mcphttp.Options) {
		var log mcptest.Log
		opts.Logger = log.Logger()
		s := newSite(inventory.Config{}, opts)
		mcptest.Equal(t, "list", list(version).Send(s).String(), "browse echo search")
		mcptest.Contains(t, "call", call(version, "write_note", "{}").Send(s).String(), "needs scopes")
		mcptest.Equal(t, "warnings", fmt.Sprint(strings.Count(log.String(), "has no scopes")), "1")

		opts.Auth = mcphttp.AuthFunc(mcphttp.NoAuth.Middleware)
		mcptest.Equal(t, "one that falls back on NoAuth", list(version).Send(newSite(inventory.Config{}, opts)).String(), defaultTools)
	})
}

func TestTheWellKnownMountServesOnlyMetadata(t *testing.T) {
	for _, opts := range []mcphttp.Options{{}, {Metadata: metadata}} {
		s, mux := newSite(everything, opts), http.NewServeMux()
		mux.Handle("/.well-known/", s)
		mux.Handle("/stripped/.well-known/", http.StripPrefix("/stripped/.well-known", s))
		for _, path := range []string{"/.well-known/", "/.well-known/x/admin", "/.well-known/oauth-protected-resource/mcp", "/%2Ewell-known/", "/stripped/.well-known/x/admin"} {
			if answer := call(oldProtocol, "wipe", "{}").At(path).Send(mux); answer.Code < http.StatusBadRequest {
				t.Errorf("%s: got %d %s", path, answer.Code, answer)
			}
		}
		mcptest.Equal(t, "runs", fmt.Sprint(s.store.TakeRuns()), "[]")
	}
}

func TestAFirstLoginAsksForTheLeast(t *testing.T) {
	asked := func(opts mcphttp.Options, path string, headers ...string) string {
		opts.Auth = verified
		opts.Metadata = cmp.Or(opts.Metadata, metadata)
		s := newSite(inventory.Config{OptionalToolsets: []string{"admin"}}, opts)
		_, scopes, _ := strings.Cut(challengeOf(list(newProtocol).At(path).With(headers...).Send(s)), `scope="`)
		scopes, _, _ = strings.Cut(scopes, `"`)

		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequest(http.MethodGet, metadataURL+strings.TrimSuffix(path, "/"), nil))
		var document oauthex.ProtectedResourceMetadata
		if err := json.Unmarshal(w.Body.Bytes(), &document); err != nil {
			t.Fatal(err)
		}
		if headers == nil {
			mcptest.Equal(t, "the metadata of "+path, strings.Join(document.ScopesSupported, " "), scopes)
		}
		return scopes
	}
	mcptest.Equal(t, "the default view", asked(mcphttp.Options{}, "/"), "catalog notes:write")
	mcptest.Equal(t, "read-only", asked(mcphttp.Options{}, "/readonly"), "catalog notes:read")
	mcptest.Equal(t, "read-only by header", asked(mcphttp.Options{}, "/", "X-MCP-Readonly: 1"), "catalog notes:read")
	mcptest.Equal(t, "a toolset", asked(mcphttp.Options{}, "/x/admin"), "audit notes:write")
	mcptest.Equal(t, "one that is off", asked(mcphttp.Options{}, "/x/ops"), "")
	mcptest.Equal(t, "with step-up", asked(mcphttp.Options{ScopeChallenge: true}, "/"), "catalog notes:read")

	own := *metadata
	own.ScopesSupported = []string{"openid", "admin"}
	mcptest.Equal(t, "the operator's own", asked(mcphttp.Options{Metadata: &own}, "/"), "openid admin")
	mcptest.Equal(t, "the operator's own, read-only", asked(mcphttp.Options{Metadata: &own}, "/readonly"), "openid catalog notes:read")
}

func TestARefusedTokenIsChallenged(t *testing.T) {
	everyWay(t, mcphttp.Options{Auth: verified, Metadata: metadata}, func(t *testing.T, version string, opts mcphttp.Options) {
		lab, refused := inventory.Config{Toolsets: []string{"lab"}}, call(version, "behave", `{"as":"unauthorized"}`).With("Authorization: Bearer admin")
		answer := refused.Send(newSite(lab, opts))
		mcptest.Equal(t, "the challenge", challengeOf(answer), `401 Bearer error="invalid_token", resource_metadata="`+metadataURL+`"`)
		mcptest.Equal(t, "the body", answer.String(), "refused: the token has expired or was revoked; get a new one")

		opts.Auth = mcphttp.NoAuth
		mcptest.Equal(t, "where nobody logs in", challengeOf(refused.Send(newSite(lab, opts))), "200 ")
	})
}

func TestEveryRefusalNamesTheMetadata(t *testing.T) {
	refusing := func(status int, challenge string) mcphttp.Auth {
		return mcphttp.AuthFunc(func(http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if challenge != "" {
					w.Header().Set("WWW-Authenticate", challenge)
				}
				w.WriteHeader(status)
			})
		})
	}
	for _, auth := range []mcphttp.Auth{refusing(401, ""), refusing(403, ""), refusing(403, `bearer error="insufficient_scope"`), refusing(401, `Basic realm="a"`)} {
		answer := list(oldProtocol).Send(newSite(inventory.Config{}, mcphttp.Options{Auth: auth, Metadata: metadata}))
		mcptest.Contains(t, "challenges", fmt.Sprint(answer.Header().Values("WWW-Authenticate")), `resource_metadata="`+metadataURL+`"`)
	}
	inv := mcptest.Must(generated.NewBuilder().Build())
	_, err := mcphttp.NewHandler(inv, generated.Deps{Store: &defs.Store{}}, mcphttp.Options{Auth: verified, Metadata: &oauthex.ProtectedResourceMetadata{Resource: metadata.Resource}})
	mcptest.Contains(t, "metadata without a server", fmt.Sprint(err), "names no authorization server")
}

func TestAVerifiersErrorStaysInTheLog(t *testing.T) {
	for cause, want := range map[error]string{
		auth.ErrInvalidToken:       "401 invalid token",
		auth.ErrOAuth:              "400 oauth error",
		mcphttp.ErrAuthUnavailable: "503 the token cannot be verified right now",
		io.EOF:                     "500 the token could not be verified",
	} {
		var log mcptest.Log
		failing := mcphttp.Bearer(func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
			return nil, fmt.Errorf("dial db.internal: %w", cause)
		}, nil)
		answer := list(oldProtocol).With("Authorization: Bearer catalog").Send(newSite(inventory.Config{}, mcphttp.Options{Auth: failing, Logger: log.Logger()}))
		mcptest.Equal(t, "answer", answer.String(), want)
		if answer.Code >= http.StatusInternalServerError {
			mcptest.Contains(t, "log", log.String(), "db.internal")
		}
	}
}

func TestATokenForARouteIsGoodNowhereWider(t *testing.T) {
	byAudience := mcphttp.Bearer(func(_ context.Context, audience string, r *http.Request) (*auth.TokenInfo, error) {
		if !mcphttp.AcceptsAudience(r, audience) {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
	}, nil)
	s := newSite(everything, mcphttp.Options{Auth: byAudience, Metadata: metadata})
	for audience, want := range map[string]string{
		"https://mcp.example/mcp":                "/ /readonly /x/notes /x/notes/readonly /x/admin /search",
		"https://MCP.example/mcp/search":         "/ /readonly /x/notes /x/notes/readonly /x/admin /search",
		"https://mcp.example/mcp/readonly":       "/readonly /x/notes/readonly",
		"https://mcp.example/mcp/x/notes":        "/x/notes /x/notes/readonly",
		"https://mcp.example":                    "",
		"https://mcp.example/mcpreadonly":        "",
		"https://mcp.example.other.example/mcp":  "",
		"https://mcp.example/mcp/readonly/../..": "",
	} {
		var good []string
		for path := range strings.FieldsSeq("/ /readonly /x/notes /x/notes/readonly /x/admin /search") {
			if list(oldProtocol).At(path).With("Authorization: Bearer "+audience).Send(s).Code == http.StatusOK {
				good = append(good, path)
			}
		}
		mcptest.Equal(t, audience, strings.Join(good, " "), want)
	}
}

func TestSearchModeByRequest(t *testing.T) {
	everyWay(t, mcphttp.Options{Auth: verified}, func(t *testing.T, version string, opts mcphttp.Options) {
		const reader = "Authorization: Bearer notes:read"
		s := newSite(everything, opts)
		mcptest.Equal(t, "by path", list(version).At("/x/notes/readonly/search").With(reader).Send(s).String(), "call_read_tool search_tools")
		mcptest.Equal(t, "by header", list(version).With("Authorization: Bearer admin", "X-MCP-Search: on").Send(s).String(),
			"call_destructive_tool call_read_tool call_write_tool search_tools")
		write := call(version, "call_write_tool", `{"name":"write_note"}`).With(reader)
		mcptest.Equal(t, "too few scopes", challengeOf(write.At("/search").Send(s)), `403 Bearer error="insufficient_scope", scope="notes:read notes:write"`)
		mcptest.Equal(t, "outside that mode", write.Send(s).String(), `refused: unknown tool "call_write_tool"`)
	})
}

func TestSearchModePassesByNoRuleOfTheProgram(t *testing.T) {
	noWiping := func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if sent, ok := req.(*mcp.CallToolRequest); ok && sent.Params.Name == "wipe" {
				return nil, errors.New("not today")
			}
			return next(ctx, method, req)
		}
	}
	s := newSite(everything, mcphttp.Options{SDKMiddleware: []mcp.Middleware{noWiping}})
	mcptest.Equal(t, "a rule by name", call(newProtocol, "call_destructive_tool", `{"name":"wipe"}`).At("/search").Send(s).String(), "refused: not today")
	locate := call(newProtocol, "call_read_tool", `{"name":"locate","arguments":{"region":"eu"}}`).At("/search")
	mcptest.Equal(t, "no header", locate.Send(s).String(), "eu")
	mcptest.Contains(t, "a header that lies", locate.With("Mcp-Param-Region: us").Send(s).String(), "refused: header mismatch")
}

func TestATokenHasOneRateHoweverItIsSpelt(t *testing.T) {
	s := siteOf(generated.NewBuilder().WithLimits(inventory.Limits{Rate: 0.001}), mcphttp.Options{Auth: verified})
	browse := call(newProtocol, "browse", "{}")
	mcptest.Equal(t, "the first", browse.With("Authorization: Bearer catalog").Send(s).String(), "browsed")
	mcptest.Contains(t, "the same", browse.With("Authorization: bearer  catalog").Send(s).String(), "rate limit exceeded")
	mcptest.Equal(t, "another", browse.With("Authorization: Bearer catalog,audit").Send(s).String(), "browsed")
}
