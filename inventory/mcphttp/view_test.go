package mcphttp_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/mcphttp"
)

func TestViews(t *testing.T) {
	var (
		open      = inventory.Config{}
		onlyNotes = inventory.Config{Toolsets: []string{"notes"}, ExcludeTools: []string{"browse"}}
	)
	cases := []struct {
		operator inventory.Config
		path     string
		headers  []string
		want     string
	}{
		{open, "/", nil, defaultTools},
		{open, "/", []string{"X-MCP-Toolsets: "}, defaultTools},
		{open, "/", []string{"X-MCP-Toolsets: Admin, nope"}, "locate wipe"},
		{open, "/", []string{"X-MCP-Toolsets: admin:read", "X-MCP-Toolsets: default"}, "browse echo locate read_note search write_note"},
		{open, "/", []string{"X-MCP-Tools: say", "X-MCP-Tools: wipe"}, "echo wipe"},
		{open, "/", []string{"X-MCP-Exclude-Tools: say,search"}, "browse read_note write_note"},
		{open, "/", []string{"X-MCP-Readonly: false", "X-MCP-Readonly: true"}, "browse echo read_note search"},
		{open, "/", []string{"X-MCP-Readonly: flase"}, "browse echo read_note search"},
		{open, "/", []string{"X-MCP-Read-Only: true"}, "browse echo read_note search"},
		{open, "/", []string{"X-MCP-Exclude-Tool: echo"}, `400 unknown header "X-Mcp-Exclude-Tool"; did you mean "X-Mcp-Exclude-Tools"?`},
		{open, "/", []string{"X-MCP-Tenant: acme"}, defaultTools},
		{open, "/", []string{"X-MCP-Readonly: no, off"}, defaultTools},
		{open, "/readonly", []string{"X-MCP-Readonly: false"}, "browse echo read_note search"},
		{open, "/", []string{"X-MCP-Features: internal"}, defaultTools},
		{open, "/insiders", []string{"X-MCP-Insiders: true"}, defaultTools},
		{open, "/x/admin", nil, "locate wipe"},
		{open, "/x/admin/readonly/", nil, "locate"},
		{open, "/x/admin", []string{"X-MCP-Toolsets: all"}, "locate wipe"},
		{open, "/x/admin", []string{"X-MCP-Toolsets: notes"}, ""},
		{open, "/x/admin", []string{"X-MCP-Tools: echo,wipe"}, "wipe"},

		{onlyNotes, "/x/all", nil, "echo read_note search write_note"},
		{onlyNotes, "/x/admin", nil, ""},
		{onlyNotes, "/", []string{"X-MCP-Tools: wipe,browse"}, ""},
		{onlyNotes, "/", []string{"X-MCP-Toolsets: admin"}, ""},
		{inventory.Config{Tools: []string{"echo"}}, "/", []string{"X-MCP-Toolsets: all"}, "echo"},
		{inventory.Config{Toolsets: []string{"admin:read"}}, "/x/admin", nil, "locate"},
		{inventory.Config{ReadOnly: true}, "/x/admin", []string{"X-MCP-Readonly: false"}, "locate"},

		{open, "/", []string{"X-MCP-Tools: echo,wip"}, `400 unknown tools: "wip" (did you mean "wipe"?)`},
		{onlyNotes, "/", []string{"X-MCP-Exclude-Tools: wip,browze,debugg"}, `400 unknown tools: "wip", "browze", "debugg"`},
		{open, "/", []string{"X-MCP-Toolsets: admn"}, `400 unknown toolsets: "admn" (did you mean "admin"?)`},
		{onlyNotes, "/x/admn", []string{"X-MCP-Toolsets: notes"}, `400 unknown toolsets: "admn"`},
		{open, "/", []string{"X-MCP-Features: fuzy,internl"}, `400 unknown features: "fuzy" (did you mean "fuzzy"?), "internl"`},
		{open, "/", []string{"X-MCP-Insiders: maybe"}, `400 X-MCP-Insiders: "maybe" is neither true nor false`},
		{open, "/", []string{"X-MCP-Tools: " + strings.Repeat("echo,", 1<<16)}, "400 the X-MCP headers hold more than 16384 bytes"},
	}
	everyWay(t, mcphttp.Options{}, func(t *testing.T, version string, opts mcphttp.Options) {
		for _, c := range cases {
			got := list(version).at(c.path).with(c.headers...).send(newSite(c.operator, opts))
			mcptest.Equal(t, fmt.Sprintf("%v %s %.60v", c.operator, c.path, c.headers), got.String(), c.want)
		}
	})
}

