package main

import (
	"cmp"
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

// open posts a message, or gets the URL if there is none.
func open(t *testing.T, url string, header http.Header, message string) *http.Response {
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
	header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), "application/json"))
	header.Set("Accept", "application/json, text/event-stream")
	resp, err := unpooled.RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	return resp
}

// send is open, and reads the whole response.
func send(t *testing.T, url string, header http.Header, message string) reply {
	t.Helper()
	resp := open(t, url, header, message)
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
	url := gh.serveHTTP(t, nil, "--toolsets=context,gists", "--scope-challenge", "--public-url=https://mcp.example/").url
	const metadataPath = ".well-known/oauth-protected-resource"
	// A first login asks only for what reading needs.
	wantText(t, send(t, url+metadataPath, headers(""), "").body,
		`"resource":"https://mcp.example/"`, `"authorization_servers":["`+gh.url+`/login/oauth"]`, `"scopes_supported":["read:org"]`)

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

func TestAnExpiredTokenIsChallenged(t *testing.T) {
	gh := newGitHub(t)
	url := gh.serveHTTP(t, nil, "--public-url=https://mcp.example/").url
	const read = `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"repo://acme/widgets/contents/README.md"}}`
	for _, token := range []string{"gho_expired", "ghu_expired", "ghs_expired"} {
		for _, message := range []string{callMessage("get_me"), callMessage("create_issue"), read} {
			for _, contentType := range []string{"application/json", viaSDK} {
				got := send(t, url, headers(token, "Content-Type", contentType), message)
				if got.status != http.StatusUnauthorized {
					t.Errorf("%s, %s: got %v, want 401", token, message, got)
				}
				wantText(t, got.header.Get("WWW-Authenticate"),
					`Bearer error="invalid_token"`, `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource"`)
			}
		}
	}
}

func TestToolsetsAreOptionalOnlyIfNoneAreNamed(t *testing.T) {
	gh := newGitHub(t)
	token := gh.issue("ghp_all", everyScope...)
	for _, test := range []struct {
		flag         string
		env          environment
		gists, admin bool
	}{
		{"--read-only=false", nil, true, true},
		{"--toolsets=default", nil, false, false},
		{"--tools=get_me", nil, false, false},
		{"--read-only=false", environment{"GITHUB_TOOLSETS": "repos"}, false, false},
		{"--toolsets=misspelt", nil, false, false},
		{"--optional-toolsets=gists", nil, true, false},
	} {
		url := gh.serveHTTP(t, test.env, test.flag).url
		offers := func(toolset, tool string) bool {
			return strings.Contains(send(t, url, headers(token, "X-MCP-Toolsets", toolset), listMessage).body, `"name":"`+tool+`"`)
		}
		if gists, admin := offers("gists", "list_gists"), offers("admin", "delete_repository"); gists != test.gists || admin != test.admin {
			t.Errorf("%s %v: a request can ask for gists: %t, and for admin: %t", test.flag, test.env, gists, admin)
		}
	}
}

func TestHealthNeedsNoTokenAndTellsNothing(t *testing.T) {
	gh := newGitHub(t)
	server := gh.serveHTTP(t, nil, "--allowed-hosts=mcp.example", "--audit")
	got := send(t, server.url+"healthz", headers("", "Host", "replica-1.example"), "")
	if got.status != http.StatusOK || got.body != "ok\n" {
		t.Errorf("got %v", got)
	}
	if log := server.log.String(); strings.Contains(log, "msg=mcp") || len(gh.Requests()) > 0 {
		t.Errorf("GitHub got %v, and the log has:\n%s", gh.Requests(), log)
	}
	if got := send(t, server.url+"healthz", headers(gh.issue("ghp_none")), listMessage); got.status != http.StatusNotFound {
		t.Errorf("a message to that path got %v, want 404", got)
	}
}

func TestAuditLog(t *testing.T) {
	const (
		wrote   = "level=INFO msg=mcp method=tools/call item=create_issue access=write status=ok subject=token:"
		refused = "level=WARN msg=mcp method=tools/call item=delete_repository access=destructive status=unknown subject=token:"
		read    = "level=INFO msg=mcp method=tools/call item=get_me access=read status=ok subject=token:"
		noToken = "level=WARN msg=mcp status=unauthorized http_status=401"
	)
	for flag, want := range map[string][]string{
		"--audit=false": {wrote, refused},
		"--audit":       {wrote, refused, read, noToken},
	} {
		gh := newGitHub(t)
		server, token := gh.serveHTTP(t, nil, flag), gh.issue("ghp_secret", "repo")
		for _, tool := range []string{"create_issue", "delete_repository", "get_me"} {
			send(t, server.url, headers(token), callMessage(tool))
		}
		send(t, server.url, headers(""), listMessage)
		server.stop()
		log := server.log.String()
		wantText(t, log, want...)
		if got := strings.Count(log, "msg=mcp"); got != len(want) {
			t.Errorf("%s: got %d records, want %d:\n%s", flag, got, len(want), log)
		}
		if strings.Contains(log, token) || strings.Contains(log, "widgets") {
			t.Errorf("the log holds the token or an argument:\n%s", log)
		}
	}
}
