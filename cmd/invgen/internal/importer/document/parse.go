package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/invgen/invgen/internal/schema"
)

// giveaways explain a syntax error by what the file really is.
var giveaways = []struct {
	sign  *regexp.Regexp
	cause string
}{
	// A pattern sees a byte that is not UTF-8, such as gzip's second, as U+FFFD.
	{regexp.MustCompile(`\A\x1f\x{FFFD}`), "the file is compressed with gzip; unpack it first, with gunzip"},
	{regexp.MustCompile(`\APK\x03\x04`), "the file is a zip archive; unpack it, and name the document inside"},
	{regexp.MustCompile(`(?m)^<{7} `), "the file has merge-conflict markers"},
	{regexp.MustCompile(`\A\s*(HTTP/\d|Content-Length:)`), "the file starts with HTTP headers; save only the body"},
	{regexp.MustCompile(`(?m)^data: ?\{"`), `the file is an event stream; save only the JSON that follows "data:"`},
	{regexp.MustCompile(`\A\s*<`), "the file is HTML or XML; save the document itself, and not a page that shows it"},
	{regexp.MustCompile("\\A\\s*```"), "the file starts with a Markdown fence; save only what is inside it"},
	{regexp.MustCompile(`\A\s*/[/*]`), "the file starts with a comment of a kind that neither JSON nor YAML has"},
}

// parse sets a file's root. JSON has a parser of its own, since YAML's refuses some JSON and is slower.
func (d *Document) parse(f *file, content []byte) (err error) {
	b := builder{d, f}
	if d.bytes += len(content); d.bytes > maxBytes {
		return b.problemf(1, "the document is larger than the limit of %d MiB", maxBytes>>20)
	}
	if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err != nil {
		return b.problemf(1, "%v", err)
	}
	inJSON := isJSON(f.name, content)
	if d.values+valueMarks(content, inJSON) > maxValues {
		return b.problemf(1, "the document has more than the limit of %d values, counted by its commas, brackets and lines of YAML", maxValues)
	}
	if inJSON {
		f.root, err = b.parseJSON(content)
	} else {
		f.root, err = b.parseYAML(content)
	}
	if err == nil {
		d.origins[f.root] = origin{file: f, line: 1}
		return nil
	}
	for _, giveaway := range giveaways {
		if at := giveaway.sign.FindIndex(content); at != nil {
			return b.problemf(lineAt(content, at[0]), "%s", giveaway.cause)
		}
	}
	return err
}

// valueMarks counts what can start a value. A parsed value takes a hundred times
// the memory of its text, so too many must be refused before they are parsed.
func valueMarks(content []byte, inJSON bool) (count int) {
	weights := map[string]int{",": 1, "[": 1, "{": 1}
	if !inJSON {
		// YAML's parser keeps comments, anchors and tags too, and may hold every token between brackets at once.
		weights = map[string]int{",": 4, "[": 4, "{": 4, "\n": 1, "- ": 1, "? ": 1, " #": 1, "&": 1, "!": 1}
	}
	for mark, weight := range weights {
		count += weight * bytes.Count(content, []byte(mark))
	}
	return count
}

func isJSON(name string, content []byte) bool {
	if kind := jsontext.Value(content).Kind(); kind != '{' && kind != '[' {
		return false
	}
	// YAML may start with a bracket too.
	namedYAML := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
	return !namedYAML || jsontext.Value(content).IsValid()
}

func lineAt(content []byte, offset int) int { return 1 + bytes.Count(content[:offset], []byte("\n")) }

// A builder makes the values of one file, within the document's limits.
type builder struct {
	*Document
	file *file
}

func (b builder) problemf(line int, format string, args ...any) error {
	return &Problem{File: b.file.name, Line: line, Message: fmt.Sprintf(format, args...)}
}

