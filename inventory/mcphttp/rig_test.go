package mcphttp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

const (
	oldProtocol  = "2025-11-25"
	newProtocol  = "2026-07-28"
	defaultTools = "browse echo read_note search write_note"
)

// A site is a handler with the store behind it.
type site struct {
	http.Handler
	store *defs.Store
}

func newSite(config inventory.Config, opts mcphttp.Options) *site {
	if opts.Auth == nil {
		opts.Auth = mcphttp.NoAuth
	}
	store := &defs.Store{Started: make(chan struct{}), Cancelled: make(chan struct{})}
	inv := mcptest.Must(generated.NewBuilder().WithConfig(config).WithLogger(new(mcptest.Log).Logger()).Build())
	return &site{mcptest.Must(mcphttp.NewHandler(inv, generated.Deps{Store: store}, opts)), store}
}

// throughSDK turns the direct path off.
var throughSDK = []mcp.Middleware{func(next mcp.MethodHandler) mcp.MethodHandler { return next }}

// everyWay runs a test on both protocols, with the direct path on and off.
func everyWay(t *testing.T, opts mcphttp.Options, test func(t *testing.T, version string, opts mcphttp.Options)) {
	for _, version := range []string{oldProtocol, newProtocol} {
		for path, middleware := range map[string][]mcp.Middleware{"direct": nil, "sdk": throughSDK} {
			opts.SDKMiddleware = middleware
			t.Run(version+"/"+path, func(t *testing.T) { test(t, version, opts) })
		}
	}
}

// A request is an HTTP request that can be sent more than once.
type request struct {
	path   string
	header http.Header
	body   string
}

// rpc makes a request as a client would. params are the members of its params, less _meta.
func rpc(version, method, name, params string) request {
	r := request{"/", http.Header{}, ""}
	r.header.Set("Content-Type", "application/json")
	r.header.Set("Accept", "application/json, text/event-stream")
	r.header.Set("Mcp-Protocol-Version", version)
	if version == newProtocol {
		r.header.Set("Mcp-Method", method)
		if name != "" {
			r.header.Set("Mcp-Name", name)
		}
		meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
			`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}`
		params = strings.TrimSuffix(meta+","+params, ",")
	}
	r.body = fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, params)
	return r
}

func list(version string) request { return rpc(version, "tools/list", "", "") }

func call(version, name, arguments string) request {
	return rpc(version, "tools/call", name, fmt.Sprintf(`"name":%q,"arguments":%s`, name, arguments))
}

func (r request) at(path string) request {
	r.path = path
	return r
}

// with adds header lines, each written as "Name: value".
func (r request) with(lines ...string) request {
	r.header = r.header.Clone()
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		r.header.Add(name, strings.TrimPrefix(value, " "))
	}
	return r
}

type response struct {
	*httptest.ResponseRecorder
	// messages holds the body's JSON, whether or not it came as events.
	messages [][]byte
}

func (r request) send(h http.Handler) response {
	req := httptest.NewRequest(http.MethodPost, r.path, strings.NewReader(r.body))
	req.Header = r.header.Clone()
	answer := response{ResponseRecorder: httptest.NewRecorder()}
	h.ServeHTTP(answer.ResponseRecorder, req)
	switch answer.Header().Get("Content-Type") {
	case "application/json":
		answer.messages = [][]byte{answer.Body.Bytes()}
	case "text/event-stream":
		for line := range bytes.Lines(answer.Body.Bytes()) {
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
				answer.messages = append(answer.messages, data)
			}
		}
	}
	return answer
}

func (r response) decode(i int) (message struct {
	Result json.RawMessage
	Error  *struct{ Message string }
}) {
	if err := json.Unmarshal(r.messages[i], &message); err != nil {
		panic(fmt.Sprintf("%s: %v", r.messages[i], err))
	}
	return message
}

// String returns the listed names, a call's text, a protocol error, or else the status and body.
func (r response) String() string {
	if r.messages == nil {
		return fmt.Sprint(r.Code, " ", strings.TrimSpace(r.Body.String()))
	}
	message := r.decode(len(r.messages) - 1)
	if message.Error != nil {
		return "refused: " + message.Error.Message
	}
	var (
		listed mcp.ListToolsResult
		called mcp.CallToolResult
		names  []string
	)
	if json.Unmarshal(message.Result, &listed) != nil || json.Unmarshal(message.Result, &called) != nil {
		return string(message.Result)
	}
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ") + mcptest.Text(&called)
}

// verified accepts a token that is a comma-separated list of its own scopes.
var verified = mcphttp.Bearer(func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	if token == "forged" {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{Scopes: strings.Split(token, ","), Expiration: time.Now().Add(time.Hour)}, nil
}, nil)

// granted takes scopes that are no boundary from the header X-Scopes.
var granted = mcphttp.AuthFunc(func(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if scopes, known := r.Header["X-Scopes"]; known {
			r = r.WithContext(inventory.ContextWithGrant(r.Context(), &inventory.Grant{Scopes: scopes}))
		}
		next.ServeHTTP(w, r)
	})
})
