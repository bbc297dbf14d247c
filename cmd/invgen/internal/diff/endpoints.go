package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
)

// endpoint compares the request that a tool sends. The same call then does
// something else, or sends the credential elsewhere, and no client can tell.
func (c *comparison) endpoint(subject Change, was, is contract.Endpoint) {
	switch {
	case was.Request() == "" && is.Request() != "":
		c.note(subject, endpointChange, Compatible, "now says that it sends %q", is.Request())
		return
	case was.Request() != "" && is.Request() == "":
		c.note(subject, endpointChange, Notable, "no longer says that it sends %q", was.Request())
		return
	}
	if was.Method != is.Method {
		c.note(subject, methodChange, Breaking, "method changed from %q to %q", was.Method, is.Method)
	}
	if was.Path != is.Path {
		c.note(subject, pathChange, Breaking, "path changed from %q to %q", was.Path, is.Path)
	}
	if was.Server != is.Server {
		c.note(subject, serverChange, Breaking, "server changed from %q to %q", was.Server, is.Server)
	}
	c.noteEach(subject, credentialChange, Breaking, "no longer sends a credential in %q", without(was.Credentials, is.Credentials))
	c.noteEach(subject, credentialChange, Notable, "may now send a credential in %q", without(is.Credentials, was.Credentials))
}

// A Write is a tool with which a server in its default settings can change
// something that it could not before. That breaks no client, but an operator
// who upgrades must know of it.
type Write struct {
	Name   string           `json:"name"`
	Access inventory.Access `json:"access"`
	// Request is the tool's method and path, if it has an endpoint.
	Request string `json:"request,omitempty"`
}

// newWrites returns the tools that write by default, and that before were
// absent, off by default or weaker. The destructive ones come first.
func (c *comparison) newWrites() []Write {
	before, after := newNames(c.before.Tools), newNames(c.after.Tools)
	allowed := map[string]int{} // the strength that each present name had by default, under any name
	for name, variants := range before.variants {
		if was := c.servedByDefault(c.before, variants); was != nil {
			target := after.resolve(name)
			allowed[target] = max(allowed[target], was.Access.Strength())
		}
	}
	var writes []Write
	for _, name := range slices.Sorted(maps.Keys(after.variants)) {
		is := c.servedByDefault(c.after, after.variants[name])
		if is != nil && is.Access != inventory.Read && is.Access.Strength() > allowed[name] {
			writes = append(writes, Write{Name: name, Access: is.Access, Request: is.Endpoint.Request()})
		}
	}
	slices.SortStableFunc(writes, func(a, b Write) int { return cmp.Compare(b.Access.Strength(), a.Access.Strength()) })
	return writes
}

// servedByDefault returns the strongest variant that needs no flag and no choice of toolsets, or nil.
func (c *comparison) servedByDefault(s side, variants []*contract.Item) *contract.Item {
	// A reply does not say which toolsets were on, so they are not held against what it is compared with.
	anyToolset := c.after.Reply
	served := slices.DeleteFunc(slices.Clone(variants), func(variant *contract.Item) bool {
		return !unflagged(variant) || !anyToolset && !s.onByDefault(variant)
	})
	if len(served) == 0 {
		return nil
	}
	return principal(served)
}
