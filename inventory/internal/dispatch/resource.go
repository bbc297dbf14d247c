package dispatch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/selection"
	"github.com/invgen/invgen/inventory/internal/uris"
)

// A Read is a request for a resource.
type Read struct {
	Lazy[*mcp.ReadResourceParams]
	// Variables holds a template's variables as a JSON object.
	Variables []byte
}

// makeRouter takes in hidden items too, so that a broader template cannot serve what they would.
func (b *binding) makeRouter() (err error) {
	c := b.index.Catalog
	serves := b.dispatcher.Serves(catalog.KindResource) || b.dispatcher.Serves(catalog.KindTemplate)
	if !serves || len(c.Resources)+len(c.Templates) == 0 {
		return nil
	}
	entries := make([]uris.Entry, 0, len(c.Resources)+len(c.Templates))
	for i := range c.Resources {
		entries = append(entries, uris.Entry{Item: b.index.All(catalog.KindResource).Start + i, Text: c.Resources[i].URI})
	}
	for i := range c.Templates {
		item := b.index.All(catalog.KindTemplate).Start + i
		entries = append(entries, uris.Entry{Item: item, Text: c.Templates[i].URITemplate, Template: true, Normalize: b.handlers.Normalizer(i)})
	}
	b.router, err = uris.New(entries)
	return err
}

func notFound(uri string) error { return &refusal{StatusUnknown, mcp.ResourceNotFoundError(uri)} }

// isMiss reports whether an error says that a resource does not exist. All those
// get the same words, or a hidden URI would stand out among a template's own misses.
func isMiss(err error) bool {
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		miss := WireError(mcp.ResourceNotFoundError(""))
		return coded.Code == miss.Code && coded.Message == miss.Message
	}
	return errors.Is(err, fs.ErrNotExist)
}

// located finds the resource or template that serves a URI.
func (r *Request) located(uri string) target {
	pass := r.begin()
	found := r.View.locate(&pass, uri)
	r.logFailures(&pass)
	return found
}

func (v View) locate(pass *selection.Pass, uri string) target {
	if len(uri) > uris.MaxLength {
		tooLong := &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: uris.ErrTooLong.Error()}
		return target{refusal: &refusal{StatusInvalid, tooLong}}
	}
	if v.router == nil {
		return target{refusal: notFound(uri)}
	}
	resolve := func(variants []int) target {
		item, err := pass.ResolveAny(variants)
		if errors.Is(err, selection.ErrHidden) {
			err = notFound(uri)
		}
		return target{owned: true, item: item, refusal: err}
	}

	route := v.router.Route(uri)
	for _, narrower := range route.Guards {
		if guard := resolve(narrower); guard.refusal != nil {
			return guard
		}
	}
	if route.Variants == nil {
		return target{refusal: notFound(uri)}
	}
	found := resolve(route.Variants)
	switch {
	case found.refusal != nil:
	case !v.dispatcher.Serves(v.index.KindOf(found.item)):
		return target{refusal: notFound(uri)}
	case route.Variables != nil || route.Err != nil:
		found.variables = &variables{route.Variables, route.Err}
	}
	return found
}

// variables are those of a template in one URI, as a JSON object, or why they cannot be read.
type variables struct {
	object     []byte
	unreadable error
}

// TooLong reports whether the request's URI is past the limit.
func (r *Request) TooLong() bool { return len(r.Name) > uris.MaxLength }

func (r *Request) read(ctx context.Context) (mcp.Result, error) {
	var sent variables
	if r.target.variables != nil {
		sent = *r.target.variables
	}
	if sent.unreadable != nil {
		return nil, &decode.Error{Problems: []decode.Problem{{Message: sent.unreadable.Error()}}}
	}
	kind, position, _ := r.View.position(r.target.item)
	params := &mcp.ReadResourceParams{URI: r.Name, InputResponses: r.Input.Responses, RequestState: r.Input.State}
	original, err := r.View.handlers.Read(ctx, kind, position, Read{Lazy[*mcp.ReadResourceParams]{params, r.Wire}, sent.object})
	result, err := copyOf(r, original, err)
	if err != nil {
		return nil, err
	}
	result.CacheScope = cmp.Or(result.CacheScope, protocol.PrivateCache)
	if _, _, asks := InputWanted(result); !asks {
		result.Contents = r.completed(result.Contents)
	}
	return result, nil
}

