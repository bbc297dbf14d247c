package tooldefs

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
	"github.com/invgen/invgen/inventory/githubauth"
)

const testToken = "ghp_test"

var widgets = RepoRef{Owner: "acme", Repo: "widgets"}

// connect returns handlers that call api on loopback, and a context with testToken.
func connect(t *testing.T, api http.Handler) (context.Context, *GitHub) {
	t.Helper()
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	gh, err := NewGitHub(server.URL+fakegithub.APIPath, server.Client())
	if err != nil {
		t.Fatal(err)
	}
	return as(t, testToken), gh
}

func connectFake(t *testing.T) (context.Context, *GitHub, *fakegithub.Server) {
	t.Helper()
	fake := fakegithub.New()
	fake.AddToken(testToken)
	ctx, gh := connect(t, fake)
	return ctx, gh, fake
}

func as(t *testing.T, text string) context.Context {
	t.Helper()
	token, err := githubauth.ParseToken(text)
	if err != nil {
		t.Fatal(err)
	}
	return githubauth.ContextWithToken(t.Context(), token)
}

// received returns the fake's requests, one a line.
func received(fake *fakegithub.Server) string {
	return strings.Join(convert(fake.Requests(), func(r fakegithub.Request) string {
		return strings.TrimSpace(r.Method + " " + r.URI + " " + r.Body)
	}), "\n")
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
