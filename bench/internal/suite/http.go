package suite

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/invgen/invgen/bench/internal/sdkpeer"
	"github.com/invgen/invgen/bench/internal/wire"
	"github.com/invgen/invgen/inventory/mcphttp"
)

// List times tools/list over HTTP.
func (s *Suite[D]) List(b *testing.B) {
	s.compareHTTP(b, []string{invgen, mcpGo, sdk, floor}, func(b *testing.B, c httpCase) {
		measure(b, verify(b, s.open(b, c, listTools).prepare(b, listTools), s.toolNames(b)))
	})
}

// Call times a typed and validated tools/call over HTTP, with a text result.
func (s *Suite[D]) Call(b *testing.B) { s.call(b, textProbe) }

// CallStructured is [Suite.Call] with a structured result.
func (s *Suite[D]) CallStructured(b *testing.B) {
	if s.typical() {
		s.call(b, structuredProbe)
	}
}

func (s *Suite[D]) call(b *testing.B, p probe) {
	s.compareHTTP(b, []string{invgen, mcpGo, sdk, floor}, func(b *testing.B, c httpCase) {
		wrongArguments := slices.Concat(wrongShapes, wrongValues)
		if c.impl == floor {
			wrongArguments = nil
		}
		p.measure(b, s.open(b, c, p.action()), wrongArguments)
	})
}

// NewHandler times what each implementation does between having its
// definitions and being ready to serve. mcp-go leaves the compiling of each
// schema to its first call.
func (s *Suite[D]) NewHandler(b *testing.B) {
	s.compare(b, "", []string{invgen, mcpGo, sdk}, func(b *testing.B, impl string) {
		gh := newGitHub(b)
		newHandler := s.constructor(b, impl, gh)
		client := withToken(wire.InProcess(b, newHandler()), gh.issue(s.adminScopes()))
		verify(b, session{client, wire.Current}.prepare(b, listTools), s.toolNames(b))
		for b.Loop() {
			newHandler()
		}
	})
}

// An httpCase is one cell of an HTTP benchmark.
type httpCase struct {
	impl     string
	protocol string
	connect  func(testing.TB, http.Handler) wire.Client
}

func (s *Suite[D]) compareHTTP(b *testing.B, impls []string, benchmark func(*testing.B, httpCase)) {
	run := func(via string, connect func(testing.TB, http.Handler) wire.Client) {
		for _, protocol := range s.protocols() {
			s.compare(b, "/via="+via+"/protocol="+protocol, impls, func(b *testing.B, impl string) {
				benchmark(b, httpCase{impl, protocol, connect})
			})
		}
	}
	run("inprocess", wire.InProcess)
	if s.typical() {
		run("loopback", wire.Loopback)
	}
}

// open starts a case's server. Every request carries a token, though only
// invgen reads it. The floor always sends what invgen answers to the timed action.
func (s *Suite[D]) open(b *testing.B, c httpCase, timed wire.Action) session {
	gh := newGitHub(b)
	var handler http.Handler
	if c.impl == floor {
		answer, err := s.open(b, httpCase{invgen, c.protocol, wire.InProcess}, timed).prepare(b, timed)()
		check(b, err)
		handler = constant(bytes.Clone(answer))
	} else {
		handler = s.constructor(b, c.impl, gh)()
	}
	return session{withToken(c.connect(b, handler), gh.issue(s.adminScopes())), c.protocol}
}

// constructor returns the function that builds an implementation's handler.
func (s *Suite[D]) constructor(b *testing.B, impl string, gh *github) func() http.Handler {
	switch impl {
	case mcpGo:
		handlers, definitions := s.MCPGo(), s.definitions(b)
		return func() http.Handler { return handlers.Handler(definitions) }
	case sdk:
		catalog, definitions := s.SDK(), s.definitions(b)
		return func() http.Handler { return sdkpeer.Handler(catalog.Server(definitions)) }
	}
	return func() http.Handler {
		handler, err := mcphttp.NewHandler(s.inventory(b), *new(D), mcphttp.Options{Auth: gh.auth})
		check(b, err)
		return handler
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
