package report

import (
	"context"
	"strings"

	"github.com/invgen/invgen/internal/markdown"
	"github.com/invgen/invgen/inventory"
)

// A Search is what a model would find for a query.
type Search struct {
	Query    string   `json:"query"`
	Tools    []Match  `json:"tools"` // best first
	Warnings []string `json:"warnings"`

	toolsets []string // those that are on, for when nothing matches
}

// A Match is a tool that a search found.
type Match struct {
	Name        string           `json:"name"`
	Access      inventory.Access `json:"access"`
	Toolsets    []string         `json:"toolsets"`
	Description string           `json:"description"`
}

// Search ranks the visible tools as search mode does. It fails for a toolset that has none of them.
func (s *Selection) Search(ctx context.Context, query, toolset string, limit int) (*Search, error) {
	tools, err := s.view.SearchTools(ctx, query, toolset, limit)
	if err != nil {
		return nil, err
	}
	found := &Search{Query: query, Warnings: s.ignored}
	for _, tool := range tools {
		found.Tools = append(found.Tools, Match{tool.Name, tool.Access, tool.Toolsets, tool.Description})
	}
	for _, toolset := range s.view.EnabledToolsets() {
		found.toolsets = append(found.toolsets, toolset.Name)
	}
	return found, nil
}

// Text returns the matches as a table for a terminal.
func (s *Search) Text() string {
	var p page
	if len(s.Tools) == 0 {
		p.sentence("No tool matches.")
		if len(s.toolsets) > 0 {
			p.sentence("The toolsets that are on: %s.", strings.Join(s.toolsets, ", "))
		}
		return p.String()
	}
	widestName, widestAccess := width("TOOL"), width("ACCESS")
	for _, tool := range s.Tools {
		widestName, widestAccess = max(widestName, width(tool.Name)), max(widestAccess, width(string(tool.Access)))
	}
	room := max(pageWidth-widestName-widestAccess-2*width(gutter), minSummary)
	t := table{header: []string{"TOOL", "ACCESS", "DESCRIPTION"}}
	for _, tool := range s.Tools {
		t.add(tool.Name, string(tool.Access), summary(tool.Description, room))
	}
	p.table(t)
	return strings.TrimSuffix(p.String(), "\n")
}

// minSummary keeps something of a description beside the longest names.
const minSummary = 30

// summary returns the start of a text, on one line of at most some characters.
func summary(text string, room int) string {
	line := []rune(markdown.Printable(strings.Join(strings.Fields(text), " ")))
	if len(line) > room {
		return string(line[:room-1]) + "…"
	}
	return string(line)
}
