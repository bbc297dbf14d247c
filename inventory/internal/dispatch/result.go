package dispatch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var replacement = []byte(string(utf8.RuneError))

// seal returns a handler's result, or a copy of it, that is proved safe to encode.
//
// The SDK encodes where nothing recovers, and it writes to results, which
// handlers may share.
func (r *Request) seal(original mcp.Result) (mcp.Result, error) {
	if size, sendable := r.sendsAsItIs(original); sendable {
		return original, r.checkSize(size)
	}
	var (
		result     mcp.Result
		hasContent bool
	)
	switch original := original.(type) {
	case *mcp.CallToolResult:
		called, err := sealCall(original)
		if err != nil {
			return nil, err
		}
		result, hasContent = called, len(called.Content) > 0 || called.StructuredContent != nil
	case *mcp.GetPromptResult: // already a copy, as the rest are
		result, hasContent = original, len(original.Messages) > 0
	case *mcp.ReadResourceResult:
		result, hasContent = original, len(original.Contents) > 0
	default:
		result = original
	}
	_, _, asks := InputWanted(result)
	if asks && hasContent {
		return nil, errors.New("the result has content, and also asks for input")
	}

	size, plain := PlainSize(result)
	if !plain {
		result.SetMeta(maps.Clone(result.GetMeta()))
		encoded, err := encode(result)
		if err != nil {
			return nil, err
		}
		if !utf8.Valid(encoded) {
			return nil, errors.New("the result has raw JSON that is not UTF-8")
		}
		size = len(encoded)
	}
	if asks { // a question is no result, and its tool may not have run
		return result, nil
	}
	return result, r.checkSize(size)
}

// sendsAsItIs reports whether a result needs no copy: it has only text, and the
// direct path, which writes to none, is all that gets it.
func (r *Request) sendsAsItIs(result mcp.Result) (size int, sendable bool) {
	called, isCall := result.(*mcp.CallToolResult)
	if !r.Direct || r.outer != nil || !isCall || called.StructuredContent != nil {
		return 0, false
	}
	return PlainSize(result)
}

// sealCall leaves the structured content as valid JSON on one line.
func sealCall(original *mcp.CallToolResult) (*mcp.CallToolResult, error) {
	result := *original
	if slices.Contains(result.Content, nil) {
		return nil, errors.New("the result has nil content")
	}
	if _, _, asks := InputWanted(original); result.Content == nil && !asks {
		result.Content = []mcp.Content{}
	}
	if result.StructuredContent == nil {
		return &result, nil
	}
	raw, isRaw := result.StructuredContent.(json.RawMessage)
	oneLine := bytes.IndexByte(raw, '\n') < 0 && bytes.IndexByte(raw, '\r') < 0
	if !isRaw || !oneLine || !jsontext.Value(raw).IsValid(jsontext.AllowDuplicateNames(true)) {
		encoded, err := encode(result.StructuredContent)
		if err != nil {
			return nil, err
		}
		result.StructuredContent = json.RawMessage(bytes.ToValidUTF8(encoded, replacement))
	}
	return &result, nil
}

// PlainSize returns the bytes of text in a sealed result, if it has nothing but
// text and structured content. Such a result needs no general encoder.
func PlainSize(result mcp.Result) (size int, plain bool) {
	if _, _, asks := InputWanted(result); asks || result.GetMeta() != nil {
		return 0, false
	}
	plain = true
	count := func(content mcp.Content) {
		text, ok := content.(*mcp.TextContent)
		if !ok || text == nil || len(text.Meta) > 0 || text.Annotations != nil {
			plain = false
			return
		}
		size += len(text.Text)
	}
	switch result := result.(type) {
	case *mcp.CallToolResult:
		structured, _ := result.StructuredContent.(json.RawMessage)
		size = len(structured)
		for _, content := range result.Content {
			count(content)
		}
	case *mcp.GetPromptResult:
		for _, message := range result.Messages {
			if message == nil {
				return 0, false
			}
			count(message.Content)
		}
	case *mcp.ReadResourceResult:
		for _, contents := range result.Contents {
			plain = plain && contents.Blob == nil && len(contents.Meta) == 0
			size += len(contents.Text)
		}
	default:
		return 0, false
	}
	return size, plain
}

func encode(v any) (json.RawMessage, error) {
	encoded, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return encoded, nil
}
