package inventory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
)

func TestExtraToolsObeyTheRules(t *testing.T) {
	proxied := extra("proxied", inventory.Write, sayArguments)
	proxied.Scopes = [][]string{{"notes:write"}}
	proxied.Tool = &mcp.Tool{
		Name:        "proxied",
		Description: "Forwards.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, Title: "Proxied"},
		InputSchema: json.RawMessage(`{"type": "object", "properties": {"n": {"type": "integer", "maximum": 9007199254740993}}, "required": ["n"]}`),
	}
	with := func(config inventory.Config) *builder { return configured(config).WithExtraTools(proxied) }
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		session := open(t, w, with(inventory.Config{}), setup{Middleware: []inventory.ToolMiddleware{seen.middleware}})
		mcptest.Equal(t, "list", mcptest.ToolNames(t, session), "browse echo proxied read_note search write_note")
		mcptest.Equal(t, "hints", encoded(mcptest.Must(session.ListTools(t.Context(), nil)).Tools[2].Annotations),
			`{"destructiveHint":false,"idempotentHint":false,"openWorldHint":true,"readOnlyHint":false,"title":"Proxied"}`)
		mcptest.Equal(t, "a call", mcptest.Call(t, session, "proxied", `{"n":9007199254740993}`), `{"n":9007199254740993}`)
		mcptest.Contains(t, "bad arguments", mcptest.Call(t, session, "proxied", `{}`), "error: invalid arguments")
		mcptest.Equal(t, "a generated tool after it", mcptest.Call(t, session, "write_note", ""), "written")
		mcptest.Equal(t, "middleware", seen.take(), "middleware proxied; middleware proxied; middleware write_note")

		for _, config := range []inventory.Config{{ReadOnly: true}, {ExcludeTools: []string{"Proxied"}}, {Toolsets: []string{"admin"}}} {
			mcptest.Equal(t, fmt.Sprint(config), mcptest.Call(t, open(t, w, with(config), setup{}), "proxied", `{"n":1}`), `refused: unknown tool "proxied"`)
		}
		reader := open(t, w, with(inventory.Config{}), setup{Grant: &inventory.Grant{Scopes: []string{"notes:read"}}})
		mcptest.Contains(t, "too few scopes", mcptest.Call(t, reader, "proxied", `{"n":1}`), "needs scopes that the token lacks: notes:write")
	})

	inv := mcptest.Must(with(inventory.Config{Tools: []string{"proxied"}, ReadOnly: true}).Build())
	mcptest.Contains(t, "explanation", fmt.Sprint(mcptest.Must(inv.Explain(t.Context(), "proxied"))), "is hidden: read-only mode is on")
}

func TestBuildChecksExtraTools(t *testing.T) {
	for want, spoil := range map[string]func(*inventory.ExtraTool){
		"has no Tool":                           func(e *inventory.ExtraTool) { e.Tool = nil },
		"the name is not valid":                 func(e *inventory.ExtraTool) { e.Tool.Name = "a b" },
		`"Echo": another tool`:                  func(e *inventory.ExtraTool) { e.Tool.Name = "Echo" },
		`"say": another tool or an alias`:       func(e *inventory.ExtraTool) { e.Tool.Name = "say" },
		`"OTHER": another tool`:                 func(e *inventory.ExtraTool) { e.Tool.Name = "OTHER" },
		"say whether it is read":                func(e *inventory.ExtraTool) { e.Access = "" },
		"it names no toolset":                   func(e *inventory.ExtraTool) { e.Toolsets = nil },
		`toolset "note"; did you mean "notes"?`: func(e *inventory.ExtraTool) { e.Toolsets = []string{"note"} },
		"its Scopes are nil":                    func(e *inventory.ExtraTool) { e.Scopes = nil },
		`unknown scope "Admin"`:                 func(e *inventory.ExtraTool) { e.Scopes = [][]string{{"Admin"}} },
		"a group of its scopes is empty":        func(e *inventory.ExtraTool) { e.Scopes = [][]string{{}} },
		"it has no Handler":                     func(e *inventory.ExtraTool) { e.Handler = nil },
		`it must have "type": "object"`:         func(e *inventory.ExtraTool) { e.Tool.InputSchema = nil },
		"its input schema": func(e *inventory.ExtraTool) {
			e.Tool.InputSchema = json.RawMessage(`{"type":"object","$ref":"#/nope"}`)
		},
	} {
		spoilt := extra("one", inventory.Read, sayArguments)
		spoil(&spoilt)
		_, err := generated.NewBuilder().WithExtraTools(extra("other", inventory.Read, sayArguments), spoilt).Build()
		mcptest.Contains(t, "error", fmt.Sprint(err), want)
	}
}

