// Package wire is the client side of the benchmarks, the same for every server.
// It records what the SDK's real client sends, and replays those bytes at as
// little cost as it can.
package wire

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/peer"
	"github.com/invgen/invgen/bench/internal/sdkpeer"
)

// A Request is one message, with the headers that it has over HTTP.
type Request struct {
	Header http.Header
	Body   []byte
}

// An Exchange sends a prepared request. The answer is valid until the next exchange.
type Exchange func() ([]byte, error)

// An Action makes one request of a session.
type Action func(context.Context, *mcp.ClientSession) error

// Do returns the action of calling a method of [mcp.ClientSession].
func Do[Params, Result any](method func(*mcp.ClientSession, context.Context, Params) (Result, error), params Params) Action {
	return func(ctx context.Context, session *mcp.ClientSession) error {
		_, err := method(session, ctx, params)
		return err
	}
}

// Record returns the request that the SDK's client sends for an action.
func Record(tb testing.TB, protocol string, action Action) Request {
	tb.Helper()
	session, r := connect(tb, protocol)
	defer session.Close()
	r.requests = nil
	err := action(tb.Context(), session) // the empty server may well refuse it
	if len(r.requests) != 1 {
		tb.Fatalf("the action sent %d requests, want 1 (%v)", len(r.requests), err)
	}
	return r.requests[0]
}

// RecordHandshake returns the messages with which the SDK's client opens a session.
func RecordHandshake(tb testing.TB, protocol string) []Request {
	tb.Helper()
	session, r := connect(tb, protocol)
	defer session.Close()
	return r.requests
}

func connect(tb testing.TB, protocol string) (*mcp.ClientSession, *recorder) {
	tb.Helper()
	r := &recorder{server: sdkpeer.Handler(&peer.Catalog{})}
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: r}, DisableStandaloneSSE: true}
	client := mcp.NewClient(&mcp.Implementation{Name: "bench-client", Version: "1.0.0"}, nil)
	session, err := client.Connect(tb.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		tb.Fatal(err)
	}
	if got := session.InitializeResult().ProtocolVersion; got != protocol {
		tb.Fatalf("the client speaks %s, want %s", got, protocol)
	}
	return session, r
}

// A recorder keeps each request, and answers it in process.
type recorder struct {
	server   http.Handler
	requests []Request
}

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	defer req.Body.Close()
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	r.requests = append(r.requests, Request{req.Header.Clone(), body})
	received := req.Clone(context.Background()) // the client's context values would confuse the server
	received.Body = io.NopCloser(bytes.NewReader(body))
	response := httptest.NewRecorder()
	r.server.ServeHTTP(response, received)
	return response.Result(), nil
}
