package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/members"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// The tools of search mode. The call tools are in the order of their strength.
var (
	searchTool = &Tool{
		Item:        Item{Name: "search_tools", Access: Read},
		InputSchema: `{"type":"object","properties":{` + asProperties(searchParameters...) + `},"additionalProperties":false}`,
		ClosedWorld: true,
	}
	callTools = []*Tool{
		newCallTool(Read, "Runs a tool whose access is read. It changes nothing."),
		newCallTool(Write, "Runs a tool whose access is write."),
		newCallTool(Destructive, "Runs a tool whose access is destructive."),
	}
)

// searchModeTools are all the tools that search mode may list of its own.
var searchModeTools = append([]*Tool{searchTool}, callTools...)

func newCallTool(access Access, description string) *Tool {
	return &Tool{
		Item: Item{
			Name:        "call_" + string(access) + "_tool",
			Description: description + " Find the tool and its arguments with search_tools first.",
			Access:      access,
		},
		InputSchema: `{"type":"object","properties":{` + asProperties(calledName) + `,` +
			`"arguments":{"type":"object","description":"The tool's arguments.","properties":{},"additionalProperties":true}},` +
			`"required":["name"],"additionalProperties":false}`,
	}
}

// searchList returns what search mode lists for a view with some tools, sorted
// by name: the search, a call tool for each access among them, the pinned tools,
// and those that a host of MCP Apps must know of. Only those two kinds need the
// listed catalog, which is slow to make for the many tools that search mode is for.
func (p *plan) searchList(s *selection.Selection, listed func() *Catalog, tools selection.Set) []*Tool {
	searchable := s.ForModel(tools)
	list := []*Tool{p.searchToolFor(searchable)}
	for _, callTool := range callTools {
		if searchable.Overlaps(s.OfAccess(callTool.Access)) {
			list = append(list, p.listedCallTool(callTool))
		}
	}
	if tools.Overlaps(s.UsedByApps()) {
		for i, tool := range list {
			list[i] = onlyForModel(tool)
		}
	}
	for pinned := range s.Pinned.Members() {
		if tools.Has(pinned) && !s.UsedByApps().Has(pinned) {
			list = append(list, &listed().Tools[pinned])
		}
	}
	for used := range s.UsedByApps().Members() {
		if tools.Has(used) {
			list = append(list, &listed().Tools[used])
		}
	}
	slices.SortFunc(list, func(a, b *Tool) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// listedCallTool returns a call tool as it is listed: with the arguments by which results are trimmed, if any can be.
func (p *plan) listedCallTool(tool *Tool) *Tool {
	if !p.trimsAny() {
		return tool
	}
	listed := *tool
	p.addResultArguments(&listed)
	return &listed
}

// onlyForModel returns a tool of search mode that tells a host to keep pages from
// it. Through it a page could call any tool, even one that is only for the model.
func onlyForModel(tool *Tool) *Tool {
	marked := *tool
	marked.Meta = []Meta{{Key: pageKey, JSON: `{"visibility":["model"]}`}}
	return &marked
}

// A describedSearch is the search as a view with some tools lists it.
type describedSearch struct {
	tools  selection.Set
	search Tool
}

// searchToolFor keeps the last description, since most callers of a server see the same tools.
func (p *plan) searchToolFor(tools selection.Set) *Tool {
	last := p.search.last.Load()
	if last == nil || !slices.Equal(last.tools, tools) {
		last = &describedSearch{slices.Clone(tools), *searchTool}
		last.search.Description = searchDescription(p.selection.Index, tools)
		p.search.last.Store(last)
	}
	return &last.search
}

// maxOverviewBytes, of JSON, keeps the description within the 2,048 characters
// that clients show, and the whole list within 4,000 bytes.
const maxOverviewBytes = 1200

func searchDescription(x *selection.Index, tools selection.Set) string {
	introduction := fmt.Sprintf("Finds the tool for a task, among this server's %d. Say in a few words what you want to do. "+
		"Each result has a signature, and an access that says which call tool runs it. A tool's name as the query gives its input schema.", tools.Count())

	var described, counted []string
	for _, group := range toolsetsAmong(x, tools) {
		entry := fmt.Sprintf("%s (%d)", group.toolset.Name, group.count)
		counted = append(counted, entry)
		if summary := firstSentence(group.toolset.Description); summary != "" {
			entry += ": " + summary
		}
		described = append(described, "- "+entry)
	}
	names := x.NamesOf(tools)
	if len(counted) == 0 {
		return introduction + "\n\nTools: " + members.Join(names, maxOverviewBytes)
	}

	overview := "\n" + strings.Join(described, "\n")
	if encodedSize(overview) > maxOverviewBytes {
		overview = " " + members.Join(counted, maxOverviewBytes)
	}
	if room := maxOverviewBytes - encodedSize(overview); len(names)*2 < room {
		if all := strings.Join(names, ", "); len(all) <= room {
			overview += "\n\nTools: " + all
		}
	}
	return introduction + "\n\nToolsets:" + overview
}

// A toolsetCount is a toolset with the number of its tools in some view.
type toolsetCount struct {
	toolset *Toolset
	count   int
}

func toolsetsAmong(x *selection.Index, tools selection.Set) (groups []toolsetCount) {
	for i := range x.Catalog.Toolsets {
		inToolset := slices.Clone(tools)
		inToolset.Intersect(x.InToolset(i))
		if count := inToolset.Count(); count > 0 {
			groups = append(groups, toolsetCount{&x.Catalog.Toolsets[i], count})
		}
	}
	return groups
}

func firstSentence(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	sentence, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(sentence, ".")
}

func encodedSize(text string) int {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, as in a list
	return len(quoted)
}
