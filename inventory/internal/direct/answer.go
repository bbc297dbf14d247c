package direct

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// Buffers lends the space that answers are put together in.
var Buffers = sync.Pool{New: func() any { return new([]byte) }}

// AppendAnswer appends the response to a request, on one line.
func (c *Codec) AppendAnswer(dst []byte, m *Message, r *inventory.Request, result mcp.Result, err error) []byte {
	if err != nil {
		return appendError(dst, m.id, err)
	}
	stateless := r.Client.Protocol >= protocol.Stateless
	kind, isList := wire.ListedKind(r.Method)
	plain := isList
	if !isList {
		_, plain = wire.PlainSize(result)
	}
	if !plain {
		encoded, err := c.encode(result, stateless)
		if err != nil { // the handler has changed its result since that was sealed
			return appendError(dst, m.id, err)
		}
		return append(append(appendOpening(dst, m.id, `,"result":`), encoded...), '}')
	}

	dst = appendOpening(dst, m.id, `,"result":{`)
	if stateless {
		dst = append(dst, c.stamp...)
	}
	switch result := result.(type) {
	case *mcp.CallToolResult:
		dst = appendCalled(dst, result)
	case *mcp.GetPromptResult:
		dst = appendPrompt(dst, result)
	case *mcp.ReadResourceResult:
		dst = appendContents(dst, result)
	default:
		dst = appendCacheable(dst, mcp.Cacheable{CacheScope: protocol.PrivateCache})
		dst = result.(list).AppendJSON(append(dst, listKeys[kind]...))
	}
	return append(dst, "}}"...)
}

// A list is what [inventory.Request.Serve] returns for a list request.
type list interface{ AppendJSON(dst []byte) []byte }

var listKeys = map[catalog.Kind]string{
	catalog.KindTool:     `"tools":`,
	catalog.KindPrompt:   `"prompts":`,
	catalog.KindResource: `"resources":`,
	catalog.KindTemplate: `"resourceTemplates":`,
}

func appendOpening(dst, id []byte, then string) []byte {
	dst = append(dst, `{"jsonrpc":"2.0","id":`...)
	return append(append(dst, id...), then...)
}

// AppendError appends an error response, whose ID is null if id is not valid.
func AppendError(dst []byte, id jsonrpc.ID, err error) []byte {
	encodedID, _ := json.Marshal(id.Raw()) // a string, a number or nil
	return appendError(dst, encodedID, err)
}

func appendError(dst, id []byte, err error) []byte {
	sent := wire.Error(err)
	dst = strconv.AppendInt(appendOpening(dst, id, `,"error":{"code":`), sent.Code, 10)
	dst = appendText(dst, `,"message":`, sent.Message)
	if data, err := json.Marshal(sent.Data); len(sent.Data) > 0 && err == nil {
		dst = append(append(dst, `,"data":`...), data...)
	}
	return append(dst, "}}"...)
}

func appendText(dst []byte, before, text string) []byte {
	dst, _ = jsontext.AppendQuote(append(dst, before...), text) // it replaces invalid UTF-8, as the SDK does
	return dst
}

// appendEach appends a JSON array.
func appendEach[T any](dst []byte, before string, elements []T, appendOne func([]byte, T) []byte) []byte {
	dst = append(append(dst, before...), '[')
	for i, element := range elements {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendOne(dst, element)
	}
	return append(dst, ']')
}

func appendTextContent(dst []byte, content mcp.Content) []byte {
	dst = append(dst, `{"type":"text","text":`...)
	text := content.(*mcp.TextContent).Text
	if quoted, ok := appendQuotedJSON(dst, text); ok {
		return append(quoted, '}')
	}
	return append(appendText(dst, "", text), '}')
}

// backslashes says how many a byte needs before it inside a string, unless it is a control character.
var backslashes = [256]uint8{'"': 1, '\\': 1}

// closingBytes is room for the end of a message, so that a long text is not copied for its sake.
const closingBytes = 64

// appendQuotedJSON appends a text as a string, if it looks like compact JSON, as most large results do.
//
// Every few bytes of JSON are a quote, and a general encoder stops at each. This
// writes a backslash before every byte, and writes over it unless it is needed,
// which is twice as fast.
func appendQuotedJSON(dst []byte, text string) (_ []byte, ok bool) {
	startsAsJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if !startsAsJSON || !utf8.ValidString(text) {
		return nil, false
	}
	dst = append(dst, '"')
	end := len(dst)
	size := len(text) + strings.Count(text, `"`) + strings.Count(text, `\`)
	dst = slices.Grow(dst, size+closingBytes)[:end+size]
	for _, b := range []byte(text) {
		if b < ' ' {
			return nil, false
		}
		dst[end] = '\\'
		end += int(backslashes[b])
		dst[end] = b
		end++
	}
	return append(dst[:end], '"'), true
}

func appendCalled(dst []byte, result *mcp.CallToolResult) []byte {
	dst = appendEach(dst, `"content":`, result.Content, appendTextContent)
	switch structured := result.StructuredContent.(type) { // sealing leaves no other kind
	case wire.Encoded:
		dst = append(append(dst, `,"structuredContent":`...), structured...)
	case json.RawMessage:
		dst = append(append(dst, `,"structuredContent":`...), structured...)
	}
	if result.IsError {
		dst = append(dst, `,"isError":true`...)
	}
	return dst
}

func appendPrompt(dst []byte, result *mcp.GetPromptResult) []byte {
	if result.Description != "" {
		dst = append(appendText(dst, `"description":`, result.Description), ',')
	}
	return appendEach(dst, `"messages":`, result.Messages, func(dst []byte, message *mcp.PromptMessage) []byte {
		dst = appendTextContent(append(dst, `{"content":`...), message.Content)
		return append(appendText(dst, `,"role":`, string(message.Role)), '}')
	})
}

func appendCacheable(dst []byte, cache mcp.Cacheable) []byte {
	dst = strconv.AppendInt(append(dst, `"ttlMs":`...), int64(cache.TTLMs), 10)
	return append(appendText(dst, `,"cacheScope":`, cache.CacheScope), ',')
}

func appendContents(dst []byte, result *mcp.ReadResourceResult) []byte {
	dst = appendCacheable(dst, result.Cacheable)
	return appendEach(dst, `"contents":`, result.Contents, func(dst []byte, contents *mcp.ResourceContents) []byte {
		dst = appendText(dst, `{"uri":`, contents.URI)
		if contents.MIMEType != "" {
			dst = appendText(dst, `,"mimeType":`, contents.MIMEType)
		}
		return append(appendText(dst, `,"text":`, contents.Text), '}')
	})
}

// encode is for a result that has more than text. It does what the SDK would, on the SDK's own types.
func (c *Codec) encode(result mcp.Result, stateless bool) ([]byte, error) {
	if !stateless {
		return json.Marshal(result)
	}
	meta := map[string]any{mcp.MetaKeyServerInfo: c.implementation}
	maps.Copy(meta, result.GetMeta())
	result.SetMeta(meta)
	encoded, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}

	resultType := `"complete"`
	if wire.Asks(result) {
		resultType = `"input_required"`
	}
	if !bytes.Contains(encoded, []byte(`"resultType":`)) {
		return append(encoded[:len(encoded)-1], `,"resultType":`+resultType+`}`...), nil
	}
	// A result that came from another server has a type already, in a field that only the SDK can set.
	var members map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &members); err != nil {
		return nil, err
	}
	members["resultType"] = json.RawMessage(resultType)
	return json.Marshal(members)
}
