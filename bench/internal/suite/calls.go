package suite

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/wire"
)

// A probe is a tool that takes searchArguments, with its answer to them.
type probe struct{ tool, answer string }

// searchArguments leaves nothing to a default, since mcp-go applies none.
const searchArguments = `{"project":"harbor","query":"late pallets","state":"closed","per_page":50,"drafts":true,"labels":["cold","fragile"]}`

var (
	textProbe       = probe{"search_records", "harbor late pallets closed 50 true 2"}
	structuredProbe = probe{
		"summarize_records",
		`{"count":50,"drafts":true,"labels":["cold","fragile"],"project":"harbor","query":"late pallets","state":"closed"}`,
	}
)

// Each of these is wrong in one way. An inferred schema knows only the shape.
var (
	wrongShapes = []string{
		`{"project":"harbor"}`,
		`{"project":"harbor","query":7}`,
		`{"project":"harbor","query":"late","colour":"red"}`,
	}
	wrongValues = []string{
		`{"project":"","query":"late"}`,
		`{"project":"harbor","query":"late","state":"lost"}`,
		`{"project":"harbor","query":"late","per_page":101}`,
	}
)

var listTools = wire.Do((*mcp.ClientSession).ListTools, nil)

func callTool(name, arguments string) wire.Action {
	return wire.Do((*mcp.ClientSession).CallTool, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
}

// A session sends actions to one server on one generation of the protocol.
type session struct {
	client   wire.Client
	protocol string
}

func (s session) prepare(b *testing.B, action wire.Action) wire.Exchange {
	return s.client(wire.Record(b, s.protocol, action))
}

func (p probe) action() wire.Action { return callTool(p.tool, searchArguments) }

// measure times a call, after the server has refused each of the wrong arguments.
func (p probe) measure(b *testing.B, s session, wrongArguments []string) {
	for _, arguments := range wrongArguments {
		answer, err := s.prepare(b, callTool(p.tool, arguments))()
		check(b, err)
		if !parseResult(b, answer).IsError {
			b.Fatalf("the server accepted %s", arguments)
		}
	}
	measure(b, verify(b, s.prepare(b, p.action()), []string{p.answer}))
}
