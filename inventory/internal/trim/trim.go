// Package trim makes a tool's result smaller, so that it fits a model's context.
// It works on bytes, and knows nothing of tools, callers or the protocol.
//
// Members and items are left out, and the JSON keeps its shape. What stays is
// copied as it was written, so a value is whole or absent, numbers stay exact,
// and members keep their order. [JSON] takes up to four steps:
//
//  1. Keep the paths that were given (fields.go).
//  2. Skip the items before the offset (list.go).
//  3. If the rest is over the budget and the caller chose no paths, keep as many
//     members as fit (budget.go), the telling ones first (rank.go).
//  4. If it is still over, cut the list at a whole item (list.go).
//
// [Texts] pages plain text, and several texts together. A note tells the model what is missing, and how to get it.
package trim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/members"
)

// The arguments by which a caller asks for more, as notes and errors name them.
const (
	FieldsArgument = "result_fields"
	OffsetArgument = "result_offset"
)

// Options says what to keep of a result. The zero value keeps everything.
type Options struct {
	// Fields holds the paths that the caller chose, whose form has been checked.
	// They all stay, whatever the budget.
	Fields []string
	// Brief holds the paths of the tool's brief view, which applies if there are no Fields.
	Brief []string
	// Budget, if not zero, is the most bytes that the result and its note may have
	// together. It is exceeded only for a first item, or for members that must stay.
	Budget int
	// Offset is how many items of a list, or bytes of a text, to skip.
	Offset int
	// Write is set for a result that may come only once. Budget and Offset do not
	// apply to it, paths that all match nothing keep it whole, and its note asks for no other call.
	Write bool
}

// A Result is what stays of some JSON.
type Result struct {
	Data []byte
	// Note says what was left out or not found. It is empty if there is nothing to say.
	Note string
}

// ErrNotJSON is wrapped by the error for a result that has no members to choose from.
var ErrNotJSON = errors.New("the result is not JSON")

// asWritten accepts what servers really send, and changes no string.
var asWritten = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true)}

// JSON trims a JSON value, and does not change data. If there is nothing to do,
// it returns data without reading it. An error's text is meant for the model.
func JSON(data []byte, o Options) (Result, error) {
	if o.Write {
		o.Budget, o.Offset = 0, 0
	}
	var note string
	var briefLeftOut []string
	isCompact := false
	if paths := o.paths(); paths != nil {
		kept, err := keep(data, paths)
		if err != nil {
			return Result{}, fmt.Errorf("%w: %w", ErrNotJSON, err)
		}
		isBrief := len(o.Fields) == 0
		// Nobody can ask for a write's result again, and the caller did not choose a brief view.
		staysWhole := len(kept.unmatched) == len(paths) && (o.Write || isBrief)
		if !staysWhole {
			data, isCompact = kept.data, true
		}
		if !isBrief {
			note = kept.unmatchedNote(o.namesBytes())
		} else if !staysWhole {
			briefLeftOut = kept.leftOut
			note = o.leftOutNote(briefLeftOut)
		}
	}
	if o.Offset == 0 && o.fits(len(data)+len(note)) {
		return Result{data, note}, nil
	}
	if !isCompact {
		var err error
		if data, err = compacted(data); err != nil {
			return Result{}, fmt.Errorf("%w: %w", ErrNotJSON, err)
		}
	}
	return o.shorten(data, note, briefLeftOut)
}

// compacted checks some JSON, and returns a copy without its spaces.
func compacted(data []byte) ([]byte, error) {
	return jsontext.AppendFormat(make([]byte, 0, len(data)), data, asWritten...)
}

// shorten applies the offset and the budget to compact JSON.
func (o Options) shorten(data []byte, note string, leftOut []string) (Result, error) {
	doc, err := newDocument(data).from(o.Offset)
	if err != nil {
		return Result{}, err
	}
	if len(o.Fields) == 0 && !o.fits(len(doc.data)+len(note)) {
		var more []string
		doc, more = doc.fitMembers(o.Budget - leftOutNoteBytes - o.namesBytes())
		note = o.leftOutNote(append(more, leftOut...))
	}
	if o.fits(len(doc.data) + len(note)) {
		return Result{doc.data, note}, nil
	}
	data, kept, total := doc.cut(o.Budget-len(note)-offsetNoteBytes, o.Budget)
	if kept < total {
		note = strings.TrimSpace(note + "\n" + offsetNote("items", kept, o.Offset+total, o.Offset+kept))
	}
	return Result{data, note}, nil
}

// ChoosesMembers reports whether the caller or a brief view names some members to keep, and not all.
func (o Options) ChoosesMembers() bool { return o.paths() != nil }

// paths returns the paths to keep, or nil for everything.
func (o Options) paths() []string {
	paths := o.Fields
	if len(paths) == 0 {
		paths = o.Brief
	}
	if len(paths) == 0 || slices.Contains(paths, members.Everything) {
		return nil
	}
	return paths
}

func (o Options) fits(bytes int) bool { return o.Budget <= 0 || bytes <= o.Budget }

// The room that is set aside for each note, besides the names in it.
const (
	leftOutNoteBytes = 120
	offsetNoteBytes  = 110
)

// namesBytes returns how long a note's list of names may be.
func (o Options) namesBytes() int {
	const least, most = 40, 400
	if o.Budget <= 0 {
		return most
	}
	return min(max(o.Budget/20, least), most)
}

func (o Options) leftOutNote(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	if o.Write {
		return "Left out: " + members.Join(paths, o.namesBytes()) + "."
	}
	return fmt.Sprintf(`Left out: %s. To choose members, call again with %s: dotted paths, or ["*"] for all.`, members.Join(paths, o.namesBytes()), FieldsArgument)
}

// offsetNote takes how much is sent, how much there is in all, and the offset of the next page.
func offsetNote(unit string, sent, all, next int) string {
	return fmt.Sprintf("This is %d of %d %s. %s", sent, all, unit, nextNote(next))
}

func nextNote(offset int) string {
	return fmt.Sprintf("For the next, call again with %s %d.", OffsetArgument, offset)
}
