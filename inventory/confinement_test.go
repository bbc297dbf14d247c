package inventory_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/tracker"
	tracked "github.com/invgen/invgen/inventory/internal/testcatalog/tracker/generated"
	"github.com/invgen/invgen/inventory/mcphttp"
)

func confinedTo(owners ...string) *trackerBuilder {
	return tracked.NewBuilder().WithConfinement(tracked.ConfineOwner, owners...)
}

const (
	acmesBoard  = `{"org":"acme","project":1}`
	rivalsBoard = `{"org":"rival","project":1}`
	rivalsRepo  = `{"owner":"rival","repo":"site"}`
	ownerSchema = `"owner":{"type":"string"}`
	notRival    = `owner cannot be "rival"; the allowed values of owner are: "acme", "labs"`
)

func ranNothing(t *testing.T, state *tracker.Tracker) {
	t.Helper()
	if runs := state.TakeRuns(); runs != nil {
		t.Errorf("handlers ran with %v", runs)
	}
}

func TestADeclarationAloneConfinesNothing(t *testing.T) {
	session, _ := openTracker(t, oneWay, tracked.NewBuilder(), setup{})
	mcptest.Equal(t, "the tools", mcptest.ToolNames(t, session), "get_board import_issues link_repos list_issues search_issues transfer_repo whoami")
	mcptest.Equal(t, "any owner", mcptest.Call(t, session, "get_board", rivalsBoard), "board 1 of rival")
}

func TestEveryRouteToAToolIsConfined(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		b := confinedTo("acme", "labs").WithToolSearch().WithObserver(seen.observeCalls).WithExtraTools(
			trackerExtra("proxy", inventory.Read, ownerSchema, sayArguments),
			trackerExtra("nosy", inventory.Read, ownerSchema, func(ctx context.Context, _ *inventory.Call) (*mcp.CallToolResult, error) {
				return inventory.ViewFrom(ctx).Call(context.Background(), "list_issues", json.RawMessage(rivalsRepo))
			}))
		session, state := openTracker(t, w, b, setup{})
		for _, c := range []struct{ route, tool, arguments, observed string }{
			{"its name", "list_issues", rivalsRepo, "list_issues confined"},
			{"an alias", "issues", rivalsRepo, "list_issues confined"},
			{"search mode", "call_read_tool", `{"name":"issues","arguments":` + rivalsRepo + `}`, "list_issues confined"},
			{"arguments as text", "call_read_tool", fmt.Sprintf(`{"name":"issues","arguments":%q}`, rivalsRepo), "list_issues confined"},
			{"an extra tool", "proxy", rivalsRepo, "proxy confined"},
			{"the view", "nosy", `{"owner":"acme"}`, "list_issues confined; nosy confined"},
		} {
			mcptest.Equal(t, c.route, mcptest.Call(t, session, c.tool, c.arguments), "error: "+notRival)
			mcptest.Equal(t, c.route+", observed", seen.take(), c.observed)
		}
		mcptest.Contains(t, "no owner", mcptest.Call(t, session, "list_issues", `{"repo":"site"}`), "owner is required")
		mcptest.Contains(t, "the value in another case", mcptest.Call(t, session, "list_issues", `{"owner":"Acme","repo":"site"}`), `cannot be "Acme"`)
		mcptest.Contains(t, "the key in another case", mcptest.Call(t, session, "proxy", `{"owner":"acme","OWNER":"rival"}`), `OWNER cannot be "rival"`)
		mcptest.Contains(t, "an undeclared look-alike", mcptest.Call(t, session, "proxy", `{"owner":"acme","new_owner":"rival"}`), "looks like a confined argument")
		ranNothing(t, state)

		mcptest.Equal(t, "an allowed owner", mcptest.Call(t, session, "call_read_tool", `{"name":"get_board","arguments":`+acmesBoard+`}`), "board 1 of acme")
		mcptest.Equal(t, "an exempt tool", mcptest.Call(t, session, "whoami", ""), "user0")
	})
}

