package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/jsontoken"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
)

// arguments are the values that a request is made of.
type arguments struct {
	// values is a JSON object with all of them but a JSON body.
	values *schema.Node
	// jsonBody is the text of that, or nil. It may be large, and is sent as it is.
	jsonBody []byte
}

// readArguments returns the values that a handler has passed on, completed by a [restorer].
func (c *Client) readArguments(ctx context.Context, op *Operation, value any) (arguments, error) {
	// A handwritten tool may call an imported handler, with arguments that are not its own.
	var tool *inventory.Tool
	var sentText []byte
	if call := inventory.CallFrom(ctx); call != nil && call.Tool.Name == op.Tool {
		tool, sentText = call.Tool, call.Arguments
	}
	decodedText, err := marshal(value, len(sentText))
	if err != nil {
		return arguments{}, fmt.Errorf("encoding the arguments: %w", err)
	}
	decoded := splitArguments(decodedText)
	sent := decoded
	if tool != nil && !bytes.Equal(sentText, decodedText) {
		sent = splitArguments(sentText)
	}

	var result arguments
	var values []schema.Member
	for name, text := range decoded {
		r := restorer{inBody: op.Body != nil && name == BodyArgument}
		var described *schema.Node
		if r.inBody && tool != nil {
			described = c.bodySchema(tool)
		}
		text = r.restore(text, sent[name], described)
		if r.inBody && op.Body.Format == JSONBody && string(text) != "null" {
			result.jsonBody = text
			continue
		}
		node, err := schema.Parse(text)
		if err != nil {
			return arguments{}, fmt.Errorf("encoding the arguments: %w", err)
		}
		values = append(values, schema.Member{Name: name, Value: node})
	}
	result.values = schema.Object(values...)
	// A decoder reads null as absent, so only the text that was sent tells the two apart.
	if op.Body != nil && op.Body.SendsNull && result.jsonBody == nil && saysNull(sent[BodyArgument]) {
		result.jsonBody = []byte("null")
	}
	if tool != nil && tool.Access == inventory.Read { // many a search is a POST
		return result, nil
	}
	return result, checkFilters(op, result.values, sent)
}

func saysNull(sent []byte) bool { return string(sent) == `null` || string(sent) == `"null"` }

// splitArguments returns the text of each member of an object, which may have
// been sent in a string. It indexes nothing, since most bodies need no restoring.
func splitArguments(object []byte) map[string][]byte {
	if jsontext.Value(object).Kind() == '"' {
		// Middleware may call a handler before the decoder has looked inside the string.
		object = []byte(meant(index(object)).Text())
	}
	in := jsontoken.Cursor[[]byte]{Text: object}
	members := map[string][]byte{}
	for more := in.Accept('{'); more && in.Ahead() == '"'; more = in.Accept(',') {
		name, _, _ := in.Key() // the text is valid
		start := in.At
		in.At = jsontoken.ValueEnd(in.Text, start)
		members[string(name)] = bytes.TrimSpace(in.Text[start:in.At])
	}
	return members
}

// marshal is json.Marshal without its escapes for HTML, which would change text that was sent without them.
func marshal(value any, likelySize int) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, likelySize+len("\n")))
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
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

// elementsOf returns the elements of a list, and any other value as a list of one.
func elementsOf(value *schema.Node) []*schema.Node {
	if value.Kind() == '[' {
		return value.Elements()
	}
	return []*schema.Node{value}
}
