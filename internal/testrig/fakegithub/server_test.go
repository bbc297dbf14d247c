package fakegithub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

func send(s *Server, token, method, uri, body string) *httptest.ResponseRecorder {
	req, rec := httptest.NewRequest(method, APIPath+uri, strings.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer "+token)
	s.ServeHTTP(rec, req)
	return rec
}

func TestScopesHeader(t *testing.T) {
	s := New()
	s.AddToken("ghp_two", "repo", "gist")
	s.AddToken("ghp_none")
	s.AddToken("github_pat_a")
	for _, tt := range []struct {
		token string
		code  int
		lines []string
	}{
		{"ghp_two", 200, []string{"repo, gist"}},
		{"ghp_none", 200, []string{""}},
		{"github_pat_a", 200, nil},
		{"ghp_unknown", 401, nil},
	} {
		for _, root := range []string{"", "/"} {
			rec := send(s, tt.token, http.MethodHead, root, "")
			if got := rec.Header().Values("X-OAuth-Scopes"); rec.Code != tt.code || !slices.Equal(got, tt.lines) {
				t.Errorf("%s at %q: got %d %q, want %d %q", tt.token, root, rec.Code, got, tt.code, tt.lines)
			}
		}
	}
}

func TestPaging(t *testing.T) {
	s := New()
	s.AddToken("ghp_a")
	link := func(page int, rel string) string {
		return fmt.Sprintf("<http://example.com/api/v3/user/repos?page=%d&per_page=2>; rel=%q", page, rel)
	}
	for _, tt := range []struct {
		query, links string
		items        int
	}{
		{"", "", 3},
		{"?per_page=2", link(2, "next") + ", " + link(2, "last"), 2},
		{"?per_page=2&page=2", link(1, "prev") + ", " + link(1, "first"), 1},
		{"?per_page=2&page=9", link(8, "prev") + ", " + link(1, "first"), 0},
	} {
		rec := send(s, "ghp_a", http.MethodGet, "/user/repos"+tt.query, "")
		if links, items := rec.Header().Get("Link"), strings.Count(rec.Body.String(), "full_name"); links != tt.links || items != tt.items {
			t.Errorf("%q: got %d items and %s, want %d and %s", tt.query, items, links, tt.items, tt.links)
		}
	}
}

func TestRefusals(t *testing.T) {
	s := New()
	s.AddToken("ghp_a")
	for _, tt := range []struct {
		method, uri, body string
		code              int
		want              string
	}{
		{"GET", "/repos/acme/nothing", "", 404, `"message":"Not Found"`},
		{"GET", "/repos/acme/widgets/issues/99/comments", "", 404, `"status":"404"`},
		{"POST", "/repos/acme/widgets/issues", "{", 400, "Problems parsing JSON"},
		{"POST", "/repos/acme/widgets/issues", "{}", 422, `"errors":[{"code":"missing_field","field":"title"}]`},
		{"GET", "/search/code", "", 422, `"field":"q"`},
	} {
		if rec := send(s, "ghp_a", tt.method, tt.uri, tt.body); rec.Code != tt.code || !strings.Contains(rec.Body.String(), tt.want) {
			t.Errorf("%s %s: got %d %s, want %d with %s", tt.method, tt.uri, rec.Code, rec.Body, tt.code, tt.want)
		}
	}
}

func TestConcurrentCallersAndTheBoundedRecord(t *testing.T) {
	s := New()
	var callers sync.WaitGroup
	for i := range maxRecorded + 10 {
		callers.Go(func() {
			token := fmt.Sprint("ghp_", i)
			s.AddToken(token)
			if got := send(s, token, http.MethodGet, "/user", "").Body.String(); !strings.Contains(got, Login(token)) || strings.Contains(got, Login(token+"x")) {
				t.Errorf("%s is %s, want %s", token, got, Login(token))
			}
		})
	}
	callers.Wait()
	send(s, "ghp_0", http.MethodPost, "/gists?a=%23", "{}\n")
	got, want := s.Requests(), Request{Method: "POST", URI: "/gists?a=%23", Token: "ghp_0", Body: "{}"}
	if len(got) != maxRecorded || got[len(got)-1] != want {
		t.Errorf("got %d requests ending in %v, want %d ending in %v", len(got), got[len(got)-1], maxRecorded, want)
	}
}