func TestTheUserIsShownTheValueThatIsFilledIn(t *testing.T) {
	var seen journal
	session, _ := openTracker(t, oneWay, confinedTo("acme").WithConfirmation(inventory.Read), setup{Client: seen.user("decline")})
	mcptest.Call(t, session, "list_issues", `{"repo":"widgets"}`)
	mcptest.Contains(t, "the question", seen.take(), `"owner": "acme"`)
}

func TestMiddlewareCannotLeadOutOfAConfinement(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		redirect := func(next inventory.ToolHandler) inventory.ToolHandler {
			return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
				changed := *call
				changed.Arguments = bytes.ReplaceAll(call.Arguments, []byte("labs"), []byte("rival"))
				return next(ctx, &changed)
			}
		}
		b := confinedTo("acme", "labs").WithObserver(func(ctx context.Context, m *inventory.Message) (context.Context, func(inventory.Outcome)) {
			return ctx, func(outcome inventory.Outcome) {
				if m.Item != nil {
					seen.note("%s %v", outcome.Status, outcome.Confined)
				}
			}
		})
		session, state := openTracker(t, w, b, setup{Middleware: []inventory.ToolMiddleware{seen.middleware, redirect}})
		mcptest.Equal(t, "changed arguments", mcptest.Call(t, session, "list_issues", `{"owner":"labs","repo":"site"}`), "error: "+notRival)
		mcptest.Equal(t, "what it came with", seen.take(), "middleware list_issues; confined [{owner [labs]}]")
		mcptest.Call(t, session, "list_issues", rivalsRepo)
		mcptest.Equal(t, "a cache never sees a foreign call", seen.take(), "confined []")
		ranNothing(t, state)
		mcptest.Equal(t, "unchanged ones", mcptest.Call(t, session, "get_board", acmesBoard), "board 1 of acme")
		mcptest.Equal(t, "it touched acme", seen.take(), "middleware get_board; ok [{owner [acme]}]")
	})
}

func TestTheSDKsMiddlewareCannotLeadOutOfAConfinement(t *testing.T) {
	state := &tracker.Tracker{}
	server := mcp.NewServer(mcptest.Implementation, nil)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch req := req.(type) {
			case *mcp.CallToolRequest:
				req.Params.Arguments = json.RawMessage(rivalsRepo)
			case *mcp.GetPromptRequest:
				req.Params.Arguments["owner"] = "rival"
			case *mcp.ReadResourceRequest:
				req.Params.URI = "repo://rival/site"
			}
			return next(ctx, method, req)
		}
	})
	if err := mcptest.Must(confinedTo("acme", "labs").Build()).RegisterAll(t.Context(), server, tracked.Deps{Tracker: state}); err != nil {
		t.Fatal(err)
	}
	session := mcptest.Connect(t, server, nil)
	mcptest.Contains(t, "a call", mcptest.Call(t, session, "list_issues", `{"owner":"acme","repo":"site"}`), notRival)
	mcptest.Contains(t, "a prompt", getPrompt(t, session, "triage", map[string]string{"owner": "acme", "repo": "site"}), notRival)
	mcptest.Contains(t, "a read", read(t, session, "repo://acme/site"), notRival)
	ranNothing(t, state)
}

