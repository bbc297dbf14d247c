// Package reply turns what handlers return into the protocol's results.
// Generated code calls it. Each function takes a handler's return values as
// they are, and passes its error on.
package reply

import (
	"encoding/json"
	"fmt"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Text makes a tool's result from text.
func Text[T ~string](text T, err error) (*mcp.CallToolResult, error) {
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil
}

// Structured makes a tool's result with structured content and a text copy of
// it. A value that is not an object is sent as {"result": value}, since older
// clients take nothing else. A nil interface gives an empty result.
func Structured[T any](out T, err error) (*mcp.CallToolResult, error) {
	return Merge(nil, out, err)
}

// StructuredPointer is like [Structured], and sends nil as the zero value.
func StructuredPointer[T any](out *T, err error) (*mcp.CallToolResult, error) {
	return MergePointer(nil, out, err)
}

// Merge is like [Structured] for the SDK's typed shape, in which the handler
// may supply the rest of the result.
func Merge[T any](base *mcp.CallToolResult, out T, err error) (*mcp.CallToolResult, error) {
	if any(out) == nil {
		return base, err
	}
	return MergePointer(base, &out, err)
}

// MergePointer is like [Merge], and sends nil as the zero value.
func MergePointer[T any](base *mcp.CallToolResult, out *T, err error) (*mcp.CallToolResult, error) {
	// A request for input has no content, and an error has none that fits the schema.
	if err != nil || base != nil && (base.InputRequests != nil || base.IsError) {
		return base, err
	}
	if out == nil {
		out = new(T)
	}
	return structured(base, out)
}

func structured(base *mcp.CallToolResult, out any) (*mcp.CallToolResult, error) {
	object, err := marshal(out)
	if err != nil {
		return nil, err
	}
	if object[0] != '{' {
		object = slices.Concat([]byte(`{"result":`), object, []byte("}"))
	}
	var result mcp.CallToolResult
	if base != nil {
		result = *base
	}
	result.StructuredContent = json.RawMessage(object)
	if result.Content == nil {
		result.Content = []mcp.Content{&mcp.TextContent{Text: string(object)}}
	}
	return &result, nil
}

// fitSchema is encoding/json's behaviour, less what would break the generated
// schema: null for an empty slice or map, and marshalers that are skipped on
// values without an address.
var fitSchema = jsonv2.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	jsontext.EscapeForHTML(false),
	jsonv2.FormatNilSliceAsNull(false),
	jsonv2.FormatNilMapAsNull(false),
	jsonv1.CallMethodsWithLegacySemantics(false),
	jsonv2.WithMarshalers(jsonv2.MarshalToFunc(marshalNumber)),
)

// marshalNumber does for a json.Number what only its own package knows to do.
func marshalNumber(enc *jsontext.Encoder, n json.Number) error {
	text, err := json.Marshal(n)
	if err != nil {
		return err
	}
	if quoted, _ := jsonv2.GetOption(enc.Options(), jsonv2.StringifyNumbers); quoted {
		return enc.WriteToken(jsontext.String(string(text)))
	}
	return enc.WriteValue(text)
}

func marshal(out any) ([]byte, error) {
	encoded, err := jsonv2.Marshal(out, fitSchema)
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return encoded, nil
}

// Prompt makes a prompt's result: one message from the user.
func Prompt[T ~string](text T, err error) (*mcp.GetPromptResult, error) {
	if err != nil {
		return nil, err
	}
	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: string(text)}}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{message}}, nil
}

// TextResource makes a resource's contents from text.
func TextResource[T ~string](text T, err error) (*mcp.ReadResourceResult, error) {
	return contents(mcp.ResourceContents{Text: string(text)}, err)
}

// BlobResource makes a resource's contents from bytes.
func BlobResource[T ~[]byte](blob T, err error) (*mcp.ReadResourceResult, error) {
	return contents(mcp.ResourceContents{Blob: blob}, err)
}

// JSONResource makes a resource's contents from a value, as JSON text.
func JSONResource[T any](out T, err error) (*mcp.ReadResourceResult, error) {
	if err != nil {
		return nil, err
	}
	encoded, err := marshal(&out)
	return TextResource(string(encoded), err)
}

func contents(c mcp.ResourceContents, err error) (*mcp.ReadResourceResult, error) {
	if err != nil {
		return nil, err
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{&c}}, nil
}

// maxCompletions is the most values that the protocol allows in one result.
const maxCompletions = 100

// Completions makes a completion's result from all the matching values.
func Completions(values []string, err error) (*mcp.CompleteResult, error) {
	if err != nil {
		return nil, err
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values:  values[:min(len(values), maxCompletions)],
		Total:   len(values),
		HasMore: len(values) > maxCompletions,
	}}, nil
}
