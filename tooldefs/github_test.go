package tooldefs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
	"github.com/invgen/invgen/inventory/githubauth"
)

func TestInvalidAPIRoot(t *testing.T) {
	for _, root := range []string{"", "api.example.com", "ftp://example.com", "https://", "https://a b"} {
		_, err := NewGitHub(root, nil)
		wantError(t, err, "the API root must be a URL")
	}
}

func TestEachCallUsesItsCallersToken(t *testing.T) {
	_, gh, fake := connectFake(t)
	var callers sync.WaitGroup
	for i := range 20 {
		token := fmt.Sprint("ghp_", i)
		fake.AddToken(token)
		ctx := as(t, token)
		callers.Go(func() {
			if me, err := gh.GetMe(ctx); err != nil || me.Login != fakegithub.Login(token) {
				t.Errorf("%s: got %s, %v; want %s", token, me.Login, err, fakegithub.Login(token))
			}
		})
	}
	callers.Wait()
}

func TestNothingIsSentWithoutATokenOrAfterCancellation(t *testing.T) {
	ctx, gh, fake := connectFake(t)
	if _, err := gh.CreateGist(t.Context(), CreateGistArgs{}); !errors.Is(err, githubauth.ErrNoToken) {
		t.Errorf("got %v, want ErrNoToken", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := gh.GetMe(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
	if got := received(fake); got != "" {
		t.Errorf("sent %s", got)
	}
}

func TestRedirects(t *testing.T) {
	fake := fakegithub.New()
	fake.AddToken(testToken)
	elsewhere := httptest.NewServer(fake)
	defer elsewhere.Close()
	const repos = fakegithub.APIPath + "/repos/acme/"
	mux := http.NewServeMux()
	mux.Handle("/", fake)
	mux.Handle(repos+"renamed", http.RedirectHandler(repos+"widgets", http.StatusMovedPermanently))
	mux.Handle(repos+"loop", http.RedirectHandler(repos+"loop", http.StatusFound))
	mux.Handle(repos+"away", http.RedirectHandler(elsewhere.URL+repos+"widgets", http.StatusTemporaryRedirect))
	ctx, gh := connect(t, mux)

	_, err := gh.GetRepository(ctx, RepoRef{Owner: "acme", Repo: "away"})
	wantError(t, err, "another origin")
	_, err = gh.GetRepository(ctx, RepoRef{Owner: "acme", Repo: "loop"})
	wantError(t, err, "too many redirects")
	renamed := RepoRef{Owner: "acme", Repo: "renamed"}
	_, err = gh.DeleteRepository(ctx, DeleteRepositoryArgs{RepoRef: renamed, Confirm: "acme/renamed"})
	wantError(t, err, "nothing was changed")
	if got := received(fake); got != "" {
		t.Errorf("followed a redirect to %s", got)
	}
	if repo, err := gh.GetRepository(ctx, renamed); err != nil || repo.FullName != "acme/widgets" {
		t.Errorf("a renamed repository: got %+v, %v", repo, err)
	}
}

func TestARedirectKeepsTheOwner(t *testing.T) {
	const api = fakegithub.APIPath
	var read []string
	mux := http.NewServeMux()
	for repo, target := range map[string]string{
		"renamed": "/repositories/1", "sold": "/repositories/2", "given": "/repos/other/given", "odd": "/user",
	} {
		mux.Handle(api+"/repos/acme/"+repo+"/branches", http.RedirectHandler(api+target+"/branches", http.StatusMovedPermanently))
	}
	for id, owner := range map[string]string{"1": "Acme", "2": "other"} {
		mux.HandleFunc(api+"/repositories/"+id, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"owner":{"login":%q}}`, owner) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		read = append(read, strings.TrimPrefix(r.URL.Path, api))
		fmt.Fprint(w, "[]")
	})
	ctx, gh := connect(t, mux)
	list := func(repo string) error {
		_, err := gh.ListBranches(ctx, RepoPageArgs{RepoRef: RepoRef{Owner: "acme", Repo: repo}})
		return err
	}
	wantError(t, list("sold"), `moved to the owner "other"`)
	wantError(t, list("given"), `moved to the owner "other"`)
	wantError(t, list("odd"), "leads to no repository")
	if err := list("renamed"); err != nil || strings.Join(read, " ") != "/repositories/1/branches" {
		t.Errorf("got %v, and read %q; want only the renamed repository's branches", err, read)
	}
}

func TestErrorsAreReadableAndStayWithTheirCaller(t *testing.T) {
	for _, tt := range []struct {
		code       int
		header     map[string]string
		body, want string
	}{
		{404, nil, `{"message":"Not Found"}`, "GitHub answered 404 Not Found; it does not exist, or this token may not see it"},
		{
			422, nil, `{"message":"Validation Failed","errors":[{"field":"title","code":"missing_field"},{"code":"custom","message":"No commits"}]}`,
			"GitHub answered 422 Unprocessable Entity: Validation Failed; title: missing_field; No commits",
		},
		{502, nil, "<html>", "GitHub answered 502 Bad Gateway"},
		{429, map[string]string{"Retry-After": "7"}, "", "GitHub answered 429 Too Many Requests; do not retry for 7 seconds"},
		{
			403, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "4102444800"}, "",
			"GitHub's rate limit is used up; do not retry before 2100-01-01T00:00:00Z",
		},
		{
			403, map[string]string{"Retry-After": "90"}, `{"documentation_url":"#secondary-rate-limits"}`,
			"GitHub is getting requests too fast; do not retry for 1m30s",
		},
		{200, nil, strings.Repeat(" ", maxResponseBytes+1), "GitHub's answer is over 16 MiB; ask for less"},
	} {
		ctx, gh := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+testToken {
				_, _ = io.WriteString(w, "{}")
				return
			}
			for name, value := range tt.header {
				w.Header().Set(name, value)
			}
			w.WriteHeader(tt.code)
			_, _ = io.WriteString(w, tt.body)
		}))
		if _, err := gh.GetMe(ctx); err == nil || err.Error() != tt.want {
			t.Errorf("got %v, want %s", err, tt.want)
		}
		if _, err := gh.GetMe(as(t, "ghp_other")); err != nil {
			t.Errorf("after %q another caller got %v", tt.want, err)
		}
	}
}

func TestTheClientsTimeoutEndsARequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	gh, err := NewGitHub(server.URL, &http.Client{Timeout: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	_, err = gh.GetMe(as(t, testToken))
	wantError(t, err, "calling GitHub")
}