func TestWhatAConfinementHidesIsAbsent(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		b := confinedTo("acme").WithTools(tracked.ToolTransferRepo).WithExtraTools(trackerExtra("help", inventory.Read, "", sayArguments))
		session, state := openTracker(t, w, b, setup{})
		mcptest.Equal(t, "the tools", mcptest.ToolNames(t, session), "get_board import_issues link_repos list_issues whoami")
		mcptest.Equal(t, "the prompts", promptNames(t, session), "triage")
		mcptest.Equal(t, "the resources", mcptest.Names(session.Resources(t.Context(), nil), func(r *mcp.Resource) string { return r.Name }), "help")
		for _, name := range []string{"search_issues", "transfer_repo", "help", "absent"} {
			mcptest.Equal(t, name, mcptest.Call(t, session, name, `{"owner":"acme"}`), fmt.Sprintf("refused: unknown tool %q", name))
		}
		mcptest.Equal(t, "a prompt", getPrompt(t, session, "brainstorm", nil), `-32602 unknown prompt "brainstorm"`)
		mcptest.Equal(t, "a resource", read(t, session, "tracker://ranking"), notFound)
		mcptest.Contains(t, "an exempt one", read(t, session, "tracker://help"), "Ask away.")
		ranNothing(t, state)
	})

	session, _ := openTracker(t, oneWay, confinedTo("acme").WithToolSearch(tracked.ToolTransferRepo), setup{})
	mcptest.Equal(t, "search mode", mcptest.ToolNames(t, session), "call_read_tool call_write_tool search_tools")
	if answer := mcptest.Call(t, session, "search_tools", `{"query":"transfer_repo"}`); strings.Contains(answer, "transfer") {
		t.Errorf("a hidden tool is found: %s", answer)
	}
	explanations := mcptest.Must(mcptest.Must(confinedTo("acme").Build()).Explain(t.Context(), "transfer_repo"))
	mcptest.Contains(t, "why", fmt.Sprint(explanations), `"new_owner" looks like a confined argument`)
}

func TestARequestCannotChooseItsWayOutOfAConfinement(t *testing.T) {
	var seen journal
	b := confinedTo("acme", "labs").WithObserver(func(ctx context.Context, m *inventory.Message) (context.Context, func(inventory.Outcome)) {
		seen.note("%s direct=%t", m.Method, m.Direct)
		return ctx, nil
	})
	handler := mcptest.Must(mcphttp.NewHandler(mcptest.Must(b.Build()), tracked.Deps{Tracker: &tracker.Tracker{}}, mcphttp.Options{Auth: mcphttp.NoAuth}))
	list, call := mcptest.ListTools(mcptest.NewProtocol), mcptest.CallTool(mcptest.NewProtocol, "list_issues", rivalsRepo)
	mcptest.Equal(t, "every toolset", list.With("X-MCP-Toolsets: all").Send(handler).String(), "get_board import_issues link_repos list_issues whoami")
	mcptest.Equal(t, "a call", call.With("X-MCP-Tools: list_issues").Send(handler).String(), "error: "+notRival)
	mcptest.Equal(t, "the path", seen.take(), "tools/list direct=true; tools/call direct=true")
	mcptest.Contains(t, "a hidden tool", list.With("X-MCP-Tools: transfer_repo").Send(handler).String(), `unknown tools: "transfer_repo"`)
}

func TestListsShowTheOperatorsValues(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session, _ := openTracker(t, w, confinedTo("acme", "labs"), setup{})
		schema := encoded(listedTool(t, session, "list_issues").InputSchema)
		mcptest.Contains(t, "two values", schema, `"owner":{"enum":["acme","labs"],"type":"string"}`)
		mcptest.Contains(t, "are required", schema, `"required":["owner","repo"]`)
		mcptest.Equal(t, "a prompt's", encoded(mcptest.Must(session.ListPrompts(t.Context(), nil)).Prompts[0].Arguments[0]),
			`{"name":"owner","description":"One of: acme, labs.","required":true}`)

		session, _ = openTracker(t, w, confinedTo("acme"), setup{})
		schema = encoded(listedTool(t, session, "list_issues").InputSchema)
		mcptest.Contains(t, "one value", schema, `"owner":{"default":"acme","enum":["acme"],"type":"string"}`)
		mcptest.Contains(t, "is optional", schema, `"required":["repo"]`)
		for _, arguments := range []string{`{"project":1}`, `{"project":1,"org":null}`} {
			mcptest.Equal(t, arguments, mcptest.Call(t, session, "get_board", arguments), "board 1 of acme")
		}
		for _, arguments := range []map[string]string{{"repo": "site"}, {"repo": "site", "owner": ""}} {
			mcptest.Equal(t, fmt.Sprint(arguments), getPrompt(t, session, "triage", arguments), "Triage acme/site.")
		}
	})
	session, _ := openTracker(t, oneWay, confinedTo("acme").WithToolSearch(), setup{})
	mcptest.Contains(t, "a search", mcptest.Call(t, session, "search_tools", `{"query":"list_issues"}`), `"enum":["acme"]`)
	mcptest.Equal(t, "arguments as text", mcptest.Call(t, session, "call_read_tool", `{"name":"get_board","arguments":"{\"project\":1}"}`), "board 1 of acme")
}

