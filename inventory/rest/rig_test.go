package rest_test

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/rest"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

// An api is a loopback server that records what it is sent.
type api struct {
	*httptest.Server
	t *testing.T

	mu       sync.Mutex
	requests []request
}

type request struct {
	*http.Request
	body string
}

// newAPI serves a handler, or 204 if that is nil.
func newAPI(t *testing.T, handler http.HandlerFunc) *api {
	a := &api{t: t}
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		a.mu.Lock()
		a.requests = append(a.requests, request{r, string(body)})
		a.mu.Unlock()
		if handler == nil {
			w.WriteHeader(http.StatusNoContent)
		} else {
			handler(w, r)
		}
	}))
	t.Cleanup(a.Close)
	return a
}

func (a *api) seen() []request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.requests
}

// call sends an operation to the server, with arguments in JSON.
func (a *api) call(options rest.Options, op rest.Operation, arguments string) (*mcp.CallToolResult, error) {
	a.t.Helper()
	if options.BaseURL == "" {
		options.BaseURL = a.URL
	}
	client, err := rest.NewClient(options)
	if err != nil {
		a.t.Fatal(err)
	}
	return client.Call(a.t.Context(), &op, json.RawMessage(arguments))
}

// send returns the one request that a call makes.
func (a *api) send(options rest.Options, op rest.Operation, arguments string) request {
	a.t.Helper()
	before := len(a.seen())
	if _, err := a.call(options, op, arguments); err != nil {
		a.t.Fatal(err)
	}
	if sent := len(a.seen()) - before; sent != 1 {
		a.t.Fatalf("%d requests were sent", sent)
	}
	return a.seen()[before]
}

// shown returns all the text that a model would see of an outcome.
func shown(result *mcp.CallToolResult, err error) string {
	if err != nil {
		return err.Error()
	}
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Add(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var (
	get  = rest.Operation{Tool: "get_it", Method: "GET", Path: "/it"}
	post = rest.Operation{Tool: "add_it", Method: "POST", Path: "/it"}

	bearer    = rest.Scheme{Name: "bearer", HTTP: rest.Bearer}
	basic     = rest.Scheme{Name: "basic", HTTP: rest.Basic}
	headerKey = rest.Scheme{Name: "header", In: rest.Header, Key: "X-Key"}
	queryKey  = rest.Scheme{Name: "query", In: rest.Query, Key: "key"}
	cookieKey = rest.Scheme{Name: "cookie", In: rest.Cookie, Key: "session"}
)

func secured(op rest.Operation, security ...rest.Requirement) rest.Operation {
	op.Security = security
	return op
}

func with(op rest.Operation, parameters ...rest.Parameter) rest.Operation {
	op.Parameters = parameters
	return op
}
