package mcphttp

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

// A clientCache remembers how clients described themselves. On the stateless
// protocol each repeats that in every request, and there are few kinds of them.
// A description takes the slot of its hash, so the cache never grows.
type clientCache struct {
	seed  maphash.Seed
	slots [256]atomic.Pointer[describedClient]
}

type describedClient struct {
	capabilities, info []byte
	client             inventory.Client
}

// maxCachedBytes is room for the description of any real client.
const maxCachedBytes = 2 << 10

var rejectUnknown = jsonv2.RejectUnknownMembers(true)

// read returns what a message says of its client, and whether the SDK is sure to accept that.
func (c *clientCache) read(m *message) (inventory.Client, bool) {
	slot := &c.slots[(maphash.Bytes(c.seed, m.capabilities)^maphash.Bytes(c.seed, m.info))%uint64(len(c.slots))]
	if known := slot.Load(); known != nil && bytes.Equal(known.capabilities, m.capabilities) && bytes.Equal(known.info, m.info) {
		return known.client, true
	}

	isObject := func(text []byte, into any) bool {
		return jsontext.Value(text).Kind() == '{' && jsonv2.Unmarshal(text, into, rejectUnknown) == nil
	}
	var described capabilities
	if !isObject(m.capabilities, &described) || m.info != nil && !isObject(m.info, new(mcp.Implementation)) {
		return inventory.Client{}, false
	}
	client := described.client()
	if len(m.capabilities)+len(m.info) <= maxCachedBytes {
		slot.Store(&describedClient{bytes.Clone(m.capabilities), bytes.Clone(m.info), client})
	}
	return client, true
}

// capabilities reads as the SDK does, which keeps whether roots is there at all in another field.
type capabilities struct {
	mcp.ClientCapabilities
	Roots *mcp.RootCapabilities `json:"roots"` //nolint:staticcheck // Clients still send it.
}

func (c *capabilities) client() inventory.Client {
	c.RootsV2 = c.Roots //nolint:staticcheck // Clients still send it.
	return inventory.NewClient(protocol.Stateless, &c.ClientCapabilities)
}

// clientIn is [clientCache.read] for a body that need not be plain. What it
// cannot read, the client lacks.
func clientIn(body []byte) inventory.Client {
	var request struct {
		Params struct {
			Meta struct {
				Capabilities capabilities `json:"io.modelcontextprotocol/clientCapabilities"`
			} `json:"_meta"`
		} `json:"params"`
	}
	_ = jsonv2.Unmarshal(body, &request, allowDuplicates)
	return request.Params.Meta.Capabilities.client()
}
