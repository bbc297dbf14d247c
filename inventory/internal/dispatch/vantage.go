package dispatch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// maxNesting is how many calls through the view can be inside one another.
const maxNesting = 8

// A Vantage is a handler's way to the view of its caller.
type Vantage struct{ scope *callContext }

// VantageFrom returns the vantage of the request that a context belongs to, if any.
func VantageFrom(ctx context.Context) (Vantage, bool) {
	scope, ok := ctx.Value(scopeKey{}).(*callContext)
	return Vantage{scope}, ok
}

// Tools returns the tools that the caller may call, and the failures of any checks.
func (v Vantage) Tools() ([]*catalog.Tool, error) {
	r := v.scope.request
	if !r.View.dispatcher.Serves(catalog.KindTool) {
		return nil, nil
	}
	pass := r.begin()
	visible := r.stillServed(pass.Visible(r.View.index.All(catalog.KindTool), nil))
	return selection.Pick(r.View.Catalog().Tools, 0, visible), pass.Err()
}

// Call calls a tool as the caller, through every rule, observer, limit and middleware.
func (v Vantage) Call(ctx context.Context, name string, arguments json.RawMessage) (result *mcp.CallToolResult, err error) {
	outer := v.scope.request
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if outer.depth >= maxNesting {
		return nil, fmt.Errorf("calls through the view are nested more than %d deep", maxNesting)
	}
	r := &Request{
		View:      outer.View,
		Method:    protocol.CallTool,
		Name:      name,
		Arguments: arguments,
		Input:     outer.Input,
		Envelope:  outer.Envelope,
		caller:    outer.caller,
		checks:    outer.checks,
		depth:     outer.depth + 1,
		outer:     v.scope,
		approved:  outer.approved,
	}
	if call := &v.scope.call; call.Tool != nil {
		r.Input = Input{call.InputResponses, call.RequestState}
	}
	r.Serve(ctx, r.runNested, func(answer mcp.Result, refusal error) {
		result, _ = answer.(*mcp.CallToolResult)
		err = refusal
	})
	return result, err
}

// A ledger is what the calls through the view have done, in one round of a client's request.
type ledger struct {
	mu sync.Mutex
	// spent holds the request states that some call has taken up.
	spent []string
	// unrepeatable names a tool that has written, or has used an answer.
	unrepeatable string
}

// ledger returns the ledger of the client's request, which r is somewhere inside.
func (r *Request) ledger() *ledger {
	round := r.outer
	for round.request.outer != nil {
		round = round.request.outer
	}
	if round.nested.Load() == nil {
		round.nested.CompareAndSwap(nil, new(ledger))
	}
	return round.nested.Load()
}

// spend reports whether a request state is taken up for the first time.
func (l *ledger) spend(state string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.Contains(l.spent, state) {
		return false
	}
	l.spent = append(l.spent, state)
	return true
}

// runNested is [Request.Run] for a call through the view. Asking the user starts
// the client's whole request again, so it is refused once that would repeat a write.
func (r *Request) runNested(ctx context.Context) (mcp.Result, error) {
	result, err := r.Run(ctx)
	l := r.ledger()
	l.mu.Lock()
	defer l.mu.Unlock()
	switch status := outcomeOf(ctx, r.cause, result, err).Status; {
	case status == StatusInputRequired:
		if l.unrepeatable != "" {
			return r.fail(&refusal{StatusCannotAsk, fmt.Errorf(
				"%s needs the user's answer, and asking would repeat the call of %s; call %[1]s by itself", r.Name, l.unrepeatable)})
		}
	case status == StatusTimeout:
		l.unrepeatable = r.Name
	case r.wasTurnedAway(status):
		// Nothing ran, so nothing would be repeated.
	case r.item().Access != catalog.Read, r.first.dialogue != nil:
		l.unrepeatable = r.Name
	}
	return result, err
}

// wasTurnedAway reports whether a request was refused before its handler ran.
func (r *Request) wasTurnedAway(status Status) bool {
	switch status {
	case StatusUnknown, StatusForbidden, StatusInvalid, StatusCannotAsk, StatusBusy:
		// A handler that has run may pass on such a refusal too.
		return !r.reachedHandler.Load()
	default:
		return false
	}
}
