package dispatch

import (
	"errors"
	"slices"
	"sync"
	"weak"
)

// A Source is where a dispatcher gets its plans: a [Built] or a [Live].
type Source[D any] interface {
	// attach gives d its first plan, and any later ones.
	attach(d *Dispatcher, deps D) error
}

// A Built is one plan with its program.
type Built[D any] struct {
	plan    Plan
	program *Program[D]
}

// Start gives a built its program, and returns its plan for the builder to fill in.
func Start[D any](b *Built[D], program *Program[D]) *Plan {
	b.program = program
	return &b.plan
}

// PlanOf returns the plan of a built.
func PlanOf[D any](b *Built[D]) *Plan { return &b.plan }

func (b *Built[D]) attach(d *Dispatcher, deps D) error {
	bound, err := b.bindTo(d, deps)
	if err == nil {
		d.current.Store(bound)
	}
	return err
}

func (b *Built[D]) bindTo(d *Dispatcher, deps D) (*binding, error) {
	if b == nil || b.program == nil {
		return nil, errors.New("the inventory is nil, or did not come from Build")
	}
	if b.program.Bind == nil {
		return nil, errors.New("the catalog has no handlers")
	}
	return newBinding(d, &b.plan, b.program.Bind(deps))
}

// A Live is a source whose plan can be replaced while it is served.
type Live[D any] struct {
	mu      sync.Mutex
	current *Built[D]
	// followers are weak, so that a server which is done with can be collected.
	followers []weak.Pointer[Dispatcher]
}

func (l *Live[D]) attach(d *Dispatcher, deps D) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	d.deps = &deps
	if err := l.current.attach(d, deps); err != nil {
		return err
	}
	if len(l.followers) == cap(l.followers) {
		l.followers = slices.DeleteFunc(l.followers, func(f weak.Pointer[Dispatcher]) bool { return f.Value() == nil })
	}
	l.followers = append(l.followers, weak.Make(d))
	return nil
}

// Replace makes every dispatcher of a live source serve next. If any cannot, none does.
func Replace[D any](l *Live[D], next *Built[D]) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil && next.plan.Origin != l.current.plan.Origin {
		return errors.New("the replacement is of another catalog")
	}
	var ready []*binding
	for _, f := range l.followers {
		d := f.Value()
		if d == nil {
			continue
		}
		bound, err := next.bindTo(d, *d.deps.(*D))
		if err != nil {
			return err
		}
		ready = append(ready, bound)
	}
	l.current = next
	for _, bound := range ready {
		bound.dispatcher.switchTo(bound)
	}
	return nil
}
