package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
)

func validate(schema, value any) error {
	var parsed jsonschema.Schema
	if err := json.Unmarshal(encode(schema), &parsed); err != nil {
		return err
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func callAndValidate(t *testing.T, session *mcp.ClientSession, tool *mcp.Tool) *mcp.CallToolResult {
	t.Helper()
	result := mustCall(t, session, example(tool.Name))
	if len(result.Content) == 0 {
		t.Errorf("%s: the result has no content", tool.Name)
	}
	if tool.OutputSchema == nil {
		if result.StructuredContent != nil {
			t.Errorf("%s: the result is structured, but has no schema", tool.Name)
		}
	} else if err := validate(tool.OutputSchema, result.StructuredContent); err != nil {
		t.Errorf("%s: %v", tool.Name, err)
	}
	return result
}

func TestEveryToolAnswersAsItsSchemaSays(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		session := start(gh.issue("ghp_all", everyScope...), "--toolsets=all", "--insiders")
		tools := listTools(t, session)
		if got, want := names(tools), strings.Join(slices.Sorted(maps.Keys(fakegithub.ExampleArguments())), " "); got != want {
			t.Errorf("listed %s\nwant %s", got, want)
		}
		for _, tool := range tools {
			if tool.Name == "delete_repository" && cannotAsk(t) {
				continue // TestDeletingNeedsAYes has what it gets
			}
			callAndValidate(t, session, tool)
		}
	})
}

func TestPromptTemplateAndCompletion(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		ctx, session := t.Context(), start(gh.issue("ghp_repo", "repo"))
		answer := func(result any, err error) string {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
			return string(encode(result))
		}
		const template = "repo://{owner}/{repo}/contents{/path*}{?ref}"

		wantText(t, answer(session.ListPrompts(ctx, nil)), `"name":"triage_issue"`, `"name":"issue_number"`)
		wantText(t, answer(session.GetPrompt(ctx, &mcp.GetPromptParams{
			Name:      "triage_issue",
			Arguments: map[string]string{"owner": "acme", "repo": "widgets", "issue_number": "1"},
		})), "Triage issue #1 of acme/widgets.")

		wantText(t, answer(session.ListResourceTemplates(ctx, nil)), template)
		wantText(t, answer(session.ReadResource(ctx, &mcp.ReadResourceParams{
			URI: "repo://acme/widgets/contents/docs/guide.md?ref=fix%2Fcrank",
		})), `"text":"Turn the crank.\n"`)

		wantText(t, answer(session.Complete(ctx, &mcp.CompleteParams{
			Ref:      &mcp.CompleteReference{Type: "ref/resource", URI: template},
			Argument: mcp.CompleteParamsArgument{Name: "path", Value: "docs/g"},
			Context:  &mcp.CompleteContext{Arguments: map[string]string{"owner": "acme", "repo": "widgets"}},
		})), `"values":["docs/guide.md"]`)
		wantText(t, answer(session.Complete(ctx, &mcp.CompleteParams{
			Ref:      &mcp.CompleteReference{Type: "ref/prompt", Name: "triage_issue"},
			Argument: mcp.CompleteParamsArgument{Name: "repo", Value: "wid"},
		})), `"values":["widgets"]`)
	})
}

func TestAliasIsCalledButNotListed(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		session := start(gh.issue("ghp_repo", "repo"), "--tools=get_file")
		if got := names(listTools(t, session)); got != "get_file_contents" {
			t.Errorf("listed %s", got)
		}
		call := example("get_file_contents")
		call.Name = "get_file"
		wantText(t, string(encode(mustCall(t, session, call))), "Turn the crank.")
	})
}

func TestFeatureChoosesTheVariant(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		for features, want := range map[string]bool{"": false, "pull_request_patches": true} {
			session := start(gh.issue("ghp_repo", "repo"), "--tools=list_pull_request_files", "--features="+features)
			tools := listTools(t, session)
			if len(tools) != 1 {
				t.Fatalf("features %q: listed %s", features, names(tools))
			}
			result := callAndValidate(t, session, tools[0])
			for _, sent := range []any{tools[0].OutputSchema, result.StructuredContent} {
				if text := string(encode(sent)); strings.Contains(text, `"patch":`) != want {
					t.Errorf("features %q: got %s", features, text)
				}
			}
		}
	})
}

func TestHiddenToolsAreRefusedBeforeGitHubIsCalled(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		session := start(gh.issue("ghp_repo", "repo"), "--read-only", "--exclude-tools=get_issue")
		listed := strings.Fields(names(listTools(t, session)))
		gh.Forget()
		for tool, want := range map[string]string{
			"list_sub_issues": "unknown tool", // insiders
			"create_issue":    "unknown tool", // writes
			"get_issue":       "unknown tool", // excluded
			"list_gists":      "unknown tool", // in no default toolset
			"get_teams":       "needs scopes that the token lacks: read:org",
		} {
			if slices.Contains(listed, tool) {
				t.Errorf("%s is listed", tool)
			}
			_, err := session.CallTool(t.Context(), example(tool))
			wantText(t, fmt.Sprint(err), want)
		}
		if sent := gh.Requests(); len(sent) > 0 {
			t.Errorf("GitHub got %v", sent)
		}
	})
}

