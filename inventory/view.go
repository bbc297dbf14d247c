package inventory

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A View is what one request, and no other, sees through a [Gateway]. Its
// methods answer the hot requests without the SDK, by the same selection,
// dispatch and middleware as the gateway's server.
type View struct {
	gateway   *Gateway
	selection *selection

	// The outcome of CallTool, for the server to send without running the call again.
	called bool
	result *mcp.CallToolResult
	err    error
}

type viewKey struct{ *dispatcher }

// Context returns a context that makes the gateway's server follow the view.
func (v *View) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, viewKey{v.gateway.dispatcher}, v)
}

// AppendTools appends the tools that a list shows, as a JSON array.
func (v *View) AppendTools(ctx context.Context, dst []byte, client Client) []byte {
	p := v.selection.begin(ctx, client)
	dst = append(dst, '[')
	first := len(dst)
	for i := range v.gateway.dispatcher.listed(&p, KindTool).members() {
		if len(dst) > first {
			dst = append(dst, ',')
		}
		if encoded := &v.gateway.encoded[i]; p.insiders {
			dst = append(dst, encoded.insiders...)
		} else {
			dst = append(dst, encoded.plain...)
		}
	}
	return append(dst, ']')
}

// CallTool runs a call that needs nothing from the SDK, and returns its result
// if that has nothing but text and encoded structured content. Otherwise it
// returns nil, and the request must go to the server, which will not run the
// handler a second time.
func (v *View) CallTool(ctx context.Context, client Client, name string, arguments json.RawMessage) *mcp.CallToolResult {
	variants, needsSDK := v.variants(name, func(t *Tool) bool { return t.TakesRequest || t.MirrorsHeaders })
	if needsSDK {
		return nil
	}
	p := v.selection.begin(ctx, client)
	v.result, v.err = v.gateway.dispatcher.callTool(ctx, &p, variants, &Call{Name: name, Arguments: arguments})
	if v.called = true; v.err != nil || !isPlain(v.result) {
		return nil
	}
	return v.result
}

// Conceals reports whether a call must be kept from the server. The SDK checks
// a tool's Mcp-Param headers before any handler runs, and its complaint would
// show that a hidden tool exists.
func (v *View) Conceals(ctx context.Context, name string, client func() Client) bool {
	variants, mirrors := v.variants(name, func(t *Tool) bool { return t.MirrorsHeaders })
	if !mirrors {
		return false
	}
	p := v.selection.begin(ctx, client())
	defer p.logErrors()
	_, err := p.resolve(KindTool, variants)
	return errors.Is(err, errHidden)
}

// variants returns the tools with a name, and whether any of them has a trait.
func (v *View) variants(name string, trait func(*Tool) bool) (variants span, has bool) {
	c := v.selection.catalog
	variants = c.named(KindTool, name, false)
	for i := variants.start; i < variants.end; i++ {
		has = has || trait(&c.Tools[i])
	}
	return variants, has
}
