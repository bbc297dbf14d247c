package dispatch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// The tools of search mode. The callers are in the order of their strength.
var (
	searchTool = &catalog.Tool{
		Item:        catalog.Item{Name: "search_tools", Access: catalog.Read},
		InputSchema: objectSchema(searchParameters),
		ClosedWorld: true,
	}
	callerTools = []*catalog.Tool{
		callerTool(catalog.Read, "Runs a tool whose access is read. It changes nothing."),
		callerTool(catalog.Write, "Runs a tool whose access is write."),
		callerTool(catalog.Destructive, "Runs a tool whose access is destructive."),
	}
)

// SearchToolNames lists the names that search mode needs for itself.
var SearchToolNames = []string{searchTool.Name, callerTools[0].Name, callerTools[1].Name, callerTools[2].Name}

// SearchTools returns the tools that search mode may list.
func SearchTools() []*catalog.Tool { return append([]*catalog.Tool{searchTool}, callerTools...) }

func callerTool(access catalog.Access, description string) *catalog.Tool {
	return &catalog.Tool{
		Item: catalog.Item{
			Name:        "call_" + string(access) + "_tool",
			Description: description + " Find the tool and its input schema with search_tools first.",
			Access:      access,
		},
		InputSchema: `{"type":"object","properties":{"name":` + calledName.Schema.JSON + `,` +
			`"arguments":{"type":"object","description":"The tool's arguments, by its input schema.","properties":{},"additionalProperties":true}},` +
			`"required":["name"],"additionalProperties":false}`,
	}
}

func objectSchema(parameters []*Parameter) string {
	properties := make([]string, len(parameters))
	for i, parameter := range parameters {
		properties[i] = `"` + parameter.Name + `":` + parameter.Schema.JSON
	}
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"additionalProperties":false}`
}

// SearchList returns what search mode lists for a view with some tools, sorted
// by name: the pinned ones, the search, and a caller for each access among them.
func (p *Plan) SearchList(c *catalog.Catalog, tools selection.Set) []*catalog.Tool {
	s := &p.Selection
	list := []*catalog.Tool{p.searchToolFor(tools)}
	for _, caller := range callerTools {
		if tools.Overlaps(s.OfAccess(caller.Access)) {
			list = append(list, caller)
		}
	}
	for pinned := range s.Pinned.Members() {
		if tools.Has(pinned) {
			list = append(list, &c.Tools[pinned])
		}
	}
	slices.SortFunc(list, func(a, b *catalog.Tool) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// A describedSearch is the search as a view with some tools lists it.
type describedSearch struct {
	tools  selection.Set
	search catalog.Tool
}

// searchToolFor keeps the last description, since most callers of a server see the same tools.
func (p *Plan) searchToolFor(tools selection.Set) *catalog.Tool {
	last := p.lastSearch.Load()
	if last == nil || !slices.Equal(last.tools, tools) {
		last = &describedSearch{slices.Clone(tools), *searchTool}
		last.search.Description = searchDescription(p.Selection.Index, tools)
		p.lastSearch.Store(last)
	}
	return &last.search
}

// maxOverviewBytes, of JSON, keeps the description within the 2,048 characters
// that clients show, and the whole list within 4,000 bytes.
const maxOverviewBytes = 1200

func searchDescription(x *selection.Index, tools selection.Set) string {
	introduction := fmt.Sprintf("Finds the tool for a task, among this server's %d. Say in a few words what you want to do, or give a tool's name. "+
		"Each result has an input schema, and an access that says which call tool runs it.", tools.Count())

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
		return introduction + "\n\nTools: " + asManyAsFit(names, maxOverviewBytes)
	}

	overview := "\n" + strings.Join(described, "\n")
	if encodedSize(overview) > maxOverviewBytes {
		overview = " " + asManyAsFit(counted, maxOverviewBytes)
	}
	if room := maxOverviewBytes - encodedSize(overview); len(names)*2 < room {
		if all := strings.Join(names, ", "); len(all) <= room {
			overview += "\n\nTools: " + all
		}
	}
	return introduction + "\n\nToolsets:" + overview
}

// A group is a toolset with the number of its tools in some view.
type group struct {
	toolset *catalog.Toolset
	count   int
}

func toolsetsAmong(x *selection.Index, tools selection.Set) (groups []group) {
	for i := range x.Catalog.Toolsets {
		members := slices.Clone(tools)
		members.Intersect(x.InToolset(i))
		if count := members.Count(); count > 0 {
			groups = append(groups, group{&x.Catalog.Toolsets[i], count})
		}
	}
	return groups
}

func firstSentence(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	sentence, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(sentence, ".")
}

// asManyAsFit joins names, which need no escapes, and counts those past a size.
func asManyAsFit(names []string, size int) string {
	for i, name := range names {
		if size -= len(name) + len(", "); size < 0 {
			return fmt.Sprintf("%s, and %d more", strings.Join(names[:i], ", "), len(names)-i)
		}
	}
	return strings.Join(names, ", ")
}

func encodedSize(text string) int {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, as in a list
	return len(quoted)
}
