package suite

import (
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/bench/internal/wire"
	"github.com/invgen/invgen/inventory"
)

const viewCount = 1000

// ListViews times tools/list with a thousand callers in rotation, each with a
// token and a list of its own. The peers have one view, so compare it with [Suite.List].
func (s *Suite[D]) ListViews(b *testing.B) {
	if !s.typical() {
		return
	}
	s.compareHTTP(b, []string{invgen}, func(b *testing.B, c httpCase) {
		gh := newGitHub(b)
		client := c.connect(b, s.constructor(b, c.impl, gh)())
		request := wire.Record(b, c.protocol, listTools)
		tools := s.tools(b)
		request.Header.Set("X-MCP-Toolsets", strings.Join(toolsetsOf(tools), ","))

		var exchanges []verified
		for _, v := range s.views(b, tools) {
			request.Header.Set("X-MCP-Exclude-Tools", strings.Join(v.excluded, ","))
			exchanges = append(exchanges, verify(b, withToken(client, gh.issue(v.scopes))(request), v.names(tools)))
		}
		measure(b, exchanges...)
	})
}

type view struct {
	scopes   []string
	excluded []string
}

// views returns views of nearly the whole catalog. Each excludes another pair
// of read tools, which every token could see, so no two list the same.
func (s *Suite[D]) views(b *testing.B, tools []*inventory.Tool) []view {
	reads := slices.DeleteFunc(slices.Clone(tools), func(t *inventory.Tool) bool { return t.Access != inventory.Read })
	var views []view
	for i, first := range reads {
		for _, second := range reads[:i] {
			views = append(views, view{s.mixedScopes(len(views)), []string{first.Name, second.Name}})
			if len(views) == viewCount {
				return views
			}
		}
	}
	b.Fatalf("the catalog has only %d such views", len(views))
	return nil
}

// mixedScopes returns write for each family whose bit is set in n, and admin for the others.
func (s *Suite[D]) mixedScopes(n int) []string {
	scopes := s.adminScopes()
	for i, family := range s.Families {
		if n>>i&1 == 1 {
			scopes[i] = "write:" + family
		}
	}
	return scopes
}

// names works out a view's list without the runtime: only destructive tools need admin.
func (v view) names(tools []*inventory.Tool) []string {
	var names []string
	for _, tool := range tools {
		permitted := tool.Access != inventory.Destructive || slices.Contains(v.scopes, tool.Scopes[0][0])
		if permitted && !slices.Contains(v.excluded, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return names
}

func toolsetsOf(tools []*inventory.Tool) []string {
	toolsets := convert(tools, func(t *inventory.Tool) string { return t.Toolsets[0] })
	slices.Sort(toolsets)
	return slices.Compact(toolsets)
}
