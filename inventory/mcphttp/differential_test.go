package mcphttp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// twins are two handlers that differ only in whether the direct path is on.
type twins struct {
	direct, sdk *site
	directs     int // answers that the direct path wrote
}

func newTwins() *twins {
	tw := &twins{}
	config := inventory.Config{Toolsets: []string{"all"}, ExcludeTools: []string{"wait"}}
	opts := mcphttp.Options{Auth: granted, AllowInsiders: true, Implementation: &mcp.Implementation{Name: "<twin>", Version: "1"}}
	tw.direct = siteOf(generated.NewBuilder().WithConfig(config).WithObserver(func(ctx context.Context, m *inventory.Message) (context.Context, func(inventory.Outcome)) {
		if m.Direct {
			tw.directs++
		}
		return ctx, nil
	}), opts)
	opts.SDKMiddleware = mcptest.ThroughSDK
	tw.sdk = newSite(config, opts)
	return tw
}

// observed is all that a caller or a handler can tell of a request.
type observed struct {
	Status   int
	Messages []string
	Text     string
	Runs     []string
}

func (s *site) observe(r request) observed {
	answer := r.Send(s)
	o := observed{Status: answer.Code}
	if answer.Messages == nil {
		o.Text = answer.Body.String()
	}
	for _, message := range answer.Messages {
		o.Messages = append(o.Messages, mcptest.Canonical(message))
	}
	for _, run := range s.store.TakeRuns() {
		o.Runs = append(o.Runs, string(mcptest.Must(json.Marshal(run))))
	}
	// The messages of a batch run side by side.
	slices.Sort(o.Messages)
	slices.Sort(o.Runs)
	return o
}

func (tw *twins) diff(r request) string { return cmp.Diff(tw.sdk.observe(r), tw.direct.observe(r)) }

var plainCalls = [][2]string{
	{"echo", `{"text":"<a>\u2028\"é\""}`}, {"say", `{"text":1}`}, {"echo", `null`}, {"read_note", `{}`}, {"write_note", `{}`},
	{"search", `{}`}, {"draft", `{}`}, {"link", `{}`}, {"wipe", `{}`}, {"locate", `{"region":"eu"}`}, {"nope", `{}`}, {"wait", `{}`},
	{"mirror", `{"int64":9007199254740993,"raw":{ "a" : 1.0 }}`}, {"mirror", `{"any":1e999}`}, {"echo", `{"text":"a","text":"b"}`},
	{"grow", `{"size":1}`}, {"issues", `{}`}, {"confirm", `{"text":""}`},
	{"take", `{"any":` + strings.Repeat("[", 996) + strings.Repeat("]", 996) + `}`},
	{"take", `{"any":` + strings.Repeat("[", 1001) + strings.Repeat("]", 1001) + `}`},
}

var oddHeaders = []string{
	"X-Scopes: notes:read", "X-Scopes: none", "X-MCP-Readonly: 1", "X-MCP-Features: fuzzy", "X-MCP-Insiders: 1", "X-MCP-Toolsets: notes",
	"X-MCP-Tools: nope", "Mcp-Param-Region: eu", "Mcp-Session-Id: s", "Mcp-Name: echo", "Mcp-Method: tools/list", "Last-Event-ID: 1",
	"Mcp-Protocol-Version: 2025-06-18", "Accept: text/plain",
}

var replacedHeaders = [][2]string{
	{"Accept", "application/json"}, {"Accept", "*/*"}, {"Content-Type", "text/plain"}, {"Content-Type", "application/json; charset=utf-8"},
	{"Mcp-Protocol-Version", ""}, {"Mcp-Protocol-Version", "2024-01-01"}, {"Mcp-Protocol-Version", "2030-01-01"}, {"Mcp-Protocol-Version", newProtocol},
	{"Mcp-Name", ""}, {"Mcp-Name", "wipe"}, {"Mcp-Method", ""}, {"Mcp-Method", "ping"},
}

