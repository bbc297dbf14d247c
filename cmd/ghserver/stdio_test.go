package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestStdioLogsWhatIsMissingAndEndsWithItsInput(t *testing.T) {
	gh := newGitHub(t)
	token := gh.issue("ghp_secret", "repo")
	cmd, log := gh.program(t, environment{tokenVariable: token}, "stdio", "--toolsets=context,gists,isues")
	if stdout, err := cmd.Output(); err != nil || len(stdout) > 0 {
		t.Errorf("got %q, %v; want no output and no error", stdout, err)
	}
	wantText(t, log.String(),
		`level=WARN msg="ignoring unknown toolsets" toolsets=isues`,
		`msg="the token's scopes hide tools" count=3 missing_scopes=gist,read:org`)
	if strings.Contains(log.String(), token) {
		t.Errorf("the log holds the token:\n%s", log)
	}
}

func TestStdioStartsUnfilteredWhileGitHubIsDown(t *testing.T) {
	down := github{url: listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}))}
	cmd, log := down.program(t, environment{tokenVariable: "ghp_any"}, "stdio", "--toolsets=admin")
	if got := names(listTools(t, connect(t, &mcp.CommandTransport{Command: cmd}, protocols[1]))); got != "delete_repository" {
		t.Errorf("listed %s", got)
	}
	log.await(t, "level=WARN .*cannot look up the scopes")
}
