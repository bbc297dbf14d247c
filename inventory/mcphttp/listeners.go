package mcphttp

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/wire"
)

const defaultMaxListeners = 4096

// listeners is a handler's open listen streams. Each has a goroutine and a
// backlog of its own, so that a slow one holds up nobody else.
//
// A stream stays open for hours, so a caller that took every place would keep
// the others out for as long. A caller may therefore open one more only while it
// has fewer than are free: of 4,096 places, the first can take 2,048, and the
// next 1,024. That needs no setting where all callers share one address.
type listeners struct {
	max int

	mu       sync.Mutex
	all      map[*listener]bool
	byURI    map[string]map[*listener]bool
	byCaller map[string]int
	ended    bool
}

// A listener is one open stream.
type listener struct {
	caller   string
	exchange *exchange
	request  *inventory.Request
	end      context.CancelFunc
	wake     chan struct{}

	// These are guarded by the mutex of the listeners.
	backlog      []string
	waiting      map[string]bool // the URIs in backlog
	listsChanged bool
}

func newListeners(limit int) *listeners {
	return &listeners{max: limit, byCaller: map[string]int{}, all: map[*listener]bool{}, byURI: map[string]map[*listener]bool{}}
}

// add starts to serve a stream, until the context that it returns is done.
func (ls *listeners) add(ctx context.Context, x *exchange, r *inventory.Request, uris []string) (context.Context, error) {
	ctx, end := context.WithCancel(ctx)
	l := &listener{caller: r.Caller(), exchange: x, request: r, end: end, wake: make(chan struct{}, 1), waiting: map[string]bool{}}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.ended {
		end()
		return ctx, nil
	}
	if free := ls.max - len(ls.all); ls.byCaller[l.caller] >= free {
		end()
		return nil, wire.ErrBusy
	}
	ls.all[l] = true
	ls.byCaller[l.caller]++
	for _, uri := range uris {
		if ls.byURI[uri] == nil {
			ls.byURI[uri] = map[*listener]bool{}
		}
		ls.byURI[uri][l] = true
	}
	go func() {
		defer ls.remove(l, uris)
		ls.deliver(ctx, l)
	}()
	return ctx, nil
}

func (ls *listeners) remove(l *listener, uris []string) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	delete(ls.all, l)
	ls.byCaller[l.caller]--
	if ls.byCaller[l.caller] == 0 {
		delete(ls.byCaller, l.caller)
	}
	for _, uri := range uris {
		delete(ls.byURI[uri], l)
		if len(ls.byURI[uri]) == 0 {
			delete(ls.byURI, uri)
		}
	}
}

// deliver writes a listener's backlog each time that it is woken, until ctx is done.
func (ls *listeners) deliver(ctx context.Context, l *listener) {
	server, dispatcher := l.exchange.relay.server, l.exchange.handler.dispatcher
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.wake:
		}
		ls.mu.Lock()
		updated, listsChanged := l.backlog, l.listsChanged
		l.backlog, l.listsChanged = nil, false
		clear(l.waiting)
		ls.mu.Unlock()

		if listsChanged {
			dispatcher.AnnounceChange(server)
		}
		for _, uri := range l.stillVisible(dispatcher.Selection(), updated) {
			if ctx.Err() == nil {
				_ = server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: uri}) // a failed write drops the stream
			}
		}
	}
}

// stillVisible drops the URIs that have been hidden from the listener since it subscribed.
func (l *listener) stillVisible(current inventory.Selection, uris []string) []string {
	x := l.exchange
	choice, _ := x.headers.choice(x.route, x.request.Header) // it was good when the stream began
	chosen, err := current.Narrow(x.ctx, &choice)
	if err != nil {
		l.end() // the request would be refused now, so the client must make another
		return nil
	}
	return chosen.StillVisible(x.ctx, l.request.Delivery, uris...)
}

// signal wakes the listener's goroutine, and never waits for it.
func (l *listener) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// maxBacklog is how many updates wait for a listener before the repeats among them are merged.
const maxBacklog = 256

// update puts a URI in the backlog of each listener that has subscribed to it.
func (ls *listeners) update(uri string) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for l := range ls.byURI[uri] {
		if len(l.backlog) < maxBacklog || !l.waiting[uri] {
			l.backlog = append(l.backlog, uri)
			l.waiting[uri] = true
		}
		l.signal()
	}
}

// announceChange tells every listener that the lists have changed.
func (ls *listeners) announceChange() {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for l := range ls.all {
		l.listsChanged = true
		l.signal()
	}
}

// lastWriteTimeout is how long a stream that is stuck in a write may hold up an orderly stop.
const lastWriteTimeout = time.Second

// endAll ends every stream with its final result, and any later one at once.
func (ls *listeners) endAll() {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.ended = true
	for l := range ls.all {
		l.exchange.relay.shortenWrite(lastWriteTimeout)
		l.end()
	}
}
