package main

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/peer"
)

// readSwitches returns what turns on the whole of a module's catalog: every
// feature, and the scopes that no other implies.
func readSwitches(dir string) (features, scopes []string, err error) {
	text, err := os.ReadFile(filepath.Join(dir, "generated", "inventory.json"))
	if err != nil {
		return nil, nil, err
	}
	var contract struct {
		Features []struct{ Name string }
		Scopes   []struct {
			Name    string
			Implies []string
		}
	}
	if err := json.Unmarshal(text, &contract); err != nil {
		return nil, nil, err
	}
	for _, feature := range contract.Features {
		features = append(features, feature.Name)
	}
	var implied []string
	for _, scope := range contract.Scopes {
		scopes, implied = append(scopes, scope.Name), append(implied, scope.Implies...)
	}
	return features, slices.DeleteFunc(scopes, func(name string) bool { return slices.Contains(implied, name) }), nil
}

// askForListing returns all that a stdio server lists.
func askForListing(ctx context.Context, program string) (peer.Catalog, error) {
	server := exec.CommandContext(ctx, program)
	server.Stderr = os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return peer.Catalog{}, err
	}
	defer session.Close()

	var c peer.Catalog
	err = errors.Join(
		collect(&c.Tools, session.Tools(ctx, nil), peerTool),
		collect(&c.Prompts, session.Prompts(ctx, nil), func(p *mcp.Prompt) (peer.Prompt, error) {
			prompt := peer.Prompt{Name: p.Name, Description: p.Description}
			for _, a := range p.Arguments {
				prompt.Arguments = append(prompt.Arguments, peer.Argument{Name: a.Name, Description: a.Description, Required: a.Required})
			}
			return prompt, nil
		}),
		collect(&c.Resources, session.Resources(ctx, nil), func(r *mcp.Resource) (peer.Resource, error) {
			return peer.Resource{Name: r.Name, Description: r.Description, URI: r.URI, MIMEType: r.MIMEType}, nil
		}),
		collect(&c.Templates, session.ResourceTemplates(ctx, nil), func(t *mcp.ResourceTemplate) (peer.Resource, error) {
			return peer.Resource{Name: t.Name, Description: t.Description, URI: t.URITemplate, MIMEType: t.MIMEType}, nil
		}),
	)
	return c, err
}

func collect[From, To any](to *[]To, from iter.Seq2[From, error], convert func(From) (To, error)) error {
	for item, err := range from {
		if err != nil {
			return err
		}
		converted, err := convert(item)
		if err != nil {
			return err
		}
		*to = append(*to, converted)
	}
	return nil
}

func peerTool(t *mcp.Tool) (peer.Tool, error) {
	input, inputErr := peerSchema(t.InputSchema)
	output, outputErr := peerSchema(t.OutputSchema)
	// A hint that is absent is true.
	holds := func(hint *bool) bool { return hint == nil || *hint }
	hints := t.Annotations
	return peer.Tool{
		Name: t.Name, Description: t.Description, Input: input, Output: output,
		ReadOnly: hints.ReadOnlyHint, Idempotent: hints.IdempotentHint,
		Destructive: !hints.ReadOnlyHint && holds(hints.DestructiveHint), OpenWorld: holds(hints.OpenWorldHint),
	}, errors.Join(inputErr, outputErr)
}

func peerSchema(schema any) (peer.Schema, error) {
	if schema == nil {
		return peer.Schema{}, nil
	}
	text, err := json.Marshal(schema)
	if err != nil {
		return peer.Schema{}, err
	}
	var keywords map[string]json.RawMessage
	if err := json.Unmarshal(text, &keywords); err != nil {
		return peer.Schema{}, err
	}
	converted := peer.Schema{JSON: string(text)}
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		converted.Keywords = append(converted.Keywords, peer.Keyword{Name: name, JSON: string(keywords[name])})
	}
	return converted, nil
}
