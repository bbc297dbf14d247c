package mcphttp

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/direct"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// A plainRequest is one that is answered without the SDK, which is several times
// quicker. That is a list, call, prompt or read with nothing odd about it. At any
// doubt it goes to the SDK instead, before anything has run, so the two paths
// cannot disagree on an error; differential_test.go holds them to the same answers.
type plainRequest struct {
	direct.Message
	request  inventory.Request
	exchange *exchange

	// A handler that takes the request gets a session, whose notifications turn the answer into an event stream.
	mu        sync.Mutex
	streaming bool
	answered  bool
	session   *mcp.ServerSession
}

// serveDirectly answers a plain request, or does nothing and returns false.
func (x *exchange) serveDirectly(body []byte) bool {
	if x.request.Method != http.MethodPost || x.headers.odd || !x.headers.takesJSON {
		return false
	}
	p, r := &x.plain, &x.plain.request
	if !x.handler.codec.Read(body, &p.Message, r) || !x.headersAgree(r) {
		return false
	}
	x.describe(r)
	x.observed, p.exchange, r.Wire = true, x, p
	p.answer(r.Serve(x.ctx))
	return true
}

// unstatedVersion is the revision of a request without a version header.
const unstatedVersion = "2025-03-26"

// headersAgree reports whether the headers say what the body does, and notes an older client's revision.
func (x *exchange) headersAgree(r *inventory.Request) bool {
	h := &x.headers
	name, readable := wire.HeaderText(h.name)
	if r.Client.Protocol != "" {
		_, isList := wire.ListedKind(r.Method)
		named := isList || h.name != ""
		return h.version == r.Client.Protocol && h.method == r.Method && readable && named && name == r.Name
	}
	r.Client.Protocol = cmp.Or(h.version, unstatedVersion)
	// Older revisions have no other headers, and the SDK ignores them there.
	return r.Client.Protocol < protocol.Stateless && slices.Contains(x.handler.dispatcher.Versions(), r.Client.Protocol)
}

// answer writes the result as JSON, or as the last event if a notification has begun a stream.
func (p *plainRequest) answer(result mcp.Result, err error) {
	p.mu.Lock()
	p.answered = true
	p.mu.Unlock()
	if p.session != nil {
		defer p.session.Close()
	}

	x, r := p.exchange, &p.request
	x.handler.gate.beginAnswer(x)
	if refused := x.refusalOf(r, err); refused != nil && !p.streaming {
		refused.writeTo(x.out)
		return
	}
	buffer := direct.Buffers.Get().(*[]byte)
	defer direct.Buffers.Put(buffer)
	*buffer = x.handler.codec.AppendAnswer((*buffer)[:0], &p.Message, r, result, err)
	if p.streaming {
		_ = p.writeEvent(*buffer) // an error means that the caller has gone
	} else {
		x.limitWriting(len(*buffer))
		writeJSON(x.out, http.StatusOK, *buffer)
	}
}

func (p *plainRequest) writeEvent(message []byte) error {
	w := p.exchange.out
	if !p.streaming {
		p.streaming = true
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-cache, no-transform")
		w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold back progress
	}
	return withinStall(w, len(message), func() error {
		if _, err := w.Write(slices.Concat([]byte("event: message\ndata: "), message, []byte("\n\n"))); err != nil {
			return err
		}
		_ = http.NewResponseController(w).Flush() // a writer that cannot flush sends everything at the end
		return nil
	})
}

// Extra returns what the SDK's own handler would add to the request.
func (p *plainRequest) Extra() *mcp.RequestExtra {
	return &mcp.RequestExtra{
		TokenInfo:      auth.TokenInfoFromContext(p.exchange.ctx),
		Header:         p.request.Header,
		CloseSSEStream: func(mcp.CloseSSEStreamArgs) {}, // there is no store of events to resume from
	}
}
