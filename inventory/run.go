package inventory

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// A round is one run of a request's handler, and the context that the handler
// gets. Most requests have one. A request that asks the user something starts
// again with the answer, in another round.
type round struct {
	context.Context
	request *Request
	// call is empty unless a tool is called.
	call Call
	// input is what the handler gets of the client's answers.
	input input
	// dialogue is nil until the user is asked something.
	dialogue *dialogue
	// toConfirm is the arguments that the user is shown: those that the client sent, with
	// any value that a confinement fills in. Middleware may add secrets to the call's own.
	toConfirm []byte
	// confirmed is set once the user has agreed to this call, or to one that it is inside.
	confirmed atomic.Bool

	// parameters holds the value of each of the item's parameters, or nil for one that has none.
	parameters []json.RawMessage
	// problems are what is wrong with those. They are reported together with the decoder's own.
	problems []decode.Problem
	// wantedFields and wantedOffset are what the caller asked for of the result.
	wantedFields []string
	wantedOffset int
	// ownValues are what the caller may touch, as far as that has been asked.
	ownValues ownValues
}

// The context keys of a handler's round, and of its call.
type (
	roundKey struct{}
	callKey  struct{}
)

func (c *round) Value(key any) any {
	switch key {
	case roundKey{}:
		return c
	case callKey{}:
		if c.call.Tool == nil {
			return nil
		}
		return &c.call
	}
	return c.Context.Value(key)
}

// roundFrom returns the round that a context belongs to, or nil.
func roundFrom(ctx context.Context) *round {
	current, _ := ctx.Value(roundKey{}).(*round)
	return current
}

// run answers a request that has been resolved.
func (r *Request) run(ctx context.Context) (mcp.Result, error) {
	if kind, isList := wire.ListedKind(r.Method); isList {
		return r.list(kind), nil
	}
	if r.target.refusal != nil {
		return r.fail(r.target.refusal)
	}
	for rounds := 1; ; rounds++ {
		result, err := r.runRound(ctx)
		if r.answeredLate {
			return nil, err
		}
		if err != nil {
			return r.fail(err)
		}
		if r.Client.Protocol >= protocol.Stateless || !wire.Asks(result) {
			return result, nil
		}
		// An older client knows nothing of rounds, so the server asks it and goes on.
		questions, state := wire.Questions(result)
		responses, err := r.askInSession(ctx, rounds, questions, state)
		if err != nil {
			return r.fail(err)
		}
		r.InputResponses, r.RequestState = responses, state
	}
}

// runRound runs the handler once, and returns a result that is safe to send.
func (r *Request) runRound(ctx context.Context) (result mcp.Result, err error) {
	// A result's own MarshalJSON may panic too.
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, r.crashed(ctx, cause)
		}
	}()
	current := &round{Context: ctx, request: r}
	if err := current.resume(); err != nil {
		return nil, err
	}
	result, err = r.runLimited(current)
	if err != nil {
		return nil, err
	}
	result, err = r.seal(result)
	if err != nil {
		return nil, err
	}
	return result, current.suspend(result)
}

// runHandler runs whichever handler the request is for.
func (c *round) runHandler() (mcp.Result, error) {
	switch r := c.request; {
	case r.Method == protocol.GetPrompt:
		return c.getPrompt()
	case r.Method == protocol.ReadResource:
		return c.read()
	case r.Method == protocol.Complete:
		return c.complete()
	case r.target.through == searchTool:
		return r.search(c)
	}
	return c.callTool()
}
