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

// A plan tells client.js how to connect, and what to call.
type plan struct {
	SDK string `json:"sdk"`
	// Pin is the revision to insist on. Without one, a client begins with initialize.
	Pin string `json:"pin,omitempty"`
	// Either Command, for stdio, or URL is set.
	Command  []string                   `json:"command,omitempty"`
	URL      string                     `json:"url,omitempty"`
	Token    string                     `json:"token"`
	Examples map[string]json.RawMessage `json:"examples"`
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
	} {
		transports := map[string]plan{
			"stdio": {Command: slices.Concat([]string{ghserver, "stdio"}, flags)},
			"http":  {URL: listen(t, ghserver, slices.Concat([]string{"http"}, flags, []string{"--addr"})...)},
		}
		for transport, p := range transports {
			for _, client := range []struct{ name, sdk, pin string }{
				{"v1", "v1", ""},
				{"v2", "v2", ""},
				{"v2-" + currentRevision, "v2", currentRevision},
			} {
				t.Run(catalog+"/"+transport+"/"+client.name, func(t *testing.T) {
					p.SDK, p.Pin, p.Token, p.Examples = client.sdk, client.pin, token, fakegithub.ExampleArguments()
					runClient(t, p)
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

func runClient(t *testing.T, p plan) {
	input, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	node := command(t, "node", "client.js")
	node.Stdin, node.Stdout, node.Stderr = bytes.NewReader(input), t.Output(), t.Output()
	if err := node.Run(); err != nil {
		t.Errorf("client.js: %v", err)
	}
}
