package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
	"github.com/invgen/invgen/inventory/internal/uris"
)

// Options configures a [Dispatcher].
type Options struct {
	// Kinds lists the kinds of item to serve. If it is nil, all are.
	Kinds      []catalog.Kind
	Middleware []ToolMiddleware
	// Logger takes the place of the plan's. FallbackLogger is used if there is neither.
	Logger, FallbackLogger *slog.Logger
	// Values, if not nil, supplies the operator's checks with what a request's context lacks.
	Values context.Context

	// Chooses is set if requests choose their own views. AllowInsiders lets them turn insiders mode on.
	Chooses, AllowInsiders bool
	// StepUp keeps in lists what the caller could get the scopes for.
	StepUp bool
}

// A Dispatcher serves the plans of one source on one server.
type Dispatcher struct {
	opts       Options
	runTool    ToolHandler
	rates      rates
	stragglers stragglers
	current    atomic.Pointer[binding]
	// deps points to those of a live source, and is nil for any other. They may refer to the server, so the source must not hold them.
	deps any

	mu      sync.Mutex // held while the plan changes
	watcher Watcher
}

// A Watcher is told when a dispatcher's plan is replaced.
type Watcher interface {
	// Replacing is called before any request gets the next view.
	Replacing(next View)
	// Replaced is called once every new request does.
	Replaced(now View)
}

// New returns a dispatcher for a source and its dependencies.
func New[D any](source Source[D], deps D, opts Options) (_ *Dispatcher, err error) {
	if opts.Kinds == nil {
		opts.Kinds = selection.Kinds
	}
	d := &Dispatcher{opts: opts, runTool: runHandler}
	for _, wrap := range slices.Backward(opts.Middleware) {
		if wrap == nil {
			return nil, errors.New("a tool middleware is nil")
		}
		d.runTool = wrap(d.runTool)
	}
	if err := attach(source, d, deps); err != nil {
		return nil, err
	}
	return d, nil
}

// attach is source.attach, for a source that may be a nil pointer in an interface.
func attach[D any](source Source[D], d *Dispatcher, deps D) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the inventory is nil, or cannot be used: %v", cause)
		}
	}()
	return source.attach(d, deps)
}

// Live reports whether the plan can be replaced.
func (d *Dispatcher) Live() bool { return d.deps != nil }

// Chooses reports whether requests choose their own views.
func (d *Dispatcher) Chooses() bool { return d.opts.Chooses }

// Serves reports whether the dispatcher answers for a kind of item.
func (d *Dispatcher) Serves(kind catalog.Kind) bool { return slices.Contains(d.opts.Kinds, kind) }

// Watch calls start with the present view, and tells w of each replacement after that.
func (d *Dispatcher) Watch(w Watcher, start func(View)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.watcher = w
	start(d.View())
}

func (d *Dispatcher) switchTo(next *binding) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.watcher != nil {
		d.watcher.Replacing(next.view())
		defer d.watcher.Replaced(next.view())
	}
	d.current.Store(next)
}

// View returns what a request that chooses nothing gets.
func (d *Dispatcher) View() View { return d.current.Load().view() }

// A binding is one plan as one dispatcher serves it.
type binding struct {
	*Plan
	dispatcher *Dispatcher
	index      *selection.Index
	handlers   Handlers
	ceiling    *selection.Ceiling
	router     *uris.Router // nil if no URI is served

	// These are made on first use, so that a server starts without them.
	plain, insiders definitions
	mirrors         func() map[int][]mirror
}

func newBinding(d *Dispatcher, plan *Plan, handlers Handlers) (*binding, error) {
	b := &binding{Plan: plan, dispatcher: d, index: plan.Selection.Index, handlers: handlers}
	if d.opts.Chooses {
		b.ceiling = plan.Selection.Open(d.opts.AllowInsiders)
	} else {
		b.ceiling = plan.Selection.Fixed()
	}
	b.plain.init(b, func() *catalog.Catalog { return b.index.Catalog })
	b.insiders.init(b, sync.OnceValue(b.index.Catalog.ForInsiders))
	b.mirrors = sync.OnceValue(b.findMirrors)
	return b, errors.Join(b.checkDependencies(), b.makeRouter())
}

func (b *binding) view() View { return View{b, &b.Selection} }

// position returns an item's place in the generated table of its kind, or false for an extra tool.
func (b *binding) position(item int) (catalog.Kind, int, bool) {
	kind := b.index.KindOf(item)
	if kind == catalog.KindTool {
		runner := b.runner(item)
		return kind, runner.Generated, runner.Extra == nil
	}
	return kind, item - b.index.All(kind).Start, true
}

func (b *binding) checkDependencies() error {
	var errs []error
	reported := map[string]bool{}
	for item := range b.ceiling.Reachable.Members() {
		kind, position, generated := b.position(item)
		if !generated || !b.dispatcher.Serves(kind) {
			continue
		}
		for _, field := range b.handlers.NilDependencies(kind, position) {
			if !reported[field] {
				reported[field] = true
				errs = append(errs, fmt.Errorf("%s of Deps is nil, and %q needs it", field, b.index.Items[item].Name))
			}
		}
	}
	return errors.Join(errs...)
}

func (b *binding) logger() *slog.Logger {
	opts := &b.dispatcher.opts
	return cmp.Or(opts.Logger, b.Logger, opts.FallbackLogger, slog.Default())
}
