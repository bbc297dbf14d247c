package suite

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/invgen/invgen/inventory/githubauth"
)

// A github stands in on loopback for GitHub's scope lookups.
type github struct {
	auth *githubauth.Auth

	mu sync.Mutex
	// unasked holds the scopes of the tokens that have not been looked up yet.
	unasked map[string][]string
	issued  int
}

// newGitHub fails the benchmark if a token is looked up twice, which would put
// the lookup in the time.
func newGitHub(b *testing.B) *github {
	g := &github{unasked: map[string][]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		authorization := r.Header.Get("Authorization")
		scopes, ok := g.unasked[authorization]
		if !ok {
			b.Error("a token was looked up that is unknown or should have been cached")
		}
		delete(g.unasked, authorization)
		w.Header().Set("X-OAuth-Scopes", strings.Join(scopes, ", "))
	}))
	b.Cleanup(server.Close)

	var err error
	g.auth, err = githubauth.New(githubauth.Options{Host: server.URL, TTL: time.Hour})
	check(b, err)
	return g
}

// issue returns the Authorization header of a new classic token.
func (g *github) issue(scopes []string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.issued++
	authorization := fmt.Sprintf("Bearer ghp_%036d", g.issued)
	g.unasked[authorization] = scopes
	return authorization
}
