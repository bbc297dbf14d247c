package suite

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/peer"
	"github.com/invgen/invgen/bench/internal/wire"
)

// A probe is a call with its answer, and arguments that a validating server must refuse.
type probe struct {
	tool, arguments, answer string
	wrong                   []string
}

// searchArguments leaves nothing to a default, since the peers apply none.
const searchArguments = `{"project":"harbor","query":"late pallets","state":"closed","per_page":50,"drafts":true,"labels":["cold","fragile"]}`

// Each of these is wrong in one way.
var wrongSearches = []string{
	`{"project":"harbor"}`,
	`{"project":"harbor","query":["late"]}`,
	`{"project":"harbor","query":"late","colour":"red"}`,
	`{"project":"","query":"late"}`,
	`{"project":"harbor","query":"late","state":"lost"}`,
	`{"project":"harbor","query":"late","per_page":101}`,
}

var (
	textProbe       = probe{peer.SearchTool, searchArguments, "harbor late pallets closed 50 true 2", wrongSearches}
	structuredProbe = probe{
		peer.SummarizeTool, searchArguments,
		`{"drafts":true,"labels":["cold","fragile"],"per_page":50,"project":"harbor","query":"late pallets","state":"closed"}`,
		wrongSearches,
	}
)

var listTools = wire.Do((*mcp.ClientSession).ListTools, nil)

func callTool(name, arguments string) wire.Action {
	return wire.Do((*mcp.ClientSession).CallTool, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
}

// A session sends actions to one contender.
type session struct {
	contender
	client wire.Client
}

func (s session) prepare(b *testing.B, action wire.Action) wire.Exchange {
	return s.client(wire.Record(b, s.protocol, action))
}

func (c contender) validates() bool {
	return slices.Contains([]string{label.Invgen, label.Production, label.NoTimeout, label.Serve, label.Registered, label.WithRequest, label.MCPGoValidating}, c.impl)
}

func (p probe) action() wire.Action { return callTool(p.tool, p.arguments) }

// measure times the call, after a server that validates has refused each of the wrong arguments.
func (p probe) measure(b *testing.B, s session) {
	if s.validates() {
		p.requireRefusals(b, s)
	}
	measure(b, verify(b, s.prepare(b, p.action()), []string{p.answer}))
}

func (p probe) requireRefusals(b *testing.B, s session) {
	for _, arguments := range p.wrong {
		answer, err := s.prepare(b, callTool(p.tool, arguments))()
		check(b, err)
		if !parseResult(b, answer).IsError {
			b.Fatalf("the server accepted %.300s", arguments)
		}
	}
}

// rewrite returns the probe with all of its arguments, right and wrong, changed in one way.
func (p probe) rewrite(change func(arguments string) string) probe {
	p.arguments, p.wrong = change(p.arguments), convert(p.wrong, change)
	return p
}
