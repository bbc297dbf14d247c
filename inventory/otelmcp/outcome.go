package otelmcp

import (
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

// labels returns the histogram's attributes for an outcome.
func (op *operation) labels(outcome inventory.Outcome) []metric.RecordOption {
	if outcome.Status == inventory.StatusOK {
		return op.succeeded
	}
	return op.newLabels(outcome)
}

func (op *operation) newLabels(outcome inventory.Outcome) []metric.RecordOption {
	set := attribute.NewSet(op.attributesWith(outcome, boundedCode)...)
	return []metric.RecordOption{metric.WithAttributeSet(set)}
}

// attributesWith returns the attributes of the operation and of its outcome, in a new slice.
func (op *operation) attributesWith(outcome inventory.Outcome, codeText func(int64) string) []attribute.KeyValue {
	const usualExtras = 4 // the status, and a span's request ID, address and port
	attrs := make([]attribute.KeyValue, 0, len(op.attributes)+usualExtras)
	attrs = append(attrs, op.attributes...)
	attrs = append(attrs, statusKey.String(string(outcome.Status)))
	if outcome.Code != 0 {
		attrs = append(attrs, statusCodeKey.String(codeText(outcome.Code)))
	}
	if errorType := op.errorType(outcome, codeText); errorType != "" {
		attrs = append(attrs, errorTypeKey.String(errorType))
	}
	return attrs
}

// codeResourceNotFound is the code of the revisions before 2026-07-28.
const codeResourceNotFound = -32002

// errorType returns nothing for an outcome that the conventions do not count as a server's error.
func (op *operation) errorType(outcome inventory.Outcome, codeText func(int64) string) string {
	switch outcome.Code {
	case jsonrpc.CodeParseError, jsonrpc.CodeInvalidRequest, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams, codeResourceNotFound:
		return "" // the caller asked for what cannot be served
	}
	switch {
	case outcome.Err == nil:
		return ""
	case outcome.Code != 0:
		return codeText(outcome.Code)
	case outcome.HTTPStatus != 0:
		return strconv.Itoa(outcome.HTTPStatus)
	case op.method == protocol.CallTool:
		return "tool_error"
	}
	return string(outcome.Status)
}

func exactCode(code int64) string { return strconv.FormatInt(code, 10) }

// boundedCode spells only the codes that JSON-RPC defines or sets aside for
// servers. A handler may return any other, and may have it from its caller.
func boundedCode(code int64) string {
	isServerError := -32099 <= code && code <= -32000
	isDefined := jsonrpc.CodeInternalError <= code && code <= jsonrpc.CodeInvalidRequest
	if isServerError || isDefined || code == jsonrpc.CodeParseError {
		return exactCode(code)
	}
	return other
}