// admit counts some values that reach a depth.
func (b builder) admit(line, values, depth int) error {
	if depth > MaxDepth {
		return b.problemf(line, "the document is nested deeper than the limit of %d levels", MaxDepth)
	}
	if b.values += values; b.values > maxValues {
		return b.problemf(line, "the document, with its aliases written out, has more than the limit of %d values", maxValues)
	}
	return nil
}

// An entry is a member or an element, with the line that it starts on.
type entry struct {
	schema.Member
	line int
}

func (b builder) array(entries []entry) *schema.Node {
	elements := make([]*schema.Node, len(entries))
	for i, e := range entries {
		elements[i] = e.Value
	}
	return b.adopt(schema.Array(elements...), entries)
}

// object refuses a key that has two different values, since nobody can tell which was meant.
func (b builder) object(entries []entry) (*schema.Node, error) {
	var (
		distinct = entries[:0]
		members  = make([]schema.Member, 0, len(entries))
		seen     = map[string]int{}
	)
	for _, e := range entries {
		i, repeated := seen[e.Name]
		if !repeated {
			seen[e.Name] = len(distinct)
			distinct, members = append(distinct, e), append(members, e.Member)
		} else if first := distinct[i]; first.Value.Key() != e.Value.Key() {
			return nil, b.problemf(e.line, "the key %q is given twice; the first is on line %d", e.Name, first.line)
		}
	}
	return b.adopt(schema.Object(members...), distinct), nil
}

// adopt records the origins of a parent's values. One that an alias shares keeps its first.
func (b builder) adopt(parent *schema.Node, entries []entry) *schema.Node {
	for i, e := range entries {
		if _, known := b.origins[e.Value]; !known {
			b.origins[e.Value] = origin{b.file, e.line, parent, i}
		}
	}
	return parent
}

// literal returns a number, a boolean or null, from its valid JSON text.
func literal(text string) *schema.Node {
	value, _ := schema.Parse([]byte(text))
	return value
}

// A jsonParser reads one JSON file.
type jsonParser struct {
	builder
	tokens  *jsontext.Decoder
	content []byte
	// line is that of the byte at offset.
	line, offset int
}

func (b builder) parseJSON(content []byte) (*schema.Node, error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(content), jsontext.AllowDuplicateNames(true))
	p := jsonParser{builder: b, tokens: tokens, content: content, line: 1}
	root, err := p.entry(false)
	if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(content[tokens.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, b.problemf(lineAt(content, len(content)-len(rest)), "there is more after the first JSON value")
	}
	return root.Value, nil
}

func (p *jsonParser) token() (jsontext.Token, error) {
	token, err := p.tokens.ReadToken()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return token, p.problemf(lineAt(p.content, len(p.content)), "the JSON ends too early; the file is truncated")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return token, p.problemf(lineAt(p.content, int(syntax.ByteOffset)), "invalid JSON: %v", syntax.Err)
	}
	end := int(p.tokens.InputOffset())
	p.line += bytes.Count(p.content[p.offset:end], []byte("\n"))
	p.offset = end
	return token, err
}

func (p *jsonParser) entry(named bool) (entry, error) {
	token, err := p.token()
	e := entry{line: p.line}
	if named && err == nil {
		e.Name = token.String()
		token, err = p.token()
	}
	if err == nil {
		err = p.admit(p.line, 1, p.tokens.StackDepth())
	}
	if err != nil {
		return e, err
	}
	switch kind := token.Kind(); kind {
	case '{', '[':
		e.Value, err = p.container(kind)
	case '"':
		e.Value = schema.String(token.String())
	default:
		e.Value = literal(token.String())
	}
	return e, err
}

func (p *jsonParser) container(kind jsontext.Kind) (*schema.Node, error) {
	var entries []entry
	for next := p.tokens.PeekKind(); next != '}' && next != ']'; next = p.tokens.PeekKind() {
		e, err := p.entry(kind == '{')
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	if _, err := p.token(); err != nil {
		return nil, err
	}
	if kind == '[' {
		return p.array(entries), nil
	}
	return p.object(entries)
}
