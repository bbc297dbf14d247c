package githubauth

import (
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
)

func TestLookupRequest(t *testing.T) {
	r := newRig(t, Options{}, func(req *http.Request) (*http.Response, error) {
		got := req.Method + " " + req.URL.String() + " " + req.Header.Get("Authorization")
		if want := "HEAD https://git.example.com/api/v3/ Bearer ghp_a"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		return scopes("repo")(req)
	})
	r.expect("ghp_a", "[repo]", 1)
}

func TestScopeHeader(t *testing.T) {
	const name = "X-OAuth-Scopes"
	for want, answer := range map[string]answer{
		"[repo read:org]":      scopes("repo, read:org"),
		"[gist user]":          scopes(" gist,,user , "),
		"[repo gist workflow]": status(http.StatusOK, name, "repo", name, "", name, "gist, workflow"),
		"[]":                   scopes(""),
		"unfiltered":           status(http.StatusOK),
	} {
		r := newRig(t, Options{}, answer)
		r.expect("ghp_a", want, 1)
		r.expect("ghp_a", want, 1)
		if r.log.Len() > 0 {
			t.Errorf("%s: logged %s", want, &r.log)
		}
	}
}

func TestRedirects(t *testing.T) {
	for _, tt := range []struct {
		location, want string
		lookups        int64
	}{
		{"/moved", "[repo]", 2},
		{"https://other.example.com/moved", "unfiltered", 1},
		{"https://sub.git.example.com/moved", "unfiltered", 1},
		{"https://git.example.com:8443/moved", "unfiltered", 1},
		{"http://git.example.com/moved", "unfiltered", 1},
		{"https://other.example.com/moved?echo=ghp_hidden", "unfiltered", 1},
		{"/api/v3/", "unfiltered", 1 + maxRedirects},
	} {
		t.Run(tt.location, func(t *testing.T) {
			r := newRig(t, Options{}, func(req *http.Request) (*http.Response, error) {
				if req.URL.Path == "/moved" {
					return scopes("repo")(req)
				}
				return status(http.StatusFound, "Location", tt.location)(req)
			})
			r.expect("ghp_hidden", tt.want, tt.lookups)
			if strings.Contains(r.log.String(), "hidden") {
				t.Errorf("the token leaked: %s", &r.log)
			}
		})
	}
}

func TestCallersShareNoCookies(t *testing.T) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	client := &http.Client{Jar: jar, Transport: answer(func(req *http.Request) (*http.Response, error) {
		if cookie := req.Header.Get("Cookie"); cookie != "" {
			t.Errorf("a lookup carried the cookie %s", cookie)
		}
		return status(http.StatusOK, "Set-Cookie", "user=a")(req)
	})}
	auth, err := New(Options{Host: "git.example.com", HTTPClient: client})
	if err != nil {
		t.Fatal(err)
	}
	serve(t.Context(), auth.Middleware, "ghp_a")
	serve(t.Context(), auth.Middleware, "ghp_b")
	if client.Jar == nil || client.CheckRedirect != nil {
		t.Error("New changed the caller's client")
	}
}