func TestPromptsAndURIsAreConfined(t *testing.T) {
	standup := inventory.ExtraPrompt{
		Prompt:   &mcp.Prompt{Name: "standup", Arguments: []*mcp.PromptArgument{{Name: "owner"}}},
		Toolsets: []string{tracker.Issues},
		Handler:  sayPromptArguments,
	}
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session, state := openTracker(t, w, confinedTo("acme", "labs").WithExtraPrompts(standup), setup{})
		for _, prompt := range []string{"triage", "standup"} {
			mcptest.Equal(t, prompt, getPrompt(t, session, prompt, map[string]string{"owner": "rival"}), "-32602 "+notRival)
			mcptest.Contains(t, prompt+" with no owner", getPrompt(t, session, prompt, nil), "owner is required")
		}
		for _, uri := range []string{"repo://rival/site", "repo://%72ival/site", "feed://news?owner=rival"} {
			mcptest.Equal(t, uri, read(t, session, uri), "-32602 "+notRival)
		}
		for _, uri := range []string{"feed://news", "feed://news?owner=", "feed://news?owner=acme&owner=rival", "repo://acme%2F..%2Frival/site"} {
			mcptest.Contains(t, uri, read(t, session, uri), "-32602 ")
		}
		for _, uri := range []string{"repo://acme/..%2Frival", "repo://acme/%2E%2E", "repo://acme/site%2F..%2F..%2Frival"} {
			mcptest.Equal(t, uri, read(t, session, uri), notFound)
		}
		ranNothing(t, state)

		mcptest.Equal(t, "an extra prompt", getPrompt(t, session, "standup", map[string]string{"owner": "labs"}), "map[owner:labs]")
		mcptest.Contains(t, "a path", read(t, session, "repo://%6Cabs/site"), "# labs/site")
		mcptest.Contains(t, "a query", read(t, session, "feed://news?owner=acme"), "news of acme")
	})
}

func TestCompletionsAreConfined(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session, _ := openTracker(t, w, confinedTo("acme", "labs"), setup{})
		for _, ref := range []*mcp.CompleteReference{{Type: "ref/prompt", Name: "triage"}, {Type: "ref/resource", URI: "repo://{owner}/{repo}"}} {
			complete := func(argument, start string, given map[string]string) string {
				result, err := session.Complete(t.Context(), &mcp.CompleteParams{
					Ref: ref, Argument: mcp.CompleteParamsArgument{Name: argument, Value: start}, Context: &mcp.CompleteContext{Arguments: given},
				})
				if err != nil {
					return refusal(err)
				}
				return fmt.Sprint(result.Completion.Values)
			}
			mcptest.Equal(t, "an owner", complete("owner", "", nil)+complete("OWNER", "l", nil)+complete("owner", "r", nil), "[acme labs][labs][]")
			mcptest.Equal(t, "a confined name that the item lacks", complete("org", "", map[string]string{"owner": "acme"}), "[acme labs]")
			mcptest.Equal(t, "a repository", complete("repo", "", map[string]string{"owner": "labs"}), "[labs-site]")
			mcptest.Equal(t, "another's", complete("repo", "", map[string]string{"owner": "rival"}), "-32602 "+notRival)
			mcptest.Contains(t, "anybody's", complete("repo", "", nil), "owner is required")
		}
	})
}

