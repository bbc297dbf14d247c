package suite

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/mcpgopeer"
	"github.com/invgen/invgen/bench/internal/peer"
	"github.com/invgen/invgen/bench/internal/sdkpeer"
	"github.com/invgen/invgen/bench/internal/trpcpeer"
	"github.com/invgen/invgen/bench/internal/wire"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// A route is a way to reach an HTTP handler.
type route struct {
	variant string
	connect func(testing.TB, http.Handler) wire.Client
}

var (
	inProcess = route{"/via=inprocess", wire.InProcess}
	loopback  = route{"/via=loopback", wire.Loopback}
)

var peerHandlers = map[string]func(*peer.Catalog) http.Handler{
	label.MCPGo:           mcpgopeer.Handler,
	label.MCPGoValidating: mcpgopeer.ValidatingHandler,
	label.TRPC:            trpcpeer.Handler,
	label.SDK:             sdkpeer.Handler,
}

// A login identifies invgen's callers, and has the Authorization header of one of them.
type login struct {
	auth          mcphttp.Auth
	authorization string
}

func githubLogin(b *testing.B, scopes []string) login {
	gh := newGitHub(b)
	return login{gh.auth, gh.issue(scopes)}
}

// open starts a contender's server. The floor always sends what invgen answers to the timed action.
func (s *Suite[D]) open(b *testing.B, c contender, via route, timed wire.Action) session {
	b.ReportAllocs()
	var handler http.Handler
	l := githubLogin(b, s.Scopes)
	switch c.impl {
	case label.Invgen:
		handler = newHandler(b, build(b, s.everything()), *new(D), l.auth)
	case label.Production:
		l = oidcLogin(b, s.Scopes)
		handler = newHandler(b, build(b, inProduction(b, s.everything(), time.Minute)), *new(D), l.auth)
	case label.NoTimeout:
		l = oidcLogin(b, s.Scopes)
		handler = newHandler(b, build(b, inProduction(b, s.everything(), 0)), *new(D), l.auth)
	case label.Registered:
		handler = sdkpeer.HandlerFor(registered(b, build(b, s.everything().WithTokenScopes(s.Scopes))))
	case label.WithRequest:
		handler = newHandler(b, build(b, s.everything()), *new(D), l.auth, takeRequest)
	case label.Floor:
		handler = constant(s.answerTo(b, c.protocol, timed))
	default:
		handler = peerHandlers[c.impl](s.Listing)
	}
	// Every request carries a token, though only invgen reads it.
	return session{c, withToken(via.connect(b, handler), l.authorization)}
}

// answerTo returns invgen's answer to an action.
func (s *Suite[D]) answerTo(b *testing.B, protocol string, action wire.Action) []byte {
	answer, err := s.open(b, contender{label.Invgen, protocol}, inProcess, action).prepare(b, action)()
	check(b, err)
	return bytes.Clone(answer)
}

// serve opens a session in process with an inventory.
func serve[D any](b *testing.B, source inventory.Source[D], deps D, l login) session {
	b.ReportAllocs()
	client := wire.InProcess(b, newHandler(b, source, deps, l.auth))
	return session{contender{label.Invgen, label.Previous}, withToken(client, l.authorization)}
}

func newHandler[D any](b *testing.B, source inventory.Source[D], deps D, auth mcphttp.Auth, middleware ...inventory.ToolMiddleware) http.Handler {
	handler, err := mcphttp.NewHandler(source, deps, mcphttp.Options{Auth: auth, ToolMiddleware: middleware})
	check(b, err)
	return handler
}

func registered[D any](b *testing.B, inv *inventory.Inventory[D]) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: peer.ServerName, Version: peer.ServerVersion}, nil)
	check(b, inv.RegisterAll(b.Context(), server, *new(D)))
	return server
}

// takeRequest does what the generated code does for a handler in the SDK's shape.
func takeRequest(next inventory.ToolHandler) inventory.ToolHandler {
	return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		if call.Request().Session == nil {
			return nil, errors.New("the request has no session")
		}
		return next(ctx, call)
	}
}

// constant returns the least that a server can do: read the request and write ready bytes.
func constant(answer []byte) http.Handler {
	contentType, length := []string{"application/json"}, []string{strconv.Itoa(len(answer))}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // the client reports a broken connection
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, length
		_, _ = w.Write(answer)
	})
}

func withToken(client wire.Client, authorization string) wire.Client {
	return func(r wire.Request) wire.Exchange {
		r.Header = r.Header.Clone()
		r.Header.Set("Authorization", authorization)
		return client(r)
	}
}
