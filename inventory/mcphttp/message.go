package mcphttp

import (
	"bytes"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

// A message is a tools/list or tools/call request in its plain form.
type message struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  string         `json:"method"`
	Params  struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		Meta      requestMeta    `json:"_meta"`
	} `json:"params"`
}

type requestMeta struct {
	Version      *string                 `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities *mcp.ClientCapabilities `json:"io.modelcontextprotocol/clientCapabilities"`
	Info         *mcp.Implementation     `json:"io.modelcontextprotocol/clientInfo"`
	Other        map[string]any          `json:",embed"`
}

var rejectUnknown = jsonv2.RejectUnknownMembers(true)

// parse reads a body, and reports whether it is plain: one request with no
// unknown member, repeated key, invalid UTF-8 or trailing bytes, which the SDK
// could not read in any other way.
func (m *message) parse(body []byte) bool {
	if jsonv2.Unmarshal(body, m, rejectUnknown) != nil || m.JSONRPC != "2.0" || !plainID(m.ID) || tooDeep(body) {
		return false
	}
	// The SDK refuses a null here, which reads as absent above.
	if m.Params.Meta.Info == nil && bytes.Contains(body, []byte("clientInfo")) {
		return false
	}
	switch m.Method {
	case protocol.ListTools:
		return m.Params.Name == "" && m.Params.Arguments == nil
	case protocol.CallTool:
		return m.Params.Name != ""
	}
	return false
}

// plainID reports whether the SDK would send an ID back unchanged. It reads a number as a float64.
func plainID(id jsontext.Value) bool {
	if id.Kind() == '"' {
		return true
	}
	_, err := strconv.ParseUint(string(id), 10, 53)
	return err == nil
}

// sdkMaxDepth is the nesting past which the SDK refuses a message.
const sdkMaxDepth = 1000

func tooDeep(body []byte) bool {
	if len(body) < 2*sdkMaxDepth || bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) < sdkMaxDepth {
		return false
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))
	for tokens.StackDepth() < sdkMaxDepth {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// clientIn returns what any request on the stateless protocol says of its client.
func clientIn(body []byte) inventory.Client {
	var m message
	if jsonv2.Unmarshal(body, &m, jsontext.AllowDuplicateNames(true)) != nil {
		return inventory.NewClient(protocol.Stateless, nil)
	}
	return inventory.NewClient(protocol.Stateless, m.Params.Meta.Capabilities)
}
