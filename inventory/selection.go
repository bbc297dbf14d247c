package inventory

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
)

// A policy is the part of a selection that only the operator sets.
type policy struct {
	scopes      Set // expanded through the hierarchy
	scopesKnown bool
	checker     func(context.Context, string) (bool, error)
	filters     []func(context.Context, *Tool) (bool, error)
	logger      *slog.Logger
}

func (p *policy) log() *slog.Logger {
	if p.logger == nil {
		return slog.Default()
	}
	return p.logger
}

// A selection is all that decides visibility before a request arrives.
//
// Every rule is written once, here and in scopes.go, over one word of items at
// a time: it takes the items still wanted and returns a subset. A list asks
// about every word, and a call about the variants of one name.
type selection struct {
	catalog *Catalog
	choice
	policy
}

// offered applies rules 1 to 3.
func (s *selection) offered(w int, want uint64) uint64 {
	want &= s.items.word(w) &^ s.excluded.word(w)
	return want &^ s.writing(w)
}

// writing returns the items that read-only mode hides.
func (s *selection) writing(w int) uint64 {
	if s.readOnly {
		return ^s.catalog.Reads.word(w)
	}
	return 0
}

// forInsiders returns the items that are hidden outside insiders mode.
func (s *selection) forInsiders(w int) uint64 {
	if s.insiders {
		return 0
	}
	return s.catalog.Insiders.word(w)
}

// flagIsSet reports whether a flag is on without asking the checker.
func (s *selection) flagIsSet(flag int) bool {
	return s.features.Has(flag) || s.insiders && s.catalog.Features[flag].Insiders
}

func (s *selection) instructions() string {
	var paragraphs []string
	for _, instruction := range s.catalog.Instructions {
		off := slices.ContainsFunc(instruction.Toolsets, func(name string) bool {
			i, _ := s.catalog.toolset(name)
			return !s.toolsets.Has(i)
		})
		if !off {
			paragraphs = append(paragraphs, instruction.Text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// A pass applies a selection to one request.
type pass struct {
	*selection
	ctx     context.Context
	client  Client
	tokens  [tokenSources]token
	checked map[int]flagState
	errs    []error
}

type flagState uint8

const (
	flagOff flagState = iota
	flagOn
	flagFailed
)

func (s *selection) begin(ctx context.Context, client Client) pass {
	return pass{selection: s, ctx: ctx, client: client, tokens: s.tokensOf(ctx)}
}

// visible applies every rule. Users' code runs last, on what is left.
func (p *pass) visible(w int, want uint64) uint64 {
	want = p.offered(w, want)
	return p.allowed(w, want&^p.underScoped(w, want))
}

// allowed applies rules 4 and 6.
func (p *pass) allowed(w int, want uint64) uint64 {
	want &^= p.forInsiders(w)
	for flag := range p.catalog.Features {
		want &^= p.flaggedOff(flag, w, want)
	}
	ask := want & p.catalog.Guarded.word(w)
	if len(p.filters) > 0 {
		ask = want
	}
	for ; ask != 0; ask &= ask - 1 {
		i := lowest(w, ask)
		if !p.client.meets(p.catalog.item(i).Requires) || !p.enabled(i) || !p.passesFilters(i) {
			want &^= bitOf(i)
		}
	}
	return want
}

// flaggedOff returns the wanted items that one flag hides.
func (p *pass) flaggedOff(flag, w int, want uint64) uint64 {
	feature := &p.catalog.Features[flag]
	shows, hides := feature.Shows.word(w)&want, feature.Hides.word(w)&want
	if shows|hides == 0 {
		return 0
	}
	switch p.flag(flag) {
	case flagOn:
		return hides
	case flagOff:
		return shows
	}
	return shows | hides
}

func (p *pass) flag(flag int) flagState {
	if p.flagIsSet(flag) {
		return flagOn
	}
	if p.checker == nil {
		return flagOff
	}
	if state, asked := p.checked[flag]; asked {
		return state
	}
	name, state := p.catalog.Features[flag].Name, flagOff
	switch on, err := ask(func() (bool, error) { return p.checker(p.ctx, name) }); {
	case err != nil:
		state = flagFailed
		p.errs = append(p.errs, fmt.Errorf("checking feature %q: %w", name, err))
	case on:
		state = flagOn
	}
	if p.checked == nil {
		p.checked = map[int]flagState{}
	}
	p.checked[flag] = state
	return state
}

func (p *pass) enabled(i int) bool {
	item := p.catalog.item(i)
	if item.Enabled == nil {
		return true
	}
	on, err := ask(func() (bool, error) { return item.Enabled(p.ctx) })
	if err != nil {
		p.errs = append(p.errs, fmt.Errorf("asking whether %q is enabled: %w", item.Name, err))
	}
	return on && err == nil
}

func (p *pass) passesFilters(i int) bool {
	if i >= len(p.catalog.Tools) {
		return true
	}
	tool := &p.catalog.Tools[i]
	for _, filter := range p.filters {
		keep, err := ask(func() (bool, error) { return filter(p.ctx, tool) })
		if err != nil {
			p.errs = append(p.errs, fmt.Errorf("filtering %q: %w", tool.Name, err))
		}
		if !keep || err != nil {
			return false
		}
	}
	return true
}

// ask runs a user's predicate. The SDK never recovers, so a panic would end the server.
func ask(predicate func() (bool, error)) (answer bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return predicate()
}

// reachable returns the items that some request could see. Requests can turn
// on the flags in optional, and insiders mode if mayEnterInsiders is set.
func (s *selection) reachable(optional Set, mayEnterInsiders bool) Set {
	c := s.catalog
	p := s.begin(context.Background(), Client{})
	items := make(Set, wordsFor(c.size()))
	for w := range items {
		want := s.offered(w, span{0, c.size()}.mask(w))
		want &^= p.underScoped(w, want)
		if !mayEnterInsiders {
			want &^= s.forInsiders(w)
		}
		for flag, feature := range c.Features {
			varies := s.checker != nil || optional.Has(flag) || mayEnterInsiders && feature.Insiders
			if s.flagIsSet(flag) || !varies {
				want &^= p.flaggedOff(flag, w, want)
			}
		}
		items[w] = want
	}
	return items
}
