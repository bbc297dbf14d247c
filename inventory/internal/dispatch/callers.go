package dispatch

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/selection"
)

var calledName = &Parameter{Name: "name", Required: true, Schema: decode.Schema{JSON: `{"type":"string","description":"The tool's name."}`}}

// resolveTool decides on a call. One through a caller of search mode becomes
// the call of the real tool here, so that all that follows sees only that.
func (r *Request) resolveTool() {
	switch {
	case r.outer != nil:
		r.resolveNested()
	case r.Through != nil:
		r.resolveThrough(r.Through, nil)
	case !r.View.Searches() || !r.View.dispatcher.Serves(catalog.KindTool):
		r.target = r.named(catalog.KindTool, r.Name)
	case r.Name == searchTool.Name:
		r.target = target{through: searchTool}
	default:
		caller, name, arguments, err := r.View.Unwrap(r.Name, r.Arguments)
		if caller == nil {
			r.target = r.named(catalog.KindTool, r.Name)
			return
		}
		if err == nil {
			r.Through, r.Name, r.Arguments = caller, name, arguments
		}
		r.resolveThrough(caller, err)
	}
}

// Unwrap returns the call inside a call of one of search mode's callers. For any other call, caller is nil.
func (v View) Unwrap(called string, wrapped []byte) (caller *catalog.Tool, name string, arguments json.RawMessage, err error) {
	for _, caller := range callerTools {
		if called == caller.Name && v.Searches() {
			name, arguments, err = unwrap(wrapped)
			return caller, name, arguments, err
		}
	}
	return nil, "", nil, nil
}

// resolveNested decides on a call through the view.
func (r *Request) resolveNested() {
	r.target = r.named(catalog.KindTool, r.Name)
	if statusOf(r.target.refusal) == StatusUnknown {
		return
	}
	switch item := r.item(); {
	case r.Registered != nil && !r.Registered()[item.Name]:
		r.target.refusal = unknown(catalog.KindTool, r.Name)
	case r.approved != nil && item.Access.Strength() > r.approved.Access.Strength():
		r.target.refusal = tooStrong(r.Name, item.Access)
	}
}

func tooStrong(name string, access catalog.Access) error {
	right := callerTools[access.Strength()-1].Name
	return &refusal{StatusInvalid, fmt.Errorf("the access of %s is %s, so it did not run; call it with %s", name, access, right)}
}

// resolveThrough decides on the call that was inside a caller, unless it could not be read.
func (r *Request) resolveThrough(caller *catalog.Tool, unreadable error) {
	inner := target{refusal: unreadable}
	if unreadable == nil {
		inner = r.named(catalog.KindTool, r.Name)
	}
	isUnknown := statusOf(inner.refusal) == StatusUnknown
	found := inner.owned && !isUnknown
	access := catalog.Access("")
	if found {
		access = r.View.index.Items[inner.item].Access
	}

	// A caller that the list does not show does not exist, unless the tool would put it there.
	var visible selection.Set
	if access != caller.Access {
		visible = r.listed(r.View.index.All(catalog.KindTool))
		if !visible.Overlaps(r.View.index.OfAccess(caller.Access)) {
			r.Name, r.target = caller.Name, target{refusal: unknown(catalog.KindTool, caller.Name)}
			return
		}
	}
	switch {
	case isUnknown:
		hint := suggest.Hint(r.Name, r.View.index.NamesOf(r.stillServed(visible)))
		inner.refusal = &refusal{StatusUnknown, fmt.Errorf("unknown tool %.128q%s\nFind tools with search_tools.", r.Name, hint)} //nolint:revive,staticcheck // A model reads it.
	case access.Strength() > caller.Access.Strength():
		inner.refusal = tooStrong(r.Name, access)
	}
	inner.through = caller
	r.target, r.approved = inner, caller
}

// unwrap returns the call inside the arguments of a caller, with its own arguments as they were sent.
func unwrap(wrapped []byte) (name string, arguments json.RawMessage, err error) {
	values, rest, problems := take(wrapped, []*Parameter{calledName})
	eachMember(rest, func(member string, _, value jsontext.Value) {
		switch {
		case member == "arguments" && arguments == nil:
			arguments = json.RawMessage(value)
		case len(problems) >= decode.MaxProblems:
		case member == "arguments":
			problems = append(problems, decode.Problem{Path: member, Message: "is given more than once"})
		default:
			problems = append(problems, decode.Problem{Path: pathOf(member), Message: `is not a known name; the tool's own arguments go inside "arguments"`})
		}
	})
	if problems != nil {
		return "", nil, &decode.Error{Problems: problems}
	}
	if json.Unmarshal(values[0], &name) != nil {
		return "", nil, errors.New("the tool's name is not a string")
	}
	return name, arguments, nil
}
