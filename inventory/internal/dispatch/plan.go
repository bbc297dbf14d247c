// Package dispatch decides and runs every request, whatever brought it.
//
// A [Plan] is a built inventory. A [Dispatcher] binds plans to their
// dependencies, and a transport hands it each message as a [Request].
package dispatch

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/search"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// A Plan is all that an operator decided. It must not be copied, or changed once it is served.
type Plan struct {
	Selection selection.Selection
	Settings
	// Origin is the generated catalog, before anything was added or replaced.
	Origin *catalog.Catalog
	// Runners says what runs each tool. It is nil if every tool is generated.
	Runners []Runner
	// Parameters holds the parameters of each tool, or is nil.
	Parameters [][]*Parameter

	indexOnce  sync.Once
	index      *search.Index
	lastSearch atomic.Pointer[describedSearch]
}

// Settings are the parts of a plan that do not decide what is visible.
type Settings struct {
	Logger    *slog.Logger
	Observers []Observer
	Limits    Limits
	// Confirm, if not empty, is the weakest access for which the user is asked first.
	Confirm catalog.Access
	Ranker  Ranker
}

// A Runner is an extra tool's handler, or else a position among the generated tools.
type Runner struct {
	Extra     ToolHandler
	Generated int
}

func (p *Plan) runner(tool int) Runner {
	if p.Runners == nil {
		return Runner{Generated: tool}
	}
	return p.Runners[tool]
}

// Handlers is the generated code, bound to its dependencies. An item goes by
// its kind and its position in the generated table of that kind.
type Handlers interface {
	CallTool(ctx context.Context, position int, call *Call) (*mcp.CallToolResult, error)
	GetPrompt(ctx context.Context, position int, get Get) (*mcp.GetPromptResult, error)
	Read(ctx context.Context, kind catalog.Kind, position int, read Read) (*mcp.ReadResourceResult, error)
	// Normalizer returns what turns a template's variables into the values that its handler gets, or nil.
	Normalizer(position int) func(variables []byte) ([]byte, error)
	// Completer returns nil for an item that has none.
	Completer(kind catalog.Kind, position int) Completer
	// NilDependencies returns the nil fields of Deps that an item needs.
	NilDependencies(kind catalog.Kind, position int) []string
}

// A Completer completes the arguments of one prompt or template.
type Completer func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error)

// HandlersKey is the context key under which an Enabled function finds the [Handlers].
type HandlersKey struct{}

// A Program is a generated package: its catalog, packed once, and its code.
type Program[D any] struct {
	Index *selection.Index
	Err   error // why the catalog cannot be used
	Bind  func(deps D) Handlers
}

// A Seat holds a builder's program. Embedded, it lets package bind put one
// there without a name that users would see.
type Seat[D any] struct{ program *Program[D] }

func (s *Seat[D]) seat() *Seat[D] { return s }

// Seated is whatever embeds a [Seat].
type Seated[D any] interface{ seat() *Seat[D] }

// SetProgram gives a builder its program.
func SetProgram[D any](builder Seated[D], program *Program[D]) { builder.seat().program = program }

// ProgramOf returns a builder's program, or nil.
func ProgramOf[D any](builder Seated[D]) *Program[D] { return builder.seat().program }
