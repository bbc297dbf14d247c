package mcpstdio

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/direct"
	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/onsdk"
)

// A call is a request that is answered without the SDK.
type call struct {
	direct.Message
	request dispatch.Request
	session *session
	size    int

	ctx    context.Context
	cancel context.CancelCauseFunc
}

var errCancelled = errors.New("the client cancelled the request")

func (c *call) Session() *mcp.ServerSession { return c.session.sdkSession }

func (*call) Extra() *mcp.RequestExtra { return nil }

// handle deals with one line, and reports whether its goroutine is still the reader.
func (s *session) handle(line []byte) (stillReads bool) {
	c := &call{session: s, size: len(line)}
	r := &c.request
	if !s.hasBegun() || !s.codec.Read(line, &c.Message, r) {
		s.bridge.receive(line)
		return true
	}
	if r.Client.Protocol == "" {
		r.Client, r.ClientInfo = s.client, s.clientInfo
	}
	r.View, r.Transport, r.Wire = s.dispatcher.View(), transportName, c

	c.ctx, c.cancel = context.WithCancelCause(s.values) // work cancels it with the others, for less than a parent would
	if !s.work.add(c.size, c) {
		c.cancel(nil)
		s.refuse(r, dispatch.ErrBusy)
		return true
	}
	if s.spread {
		go func() {
			defer c.finish(true)
			c.serve()
		}()
		return true
	}

	s.unflushed = true
	entry, returned := s.watchdog.enter(), false
	defer func() {
		stillReads = s.watchdog.leave(entry)
		c.finish(!stillReads)
		if stillReads && !returned { // the handler has ended this goroutine
			go s.read()
		}
	}()
	c.serve()
	returned = true
	return true
}

// hasBegun reports whether the SDK has accepted the client. Until then it judges every request.
func (s *session) hasBegun() bool {
	if s.client.Protocol == "" && s.sdkSession.InitializeParams() != nil {
		s.client, s.clientInfo = onsdk.ClientOf(&mcp.CallToolRequest{Session: s.sdkSession})
	}
	return s.client.Protocol != ""
}

func (c *call) serve() { c.request.Serve(c.ctx, c.run, c.answer) }

func (c *call) run(ctx context.Context) (mcp.Result, error) {
	if _, isList := dispatch.ListedKind(c.request.Method); !isList {
		if err := c.session.work.takeTurn(ctx); err != nil {
			return nil, err
		}
		defer c.session.work.endTurn()
	}
	return c.request.Run(ctx)
}

func (c *call) answer(result mcp.Result, err error) {
	// The protocol has no answer to a request that its client has cancelled.
	if c.ctx.Err() != nil && errors.Is(context.Cause(c.ctx), errCancelled) {
		return
	}
	c.session.out.queue(func(dst []byte) []byte {
		return c.session.codec.AppendAnswer(dst, &c.Message, &c.request, result, err)
	})
}

// finish ends a call. The reader flushes its own answers, once it has no more lines at hand.
func (c *call) finish(flush bool) {
	c.cancel(nil)
	if flush {
		_ = c.session.out.flush() // a failure ends the session
	}
	c.session.work.done(c.size, c)
}

// refuse answers a request that will not be served, and tells the observers.
func (s *session) refuse(r *dispatch.Request, err error) {
	s.report(r, err)
	s.unflushed = true
	s.out.queue(func(dst []byte) []byte { return direct.AppendError(dst, r.Wire.ID(), err) })
}

func (s *session) report(r *dispatch.Request, err error) {
	outcome := dispatch.Outcome{Status: dispatch.StatusInvalid, Err: err, Code: dispatch.WireError(err).Code}
	if outcome.Code == dispatch.CodeTryLater {
		outcome.Status = dispatch.StatusBusy
	}
	r.View, r.Transport = s.dispatcher.View(), transportName
	r.Report(s.calls, outcome)
}
