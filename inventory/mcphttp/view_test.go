package mcphttp_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

var allOptional = inventory.Config{OptionalToolsets: []string{"all"}}

func TestViews(t *testing.T) {
	var (
		closed    = inventory.Config{}
		open      = allOptional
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
		{open, "/", []string{"X-MCP-Max-Access: read"}, `400 unknown header "X-Mcp-Max-Access"; did you mean "X-Mcp-Readonly"?`},
		{open, "/", []string{"X-MCP-Exclude: wipe"}, `400 unknown header "X-Mcp-Exclude"; did you mean "X-Mcp-Exclude-Tools"?`},
		{open, "/", []string{"X-MPC-Readonly: 1"}, `400 unknown header "X-Mpc-Readonly"; did you mean "X-Mcp-Readonly"?`},
		{open, "/", []string{"MCP-Readonly: 1"}, `400 unknown header "Mcp-Readonly"; did you mean "X-Mcp-Readonly"?`},
		{open, "/", []string{"X_MCP_Readonly: 1"}, `400 unknown header "X_mcp_readonly"; did you mean "X-Mcp-Readonly"?`},
		{open, "/", []string{"X-Read-Only: 1"}, `400 unknown header "X-Read-Only"; did you mean "X-Mcp-Readonly"?`},
		{open, "/", []string{"XMCP-Toolset: admin"}, `400 unknown header "Xmcp-Toolset"; did you mean "X-Mcp-Toolsets"?`},
		{open, "/", []string{"X-MCP-Readonly-Mode-Enabled: 1"}, `400 unknown header "X-Mcp-Readonly-Mode-Enabled"; did you mean "X-Mcp-Readonly"?`},
		{open, "/?X-MCP-Readonly=1", nil, `400 the query parameter "X-MCP-Readonly" chooses nothing; send the header X-Mcp-Readonly`},
		{open, "/?toolset=notes", nil, `400 the query parameter "toolset" chooses nothing; send the header X-Mcp-Toolsets`},
		{open, "/?read_only=1", nil, `400 the query parameter "read_only" chooses nothing; send the header X-Mcp-Readonly`},
		{open, "/", []string{"X-App-Tools: a", "X-Request-Id: 1", "Mcp-Session-Id: s", "Mcp-Param-Tools: a", "X-Real-Ip: a", "Cache-Control: no"}, defaultTools},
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
		{onlyNotes, "/x/admin", nil, `400 unknown toolsets: "admin"`},
		{onlyNotes, "/", []string{"X-MCP-Tools: wipe,browse"}, `400 unknown tools: "wipe", "browse"`},
		{onlyNotes, "/", []string{"X-MCP-Toolsets: admin"}, `400 unknown toolsets: "admin"`},
		{closed, "/x/admin", nil, `400 unknown toolsets: "admin"`},
		{inventory.Config{Toolsets: []string{"notes"}, Tools: []string{"wipe"}, ReadOnly: true}, "/x/admin", nil, `400 unknown toolsets: "admin"`},
		{closed, "/x/all", nil, defaultTools},
		{closed, "/", []string{"X-MCP-Toolsets: admin,notes"}, defaultTools},
		{closed, "/", []string{"X-MCP-Tools: wipe"}, `400 unknown tools: "wipe"`},
		{inventory.Config{OptionalToolsets: []string{"admin:read"}}, "/", nil, defaultTools},
		{inventory.Config{OptionalToolsets: []string{"admin:read"}}, "/x/admin", nil, "locate"},
		{inventory.Config{Tools: []string{"echo"}}, "/x/notes", nil, "echo"},
		{inventory.Config{Toolsets: []string{"notes,admin"}, MaxAccess: inventory.Write}, "/x/admin", nil, "locate"},
		{inventory.Config{Tools: []string{"echo"}}, "/", []string{"X-MCP-Toolsets: all"}, "echo"},
		{inventory.Config{Toolsets: []string{"admin:read"}}, "/x/admin", nil, "locate"},
		{inventory.Config{ReadOnly: true, OptionalToolsets: []string{"admin"}}, "/x/admin", []string{"X-MCP-Readonly: false"}, "locate"},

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
			got := list(version).At(c.path).With(c.headers...).Send(newSite(c.operator, opts))
			mcptest.Equal(t, fmt.Sprintf("%v %s %.60v", c.operator, c.path, c.headers), got.String(), c.want)
		}
	})
}

