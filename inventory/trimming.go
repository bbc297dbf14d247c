package inventory

// A result is trimmed by leaving members and items out, so that its JSON keeps
// its shape. That happens if the caller names the members that it wants, if the
// tool has a brief view, or if a read is over the budget. Package trim does the
// cutting. This file gives it the caller's two arguments, and trimresult.go the
// right part of the result.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/members"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/trim"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// minResultBudget leaves room for the note that says what was left out.
const minResultBudget = 1000

// WithResultBudget keeps the result of a read within some bytes, so that it fits
// a model's context. 16,000 is a good budget, and 0 sets none. Of several, the smallest holds.
//
// A result that is over the budget keeps every item of its list and as many
// members as fit, the telling ones first. Only then is the list cut. A text is
// cut at a line, and several long ones, embedded resources and links among them,
// are paged as one. A last text says what was left out. Images, sound and blobs
// do not count. A write is never shortened, since its answer may come only once;
// nor is an error, or the result of a call through the [View] or of a tool that a
// page of MCP Apps uses.
//
// Every tool then takes the argument result_fields, with dotted paths such as
// "user.login", and every read takes result_offset, to go on where a result was
// cut. Middleware sees neither, and gets the whole result.
func (b *Builder[D]) WithResultBudget(bytes int) *Builder[D] {
	if bytes != 0 && bytes < minResultBudget {
		b.refuse("the result budget is %d bytes; it must be at least %d, or 0 for none", bytes, minResultBudget)
	}
	b.settings.budget = stricter(b.settings.budget, bytes)
	return b
}

// The two arguments. Their schemas are short, since every tool of a list has them.
var (
	fieldsParameter = &parameter{name: trim.FieldsArgument, schema: decode.Schema{
		JSON: `{"type":"array","items":{"type":"string"},"description":"Only these members, as a.b; * is all."}`}}
	offsetParameter = &parameter{name: trim.OffsetArgument, schema: decode.Schema{
		JSON: `{"type":"integer","description":"Where to go on in a cut result."}`}}
	resultParameters = []*parameter{fieldsParameter, offsetParameter}

	fieldsProperty   = asProperties(fieldsParameter)
	resultProperties = asProperties(resultParameters...)
)

// trimmingState is what a plan works out for trimming, on first use.
type trimmingState struct {
	listedOnce sync.Once
	listed     *Catalog
	// trees holds the *members.Tree of each tool that has been asked for fields.
	trees sync.Map
}

// trimsAny reports whether some tool's results may be trimmed.
func (p *plan) trimsAny() bool { return p.budget > 0 || p.selection.HasBriefViews() }

// trims reports whether a tool is listed with the two arguments.
func (p *plan) trims(tool *Tool) bool {
	return (p.budget > 0 || len(tool.Brief) > 0) && !trimsItself(tool)
}

// trimsItself reports whether a tool has the arguments already, as another
// invgen server's tool does. It is then left to heed them.
func trimsItself(tool *Tool) bool {
	// A search is quick if its first byte is rare, and in a schema the underscore is.
	has := func(name string) bool {
		ending := strings.TrimPrefix(name, "result")
		return strings.Contains(tool.InputSchema, ending) && strings.Contains(tool.InputSchema, `"`+name+`":`)
	}
	return has(trim.FieldsArgument) || has(trim.OffsetArgument)
}

// isTrimmed reports whether the result of a call may be trimmed. A call tool of
// search mode offers the arguments for every tool, if it does for any.
func (r *Request) isTrimmed() bool {
	if r.target.through != nil {
		return r.Selection.trimsAny() && !trimsItself(r.tool())
	}
	return r.Selection.trims(r.tool())
}

// listedCatalog returns the catalog as lists show it: with the two arguments,
// and with output schemas that a trimmed result still fits.
func (p *plan) listedCatalog() *Catalog {
	if !p.trimsAny() {
		return p.selection.Catalog
	}
	p.trimming.listedOnce.Do(func() {
		c := p.selection.Catalog.Clone()
		for i := range c.Tools {
			if tool := &c.Tools[i]; p.trims(tool) {
				p.addResultArguments(tool)
				tool.OutputSchema = members.Loosen(tool.OutputSchema)
			}
		}
		p.trimming.listed = c
	})
	return p.trimming.listed
}