func TestOnlyClassicTokensAreLookedUpAndFiltered(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		for token, classic := range map[string]bool{
			"ghp_classic": true, strings.Repeat("0a", 20): true,
			"github_pat_fine": false, "gho_oauth": false, "ghu_user": false, "ghs_installation": false,
		} {
			gh.Forget()
			session := start(gh.issue(token), "--tools=get_me,create_gist")
			wantTools, wantSent := "create_gist get_me", []fakegithub.Request{{Method: http.MethodGet, URI: "/user", Token: token}}
			if classic {
				wantTools, wantSent = "get_me", slices.Insert(wantSent, 0, fakegithub.Request{Method: http.MethodHead, URI: "/", Token: token})
			}
			if got := names(listTools(t, session)); got != wantTools {
				t.Errorf("%s: listed %s, want %s", token, got, wantTools)
			}
			wantText(t, string(encode(mustCall(t, session, example("get_me")))), fakegithub.Login(token))
			if got := gh.Requests(); !slices.Equal(got, wantSent) {
				t.Errorf("%s: GitHub got %v, want %v", token, got, wantSent)
			}
		}
	})
}

func TestScopesChooseTheTools(t *testing.T) {
	const tools = "--tools=get_me,get_teams,get_file_contents,create_issue,list_code_scanning_alerts,create_gist,delete_repository"
	everyWay(t, func(t *testing.T, gh github, start starter) {
		for scopes, want := range map[string]string{
			"":                 "get_file_contents get_me",
			"read:org":         "get_file_contents get_me get_teams",
			"admin:org":        "get_file_contents get_me get_teams",
			"public_repo":      "create_issue get_file_contents get_me",
			"security_events":  "get_file_contents get_me list_code_scanning_alerts",
			"repo":             "create_issue get_file_contents get_me list_code_scanning_alerts",
			"gist":             "create_gist get_file_contents get_me",
			"delete_repo":      "get_file_contents get_me",
			"delete_repo repo": "create_issue delete_repository get_file_contents get_me list_code_scanning_alerts",
		} {
			session := start(gh.issue("ghp_scoped", strings.Fields(scopes)...), tools)
			if got := names(listTools(t, session)); got != want {
				t.Errorf("scopes %q: listed %s, want %s", scopes, got, want)
			}
		}
	})
}

func TestSearchMode(t *testing.T) {
	everyWay(t, func(t *testing.T, gh github, start starter) {
		session := start(gh.issue("ghp_repo", "repo"), "--search", "--toolsets=all")
		tools := listTools(t, session)
		if got := names(tools); !strings.Contains(got, "search_tools") || len(tools) > 4 || len(encode(tools)) > 4000 {
			t.Errorf("listed %s in %d bytes", got, len(encode(tools)))
		}
		search := func(query string) string {
			return string(encode(mustCall(t, session, &mcp.CallToolParams{Name: "search_tools", Arguments: map[string]any{"query": query}})))
		}
		wantText(t, search("list the issues"), `"name":"list_issues"`)
		if found := search("delete a repository"); strings.Contains(found, "delete_repository") {
			t.Errorf("a token without delete_repo found %s", found)
		}
		wantText(t, string(encode(mustCall(t, session, through("call_read_tool", "get_me")))), fakegithub.Login("ghp_repo"))
		wantText(t, mustFail(t, session, through("call_read_tool", "create_issue")), "call_write_tool")
	})
}

// through returns a tool's example as a call of one of search mode's tools.
func through(caller, tool string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: caller, Arguments: map[string]any{"name": tool, "arguments": example(tool).Arguments}}
}

func TestToolsetsHoldTheirTools(t *testing.T) {
	gh := newGitHub(t)
	server, token := gh.serveHTTP(t, nil), gh.issue("ghp_all", everyScope...)
	listed := func(path, tool string) bool {
		session := connect(t, overHTTP(server.url+path, headers(token), unpooled), protocols[1])
		return slices.Contains(strings.Fields(names(listTools(t, session))), tool)
	}
	for _, row := range []struct {
		tool, toolset string
		byDefault     bool
	}{
		{"get_me", "context", true},
		{"get_teams", "context", true},
		{"get_file_contents", "repos", true},
		{"create_issue", "issues", true},
		{"list_code_scanning_alerts", "code_security", false},
		{"create_gist", "gists", false},
		{"delete_repository", "admin", false},
	} {
		if !listed("x/"+row.toolset, row.tool) {
			t.Errorf("%s is not in %s", row.tool, row.toolset)
		}
		if got := listed("", row.tool); got != row.byDefault {
			t.Errorf("%s is on by default: %t", row.tool, got)
		}
	}
}
