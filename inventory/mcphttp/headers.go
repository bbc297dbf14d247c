package mcphttp

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// headers is what the handler needs of a request's header, which it goes through once.
type headers struct {
	version, method, name string
	// odd is set if the SDK must judge the headers: one is repeated, or the content is not plainly JSON.
	odd bool
	// A client that says nothing takes JSON.
	takesJSON, takesEvents bool
	// chooses is set if there is any of the selection headers.
	chooses bool
	// slip is for a header that is nearly one of ours.
	slip error
}

func (h *headers) read(header http.Header) {
	h.takesJSON = true
	single := func(lines []string) string {
		if len(lines) != 1 {
			h.odd = true
		}
		return strings.Join(lines, ", ")
	}
	isJSON := false
	for name, lines := range header {
		switch name {
		case "Content-Type":
			value := single(lines)
			isJSON = value == "application/json" || strings.EqualFold(value, "application/json; charset=utf-8")
		case "Accept":
			h.takesJSON, h.takesEvents = accepts(lines)
		case protocol.VersionHeader:
			h.version = single(lines)
		case protocol.MethodHeader:
			h.method = single(lines)
		case protocol.NameHeader:
			h.name = single(lines)
		case "Last-Event-Id":
			h.odd = true
		case toolsetsHeader, toolsHeader, excludeToolsHeader, featuresHeader, readOnlyHeader, hyphenatedHeader, insidersHeader, searchHeader:
			h.chooses = true
		case "Authorization", "Content-Length", "User-Agent", "Accept-Encoding", "Accept-Language", "Connection", "Origin":
		default:
			if meant, near := meantHeader(name); near {
				h.slip = fmt.Errorf("unknown header %.80q; did you mean %q?", name, meant)
			}
		}
	}
	h.odd = h.odd || !isJSON
}

// accepts reports which of the two forms of an answer the lines of an Accept header allow.
func accepts(lines []string) (json, events bool) {
	if len(lines) == 1 && lines[0] == "application/json, text/event-stream" {
		return true, true
	}
	saysNothing := true
	for value := range selection.SplitNames(lines...) {
		saysNothing = false
		mediaType, _, _ := strings.Cut(value, ";")
		switch strings.ToLower(strings.TrimSpace(mediaType)) {
		case "application/json", "application/*":
			json = true
		case "text/event-stream", "text/*":
			events = true
		case "*/*":
			json, events = true, true
		}
	}
	return json || saysNothing, events
}

// isListen reports whether a request claims to open a listen stream. The SDK holds it to that.
func isListen(header http.Header) bool {
	method := header[protocol.MethodHeader]
	if len(method) != 1 || method[0] != protocol.Listen {
		return false
	}
	return header.Get(protocol.VersionHeader) >= protocol.Stateless
}
