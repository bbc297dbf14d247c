package inventory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/invgen/invgen/inventory/internal/dispatch"
	"github.com/invgen/invgen/inventory/internal/selection"
)

// A Builder collects what an [Inventory] is to offer. The generated package's
// NewBuilder returns one. Calls add up, in any order, and mistakes wait for
// [Builder.Build]. It is not safe for concurrent use.
type Builder[D any] struct {
	seat[D]  //nolint:unused // Package dispatch reaches it through a promoted method.
	names    []selection.Setting
	scopes   []string
	policy   selection.Policy
	modes    selection.Modes
	settings dispatch.Settings
	changes  changes
	errs     []error

	// storage saves names an allocation, in all but long configurations.
	storage [6]selection.Setting
}

type seat[D any] = dispatch.Seat[D] //nolint:unused // The builder embeds it.

func (b *Builder[D]) add(role selection.Role, name string) {
	if b.names == nil {
		b.names = b.storage[:0]
	}
	b.names = append(b.names, selection.Setting{Role: role, Name: name})
}

func (b *Builder[D]) refuse(format string, args ...any) {
	b.errs = append(b.errs, fmt.Errorf(format, args...))
}

// WithToolsets turns on toolsets, in place of the default ones.
func (b *Builder[D]) WithToolsets(toolsets ...ToolsetID[D]) *Builder[D] {
	for _, id := range toolsets {
		b.add(selection.Toolset, id.Name)
	}
	return b
}

// WithOptionalToolsets lets an HTTP request ask for toolsets that are off. It
// can ask for nothing else that is.
func (b *Builder[D]) WithOptionalToolsets(toolsets ...ToolsetID[D]) *Builder[D] {
	for _, id := range toolsets {
		b.add(selection.OptionalToolset, id.Name)
	}
	return b
}

// WithTools turns on tools beside the toolsets.
func (b *Builder[D]) WithTools(tools ...ToolID[D]) *Builder[D] {
	for _, id := range tools {
		b.add(selection.AddedTool, id.Name)
	}
	return b
}

// WithExcludeTools hides tools, whatever else is on.
func (b *Builder[D]) WithExcludeTools(tools ...ToolID[D]) *Builder[D] {
	for _, id := range tools {
		b.add(selection.ExcludedTool, id.Name)
	}
	return b
}

// WithReadOnly hides every item that does more than read. Once on, it stays on.
func (b *Builder[D]) WithReadOnly(on bool) *Builder[D] {
	if on {
		b.modes.LimitAccess(Read)
	}
	return b
}

// WithMaxAccess hides every item of a stronger access. Of several, the strictest holds.
func (b *Builder[D]) WithMaxAccess(access Access) *Builder[D] {
	if access.Strength() == 0 {
		b.refuse("the maximum access %q is not read, write or destructive", access)
	}
	b.modes.LimitAccess(access)
	return b
}

// WithInsidersMode shows insiders items and turns on insiders flags. Once on, it stays on.
func (b *Builder[D]) WithInsidersMode(on bool) *Builder[D] {
	b.modes.Insiders = b.modes.Insiders || on
	return b
}

// WithFeatures turns on feature flags.
func (b *Builder[D]) WithFeatures(features ...FeatureID[D]) *Builder[D] {
	for _, id := range features {
		b.add(selection.Feature, id.Name)
	}
	return b
}

// WithFeatureChecker sets the function that decides the flags that are not
// named. It is asked about a flag at most once in a selection. An error hides
// the items that depend on the flag, either way.
func (b *Builder[D]) WithFeatureChecker(checker func(ctx context.Context, flag string) (bool, error)) *Builder[D] {
	b.policy.Checker = checker
	return b
}

// WithFilter adds a function that must agree, on every request, for a tool to
// be visible. An error hides the tool. It is not asked about prompts or
// resources: see [Builder.WithItemFilter].
func (b *Builder[D]) WithFilter(filter func(context.Context, *Tool) (bool, error)) *Builder[D] {
	if filter == nil {
		b.refuse("a filter is nil")
	}
	b.policy.ToolFilters = append(slices.Clip(b.policy.ToolFilters), filter)
	return b
}