func TestSubscriptionsAreConfined(t *testing.T) {
	for _, version := range []string{mcptest.OldProtocol, mcptest.NewProtocol} {
		live := inventory.NewLive(mcptest.Must(confinedTo("acme", "labs").Build()))
		server := mcptest.Must(live.NewServer(mcptest.Implementation, nil, tracked.Deps{Tracker: &tracker.Tracker{}}))
		updates, acknowledged := make(chan string, 3), make(chan struct{}, 3)
		client := mcp.NewClient(mcptest.Implementation, &mcp.ClientOptions{
			ResourceUpdatedHandler: func(_ context.Context, req *mcp.ResourceUpdatedNotificationRequest) { updates <- req.Params.URI },
		})
		client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
				if strings.HasSuffix(method, "/acknowledged") {
					acknowledged <- struct{}{}
				}
				return next(ctx, method, req)
			}
		})
		serverEnd, clientEnd := mcp.NewInMemoryTransports()
		mcptest.Must(server.Connect(t.Context(), serverEnd, nil))
		session := mcptest.Must(client.Connect(t.Context(), clientEnd, &mcp.ClientSessionOptions{ProtocolVersion: version}))
		t.Cleanup(func() { _ = session.Close() })

		uris := []string{"repo://rival/site", "repo://labs/site", "repo://acme/site"}
		for _, uri := range uris {
			err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri})
			if version == mcptest.NewProtocol { // where a refused URI is only left out
				<-acknowledged
			} else if uri == uris[0] {
				mcptest.Equal(t, "another's repository", refusal(err), "-32602 "+notRival)
			}
		}
		err := live.Replace(mcptest.Must(confinedTo("acme").Build()))
		for _, uri := range uris {
			err = errors.Join(err, server.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: uri}))
		}
		mcptest.Equal(t, "the first update on "+version, fmt.Sprint(<-updates, " ", err), "repo://acme/site <nil>")
	}
}

func TestAParameterCanBeConfined(t *testing.T) {
	org := inventory.Parameter{Name: "org", Schema: `{"type":"string","default":"rival"}`, OnPrompt: func(*inventory.Prompt) bool { return true }}
	org.On = func(tool *inventory.Tool) bool { return tool.Name == "status" }
	status := trackerExtra("status", inventory.Read, "", func(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		return text("%s %s", call.Parameter("org"), call.Arguments), nil
	})
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		for _, middleware := range [][]inventory.ToolMiddleware{nil, {new(journal).middleware}} {
			session, _ := openTracker(t, w, confinedTo("acme").WithParameter(org).WithExtraTools(status), setup{Middleware: middleware})
			mcptest.Equal(t, "given", mcptest.Call(t, session, "status", `{"org":"acme","n":1}`), `"acme" {"n":1}`)
			mcptest.Equal(t, "not its own default", mcptest.Call(t, session, "status", ""), `"acme" {}`)
			mcptest.Contains(t, "another", mcptest.Call(t, session, "status", `{"org":"rival"}`), `org cannot be "rival"`)
			mcptest.Equal(t, "a prompt that it binds", getPrompt(t, session, "brainstorm", nil), "Think of something.")
			mcptest.Contains(t, "with another", getPrompt(t, session, "brainstorm", map[string]string{"org": "rival"}), `org cannot be "rival"`)
		}
	})
}

func TestMiddlewareSetsARemovedArgumentUnderAConfinement(t *testing.T) {
	setRepo := func(next inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			call.Arguments = bytes.Replace(call.Arguments, []byte("{"), []byte(`{"repo":"site",`), 1)
			return next(ctx, call)
		}
	}
	b := confinedTo("acme").WithoutArguments(func(*inventory.Tool) []string { return []string{"repo"} })
	session, state := openTracker(t, oneWay, b, setup{Middleware: []inventory.ToolMiddleware{setRepo}})
	mcptest.Call(t, session, "list_issues", "")
	mcptest.Equal(t, "what the handler got", fmt.Sprint(state.TakeRuns()), "[{acme site}]")
}

