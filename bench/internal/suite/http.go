package suite

import (
	"slices"
	"testing"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/wire"
)

// List times tools/list over HTTP.
func (s *Suite[D]) List(b *testing.B) {
	list := func(via route, impls []string) {
		s.compare(b, via.variant, impls, func(b *testing.B, c contender) {
			measure(b, verify(b, s.open(b, c, via, listTools).prepare(b, listTools), s.toolNames()))
		})
	}
	list(inProcess, []string{label.Invgen})
	if s.Main {
		list(loopback, withPeers(label.Invgen, label.Production, label.Registered, label.Floor))
	}
}

const viewCount = 1000

// ListViews times tools/list with a thousand callers in rotation, each with a
// token and a list of its own. The peers have one view, so compare it with [Suite.List].
func (s *Suite[D]) ListViews(b *testing.B) {
	names := s.toolNames()
	if pairs := len(names) * (len(names) - 1) / 2; !s.Main || pairs < viewCount {
		return
	}
	s.alone(b, loopback.variant, func(b *testing.B) {
		b.ReportAllocs()
		gh := newGitHub(b)
		client := loopback.connect(b, newHandler(b, build(b, s.everything()), *new(D), gh.auth))
		request := wire.Record(b, label.Previous, listTools)

		// Each view excludes another pair of tools.
		var views []verified
		for i := 1; len(views) < viewCount; i++ {
			for j := range min(i, viewCount-len(views)) {
				request.Header.Set("X-MCP-Exclude-Tools", names[j]+","+names[i])
				want := slices.Concat(names[:j], names[j+1:i], names[i+1:])
				views = append(views, verify(b, withToken(client, gh.issue(s.Scopes))(request), want))
			}
		}
		measure(b, views...)
	})
}

// Call times tools/call over HTTP, with a text result.
func (s *Suite[D]) Call(b *testing.B) {
	call := func(via route, impls []string) {
		s.compare(b, via.variant, impls, func(b *testing.B, c contender) { s.call(b, c, via, textProbe) })
	}
	if !s.Main {
		call(inProcess, []string{label.Invgen})
		return
	}
	call(inProcess, withPeers(label.Invgen, label.Production, label.NoTimeout, label.Registered, label.WithRequest, label.Floor, label.MCPGoValidating))
	call(loopback, withPeers(label.Invgen, label.Floor))
}

// CallStructured is [Suite.Call] in process, with a structured result.
func (s *Suite[D]) CallStructured(b *testing.B) {
	if !s.Main {
		return
	}
	s.compare(b, inProcess.variant, withPeers(label.Invgen), func(b *testing.B, c contender) {
		s.call(b, c, inProcess, structuredProbe)
	})
}

func (s *Suite[D]) call(b *testing.B, c contender, via route, p probe) {
	p.measure(b, s.open(b, c, via, p.action()))
}
