// Package reply turns what handlers return into the protocol's results.
// Generated code calls it. Each function takes a handler's return values as
// they are, and passes its error on. Those for tools are marked go:noinline,
// since a large catalog has thousands of calls to them to compile.
package reply

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/wire"
)

// Text makes a tool's result from text.
//
//go:noinline
func Text[T ~string](text T, err error) (*mcp.CallToolResult, error) {
	if err != nil {
		return nil, err
	}
	return withText(nil, string(text)), nil
}

// withText returns a copy of a result, or a new one, that has text if it had no content.
func withText(base *mcp.CallToolResult, text string) *mcp.CallToolResult {
	// The three parts are made in one allocation.
	made := new(struct {
		result  mcp.CallToolResult
		content [1]mcp.Content
		text    mcp.TextContent
	})
	if base != nil {
		made.result = *base
	}
	if made.result.Content == nil {
		made.text.Text = text
		made.content[0] = &made.text
		made.result.Content = made.content[:]
	}
	return &made.result
}

// Structured makes a tool's result with structured content and a text copy of
// it. A value that is not an object is sent as {"result": value}, since older
// clients take nothing else. A nil interface gives an empty result, and one that
// holds a tool's result gives that.
//
//go:noinline
func Structured(out any, err error) (*mcp.CallToolResult, error) { return Merge(nil, out, err) }

// StructuredPointer is like [Structured], and sends nil as the zero value.
//
//go:noinline
func StructuredPointer[T any](out *T, err error) (*mcp.CallToolResult, error) {
	return MergePointer(nil, out, err)
}

// Merge is like [Structured] for the SDK's typed shape, in which the handler
// may supply the rest of the result.
//
//go:noinline
func Merge(base *mcp.CallToolResult, out any, err error) (*mcp.CallToolResult, error) {
	return merge(base, out, err, structured)
}

// MergePointer is like [Merge], and sends nil as the zero value.
//
//go:noinline
func MergePointer[T any](base *mcp.CallToolResult, out *T, err error) (*mcp.CallToolResult, error) {
	return Merge(base, OrZero(out), err)
}

// JSONText is like [Structured], but sends the value as JSON text alone, and as it is.
// A value whose JSON is a string, such as a *string, is sent as that string, without quotes.
//
//go:noinline
func JSONText(out any, err error) (*mcp.CallToolResult, error) { return MergeText(nil, out, err) }

// MergeText is like [JSONText] for the SDK's typed shape. The value follows any content that the handler supplies.
//
//go:noinline
func MergeText(base *mcp.CallToolResult, out any, err error) (*mcp.CallToolResult, error) {
	return merge(base, out, err, plain)
}

// An adder returns a copy of a result, or a new one, with a value in it.
type adder func(base *mcp.CallToolResult, value string) *mcp.CallToolResult

func merge(base *mcp.CallToolResult, out any, err error, add adder) (*mcp.CallToolResult, error) {
	if err != nil || out == nil || takesNoValue(base) {
		return base, err
	}
	switch result := out.(type) {
	case *mcp.CallToolResult:
		return cmp.Or(result, base), nil
	case mcp.CallToolResult:
		return &result, nil
	}
	value, err := marshal(out)
	if err != nil {
		return nil, err
	}
	if isForeignResult(out, value) {
		return convert(value)
	}
	return add(base, value), nil
}

// takesNoValue reports whether a result asks for another round, which has no
// content, or is an error, which has none that fits the schema.
func takesNoValue(result *mcp.CallToolResult) bool {
	if result == nil {
		return false
	}
	return result.InputRequests != nil || result.RequestState != "" || result.IsError
}

// isForeignResult reports whether a value is another library's result. invgen
// refuses a handler that declares one, but cannot see into an interface.
func isForeignResult(out any, value string) bool {
	return value[0] == '{' && strings.HasSuffix(fmt.Sprintf("%T", out), ".CallToolResult") && strings.Contains(value, `"content":`)
}

func convert(foreign string) (*mcp.CallToolResult, error) {
	result := new(mcp.CallToolResult)
	if err := json.Unmarshal([]byte(foreign), result); err != nil {
		return nil, fmt.Errorf("reading another library's result: %w", err)
	}
	return result, nil
}

func structured(base *mcp.CallToolResult, value string) *mcp.CallToolResult {
	if value[0] != '{' {
		value = `{"result":` + value + "}"
	}
	result := withText(base, value)
	result.StructuredContent = wire.Encoded(value)
	return result
}

func plain(base *mcp.CallToolResult, value string) *mcp.CallToolResult {
	if value[0] == '"' {
		unquoted, _ := jsontext.AppendUnquote(nil, value) // it has just been encoded
		value = string(unquoted)
	}
	result := withText(base, value)
	if base != nil && base.Content != nil {
		result.Content = append(slices.Clip(base.Content), &mcp.TextContent{Text: value})
	}
	return result
}

// fitSchema is encoding/json's behaviour, less what would break the generated
// schema: null for an empty slice or map, and marshalers that are skipped on
// values without an address. It also mends invalid UTF-8 in a json.RawMessage.
var fitSchema = jsonv2.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	jsontext.EscapeForHTML(false),
	jsontext.PreserveRawStrings(false),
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

// encoders lends the space to encode in, so that a result's only copy is its string.
var encoders = sync.Pool{New: func() any { return new(Encoder) }}

func marshal(out any) (string, error) {
	e := encoders.Get().(*Encoder)
	defer encoders.Put(e)
	*e = Encoder{text: e.text[:0]}
	e.result(out)
	if e.err != nil {
		return "", fmt.Errorf("the handler did run, so do not repeat a change; but its result cannot be encoded: %w", e.err)
	}
	return string(e.trimmed()), nil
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

// JSONResource makes a resource's contents from a value, as JSON text. An
// interface that holds the SDK's result gives that.
//
//go:noinline
func JSONResource(out any, err error) (*mcp.ReadResourceResult, error) {
	if err != nil {
		return nil, err
	}
	switch result := out.(type) {
	case *mcp.ReadResourceResult:
		return result, nil
	case mcp.ReadResourceResult:
		return &result, nil
	}
	return TextResource(marshal(out))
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
