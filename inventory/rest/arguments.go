package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
)

// argumentValues returns the arguments as a JSON object.
//
// The values are the decoder's, which has checked them and mended slips such as
// "42" for 42. But it rounds a number to a float64, and reads null, and sometimes
// "", as absent, which in a body mean "clear it". So they are completed from the
// text that was sent.
func (c *Client) argumentValues(ctx context.Context, op *Operation, arguments any) (*schema.Node, error) {
	text, err := json.Marshal(arguments)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments: %w", err)
	}
	decoded, err := schema.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments: %w", err)
	}
	// A handwritten tool may call an imported handler, with arguments that are not its own.
	call := inventory.CallFrom(ctx)
	if call == nil || call.Tool.Name != op.Tool {
		return decoded, nil
	}
	sent, _ := schema.Parse([]byte(call.Arguments)) // nil if there were none
	sent = unquoted(sent)
	members := slices.Clone(decoded.Members())
	for i, member := range members {
		r := restorer{inBody: op.Body != nil && member.Name == BodyArgument}
		var described *schema.Node
		if r.inBody {
			described = c.bodySchema(call.Tool)
		}
		members[i].Value = r.value(member.Value, sent.Get(member.Name), described)
	}
	return schema.Object(members...), nil
}

// bodySchema reads a tool's schema only once, since that is often far longer than a call.
func (c *Client) bodySchema(tool *inventory.Tool) *schema.Node {
	if known, ok := c.bodySchemas.Load(tool.InputSchema); ok {
		return known.(*schema.Node)
	}
	input, _ := schema.Parse([]byte(tool.InputSchema)) // the generator has checked it
	body := memberSchema(input, BodyArgument)
	c.bodySchemas.Store(tool.InputSchema, body)
	return body
}

// unquoted undoes the way of some clients, which send JSON text in a string.
func unquoted(sent *schema.Node) *schema.Node {
	if sent.Kind() == '"' {
		sent, _ = schema.Parse([]byte(sent.Text()))
	}
	return sent
}

// A restorer gives one decoded argument what decoding lost of the value that was sent.
type restorer struct{ inBody bool }

func (r restorer) value(decoded, sent, described *schema.Node) *schema.Node {
	switch decoded.Kind() {
	case '{':
		return r.object(decoded, unquoted(sent), described)
	case '[':
		return r.list(decoded, unquoted(sent), described)
	case '0':
		return exactNumber(decoded, unquoted(sent))
	}
	return decoded
}

// exactNumber prefers the decoder's spelling, which has 42 for 42.0, unless a
// float64 has rounded the number or given it an exponent, which not every API reads.
func exactNumber(decoded, sent *schema.Node) *schema.Node {
	if sent.Kind() != '0' || sent.Text() == decoded.Text() {
		return decoded
	}
	if strings.Contains(decoded.Text(), "e") || decoded.Key() != sent.Key() {
		return sent
	}
	return decoded
}

func (r restorer) list(decoded, sent, described *schema.Node) *schema.Node {
	sentElements := elementsOf(sent)
	if len(sentElements) != len(decoded.Elements()) {
		return decoded
	}
	elements := make([]*schema.Node, len(sentElements))
	for i, element := range decoded.Elements() {
		elements[i] = r.value(element, sentElements[i], described.Get("items"))
	}
	return schema.Array(elements...)
}

func (r restorer) object(decoded, sent, described *schema.Node) *schema.Node {
	members := make([]schema.Member, 0, len(sent.Members()))
	for _, member := range sent.Members() {
		inner := memberSchema(described, member.Name)
		if value := decoded.Get(member.Name); value != nil {
			members = append(members, schema.Member{Name: member.Name, Value: r.value(value, member.Value, inner)})
		} else if cleared := clearing(member.Value, inner); r.inBody && cleared != nil {
			members = append(members, schema.Member{Name: member.Name, Value: cleared})
		}
	}
	for _, member := range decoded.Members() {
		if sent.Get(member.Name) == nil {
			members = append(members, member)
		}
	}
	if slices.Equal(members, decoded.Members()) {
		return decoded
	}
	return schema.Object(members...)
}

func memberSchema(object *schema.Node, name string) *schema.Node {
	if property := object.Get("properties").Get(name); property != nil {
		return property
	}
	return object.Get("additionalProperties")
}

// clearing returns what a value that the decoder read as absent means to the
// API, or nil. For a number or a list, "" is only a client's way to say nothing.
func clearing(sent, described *schema.Node) *schema.Node {
	if sent.Kind() == '"' && sent.Text() == "" {
		if types := described.Get("type").Strings(); types == nil || slices.Contains(types, "string") {
			return sent
		}
		return nil
	}
	if meant := unquoted(sent); meant.Kind() == 'n' {
		return meant
	}
	return nil
}

// elementsOf returns the elements of a list, and any other value as a list of one.
func elementsOf(value *schema.Node) []*schema.Node {
	if value.Kind() == '[' {
		return value.Elements()
	}
	return []*schema.Node{value}
}
