// Package decode is the runtime half of the argument decoders that invgen
// generates. Generated code says which Go value each member goes to; this
// package reads, converts and validates it, in one pass and without reflection.
// A [Schema] does the same for arguments that a JSON Schema describes.
//
// A decoder notes each problem and goes on, so that one refusal lists them all.
//
// What generated code calls is marked go:noinline. A large catalog has thousands
// of such calls, and inlining them would multiply its compile time.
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

// A Decoder reads one set of arguments.
type Decoder struct {
	open []container // the objects and arrays that the cursor is in
	path []step      // to the value that is read next
	seen []presence  // of the fields of each open struct, outermost first
	progress
}

// progress is the part of a Decoder that its next use starts without.
type progress struct {
	cursor
	rules *Rules // of the value that is read next

	problems []Problem
	stopped  bool // nothing more can be read, or reported

	// literalObjects is set if an object is not accepted as JSON text.
	literalObjects bool
	// isAside is set if only the first problem is wanted, to be quoted in another.
	isAside bool
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// Open starts to decode arguments. Absent ones read as {}, as [OrEmpty] says.
//
//go:noinline
func Open(arguments []byte) *Decoder { return open(string(OrEmpty(arguments))) }

func open(text string) *Decoder {
	d := decoders.Get().(*Decoder)
	d.text = text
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
		err = &Error{Problems: d.problems, Incomplete: d.stopped}
	}
	clear(d.open)
	d.open, d.path, d.seen, d.progress = d.open[:0], d.path[:0], d.seen[:0], progress{}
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

// maxSharedText is the size of arguments whose strings all share one copy of them.
const maxSharedText = 1 << 10

// own returns a part of the text as a string that a handler may keep. A short
// part of a long text is copied, so that it does not pin the rest in memory.
func (d *Decoder) own(part string) string {
	if len(d.text) > maxSharedText && len(part) < len(d.text)/2 {
		return strings.Clone(part)
	}
	return part
}