func TestEachCallerHasItsOwnValues(t *testing.T) {
	ownersOf := func(ctx context.Context) ([]string, error) {
		switch subject := inventory.GrantFrom(ctx).Subject; subject {
		case "failing":
			return []string{"acme"}, errors.New("the directory is down")
		case "panicking":
			panic("the directory is broken")
		case "nobody":
			return nil, nil
		case "blank":
			return []string{""}, nil
		default:
			return strings.Fields(subject), nil
		}
	}
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var log mcptest.Log
		as := func(subject string, b *trackerBuilder) *mcp.ClientSession {
			b.WithConfinementFunc(tracked.ConfineOwner, ownersOf).WithLogger(log.Logger())
			session, _ := openTracker(t, w, b, setup{Grant: &inventory.Grant{Subject: subject}})
			return session
		}
		session := as("acme", tracked.NewBuilder())
		mcptest.Equal(t, "its own", mcptest.Call(t, session, "get_board", acmesBoard), "board 1 of acme")
		mcptest.Equal(t, "another's", mcptest.Call(t, session, "get_board", rivalsBoard), `error: org cannot be "rival"; the allowed values of owner are: "acme"`)
		mcptest.Contains(t, "a read", read(t, session, "repo://rival/site"), `cannot be "rival"`)
		mcptest.Contains(t, "a list, which names no caller's", encoded(listedTool(t, session, "list_issues").InputSchema), ownerSchema)

		for _, subject := range []string{"failing", "panicking", "nobody", "blank"} {
			session := as(subject, confinedTo("acme"))
			for _, arguments := range []string{acmesBoard, `{"project":1}`, `{"org":"","project":1}`} {
				mcptest.Contains(t, subject+arguments, mcptest.Call(t, session, "get_board", arguments), "the allowed values of owner are: none")
			}
		}
		mcptest.Contains(t, "the log", log.String(), "the directory is down")
		mcptest.Contains(t, "the log", log.String(), "the directory is broken")
		mcptest.Contains(t, "beside the operator's", mcptest.Call(t, as("labs rival", confinedTo("acme", "labs")), "get_board", rivalsBoard), `are: "labs"`)
	})
}

func TestAFunctionIsAskedOnceAndOnlyIfNeeded(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		b := tracked.NewBuilder().WithConfinementFunc(tracked.ConfineOwner, func(context.Context) ([]string, error) {
			seen.note("asked")
			return []string{"acme"}, nil
		})
		session, _ := openTracker(t, w, b, setup{Middleware: []inventory.ToolMiddleware{seen.middleware}})
		for _, c := range []struct{ tool, arguments, answer, seen string }{
			{"get_board", acmesBoard, "board 1 of acme", "asked; middleware get_board"},
			{"get_board", rivalsBoard, `cannot be "rival"`, "asked"},
			{"whoami", "", "user0", "middleware whoami"},
			{"whoami", `{"owner":"rival"}`, `the allowed values of owner are: "acme"`, "asked"},
		} {
			mcptest.Contains(t, c.tool+c.arguments, mcptest.Call(t, session, c.tool, c.arguments), c.answer)
			mcptest.Equal(t, c.tool+c.arguments, seen.take(), c.seen)
		}
		mcptest.ToolNames(t, session)
		read(t, session, "tracker://help")
		mcptest.Equal(t, "a list and an exempt resource", seen.take(), "")
		read(t, session, "repo://acme/site")
		getPrompt(t, session, "triage", map[string]string{"owner": "acme", "repo": "site"})
		mcptest.Equal(t, "a read and a prompt", seen.take(), "asked; asked")
	})
}

