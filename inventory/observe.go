package inventory

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/internal/dispatch"
)

// An Observer is called as each message arrives, on every transport, whether or
// not the message is then refused. The message goes on in the context that it
// returns, and finish, which may be nil, is called just before the answer is
// sent. It is a
//
//	func(ctx context.Context, m *Message) (_ context.Context, finish func(Outcome))
type Observer = dispatch.Observer

// A Message is one request or notification from a client. Its fields are:
//
//	Method    string // empty for an HTTP request that was refused before it was read
//	Name      string // the caller's text: a tool's or prompt's name, or a URI
//	Item      *Item  // the real item, even if it is hidden from the caller; or nil
//	Kind      Kind   // of Item
//	Transport string // "http", "stdio", or empty if it is not known
//	Address   string // where an HTTP request came from
//	Direct    bool   // it is answered without the SDK
//	Nested    bool   // a handler made this call through the [View]
//
// Like a [Call] it also has Client, ClientInfo, Subject and Meta. ID() returns
// its JSON-RPC ID as text.
type Message = dispatch.Message

// An Outcome is how a message ended. Its fields are:
//
//	Status     Status
//	Err        error // the cause, whose text may quote the caller's arguments
//	Code       int64 // of the JSON-RPC error, or zero if a result was sent
//	HTTPStatus int   // of an HTTP request that was refused as a whole
type Outcome = dispatch.Outcome

// A Status is one of a few ways in which a message can end, fit for a metric's label.
type Status = dispatch.Status

// The statuses of a message whose handler ran.
const (
	StatusOK            Status = dispatch.StatusOK
	StatusInputRequired Status = dispatch.StatusInputRequired // it asked for another round
	StatusError         Status = dispatch.StatusError
	StatusPanic         Status = dispatch.StatusPanic
	StatusTimeout       Status = dispatch.StatusTimeout
	StatusCancelled     Status = dispatch.StatusCancelled
	StatusTooLarge      Status = dispatch.StatusTooLarge
	StatusUnauthorized  Status = dispatch.StatusUnauthorized // the token is bad, here or behind the handler
)

// The statuses of a message that was refused.
const (
	StatusUnknown     Status = dispatch.StatusUnknown   // no such item, or a hidden one
	StatusForbidden   Status = dispatch.StatusForbidden // too few scopes, or a foreign Host or Origin
	StatusInvalid     Status = dispatch.StatusInvalid   // bad arguments, or a bad message
	StatusDeclined    Status = dispatch.StatusDeclined  // the user did not confirm
	StatusCannotAsk   Status = dispatch.StatusCannotAsk // the client lacks a capability
	StatusRateLimited Status = dispatch.StatusRateLimited
	StatusBusy        Status = dispatch.StatusBusy
)

// AuditLog returns an observer that logs one record for each message: who asked
// for what, and how it ended. It logs no token, argument, URI variable, result
// or error text, since any of them may hold a secret. Refusals and failures are
// warnings. If logger is nil, it is [slog.Default].
func AuditLog(logger *slog.Logger) Observer {
	if logger == nil {
		logger = slog.Default()
	}
	return func(ctx context.Context, m *Message) (context.Context, func(Outcome)) {
		start := time.Now()
		return ctx, func(outcome Outcome) {
			level := slog.LevelInfo
			if outcome.Err != nil {
				level = slog.LevelWarn
			}
			if logger.Enabled(ctx, level) {
				logger.LogAttrs(ctx, level, "mcp", auditAttrs(m, outcome, time.Since(start))...)
			}
		}
	}
}

// maxAuditedText bounds what a caller can write to the log.
const maxAuditedText = 128

func auditAttrs(m *Message, outcome Outcome, elapsed time.Duration) []slog.Attr {
	attrs := make([]slog.Attr, 0, 12)
	text := func(key, value string) {
		if value != "" {
			attrs = append(attrs, slog.String(key, strings.ToValidUTF8(value[:min(len(value), maxAuditedText)], "")))
		}
	}
	text("method", m.Method)
	if m.Item != nil {
		text("item", m.Item.Name)
		text("access", string(m.Item.Access))
	} else if m.Method == protocol.CallTool || m.Method == protocol.GetPrompt {
		text("name", m.Name)
	}
	text("status", string(outcome.Status))
	if outcome.HTTPStatus != 0 {
		attrs = append(attrs, slog.Int("http_status", outcome.HTTPStatus))
	}
	if m.Subject != "" {
		attrs = append(attrs, slog.String("subject", m.Subject))
	}
	if m.ClientInfo != nil {
		text("client", m.ClientInfo.Name)
	}
	text("address", m.Address)
	text("id", m.ID())
	if m.Nested {
		attrs = append(attrs, slog.Bool("nested", true))
	}
	return append(attrs, slog.Duration("duration", elapsed))
}
