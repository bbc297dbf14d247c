package suite

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/peer"
	"github.com/invgen/invgen/bench/internal/wire"
)

// Documents times the requests for prompts, resources and templates, in process.
func (s *Suite[D]) Documents(b *testing.B) {
	run := func(op string, impls []string, action wire.Action, want ...string) {
		s.compare(b, "/op="+op, impls, func(b *testing.B, c contender) {
			measure(b, verify(b, s.open(b, c, inProcess, action).prepare(b, action), want))
		})
	}
	read := func(uri string) wire.Action {
		return wire.Do((*mcp.ClientSession).ReadResource, &mcp.ReadResourceParams{URI: uri})
	}
	all := withPeers(label.Invgen)
	review := &mcp.GetPromptParams{Name: "review_records", Arguments: map[string]string{"project": "harbor", "entry": "AB-12"}}
	run("get-prompt", all, wire.Do((*mcp.ClientSession).GetPrompt, review), peer.Review("harbor", "AB-12"))
	run("read-resource", all, read("depot://handbooks/records"), peer.Handbook)
	// trpc-mcp-go matches no URI against its templates.
	matchers := []string{label.Invgen, label.MCPGo, label.SDK}
	run("read-template", matchers, read("depot://entries/records/harbor/AB-12"), peer.Entry("harbor", "AB-12"))
	if !s.Main {
		return
	}
	promptName := func(p peer.Prompt) string { return p.Name }
	resourceName := func(r peer.Resource) string { return r.Name }
	run("list-prompts", all, wire.Do((*mcp.ClientSession).ListPrompts, nil), convert(s.Listing.Prompts, promptName)...)
	run("list-resources", all, wire.Do((*mcp.ClientSession).ListResources, nil), convert(s.Listing.Resources, resourceName)...)
	run("list-templates", all, wire.Do((*mcp.ClientSession).ListResourceTemplates, nil), convert(s.Listing.Templates, resourceName)...)
}