func TestFeaturesAndInsiders(t *testing.T) {
	everyWay(t, mcphttp.Options{AllowInsiders: true}, func(t *testing.T, version string, opts mcphttp.Options) {
		s := newSite(inventory.Config{}, opts)
		mcptest.Equal(t, "the usual variant", call(version, "search", "{}").send(s).String(), "exact")
		mcptest.Equal(t, "the chosen variant", call(version, "search", "{}").with("X-MCP-Features: Fuzzy").send(s).String(), "fuzzy")
		mcptest.Contains(t, "its description", list(version).with("X-MCP-Features: fuzzy").send(s).Body.String(), "Finds near matches.")

		mcptest.Equal(t, "by path", list(version).at("/x/notes/insiders/readonly").send(s).String(), "browse echo read_note search")
		insiders := list(version).with("X-MCP-Insiders: yes").send(s)
		mcptest.Equal(t, "by header", insiders.String(), "browse draft echo read_note search write_note")
		mcptest.Contains(t, "their meta", insiders.Body.String(), "ui://echo")
		mcptest.Contains(t, "cache scope", insiders.Body.String(), `"cacheScope":"private"`)
		if others := list(version).with("X-MCP-Insiders: yes", "X-MCP-Insiders: no").send(s).Body.String(); strings.Contains(others, "ui://") {
			t.Errorf("insiders' meta was sent outside that mode: %s", others)
		}
	})
}

func TestInstructionsFollowTheView(t *testing.T) {
	s := newSite(inventory.Config{}, mcphttp.Options{})
	for _, hello := range []request{rpc(oldProtocol, "initialize", "", `"protocolVersion":"2025-11-25"`), rpc(newProtocol, "server/discover", "", "")} {
		mcptest.Contains(t, "by default", hello.send(s).Body.String(), `"instructions":"Be brief."`)
		mcptest.Contains(t, "for admins", hello.at("/x/admin").send(s).Body.String(), `"instructions":"Be brief.\n\nAsk before wiping."`)
	}
}

func TestMounting(t *testing.T) {
	const reads = "browse echo read_note search"
	s, mux := newSite(inventory.Config{}, mcphttp.Options{}), http.NewServeMux()
	mux.Handle("/mcp", s)
	mux.Handle("/mcp/", s)
	mux.Handle("POST /tenants/{tenant}/mcp/", s)
	mux.Handle("/stripped/", http.StripPrefix("/stripped", s))
	mux.Handle("/only/readonly", s)
	mux.Handle("/any/{mode}", s)
	mux.Handle("/t/{tenant}/", s)
	mux.Handle("/api/", http.StripPrefix("/api", mux))
	for path, want := range map[string]string{
		"/mcp": defaultTools, "/mcp/": defaultTools, "/mcp/readonly?q=1": reads, "/mcp/x/admin": "locate wipe",
		"/tenants/t1/mcp/readonly": reads, "/stripped/": defaultTools, "/stripped/readonly": reads,
		"/only/readonly": reads, "/any/readonly": reads, "/t/acme/": defaultTools, "/t/acme/readonly": reads,
		"/api/mcp": defaultTools, "/api/mcp/readonly": reads,
	} {
		mcptest.Equal(t, path, list(oldProtocol).at(path).send(mux).String(), want)
	}
	for _, path := range []string{
		"/mcp/mcp", "/mcp/readonyl", "/mcp/READONLY", "/mcp/x", "/mcp/x/", "/mcp/readonly/readonly", "/mcp/readonly/x/admin", "/mcp/x/admin/more",
		"/stripped/stripped", "/any/readonyl",
	} {
		mcptest.Equal(t, path, list(oldProtocol).at(path).send(mux).String(), "404 404 page not found")
	}
}

