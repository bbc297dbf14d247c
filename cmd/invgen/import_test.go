package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// TestImportedServer imports a document, and has the server that results call an API that says what it was sent.
func TestImportedServer(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	if err := os.CopyFS(r.dir, os.DirFS(filepath.Join("testdata", "import"))); err != nil {
		t.Fatal(err)
	}
	r.run("go tool invgen import api.yaml", "Imported 7 tools into tooldefs/workshop.")
	r.run("go tool invgen check --strict", "")
	session := r.serve("API_TOKEN=s3cret", "API_HEADER=X-Site: north", "APP_SEARCH=true")

	const longName = "filter.job.assignment.previous.workshop.department.responsible.party.owner"
	const edit = `PATCH /jobs/1 key `
	for _, c := range []struct{ tool, arguments, want string }{
		{"ping", `{}`, "GET /ping"},
		{"list_jobs", `{}`, "GET /jobs key"},
		{"list_jobs", `{"limit":"0","since":"yesterday","tag":["a b","c"],"owner_id":7}`, "GET /jobs?limit=0&since=yesterday&tag=a%20b&tag=c&owner%5Bid%5D=7 key"},
		{"list_jobs", `{"limit":"","tag":null}`, "GET /jobs key"},
		{"list_jobs", `{"after":9007199254740993}`, "GET /jobs?after=9007199254740993 key"},
		{"list_jobs", `{"after":"0.0000001","limit":2.0}`, "GET /jobs?limit=2&after=0.0000001 key"},
		{"list_jobs", `{"` + longName[:64] + `":["a","b"]}`, "GET /jobs?" + longName + "=a&" + longName + "=b key"},
		{"add_note", `{"id":"a/b","body":{"text":""}}`, "POST /jobs/a%2Fb/notes key text="},
		{"add_note", `{"id":"1"}`, "POST /jobs/1/notes key"},
		{"replace_notes", `{"id":"1","body":["a",null]}`, `PUT /jobs/1/notes key ["a",null]`},
		{"set_shift", `{"body":null,"ids":null}`, "PUT /shifts?version=7.1 key null"},
		{"set_shift", `{}`, "invalid arguments:\n- body: is required"},
		{"set_shift", `{"body":3,"version":"8","ids":[1]}`, "PUT /shifts?version=8&ids=1 key 3"},
		{"set_shift", `{"body":3,"X-Site":"south"}`, "invalid arguments:\n- X-Site: "}, // the server sets it
		{"set_shift", `{"body":3,"ids":""}`, "ids: cannot be empty"},
		{"set_shift", `{"body":3,"ids":[]}`, "ids: cannot be empty"},

		// A body has what the caller gave, in the caller's order, and no more.
		{"edit_job", `{"id":"1","body":{}}`, edit + `{}`},
		{"edit_job", `{"id":"1","body":{"urgent":false,"count":0,"due":"","title":"","tags":[],"labels":{}}}`, edit + `{"urgent":false,"count":0,"due":"","title":"","tags":[],"labels":{}}`},
		{"edit_job", `{"id":"1","body":{"state":null,"size":null,"extra":null,"place":{"room":null},"labels":{"a":null}}}`, edit + `{"state":null,"size":null,"extra":null,"place":{"room":null},"labels":{"a":null}}`},
		{"edit_job", `{"id":"1","body":{"count":9007199254740993,"price":0.10000000000000000001,"extra":{"z":9007199254740993,"a":"<"}}}`, edit + `{"count":9007199254740993,"price":0.10000000000000000001,"extra":{"z":9007199254740993,"a":"<"}}`},
		{"edit_job", `{"id":"1","body":{"size":"42","part":{"parts":[{"name":null}]}}}`, edit + `{"size":"42","part":{"parts":[{"name":null}]}}`},
		{"call_write_tool", `{"name":"edit_job","arguments":{"id":"1","body":{"due":null}}}`, edit + `{"due":null}`},

		{"edit_job", `{"id":"1","body":{"id":"2"}}`, edit + `{"id":"2"}`}, // it is read-only

		// What a client has mangled is sent as the document says.
		{"edit_job", `{"id":"1","body":{"price":"9007199254740993"}}`, edit + `{"price":9007199254740993}`},
		{"edit_job", `{"id":"1","body":{"count":"null","title":"null"}}`, edit + `{"count":null,"title":"null"}`},
		{"edit_job", `{"id":1,"body":"{\"count\":\"42\",\"tags\":\"a\",\"price\":\"\",\"due\":null}"}`, edit + `{"count":42,"tags":["a"],"due":null}`},

		{"edit_job", `{"id":"1","body":{"colour":"red"}}`, "invalid arguments:\n- body.colour: is not a known name"},
		{"edit_job", `{"id":"1","body":{"part":{"parts":[{"parts":[true]}]}}}`, "invalid arguments:\n- body.part.parts[0].parts[0]: must be an object"},
		{"edit_job", `{"id":"..","body":{}}`, `id: cannot be "..", which would lead to another path`},
		{"edit_job", `{"id":"@all","body":{}}`, "the arguments make the path /jobs/%40all, which belongs to another operation"},
		{"list_jobs", `{"X-Trace":"a\nX-Key: mine"}`, "X-Trace: cannot hold a line break"},
	} {
		got, isError := callTool(t, session, c.tool, c.arguments)
		if isUnknownMember := strings.Contains(c.want, "body.colour"); isUnknownMember != strings.Contains(got, "--open-bodies") {
			t.Errorf("%s %s: only the refusal of a body's member points to --open-bodies; got %s", c.tool, c.arguments, got)
		}
		if refusedSo := isError && strings.HasPrefix(got, c.want); got != c.want && !refusedSo {
			t.Errorf("%s %s\n got %s\nwant %s", c.tool, c.arguments, got, c.want)
		}
	}
}

// TestOpenAPIPage does what docs/openapi.md says, and calls a tool of the result.
func TestOpenAPIPage(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.follow("docs/openapi.md")
	if got, _ := callTool(t, r.serve(), "find_books", `{"author":"Le Guin"}`); got != "GET /books?author=Le%20Guin" {
		t.Errorf("got %s", got)
	}
}

// serve builds the module's server, and connects to it. The API behind it answers
// with each request's method, target and body, and with "key" if it has the right one.
func (r reader) serve(environment ...string) *mcp.ClientSession {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		key := map[string]string{"s3cret": "key"}[request.Header.Get("X-Key")]
		fmt.Fprint(w, strings.TrimSpace(strings.Join([]string{request.Method, request.RequestURI, key, string(body)}, " ")))
	}))
	r.Cleanup(api.Close)
	r.run("go vet ./...", "")
	r.run("go build -o server.exe ./cmd/server", "")
	server := exec.Command(filepath.Join(r.dir, "server.exe"), "--base-url", api.URL)
	server.Env = append(os.Environ(), environment...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(r.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { session.Close() })
	return session
}

func callTool(t *testing.T, session *mcp.ClientSession, name, arguments string) (text string, isError bool) {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}
