package githubauth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory"
)

func TestWhichTokensAreLookedUp(t *testing.T) {
	for _, tt := range []struct{ token, plain, challenge string }{
		{"ghp_a", "[repo]", "[repo]"},
		{oldClassic, "[repo]", "[repo]"},
		{"gho_a", "unfiltered", "[repo] upgradable"},
		{"github_pat_a", "unfiltered", "unfiltered"},
		{"ghu_a", "unfiltered", "unfiltered"},
		{"ghs_a", "unfiltered", "unfiltered"},
	} {
		r := newRig(t, Options{}, scopes("repo"))
		lookupsFor := map[bool]int64{true: 0, false: 1}
		r.expect(tt.token, tt.plain, lookupsFor[tt.plain == "unfiltered"])
		if got := view(serve(t.Context(), r.ChallengeMiddleware, tt.token)); got != tt.challenge {
			t.Errorf("%s in challenge mode: got %s, want %s", tt.token, got, tt.challenge)
		}
		// What challenge mode cached must not change the plain view.
		r.expect(tt.token, tt.plain, lookupsFor[tt.challenge == "unfiltered"])
	}
}

func TestUnauthorized(t *testing.T) {
	const invalid = `Bearer realm="GitHub", error="invalid_token", error_description="`
	for _, tt := range []struct {
		lines     []string
		challenge string
		lookups   int64
	}{
		{nil, `Bearer realm="GitHub"`, 0},
		{[]string{"Bearer "}, `Bearer realm="GitHub"`, 0},
		{[]string{"Bearer hidden"}, invalid + ErrUnknownToken.Error() + `"`, 0},
		{[]string{"Bearer ghp_hidden", "Bearer ghp_b"}, invalid + ErrUnknownToken.Error() + `"`, 0},
		{[]string{"Bearer ghp_hidden"}, invalid + ErrRefusedToken.Error() + `"`, 1},
	} {
		r := newRig(t, Options{}, status(http.StatusUnauthorized))
		rec := serve(t.Context(), r.Middleware, tt.lines...)
		if got := rec.Header().Get("WWW-Authenticate"); rec.Code != http.StatusUnauthorized || got != tt.challenge {
			t.Errorf("%q: got %d %s, want 401 %s", tt.lines, rec.Code, got, tt.challenge)
		}
		if got := r.lookups.Load(); got != tt.lookups {
			t.Errorf("%q: %d lookups, want %d", tt.lines, got, tt.lookups)
		}
		if text := rec.Body.String() + r.log.String(); strings.Contains(text, "hidden") {
			t.Errorf("%q: the token leaked: %s", tt.lines, text)
		}
	}
}

func TestAuthenticate(t *testing.T) {
	r := newRig(t, Options{}, scopes("gist"))
	ctx, err := r.Authenticate(t.Context(), " ghp_a\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if token, _ := TokenFrom(ctx); token.Secret() != "ghp_a" {
		t.Errorf("token = %q, want ghp_a", token.Secret())
	}
	if grant := inventory.GrantFrom(ctx); grant == nil || !slices.Equal(grant.Scopes, []string{"gist"}) {
		t.Errorf("grant = %v, want gist", grant)
	}

	r.answer = status(http.StatusBadGateway)
	if ctx, err := r.Authenticate(t.Context(), "ghp_b"); err != nil || inventory.GrantFrom(ctx) != nil {
		t.Errorf("with GitHub down: got error %v, want a context with no grant", err)
	}

	r.answer = status(http.StatusUnauthorized)
	for text, want := range map[string]error{"\n": ErrNoToken, "password": ErrUnknownToken, "ghp_c": ErrRefusedToken} {
		if _, err := r.Authenticate(t.Context(), text); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

func TestNegativeOptions(t *testing.T) {
	for _, opts := range []Options{{Timeout: -1}, {TTL: -1}, {MaxTokens: -1}, {MaxLookups: -1}} {
		if _, err := New(opts); err == nil {
			t.Errorf("%+v: no error", opts)
		}
	}
}

// cachedRequest returns a function that serves a request whose token is in the cache.
func cachedRequest(tb testing.TB) func() {
	auth, err := New(Options{Host: "git.example.com", HTTPClient: &http.Client{Transport: scopes("repo, gist")}})
	if err != nil {
		tb.Fatal(err)
	}
	handler := auth.Middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, ok := TokenFrom(r.Context()); !ok || inventory.GrantFrom(r.Context()) == nil {
			tb.Error("the context lacks the token or its grant")
		}
	}))
	req, rec := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer ghp_"+strings.Repeat("x", 36))
	handler.ServeHTTP(rec, req)
	return func() { handler.ServeHTTP(rec, req) }
}

func TestCachedRequestAllocations(t *testing.T) {
	if got := testing.AllocsPerRun(100, cachedRequest(t)); got > 4 {
		t.Errorf("%v allocations, want at most 4", got)
	}
}

func BenchmarkCachedRequest(b *testing.B) {
	request := cachedRequest(b)
	b.ReportAllocs()
	for b.Loop() {
		request()
	}
}
