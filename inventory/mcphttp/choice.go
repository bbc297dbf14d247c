package mcphttp

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/onoff"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// The selection headers, in canonical form.
const (
	toolsetsHeader     = "X-Mcp-Toolsets"
	toolsHeader        = "X-Mcp-Tools"
	excludeToolsHeader = "X-Mcp-Exclude-Tools"
	featuresHeader     = "X-Mcp-Features"
	readOnlyHeader     = "X-Mcp-Readonly"
	insidersHeader     = "X-Mcp-Insiders"
	searchHeader       = "X-Mcp-Search"
	// hyphenatedHeader is readOnlyHeader as the flag is spelt.
	hyphenatedHeader = "X-Mcp-Read-Only"
)

var selectionHeaders = []string{toolsetsHeader, toolsHeader, excludeToolsHeader, featuresHeader, readOnlyHeader, insidersHeader, searchHeader}

// maxSelectionBytes is room for many hundred names, and bounds the work of looking them up.
const maxSelectionBytes = 16 << 10

// choice returns what a route and the headers ask for.
func (h *headers) choice(r route, header http.Header) (inventory.Choice, error) {
	choice := inventory.Choice{Within: r.toolset, ReadOnly: r.readOnly, Insiders: r.insiders, Search: r.search}
	if !h.chooses {
		return choice, h.slip
	}
	// Anything but a clear no is a yes: a typo must not allow writes.
	for value := range selection.SplitNames(slices.Concat(header[readOnlyHeader], header[hyphenatedHeader])...) {
		on, err := onoff.Parse(value)
		choice.ReadOnly = choice.ReadOnly || on || err != nil
	}
	size := 0
	for _, name := range selectionHeaders {
		for _, line := range header[name] {
			size += len(line)
		}
	}
	if size > maxSelectionBytes {
		return choice, fmt.Errorf("the X-MCP headers hold more than %d bytes", maxSelectionBytes)
	}
	choice.Toolsets, choice.Tools = header[toolsetsHeader], header[toolsHeader]
	choice.ExcludeTools, choice.Features = header[excludeToolsHeader], header[featuresHeader]

	insiders, err := allOn(header[insidersHeader])
	if err != nil {
		return choice, fmt.Errorf("X-MCP-Insiders: %w", err)
	}
	search, err := allOn(header[searchHeader])
	if err != nil {
		return choice, fmt.Errorf("X-MCP-Search: %w", err)
	}
	choice.Insiders, choice.Search = choice.Insiders || insiders, choice.Search || search
	return choice, h.slip
}

// allOn reads a switch, whose lines a proxy may have joined. Of two that disagree, off wins.
func allOn(lines []string) (bool, error) {
	if len(lines) == 0 {
		return false, nil
	}
	all := true
	for value := range strings.SplitSeq(strings.Join(lines, ","), ",") {
		on, err := onoff.Parse(value)
		if err != nil {
			return false, err
		}
		all = all && on
	}
	return all, nil
}

// meantHeader returns the selection header that a name is a slip for. Ignoring
// one would show more than its sender meant: a client that sends MCP-Readonly
// believes that it cannot write.
func meantHeader(name string) (string, bool) {
	// Most headers are ruled out here, without a comparison.
	letters := strings.TrimLeft(name, "Xx-_")
	if len(letters) < 2 || !strings.ContainsRune("MmCcPpRrEe", rune(letters[0])) {
		return "", false
	}
	prefix := strings.ToLower(letters[:min(len(letters), 3)])
	namesUs := strings.Trim(prefix, "mcp-_") == ""
	if !namesUs && len(name) > len(excludeToolsHeader)+4 {
		return "", false
	}
	if namesUs {
		if meant, restricts := meantRestriction(letters[len(prefix):]); restricts {
			return meant, true
		}
		return suggest.Nearest("X-"+letters, selectionHeaders)
	}
	// Without the prefix only a restriction is ours for sure.
	meant, near := suggest.Nearest("X-Mcp-"+letters, []string{readOnlyHeader, excludeToolsHeader})
	return meant, near
}

// meantRestriction returns the header for a name that starts as a restriction does, such as a flag's name.
func meantRestriction(name string) (string, bool) {
	switch folded := suggest.Fold(name); {
	case strings.HasPrefix(folded, "readonly"), strings.HasPrefix(folded, "maxaccess"):
		return readOnlyHeader, true
	case strings.HasPrefix(folded, "exclude"):
		return excludeToolsHeader, true
	}
	return "", false
}

// checkQuery refuses a query that looks like a selection, which only the path and the headers make.
func checkQuery(query string) error {
	parameters, _ := url.ParseQuery(query)
	for name := range parameters {
		folded := suggest.Fold(name)
		folded = strings.TrimPrefix(strings.TrimPrefix(folded, "xmcp"), "mcp")
		meant, chooses := meantRestriction(folded)
		switch folded {
		case "toolsets", "toolset":
			meant, chooses = toolsetsHeader, true
		case "tools":
			meant, chooses = toolsHeader, true
		}
		if chooses {
			return fmt.Errorf("the query parameter %q chooses nothing; send the header %s", name, meant)
		}
	}
	return nil
}