func TestFeaturesAndInsiders(t *testing.T) {
	everyWay(t, mcphttp.Options{AllowInsiders: true}, func(t *testing.T, version string, opts mcphttp.Options) {
		s := newSite(inventory.Config{}, opts)
		mcptest.Equal(t, "the usual variant", call(version, "search", "{}").Send(s).String(), "exact")
		mcptest.Equal(t, "the chosen variant", call(version, "search", "{}").With("X-MCP-Features: Fuzzy").Send(s).String(), "fuzzy")
		mcptest.Contains(t, "its description", list(version).With("X-MCP-Features: fuzzy").Send(s).Body.String(), "Finds near matches.")

		mcptest.Equal(t, "by path", list(version).At("/x/notes/insiders/readonly").Send(s).String(), "browse echo read_note search")
		insiders := list(version).With("X-MCP-Insiders: yes").Send(s)
		mcptest.Equal(t, "by header", insiders.String(), "browse draft echo read_note search write_note")
		mcptest.Contains(t, "their meta", insiders.Body.String(), "ui://echo")
		mcptest.Contains(t, "cache scope", insiders.Body.String(), `"cacheScope":"private"`)
		if others := list(version).With("X-MCP-Insiders: yes", "X-MCP-Insiders: no").Send(s).Body.String(); strings.Contains(others, "ui://") {
			t.Errorf("insiders' meta was sent outside that mode: %s", others)
		}
	})
}

func TestInstructionsFollowTheView(t *testing.T) {
	s := newSite(allOptional, mcphttp.Options{})
	for _, hello := range []request{rpc(oldProtocol, "initialize", "", `"protocolVersion":"2025-11-25"`), rpc(newProtocol, "server/discover", "", "")} {
		mcptest.Contains(t, "by default", hello.Send(s).Body.String(), `"instructions":"Be brief."`)
		mcptest.Contains(t, "for admins", hello.At("/x/admin").Send(s).Body.String(), `"instructions":"Be brief.\n\nAsk before wiping."`)
	}
}

func TestMounting(t *testing.T) {
	const reads = "browse echo read_note search"
	s, mux := newSite(allOptional, mcphttp.Options{}), http.NewServeMux()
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
		mcptest.Equal(t, path, list(oldProtocol).At(path).Send(mux).String(), want)
	}
	for _, path := range []string{
		"/mcp/mcp", "/mcp/readonyl", "/mcp/READONLY", "/mcp/x", "/mcp/x/", "/mcp/readonly/readonly", "/mcp/readonly/x/admin", "/mcp/x/admin/more",
		"/stripped/stripped", "/any/readonyl",
	} {
		mcptest.Equal(t, path, list(oldProtocol).At(path).Send(mux).String(), "404 404 page not found")
	}
}

func TestHiddenToolsLookUnknown(t *testing.T) {
	everyWay(t, mcphttp.Options{}, func(t *testing.T, version string, opts mcphttp.Options) {
		s := newSite(inventory.Config{ExcludeTools: []string{"write_note"}}, opts)
		unknown := call(version, "nope", `{"region":"eu"}`).Send(s)
		// locate mirrors an argument in a header, which these calls lack.
		for _, name := range []string{"write_note", "save_note", "wipe", "locate", "debug", "enter"} {
			hidden := call(version, name, `{"region":"eu"}`).Send(s)
			mcptest.Equal(t, name, fmt.Sprint(hidden.Code, hidden.Body), fmt.Sprint(unknown.Code, " ", strings.ReplaceAll(unknown.Body.String(), "nope", name)))
		}
		mcptest.Equal(t, "runs", fmt.Sprint(s.store.TakeRuns()), "[]")
	})
}