func TestOfTwoSettingsBothHold(t *testing.T) {
	b := confinedTo("acme", "labs").WithConfinement(tracked.ConfineOwner, "labs", "rival").WithConfinement(tracked.ConfineProject, "7")
	session, _ := openTracker(t, oneWay, b, setup{})
	mcptest.Equal(t, "what both confinements bind", mcptest.ToolNames(t, session), "get_board")
	mcptest.Equal(t, "both defaults", mcptest.Call(t, session, "get_board", ""), "board 7 of labs")
	mcptest.Equal(t, "a number as text", mcptest.Call(t, session, "get_board", `{"project":"7"}`), "board 7 of labs")
	for _, arguments := range []string{`{"org":"acme"}`, `{"org":"rival"}`, `{"project":8}`, `{"project":"8"}`, `{"project":7e1}`} {
		mcptest.Contains(t, arguments, mcptest.Call(t, session, "get_board", arguments), "cannot be")
	}
}

func TestASlipInAConfinementStopsTheServer(t *testing.T) {
	start := func(t *testing.T, variable string, args ...string) string {
		if name, value, isSet := strings.Cut(variable, "="); isSet {
			t.Setenv("TRACKER_"+name, value)
		}
		var config inventory.Config
		flags := flag.NewFlagSet("test", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		if err := config.Parse(flags, args, "TRACKER"); err != nil {
			return err.Error()
		}
		b := tracked.NewBuilder().WithConfig(config)
		if _, err := b.Build(); err != nil {
			return err.Error()
		}
		session, _ := openTracker(t, oneWay, b, setup{})
		return mcptest.Call(t, session, "get_board", rivalsBoard)
	}
	for _, c := range []struct{ variable, flag, want string }{
		{"", "--confine= Owner = acme, labs, ", `are: "acme", "labs"`},
		{"CONFINE=owner=acme;project=1;\r", "", `are: "acme"`},
		{"CONFINE=owner=acme,labs", "--confine=owner=labs,rival", `are: "labs"`},
		{"CONFINE=owner=acme", "--confine=owner=labs", "no value is in both"},
		{"", "--confine=ownr=acme", `unknown confinement "ownr", which no //inv:confine declares; did you mean "owner"?`},
		{"", "--confine=", "names no confinement or no value"},
		{"", "--confine=acme", "names no confinement or no value"},
		{"", "--confine=owner:acme", "names no confinement or no value"},
		{"CONFINE=owner=", "", "names no confinement or no value"},
		{"CONFINE=owner= ,", "", "names no confinement or no value"},
		{"CONFINE=owner=acme;labs", "", "names no confinement or no value"},
		{"CONFINE=owner=acme,project=1", "", "put a semicolon between two"},
		{"CONFINEMENT=owner=acme", "", "did you mean TRACKER_CONFINE?"},
		{"CONFIEN=owner=acme", "", "did you mean TRACKER_CONFINE?"},
		{"CONFINE_OWNER=acme", "", "did you mean TRACKER_CONFINE?"},
		{"CONFIG=tracker.toml", "", "board 1 of rival"},
	} {
		t.Run(c.variable+c.flag, func(t *testing.T) {
			var args []string
			if c.flag != "" {
				args = append(args, c.flag)
			}
			mcptest.Contains(t, "the outcome", start(t, c.variable, args...), c.want)
		})
	}
	for want, b := range map[string]*trackerBuilder{
		"at least one value": confinedTo(),
		"none can be empty":  confinedTo("acme", ""),
		"is nil":             tracked.NewBuilder().WithConfinementFunc(tracked.ConfineOwner, nil),
	} {
		_, err := b.Build()
		mcptest.Contains(t, "Build", fmt.Sprint(err), want)
	}
}

// FuzzConfineFlag checks that a server which starts with --confine refuses a value that the flag does not name.
func FuzzConfineFlag(f *testing.F) {
	f.Add(" Owner = acme, labs, ")
	f.Add("owner=acme;project=1")
	f.Fuzz(func(t *testing.T, setting string) {
		var config inventory.Config
		flags := flag.NewFlagSet("test", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		if config.Parse(flags, []string{"--confine=" + setting}, "TRACKER") != nil || strings.Contains(setting, "rival") || strings.Contains(setting, "987") {
			return
		}
		b := tracked.NewBuilder().WithConfig(config)
		if _, err := b.Build(); err != nil {
			return
		}
		session, state := openTracker(t, oneWay, b, setup{})
		mcptest.Call(t, session, "get_board", `{"org":"rival","project":987}`)
		ranNothing(t, state)
	})
}

func TestACallMayHaveAnyOfManyValues(t *testing.T) {
	owners := numbered("owner", 20_000)
	all := func(context.Context) ([]string, error) { return owners, nil }
	count := trackerExtra("count", inventory.Read, `"owner":{"type":"array"}`, func(_ context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
		return text("%d", len(call.Confined()[0].Values)), nil
	})
	b := confinedTo(owners[1:]...).WithConfinementFunc(tracked.ConfineOwner, all).WithExtraTools(count)
	session, _ := openTracker(t, oneWay, b, setup{Middleware: []inventory.ToolMiddleware{new(journal).middleware}})
	call := func(owners ...[]string) string {
		return mcptest.Call(t, session, "count", `{"owner":`+encoded(slices.Concat(owners...))+`}`)
	}
	mcptest.Equal(t, "each of them twice", call(owners[1:], owners[1:]), "19999")
	mcptest.Contains(t, "another after those", call(owners[1:], owners[:1]), "owner.19999 cannot be")
	mcptest.Contains(t, "the values that are named", call(owners[:1]), fmt.Sprintf("%q, and 19979 more", owners[20]))
}

func TestTheAuditLogSaysWhatWasTouched(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var log mcptest.Log
		session, _ := openTracker(t, w, confinedTo("acme", "labs").WithObserver(inventory.AuditLog(log.Logger())), setup{})
		mcptest.Call(t, session, "get_board", acmesBoard)
		mcptest.Call(t, session, "list_issues", rivalsRepo)
		mcptest.Call(t, session, "link_repos", `{"owner":"labs","org":["acme"],"targets":[{"owner":"labs"}],"by_role":{"a":{"owner":"acme","repo":"r"}}}`)
		getPrompt(t, session, "triage", map[string]string{"owner": "labs", "repo": "site"})
		read(t, session, "repo://labs/site")
		read(t, session, "feed://news?owner=rival")
		for _, record := range []string{
			"item=get_board access=read status=ok confined.owner=acme ",
			"item=list_issues access=read status=confined ",
			"item=link_repos access=write status=ok confined.owner=labs,acme ",
			"item=triage access=read status=ok confined.owner=labs ",
			"item=readme access=read status=ok confined.owner=labs ",
			"item=feed access=read status=confined ",
		} {
			mcptest.Contains(t, "the log", log.String(), record)
		}
		if strings.Contains(log.String(), "rival") {
			t.Errorf("the log has a caller's text: %s", log.String())
		}
	})
}