func TestAHandmadeCatalogIsGuardedToo(t *testing.T) {
	c := &inventory.Catalog{Tools: []inventory.Tool{{Item: inventory.Item{Name: "drop", Access: inventory.Write, Scopes: [][]string{{"admin"}}}}}}
	_, err := inventory.BuilderFunc[struct{}](c, nil)().Build()
	mcptest.Equal(t, "an undeclared scope", fmt.Sprint(err), `tool "drop": unknown scope "admin"`)

	c.Scopes = []inventory.Scope{{Name: "admin"}}
	for scope, want := range map[string]string{"other": "", "admin": "drop"} {
		inv := mcptest.Must(inventory.BuilderFunc[struct{}](c, nil)().WithTokenScopes([]string{scope}).Build())
		mcptest.Equal(t, scope, names(mcptest.Must(inv.AvailableTools(t.Context()))), want)
	}
}

var cluster = inventory.Parameter{Name: "cluster", Schema: `{"type": "string", "enum": ["east", "west"]}`, Required: true}

func TestParameters(t *testing.T) {
	retries := inventory.Parameter{Name: "retries", Schema: `{"type":"integer","default":2}`, On: func(tool *inventory.Tool) bool { return tool.Name == "where" }}
	where := extra("where", inventory.Read, func(ctx context.Context, _ *inventory.Call) (*mcp.CallToolResult, error) {
		call := inventory.CallFrom(ctx)
		return text("%s %s %s", call.Parameter("cluster"), call.Parameter("retries"), call.Arguments), nil
	})
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session := open(t, w, generated.NewBuilder().WithExtraTools(where).WithParameter(cluster).WithParameter(retries), setup{})
		mcptest.Equal(t, "a schema", encoded(mcptest.Must(session.ListTools(t.Context(), nil)).Tools[1].InputSchema),
			`{"additionalProperties":false,"properties":{"cluster":{"enum":["east","west"],"type":"string"},"text":{"type":"string"}},"required":["text","cluster"],"type":"object"}`)
		for _, c := range [][3]string{
			{"echo", `{"cluster":"east","text":"hi"}`, "hi"},
			{"browse", `{"cluster":"east"}`, "browsed"},
			{"echo", `"{\"cluster\":\"east\",\"text\":\"hi\"}"`, "hi"},
			{"where", `{"a":1.0,"cluster":"west","b":[]}`, `"west" 2 {"a":1.0,"b":[]}`},
			{"where", `{"cluster":"west","retries":"7"}`, `"west" 7 {}`},
			{"echo", `{"clustr":"east"}`, "error: invalid arguments:\n- clustr: is not a known name; did you mean \"cluster\"?\n- text: is required\n- cluster: is required"},
			{"echo", `{"cluster":"east","cluster":"west","text":""}`, "error: invalid arguments:\n- cluster: is given more than once"},
		} {
			mcptest.Equal(t, c[1], mcptest.Call(t, session, c[0], c[1]), c[2])
		}
		mcptest.Contains(t, "a bad value", mcptest.Call(t, session, "browse", `{"cluster":"north"}`), `- cluster: must be one of "east", "west"`)
		mcptest.Contains(t, "no object", mcptest.Call(t, session, "browse", `[]`), "must be an object")
		deep := `{"cluster":"east","a":` + strings.Repeat("[", 1<<18) + strings.Repeat("]", 1<<18) + `}`
		mcptest.Contains(t, "deep nesting, as text", mcptest.Call(t, session, "where", strconv.Quote(deep)), "must be an object")
	})
}

func TestBuildChecksParameters(t *testing.T) {
	for want, parameter := range map[string]inventory.Parameter{
		"is taken by confirm, echo": {Name: "text", Schema: `{}`},
		"is taken by behave":        cluster,
		"the name is not valid":     {Name: "a[b]", Schema: `{}`},
		"must be a JSON object":     {Name: "a"},
		`parameter "b": its schema`: {Name: "b", Schema: `{"type":`},
	} {
		_, err := generated.NewBuilder().WithParameter(cluster).WithParameter(parameter).Build()
		mcptest.Contains(t, "error", fmt.Sprint(err), want)
	}
}

func TestWithoutOutputSchemas(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session := open(t, w, configured(inventory.Config{Tools: []string{"read_note"}, NoOutputSchemas: true}), setup{})
		mcptest.Equal(t, "the schema", encoded(mcptest.Must(session.ListTools(t.Context(), nil)).Tools[0].OutputSchema), "null")
		result := mcptest.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "read_note"}))
		mcptest.Equal(t, "the result", fmt.Sprint(result.StructuredContent), "map[text:<a note>]")
	})
}
