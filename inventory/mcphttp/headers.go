package mcphttp

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/onoff"
)

// The selection headers, in canonical form.
const (
	toolsetsHeader     = "X-Mcp-Toolsets"
	toolsHeader        = "X-Mcp-Tools"
	excludeToolsHeader = "X-Mcp-Exclude-Tools"
	featuresHeader     = "X-Mcp-Features"
	readOnlyHeader     = "X-Mcp-Readonly"
	insidersHeader     = "X-Mcp-Insiders"
	// hyphenatedHeader is readOnlyHeader as the flag is spelt.
	hyphenatedHeader = "X-Mcp-Read-Only"
)

var selectionHeaders = []string{toolsetsHeader, toolsHeader, excludeToolsHeader, featuresHeader, readOnlyHeader, insidersHeader, hyphenatedHeader}

// checkSpelling refuses a header that is nearly one of ours. Ignoring it would show more than its sender meant.
func checkSpelling(header http.Header) error {
	for name := range header {
		if strings.HasPrefix(name, "X-Mcp") && !slices.Contains(selectionHeaders, name) {
			if hint := suggest.Hint(name, selectionHeaders); hint != "" {
				return fmt.Errorf("unknown header %q%s", name, hint)
			}
		}
	}
	return nil
}

// maxSelectionBytes is room for many hundred names, and bounds the work of looking them up.
const maxSelectionBytes = 16 << 10

// config returns what the route and the headers ask for, but for the route's toolset.
func (r route) config(header http.Header) (inventory.Config, error) {
	config := inventory.Config{
		Toolsets:     header[toolsetsHeader],
		Tools:        header[toolsHeader],
		ExcludeTools: header[excludeToolsHeader],
		Features:     header[featuresHeader],
		ReadOnly:     r.readOnly,
	}
	size := 0
	for _, lines := range [...][]string{config.Toolsets, config.Tools, config.ExcludeTools, config.Features} {
		for _, line := range lines {
			size += len(line)
		}
	}
	if size > maxSelectionBytes {
		return config, fmt.Errorf("the X-MCP headers hold more than %d bytes", maxSelectionBytes)
	}

	// Anything but a clear no is a yes: a typo must not allow writes.
	for _, value := range switches(slices.Concat(header[readOnlyHeader], header[hyphenatedHeader])) {
		on, err := onoff.Parse(value)
		config.ReadOnly = config.ReadOnly || on || err != nil
	}
	var answers []bool
	for _, value := range switches(header[insidersHeader]) {
		on, err := onoff.Parse(value)
		if err != nil {
			return config, fmt.Errorf("X-MCP-Insiders: %w", err)
		}
		answers = append(answers, on)
	}
	config.Insiders = r.insiders || len(answers) > 0 && !slices.Contains(answers, false)
	return config, checkSpelling(header)
}

// switches returns the values of a header, whose lines a proxy may have joined.
func switches(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return strings.Split(strings.Join(lines, ","), ",")
}
