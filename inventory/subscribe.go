package inventory

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// offerSubscriptions turns the SDK's subscriptions on if an item is
// subscribable. The SDK keeps the lists itself, but only once it has handlers.
func (r *registration) offerSubscriptions(opts *mcp.ServerOptions) {
	if opts.SubscribeHandler != nil || opts.UnsubscribeHandler != nil {
		return
	}
	for i := r.catalog.all(KindResource).start; i < r.catalog.size(); i++ {
		if _, subscribable := r.catalog.readable(i); subscribable && r.reachable.Has(i) {
			r.keepsSubscriptions = true
			opts.SubscribeHandler = func(context.Context, *mcp.SubscribeRequest) error { return nil }
			opts.UnsubscribeHandler = func(context.Context, *mcp.UnsubscribeRequest) error { return nil }
			return
		}
	}
}

// checkSubscription refuses a hidden URI, and one that would never be updated.
func (r *registration) checkSubscription(p *pass, uri string) error {
	routed, err := r.router.guard(p, uri)
	if err != nil || !r.keepsSubscriptions {
		return err
	}
	if routed.err != nil {
		return mcp.ResourceNotFoundError(uri)
	}
	if _, subscribable := r.catalog.readable(routed.target.item); !subscribable {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the resource has no updates to subscribe to"}
	}
	return nil
}

const maxListenURIs = 1000

// narrowListen drops the URIs that checkSubscription refuses. The SDK's
// acknowledgement then tells the client which are left.
func (r *registration) narrowListen(ctx context.Context, req *mcp.SubscriptionsListenRequest) (*mcp.SubscriptionsListenRequest, error) {
	if req.Params.Notifications == nil {
		return req, nil
	}
	if len(req.Params.Notifications.ResourceSubscriptions) > maxListenURIs {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("one request can listen for at most %d resources", maxListenURIs)}
	}
	p := r.begin(ctx, req)
	narrowed, params, wanted := *req, *req.Params, *req.Params.Notifications
	wanted.ResourceSubscriptions = slices.DeleteFunc(slices.Clone(wanted.ResourceSubscriptions), func(uri string) bool {
		return r.checkSubscription(&p, uri) != nil
	})
	params.Notifications, narrowed.Params = &wanted, &params
	return &narrowed, nil
}
