package inventory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/decode"
)

// The SDK encodes an answer where nothing recovers. If that fails the request
// goes unanswered, and if it panics the process ends. So whatever a handler
// returns is proved sendable here first.

// errPanicked is all that a caller learns of a panic, whose value may hold secrets.
var errPanicked = errors.New("internal error")

func logPanic(ctx context.Context, logger *slog.Logger, name string, cause any) {
	logger.ErrorContext(ctx, "handler panicked", "name", name, "panic", cause, "stack", string(debug.Stack()))
}

// contain runs the handler of a prompt, resource or completion, and gives
// every failure a JSON-RPC code. It returns a copy of the result, because the
// SDK writes to results and handlers may share theirs.
func contain[R any](ctx context.Context, d *dispatcher, name string, run func() (*R, error)) (result *R, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			logPanic(ctx, d.selection.log(), name, cause)
			result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: errPanicked.Error()}
		}
	}()
	result, err = run()
	if err == nil && result == nil {
		err = fmt.Errorf("%s returned no result", name)
	}
	if err == nil {
		result = new(*result)
		if _, err = encode(result); err == nil {
			return result, nil
		}
	}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return nil, sendable(coded, err.Error())
	}
	code := int64(jsonrpc.CodeInternalError)
	if _, refused := errors.AsType[*decode.Error](err); refused {
		code = jsonrpc.CodeInvalidParams
	}
	return nil, &jsonrpc.Error{Code: code, Message: err.Error()}
}

// detach is what contain does to a result, for a tool's. It leaves the structured content encoded.
func detach(original *mcp.CallToolResult) (*mcp.CallToolResult, error) {
	var result mcp.CallToolResult
	if original != nil {
		result = *original
	}
	result.Meta = maps.Clone(result.Meta)
	if slices.Contains(result.Content, nil) {
		return nil, errors.New("the result has nil content")
	}
	if raw, ok := result.StructuredContent.(json.RawMessage); result.StructuredContent != nil && (!ok || !jsontext.Value(raw).IsValid()) {
		encoded, err := encode(result.StructuredContent)
		if err != nil {
			return nil, err
		}
		result.StructuredContent = encoded
	}
	if !isPlain(&result) {
		if _, err := encode(&result); err != nil {
			return nil, err
		}
	}
	return &result, nil
}

// isPlain reports whether a result has nothing but text and structured content.
func isPlain(result *mcp.CallToolResult) bool {
	return len(result.Meta) == 0 && result.InputRequests == nil && result.RequestState == "" &&
		!slices.ContainsFunc(result.Content, func(content mcp.Content) bool {
			text, ok := content.(*mcp.TextContent)
			return !ok || text == nil || len(text.Meta) > 0 || text.Annotations != nil
		})
}

func encode(v any) (json.RawMessage, error) {
	encoded, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return encoded, nil
}

// sendable returns an error with another's code, and with its data if that is JSON.
func sendable(coded *jsonrpc.Error, message string) error {
	sent := &jsonrpc.Error{Code: coded.Code, Message: message}
	if json.Valid(coded.Data) {
		sent.Data = coded.Data
	}
	return sent
}
