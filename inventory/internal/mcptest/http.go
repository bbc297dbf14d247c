package mcptest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// The two generations of the protocol.
const (
	OldProtocol = "2025-11-25"
	NewProtocol = "2026-07-28"
)

// A Request is an HTTP request that can be sent more than once.
type Request struct {
	Path   string
	Header http.Header
	Body   string
}

// RPC makes a request as a client would. params are the members of its params, less _meta.
func RPC(version, method, name, params string) Request {
	r := Request{"/", http.Header{}, ""}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Mcp-Protocol-Version", version)
	if version == NewProtocol {
		r.Header.Set("Mcp-Method", method)
		if name != "" {
			r.Header.Set("Mcp-Name", name)
		}
		meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
			`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}`
		params = strings.TrimSuffix(meta+","+params, ",")
	}
	r.Body = fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, params)
	return r
}

// ListTools makes a request for the tools.
func ListTools(version string) Request { return RPC(version, "tools/list", "", "") }

// CallTool makes a call. The arguments are JSON text.
func CallTool(version, name, arguments string) Request {
	return RPC(version, "tools/call", name, fmt.Sprintf(`"name":%q,"arguments":%s`, name, arguments))
}

// At returns the request with another path.
func (r Request) At(path string) Request {
	r.Path = path
	return r
}

// With adds header lines, each written as "Name: value".
func (r Request) With(lines ...string) Request {
	r.Header = r.Header.Clone()
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		r.Header.Add(name, strings.TrimPrefix(value, " "))
	}
	return r
}

// A Response is the answer to a [Request].
type Response struct {
	*httptest.ResponseRecorder
	// Messages holds the body's JSON, whether or not it came as events.
	Messages [][]byte
}

// Send has a handler answer the request.
func (r Request) Send(h http.Handler) Response {
	req := httptest.NewRequest(http.MethodPost, r.Path, strings.NewReader(r.Body))
	req.Header = r.Header.Clone()
	answer := Response{ResponseRecorder: httptest.NewRecorder()}
	h.ServeHTTP(answer.ResponseRecorder, req)
	switch answer.Header().Get("Content-Type") {
	case "application/json":
		answer.Messages = [][]byte{answer.Body.Bytes()}
	case "text/event-stream":
		for line := range bytes.Lines(answer.Body.Bytes()) {
			if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
				answer.Messages = append(answer.Messages, data)
			}
		}
	}
	return answer
}

// Decode returns one message of the answer.
func (r Response) Decode(i int) (message struct {
	Result json.RawMessage
	Error  *struct{ Message string }
}) {
	if err := json.Unmarshal(r.Messages[i], &message); err != nil {
		panic(fmt.Sprintf("%s: %v", r.Messages[i], err))
	}
	return message
}

// String returns the listed names, a call's text, a protocol error, or else the status and body.
func (r Response) String() string {
	if r.Messages == nil {
		return fmt.Sprint(r.Code, " ", strings.TrimSpace(r.Body.String()))
	}
	message := r.Decode(len(r.Messages) - 1)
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
	return strings.Join(names, " ") + Text(&called)
}

// Granting returns an Auth that gives every caller one grant.
func Granting(grant *inventory.Grant) mcphttp.Auth {
	return mcphttp.AuthFunc(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r.WithContext(inventory.ContextWithGrant(r.Context(), grant)))
		})
	})
}
