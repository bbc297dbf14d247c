package onsdk

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

var errNoUpdates = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the resource has no updates to subscribe to"}

// refusalOf returns why a subscription is refused here, or nil if it is for the SDK to decide.
func (a *adapter) refusalOf(s dispatch.Subscription) error {
	switch {
	case !a.keepsSubscriptions && !s.Owned, !a.keepsSubscriptions && s.Hidden:
		return nil
	case s.Refusal != nil:
		return s.Refusal
	case a.keepsSubscriptions && !s.Subscribable:
		return errNoUpdates
	}
	return nil
}

func (m *message) subscribe(ctx context.Context, req *mcp.SubscribeRequest) (mcp.Result, error) {
	subscription := m.request.Subscriptions(req.Params.URI)[0]
	if err := m.refusalOf(subscription); err != nil {
		return m.request.Refuse(err)
	}
	m.noteSubscriber(ctx, req.Session)
	var (
		result mcp.Result
		err    error
	)
	uri := req.Params.URI
	if subscription.Hidden {
		result, err = m.conceal(ctx)
		uri += hiddenMark
	} else {
		result, err = m.forward(ctx, req)
	}
	// Without a session the subscription ends at once, but the SDK would keep its URI for ever.
	if err == nil && m.request.Sessionless {
		_, err = m.next(ctx, protocol.Unsubscribe, &mcp.UnsubscribeRequest{Session: req.Session, Params: &mcp.UnsubscribeParams{URI: uri}, Extra: req.Extra})
	}
	return result, err
}

// unsubscribe shows a program's own handler a hidden URI as subscribe did.
func (m *message) unsubscribe(ctx context.Context, req *mcp.UnsubscribeRequest) (mcp.Result, error) {
	if !m.keepsSubscriptions && m.request.Subscriptions(req.Params.URI)[0].Hidden {
		return m.conceal(ctx)
	}
	return m.forward(ctx, req)
}

const maxListenURIs = 1000

// listen drops the URIs that the caller may not subscribe to. The SDK's acknowledgement tells it which are left.
func (m *message) listen(ctx context.Context, req *mcp.SubscriptionsListenRequest) (mcp.Result, error) {
	if req.Params.Notifications == nil {
		return m.forward(ctx, req) // the SDK refuses it
	}
	wanted := req.Params.Notifications.ResourceSubscriptions
	if len(wanted) > maxListenURIs {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("one request can listen for at most %d resources", maxListenURIs)}
	}
	m.noteSubscriber(ctx, req.Session)
	var kept []string
	for i, subscription := range m.request.Subscriptions(wanted...) {
		switch {
		case m.refusalOf(subscription) != nil:
		case subscription.Hidden:
			kept = append(kept, wanted[i]+hiddenMark)
		default:
			kept = append(kept, wanted[i])
		}
	}
	narrowed := edited(req, func(params *mcp.SubscriptionsListenParams) {
		params.Notifications = new(*params.Notifications)
		params.Notifications.ResourceSubscriptions = kept
	})

	if expiration := m.request.Caller().Expiration(); !expiration.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, expiration)
		defer cancel()
	}
	if m.hooks != nil {
		var err error
		if ctx, err = m.hooks.Listen(ctx, m.request, kept); err != nil {
			return nil, err
		}
	}
	result, err := m.forward(ctx, narrowed)
	if err != nil {
		return nil, unmarkedError(err)
	}
	return result, nil
}

// A Subscriber is a caller as it was when it asked for updates.
type Subscriber struct {
	Context  context.Context
	Envelope dispatch.Envelope
}

// StillVisible drops the URIs that a view hides from the subscriber.
func (s Subscriber) StillVisible(view dispatch.View, uris ...string) (visible []string) {
	r := &dispatch.Request{View: view, Envelope: s.Envelope}
	r.Identify(s.Context)
	for i, subscription := range r.Subscriptions(uris...) {
		if !subscription.Owned || subscription.Refusal == nil {
			visible = append(visible, uris[i])
		}
	}
	return visible
}

// noteSubscriber keeps a session's caller for as long as the session lasts.
func (m *message) noteSubscriber(ctx context.Context, session *mcp.ServerSession) {
	if m.dispatcher.Chooses() {
		return // only the transport knows the view, so it judges the updates
	}
	if _, known := m.subscribers.Swap(session, Subscriber{context.WithoutCancel(ctx), m.request.Envelope}); !known {
		go func() {
			_ = session.Wait() // however it ends
			m.subscribers.Delete(session)
		}()
	}
}

// sendingMiddleware acknowledges a hidden URI as it was asked for, and stops
// the updates of a resource that has been hidden since.
func (a *adapter) sendingMiddleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch params := req.GetParams().(type) {
		case *mcp.SubscriptionsAcknowledgedParams:
			var asked []string
			for _, uri := range params.Notifications.ResourceSubscriptions {
				asked = append(asked, strings.TrimSuffix(uri, hiddenMark))
			}
			params.Notifications.ResourceSubscriptions = asked
		case *mcp.ResourceUpdatedNotificationParams:
			known, ok := a.subscribers.Load(req.GetSession())
			if ok && known.(Subscriber).StillVisible(a.dispatcher.View(), params.URI) == nil {
				return nil, nil
			}
		}
		return next(ctx, method, req)
	}
}
