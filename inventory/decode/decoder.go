// Package decode is the runtime half of the argument decoders that invgen
// generates. Generated code says which Go value each member goes to; this
// package reads, converts and validates it, in one pass and without reflection.
//
// A decoder notes each problem and goes on, so that one refusal lists them all.
package decode

import (
	"bytes"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on what one call may send. Decoding stops at once past any of them.
const (
	MaxDepth        = 64  // objects and arrays inside one another
	MaxNumberLength = 512 // characters in one number
	MaxProblems     = 20  // problems listed in one refusal
)

// A Decoder reads one set of arguments.
type Decoder struct {
	// sources is a stack. The first reads the arguments; each one above reads a
	// default, or an array or object that came as JSON text.
	sources []*source
	level   int
	tokens  *jsontext.Decoder // of sources[level]

	path     []step
	problems []Problem
	stopped  bool // nothing more can be read, or reported
	lastOK   bool // the value read last is fit for checks
	unquoted []byte

	// literalObjects is set if an object is not accepted as JSON text.
	literalObjects bool
	// forSchema is set if the values are for a [Schema] to validate and store.
	forSchema bool
}

type source struct {
	input  bytes.Buffer // jsontext reads a bytes.Buffer in place
	text   []byte       // the input, unless the caller owns it
	tokens jsontext.Decoder
}

var decoders = sync.Pool{New: func() any { return &Decoder{sources: []*source{{}}} }}

// maxPooledBytes keeps one large call from pinning its buffers.
const maxPooledBytes = 64 << 10

// Repeated keys are found here instead, to report them beside other problems.
var allowDuplicates = jsontext.AllowDuplicateNames(true)

// Open starts to decode arguments. Absent or null arguments read as {}.
func Open(arguments []byte) *Decoder {
	d := decoders.Get().(*Decoder)
	d.read(OrEmpty(arguments))
	return d
}

// OpenLiteral is like [Open], but refuses an object that is sent as JSON text.
// It is for arguments that other code reads too, and would not look for there:
// the SDK when it checks Mcp-Param headers, or a handler that takes them raw.
func OpenLiteral(arguments []byte) *Decoder {
	d := Open(arguments)
	d.literalObjects = true
	if kind := d.peek(); kind != '{' {
		d.stop("must be an object, got %s", kindName(kind))
	}
	return d
}

// OrEmpty returns arguments, or {} if they are absent or null.
func OrEmpty(arguments []byte) []byte {
	if trimmed := bytes.TrimSpace(arguments); len(trimmed) == 0 || string(trimmed) == "null" {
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
	size := cap(d.unquoted)
	for _, s := range d.sources {
		size += cap(s.text)
	}
	if size <= maxPooledBytes {
		d.read(nil)
		*d = Decoder{sources: d.sources, path: d.path[:0], unquoted: d.unquoted}
		decoders.Put(d)
	}
	return err
}

func (d *Decoder) read(input []byte) {
	s := d.sources[d.level]
	s.input = *bytes.NewBuffer(input)
	s.tokens.Reset(&s.input, allowDuplicates)
	d.tokens = &s.tokens
}

// enter reads from text until the matching leave.
func enter[Text []byte | string](d *Decoder, text Text) {
	d.level++
	if d.level == len(d.sources) {
		d.sources = append(d.sources, &source{})
	}
	s := d.sources[d.level]
	s.text = append(s.text[:0], text...)
	d.read(s.text)
}

func (d *Decoder) leave() {
	d.expectEnd()
	d.level--
	d.tokens = &d.sources[d.level].tokens
}

func (d *Decoder) expectEnd() {
	if !d.stopped && len(bytes.TrimLeft(d.tokens.UnreadBuffer(), jsonSpace)) > 0 {
		d.stop("is not valid JSON: more text follows the value")
	}
}

const jsonSpace = " \t\r\n"

// peek returns the kind of the next token, or no kind once decoding has stopped.
func (d *Decoder) peek() jsontext.Kind {
	if d.stopped {
		return jsontext.KindInvalid
	}
	kind := d.tokens.PeekKind()
	if kind == jsontext.KindInvalid {
		d.token()
	}
	return kind
}

// token consumes one token.
func (d *Decoder) token() {
	if _, err := d.tokens.ReadToken(); err != nil {
		d.malformed(err)
	}
}

// literal consumes a string, number, boolean or null, and returns its text.
func (d *Decoder) literal() (jsontext.Value, bool) {
	value, err := d.tokens.ReadValue()
	if err != nil {
		d.malformed(err)
		return nil, false
	}
	return value, true
}

// text consumes a string. The result is valid until the next read.
func (d *Decoder) text() ([]byte, bool) {
	quoted, ok := d.literal()
	if !ok {
		return nil, false
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1], true
	}
	d.unquoted, _ = jsontext.AppendUnquote(d.unquoted[:0], quoted) // validated when it was read
	return d.unquoted, true
}

// skip consumes one value of any kind, within the limits.
func (d *Decoder) skip() {
	for depth := 0; !d.stopped; {
		switch d.peek() {
		case '{', '[':
			depth++
			d.token()
			d.checkDepth(depth)
		case '}', ']':
			depth--
			d.token()
		case '0':
			number, _ := d.literal()
			d.checkNumberLength(number)
		case jsontext.KindInvalid:
		default:
			d.token()
		}
		if depth <= 0 {
			return
		}
	}
}

func (d *Decoder) checkDepth(below int) {
	if len(d.path)+below > MaxDepth {
		d.stop("is nested more than %d levels deep", MaxDepth)
	}
}

func (d *Decoder) checkNumberLength(number []byte) bool {
	if len(number) > MaxNumberLength {
		d.stop("is a number of more than %d characters", MaxNumberLength)
	}
	return !d.stopped
}

func (d *Decoder) malformed(err error) {
	d.stop("is not valid JSON: %s", clip(strings.TrimPrefix(err.Error(), "jsontext: "), maxCauseLength))
}
