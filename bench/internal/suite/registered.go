package suite

import (
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/wire"
	"github.com/invgen/invgen/inventory"
)

// Registered times lists, prompts and resources through RegisterAll against
// the plain SDK, over a pipe in memory.
func (s *Suite[D]) Registered(b *testing.B) {
	for _, op := range s.operations(b) {
		if !s.typical() && !op.grows {
			continue
		}
		s.compare(b, "/op="+op.name, []string{invgen, sdk}, func(b *testing.B, impl string) {
			measure(b, verify(b, pipe(b, s.server(b, impl), wire.Current).prepare(b, op.action), op.want))
		})
	}
}

type operation struct {
	name   string
	action wire.Action
	want   []string
	// grows marks the operations that are worth timing at every size.
	grows bool
}

func (s *Suite[D]) operations(b *testing.B) []operation {
	inv := s.inventory(b)
	prompts, err := inv.AvailablePrompts(b.Context())
	check(b, err)
	resources, err := inv.AvailableResources(b.Context())
	check(b, err)
	templates, err := inv.AvailableResourceTemplates(b.Context())
	check(b, err)

	read := func(uri string) wire.Action {
		return wire.Do((*mcp.ClientSession).ReadResource, &mcp.ReadResourceParams{URI: uri})
	}
	// Templates are tried in turn, so the middle one costs what the average one does.
	entryURI := strings.NewReplacer("{project}", "harbor", "{entry}", "AB-12").Replace(templates[len(templates)/2].URITemplate)
	review := &mcp.GetPromptParams{Name: prompts[0].Name, Arguments: map[string]string{"project": "harbor", "entry": "AB-12"}}
	return []operation{
		{name: "list-tools", action: listTools, want: s.toolNames(b), grows: true},
		{
			name: "list-prompts", action: wire.Do((*mcp.ClientSession).ListPrompts, nil),
			want: convert(prompts, func(p *inventory.Prompt) string { return p.Name }),
		},
		{
			name: "list-resources", action: wire.Do((*mcp.ClientSession).ListResources, nil),
			want: convert(resources, func(r *inventory.Resource) string { return r.Name }),
		},
		{
			name: "list-templates", action: wire.Do((*mcp.ClientSession).ListResourceTemplates, nil),
			want: convert(templates, func(t *inventory.ResourceTemplate) string { return t.Name }),
		},
		{name: "get-prompt", action: wire.Do((*mcp.ClientSession).GetPrompt, review), want: []string{"Review AB-12 of harbor."}},
		{name: "read-resource", action: read(resources[0].URI), want: []string{"Lift with your knees."}},
		{name: "read-template", action: read(entryURI), want: []string{"AB-12 of harbor"}, grows: true},
	}
}

// pipe connects to a server in this process, with stdio's framing.
func pipe(b *testing.B, server *mcp.Server, protocol string) session {
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	serverSession, err := server.Connect(b.Context(), &mcp.IOTransport{Reader: requests, Writer: answers}, nil)
	check(b, err)
	b.Cleanup(func() { serverSession.Close() })
	return session{wire.Lines(b, fromServer, toServer, wire.RecordHandshake(b, protocol)), protocol}
}
