package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The limits of [Parse].
const (
	MaxBytes = 256 << 20
	MaxDepth = 512 // of nested JSON objects and arrays
)

// ErrTooLarge is the error for more than [MaxBytes].
var ErrTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)

// Parse reads a contract file, or a saved tools/list reply: the JSON-RPC
// message, its result, or the array of tools. The text is UTF-8, with or
// without a byte-order mark. An error names the cause but not the file.
func Parse(data []byte) (*Contract, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := checkJSON(data); err != nil {
		return nil, explain(data, err)
	}
	switch jsontext.Value(data).Kind() {
	case '[':
		return parseTools(data, "")
	case '{':
		var top map[string]jsontext.Value
		if err := decode("", data, &top); err != nil {
			return nil, err
		}
		if top["generatedBy"] != nil || top["formatVersion"] != nil {
			return parseFile(data)
		}
		return parseReply(top)
	case '"':
		return nil, errors.New("the file holds one JSON string; if that is a quoted reply, unquote it, as jq -r does")
	default:
		return nil, errors.New("the file holds a lone JSON literal, not a contract or a tools/list reply")
	}
}

// checkJSON reports whether data is one JSON value within the limits.
func checkJSON(data []byte) error {
	if len(data) > MaxBytes {
		return ErrTooLarge
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data))
	for {
		_, err := dec.ReadToken()
		if err != nil {
			return syntaxError(data, err)
		}
		if dec.StackDepth() > MaxDepth {
			return fmt.Errorf("line %d: the JSON is nested deeper than the limit of %d", lineAt(data, dec.InputOffset()), MaxDepth)
		}
		if dec.StackDepth() == 0 {
			break
		}
	}
	if rest := bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return fmt.Errorf("line %d: there is more after the first JSON value; keep only the tools/list reply", lineAt(data, int64(len(data)-len(rest))))
	}
	return nil
}

func syntaxError(data []byte, err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("the file is empty")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("line %d: the JSON ends too early; the file is truncated", lineAt(data, int64(len(data))))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: invalid JSON: %w", lineAt(data, syntax.ByteOffset), syntax.Err)
	}
	return err
}

func lineAt(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// mistakes are the things that get saved in place of JSON, each by a line that gives it away.
var mistakes = []struct {
	sign  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`\A(?s:.){0,3}\x00`), "the file is UTF-16 or binary; save it as UTF-8"},
	{regexp.MustCompile(`(?m)^<{7}`), "the file has merge-conflict markers; generate it again, or resolve the conflict"},
	{regexp.MustCompile(`\A\s*(HTTP/\d|Content-Length:)`), "the file starts with HTTP headers; save only the body"},
	{regexp.MustCompile(`(?m)^data:`), `the file is an event stream; save only the JSON that follows "data:"`},
	{regexp.MustCompile(`\A\s*<`), "the file is HTML or XML, perhaps an error page, and not JSON"},
	{regexp.MustCompile("\\A\\s*```"), "the file starts with a Markdown fence; save only the JSON inside it"},
}

// explain replaces a syntax error with its cause, where that can be told.
func explain(data []byte, err error) error {
	if len(data) > MaxBytes {
		return err
	}
	for _, mistake := range mistakes {
		if at := mistake.sign.FindIndex(data); at != nil {
			return fmt.Errorf("line %d: %s", lineAt(data, int64(at[0])), mistake.cause)
		}
	}
	if !utf8.Valid(data) {
		return fmt.Errorf("the file is not UTF-8 text: %w", err)
	}
	return err
}

// compactValues makes raw JSON independent of how the file was laid out.
var compactValues = json.WithUnmarshalers(json.UnmarshalFunc(func(data []byte, value *jsontext.Value) error {
	*value = bytes.Clone(data)
	return value.Format()
}))

// decode reads the part of the file that lies at a JSON pointer. Its errors
// speak of the JSON and not of Go types.
func decode(at jsontext.Pointer, data []byte, into any, options ...json.Options) error {
	err := json.Unmarshal(data, into, append(options, compactValues)...)
	semantic, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("%q is not a member that this format has", at+semantic.JSONPointer)
	default:
		return fmt.Errorf("%q holds the wrong type of value", at+semantic.JSONPointer)
	}
}
