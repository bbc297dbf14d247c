package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
)

// maxURILength is far above any real URI, and keeps matching quick.
const maxURILength = 16 << 10

// A routing is the outcome of route, kept so that users' checks run once a request.
type routing struct {
	uri    string
	target target
	err    error
}

type routingKey struct{ *router }

// guard refuses a URI whose owner is hidden, whichever handler the SDK would
// pick for it: a handwritten template may match it too.
func (r *router) guard(p *pass, uri string) (routing, error) {
	if len(uri) > maxURILength {
		return routing{}, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("the URI is longer than %d bytes", maxURILength)}
	}
	target, err := r.route(p, uri)
	switch {
	case errors.Is(err, errHidden):
		return routing{}, mcp.ResourceNotFoundError(uri)
	case err != nil && !errors.Is(err, errUnowned):
		return routing{}, err
	}
	return routing{uri, target, err}, nil
}

// guardRead is guard for a read, which it lets through to a handwritten
// resource with that very URI: the SDK prefers one to any template.
func (r *registration) guardRead(ctx context.Context, req *mcp.ReadResourceRequest, next mcp.MethodHandler) (context.Context, error) {
	p := r.begin(ctx, req)
	routed, err := r.router.guard(&p, req.Params.URI)
	if err == nil {
		return context.WithValue(ctx, routingKey{r.router}, routed), nil
	}
	if r.view(ctx) == nil && r.isHandwritten(ctx, req, next) { // a gateway's server has none
		return ctx, nil
	}
	return nil, err
}

func (r *registration) isHandwritten(ctx context.Context, req *mcp.ReadResourceRequest, next mcp.MethodHandler) bool {
	uri := req.Params.URI
	if r.resources != nil {
		if _, ours := r.resources.registered[uri]; ours {
			return false
		}
	}
	for cursor, more := "", true; more; more = cursor != "" {
		params := &mcp.ListResourcesParams{Meta: req.Params.Meta, Cursor: cursor}
		result, _ := next(ctx, protocol.ListResources, &mcp.ListResourcesRequest{Session: req.Session, Params: params, Extra: req.Extra})
		list, _ := result.(*mcp.ListResourcesResult)
		if list == nil {
			break
		}
		if slices.ContainsFunc(list.Resources, func(resource *mcp.Resource) bool { return resource.URI == uri }) {
			return true
		}
		cursor = list.NextCursor
	}
	return false
}

// handleRead is the SDK's handler for every resource and template.
func (r *router) handleRead(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := req.Params.URI
	routed, ok := ctx.Value(routingKey{r}).(routing)
	if !ok || routed.uri != uri { // middleware changed the request after the guard saw it
		p := r.begin(ctx, req)
		routed.target, routed.err = r.route(&p, uri)
	}
	i := routed.target.item
	if routed.err != nil || !r.reachable.Has(i) {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	result, err := contain(ctx, r.dispatcher, r.catalog.item(i).Name, func() (*mcp.ReadResourceResult, error) {
		variables, err := routed.target.variables(uri)
		if err != nil {
			return nil, &decode.Error{Problems: []decode.Problem{{Message: err.Error()}}}
		}
		return r.handlers.readResource(ctx, i-r.catalog.all(KindResource).start, req, variables)
	})
	if err != nil {
		return nil, err
	}
	r.fill(result, i, uri)
	return result, nil
}

// variables returns the URI's variables as a JSON object.
func (t target) variables(uri string) ([]byte, error) {
	if t.pattern == nil {
		return nil, nil
	}
	values, err := t.pattern.Values(uri)
	if err != nil {
		return nil, err
	}
	object := map[string]any{}
	for _, variable := range t.pattern.Variables {
		if list := values[variable.Name]; list != nil && variable.List {
			object[variable.Name] = list
		} else if list != nil {
			object[variable.Name] = list[0]
		}
	}
	return jsonv2.Marshal(object, jsonv2.Deterministic(true))
}

// fill completes a result that is ours to change, though its contents are still the handler's.
func (r *router) fill(result *mcp.ReadResourceResult, item int, uri string) {
	mimeType, _ := r.catalog.readable(item)
	result.Meta = maps.Clone(result.Meta)
	result.CacheScope = cmp.Or(result.CacheScope, protocol.PrivateCache)
	if result.InputRequests != nil {
		return
	}
	contents := make([]*mcp.ResourceContents, 0, len(result.Contents))
	for _, original := range result.Contents {
		if original != nil {
			c := *original
			c.URI, c.MIMEType = cmp.Or(c.URI, uri), cmp.Or(c.MIMEType, mimeType)
			// The protocol wants text or a blob, and the SDK leaves out empty text.
			if c.Text == "" && c.Blob == nil {
				c.Blob = []byte{}
			}
			contents = append(contents, &c)
		}
	}
	result.Contents = contents
}
