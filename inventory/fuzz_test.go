package inventory_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"maps"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
)

// toolCaller returns a function that hands the dispatcher any bytes as a tool's arguments, which no transport would.
func toolCaller(b *builder, name string) func(arguments, state string) (*mcp.CallToolResult, error) {
	d := mcptest.Must(inventory.NewDispatcher(mcptest.Must(b.Build()), deps(), inventory.DispatcherOptions{}))
	return func(arguments, state string) (*mcp.CallToolResult, error) {
		r := &inventory.Request{Selection: d.Selection(), Method: "tools/call", Name: name, Arguments: json.RawMessage(arguments), RequestState: state}
		r.Client = inventory.Client{Protocol: mcptest.NewProtocol, FormElicitation: true}
		answer, err := r.Serve(context.Background())
		if r.Status == inventory.StatusPanic {
			panic("the dispatcher has panicked")
		}
		result, _ := answer.(*mcp.CallToolResult)
		return result, err
	}
}

// membersOf returns the members of an object in which no name repeats, or nil.
func membersOf(text []byte) (members map[string]json.RawMessage) {
	if jsontext.Value(text).IsValid() {
		_ = json.Unmarshal(text, &members) // any other value has none
	}
	return members
}

// FuzzParameters holds that a parameter and the other arguments are together what was sent.
func FuzzParameters(f *testing.F) {
	f.Add(`{"a":1.0, "p":"x","b":[{"p":2}]}`)
	f.Add(`{"\u0070":"x","p":"y"}`)
	f.Add(`"{\"p\":\"x\"}"`)
	var got map[string]json.RawMessage
	keep := extra("keep", inventory.Read, func(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		if got = membersOf(call.Arguments); got["p"] != nil {
			panic("the parameter is still among the arguments")
		}
		got["p"] = call.Parameter("p")
		return text("kept"), nil
	})
	call := toolCaller(generated.NewBuilder().WithExtraTools(keep).WithParameter(inventory.Parameter{Name: "p", Schema: `{}`, Required: true}), "keep")
	f.Fuzz(func(t *testing.T, arguments string) {
		result, err := call(arguments, "")
		sent := membersOf([]byte(arguments))
		if err != nil || result.IsError || sent == nil {
			return
		}
		maps.DeleteFunc(sent, func(name string, value json.RawMessage) bool { return got[name] == nil && string(value) == "null" })
		same := func(a, b json.RawMessage) bool {
			x, y := jsontext.Value(a).Clone(), jsontext.Value(b).Clone()
			return x.Canonicalize() == nil && y.Canonicalize() == nil && bytes.Equal(x, y)
		}
		if !maps.EqualFunc(sent, got, same) {
			t.Errorf("the handler got %s", got)
		}
	})
}

// FuzzConfirmation holds that no argument can pose as another line of the question, or hide in it.
func FuzzConfirmation(f *testing.F) {
	f.Add(`{"note":"a\nTool: other","price":0}`)
	f.Add("{\"a\u2028b\" :\n[1,\r\n\"\u202e\"]}")
	call := toolCaller(generated.NewBuilder().WithConfirmation(inventory.Write).WithExtraTools(extra("order", inventory.Write, sayArguments)), "order")
	f.Fuzz(func(t *testing.T, arguments string) {
		result, err := call(arguments, "")
		if err != nil || result.IsError {
			return
		}
		if len(result.InputRequests) != 1 {
			t.Fatalf("the call ran without a question: %s", encoded(result))
		}
		for _, question := range result.InputRequests {
			_, shown, _ := strings.Cut(question.(*mcp.ElicitParams).Message, "Tool: order")
			if strings.ContainsFunc(shown, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) }) {
				t.Errorf("the question has what cannot be seen: %q", shown)
			}
			if sent := membersOf([]byte(arguments)); sent != nil && strings.Count(shown, "\n") != len(sent) {
				t.Errorf("the question does not have a line for each of %d arguments: %q", len(sent), shown)
			}
		}
	})
}

// FuzzRequestState holds that a handler gets no state but the one that it gave out.
func FuzzRequestState(f *testing.F) {
	remember := extra("remember", inventory.Read, func(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		if call.RequestState == "" {
			return &mcp.CallToolResult{RequestState: "price=10"}, nil
		}
		return text("got %s", call.RequestState), nil
	})
	call := toolCaller(generated.NewBuilder().WithExtraTools(remember), "remember")
	f.Add(0, 0, "")
	f.Add(9, 1, "f")
	f.Add(0, len("invgen.2."), "")
	f.Add(1000, 0, ".more")
	f.Fuzz(func(t *testing.T, at, cut int, put string) {
		signed := mcptest.Must(call("{}", "")).RequestState
		at = min(max(at, 0), len(signed))
		cut = min(max(cut, 0), len(signed)-at)
		state := signed[:at] + put + signed[at+cut:]
		result, err := call("{}", state)
		if isTaken := err == nil && len(result.Content) > 0; isTaken != (state == signed) {
			t.Errorf("the state %q gives %s, %v", state, encoded(result), err)
		}
	})
}

// FuzzConfig holds that no further flag or variable undoes a restriction.
func FuzzConfig(f *testing.F) {
	f.Add("toolsets", "all, notes:read", "APP_READ_ONLY", "false")
	f.Add("max-access", "destructive", "APP_EXCLUDE_TOOLS", ",")
	f.Add("confine", "owner=a,b;", "APP_TOOLS", "Echo write_note")
	f.Fuzz(func(t *testing.T, name, value, variable, text string) {
		var config inventory.Config
		flags := flag.NewFlagSet("app", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		config.BindFlags(flags)
		getenv := func(asked string) string { return map[string]string{variable: text}[asked] }
		if flags.Parse([]string{"--read-only", "--exclude-tools=echo", "--" + name + "=" + value}) != nil || config.LoadEnv("APP", getenv) != nil {
			return
		}
		inv, err := configured(config).Build()
		if err != nil {
			return
		}
		for _, tool := range mcptest.Must(inv.AvailableTools(t.Context())) {
			if tool.Access != inventory.Read || tool.Name == "echo" {
				t.Errorf("%s is offered", tool.Name)
			}
		}
	})
}
