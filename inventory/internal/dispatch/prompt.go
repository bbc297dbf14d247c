package dispatch

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// A Lazy is a request as the SDK would hand it to a handler. Its parameters are
// at hand, and the rest is made only for a handler that takes the request.
type Lazy[P mcp.Params] struct {
	Params P
	wire   Wire
}

// Request returns the whole request.
func (l Lazy[P]) Request() *mcp.ServerRequest[P] {
	l.Params.SetMeta(l.wire.Meta())
	return serverRequest(l.wire, l.Params)
}

// A Get is a request for a prompt.
type Get = Lazy[*mcp.GetPromptParams]

func (r *Request) getPrompt(ctx context.Context) (mcp.Result, error) {
	_, position, _ := r.View.position(r.target.item)
	params := &mcp.GetPromptParams{Name: r.Name, Arguments: r.PromptArguments, InputResponses: r.Input.Responses, RequestState: r.Input.State}
	original, err := r.View.handlers.GetPrompt(ctx, position, Get{params, r.Wire})
	result, err := copyOf(r, original, err)
	if err != nil {
		return nil, err
	}
	if _, _, asks := InputWanted(result); result.Messages == nil && !asks {
		result.Messages = []*mcp.PromptMessage{}
	}
	return result, nil
}

// copyOf returns a result that is ours to change.
func copyOf[R any](r *Request, original *R, err error) (*R, error) {
	if err != nil {
		return nil, err
	}
	if original == nil {
		return nil, fmt.Errorf("%s returned no result", r.item().Name)
	}
	return new(*original), nil
}

// referenced finds the prompt, resource or template that a completion is for.
func (r *Request) referenced() target {
	ref := r.Completion.Params.Ref
	if ref.Type == "ref/prompt" {
		return r.named(catalog.KindPrompt, ref.Name)
	}
	notFound := unknown(catalog.KindResource, ref.URI)
	if r.View.router == nil {
		return target{refusal: notFound}
	}
	variants := r.View.router.Declared(ref.URI)
	if len(variants) == 0 || !r.View.dispatcher.Serves(r.View.index.KindOf(variants[0])) {
		return target{refusal: notFound}
	}
	pass := r.begin()
	item, err := pass.ResolveAny(variants)
	r.logFailures(&pass)
	if errors.Is(err, selection.ErrHidden) {
		err = notFound
	}
	return target{owned: true, item: item, refusal: err}
}

// HasCompleter reports whether the item that a completion is for has a completer.
func (r *Request) HasCompleter() bool { return r.target.owned && r.completer() != nil }

func (r *Request) completer() Completer {
	kind, position, _ := r.View.position(r.target.item)
	return r.View.handlers.Completer(kind, position)
}

func (r *Request) complete(ctx context.Context) (mcp.Result, error) {
	original, err := &mcp.CompleteResult{}, error(nil)
	if completer := r.completer(); completer != nil {
		original, err = completer(ctx, r.Completion)
	}
	result, err := copyOf(r, original, err)
	if err != nil {
		return nil, err
	}
	if result.Completion.Values == nil {
		result.Completion.Values = []string{}
	}
	return result, nil
}
