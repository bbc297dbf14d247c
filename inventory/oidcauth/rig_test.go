package oidcauth_test

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
	"github.com/invgen/invgen/inventory/oidcauth"
)

const (
	issuerURL   = "https://login.example"
	resourceURL = "https://mcp.example/mcp"
)

type object = map[string]any

// An issuer answers in process, so that a test can run on a fake clock.
type issuer struct {
	mu                 sync.Mutex
	keys               []any
	keysURL            string
	name, metadataPath string // by default issuerURL, and that of OpenID Connect
	scopes             []string
	answer             func(http.ResponseWriter, *http.Request) // in place of the keys
	fetches            int
}

func newKey(id string) jose.JSONWebKey {
	return jose.JSONWebKey{KeyID: id, Key: mcptest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
}

func (i *issuer) publish(keys ...jose.JSONWebKey) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.answer, i.keys = nil, []any{object{"kty": "unheard-of"}}
	for _, key := range keys {
		i.keys = append(i.keys, key.Public())
	}
}

func (i *issuer) fail(answer http.HandlerFunc) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.answer = answer
}

func (i *issuer) fetched() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.fetches
}

func (i *issuer) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.URL.Path == cmp.Or(i.metadataPath, "/.well-known/openid-configuration") {
		_ = json.NewEncoder(w).Encode(object{"issuer": cmp.Or(i.name, issuerURL), "jwks_uri": i.keysURL, "scopes_supported": i.scopes})
		return w.Result(), nil
	}
	if r.URL.Path != "/keys" {
		http.NotFound(w, r)
		return w.Result(), nil
	}
	i.mu.Lock()
	i.fetches++
	answer, keys := i.answer, i.keys
	i.mu.Unlock()
	if answer != nil {
		answer(w, r)
	} else {
		_ = json.NewEncoder(w).Encode(object{"keys": keys})
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

// A rig is a handler behind an issuer with one key.
type rig struct {
	*issuer
	key     jose.JSONWebKey
	login   *oidcauth.Auth
	handler http.Handler
	caller  *auth.TokenInfo // of the last request that got in
}

// noteCaller is an observer, which sees what the Auth has put in the context.
func (r *rig) noteCaller(ctx context.Context, _ *inventory.Message) (context.Context, func(inventory.Outcome)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.caller = cmp.Or(auth.TokenInfoFromContext(ctx), r.caller)
	return ctx, nil
}

func newRig(t testing.TB, opts oidcauth.Options) *rig {
	r := &rig{issuer: &issuer{keysURL: issuerURL + "/keys"}, key: newKey("first")}
	r.publish(r.key)
	opts.Issuer, opts.Resource, opts.HTTPClient = issuerURL, resourceURL, &http.Client{Transport: r.issuer}
	opts.Logger = slog.New(slog.DiscardHandler)
	r.login = mcptest.Must(oidcauth.New(t.Context(), opts))
	inv := mcptest.Must(generated.NewBuilder().WithLogger(opts.Logger).WithObserver(r.noteCaller).Build())
	handler := mcptest.Must(mcphttp.NewHandler(inv, generated.Deps{Store: &defs.Store{}}, mcphttp.Options{Auth: r.login}))
	mux := http.NewServeMux()
	mux.Handle("/.well-known/", handler)
	mux.Handle("/mcp", http.StripPrefix("/mcp", handler))
	mux.Handle("/mcp/", http.StripPrefix("/mcp", handler))
	r.handler = mux
	return r
}

// payload returns good claims with some changed. A nil one is left out.
func payload(changes object) []byte {
	claims := object{"iss": issuerURL, "aud": resourceURL, "sub": "user-1", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return mcptest.Must(json.Marshal(claims))
}

func signAs(key jose.SigningKey, mediaType jose.ContentType, changes object) string {
	signer := mcptest.Must(jose.NewSigner(key, new(jose.SignerOptions).WithType(mediaType)))
	return mcptest.Must(mcptest.Must(signer.Sign(payload(changes))).CompactSerialize())
}

func sign(key jose.JSONWebKey, changes object) string {
	return signAs(jose.SigningKey{Algorithm: jose.ES256, Key: key}, "JWT", changes)
}

func listRequest(path, token string) *http.Request {
	req := httptest.NewRequest(http.MethodPost, "https://mcp.example"+path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	req.Header.Set("Authorization", "Bearer "+token)
	return req
}

func (r *rig) send(req *http.Request) (status int, header http.Header, body string) {
	w := httptest.NewRecorder()
	r.handler.ServeHTTP(w, req)
	return w.Code, w.Header(), string(mcptest.Must(io.ReadAll(w.Body)))
}

func (r *rig) status(token string) int {
	status, _, _ := r.send(listRequest("/mcp", token))
	return status
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
