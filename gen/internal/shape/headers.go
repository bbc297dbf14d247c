package shape

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/schema"
)

const headerKeyword = "x-mcp-header"

// Headers returns each x-mcp-header of a schema with its place, sorted.
func Headers(text string) []string {
	if !strings.Contains(text, headerKeyword) {
		return nil
	}
	root, _ := schema.Parse([]byte(text)) // one that is cut off has been reported
	var headers []string
	for place := range root.Walk() {
		if name := place.Node.Get(headerKeyword); name != nil {
			headers = append(headers, strings.ToLower(name.JSON())+place.Pointer())
		}
	}
	slices.Sort(headers)
	return headers
}

// acceptedBySDK asks the SDK, which panics on an x-mcp-header that the protocol forbids.
func acceptedBySDK(text string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			_, reason, _ := strings.Cut(fmt.Sprint(cause), ": ")
			err = errors.New(reason)
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(&mcp.Tool{Name: "tool", InputSchema: json.RawMessage(text)}, nil)
	return nil
}

// checkHeaders enforces the protocol's rules for x-mcp-header across one tool's arguments.
func (a *Analyzer) checkHeaders(s *Shape, fixedPath bool, seen map[string]*Field) {
	s = s.Base()
	if s.Elem != nil {
		a.checkHeaders(s.Elem, false, seen)
	}
	if s.Object == nil {
		return
	}
	for _, field := range s.Object.Fields {
		name := strings.ToLower(field.header)
		switch first := seen[name]; {
		case name == "":
			a.checkHeaders(field.Shape, fixedPath, seen)
		case !fixedPath:
			a.diags.Errorf(field.Pos, "the header %q is inside a slice or map, where the protocol forbids one", field.header)
		case first != nil:
			a.diags.Errorf(field.Pos, "the header %q would mirror two arguments of one tool; the other is at %s", field.header, a.diags.Position(first.Pos))
		default:
			seen[name] = field
		}
	}
}