func TestMissingCapabilities(t *testing.T) {
	s := newSite(allOptional, mcphttp.Options{})
	mcptest.Equal(t, "an old client", call(oldProtocol, "link", "{}").Send(s).String(), `refused: unknown tool "link"`)
	answer := call(newProtocol, "link", "{}").Send(s)
	mcptest.Equal(t, "a new one", fmt.Sprint(answer.Code, " ", answer.Body), `400 {"jsonrpc":"2.0","id":1,"error":{"code":-32021,`+
		`"message":"tool \"link\" needs a client that has protocol 2026-07-28, url elicitation","data":{"requiredCapabilities":{"elicitation":{"url":{}}}}}}`)
	consult := call(newProtocol, "consult", "{}").At("/x/lab")
	mcptest.Contains(t, "two capabilities", consult.Send(s).Body.String(), `"requiredCapabilities":{"sampling":{},"roots":{}}`)
	consult.Body = strings.Replace(consult.Body, `Capabilities":{}`, `Capabilities":{"sampling":{},"roots":{}}`, 1)
	mcptest.Equal(t, "a client with both", consult.Send(s).String(), "consulted")
	mcptest.Equal(t, "outside the view", call(newProtocol, "link", "{}").At("/x/admin").Send(s).String(), `refused: unknown tool "link"`)
}

func TestMirroredHeadersAreChecked(t *testing.T) {
	s := newSite(inventory.Config{Toolsets: []string{"admin"}}, mcphttp.Options{})
	locate := func(arguments string) string {
		return call(newProtocol, "locate", arguments).With("Mcp-Param-Region: eu").Send(s).String()
	}
	mcptest.Equal(t, "they agree", locate(`{"region":"eu"}`), "eu")
	mcptest.Contains(t, "they disagree", locate(`{"region":"us"}`), "refused: header mismatch")
	mcptest.Contains(t, "arguments as JSON text", locate(`"{\"region\":\"us\"}"`), "refused: header mismatch")
}

func TestAccessIsDecidedOnTheMessageThatRuns(t *testing.T) {
	s := newSite(inventory.Config{}, mcphttp.Options{})
	read, write := call("2025-03-26", "read_note", "{}"), call("2025-03-26", "write_note", "{}")
	second := strings.Replace(write.Body, `"id":1`, `"id":2`, 1)
	for name, c := range map[string]struct {
		body string
		runs string
	}{
		"a batch":          {"[" + read.Body + "," + second + "]", "[read_note]"},
		"trailing bytes":   {read.Body + second, "[read_note]"},
		"a repeated name":  {strings.Replace(write.Body, `"name":`, `"name":"read_note","name":`, 1), "[]"},
		"another case":     {strings.Replace(write.Body, `"arguments"`, `"Name":"read_note","arguments"`, 1), "[]"},
		"repeated params":  {strings.Replace(write.Body, `"params":`, `"params":{"name":"read_note"},"params":`, 1), "[]"},
		"a header's claim": {write.Body, "[]"},
	} {
		r := read.At("/readonly").With("Mcp-Method: tools/call", "Mcp-Name: read_note")
		r.Body = c.body
		r.Send(s)
		mcptest.Equal(t, name, fmt.Sprint(s.store.TakeRuns()), c.runs)
	}
}

func TestACheckThatFailsForANamedToolIsLogged(t *testing.T) {
	var log mcptest.Log
	down := func(context.Context, *inventory.Tool) (bool, error) { return false, errors.New("the database is down") }
	inv := mcptest.Must(generated.NewBuilder().WithFilter(down).WithLogger(log.Logger()).Build())
	handler := mcptest.Must(mcphttp.NewHandler(inv, generated.Deps{Store: &defs.Store{}}, mcphttp.Options{Auth: mcphttp.NoAuth}))
	mcptest.Equal(t, "the answer", list(oldProtocol).With("X-MCP-Tools: echo").Send(handler).String(), `400 unknown tools: "echo"`)
	mcptest.Contains(t, "the log", log.String(), "the database is down")
}
