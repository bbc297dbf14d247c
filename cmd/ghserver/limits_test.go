package main

import (
	"net/http"
	"testing"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
)

func TestRateAndResultCap(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		session := start(gh.issue("ghp_repo", "repo"), "--rate=0.0001", "--burst=2", "--max-result-bytes=10")
		for range 2 {
			wantText(t, mustFail(t, session, example("list_issues")), "did run", "at most 10")
		}
		gh.Forget()
		wantText(t, mustFail(t, session, example("list_issues")), "rate limit exceeded")
		if sent := gh.Requests(); len(sent) > 0 {
			t.Errorf("GitHub got %v", sent)
		}
	})
}

func TestEachTokenHasItsOwnRate(t *testing.T) {
	gh := newGitHub(t)
	url := gh.serveHTTP(t, nil, "--rate=0.0001").url
	for _, token := range []string{gh.issue("ghp_first"), gh.issue("github_pat_second"), gh.issue("gho_third")} {
		wantText(t, send(t, url, headers(token), callMessage("get_me")).body, fakegithub.Login(token))
		wantText(t, send(t, url, headers(token), callMessage("get_me")).body, "rate limit exceeded")
	}
}

func TestTimeout(t *testing.T) {
	gh := newSlowGitHub(t)
	url := gh.serveHTTP(t, nil, "--timeout=10ms").url
	wantText(t, send(t, url, headers(gh.issue(slowToken)), callMessage("get_me")).body, "get_me timed out after 10ms")
}

func TestABusyServerRefusesAndStaysHealthy(t *testing.T) {
	gh := newSlowGitHub(t)
	url := gh.serveHTTP(t, nil, "--max-requests=1").url
	outcome := gh.begin(t, connect(t, overHTTP(url, headers(gh.issue(slowToken)), unpooled), protocols[1]))
	if got := send(t, url, headers(slowToken), listMessage); got.status != http.StatusServiceUnavailable {
		t.Errorf("a second request got %v, want 503", got)
	}
	if got := send(t, url+"healthz", headers(""), ""); got.status != http.StatusOK {
		t.Errorf("the probe got %v", got)
	}
	close(gh.release)
	wantText(t, <-outcome, fakegithub.Login(slowToken))
}