// WithItemFilter is [Builder.WithFilter] for every kind of item.
func (b *Builder[D]) WithItemFilter(filter func(context.Context, *Item) (bool, error)) *Builder[D] {
	if filter == nil {
		b.refuse("a filter is nil")
	}
	b.policy.ItemFilters = append(slices.Clip(b.policy.ItemFilters), filter)
	return b
}

// WithTokenScopes hides the items that a token with these scopes cannot use.
// Once it is called the scopes are known, even if there are none. Scopes that
// the catalog does not declare are ignored.
func (b *Builder[D]) WithTokenScopes(scopes []string) *Builder[D] {
	if len(scopes) == 0 {
		scopes = []string{""} // which makes them known, and grants none
	}
	b.scopes = append(b.scopes, scopes...)
	return b
}

// WithConfig adds a selection that was given as text.
func (b *Builder[D]) WithConfig(config Config) *Builder[D] {
	addEach := func(role selection.Role, texts []string) {
		for name := range selection.SplitNames(texts...) {
			b.add(role, name)
		}
	}
	addEach(selection.Toolset, config.Toolsets)
	addEach(selection.OptionalToolset, config.OptionalToolsets)
	addEach(selection.Tool, config.Tools)
	addEach(selection.ExcludedTool, config.ExcludeTools)
	addEach(selection.Feature, config.Features)
	if config.MaxAccess != "" {
		b.WithMaxAccess(accessNamed(string(config.MaxAccess)))
	}
	if config.Search {
		b.WithToolSearch()
	}
	if config.NoOutputSchemas {
		b.WithoutOutputSchemas()
	}
	return b.WithReadOnly(config.ReadOnly).WithInsidersMode(config.Insiders)
}

// WithToolSearch turns on search mode. A list then has the pinned tools, if they
// are visible, and at most four others, which find and call the rest.
func (b *Builder[D]) WithToolSearch(pinned ...ToolID[D]) *Builder[D] {
	b.modes.Search = true
	for _, id := range pinned {
		b.add(selection.PinnedTool, id.Name)
	}
	return b
}

// WithToolRanker replaces the ranking of search mode. The ranker gets the tools
// that the caller may see, and returns those that match, best first. An exact
// name or alias still comes before them.
func (b *Builder[D]) WithToolRanker(ranker func(ctx context.Context, query string, tools []*Tool) ([]*Tool, error)) *Builder[D] {
	b.settings.Ranker = ranker
	return b
}

// WithDescriptions replaces the descriptions of items. Each key is an item's
// name or alias, and an unknown one is an error.
func (b *Builder[D]) WithDescriptions(descriptions map[string]string) *Builder[D] {
	if b.changes.descriptions == nil {
		b.changes.descriptions = map[string]string{}
	}
	maps.Copy(b.changes.descriptions, descriptions)
	return b
}

// WithoutOutputSchemas leaves output schemas out of lists. Results do not change.
func (b *Builder[D]) WithoutOutputSchemas() *Builder[D] {
	b.changes.noOutputSchemas = true
	return b
}

// WithExtraTools adds tools that are known only at run time. They obey the same
// rules as generated ones, and Build checks them as the generator would.
func (b *Builder[D]) WithExtraTools(tools ...ExtraTool) *Builder[D] {
	b.changes.extraTools = append(b.changes.extraTools, tools...)
	return b
}

// WithParameter adds an argument to tools whose handlers do not declare it.
func (b *Builder[D]) WithParameter(parameter Parameter) *Builder[D] {
	b.changes.parameters = append(b.changes.parameters, parameter)
	return b
}

