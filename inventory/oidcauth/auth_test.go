package oidcauth_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/oidcauth"
)

func TestGoodTokens(t *testing.T) {
	r := newRig(t, oidcauth.Options{Audiences: []string{"api://notes"}})
	rsaKey := jose.JSONWebKey{KeyID: "rsa", Key: mcptest.Must(rsa.GenerateKey(rand.Reader, 2048))}
	edKey := jose.JSONWebKey{KeyID: "ed", Key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}
	r.publish(r.key, rsaKey, edKey)
	for name, token := range map[string]string{
		"plain":               sign(r.key, nil),
		"RSA":                 signAs(jose.SigningKey{Algorithm: jose.RS256, Key: rsaKey}, "at+jwt", nil),
		"Ed25519":             signAs(jose.SigningKey{Algorithm: jose.EdDSA, Key: edKey}, "application/AT+JWT", nil),
		"no key ID":           sign(jose.JSONWebKey{Key: r.key.Key}, nil),
		"several audiences":   sign(r.key, object{"aud": []string{"other", resourceURL}}),
		"a listed audience":   sign(r.key, object{"aud": "api://notes"}),
		"a clock that is off": sign(r.key, object{"nbf": time.Now().Add(20 * time.Second).Unix()}),
		"a nonce and scopes":  sign(r.key, object{"nonce": "n", "scp": "a"}),
		"a client's":          sign(r.key, object{"sub": nil, "client_id": "user-1"}),
	} {
		if equal(t, name, r.status(token), http.StatusOK); !t.Failed() {
			equal(t, name, r.caller.UserID, "user-1")
		}
	}
}

