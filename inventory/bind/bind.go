// Package bind ties a generated catalog to its handlers. Only generated code
// needs it, and it may change in any release that changes that code.
package bind

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// RegenerateWithInvgenIfUndefinedV2 is named by generated code. It is renamed
// whenever that code changes shape, so that output from an incompatible
// generator stops compiling with an error that says what to do.
const RegenerateWithInvgenIfUndefinedV2 = true

// Handlers holds the code behind each item of a catalog, in the catalog's
// order. D is the generated Deps.
type Handlers[D any] struct {
	Tools        []Tool[D]
	Prompts      []Prompt[D]
	Resources    []Resource[D]
	Templates    []Resource[D]
	Dependencies []Dependency[D]

	program atomic.Pointer[dispatch.Program[D]]
}

// A Tool is the code behind a tool.
type Tool[D any] struct {
	// Run decodes a call's arguments, asks [Checked], and runs the handler.
	Run func(context.Context, *D, *inventory.Call) (*mcp.CallToolResult, error)
	// Needs names the fields of Deps that must not be nil.
	Needs []string
}

// A Prompt is the code behind a prompt.
type Prompt[D any] struct {
	Run      func(context.Context, *D, Get) (*mcp.GetPromptResult, error)
	Complete Completer[D]
	Needs    []string
}

// A Resource is the code behind a resource or a template.
type Resource[D any] struct {
	Run      func(context.Context, *D, Read) (*mcp.ReadResourceResult, error)
	Complete Completer[D]
	// Normalize decodes a template's variables, and returns [Values] of the
	// result. It is nil if the handler would get them as they are.
	Normalize func(deps *D, variables []byte) ([]byte, error)
	Needs     []string
}

// A Completer completes the arguments of a prompt or template.
type Completer[D any] func(context.Context, *D, *mcp.CompleteRequest) (*mcp.CompleteResult, error)

// A Dependency is one field of Deps.
type Dependency[D any] struct {
	Field string
	IsNil func(*D) bool
}

// A Get is a request for a prompt. It has Params, and a method Request.
type Get = dispatch.Get

// A Read is a request for a resource. It has Variables, and a method Request.
type Read = dispatch.Read

// NewBuilder returns a builder for a catalog, which it packs the first time.
// With nil handlers the inventory can be asked, but not served.
func NewBuilder[D any](c *inventory.Catalog, handlers *Handlers[D]) *inventory.Builder[D] {
	builder := new(inventory.Builder[D])
	dispatch.SetProgram(builder, handlers.programFor(c))
	return builder
}

func (h *Handlers[D]) programFor(c *inventory.Catalog) *dispatch.Program[D] {
	if h != nil {
		if packed := h.program.Load(); packed != nil && packed.Index.Catalog == c {
			return packed
		}
	}
	program := &dispatch.Program[D]{}
	program.Index, program.Err = selection.Pack(c)
	if h == nil {
		return program
	}
	handled := [...]int{len(h.Tools), len(h.Prompts), len(h.Resources), len(h.Templates)}
	if handled != [...]int{len(c.Tools), len(c.Prompts), len(c.Resources), len(c.Templates)} {
		program.Err = errors.Join(program.Err, errors.New("the catalog and its handlers do not match; run go generate"))
	}
	program.Bind = h.bind
	h.program.Store(program)
	return program
}

// Checked stands between a tool's decoder and its handler. It takes the
// decoder's verdict, and returns nil if the handler may run: the parameters
// are valid too, and the user has confirmed the call if that is needed.
//
//go:noinline
func Checked(call *inventory.Call, verdict error) error { return dispatch.Checked(call, verdict) }

// Values returns the JSON of a template's decoded variables.
func Values(decoded any) ([]byte, error) { return json.Marshal(decoded) }

// Enabled asks an enabled function that is a method. Outside a server there are
// no dependencies to ask, and the answer is no.
func Enabled[D any](ctx context.Context, ask func(deps *D) (bool, error)) (bool, error) {
	b, served := ctx.Value(dispatch.HandlersKey{}).(*bound[D])
	if !served {
		return false, nil
	}
	return ask(&b.deps)
}
