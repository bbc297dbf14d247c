package inventory

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/confine"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/reply"
)

// confined refuses arguments of an item that go outside a confinement. It
// returns them as the handler must get them. With fill, a confinement that has
// one value gives that to an argument which was left out.
func (r *Request) confined(item int, arguments []byte, own *ownValues, fill bool) ([]byte, error) {
	var touched []ConfinedValues
	for _, f := range r.Selection.confinements {
		account := f.accounts[item]
		if f.functions != nil && account.NeedsNoValues(asObject(arguments)) {
			continue
		}
		values := confine.Values{Allowed: own.allowed(r, f)}
		if fill && len(f.values) == 1 {
			values.Default = f.values[0]
		}
		checked, err := account.Check(asObject(arguments), values)
		if err != nil {
			return nil, &refusal{StatusConfined, err}
		}
		arguments = checked.Arguments
		if len(checked.Seen) > 0 {
			touched = append(touched, ConfinedValues{f.rule.Name, checked.Seen})
		}
	}
	if touched != nil {
		r.observed().addTouched(touched)
	}
	return arguments, nil
}

// Confined returns the call's values under each confinement that binds its tool,
// or nil. They must not be changed. A handler needs them to stay inside where
// the check cannot see, as when an API redirects, or a text names another owner.
func (c *Call) Confined() []ConfinedValues {
	if c == nil || c.round == nil {
		return nil
	}
	if touched := c.round.request.observed().touched.Load(); touched != nil {
		return *touched
	}
	return nil
}

// addTouched adds to the values that the observers are told of. Middleware may
// run a handler several times with other values, even at once, and none may be lost.
func (r *Request) addTouched(more []ConfinedValues) {
	for {
		before, all := r.touched.Load(), more
		if before != nil {
			all = withValues(*before, more)
		}
		if r.touched.CompareAndSwap(before, &all) {
			return
		}
	}
}

// withValues returns the values of both lists, each once, and changes neither.
func withValues(known, more []ConfinedValues) []ConfinedValues {
	all := slices.Clone(known)
	for _, added := range more {
		i := slices.IndexFunc(all, func(c ConfinedValues) bool { return c.Confinement == added.Confinement })
		if i < 0 {
			all = append(all, added)
			continue
		}
		isKnown := setOf(all[i].Values)
		all[i].Values = slices.Clip(all[i].Values)
		for _, value := range added.Values {
			if !isKnown[value] {
				all[i].Values = append(all[i].Values, value)
			}
		}
	}
	return all
}

// ownValues keeps what the functions of confinements have answered in one round.
// Middleware may run a handler several times, even at once.
type ownValues struct {
	mu      sync.Mutex
	answers []ConfinedValues
}

// allowed is [Request.allowedValues], but asks no function twice.
func (o *ownValues) allowed(r *Request, f *confinement) []string {
	if f.functions == nil {
		return f.values
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, answer := range o.answers {
		if answer.Confinement == f.rule.Name {
			return answer.Values
		}
	}
	values := r.allowedValues(f)
	o.answers = append(o.answers, ConfinedValues{f.rule.Name, values})
	return values
}

// allowedValues returns what the caller may touch under a confinement.
func (r *Request) allowedValues(f *confinement) []string {
	allowed := f.values
	for i, function := range f.functions {
		own, err := askForValues(&r.checks, function)
		if err != nil {
			r.Selection.Logger().ErrorContext(&r.checks, "a confinement allows nothing because its function failed", "confinement", f.rule.Name, "error", err)
			return nil
		}
		if i == 0 && f.values == nil {
			allowed = own
		} else {
			allowed = inBoth(allowed, own)
		}
	}
	// An empty value may well mean "any" to a handler.
	if slices.Contains(allowed, "") {
		allowed = slices.DeleteFunc(slices.Clone(allowed), func(value string) bool { return value == "" })
	}
	return allowed
}

func askForValues(ctx context.Context, function func(context.Context) ([]string, error)) (values []string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return function(ctx)
}

// confineAgain checks a call after the middleware, which may have changed its
// arguments. The first check keeps a foreign call from the middleware too, since
// that may answer from a cache.
func (c *round) confineAgain(call *Call) error {
	r := c.request
	if r.Selection.confinements == nil || len(r.Selection.dispatcher.opts.ToolMiddleware) == 0 {
		return nil
	}
	// The parameters were taken out, but the account expects them.
	arguments := call.Arguments
	for i, value := range c.parameters {
		if value != nil {
			arguments = withMember(arguments, r.parameters()[i].name, value)
		}
	}
	arguments, err := r.confined(r.target.item, arguments, &c.ownValues, true)
	if err != nil {
		return err
	}
	if c.parameters != nil {
		// An argument that callers may not give stays, since only the middleware can have set it.
		added := slices.DeleteFunc(slices.Clone(r.parameters()), func(p *parameter) bool { return p.removed })
		_, arguments, _ = takeParameters(arguments, added)
	}
	call.Arguments = arguments
	return nil
}

// confinedStrings is [Request.confined] for the arguments of a prompt, or the context of a completion.
func (r *Request) confinedStrings(arguments map[string]string) (map[string]string, error) {
	if r.Selection.confinements == nil {
		return arguments, nil
	}
	// A client sends a field that was left blank as empty text.
	arguments = maps.Clone(arguments)
	maps.DeleteFunc(arguments, func(name, value string) bool { return value == "" && r.confinementOf(name) != nil })

	sent := decode.Strings(arguments)
	checked, err := r.confined(r.target.item, sent, new(ownValues), true)
	if err != nil || bytes.Equal(sent, checked) {
		return arguments, err
	}
	var filled map[string]string
	err = json.Unmarshal(checked, &filled)
	return filled, err
}

// confinementOf returns the confinement that governs an argument of the
// request's item, or nil. The item need not declare the argument.
func (r *Request) confinementOf(argument string) *confinement {
	isArgument := func(name string) bool { return strings.EqualFold(name, argument) }
	for _, f := range r.Selection.confinements {
		if slices.ContainsFunc(f.rule.Arguments, isArgument) && !slices.Contains(f.accounts[r.target.item].Exempt, argument) {
			return f
		}
	}
	return nil
}

// confineURI refuses a URI whose variables go outside a confinement. None is
// filled in, since the handler may read the URI itself.
func (r *Request) confineURI(found *target) {
	if r.Selection.confinements == nil || found.refusal != nil {
		return
	}
	var object []byte
	if found.variables != nil {
		object = found.variables.object
	}
	_, found.refusal = r.confined(found.item, object, new(ownValues), false)
}

// confineCompletion returns the completion that an item's completer may get. For
// a confined argument it returns the answer instead: the allowed values that fit.
func (r *Request) confineCompletion() (*mcp.CompleteRequest, *mcp.CompleteResult, error) {
	if r.Selection.confinements == nil {
		return r.completion, nil, nil
	}
	params := r.completion.Params
	if f := r.confinementOf(params.Argument.Name); f != nil {
		fitting := slices.DeleteFunc(slices.Clone(r.allowedValues(f)), func(value string) bool { return !strings.HasPrefix(value, params.Argument.Value) })
		result, err := reply.Completions(fitting, nil)
		return nil, result, err
	}

	var given map[string]string
	if params.Context != nil {
		given = params.Context.Arguments
	}
	given, err := r.confinedStrings(given)
	if err != nil {
		return nil, nil, err
	}
	return edited(r.completion, func(params *mcp.CompleteParams) { params.Context = &mcp.CompleteContext{Arguments: given} }), nil, nil
}