// pageKey is the member of _meta that MCP Apps reads, with a page's content security policy.
const pageKey = "ui"

// completed returns copies of a handler's contents, with what the catalog knows of them.
func (r *Request) completed(originals []*mcp.ResourceContents) []*mcp.ResourceContents {
	mimeType, _ := r.View.readable(r.target.item)
	page := r.pageMeta()
	contents := make([]*mcp.ResourceContents, 0, len(originals))
	for _, original := range originals {
		if original == nil {
			continue
		}
		c := *original
		c.URI, c.MIMEType = cmp.Or(c.URI, r.Name), cmp.Or(c.MIMEType, mimeType)
		// The protocol wants text or a blob, and the SDK leaves out empty text.
		if c.Text == "" && c.Blob == nil {
			c.Blob = []byte{}
		}
		if page != nil {
			c.Meta = maps.Clone(page)
			maps.Copy(c.Meta, original.Meta)
		}
		contents = append(contents, &c)
	}
	return contents
}

// pageMeta returns the _meta of a resource that is a page, since hosts take the policy from what they read.
func (r *Request) pageMeta() mcp.Meta {
	item := r.item()
	isPage := r.View.index.IsPage(r.target.item) || slices.ContainsFunc(item.Meta, func(m catalog.Meta) bool { return m.Key == pageKey })
	if !isPage {
		return nil
	}
	c := r.View.definitions().catalog()
	kind, position, _ := r.View.position(r.target.item)
	if kind == catalog.KindTemplate {
		return c.Templates[position].Definition().Meta
	}
	return c.Resources[position].Definition().Meta
}

// readable returns what resources and templates have in common.
func (b *binding) readable(item int) (mimeType string, subscribable bool) {
	kind, position, _ := b.position(item)
	if kind == catalog.KindTemplate {
		template := &b.index.Catalog.Templates[position]
		return template.MIMEType, template.Subscribable
	}
	resource := &b.index.Catalog.Resources[position]
	return resource.MIMEType, resource.Subscribable
}

// HasSubscribable reports whether clients could subscribe to some item, now or after a replacement.
func (v View) HasSubscribable() bool {
	for item := v.index.All(catalog.KindResource).Start; item < len(v.index.Items); item++ {
		possible := v.dispatcher.Live() || v.ceiling.Reachable.Has(item)
		if _, subscribable := v.readable(item); subscribable && possible {
			return true
		}
	}
	return false
}

// A Subscription is what the catalog says of a URI that a caller wants the updates of.
type Subscription struct {
	// Owned is set if the URI is the catalog's, and Hidden if it must look as if it were not.
	Owned, Hidden bool
	// Refusal is why the caller cannot read it, or nil.
	Refusal      error
	Subscribable bool
}

// Subscriptions returns what the catalog says of each of some URIs.
func (r *Request) Subscriptions(wanted ...string) []Subscription {
	pass := r.begin()
	subscriptions := make([]Subscription, len(wanted))
	for i, uri := range wanted {
		found := r.View.locate(&pass, uri)
		unknown := statusOf(found.refusal) == StatusUnknown
		subscriptions[i] = Subscription{Owned: found.owned || !unknown, Hidden: found.owned && unknown, Refusal: found.refusal}
		if found.refusal == nil {
			_, subscriptions[i].Subscribable = r.View.readable(found.item)
		}
	}
	r.logFailures(&pass)
	return subscriptions
}
