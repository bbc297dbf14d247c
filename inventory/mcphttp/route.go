package mcphttp

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/onoff"
	"github.com/invgen/invgen/inventory"
)

// A route is what a request's path asks for.
type route struct {
	path     string // below the handler's prefix
	toolset  string
	readOnly bool
	insiders bool
}

const (
	toolsetSegment  = "x"
	readOnlySegment = "readonly"
	insidersSegment = "insiders"
)

func parseRoute(path string) (route, bool) {
	r := route{path: path}
	rest := strings.TrimSuffix(strings.TrimPrefix(path, "/"), "/")
	if rest == "" {
		return r, len(path) <= 1
	}
	segments := strings.Split(rest, "/")
	if len(segments) >= 2 && segments[0] == toolsetSegment && segments[1] != "" {
		r.toolset, segments = segments[1], segments[2:]
	}
	for _, segment := range segments {
		switch {
		case segment == readOnlySegment && !r.readOnly:
			r.readOnly = true
		case segment == insidersSegment && !r.insiders:
			r.insiders = true
		default:
			return r, false
		}
	}
	return r, true
}

// mountedPath returns the path below the pattern that a ServeMux found the handler by.
func mountedPath(r *http.Request) string {
	path := r.URL.Path
	_, pattern, _ := strings.Cut(r.Pattern, "/")
	if pattern == "" || wasStripped(r) {
		return path
	}
	// The prefix ends at the pattern's last fixed segment, and never takes in one
	// that asks for something: /mcp/readonly is read-only however it is mounted.
	below := path
	for want := range strings.SplitSeq(pattern, "/") {
		segment, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		if segment == "" || segment == toolsetSegment || segment == readOnlySegment || segment == insidersSegment {
			break
		}
		if path = strings.TrimPrefix(path, "/")[len(segment):]; segment == want {
			below = path
		} else if !strings.HasPrefix(want, "{") {
			break
		}
	}
	return below
}

func wasStripped(r *http.Request) bool {
	sent, _, _ := strings.Cut(r.RequestURI, "?")
	return strings.HasPrefix(sent, "/") && sent != r.URL.EscapedPath()
}

// The selection headers, in canonical form.
const (
	toolsetsHeader     = "X-Mcp-Toolsets"
	toolsHeader        = "X-Mcp-Tools"
	excludeToolsHeader = "X-Mcp-Exclude-Tools"
	featuresHeader     = "X-Mcp-Features"
	readOnlyHeader     = "X-Mcp-Readonly"
	insidersHeader     = "X-Mcp-Insiders"
)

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
	for _, value := range switches(header[readOnlyHeader]) {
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
	return config, nil
}

// switches returns the values of a header, whose lines a proxy may have joined.
func switches(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return strings.Split(strings.Join(lines, ","), ",")
}
