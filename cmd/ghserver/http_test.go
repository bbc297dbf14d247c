package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
)

const listMessage = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func callMessage(tool string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + string(encode(example(tool))) + `}`
}

// A reply is an HTTP response that has been read.
type reply struct {
	status int
	header http.Header
	body   string
}

// send posts a message, or gets the URL if there is none.
func send(t *testing.T, url string, header http.Header, message string) reply {
	t.Helper()
	method := http.MethodPost
	if message == "" {
		method = http.MethodGet
	}
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(message))
	if err != nil {
		t.Fatal(err)
	}
	req.Header, req.Host = header, header.Get("Host")
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	resp, err := unpooled.RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func TestHTTPNeverUsesTheEnvironmentsToken(t *testing.T) {
	gh := newGitHub(t)
	server := gh.serveHTTP(t, environment{tokenVariable: gh.issue("ghp_operator", everyScope...)})
	for _, token := range []string{"", "nonsense", "ghr_refresh", "ghp_revoked"} {
		if got := send(t, server.url, headers(token), callMessage("get_me")); got.status != http.StatusUnauthorized {
			t.Errorf("token %q: got %v, want 401", token, got)
		}
	}
	caller := gh.issue("ghp_caller")
	wantText(t, send(t, server.url, headers(caller), callMessage("get_me")).body, fakegithub.Login(caller))
	for _, sent := range gh.Requests() {
		if sent.Token == "ghp_operator" {
			t.Errorf("GitHub got %v", sent)
		}
	}
}

func TestRequestsGetInsidersModeOnlyIfAllowed(t *testing.T) {
	gh := newGitHub(t)
	token := gh.issue("ghp_repo", "repo")
	for flag, want := range map[string]bool{"--allow-insiders": true, "--allow-insiders=false": false} {
		url := gh.serveHTTP(t, nil, flag).url
		offered := func(path string, pairs ...string) bool {
			body := send(t, url+path, headers(token, pairs...), listMessage).body
			wantText(t, body, `"name":"get_issue"`)
			return strings.Contains(body, `"name":"list_sub_issues"`)
		}
		if unasked, byPath, byHeader := offered(""), offered("insiders"), offered("", "X-MCP-Insiders", "true"); unasked || byPath != want || byHeader != want {
			t.Errorf("%s: offered unasked %t, by path %t, by header %t", flag, unasked, byPath, byHeader)
		}
	}
}

func TestAllowedHostsAndOrigins(t *testing.T) {
	gh := newGitHub(t)
	token := gh.issue("ghp_none")
	closed := gh.serveHTTP(t, nil)
	open := gh.serveHTTP(t, nil, "--allowed-hosts=a.example, b.example", "--allowed-origins=https://app.example")
	for _, test := range []struct {
		server        httpServer
		header, value string
		want          int
	}{
		{closed, "Host", "b.example", http.StatusForbidden},
		{closed, "Origin", "https://app.example", http.StatusForbidden},
		{open, "Host", "b.example", http.StatusOK},
		{open, "Host", "c.example", http.StatusForbidden},
		{open, "Origin", "https://app.example", http.StatusOK},
		{open, "Origin", "https://other.example", http.StatusForbidden},
	} {
		if got := send(t, test.server.url, headers(token, test.header, test.value), listMessage); got.status != test.want {
			t.Errorf("%s %s: got %d, want %d", test.header, test.value, got.status, test.want)
		}
	}
}

func TestScopeChallenge(t *testing.T) {
	gh := newGitHub(t)
	url := gh.serveHTTP(t, nil, "--toolsets=gists", "--scope-challenge", "--public-url=https://mcp.example/").url
	const metadataPath = ".well-known/oauth-protected-resource"
	wantText(t, send(t, url+metadataPath, headers(""), "").body,
		`"resource":"https://mcp.example/"`, `"authorization_servers":["`+gh.url+`/login/oauth"]`, `"scopes_supported":["gist"]`)

	narrow := gh.issue("gho_narrow", "repo")
	wantText(t, send(t, url, headers(narrow), listMessage).body, `"name":"create_gist"`)
	refusal := send(t, url, headers(narrow), callMessage("create_gist"))
	if refusal.status != http.StatusForbidden {
		t.Errorf("got %v, want 403", refusal)
	}
	wantText(t, refusal.header.Get("WWW-Authenticate"),
		`error="insufficient_scope"`, `scope="gist repo"`, `resource_metadata="https://mcp.example/`+metadataPath+`"`)

	wide := gh.issue("gho_wide", "gist", "repo")
	wantText(t, send(t, url, headers(wide), callMessage("create_gist")).body, `"files":["oil.md"]`)
}

func TestRequestLog(t *testing.T) {
	gh := newGitHub(t)
	server := gh.serveHTTP(t, nil, "--log-requests")
	send(t, server.url, headers(gh.issue("ghp_secret")), callMessage("get_me"))
	send(t, server.url, headers(""), listMessage)
	server.stop()
	log := server.log.String()
	wantText(t, log, "method=tools/call name=get_me status=200 failed=false", "status=401 failed=true")
	if strings.Contains(log, "ghp_secret") {
		t.Errorf("the log holds the token:\n%s", log)
	}
}
