package dispatch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// An Outcome is how a message ended.
type Outcome struct {
	Status Status
	// Err is the cause, unless Status is ok or input_required. Its text may
	// quote the caller's arguments.
	Err error
	// Code is the JSON-RPC error's code, or zero if a result was sent.
	Code int64
	// HTTPStatus is set for an HTTP request that was refused before it was read.
	HTTPStatus int
}

// A Status is one of a few ways in which a message can end, fit for a metric's label.
type Status string

// The statuses. Package inventory documents them.
const (
	StatusOK            Status = "ok"
	StatusInputRequired Status = "input_required"
	StatusError         Status = "error"
	StatusPanic         Status = "panic"
	StatusTimeout       Status = "timeout"
	StatusCancelled     Status = "cancelled"
	StatusTooLarge      Status = "too_large"
	StatusUnauthorized  Status = "unauthorized"
	StatusUnknown       Status = "unknown"
	StatusForbidden     Status = "forbidden"
	StatusInvalid       Status = "invalid"
	StatusDeclined      Status = "declined"
	StatusCannotAsk     Status = "cannot_ask"
	StatusRateLimited   Status = "rate_limited"
	StatusBusy          Status = "busy"
)

// ErrUnauthorized says that the service behind a handler refused the caller's token.
var ErrUnauthorized = errors.New("the caller's token was refused")

// A refusal is an error of the dispatcher's own, with the status that observers get.
type refusal struct {
	status Status
	err    error
}

func (e *refusal) Error() string { return e.err.Error() }

func (e *refusal) Unwrap() error { return e.err }

// errCrashed is all that a caller learns of a panic, whose value may hold secrets.
var errCrashed = &refusal{StatusPanic, errors.New("internal error")}

// crash answers for a handler that panicked, or that ended its goroutine if cause is nil.
func (r *Request) crash(ctx context.Context, cause any) (mcp.Result, error) {
	r.logCrash(ctx, cause)
	return r.fail(errCrashed)
}

func (r *Request) logCrash(ctx context.Context, cause any) {
	name := r.Method
	if item := r.item(); item != nil {
		name = item.Name
	}
	if cause == nil {
		cause = "runtime.Goexit"
	}
	r.View.logger().ErrorContext(ctx, "handler panicked", "name", name, "panic", cause, "stack", string(debug.Stack()))
}

// fail puts an error in the protocol's terms: a tool's is a result, unless it is itself a protocol error.
func (r *Request) fail(cause error) (mcp.Result, error) {
	r.cause = cause
	if r.Method == protocol.ReadResource && isMiss(cause) {
		return nil, mcp.ResourceNotFoundError(r.Name)
	}
	err := cause
	//nolint:errorlint // As in the SDK: a wrapped one is some other server's error, not this call's.
	if own, ok := cause.(*refusal); ok {
		err = own.err
	}
	switch err := err.(type) { //nolint:errorlint // The same.
	case *selection.ScopeError:
		return nil, err
	case *jsonrpc.Error:
		return nil, sendable(err, r.errorText(cause))
	}

	text := r.errorText(cause)
	if r.Method == protocol.CallTool {
		result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
		result.SetError(cause) // which keeps the content
		return result, nil
	}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return nil, sendable(coded, text)
	}
	code := int64(jsonrpc.CodeInternalError)
	switch statusOf(cause) {
	case StatusInvalid:
		code = jsonrpc.CodeInvalidParams
	case StatusRateLimited, StatusBusy:
		code = CodeTryLater
	}
	return nil, &jsonrpc.Error{Code: code, Message: text}
}

// CodeTryLater is the code of a refusal for lack of room or rate. JSON-RPC leaves it to servers.
const CodeTryLater = -32000

// ErrBusy refuses a request for lack of room.
var ErrBusy = &jsonrpc.Error{Code: CodeTryLater, Message: "the server is busy; nothing ran, so try again"}

// sendable returns an error with another's code, and with its data if that is JSON.
func sendable(coded *jsonrpc.Error, message string) error {
	sent := &jsonrpc.Error{Code: coded.Code, Message: message}
	if json.Valid(coded.Data) {
		sent.Data = bytes.ToValidUTF8(coded.Data, replacement)
	}
	return sent
}

// WireError returns an error as the SDK would send it.
func WireError(err error) *jsonrpc.Error {
	coded, ok := errors.AsType[*jsonrpc.Error](err)
	switch {
	case !ok:
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	case err == error(coded): //nolint:errorlint // Only an error that is not wrapped keeps its data.
		return coded
	}
	return &jsonrpc.Error{Code: coded.Code, Message: err.Error()}
}

var errToolFailed = errors.New("the tool reported an error")

// outcomeOf describes an answer. cause is nil unless the dispatcher itself made the answer from an error.
func outcomeOf(ctx context.Context, cause error, result mcp.Result, err error) Outcome {
	var outcome Outcome
	switch called, _ := result.(*mcp.CallToolResult); {
	case err != nil:
		outcome.Code, outcome.Err = WireError(err).Code, err
	case called != nil && called.IsError:
		if outcome.Err = called.GetError(); outcome.Err == nil {
			outcome.Err = errToolFailed
		}
	default:
		if _, _, asks := InputWanted(result); asks {
			return Outcome{Status: StatusInputRequired}
		}
		return Outcome{Status: StatusOK}
	}
	if cause != nil {
		outcome.Err = cause
	}
	outcome.Status = statusOf(outcome.Err)
	if outcome.Status == StatusError && ctx.Err() != nil {
		outcome.Status = StatusCancelled
	}
	return outcome
}

func statusOf(err error) Status {
	if err == nil {
		return StatusOK
	}
	if own, ok := errors.AsType[*refusal](err); ok {
		return own.status
	}
	if _, ok := errors.AsType[*selection.ScopeError](err); ok {
		return StatusForbidden
	}
	if _, ok := errors.AsType[*decode.Error](err); ok {
		return StatusInvalid
	}
	if errors.Is(err, ErrUnauthorized) {
		return StatusUnauthorized
	}
	// Its code would not tell, since other servers use that for any failure.
	if errors.Is(err, ErrBusy) {
		return StatusBusy
	}
	if coded, _ := errors.AsType[*jsonrpc.Error](err); coded != nil && coded.Code == mcp.CodeMissingRequiredClientCapabilities {
		return StatusCannotAsk
	}
	return StatusError
}
