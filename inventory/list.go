package inventory

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/protocol"
)

// A listing filters one of the four lists. T is the SDK's type for an entry.
type listing[T any] struct {
	*dispatcher
	kind Kind
	// key is what the SDK identifies and sorts entries by.
	key    func(*T) string
	keyOf  func(item int) string
	define func(item int, insiders bool) *T
	// registered maps each key that the SDK has from us, aliases too, to the item that it describes.
	registered map[string]int
}

// register calls add once for each key that a request could reach.
func (l *listing[T]) register(add func(entry *T, aliases []string)) {
	aliases := map[string][]string{}
	for _, alias := range l.catalog.aliases(l.kind) {
		aliases[alias.Target] = append(aliases[alias.Target], alias.Name)
	}
	l.registered = map[string]int{}
	items := l.catalog.all(l.kind)
	for i := items.start; i < items.end; i++ {
		key := l.keyOf(i)
		if _, done := l.registered[key]; done || !l.reachable.Has(i) {
			continue
		}
		l.registered[key] = i
		for _, alias := range aliases[key] {
			l.registered[alias] = i
		}
		add(l.define(i, false), aliases[key])
	}
}

// A page gives access to the fields that every list result has.
type page[T any] struct {
	result  mcp.Result
	entries *[]*T
	next    *string
	cache   *mcp.Cacheable
}

// serve answers a list request. The SDK cuts pages before middleware runs, and
// its cursors hold names, which may be hidden ones. So this reads all of the
// SDK's pages through fetch, filters them, and cuts pages of its own.
func (l *listing[T]) serve(ctx context.Context, req mcp.Request, cursor string, fetch func(cursor string) (page[T], error)) (mcp.Result, error) {
	after, err := decodeCursor(cursor)
	if err != nil {
		return nil, err
	}
	first, err := fetch("")
	if err != nil {
		return nil, err
	}
	entries, pageSize := slices.Clone(*first.entries), 0
	for last := first; *last.next != ""; {
		pageSize = max(pageSize, len(*last.entries))
		if last, err = fetch(*last.next); err != nil {
			return nil, err
		}
		entries = append(entries, *last.entries...)
	}

	entries = l.filter(ctx, req, entries, after)
	*first.next = ""
	if pageSize > 0 && len(entries) > pageSize {
		entries = entries[:pageSize]
		*first.next = encodeCursor(l.key(entries[pageSize-1]))
	}
	*first.entries = entries
	if l.varies(ctx) {
		first.cache.CacheScope = protocol.PrivateCache
	}
	return first.result, nil
}

// filter keeps the entries past a key that are handwritten or visible.
func (l *listing[T]) filter(ctx context.Context, req mcp.Request, entries []*T, after string) []*T {
	p := l.begin(ctx, req)
	listed := l.listed(&p, l.kind)
	visible := make(map[string]int, listed.count())
	for i := range listed.members() {
		visible[l.keyOf(i)] = i
	}
	kept := make([]*T, 0, len(entries))
	for _, entry := range entries {
		key := l.key(entry)
		registered, ours := l.registered[key]
		item, isVisible := visible[key]
		switch {
		case after != "" && key <= after, ours && !isVisible:
		case ours && (item != registered || p.insiders):
			kept = append(kept, l.define(item, p.insiders))
		default:
			kept = append(kept, entry)
		}
	}
	return kept
}

// varies reports whether another caller could get another list.
func (d *dispatcher) varies(ctx context.Context) bool {
	s := d.selection
	return len(d.catalog.Requirements) > 0 || len(d.catalog.Guarded) > 0 ||
		s.checker != nil || len(s.filters) > 0 || d.view(ctx) != nil
}

const cursorPrefix = "after:"

func encodeCursor(key string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(cursorPrefix + key))
}

func decodeCursor(cursor string) (key string, err error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	key, ours := strings.CutPrefix(string(text), cursorPrefix)
	if cursor != "" && (err != nil || !ours) {
		return "", &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid cursor"}
	}
	return key, nil
}

// serveList adapts [listing.serve] to the SDK's types for one list: P for its
// parameters, of which cursor points at one, and R for its result.
func serveList[T, P any, PP interface {
	*P
	mcp.Params
}, R mcp.Result](
	ctx context.Context, l *listing[T], req *mcp.ServerRequest[PP],
	next func(mcp.Request) (mcp.Result, error), cursor func(PP) *string, open func(R) page[T],
) (mcp.Result, error) {
	if l == nil {
		return next(req)
	}
	if req.Params == nil {
		req = &mcp.ServerRequest[PP]{Session: req.Session, Params: new(P), Extra: req.Extra}
	}
	return l.serve(ctx, req, *cursor(req.Params), func(from string) (page[T], error) {
		again := *req
		again.Params = new(*req.Params)
		*cursor(again.Params) = from
		result, err := next(&again)
		if err != nil {
			return page[T]{}, err
		}
		list, ok := result.(R)
		if !ok {
			return page[T]{}, fmt.Errorf("middleware answered a list with a %T, which cannot be filtered", result)
		}
		return open(list), nil
	})
}
