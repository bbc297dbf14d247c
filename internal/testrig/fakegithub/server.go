// Package fakegithub stands in for GitHub's REST API in tests and demos.
//
// It serves every endpoint that the reference catalog calls, under /api/v3, for
// one made-up repository: acme/widgets. Writes are answered as GitHub would
// answer them but change nothing, so calls work in any order and any number.
// It reports a token's scopes but does not enforce them, and it pages lists
// but does not filter them.
package fakegithub

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// APIPath is where the API is served, as on GitHub Enterprise Server.
const APIPath = "/api/v3"

const (
	// maxRecorded keeps a load test's memory flat.
	maxRecorded  = 1024
	maxBodyBytes = 8 << 20
)

// A Request is what the server received.
type Request struct {
	Method string
	URI    string // the path below [APIPath] and the query, escaped as they were sent
	Token  string
	Body   string
}

// A Server is an [http.Handler] that plays GitHub. It is safe for concurrent use.
type Server struct {
	routes http.Handler

	mu       sync.Mutex
	scopes   map[string][]string // by token
	requests []Request
}

// New returns a server that knows no token yet.
func New() *Server {
	return &Server{routes: routes(), scopes: map[string][]string{}}
}

// AddToken makes a token valid, or changes its scopes.
func (s *Server) AddToken(token string, scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes[token] = slices.Clone(scopes)
}

// Requests returns the last 1,024 requests, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Forget empties the record of requests.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}

// Login returns the login that GET /user gives for a token.
func Login(token string) string {
	sum := sha256.Sum256([]byte(token))
	return fmt.Sprintf("user-%x", sum[:8])
}

// ServeHTTP records a request, checks its token and answers it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	token := tokenOf(r)
	scopes, known := s.record(Request{
		Method: r.Method,
		URI:    strings.TrimPrefix(r.URL.RequestURI(), APIPath),
		Token:  token,
		Body:   string(bytes.TrimSpace(body)),
	})
	if !known {
		refuse(w, http.StatusUnauthorized, "Bad credentials")
		return
	}
	if hasScopes(token) {
		w.Header().Set("X-OAuth-Scopes", strings.Join(scopes, ", "))
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.routes.ServeHTTP(w, r)
}

// record notes a request, and returns what is known of its token.
func (s *Server) record(req Request) (scopes []string, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.requests) == maxRecorded {
		s.requests = s.requests[1:]
	}
	s.requests = append(s.requests, req)
	scopes, known = s.scopes[req.Token]
	return scopes, known
}

func tokenOf(r *http.Request) string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token
}

// hasScopes is false for the kinds of token that have permissions instead.
func hasScopes(token string) bool {
	return !slices.ContainsFunc([]string{"github_pat_", "ghu_", "ghs_"}, func(prefix string) bool {
		return strings.HasPrefix(token, prefix)
	})
}
