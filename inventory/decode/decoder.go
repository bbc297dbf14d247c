// Package decode is the runtime half of the argument decoders that invgen
// generates. Programs do not call it; generated code and package inventory do.
//
// It exists because encoding/json does too little for a model's call. It checks no
// constraint, stops at the first fault, and refuses "50" for a number, which
// clients often send. Here, with a required owner and a per_page of at most 100,
//
//	{"onwer": "acme", "per_page": "500"}
//
// gets one refusal that lists all there is to mend:
//
//	invalid arguments:
//	- onwer: is not a known name; did you mean "owner"?
//	- per_page: must be at most 100, got 500
//	- owner: is required
//
// # Arguments with a Go type
//
// Generated code calls [Open], walks the arguments with [Decoder.Object] and
// [Decoder.Next], and hands the address of each field to a function such as
// [String]. That reads, converts and checks the value, in one pass and without
// reflection. [Decoder.Close] returns the problems. The example shows such code.
//
// What generated code calls is marked go:noinline. A large catalog has thousands
// of such calls, and inlining them would multiply its compile time.
//
// # Arguments with a JSON Schema
//
// A [Schema] gives the same conversions and refusals. Keywords such as anyOf look
// at a value more than once, so it takes several passes: it indexes the text
// (document.go), checks it (validate.go), rewrites it only if it does not fit or
// needs defaults (rewrite.go), and stores it (store.go).
package decode

import (
	"bytes"
	"strings"
	"sync"
)

// Limits on what one call may send. Decoding stops at once past any of them.
const (
	MaxDepth        = 64  // objects and arrays inside one another
	MaxNumberLength = 512 // characters in one number
	MaxProblems     = 20  // problems listed in one refusal
)

// A Decoder reads one set of arguments, from [Open] to [Decoder.Close]. It notes
// each problem and goes on, so that one refusal lists them all.
type Decoder struct {
	in         cursor
	containers []container // the objects and arrays that the cursor is in
	path       []step      // to the value that is read next
	seen       []presence  // of the fields of each open struct, outermost first
	rules      *Rules      // of the value that is read next

	kept strings.Builder // the latest strings that [Decoder.keepable] has copied

	problems []Problem
	absent   []string // the required arguments that were not sent
	stopped  bool     // nothing more can be read, or reported

	// literalObjects is set if an object is not accepted as JSON text.
	literalObjects bool
	// stopsAtFirst is set if only the first problem is wanted, to be quoted in another.
	stopsAtFirst bool
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// Open starts to decode arguments. Absent ones read as {}, as [OrEmpty] says.
//
//go:noinline
func Open(arguments []byte) *Decoder { return newDecoder(string(OrEmpty(arguments))) }

func newDecoder(text string) *Decoder {
	d := decoders.Get().(*Decoder)
	d.in.Text = text
	return d
}

// OpenLiteral is like [Open], but refuses an object that is sent as JSON text.
// It is for arguments that other code reads too, and would not look for there:
// the SDK when it checks Mcp-Param headers, or a handler that takes them raw.
func OpenLiteral(arguments []byte) *Decoder {
	d := Open(arguments)
	d.literalObjects = true
	d.expectObject()
	return d
}

func (d *Decoder) expectObject() {
	if kind := d.peek(); kind != '{' {
		d.stop("must be an object, got %s", kindName(kind))
	}
}

// OrEmpty returns arguments, or {} for each way in which clients send none:
// nothing, null, "null" and "".
func OrEmpty(arguments []byte) []byte {
	if len(arguments) > 0 && arguments[0] == '{' {
		return arguments
	}
	switch string(bytes.TrimSpace(arguments)) {
	case ``, `null`, `"null"`, `""`:
		return []byte("{}")
	}
	return arguments
}

// Close ends decoding, and returns an [*Error] if the arguments are refused.
// The decoder must not be used again.
func (d *Decoder) Close() error {
	d.expectEnd()
	var err error
	if d.problems != nil {
		err = &Error{Problems: d.problems, Incomplete: d.stopped, absent: d.absent}
	}
	*d = Decoder{containers: d.containers[:0], path: d.path[:0], seen: d.seen[:0]}
	decoders.Put(d)
	return err
}

// None refuses any arguments at all.
//
//go:noinline
func None(arguments []byte) error {
	d := Open(arguments)
	Empty(d, d)
	return d.Close()
}

// maxSharedText is the size of a piece of memory that several strings may share.
const maxSharedText = 1 << 10

// keepable returns a part of the text as a string that a handler may keep. A part
// holds all of the text in memory: a cache of names would hold the 1 MB body that
// came with each. So a short part of a long text is copied, beside those before it.
func (d *Decoder) keepable(part string) string {
	switch {
	case len(d.in.Text) <= maxSharedText || len(part) >= len(d.in.Text)/2:
		return part
	case len(part) > maxSharedText/4:
		return strings.Clone(part)
	case len(part) > d.kept.Cap()-d.kept.Len():
		d.kept.Reset()
		d.kept.Grow(maxSharedText)
	}
	start := d.kept.Len()
	d.kept.WriteString(part)
	return d.kept.String()[start:]
}
