package document

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math/big"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/invgen/invgen/internal/schema"
)

// A yamlParser turns YAML's nodes into values. An alias shares its anchor's
// value, so that a bomb is counted without being built.
type yamlParser struct {
	builder
	anchors map[*yaml.Node]anchor
	text    int // the bytes of all scalars so far
}

// Through an alias, a long text counts as the values that would fill as much room.
const bytesPerValue = 16

// An anchor is a finished value, and what each alias of it adds to the document.
type anchor struct {
	value  *schema.Node
	values int
}

func (b builder) parseYAML(content []byte) (*schema.Node, error) {
	loader, err := yaml.NewLoader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var next yaml.Node
		switch err := loader.Load(&next); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, b.problemf(1, "the file is empty")
		case errors.Is(err, io.EOF):
			p := yamlParser{builder: b, anchors: map[*yaml.Node]anchor{}}
			return p.value(root, 1)
		case err != nil:
			return nil, b.yamlProblem(content, err)
		case len(next.Content) == 0 || next.Content[0].ShortTag() == "!!null": // a stray "---"
		case root != nil:
			return nil, b.problemf(next.Content[0].Line, "a second YAML document starts here; keep only one in a file")
		default:
			root = next.Content[0]
		}
	}
}

func (b builder) yamlProblem(content []byte, err error) error {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return b.problemf(1, "invalid YAML: %v", err)
	}
	line := cause.Mark.Line
	if line == 0 { // a byte that is not text has only an offset
		line = lineAt(content, min(cause.Mark.Index, len(content)))
	}
	// Neither of these can be seen, and the parser names neither.
	lines := strings.Split(string(content), "\n")
	at := min(line, len(lines)) - 1
	if strings.HasPrefix(strings.TrimLeft(lines[at], " "), "\t") {
		return b.problemf(line, "invalid YAML: the line is indented with a tab; use spaces")
	}
	for i := max(at-1, 0); i <= at; i++ {
		if strings.Contains(lines[i], ":\u00A0") {
			return b.problemf(i+1, "invalid YAML: a no-break space follows a colon; use a plain one")
		}
	}
	if from := cause.ContextMark.Line; from != 0 && from != line {
		return b.problemf(line, "invalid YAML: %s, %s from line %d", cause.Message, cause.ContextMsg, from)
	}
	return b.problemf(line, "invalid YAML: %s", cause.Message)
}

func (p *yamlParser) value(node *yaml.Node, depth int) (*schema.Node, error) {
	if node.Kind == yaml.AliasNode {
		return p.alias(node, depth)
	}
	valuesBefore, textBefore := p.values, p.text
	if err := p.admit(node.Line, 1, depth); err != nil {
		return nil, err
	}
	var (
		value *schema.Node
		err   error
	)
	switch node.Kind {
	case yaml.MappingNode:
		value, err = p.mapping(node, depth)
	case yaml.SequenceNode:
		value, err = p.sequence(node, depth)
	default:
		value = scalar(node)
		p.text += len(node.Value)
	}
	if node.Anchor != "" {
		p.anchors[node] = anchor{value, p.values - valuesBefore + (p.text-textBefore)/bytesPerValue}
	}
	return value, err
}

func (p *yamlParser) alias(node *yaml.Node, depth int) (*schema.Node, error) {
	if node.Alias.Kind == yaml.ScalarNode { // its anchor may be on a key, which is no value
		return scalar(node.Alias), p.admit(node.Line, 1+len(node.Alias.Value)/bytesPerValue, depth)
	}
	target, finished := p.anchors[node.Alias]
	if !finished {
		return nil, p.problemf(node.Line, "the alias *%s is inside the value that it stands for, which makes a cycle", node.Value)
	}
	return target.value, p.admit(node.Line, target.values, depth+target.value.Depth())
}

func (p *yamlParser) sequence(node *yaml.Node, depth int) (*schema.Node, error) {
	entries := make([]entry, len(node.Content))
	for i, element := range node.Content {
		value, err := p.value(element, depth+1)
		if err != nil {
			return nil, err
		}
		entries[i] = entry{schema.Member{Value: value}, element.Line}
		node.Content[i] = nil // so that the two trees are never in memory together
	}
	return p.array(entries), nil
}

func (p *yamlParser) mapping(node *yaml.Node, depth int) (*schema.Node, error) {
	var (
		entries []entry
		merged  []*schema.Node
	)
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, p.problemf(key.Line, "a key must be plain text; put a value such as {{name}} in quotes")
		}
		value, err := p.value(node.Content[i+1], depth+1)
		node.Content[i], node.Content[i+1] = nil, nil // as in a sequence
		switch {
		case err != nil:
			return nil, err
		case key.ShortTag() != "!!merge":
			entries = append(entries, entry{schema.Member{Name: key.Value, Value: value}, key.Line})
		case value.Kind() == '[':
			merged = append(merged, value.Elements()...)
		default:
			merged = append(merged, value)
		}
	}
	return p.object(withMerged(entries, merged, node.Line))
}

// withMerged adds the members that "<<" brings in. A mapping's own win, and then the earlier.
func withMerged(entries []entry, merged []*schema.Node, line int) []entry {
	if merged == nil {
		return entries
	}
	taken := map[string]bool{}
	for _, e := range entries {
		taken[e.Name] = true
	}
	for _, object := range merged {
		for _, member := range object.Members() {
			if !taken[member.Name] {
				taken[member.Name] = true
				entries = append(entries, entry{member, line})
			}
		}
	}
	return entries
}

// The numbers of YAML 1.2, which OpenAPI asks for. In it, 010 is ten, and 1_000 and 12:30 are text.
var (
	decimal   = regexp.MustCompile(`^(?:(-)|\+)?0*(\d*)(?:(\.\d+)|\.)?([eE][-+]?\d+)?$`)
	hexOrOct  = regexp.MustCompile(`^0(x[0-9a-fA-F]+|o[0-7]+)$`)
	hasDigits = regexp.MustCompile(`^[-+]?\.?\d`)
)

// longestHexOrOct bounds a conversion whose cost grows faster than its text.
const longestHexOrOct = 64

// scalar keeps a number's digits, and leaves a date as the text that it is.
func scalar(node *yaml.Node) *schema.Node {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return literal("null")
	case tag == "!!bool":
		return schema.Bool(strings.EqualFold(node.Value, "true"))
	case tag != "!!int" && tag != "!!float":
	case hexOrOct.MatchString(node.Value) && len(node.Value) <= longestHexOrOct:
		number, _ := new(big.Int).SetString(node.Value, 0)
		return literal(number.String())
	case hasDigits.MatchString(node.Value):
		if parts := decimal.FindStringSubmatch(node.Value); parts != nil {
			sign, whole, fraction, exponent := parts[1], cmp.Or(parts[2], "0"), parts[3], parts[4]
			return literal(sign + whole + fraction + exponent)
		}
	}
	return schema.String(node.Value)
}
