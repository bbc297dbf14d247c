package mcphttp

import (
	"encoding/json"
	"hash/maphash"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

// direct answers the two hot requests in their plain form, with the JSON that
// the SDK would send. It writes no errors: whatever it is not sure of, it
// leaves to the SDK.
type direct struct {
	versions []string
	// lists is unset if the SDK's options shape lists, which only the SDK can follow.
	lists bool
	// stamp holds the members that every result has on the stateless protocol.
	stamp   []byte
	clients clientCache
}

// unstatedVersion is the revision of a request without a version header.
const unstatedVersion = "2025-03-26"

func newDirect(opts *Options) (*direct, error) {
	if len(opts.SDKMiddleware) > 0 {
		return nil, nil
	}
	meta, err := json.Marshal(mcp.Meta{mcp.MetaKeyServerInfo: opts.Implementation})
	if err != nil {
		return nil, err
	}
	d := &direct{
		versions: mcp.SupportedProtocolVersions(),
		lists:    true,
		clients:  clientCache{seed: maphash.MakeSeed()},
		stamp:    slices.Concat([]byte(`"resultType":"complete","_meta":`), meta, []byte(",")),
	}
	if server := opts.Server; server != nil {
		d.lists = server.PageSize == 0 && server.SetCacheable == nil
		if len(server.SupportedProtocolVersions) > 0 {
			d.versions = slices.Clone(server.SupportedProtocolVersions)
		}
	}
	return d, nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// serve answers a request, or writes nothing and returns false.
func (d *direct) serve(w http.ResponseWriter, r *http.Request, x *exchange, view *inventory.View, body []byte) bool {
	var m message
	if !plainTransport(r) || !m.parse(body) {
		return false
	}
	method, name := protocol.ListTools, string(unquoted(m.name))
	if name != "" {
		method = protocol.CallTool
	}
	client, ok := d.client(r.Header, &m)
	if !ok || method == protocol.ListTools && !d.lists {
		return false
	}
	var result *mcp.CallToolResult
	if method == protocol.CallTool {
		if result = view.CallTool(r.Context(), client, name, m.arguments); result == nil {
			return false
		}
	}

	buffer := buffers.Get().(*[]byte)
	out := (*buffer)[:0]
	out = append(out, `{"jsonrpc":"2.0","id":`...)
	out = append(append(out, m.id...), `,"result":{`...)
	if client.Protocol >= protocol.Stateless {
		out = append(out, d.stamp...)
	}
	if result != nil {
		out = appendResult(out, result)
	} else {
		out = view.AppendTools(r.Context(), append(out, `"ttlMs":0,"cacheScope":"private","tools":`...), client)
	}
	out = append(out, "}}"...)

	x.direct = true
	x.record(method, name, result, nil)
	writeJSON(w, out)
	*buffer = out
	buffers.Put(buffer)
	return true
}

// writeJSON states the length, or net/http would cut a long list into chunks.
// The answer to a POST is not cached, so it needs no Cache-Control.
func writeJSON(w http.ResponseWriter, body []byte) {
	values := [...]string{"application/json", strconv.Itoa(len(body))}
	header := w.Header()
	header["Content-Type"], header["Content-Length"] = values[0:1:1], values[1:2:2]
	_, _ = w.Write(body) // an error means that the caller has gone
}

// plainTransport reports whether a request has headers that the SDK accepts,
// in a spelling that clients use.
func plainTransport(r *http.Request) bool {
	contentType, _ := only(r.Header, "Content-Type")
	accept, _ := only(r.Header, "Accept")
	if r.Method != http.MethodPost || r.Header["Last-Event-Id"] != nil ||
		contentType != "application/json" && contentType != "application/json; charset=utf-8" {
		return false
	}
	switch accept {
	case "application/json, text/event-stream", "application/json,text/event-stream",
		"text/event-stream, application/json", "text/event-stream,application/json", "*/*":
		return true
	}
	return false
}

// only returns a header's value, and whether it has no more than one.
func only(header http.Header, canonicalName string) (string, bool) {
	lines := header[canonicalName]
	if len(lines) == 1 {
		return lines[0], true
	}
	return "", len(lines) == 0
}

// client returns who sent a message, and whether the headers and the body agree on it.
func (d *direct) client(header http.Header, m *message) (inventory.Client, bool) {
	version, oneVersion := only(header, protocol.VersionHeader)
	method, oneMethod := only(header, protocol.MethodHeader)
	name, oneName := only(header, protocol.NameHeader)
	if !oneVersion || !oneMethod || !oneName || version != "" && !slices.Contains(d.versions, version) {
		return inventory.Client{}, false
	}
	if version == protocol.Stateless {
		client, ok := d.clients.read(m)
		return client, ok && is(m.version, version) && is(m.method, method) && is(m.name, name)
	}
	if version == "" {
		version = unstatedVersion
	}
	agree := version < protocol.Stateless && m.version == nil && m.capabilities == nil &&
		(method == "" || is(m.method, method)) && (name == "" || is(m.name, name))
	return inventory.NewClient(version, nil), agree
}

func appendResult(out []byte, result *mcp.CallToolResult) []byte {
	out = append(out, `"content":[`...)
	for i, content := range result.Content {
		if i > 0 {
			out = append(out, ',')
		}
		// The error is for invalid UTF-8, which is replaced as the SDK replaces it.
		out, _ = jsontext.AppendQuote(append(out, `{"type":"text","text":`...), content.(*mcp.TextContent).Text)
		out = append(out, '}')
	}
	out = append(out, ']')
	if structured, ok := result.StructuredContent.(json.RawMessage); ok { // dispatch has encoded it
		out = append(append(out, `,"structuredContent":`...), structured...)
	}
	if result.IsError {
		out = append(out, `,"isError":true`...)
	}
	return out
}