func (p *plan) addResultArguments(tool *Tool) {
	if p.budget > 0 && tool.Access == Read {
		tool.InputSchema = withProperties(tool.InputSchema, resultProperties)
	} else {
		tool.InputSchema = withProperties(tool.InputSchema, fieldsProperty)
	}
}

// takeResultArguments notes what the caller wants of the result, and returns the other arguments.
func (c *round) takeResultArguments(arguments []byte) []byte {
	r := c.request
	// Most calls have neither, and need not be read twice.
	if !r.Selection.trimsAny() || !bytes.Contains(arguments, []byte("result_")) || !r.isTrimmed() {
		return arguments
	}
	values, rest, problems := takeParameters(arguments, resultParameters)
	c.problems = append(c.problems, problems...)
	refuse := func(p *parameter, message string) {
		c.problems = append(c.problems, decode.Problem{Path: p.name, Message: message})
	}

	// Only what is valid is noted, since middleware may answer before the problems are reported.
	if values[0] != nil {
		var fields []string
		_ = json.Unmarshal(values[0], &fields) // it has passed its schema
		if err := r.Selection.resultMembers(r.target.item).Check(fields...); err != nil {
			refuse(fieldsParameter, err.Error())
		} else {
			c.wantedFields = fields
		}
	}
	if values[1] != nil {
		offset, err := strconv.Atoi(string(values[1]))
		switch {
		case err != nil || offset < 0:
			refuse(offsetParameter, "must be 0, or the offset that the result before gave")
		case offset > 0 && r.tool().Access != Read:
			refuse(offsetParameter, "is only for reads: a write's result is never cut, and the write would run again")
		default:
			c.wantedOffset = offset
		}
	}
	return rest
}

// resultMembers returns the members that a tool's result can have, or nil if it may have any.
func (p *plan) resultMembers(item int) *members.Tree {
	planned := p.planOf(item)
	if planned.isExtra() { // its output schema is another server's word
		return nil
	}
	tree, known := p.trimming.trees.Load(item)
	if !known {
		tool := &p.selection.Catalog.Tools[item]
		tree = members.Of(cmp.Or(tool.OutputSchema, planned.unlistedOutputSchema), tool.ResultMembers)
		p.trimming.trees.Store(item, tree)
	}
	return tree.(*members.Tree)
}

// trimOptions returns how to trim the call's result.
func (c *round) trimOptions() trim.Options {
	r := c.request
	options := trim.Options{Fields: c.wantedFields, Offset: c.wantedOffset, Write: r.tool().Access != Read}
	// A handler that calls another tool needs all of its result, and so does a page.
	if r.outer != nil {
		return options
	}
	options.Brief = r.tool().Brief
	if !options.Write && !r.Selection.chosen.UsedByApps().Has(r.target.item) {
		options.Budget = r.Selection.budget
	}
	return options
}

// trimmed returns a tool's result, or a copy with less in it.
func (c *round) trimmed(result *mcp.CallToolResult) (*mcp.CallToolResult, error) {
	r := c.request
	if !r.Selection.trimsAny() || result.IsError || wire.Asks(result) {
		return result, nil
	}
	options := c.trimOptions()
	isChosen := options.ChoosesMembers() || options.Offset > 0
	if !isChosen && fits(result, options.Budget) {
		return result, nil
	}
	if !r.isTrimmed() {
		return result, nil
	}
	sealed, err := sealCall(result)
	if err != nil {
		return result, nil // sealing it again will report that
	}
	switch err := trimResult(sealed, options); {
	case err == nil:
		return sealed, nil
	case options.Write: // its answer may come only once
		return result, nil
	default:
		return nil, &refusal{StatusInvalid, err}
	}
}
