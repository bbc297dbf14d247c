package suite

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/bench/internal/wire"
)

// A payload is a way to make the arguments of import_records long.
type payload struct {
	field       string
	open, close string
	separator   string
	// element returns a part of the field's value, and what it adds to the handler's answer.
	element func(i int) (encoded string, counts int)
	// invalid is an element that the schema refuses, however late it comes.
	invalid string
}

var payloads = []payload{
	{
		field: "rows", open: "[", close: "]", separator: ",",
		element: func(i int) (string, int) {
			return fmt.Sprintf(`{"title":"crate %d","count":%d,"state":"open"}`, i, i%1000), 1
		},
		invalid: `{"title":"crate","count":-1,"state":"open"}`,
	},
	{
		field: "numbers", open: "[", close: "]", separator: ",",
		element: func(i int) (string, int) { return strconv.Itoa(i * 7919 % 100_000), 1 },
		invalid: "1.5",
	},
	{
		field: "text", open: `"`, close: `"`,
		// Prose has the odd escape and letter outside ASCII.
		element: func(int) (string, int) {
			const line = "Nine crates left the café by the north gate at dawn.\n"
			return strings.Trim(strconv.Quote(line), `"`), len(line)
		},
		invalid: strings.Repeat("x", 2_000_001),
	},
}

// arguments returns about size bytes of valid arguments, the handler's answer
// to them, and the same with an invalid element at the end.
func (p payload) arguments(size int) (valid, answer, invalid string) {
	head, tail := `{"project":"harbor","`+p.field+`":`+p.open, p.close+"}"
	var elements []string
	length, total := len(head)+len(tail), 0
	for {
		element, counts := p.element(len(elements))
		if length += len(element) + len(p.separator); length > size && len(elements) > 0 {
			break
		}
		elements, total = append(elements, element), total+counts
	}
	start := head + strings.Join(elements, p.separator)
	return start + tail, strconv.Itoa(total), start + p.separator + p.invalid + tail
}

// Decode times the way from raw arguments to a typed handler's result. Both
// sides are entered at the same place, the SDK server's method handler, with
// the same schema and no transport.
func (s *Suite[D]) Decode(b *testing.B) {
	if !s.typical() {
		return
	}
	for _, p := range payloads {
		for _, size := range []int{100, 10_000, 1_000_000} {
			s.compare(b, fmt.Sprintf("/payload=%s/bytes=%d", p.field, size), []string{invgen, sdk}, func(b *testing.B, impl string) {
				call := enter(b, s.server(b, impl), "import_records")
				valid, answer, invalid := p.arguments(size)
				if !call([]byte(invalid)).IsError {
					b.Fatal("the server accepted an invalid element")
				}
				arguments := []byte(valid)
				b.SetBytes(int64(len(arguments)))
				for b.Loop() {
					if got := call(arguments).Content[0].(*mcp.TextContent).Text; got != answer {
						b.Fatalf("got %.300s, want %s", got, answer)
					}
				}
			})
		}
	}
}

// enter returns a function that calls a tool from inside a server. The SDK
// exports no way there, so a middleware catches one real call on its way in.
func enter(b *testing.B, server *mcp.Server, tool string) func(arguments []byte) *mcp.CallToolResult {
	var (
		handler mcp.MethodHandler
		request *mcp.CallToolRequest
	)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		handler = next
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if call, ok := req.(*mcp.CallToolRequest); ok {
				request = call
			}
			return next(ctx, method, req)
		}
	})
	_, err := pipe(b, server, wire.Current).prepare(b, callTool(tool, "{}"))()
	check(b, err)

	ctx := b.Context()
	return func(arguments []byte) *mcp.CallToolResult {
		request.Params.Arguments = arguments
		result, err := handler(ctx, "tools/call", request)
		check(b, err)
		return result.(*mcp.CallToolResult)
	}
}
