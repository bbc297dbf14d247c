package schema

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads one JSON value, and refuses text after it.
func Parse(value jsontext.Value) (*Node, error) {
	p := parser{tokens: jsontext.NewDecoder(bytes.NewBuffer(value)), text: string(value)}
	node, err := p.value()
	if err == nil && len(bytes.Trim(p.tokens.UnreadBuffer(), " \t\r\n")) > 0 {
		return nil, &jsontext.SyntacticError{ByteOffset: p.tokens.InputOffset(), Err: errors.New("more text follows the value")}
	}
	return node, err
}

// A parser allocates little for each value, since the bodies of an imported API's calls go through it.
type parser struct {
	tokens *jsontext.Decoder
	// text is the input, which the texts of nodes are parts of.
	text string
	// block is where new nodes go.
	block []Node
	// elements and members hold those of all open containers, until each one's length is known.
	elements []*Node
	members  []Member
}

const largestBlock = 256

func (p *parser) newNode(kind jsontext.Kind) *Node {
	if len(p.block) == cap(p.block) {
		p.block = make([]Node, 0, min(2*cap(p.block)+1, largestBlock))
	}
	p.block = append(p.block, Node{kind: kind})
	return &p.block[len(p.block)-1]
}

func (p *parser) value() (node *Node, err error) {
	switch node = p.newNode(p.tokens.PeekKind()); node.kind {
	case '{':
		err = p.object(node)
	case '[':
		err = p.array(node)
	default:
		node.text, err = p.scalar()
	}
	if err != nil {
		return nil, err
	}
	return node, nil
}

// scalar returns a string's value, or any other scalar as it is written.
func (p *parser) scalar() (string, error) {
	raw, err := p.tokens.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(p.tokens.InputOffset())
	text := p.text[end-len(raw) : end]
	switch {
	case raw.Kind() != '"':
		return text, nil
	case !strings.Contains(text, `\`):
		return text[1 : len(text)-1], nil
	}
	unquoted, err := jsontext.AppendUnquote(nil, raw)
	return string(unquoted), err
}

func (p *parser) object(node *Node) error {
	first := len(p.members)
	_, err := p.tokens.ReadToken()
	for err == nil && p.tokens.PeekKind() != '}' {
		var member Member
		if member.Name, err = p.scalar(); err == nil {
			member.Value, err = p.value()
		}
		p.members = append(p.members, member)
	}
	if err != nil {
		return err
	}
	node.members = takeFrom(&p.members, first)
	node.index()
	_, err = p.tokens.ReadToken()
	return err
}

func (p *parser) array(node *Node) error {
	first := len(p.elements)
	_, err := p.tokens.ReadToken()
	for err == nil && p.tokens.PeekKind() != ']' {
		var element *Node
		element, err = p.value()
		p.elements = append(p.elements, element)
	}
	if err != nil {
		return err
	}
	node.elements = takeFrom(&p.elements, first)
	_, err = p.tokens.ReadToken()
	return err
}

// takeFrom moves the top of a stack to a slice of its own, which is nil if that is empty.
func takeFrom[E any](stack *[]E, first int) []E {
	top := slices.Concat((*stack)[first:])
	*stack = (*stack)[:first]
	return top
}