func TestHiddenToolsLookUnknown(t *testing.T) {
	everyWay(t, mcphttp.Options{}, func(t *testing.T, version string, opts mcphttp.Options) {
		s := newSite(inventory.Config{ExcludeTools: []string{"write_note"}}, opts)
		unknown := call(version, "nope", `{"region":"eu"}`).send(s)
		// locate mirrors an argument in a header, which these calls lack.
		for _, name := range []string{"write_note", "save_note", "wipe", "locate", "debug", "enter"} {
			hidden := call(version, name, `{"region":"eu"}`).send(s)
			mcptest.Equal(t, name, fmt.Sprint(hidden.Code, hidden.Body), fmt.Sprint(unknown.Code, " ", strings.ReplaceAll(unknown.Body.String(), "nope", name)))
		}
		mcptest.Equal(t, "runs", fmt.Sprint(s.store.TakeRuns()), "[]")
	})
}

func TestMissingCapabilities(t *testing.T) {
	s := newSite(inventory.Config{}, mcphttp.Options{})
	mcptest.Equal(t, "an old client", call(oldProtocol, "link", "{}").send(s).String(), `refused: unknown tool "link"`)
	answer := call(newProtocol, "link", "{}").send(s)
	mcptest.Equal(t, "a new one", fmt.Sprint(answer.Code, " ", answer.Body), `400 {"jsonrpc":"2.0","id":1,"error":{"code":-32021,`+
		`"message":"tool \"link\" needs a client that has protocol 2026-07-28, url elicitation","data":{"requiredCapabilities":{"elicitation":{"url":{}}}}}}`)
	consult := call(newProtocol, "consult", "{}").at("/x/lab")
	mcptest.Contains(t, "two capabilities", consult.send(s).Body.String(), `"requiredCapabilities":{"sampling":{},"roots":{}}`)
	consult.body = strings.Replace(consult.body, `Capabilities":{}`, `Capabilities":{"sampling":{},"roots":{}}`, 1)
	mcptest.Equal(t, "a client with both", consult.send(s).String(), "consulted")
	mcptest.Equal(t, "outside the view", call(newProtocol, "link", "{}").at("/x/admin").send(s).String(), `refused: unknown tool "link"`)
}

func TestMirroredHeadersAreChecked(t *testing.T) {
	s := newSite(inventory.Config{Toolsets: []string{"admin"}}, mcphttp.Options{})
	locate := func(arguments string) string {
		return call(newProtocol, "locate", arguments).with("Mcp-Param-Region: eu").send(s).String()
	}
	mcptest.Equal(t, "they agree", locate(`{"region":"eu"}`), "eu")
	mcptest.Contains(t, "they disagree", locate(`{"region":"us"}`), "refused: header mismatch")
	mcptest.Contains(t, "arguments as JSON text, which the SDK does not compare", locate(`"{\"region\":\"us\"}"`), "must be an object")
}

func TestAccessIsDecidedOnTheMessageThatRuns(t *testing.T) {
	s := newSite(inventory.Config{}, mcphttp.Options{})
	read, write := call("2025-03-26", "read_note", "{}"), call("2025-03-26", "write_note", "{}")
	second := strings.Replace(write.body, `"id":1`, `"id":2`, 1)
	for name, c := range map[string]struct {
		body string
		runs string
	}{
		"a batch":          {"[" + read.body + "," + second + "]", "[read_note]"},
		"trailing bytes":   {read.body + second, "[read_note]"},
		"a repeated name":  {strings.Replace(write.body, `"name":`, `"name":"read_note","name":`, 1), "[]"},
		"another case":     {strings.Replace(write.body, `"arguments"`, `"Name":"read_note","arguments"`, 1), "[]"},
		"repeated params":  {strings.Replace(write.body, `"params":`, `"params":{"name":"read_note"},"params":`, 1), "[]"},
		"a header's claim": {write.body, "[]"},
	} {
		r := read.at("/readonly").with("Mcp-Method: tools/call", "Mcp-Name: read_note")
		r.body = c.body
		r.send(s)
		mcptest.Equal(t, name, fmt.Sprint(s.store.TakeRuns()), c.runs)
	}
}