func TestALoginInsideOtherMiddleware(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	r.handler = r.login.Middleware(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	equal(t, "the resource's token", r.status(sign(r.key, nil)), http.StatusOK)
	equal(t, "a route's token", r.status(sign(r.key, object{"aud": resourceURL + "/readonly"})), http.StatusUnauthorized)
}

func TestBadTokens(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	encode := base64.RawURLEncoding.EncodeToString
	good := strings.Split(sign(r.key, nil), ".")
	publicKey := mcptest.Must(x509.MarshalPKIXPublicKey(r.key.Public().Key))
	es256 := jose.SigningKey{Algorithm: jose.ES256, Key: r.key}
	for name, token := range map[string]string{
		"opaque":              "abc",
		"too long":            sign(r.key, object{"padding": strings.Repeat("x", 32<<10)}),
		"unsigned":            encode([]byte(`{"alg":"none"}`)) + "." + good[1] + ".",
		"symmetric":           signAs(jose.SigningKey{Algorithm: jose.HS256, Key: jose.JSONWebKey{KeyID: "first", Key: publicKey}}, "JWT", nil),
		"changed":             good[0] + "." + encode(payload(object{"scope": "admin"})) + "." + good[2],
		"another key":         sign(newKey("first"), nil),
		"an unknown key":      sign(newKey("other"), nil),
		"another issuer":      sign(r.key, object{"iss": issuerURL + "/other"}),
		"no issuer":           sign(r.key, object{"iss": nil}),
		"another audience":    sign(r.key, object{"aud": "https://other.example/mcp"}),
		"a longer audience":   sign(r.key, object{"aud": resourceURL + "2"}),
		"an empty audience":   sign(r.key, object{"aud": ""}),
		"no audience":         sign(r.key, object{"aud": nil}),
		"expired":             sign(r.key, object{"exp": time.Now().Add(-time.Second).Unix()}),
		"no expiry":           sign(r.key, object{"exp": nil}),
		"not valid yet":       sign(r.key, object{"nbf": time.Now().Add(2 * time.Minute).Unix()}),
		"no subject":          sign(r.key, object{"sub": nil}),
		"an ID token":         sign(r.key, object{"nonce": "n"}),
		"one with a hash":     sign(r.key, object{"at_hash": "h", "scope": "openid"}),
		"Cognito's ID token":  sign(r.key, object{"token_use": "id"}),
		"Keycloak's ID token": sign(r.key, object{"typ": "ID"}),
		"a logout token":      signAs(es256, "logout+jwt", nil),
		"an unmarked one":     sign(r.key, object{"events": object{}}),
		"bound to a DPoP key": signAs(es256, "at+jwt", object{"cnf": object{"jkt": "k"}}),
	} {
		for range 2 {
			status, header, body := r.send(listRequest("/mcp", token))
			equal(t, name, status, http.StatusUnauthorized)
			mcptest.Contains(t, name, header.Get("WWW-Authenticate"), `error="invalid_token"`)
			mcptest.Contains(t, name, header.Get("WWW-Authenticate"), `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp"`)
			if strings.Contains(body, "oidc") {
				t.Errorf("%s: the caller is told %s", name, body)
			}
		}
	}
}

func TestTokenIsGoodOnItsRouteAndNowhereWider(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	for audience, want := range map[string]string{
		"":                  "200 200 200 200",
		"/readonly":         "401 200 401 200",
		"/x/notes/readonly": "401 401 401 200",
	} {
		token := sign(r.key, object{"aud": resourceURL + audience})
		for range 2 { // the second time it is remembered
			var got []string
			for _, path := range []string{"/mcp", "/mcp/readonly", "/mcp/x/notes", "/mcp/x/notes/readonly"} {
				status, _, _ := r.send(listRequest(path, token))
				got = append(got, fmt.Sprint(status))
			}
			equal(t, "a token for "+resourceURL+audience, strings.Join(got, " "), want)
		}
	}
}

func TestScopes(t *testing.T) {
	r := newRig(t, oidcauth.Options{ScopesByClaim: map[string]map[string][]string{
		"groups":                      {"Site Reliability": {"a", "b"}},
		"realm_access.roles":          {"admin": {"c"}},
		"https://app.example/x.roles": {"admin": {"d"}},
	}})
	for _, c := range []struct {
		claims object
		want   string
	}{
		{nil, "[]"},
		{object{"scope": " b  a"}, "[a b]"},
		{object{"scope": []any{"b", 1, "a"}}, "[a b]"},
		{object{"scp": "a b"}, "[a b]"},
		{object{"scp": []string{"a"}, "scope": "b a"}, "[a b]"},
		{object{"scope": true}, "[]"},
		{object{"groups": []string{"other", "Site Reliability"}, "scope": "z"}, "[a b z]"},
		{object{"groups": "Site Reliability"}, "[a b]"},
		{object{"groups": []string{"admin"}, "roles": []string{"admin"}}, "[]"},
		{object{"realm_access": object{"roles": []string{"admin"}}}, "[c]"},
		{object{"https://app.example/x": object{"roles": "admin"}}, "[d]"},
	} {
		equal(t, "status", r.status(sign(r.key, c.claims)), http.StatusOK)
		equal(t, fmt.Sprint(c.claims), fmt.Sprint(r.caller.Scopes), c.want)
	}
}

func TestScopesAreABoundary(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	_, _, none := r.send(listRequest("/mcp", sign(r.key, nil)))
	_, _, some := r.send(listRequest("/mcp", sign(r.key, object{"scope": "notes:read"})))
	if tool := `"read_note"`; strings.Contains(none, tool) || !strings.Contains(some, tool) {
		t.Errorf("with no scopes: %.200s\nwith notes:read: %.200s", none, some)
	}
}

func TestOneRequestCannotChangeTheNext(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	token := sign(r.key, object{"scope": "a", "email": "user-1@mail.example"})
	for range 3 { // from the second time on it is remembered
		r.caller = nil
		r.status(token)
		equal(t, "the caller", fmt.Sprint(r.caller.Scopes, " ", r.caller.Extra["email"]), "[a] user-1@mail.example")
		r.caller.Scopes[0], r.caller.Extra["email"] = "admin", "other"
	}
}

func TestMetadata(t *testing.T) {
	r := newRig(t, oidcauth.Options{})
	status, _, body := r.send(httptest.NewRequest(http.MethodGet, "https://mcp.example/.well-known/oauth-protected-resource/mcp/readonly", nil))
	equal(t, "status", status, http.StatusOK)
	mcptest.Contains(t, "metadata", body, `"resource":"https://mcp.example/mcp/readonly","authorization_servers":["https://login.example"]`)
}

func TestBadOptions(t *testing.T) {
	for _, c := range []struct {
		change func(*oidcauth.Options, *issuer)
		want   string
	}{
		{func(o *oidcauth.Options, _ *issuer) { o.Issuer = "" }, `the Issuer "" is not a URL`},
		{func(o *oidcauth.Options, _ *issuer) { o.Issuer = "http://login.example" }, "must use https"},
		{func(o *oidcauth.Options, _ *issuer) { o.Issuer += "/" }, `it calls itself "https://login.example"`},
		{func(o *oidcauth.Options, _ *issuer) { o.Resource = "" }, `the Resource "" is not the handler's URL`},
		{func(o *oidcauth.Options, _ *issuer) { o.Audiences = []string{""} }, "one of the Audiences is empty"},
		{func(o *oidcauth.Options, _ *issuer) { o.MaxTokens = -1 }, "MaxTokens"},
		{func(_ *oidcauth.Options, i *issuer) { i.keysURL = "http://login.example/keys" }, `its jwks_uri "http://login.example/keys" must use https`},
	} {
		i := &issuer{keysURL: issuerURL + "/keys"}
		opts := oidcauth.Options{Issuer: issuerURL, Resource: resourceURL, HTTPClient: &http.Client{Transport: i}}
		c.change(&opts, i)
		_, err := oidcauth.New(t.Context(), opts)
		mcptest.Contains(t, "the error", fmt.Sprint(err), c.want)
	}
}