func TestBothPathsAgreeOnEveryEdit(t *testing.T) {
	tw := newTwins()
	for _, version := range []string{oldProtocol, newProtocol} {
		for _, as := range mcptest.Behaviours {
			if diff := tw.diff(call(version, "behave", `{"as":"`+as+`"}`)); diff != "" {
				t.Errorf("%s (-sdk +direct):\n%s", as, diff)
			}
		}
		for _, r := range mcptest.PlainRequests(version) {
			for i, edit := range append([][2]string{{}}, mcptest.Edits...) {
				odd := r
				odd.Body = strings.Replace(r.Body, edit[0], edit[1], 1)
				if odd.Body == r.Body && i > 0 {
					continue
				}
				if diff := tw.diff(odd); diff != "" {
					t.Errorf("%s (-sdk +direct):\n%s", odd.Body, diff)
				}
			}
		}
	}
}

func TestBothPathsAgree(t *testing.T) {
	tw, sent := newTwins(), 0
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			version := rapid.SampledFrom(mcp.SupportedProtocolVersions()).Draw(t, "version")
			r := list(version)
			switch rapid.IntRange(0, 3).Draw(t, "kind") {
			case 0, 1:
				c := rapid.SampledFrom(plainCalls).Draw(t, "call")
				r = call(version, c[0], c[1])
			case 2:
				r = call(version, "behave", `{"as":"`+rapid.SampledFrom(mcptest.Behaviours).Draw(t, "behaviour")+`"}`)
			}
			r = r.With(rapid.SliceOfN(rapid.SampledFrom(oddHeaders), 0, 2).Draw(t, "headers")...)
			if rapid.IntRange(0, 3).Draw(t, "edited") == 1 {
				edit := rapid.SampledFrom(mcptest.Edits).Draw(t, "edit")
				r.Body = strings.Replace(r.Body, edit[0], edit[1], 1)
			}
			if rapid.IntRange(0, 5).Draw(t, "replaced") == 2 {
				header := rapid.SampledFrom(replacedHeaders).Draw(t, "header")
				r.Header.Set(header[0], header[1])
			}
			if sent++; rapid.IntRange(0, 20).Draw(t, "batch") == 7 {
				r.Body = "[" + r.Body + "]"
			}
			if diff := tw.diff(r); diff != "" {
				t.Fatalf("%v %s (-sdk +direct):\n%s", r.Header, r.Body, diff)
			}
		}
	})
	if tw.directs < sent/5 || tw.directs > sent*4/5 {
		t.Errorf("%d of %d requests took the direct path, which tests one of the two too little", tw.directs, sent)
	}
}

func FuzzBothPaths(f *testing.F) {
	for _, version := range []string{oldProtocol, newProtocol} {
		f.Add(version, "tools/list", "", list(version).Body)
		for _, c := range plainCalls[:len(plainCalls)-2] {
			f.Add(version, "tools/call", c[0], call(version, c[0], c[1]).Body)
		}
	}
	tw := newTwins()
	f.Fuzz(func(t *testing.T, version, method, name, body string) {
		if strings.HasPrefix(strings.TrimSpace(body), "[") || strings.Contains(body, "listen") {
			t.Skip("the SDK's answer to a batch depends on timing, and it does not end a listen")
		}
		r := rpc(oldProtocol, "", "", "").With("Mcp-Method: "+method, "Mcp-Name: "+name)
		r.Header.Set("Mcp-Protocol-Version", version)
		r.Body = body
		if diff := tw.diff(r); diff != "" {
			t.Errorf("(-sdk +direct):\n%s", diff)
		}
	})
}

// FuzzSelection holds that no path or header shows more than the operator allows.
func FuzzSelection(f *testing.F) {
	f.Add("/x/all/readonly", "all,admin:read", "wipe, say", "internal", "false")
	f.Add("/insiders", "", "", "fuzzy", "")
	s := newSite(inventory.Config{Toolsets: []string{"notes:read"}, ExcludeTools: []string{"browse"}}, mcphttp.Options{})
	f.Fuzz(func(t *testing.T, path, toolsets, tools, features, insiders string) {
		r := list(oldProtocol).With("X-MCP-Toolsets: "+toolsets, "X-MCP-Tools: "+tools, "X-MCP-Features: "+features, "X-MCP-Insiders: "+insiders)
		answer := r.Send(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = path
			s.ServeHTTP(w, r)
		}))
		if answer.Code == http.StatusBadRequest || answer.Code == http.StatusNotFound {
			return
		}
		for name := range strings.FieldsSeq(answer.String()) {
			if !slices.Contains([]string{"echo", "read_note", "search"}, name) {
				t.Errorf("the answer is %s", answer)
			}
		}
	})
}