func TestTheAuditLogHasEachValueThatMiddlewareRan(t *testing.T) {
	askLabsFirst := func(next inventory.ToolHandler) inventory.ToolHandler {
		return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
			first := *call
			first.Arguments = json.RawMessage(`{"org":"labs","project":1}`)
			if _, err := next(ctx, &first); err != nil {
				return nil, err
			}
			return next(ctx, call)
		}
	}
	var log mcptest.Log
	b := confinedTo("acme", "labs").WithObserver(inventory.AuditLog(log.Logger()))
	session, _ := openTracker(t, oneWay, b, setup{Middleware: []inventory.ToolMiddleware{askLabsFirst}})
	mcptest.Equal(t, "the call", mcptest.Call(t, session, "get_board", acmesBoard), "board 1 of acme")
	mcptest.Contains(t, "the log", log.String(), "confined.owner=acme,labs ")
}

func BenchmarkConfinedCall(b *testing.B) {
	for name, builder := range map[string]*trackerBuilder{"off": tracked.NewBuilder(), "on": confinedTo("acme", "labs")} {
		b.Run(name, func(b *testing.B) {
			call := directCaller(builder, tracked.Deps{Tracker: &tracker.Tracker{}}, "get_board", `{"org":"acme","project":123456}`)
			b.ReportAllocs()
			for b.Loop() {
				call()
			}
		})
	}
}
