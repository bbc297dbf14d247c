package mcphttp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/wire"
)

const transportName = "http"

// An exchange is what the handler knows of one HTTP request, from its arrival
// to its answer. The Auth step and the SDK are ordinary HTTP handlers in the
// middle of that way, so the code behind them finds it again in the context.
type exchange struct {
	handler   *Handler
	route     route
	headers   headers
	selection inventory.Selection
	place     place

	// request is as the Auth step left it, once that has run.
	request *http.Request
	// ctx takes the place of the request's context. After the Auth step it has the caller's token.
	ctx context.Context
	// out is where the answer goes. It is response, inside whatever the Auth step has wrapped that in.
	out      http.ResponseWriter
	response response
	// plain is unused if the SDK has the request, and relay is nil unless it does.
	plain plainRequest
	relay *relay
	// observed is set if the observers need not be told of the request as a whole.
	observed bool
}

type exchangeKey struct{}

func contextWithExchange(ctx context.Context, x *exchange) context.Context {
	return context.WithValue(ctx, exchangeKey{}, x)
}

// exchangeOf returns nil if a program's middleware has dropped the context.
func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

// serve answers a request whose caller is known.
func (x *exchange) serve(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	x.ctx, x.out, x.request = ctx, w, r
	if x.handler.needsGrant {
		x.requireGrant()
	}
	if !x.handler.gate.enter(x) {
		w.Header().Set("Retry-After", "1")
		http.Error(w, wire.ErrBusy.Message, http.StatusServiceUnavailable)
		return
	}
	defer x.handler.gate.leave(x)

	if err := x.choose(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body, err := x.readBody()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		x.handler.tooLarge(w)
		return
	}
	if err != nil {
		http.Error(w, "failed to read body", http.StatusBadRequest)
		return
	}
	if !x.serveDirectly(body) {
		x.handler.sdk.serve(x, body)
	}
}

// choose narrows the selection to what the request asks for.
func (x *exchange) choose() error {
	r := x.request
	x.headers.read(r.Header) // only now, since the Auth step may choose for its caller by setting some
	choice, err := x.headers.choice(x.route, r.Header)
	if err == nil && r.URL.RawQuery != "" {
		err = checkQuery(r.URL.RawQuery)
	}
	if err == nil {
		x.selection, err = x.selection.Narrow(x.ctx, &choice)
	}
	return err
}

// trustedLength is how much memory a Content-Length may claim before its bytes arrive.
const trustedLength = 64 << 10

func (x *exchange) readBody() (body []byte, err error) {
	r, limit := x.request, x.handler.maxBodyBytes
	switch {
	case r.Body == nil, r.Body == http.NoBody:
		return nil, nil
	case 0 < r.ContentLength && r.ContentLength <= trustedLength:
		body = make([]byte, r.ContentLength)
		return body, x.withinReadDeadline(r.ContentLength, func() error {
			_, err := io.ReadFull(r.Body, body)
			return err
		})
	}
	err = x.withinReadDeadline(limit, func() error {
		body, err = io.ReadAll(http.MaxBytesReader(x.response.ResponseWriter, r.Body, limit))
		return err
	})
	return body, err
}

// describe fills in what the transport knows of a request.
func (x *exchange) describe(r *inventory.Request) {
	r.Selection, r.Transport, r.Sessionless = x.selection, transportName, true
	r.Header, r.Address = x.request.Header, x.request.RemoteAddr
}

// finish tells the observers of a request that was refused before any of its messages was read.
func (x *exchange) finish() {
	// Older clients ask for a stream with a GET as a matter of course.
	routine := x.response.status == http.StatusMethodNotAllowed
	if !x.observed && x.response.status >= http.StatusBadRequest && !routine {
		x.report(new(inventory.Request), 0)
	}
}

// report tells the observers that the dispatcher never got a request. code is that of its JSON-RPC error, if it got one.
func (x *exchange) report(r *inventory.Request, code int64) {
	outcome := inventory.Outcome{Status: inventory.StatusInvalid, Err: errUnread, Code: code}
	status := x.response.status
	if status >= http.StatusBadRequest {
		outcome.HTTPStatus = status
		outcome.Err = fmt.Errorf("the request was refused with %d %s", status, http.StatusText(status))
	}
	switch status {
	case http.StatusUnauthorized:
		outcome.Status = inventory.StatusUnauthorized
	case http.StatusForbidden:
		outcome.Status = inventory.StatusForbidden
	case http.StatusServiceUnavailable:
		outcome.Status = inventory.StatusBusy
	case http.StatusInternalServerError:
		outcome.Status = inventory.StatusError
	}
	x.describe(r)
	if slices.Contains(x.handler.dispatcher.Versions(), x.headers.version) {
		r.Client.Protocol = x.headers.version
	}
	r.Report(x.ctx, outcome)
}

var errUnread = errors.New("the message was refused before it reached the dispatcher")
