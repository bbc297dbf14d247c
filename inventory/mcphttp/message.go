package mcphttp

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
)

// A message is a tools/list or tools/call request. Each member is its JSON
// text in the body, or nil if it is absent.
type message struct {
	jsonrpc, id, method []byte
	name, arguments     []byte
	// The members of _meta that the SDK reads.
	version, capabilities, info []byte
}

// parse reads a body, and reports whether it is plain: one request with no
// unknown member, repeated key or trailing bytes, and nothing that the SDK's
// parser would refuse or read in another way.
func (m *message) parse(body []byte) bool {
	r := readers.Get().(*reader)
	defer r.release()
	r.open(body)
	plain := r.object(func(key []byte) bool {
		switch string(key) {
		case "jsonrpc":
			return r.value(&m.jsonrpc)
		case "id":
			return r.value(&m.id)
		case "method":
			return r.value(&m.method)
		case "params":
			return once(&r.sawParams) && m.parseParams(r)
		}
		return false
	})
	return plain && len(bytes.Trim(r.tokens.UnreadBuffer(), jsonSpace)) == 0 && is(m.jsonrpc, "2.0") && plainID(m.id) &&
		(is(m.method, protocol.ListTools) && m.name == nil && m.arguments == nil || is(m.method, protocol.CallTool) && len(unquoted(m.name)) > 0)
}

func (m *message) parseParams(r *reader) bool {
	return r.object(func(key []byte) bool {
		switch string(key) {
		case "name":
			return r.value(&m.name)
		case "arguments":
			return r.value(&m.arguments)
		case "_meta":
			return once(&r.sawMeta) && m.parseMeta(r)
		}
		return false
	})
}

func (m *message) parseMeta(r *reader) bool {
	return r.object(func(key []byte) bool {
		switch string(key) {
		case mcp.MetaKeyProtocolVersion:
			return r.value(&m.version)
		case mcp.MetaKeyClientCapabilities:
			return r.value(&m.capabilities)
		case mcp.MetaKeyClientInfo:
			return r.value(&m.info)
		}
		return r.skip()
	})
}

// once sets a flag, and reports whether it was clear.
func once(seen *bool) bool {
	first := !*seen
	*seen = true
	return first
}

// unquoted returns the text of a string that has no escapes, and else nil.
func unquoted(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' || bytes.IndexByte(value, '\\') >= 0 {
		return nil
	}
	return value[1 : len(value)-1]
}

func is(value []byte, text string) bool { return string(unquoted(value)) == text }

// plainID reports whether the SDK would send an ID back unchanged. It reads a number as a float64.
func plainID(id []byte) bool {
	if jsontext.Value(id).Kind() == '"' {
		return true
	}
	_, err := strconv.ParseUint(string(id), 10, 53)
	return err == nil
}

// A reader walks a body in place.
type reader struct {
	body               []byte
	input              bytes.Buffer
	tokens             jsontext.Decoder
	sawParams, sawMeta bool
}

var (
	readers = sync.Pool{New: func() any { return new(reader) }}
	// Only the members that matter are checked for repeats. The arguments' decoder checks its own.
	allowDuplicates = jsontext.AllowDuplicateNames(true)
)

const jsonSpace = " \t\r\n"

func (r *reader) open(body []byte) {
	r.body, r.input, r.sawParams, r.sawMeta = body, *bytes.NewBuffer(body), false, false
	r.tokens.Reset(&r.input, allowDuplicates)
}

func (r *reader) release() {
	r.open(nil)
	readers.Put(r)
}

// object calls member with each key of an object, to read its value.
func (r *reader) object(member func(key []byte) bool) bool {
	if token, err := r.tokens.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for r.tokens.PeekKind() == '"' {
		quoted, err := r.tokens.ReadValue()
		if key := unquoted(quoted); err != nil || key == nil || !member(key) {
			return false
		}
	}
	_, err := r.tokens.ReadToken()
	return err == nil
}

// value reads a member that has not been seen before.
func (r *reader) value(text *[]byte) bool {
	start := r.tokens.InputOffset()
	if *text != nil || !r.skip() {
		return false
	}
	end := r.tokens.InputOffset()
	for r.body[start] <= ' ' || r.body[start] == ':' {
		start++
	}
	*text = r.body[start:end:end]
	return true
}

// sdkMaxDepth is the nesting past which the SDK refuses a message.
const sdkMaxDepth = 1000

// skip reads a value, and reports whether it is within the limits of the SDK's parser.
func (r *reader) skip() bool {
	for outer := r.tokens.StackDepth(); ; {
		token, err := r.tokens.ReadToken()
		if err != nil || token.Kind() == '0' && !fitsFloat(token) {
			return false
		}
		if depth := r.tokens.StackDepth(); depth <= outer || depth >= sdkMaxDepth {
			return depth == outer
		}
	}
}

func fitsFloat(number jsontext.Token) bool {
	_, err := number.Float()
	return err == nil
}