// WithConfirmation asks the user before each call of a tool with that access or
// a stronger one. Of several, the one that asks most holds.
func (b *Builder[D]) WithConfirmation(access Access) *Builder[D] {
	if access.Strength() == 0 {
		b.refuse("the access %q to confirm is not read, write or destructive", access)
	}
	if b.settings.Confirm == "" || access.Strength() < b.settings.Confirm.Strength() {
		b.settings.Confirm = access
	}
	return b
}

// Limits bound what one caller can cost. A zero field sets no limit. The fields are:
//
//	Timeout        time.Duration // of each handler that has no //inv:timeout
//	Rate           float64       // calls, prompts, reads and completions a second, for each caller
//	Burst          int           // of those at once; by default, one second's worth
//	MaxResultBytes int
type Limits = dispatch.Limits

// WithLimits sets limits. Of two for one thing, the stricter holds.
func (b *Builder[D]) WithLimits(limits Limits) *Builder[D] {
	nonNegative := limits.Timeout >= 0 && limits.Rate >= 0 && limits.Burst >= 0 && limits.MaxResultBytes >= 0
	if !nonNegative {
		b.refuse("a limit is negative: %+v", limits)
	}
	held := &b.settings.Limits
	held.Timeout = stricter(held.Timeout, limits.Timeout)
	held.Rate = stricter(held.Rate, limits.Rate)
	held.Burst = stricter(held.Burst, limits.Burst)
	held.MaxResultBytes = stricter(held.MaxResultBytes, limits.MaxResultBytes)
	return b
}

func stricter[T ~int | ~int64 | ~float64](a, b T) T {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// WithObserver adds an observer of every message. The first of several is the outermost.
func (b *Builder[D]) WithObserver(observer Observer) *Builder[D] {
	if observer == nil {
		b.refuse("an observer is nil")
	}
	b.settings.Observers = append(slices.Clip(b.settings.Observers), observer)
	return b
}

// WithLogger sets where panics and the errors of filters are logged. The
// default is [slog.Default].
func (b *Builder[D]) WithLogger(logger *slog.Logger) *Builder[D] {
	b.settings.Logger = logger
	return b
}

// Errors for names that the catalog lacks. Each is wrapped with the names, and
// a suggestion where one is near.
var (
	ErrUnknownTools    = selection.ErrUnknownTools
	ErrUnknownFeatures = selection.ErrUnknownFeatures
)

// Build returns the inventory, or every mistake. An unknown tool is
// [ErrUnknownTools] and an unknown flag [ErrUnknownFeatures]. An unknown
// toolset is only collected: see [Inventory.UnrecognizedToolsets].
func (b *Builder[D]) Build() (*Inventory[D], error) {
	program := dispatch.ProgramOf(b)
	if program == nil {
		return nil, errors.New("the builder has no catalog; get it from the generated package's NewBuilder")
	}
	if program.Err != nil {
		return nil, program.Err
	}
	inv := new(Inventory[D])
	plan := dispatch.Start(&inv.built, program)
	plan.Origin, plan.Settings = program.Index.Catalog, b.settings
	plan.Selection.Policy, plan.Selection.Modes = b.policy, b.modes

	index, changeErr := b.changes.apply(program.Index, plan)
	var nameErr error
	inv.unrecognized, nameErr = plan.Selection.Choose(index, b.names, b.scopes)
	if err := errors.Join(nameErr, changeErr, checkPlan(plan), errors.Join(b.errs...)); err != nil {
		return nil, err
	}
	return inv, nil
}

func checkPlan(plan *dispatch.Plan) (err error) {
	if plan.Limits.Burst > 0 && plan.Limits.Rate == 0 {
		err = errors.New("the limits have a Burst but no Rate, so they would limit nothing")
	}
	if !plan.Selection.Search {
		return err
	}
	for _, name := range dispatch.SearchToolNames {
		if !plan.Selection.Typed(KindTool, name).Empty() {
			err = errors.Join(err, fmt.Errorf("search mode needs the name %q, which a tool or an alias has", name))
		}
	}
	return err
}
