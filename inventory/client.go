package inventory

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
)

// A Client is what is known of the program at the other end.
type Client struct {
	Protocol        string // a revision's date, such as "2026-07-28"
	FormElicitation bool
	URLElicitation  bool
	Sampling        bool
	Roots           bool
}

// NewClient describes a client from what it sent. Capabilities may be nil.
func NewClient(revision string, capabilities *mcp.ClientCapabilities) Client {
	client := Client{Protocol: revision}
	if capabilities == nil {
		return client
	}
	//nolint:staticcheck // Both are deprecated, but handlers may still use them.
	client.Sampling, client.Roots = capabilities.Sampling != nil, capabilities.RootsV2 != nil
	if modes := capabilities.Elicitation; modes != nil {
		client.URLElicitation = modes.URL != nil
		client.FormElicitation = modes.Form != nil || modes.URL == nil // {} predates the modes
	}
	return client
}

// clientOf describes the sender of a request, whose parameters must not be nil.
func clientOf(req mcp.Request) Client {
	described, ok := req.(interface {
		ProtocolVersion() string
		ClientCapabilities() *mcp.ClientCapabilities
	})
	if !ok {
		return Client{}
	}
	// The SDK reports the revision that a handshake asked for, not the one that it got.
	revision := described.ProtocolVersion()
	_, stated := req.GetParams().GetMeta()[mcp.MetaKeyProtocolVersion].(string)
	if !stated && revision >= protocol.Stateless || !slices.Contains(mcp.SupportedProtocolVersions(), revision) {
		revision = protocol.LastHandshake
	}
	return NewClient(revision, described.ClientCapabilities())
}

func (c Client) meets(required Client) bool {
	return c.Protocol >= required.Protocol &&
		(c.FormElicitation || !required.FormElicitation) && (c.URLElicitation || !required.URLElicitation) &&
		(c.Sampling || !required.Sampling) && (c.Roots || !required.Roots)
}

// String lists what the client has, such as "protocol 2026-07-28, url elicitation".
func (c Client) String() string {
	var has []string
	add := func(on bool, what string) {
		if on {
			has = append(has, what)
		}
	}
	add(c.Protocol != "", "protocol "+c.Protocol)
	add(c.FormElicitation, "form elicitation")
	add(c.URLElicitation, "url elicitation")
	add(c.Sampling, "sampling")
	add(c.Roots, "roots")
	return strings.Join(has, ", ")
}

// lacksOnlyCapabilities reports whether nothing else hides an item, from a
// client whose protocol has an error for that.
func (p *pass) lacksOnlyCapabilities(i int) bool {
	actual, required := p.client, p.catalog.item(i).Requires
	if actual.Protocol < protocol.Stateless || actual.meets(required) {
		return false
	}
	p.client = required
	defer func() { p.client = actual }()
	return p.visible(i/wordBits, bitOf(i)) != 0
}

func missingCapabilities(kind Kind, item *Item) error {
	// The SDK's type for this would always name roots.
	type present = *struct{}
	type modes struct {
		Form present `json:"form,omitempty"`
		URL  present `json:"url,omitempty"`
	}
	var data struct {
		Required struct {
			Elicitation modes   `json:"elicitation,omitzero"`
			Sampling    present `json:"sampling,omitempty"`
			Roots       present `json:"roots,omitempty"`
		} `json:"requiredCapabilities"`
	}
	presence := map[bool]present{true: {}}
	needs := item.Requires
	data.Required.Elicitation = modes{presence[needs.FormElicitation], presence[needs.URLElicitation]}
	data.Required.Sampling, data.Required.Roots = presence[needs.Sampling], presence[needs.Roots]
	encoded, _ := json.Marshal(data) // nothing in it can fail
	return &jsonrpc.Error{
		Code:    mcp.CodeMissingRequiredClientCapabilities,
		Message: fmt.Sprintf("%s %q needs a client that has %s", kind, item.Name, needs),
		Data:    encoded,
	}
}
