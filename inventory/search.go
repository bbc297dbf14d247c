package inventory

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/members"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/search"
	"github.com/invgen/invgen/inventory/internal/selection"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// searchState is what a plan works out for search mode, on first use, so that a
// server which never searches pays nothing.
type searchState struct {
	indexOnce    sync.Once
	index        *search.Index
	descriptions search.Descriptions
	// last is the search tool as it was last listed.
	last atomic.Pointer[describedSearch]
}

// A searchQuery is what a search asks for.
type searchQuery struct {
	Text, Toolset string
	Limit, Offset int
}

var searchParameters = []*parameter{
	{name: "query", schema: decode.Schema{JSON: `{"type":"string","description":"What you want to do, or a tool's name.","maxLength":1000}`}},
	{name: "toolset", schema: decode.Schema{JSON: `{"type":"string","description":"Only this toolset. With no query, lists its tools.","maxLength":128}`}},
	{name: "limit", schema: decode.Schema{JSON: `{"type":"integer","minimum":1,"maximum":50,"default":5}`}},
	{name: "offset", schema: decode.Schema{JSON: `{"type":"integer","description":"The next_offset of the page before.","minimum":0,"maximum":1000000}`}},
}

// searchable returns the tools that the caller can find and call through the tools of search mode.
func (r *Request) searchable() selection.Set {
	index := r.Selection.index
	return index.ForModel(r.stillServed(r.listed(index.All(KindTool))))
}

// search is the handler of search_tools.
func (r *Request) search(ctx context.Context) (mcp.Result, error) {
	values, rest, problems := takeParameters(r.Arguments, searchParameters)
	if err := refuseRest(rest, problems, "query", "toolset", "limit", "offset"); err != nil {
		return nil, err
	}
	var query searchQuery
	for i, field := range []any{&query.Text, &query.Toolset, &query.Limit, &query.Offset} {
		if values[i] == nil {
			continue
		}
		if err := json.Unmarshal(values[i], field); err != nil {
			return nil, err
		}
	}

	visible := r.searchable()
	found, more, err := r.Selection.find(ctx, visible, query)
	if err != nil {
		return nil, err
	}
	answer := search.Answer{Tools: found}
	if more {
		answer.NextOffset = query.Offset + len(found)
	}
	switch text := strings.TrimSpace(query.Text); {
	case len(found) == 0:
		answer.Message = "No tool matches. Try other words" + browsingHint(r.Selection.index, visible)
	case text == "" || query.Offset > 0:
		answer.First = search.Plain
	case isNameOf(r.Selection.index, text, found[0]):
		answer.First = search.Exact
	default:
		answer.First = search.Explained
	}
	text := answer.JSON(&r.Selection.search.descriptions)
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: wire.Encoded(text)}, nil
}

// isNameOf reports whether a text is a tool's name, or one of its aliases.
func isNameOf(x *selection.Index, text string, tool *Tool) bool {
	named := x.Typed(KindTool, text)
	return !named.Empty() && x.Items[named.Start].Name == tool.Name
}

// refuseRest refuses the arguments of a tool of search mode, if any is wrong or left over.
func refuseRest(rest []byte, problems []decode.Problem, known ...string) error {
	eachMember(rest, func(name string, _, _ jsontext.Value) {
		if len(problems) < decode.MaxProblems {
			problems = append(problems, decode.Problem{Path: pathOf(name), Message: "is not a known name" + suggest.Hint(name, known)})
		}
	})
	if problems != nil {
		return &decode.Error{Problems: problems}
	}
	return nil
}

// pathOf quotes a caller's key, unless it is plainly a name.
func pathOf(key string) string {
	if protocol.IsName(key) {
		return key
	}
	return fmt.Sprintf("[%.60q]", key)
}

func browsingHint(x *selection.Index, visible selection.Set) string {
	var names []string
	for _, group := range toolsetsAmong(x, visible) {
		names = append(names, group.toolset.Name)
	}
	if names == nil {
		return ", or leave out the query to list the tools."
	}
	return ", or list one of these toolsets: " + members.Join(names, 4*maxOverviewBytes) + "."
}

// find returns one page of the visible tools that match a query, and whether there are more.
func (p *plan) find(ctx context.Context, visible selection.Set, query searchQuery) (found []*Tool, more bool, err error) {
	x := p.selection.Index
	if name := strings.TrimSpace(query.Toolset); name != "" {
		toolset, known := x.Toolset(name)
		if !known || !visible.Overlaps(x.InToolset(toolset)) {
			return nil, false, &refusal{StatusInvalid, fmt.Errorf("unknown toolset %q. Leave it out%s", name, browsingHint(x, visible))}
		}
		visible = slices.Clone(visible)
		visible.Intersect(x.InToolset(toolset))
	}

	end := query.Offset + query.Limit
	var ranked []int
	switch text := strings.TrimSpace(query.Text); {
	case text == "":
		ranked = slices.Collect(visible.Members())
	case p.ranker != nil:
		ranked, err = p.rankBy(ctx, text, visible)
		if err != nil {
			return nil, false, err
		}
	default:
		ranked = p.searchIndex().Rank(text, visible, min(end+1, visible.Count()))
	}
	for _, i := range ranked[min(query.Offset, len(ranked)):min(end, len(ranked))] {
		found = append(found, &x.Catalog.Tools[i])
	}
	return found, len(ranked) > end, nil
}

// rankBy asks the operator's ranker. It puts an exact name first, and drops whatever the ranker was not given.
func (p *plan) rankBy(ctx context.Context, text string, visible selection.Set) (ranked []int, err error) {
	x := p.selection.Index
	answer, err := p.ranker(ctx, text, selection.Pick(x.Catalog.Tools, 0, visible))
	if err != nil {
		return nil, fmt.Errorf("searching: %w", err)
	}
	seen := map[int]bool{}
	add := func(variants selection.Span) {
		for i := variants.Start; i < variants.End; i++ {
			if visible.Has(i) && !seen[i] {
				seen[i], ranked = true, append(ranked, i)
			}
		}
	}
	add(x.Typed(KindTool, text))
	for _, tool := range answer {
		if tool != nil {
			add(x.Named(KindTool, tool.Name))
		}
	}
	return ranked, nil
}

// searchIndex returns the index of every tool, visible or not.
func (p *plan) searchIndex() *search.Index {
	p.search.indexOnce.Do(func() {
		c := p.selection.Catalog
		aliases := aliasesByTarget(c.ToolAliases)
		documents := make([]search.Document, len(c.Tools))
		for i := range c.Tools {
			documents[i] = search.DocumentOf(&c.Tools[i], aliases[c.Tools[i].Name])
		}
		p.search.index = search.NewIndex(documents)
	})
	return p.search.index
}

// aliasesByTarget returns the names of some aliases, by the name that each stands for.
func aliasesByTarget(aliases []Alias) map[string][]string {
	byTarget := map[string][]string{}
	for _, alias := range aliases {
		byTarget[alias.Target] = append(byTarget[alias.Target], alias.Name)
	}
	return byTarget
}
