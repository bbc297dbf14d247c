package mcphttp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
)

// An exchange follows one request. It is the request's context, so that the
// code behind the Auth step and the SDK can find it, and its ResponseWriter, so
// that what dispatch decides can still shape the HTTP answer.
type exchange struct {
	context.Context
	http.ResponseWriter
	metadata *metadata
	route    route
	caller   context.Context // the context as the Auth step left it
	batch    bool
	direct   bool

	mu           sync.Mutex // the SDK runs each message in a goroutine of its own
	status       int
	method, name string
	err          error
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

func (x *exchange) Value(key any) any {
	if key == (exchangeKey{}) {
		return x
	}
	return x.Context.Value(key)
}

// Unwrap lets the SDK flush its event stream.
func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

var errToolFailed = errors.New("the tool reported an error")

// record notes the outcome of a message.
func (x *exchange) record(method, name string, result mcp.Result, err error) {
	if called, ok := result.(*mcp.CallToolResult); ok && called != nil && called.IsError {
		err = cmp.Or(called.GetError(), errToolFailed)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.method, x.name, x.err = method, name, err
}

func (x *exchange) event(elapsed time.Duration) Event {
	x.mu.Lock()
	defer x.mu.Unlock()
	return Event{Method: x.method, Name: x.name, Status: cmp.Or(x.status, http.StatusOK), Err: x.err, Direct: x.direct, Duration: elapsed}
}

// challenge returns the refusal that calls for a 403, or nil. A batch gets
// none: its other messages have run, and a client would send them again.
func (x *exchange) challenge() *inventory.ScopeError {
	//nolint:errorlint // Only dispatch's own error counts, not one that a handler passes on.
	if refusal, ok := x.err.(*inventory.ScopeError); ok && refusal.Challenge != nil && !x.batch {
		return refusal
	}
	return nil
}

func (x *exchange) WriteHeader(status int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.writeHeader(status)
}

func (x *exchange) writeHeader(status int) {
	if x.status != 0 {
		return
	}
	header := x.Header()
	if refusal := x.challenge(); refusal != nil {
		status = http.StatusForbidden
		header.Set("Content-Type", "application/json")
		header.Set(authenticateHeader, `Bearer error="insufficient_scope", scope=`+quote(strings.Join(refusal.Challenge, " ")))
		x.metadata.advertise(header, x.route)
	} else if status == http.StatusUnauthorized {
		header.Set(authenticateHeader, cmp.Or(header.Get(authenticateHeader), "Bearer"))
		x.metadata.advertise(header, x.route)
	} else if !x.direct && header.Get("Content-Type") == "text/event-stream" {
		header.Set("X-Accel-Buffering", "no") // or nginx would hold back progress
	}
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(data []byte) (int, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.writeHeader(http.StatusOK)
	if x.challenge() == nil {
		return x.ResponseWriter.Write(data)
	}
	// The SDK may have framed the error as an event, which a 403 does not carry.
	_, err := x.ResponseWriter.Write(bytes.TrimPrefix(data, []byte("event: message\ndata: ")))
	return len(data), err
}

const authenticateHeader = "WWW-Authenticate"

// quote makes an HTTP quoted-string. It drops what the syntax of scopes and
// URLs forbids, and a client might take for the string's end.
func quote(text string) string {
	return `"` + strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || r == '"' || r == '\\' {
			return -1
		}
		return r
	}, text) + `"`
}
