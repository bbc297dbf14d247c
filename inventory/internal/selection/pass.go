package selection

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/invgen/invgen/inventory/catalog"
)

// A rule is one way in which an item can be hidden. As a bit, it also stands in a set of rules.
type rule uint16

// The rules, in the order in which they are applied and explained. The
// operator's own code comes late, so that it is asked only about what is left.
const (
	byToolsets rule = 1 << iota
	byExclusion
	byAccess
	byConfinement
	byInsiders
	byFeatures
	byClient
	byOperatorToken
	byCallerToken
	byEnabled
	byFilters
	byVariant

	allRules = byVariant<<1 - 1
	// staticRules need neither a caller nor the operator's code.
	staticRules = byToolsets | byExclusion | byAccess | byConfinement | byFeatures | byInsiders | byOperatorToken
	// secretRules hide an item so that it cannot be told from one that does not exist.
	secretRules = staticRules | byEnabled | byFilters
)

// A Pass applies a selection to one caller. It is not safe for concurrent use.
type Pass struct {
	*Selection
	ctx       context.Context
	client    catalog.Client
	tokens    [2]token
	undecided undecidedFlags

	checked map[int]flagState
	errs    []error
}

// Begin starts a pass. The operator's code gets ctx.
func (s *Selection) Begin(ctx context.Context, caller *Caller) Pass {
	return Pass{Selection: s, ctx: ctx, client: caller.Client, tokens: caller.tokens()}
}

// Err returns the failures of the operator's code so far. Each has hidden an item.
func (p *Pass) Err() error {
	if p.errs == nil {
		return nil
	}
	return errors.Join(p.errs...)
}

// Failures returns how many failures there have been, and the first.
func (p *Pass) Failures() (int, error) {
	if p.errs == nil {
		return 0, nil
	}
	return len(p.errs), p.errs[0]
}

// Visible returns those of some items that the caller may use. It writes to storage if that has room.
func (p *Pass) Visible(items Span, storage []uint64) Set { return p.keep(allRules, items, storage) }

// keep returns the items that none of some rules hides.
func (p *Pass) keep(rules rule, items Span, storage setStorage) Set {
	kept := storage.take(items.End)
	for w := range items.words() {
		kept[w] = p.apply(rules, w, items.mask(w))
	}
	return kept
}

// first returns the first item that none of some rules hides, or -1.
func (p *Pass) first(rules rule, items Span) int {
	for w := range items.words() {
		if kept := p.apply(rules, w, items.mask(w)); kept != 0 {
			return lowest(w, kept)
		}
	}
	return -1
}

func (p *Pass) passes(rules rule, item int) bool {
	return p.apply(rules, item/wordBits, bitOf(item)) != 0
}

// apply takes the wanted items of word w, and returns those that none of some
// rules hides.
func (p *Pass) apply(rules rule, w int, want uint64) uint64 {
	for left := rules; left != 0 && want != 0; left &= left - 1 {
		want &^= p.hiddenBy(left&-left, rules, w, want)
	}
	return want
}

// hiddenBy returns the wanted items that one rule hides. Where that depends on
// another item, the other is judged by the rules in force.
func (p *Pass) hiddenBy(one, inForce rule, w int, want uint64) uint64 {
	var asked uint64 // the items that must be looked at one by one
	switch one {
	case byToolsets:
		want &^= p.chosen.items.word(w)
		asked = want & p.pages.word(w)
		return want&^asked | p.hiddenAmong(one, inForce, w, asked)
	case byExclusion:
		return want & p.excluded.word(w)
	case byAccess:
		return want & p.tooStrong(w)
	case byConfinement:
		return want & p.unconfined.word(w)
	case byInsiders:
		if p.Insiders || p.undecided.insiders {
			return 0
		}
		return want & p.insiders.word(w)
	case byOperatorToken:
		return p.underScoped(&token{known: p.token != nil, held: p.token}, w, want)
	case byCallerToken:
		return p.underScoped(&p.tokens[0], w, want) | p.underScoped(&p.tokens[1], w, want)
	case byFeatures:
		return p.flaggedOff(w, want)
	case byClient:
		asked = want & p.needsClient.word(w)
	case byEnabled:
		asked = want & p.guarded.word(w)
	case byVariant:
		asked = want & p.weakerVariants.word(w)
	case byFilters:
		if len(p.ToolFilters)+len(p.ItemFilters) > 0 {
			asked = want
		}
	}
	if asked == 0 {
		return 0
	}
	return p.hiddenAmong(one, inForce, w, asked)
}

