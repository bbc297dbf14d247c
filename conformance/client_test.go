//go:build conformance

package conformance

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/generated"
	"github.com/invgen/invgen/internal/testrig/fakegithub"
)

// A client is an official TypeScript client, and its handshake.
type client struct {
	SDK string `json:"sdk"`
	// Pin is the revision to insist on. Without one, a client begins with initialize.
	Pin string `json:"pin,omitempty"`
}

var clients = map[string]client{"v1": {SDK: "v1"}, "v2": {SDK: "v2"}, "v2-" + currentRevision: {SDK: "v2", Pin: currentRevision}}

// A plan tells a script how to connect, and what to call.
type plan struct {
	client
	// Either Command, for stdio, or URL is set.
	Command  []string                   `json:"command,omitempty"`
	URL      string                     `json:"url,omitempty"`
	Token    string                     `json:"token"`
	Search   bool                       `json:"search"`
	Examples map[string]json.RawMessage `json:"examples"`
	// Issuer is where the client is registered, for a login.
	Issuer string `json:"issuer,omitempty"`
}

func TestTypeScriptClients(t *testing.T) {
	token := "ghp_" + strings.Repeat("0", 36)
	github := fakegithub.New()
	github.AddToken(token, neededScopes(t)...)
	ghserver := build(t, "github.com/invgen/invgen/cmd/ghserver")
	everything := []string{"--gh-host", serve(t, github), "--toolsets", "all", "--insiders"}

	// The flag swaps one tool for a variant with another output schema.
	for catalog, flags := range map[string][]string{
		"plain":   everything,
		"patches": slices.Concat(everything, []string{"--features", generated.FeaturePullRequestPatches.Name}),
		"search":  slices.Concat(everything, []string{"--search"}),
	} {
		transports := map[string]plan{
			"stdio": {Command: slices.Concat([]string{ghserver, "stdio"}, flags)},
			"http":  {URL: listen(t, ghserver, slices.Concat([]string{"http"}, flags, []string{"--addr"})...)},
		}
		for transport, p := range transports {
			for name, c := range clients {
				t.Run(catalog+"/"+transport+"/"+name, func(t *testing.T) {
					p.client, p.Token, p.Search = c, token, catalog == "search"
					runScript(t, "client.js", p)
				})
			}
		}
	}
}

// neededScopes returns scopes that show every item of the reference catalog.
func neededScopes(t *testing.T) []string {
	t.Helper()
	inv, err := generated.NewBuilder().WithToolsets(generated.ToolsetAll).WithInsidersMode(true).WithTokenScopes(nil).Build()
	if err != nil {
		t.Fatal(err)
	}
	_, scopes, err := inv.MissingScopes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return scopes
}

func runScript(t *testing.T, script string, p plan) {
	p.Examples = fakegithub.ExampleArguments()
	input, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	node := command(t, "node", script)
	node.Stdin, node.Stdout, node.Stderr = bytes.NewReader(input), t.Output(), t.Output()
	if err := node.Run(); err != nil {
		t.Errorf("%s: %v", script, err)
	}
}
