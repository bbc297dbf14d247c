package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
)

// argumentValues returns the arguments as a JSON object.
//
// The values are the decoder's, which has checked them and mended slips such as
// "42" for 42. But it reads null, and sometimes "", as absent, and in a body
// these mean "clear it". So the body is completed from the text that was sent.
func argumentValues(ctx context.Context, op *Operation, arguments any) (*schema.Node, error) {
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
	if call == nil || call.Tool.Name != op.Tool || op.Body == nil {
		return decoded, nil
	}
	sent, _ := schema.Parse([]byte(call.Arguments)) // nil if there were none
	input, _ := schema.Parse([]byte(call.Tool.InputSchema))
	members := slices.Clone(decoded.Members())
	for i, member := range members {
		if member.Name == BodyArgument {
			members[i].Value = restore(member.Value, sent.Get(BodyArgument), memberSchema(input, BodyArgument))
		}
	}
	return schema.Object(members...), nil
}

// restore returns a decoded value with what decoding lost of the value that was sent.
func restore(decoded, sent, described *schema.Node) *schema.Node {
	isContainer := decoded.Kind() == '{' || decoded.Kind() == '['
	if isContainer && sent.Kind() == '"' {
		sent, _ = schema.Parse([]byte(sent.Text())) // some clients send JSON text in a string
	}
	switch {
	case decoded.Kind() == '{':
		return restoreObject(decoded, sent, described)
	case decoded.Kind() == '[':
		return restoreList(decoded, sent, described)
	case decoded.Kind() == '0' && sent.Kind() == '0' && decoded.Key() != sent.Key():
		return sent // a float64 has rounded it
	}
	return decoded
}

func restoreList(decoded, sent, described *schema.Node) *schema.Node {
	sentElements := elementsOf(sent)
	if len(sentElements) != len(decoded.Elements()) {
		return decoded
	}
	elements := make([]*schema.Node, len(sentElements))
	for i, element := range decoded.Elements() {
		elements[i] = restore(element, sentElements[i], described.Get("items"))
	}
	return schema.Array(elements...)
}

func restoreObject(decoded, sent, described *schema.Node) *schema.Node {
	var members []schema.Member
	for _, member := range sent.Members() {
		inner := memberSchema(described, member.Name)
		if value := decoded.Get(member.Name); value != nil {
			members = append(members, schema.Member{Name: member.Name, Value: restore(value, member.Value, inner)})
		} else if clears(member.Value, inner) {
			members = append(members, member)
		}
	}
	for _, member := range decoded.Members() {
		if sent.Get(member.Name) == nil {
			members = append(members, member)
		}
	}
	return schema.Object(members...)
}

func memberSchema(object *schema.Node, name string) *schema.Node {
	if property := object.Get("properties").Get(name); property != nil {
		return property
	}
	return object.Get("additionalProperties")
}

// clears reports whether a value that the decoder read as absent means something
// to the API. For a number or a list, "" is only a client's way to say nothing.
func clears(sent, described *schema.Node) bool {
	if sent.Kind() == '"' && sent.Text() == "" {
		types := described.Get("type").Strings()
		return types == nil || slices.Contains(types, "string")
	}
	return sent.Kind() == 'n'
}

// elementsOf returns the elements of a list, and any other value as a list of one.
func elementsOf(value *schema.Node) []*schema.Node {
	if value.Kind() == '[' {
		return value.Elements()
	}
	return []*schema.Node{value}
}