func (p *Pass) hiddenAmong(one, inForce rule, w int, asked uint64) (hidden uint64) {
	for ; asked != 0; asked &= asked - 1 {
		if item := lowest(w, asked); !p.allows(one, inForce, item) {
			hidden |= bitOf(item)
		}
	}
	return hidden
}

func (p *Pass) allows(one, inForce rule, item int) bool {
	switch one {
	case byToolsets:
		return p.isPageOfVisibleTool(inForce, item)
	case byClient:
		return p.client.Meets(p.Items[item].Requires)
	case byEnabled:
		return p.enabled(item)
	case byFilters:
		return p.passesFilters(item)
	}
	return p.strongerVariant(inForce, item) < 0
}

func (p *Pass) tooStrong(w int) (items uint64) {
	if p.MaxAccess == "" {
		return 0
	}
	for _, stronger := range p.ofStrength[p.MaxAccess.Strength()+1:] {
		items |= stronger.word(w)
	}
	return items
}

func (p *Pass) isPageOfVisibleTool(rules rule, page int) bool {
	for _, tool := range p.toolsOfPage[page] {
		if p.passes(rules, tool) {
			return true
		}
	}
	return false
}

// strongerVariant returns a visible tool of the same name and a stronger access, or -1.
func (p *Pass) strongerVariant(rules rule, tool int) int {
	variants := p.tools.exact[p.Items[tool].Name]
	for other := variants.Start; other < variants.End; other++ {
		if p.stronger(other, tool) && p.passes(rules&^byVariant, other) {
			return other
		}
	}
	return -1
}

type flagState uint8

const (
	flagOff flagState = iota
	flagOn
	flagEither // it depends on a request that is not at hand
	flagFailed
)

// flaggedOff returns the wanted items of word w that a flag hides. It asks only about the flags of those that are left.
func (p *Pass) flaggedOff(w int, want uint64) (hidden uint64) {
	for _, need := range p.flagNeeds[w] {
		if left := want &^ hidden & need.items; left != 0 && !need.holds(p.flag(need.flag)) {
			hidden |= left
		}
	}
	return hidden
}

// holds takes a flag whose checker failed as neither on nor off.
func (c condition) holds(state flagState) bool {
	if c.wantsOff {
		return state == flagOff || state == flagEither
	}
	return state == flagOn || state == flagEither
}

func (p *Pass) flag(flag int) flagState {
	feature := &p.Catalog.Features[flag]
	switch {
	case p.features.Has(flag), p.Insiders && feature.Insiders:
		return flagOn
	case p.undecided.checked, p.undecided.optIn && feature.OptIn, p.undecided.insiders && feature.Insiders:
		return flagEither
	case p.Checker == nil:
		return flagOff
	}
	if state, asked := p.checked[flag]; asked {
		return state
	}
	state := flagOff
	on, err := ask(p.ctx, p.Checker, feature.Name)
	if err != nil {
		state = flagFailed
		p.errs = append(p.errs, fmt.Errorf("checking feature %q: %w", feature.Name, err))
	} else if on {
		state = flagOn
	}
	if p.checked == nil {
		p.checked = map[int]flagState{}
	}
	p.checked[flag] = state
	return state
}

func (p *Pass) enabled(i int) bool {
	item := p.Items[i]
	on, err := ask(p.ctx, isEnabled, item)
	if err != nil {
		p.errs = append(p.errs, fmt.Errorf("asking whether %q is enabled: %w", item.Name, err))
	}
	return on
}

func isEnabled(ctx context.Context, item *catalog.Item) (bool, error) { return item.Enabled(ctx) }

func (p *Pass) passesFilters(i int) bool {
	keep, err := askAll(p.ctx, p.ItemFilters, p.Items[i])
	if keep && i < p.tools.all.End {
		keep, err = askAll(p.ctx, p.ToolFilters, &p.Catalog.Tools[i])
	}
	if err != nil {
		p.errs = append(p.errs, fmt.Errorf("filtering %q: %w", p.Items[i].Name, err))
	}
	return keep
}

func askAll[T any](ctx context.Context, filters []func(context.Context, T) (bool, error), subject T) (bool, error) {
	for _, filter := range filters {
		if keep, err := ask(ctx, filter, subject); !keep {
			return false, err
		}
	}
	return true, nil
}

// ask runs the operator's code. An error or a panic is a no.
func ask[T any](ctx context.Context, predicate func(context.Context, T) (bool, error), subject T) (yes bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			yes, err = false, fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	yes, err = predicate(ctx, subject)
	return yes && err == nil, err
}
