package mcphttp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

// sdk is the path through the SDK, which is the authority on the protocol.
type sdk struct {
	server  *mcp.Server
	handler http.Handler
	// toolless serves a call to a tool that the server must not know: see [inventory.View.Conceals].
	toolless http.Handler
}

func newSDK(gateway *inventory.Gateway, opts *Options) (*sdk, error) {
	if slices.ContainsFunc(opts.SDKMiddleware, func(m mcp.Middleware) bool { return m == nil }) {
		return nil, errors.New("an SDK middleware is nil")
	}
	server, err := gateway.NewServer(opts.Implementation, opts.Server)
	if err != nil {
		return nil, err
	}
	overHTTP := func(server *mcp.Server) http.Handler {
		server.AddReceivingMiddleware(slices.Concat([]mcp.Middleware{linkToExchange}, opts.SDKMiddleware, []mcp.Middleware{endSubscription})...)
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless: true,
			Logger:    opts.Logger,
			// Both checks have been made, for both paths.
			DisableLocalhostProtection: true,
			MaxRequestBodyBytes:        -1,
		})
	}
	return &sdk{server, overHTTP(server), overHTTP(mcp.NewServer(opts.Implementation, opts.Server))}, nil
}

func (s *sdk) serve(w http.ResponseWriter, r *http.Request, x *exchange, view *inventory.View, body []byte) {
	if x.batch = jsontext.Value(body).Kind() == '['; x.batch && !admitsBatch(w, body) {
		return
	}
	ctx, handler := r.Context(), s.handler
	x.caller = ctx
	// The SDK checks these two headers against the body before it looks the tool up.
	if r.Header.Get(protocol.VersionHeader) >= protocol.Stateless && r.Header.Get(protocol.MethodHeader) == protocol.CallTool {
		if view.Conceals(ctx, r.Header.Get(protocol.NameHeader), func() inventory.Client { return clientIn(body) }) {
			handler = s.toolless
		}
	}
	r = r.WithContext(view.Context(ctx))
	r.Body = io.NopCloser(bytes.NewReader(body))
	handler.ServeHTTP(w, r)
}

// maxBatch bounds what one request can cost: the SDK runs all of a batch at once.
const maxBatch = 32

// admitsBatch answers a batch that is too long or cannot be counted, and returns false.
func admitsBatch(w http.ResponseWriter, body []byte) bool {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(body), allowDuplicates, jsontext.AllowInvalidUTF8(true))
	_, err := tokens.ReadToken()
	for n := 0; err == nil && tokens.PeekKind() != ']'; n++ {
		if n == maxBatch {
			http.Error(w, fmt.Sprintf("a batch can have at most %d messages", maxBatch), http.StatusRequestEntityTooLarge)
			return false
		}
		err = tokens.SkipValue()
	}
	if err != nil {
		http.Error(w, "malformed payload: the batch is not valid JSON", http.StatusBadRequest)
	}
	return err == nil
}

// endSubscription ends an older protocol's subscription along with its
// session, which is at once. The SDK would keep the URI for ever.
func endSubscription(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if subscribe, ok := req.(*mcp.SubscribeRequest); ok && err == nil {
			params := &mcp.UnsubscribeParams{URI: subscribe.Params.URI}
			_, err = next(ctx, protocol.Unsubscribe, &mcp.UnsubscribeRequest{Session: subscribe.Session, Params: params, Extra: subscribe.Extra})
		}
		return result, err
	}
}

// linkToExchange cancels a handler when its connection closes, which the SDK
// does only on the newest protocol, and records how the message ended.
func linkToExchange(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		x := exchangeOf(ctx)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(x.caller, cancel)()

		result, err := next(ctx, method, req)
		var name string
		switch params := req.GetParams().(type) {
		case *mcp.CallToolParamsRaw:
			name = params.Name
		case *mcp.GetPromptParams:
			name = params.Name
		case *mcp.ReadResourceParams:
			name = params.URI
		}
		x.record(method, name, result, err)
		return result, err
	}
}
