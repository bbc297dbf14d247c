package inventory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/tracker"
	tracked "github.com/invgen/invgen/inventory/internal/testcatalog/tracker/generated"
)

const budget = 4000

func budgeted() *trackerBuilder { return tracked.NewBuilder().WithResultBudget(budget) }

// site returns the arguments that name a repository, with some more members.
func site(more string) string {
	return strings.TrimSuffix(`{"owner":"acme","repo":"site",`+more, ",") + "}"
}

func callFor(t *testing.T, session *mcp.ClientSession, name, arguments string) *mcp.CallToolResult {
	return mcptest.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}))
}

func textsOf(result *mcp.CallToolResult) (texts []string) {
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return texts
}

// returning is an extra tool with one result. Imported tools return such JSON, as text or structured too.
func returning(name string, access inventory.Access, structured string, texts ...string) inventory.ExtraTool {
	result := &mcp.CallToolResult{}
	if structured != "" {
		result.StructuredContent = json.RawMessage(structured)
	}
	for _, text := range texts {
		result.Content = append(result.Content, &mcp.TextContent{Text: text})
	}
	return trackerExtra(name, access, "", func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) { return result, nil })
}

// longList has 20 items, and is far over the budget.
var longList = `{"next":"c2","items":[` + strings.Repeat(`{"id":1,"body":"`+strings.Repeat("x", 500)+`"},`, 19) + `{"id":9007199254740993}]}`

func fitsListedSchema(t *testing.T, session *mcp.ClientSession, tool string, result *mcp.CallToolResult) {
	t.Helper()
	schema := decode.Schema{JSON: encoded(listedTool(t, session, tool).OutputSchema)}
	if _, err := schema.Normalize([]byte(encoded(result.StructuredContent))); err != nil {
		t.Errorf("the result of %s does not fit its schema: %v", tool, err)
	}
	mcptest.Equal(t, "the text", mcptest.Canonical([]byte(textsOf(result)[0])), encoded(result.StructuredContent))
}

func TestACallerChoosesMembers(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		var seen journal
		watch := func(next inventory.ToolHandler) inventory.ToolHandler {
			return func(ctx context.Context, call *inventory.Call) (*mcp.CallToolResult, error) {
				result, err := next(ctx, call)
				seen.note("%s whole=%t", call.Arguments, len(mcptest.Text(result)) > budget)
				return result, err
			}
		}
		b := budgeted().WithToolSearch(tracked.ToolListIssues).WithExtraTools(returning("imported", inventory.Read, "", longList))
		session, _ := openTracker(t, w, b, setup{Middleware: []inventory.ToolMiddleware{watch}})
		const (
			wanted = `"result_fields":["number","issues.user.login"],"result_offset":38`
			want   = `{"total":40,"issues":[{"number":39,"user":{"login":"user2"}},{"number":40,"user":{"login":"user0"}}]}`
		)
		for _, c := range []struct{ tool, arguments string }{
			{"list_issues", site(wanted)},
			{"call_read_tool", `{"name":"issues","arguments":` + site(wanted) + `}`},
			{"call_read_tool", `{"name":"issues","arguments":` + site("") + `,` + wanted + `}`},
		} {
			result := callFor(t, session, c.tool, c.arguments)
			mcptest.Equal(t, c.arguments, mcptest.Text(result), want)
			fitsListedSchema(t, session, "list_issues", result)
			mcptest.Equal(t, "what middleware saw", seen.take(), site("")+" whole=true")
		}
		mcptest.Equal(t, "JSON as text", mcptest.Call(t, session, "call_read_tool", `{"name":"imported","result_fields":["id"],"result_offset":19}`),
			`{"next":"c2","items":[{"id":9007199254740993}]}`)
	})
}

func TestAReadOverTheBudgetKeepsEveryItem(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session, _ := openTracker(t, w, budgeted(), setup{})
		result := callFor(t, session, "list_issues", site(""))
		texts := textsOf(result)
		if size := len(mcptest.Text(result)); size > budget || len(texts) != 2 {
			t.Fatalf("got %d bytes in %d texts", size, len(texts))
		}
		mcptest.Contains(t, "the last item", texts[0], `{"number":40,"title":"Fault 40"`)
		mcptest.Contains(t, "the note", texts[1], "body")
		mcptest.Contains(t, "the note", texts[1], "call again with result_fields")
		fitsListedSchema(t, session, "list_issues", result)
	})
}

func TestABriefViewNeedsNoBudget(t *testing.T) {
	brief := returning("brief", inventory.Read, longList, longList)
	brief.Brief = []string{"id"}
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		session, _ := openTracker(t, w, tracked.NewBuilder().WithExtraTools(brief), setup{})
		result := callFor(t, session, "search_issues", `{"query":"x"}`)
		mcptest.Contains(t, "the view", textsOf(result)[0], `{"result":[{"number":1,"user":{"login":"user0"}},`)
		mcptest.Contains(t, "the note", textsOf(result)[1], "title")
		fitsListedSchema(t, session, "search_issues", result)
		mcptest.Contains(t, "other members", mcptest.Call(t, session, "search_issues", `{"query":"x","result_fields":["title"]}`), `[{"title":"Fault 1"},`)
		mcptest.Contains(t, "an extra tool's", mcptest.Call(t, session, "brief", ""), `{"next":"c2","items":[{"id":1},`)
		mcptest.Equal(t, "everything", mcptest.Call(t, session, "brief", `{"result_fields":["*"]}`), longList)
		mcptest.Contains(t, "a tool without one", mcptest.Call(t, session, "whoami", `{"result_fields":["*"]}`), "result_fields: is not a known")
	})

	session, _ := openTracker(t, oneWay, tracked.NewBuilder().WithToolSearch(), setup{})
	mcptest.Contains(t, "a call tool offers fields", encoded(listedTool(t, session, "call_read_tool").InputSchema), "result_fields")
	mcptest.Contains(t, "for every tool", mcptest.Call(t, session, "call_read_tool", `{"name":"issues","arguments":`+site("")+`,"result_fields":["number"]}`),
		`{"total":40,"issues":[{"number":1},`)
}

func TestAWriteIsNeverShortenedOrRunAgain(t *testing.T) {
	mcptest.EveryWay(t, func(t *testing.T, w way) {
		b := budgeted().WithExtraTools(returning("post", inventory.Write, "", longList), returning("note", inventory.Write, "", "done"))
		session, state := openTracker(t, w, b, setup{})
		mcptest.Equal(t, "over the budget", mcptest.Call(t, session, "post", ""), longList)
		mcptest.Contains(t, "paths that match nothing", mcptest.Call(t, session, "post", `{"result_fields":["absent"]}`), longList)
		mcptest.Contains(t, "no JSON", mcptest.Call(t, session, "note", `{"result_fields":["id"]}`), "doneThe result is not JSON")
		mcptest.Contains(t, "an offset", mcptest.Call(t, session, "import_issues", site(`"result_offset":1`)), "is only for reads")
		mcptest.Contains(t, "an unknown path", mcptest.Call(t, session, "import_issues", site(`"result_fields":["titel"]`)), `did you mean "title"`)
		ranNothing(t, state)
		mcptest.Contains(t, "fields", mcptest.Call(t, session, "import_issues", site(`"result_fields":["number"]`)), `{"number":40}]}`)
	})
}

func TestBadResultArgumentsGetAClearAnswer(t *testing.T) {
	b := budgeted().WithToolSearch().WithoutOutputSchemas().WithExtraTools(returning("imported", inventory.Read, "", longList))
	session, state := openTracker(t, oneWay, b, setup{})
	for more, want := range map[string]string{
		`"result_fields":["user.logn"]`:                             `did you mean`,
		`"result_fields":[""]`:                                      "a path is empty",
		`"result_fields":["` + strings.Repeat("a", 10_000) + `"]`:   "has 10000 bytes",
		`"result_fields":[` + strings.Repeat(`"a",`, 9999) + `"a"]`: "10000 paths are more than the limit",
		`"result_fields":{}`:                                        "must be a string, got an object",
		`"result_field":["title"]`:                                  `did you mean "result_fields"`,
		`"result_offset":-1`:                                        "must be 0, or the offset",
		`"result_offset":1e30`:                                      "result_offset: ",
		`"result_offset":1,"result_offset":2`:                       "is given more than once",
	} {
		answer := mcptest.Call(t, session, "list_issues", site(more))
		mcptest.Contains(t, fmt.Sprintf("%.40s", more), answer, want)
		if len(answer) > 500 {
			t.Errorf("the answer to %.40s has %d bytes", more, len(answer))
		}
	}
	ranNothing(t, state)

	for _, more := range []string{`"result_offset":"39"`, `"result_offset":39.0,"result_fields":null`, `"result_offset":39,"result_fields":[]`} {
		mcptest.Contains(t, more, mcptest.Call(t, session, "list_issues", site(more)), `"issues":[{"number":40,`)
	}
	mcptest.Contains(t, "past the end", mcptest.Call(t, session, "list_issues", site(`"result_offset":40`)), "outside the list, which has 40 items")
	mcptest.Contains(t, "no JSON", mcptest.Call(t, session, "whoami", `{"result_fields":["id"]}`), "error: the result is not JSON")
	mcptest.Contains(t, "a path of an unknown shape", mcptest.Call(t, session, "imported", `{"result_fields":["id","titel"]}`), "titel")
	mcptest.Contains(t, "beside and inside", mcptest.Call(t, session, "call_read_tool", `{"name":"imported","arguments":{"result_offset":1},"result_offset":2}`), "more than once")
	mcptest.Contains(t, "a name among the arguments", mcptest.Call(t, session, "call_read_tool", `{"arguments":{"name":"whoami"}}`), `goes beside "arguments"`)
	_, err := tracked.NewBuilder().WithResultBudget(999).Build()
	mcptest.Contains(t, "a tiny budget", fmt.Sprint(err), "at least 1000")
}

func TestACacheThatAnswersFirstIsGivenNoBadArgument(t *testing.T) {
	cache := func(inventory.ToolHandler) inventory.ToolHandler {
		return func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) { return text(`[{"id":1}]`), nil }
	}
	session, _ := openTracker(t, oneWay, budgeted(), setup{Middleware: []inventory.ToolMiddleware{cache}})
	mcptest.Equal(t, "its answer", mcptest.Call(t, session, "whoami", `{"result_fields":["."],"result_offset":-1}`), `[{"id":1}]`)
}

func TestTheRightPartOfAResultIsTrimmed(t *testing.T) {
	lines := strings.Repeat("[info] all is well\n", 1000)
	indented := strings.ReplaceAll(`{"a":[1,2]}`, ",", ","+strings.Repeat(" ", budget))
	for name, c := range map[string]struct {
		structured string
		texts      []string
		arguments  string
		// starts holds how each text of the answer starts.
		starts []string
	}{
		"a log":                        {"", []string{lines}, `{}`, []string{"[info] all", "This is "}},
		"a long text after some JSON":  {"", []string{`{"path":"log"}`, lines}, `{}`, []string{`{"path":"log"}`, "[info] all", "This is "}},
		"JSON after a heading":         {"", []string{"[1] Found:", longList}, `{"result_fields":["id"]}`, []string{"[1] Found:", `{"next":"c2","items":[{"id":1},`}},
		"a summary":                    {longList, []string{"[ok] 20 items"}, `{}`, []string{"[ok] 20 items", "Left out: "}},
		"prose that overflows":         {`{"lines":1000}`, []string{lines}, `{}`, []string{"[info] all", "This is "}},
		"an indented copy":             {`{"a":[1,2]}`, []string{indented}, `{}`, []string{`{"a":[1,2]}`}},
		"the longer of two JSON texts": {"", []string{`{"path":"log"}`, longList}, `{"result_fields":["id"]}`, []string{`{"path":"log"}`, `{"next":"c2","items":[{"id":1},`}},
		"a JSON string":                {"", []string{fmt.Sprintf("%q", lines)}, `{}`, []string{`"[info] all`, "This is "}},
		"two logs":                     {"", []string{lines, lines}, `{}`, []string{"[info] all", "This is 3876 of 38000 bytes"}},
		"JSON beside a log":            {"", []string{lines, longList}, `{"result_fields":["id"]}`, []string{`{"next":"c2","items":[{"id":1},`, "The result's other texts are left out"}},
		"both overflow":                {longList, []string{lines}, `{}`, []string{"[info] all", "The structured content is shortened", "This is "}},
		"both overflow, with fields":   {longList, []string{lines}, `{"result_fields":["*"]}`, []string{"This is 7 of 20 items", "The result's other texts are left out"}},
		"a copy in another order":      {`{"z":1,` + longList[1:], []string{strings.TrimSuffix(longList, "}") + `,"z":1.0}`}, `{}`, []string{`{"z":1,"next":"c2","items":[{"id":1},`, "Left out: "}},
		"a text for each item":         {longList, []string{`{"id":1}`, `{"id":2}`}, `{}`, []string{`{"id":1}`, `{"id":2}`, "Left out: "}},
		"JSON that is no copy":         {longList, []string{`{"warning":"stale"}`}, `{}`, []string{`{"warning":"stale"}`, "Left out: "}},
		"only structured content":      {longList, nil, `{}`, []string{"Left out: "}},
	} {
		t.Run(name, func(t *testing.T) {
			session, _ := openTracker(t, oneWay, budgeted().WithExtraTools(returning("get", inventory.Read, c.structured, c.texts...)), setup{})
			for range 2 { // the handler's result is shared, and must not change
				result := callFor(t, session, "get", c.arguments)
				if !slices.EqualFunc(textsOf(result), c.starts, strings.HasPrefix) {
					t.Errorf("got the texts %.60q", textsOf(result))
				}
				if size := max(len(mcptest.Text(result)), len(encoded(result.StructuredContent))); size > budget {
					t.Errorf("got %d bytes", size)
				}
			}
		})
	}
}

func TestSomeCallersGetTheWholeResult(t *testing.T) {
	measure := trackerExtra("measure", inventory.Read, "", func(ctx context.Context, _ *inventory.Call) (*mcp.CallToolResult, error) {
		result, err := inventory.ViewFrom(ctx).Call(ctx, "search_issues", json.RawMessage(`{"query":"x"}`))
		return text("%d bodies", strings.Count(mcptest.Text(result), `"body"`)), err
	})
	page := returning("page", inventory.Read, "", longList)
	page.Tool.Meta = mcp.Meta{"ui": map[string]any{"resourceUri": "ui://page"}}
	proxy := trackerExtra("proxy", inventory.Read, `"result_fields":{"type":"array"}`, sayArguments)
	session, _ := openTracker(t, oneWay, budgeted().WithExtraTools(measure, page, proxy), setup{})
	mcptest.Equal(t, "a handler", mcptest.Call(t, session, "measure", ""), "40 bodies")
	mcptest.Equal(t, "a page", mcptest.Call(t, session, "page", ""), longList)
	mcptest.Equal(t, "a tool that trims itself", mcptest.Call(t, session, "proxy", `{"result_fields":["a"]}`), `{"result_fields":["a"]}`)
}

var nextOffset = regexp.MustCompile(`call again with result_offset (\d+)\.$`)

func TestPagingGivesBackTheWholeResult(t *testing.T) {
	results := make(chan string, 1)
	get := trackerExtra("get", inventory.Read, "", func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) { return text("%s", <-results), nil })
	session, state := openTracker(t, oneWay, tracked.NewBuilder().WithResultBudget(1000).WithToolSearch().WithExtraTools(get), setup{})
	// pages follows the notes. whole is the result of "get", if that is the tool.
	pages := func(call, whole string) (pages []string) {
		for offset := []string{"", "0"}; offset != nil; {
			if whole != "" {
				results <- whole
			}
			texts := textsOf(callFor(t, session, "call_read_tool", `{`+call+`,"result_fields":["*"],"result_offset":`+offset[1]+`}`))
			pages, offset = append(pages, texts[0]), nextOffset.FindStringSubmatch(strings.Join(texts[1:], ""))
		}
		return pages
	}

	values := []string{`9007199254740993`, `1.50`, `null`, `"\u00e9 \"]"`, `[[],{}]`, `{"b":1,"a":[2]}`, `"` + strings.Repeat("é", 150) + `"`, `"` + strings.Repeat("x", 1500) + `"`}
	rapid.Check(t, func(rt *rapid.T) {
		items := strings.Join(rapid.SliceOfN(rapid.SampledFrom(values), 1, 12).Draw(rt, "items"), ",")
		envelope := rapid.SampledFrom([][2]string{{`[`, `]`}, {`{"total":90,"items":[`, `],"next":"c2"}`}, {`{"data":{"rows":[`, `]}}`}}).Draw(rt, "envelope")
		var got []string
		for _, page := range pages(`"name":"get"`, envelope[0]+items+envelope[1]) {
			got = append(got, strings.TrimSuffix(strings.TrimPrefix(page, envelope[0]), envelope[1]))
		}
		if joined := strings.Join(got, ","); joined != items {
			rt.Fatalf("the pages have the items %s", joined)
		}

		lines := "log\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(values, "\n", "\r\n")), 0, 12).Draw(rt, "lines"), "")
		if joined := strings.Join(pages(`"name":"get"`, lines), ""); joined != lines {
			rt.Fatalf("the pages have the text %q", joined)
		}
	})

	var numbers []int
	for _, page := range pages(`"name":"list_issues","arguments":`+site(""), "") {
		var list tracker.IssueList
		if err := json.Unmarshal([]byte(page), &list); err != nil || list.Total != state.Size {
			t.Fatalf("got the page %s: %v", page, err)
		}
		for _, issue := range list.Issues {
			numbers = append(numbers, issue.Number)
		}
	}
	if !slices.IsSorted(numbers) || len(numbers) != state.Size || len(slices.Compact(numbers)) != state.Size {
		t.Errorf("the pages have the issues %v", numbers)
	}
}

func TestPagingGivesBackEveryContent(t *testing.T) {
	var whole atomic.Pointer[mcp.CallToolResult]
	get := trackerExtra("get", inventory.Read, "", func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) { return whole.Load(), nil })
	session, _ := openTracker(t, oneWay, budgeted().WithExtraTools(get), setup{})
	// spell writes contents so that two parts of a text give the same as the whole, and counts their text.
	spell := func(contents []mcp.Content) (spelled string, size int) {
		for _, content := range contents {
			switch content := content.(type) {
			case *mcp.TextContent:
				spelled, size = spelled+content.Text, size+len(content.Text)
			case *mcp.EmbeddedResource:
				spelled, size = spelled+strings.ToUpper(content.Resource.Text), size+len(content.Resource.Text)
			case *mcp.ResourceLink:
				spelled, size = spelled+"<"+content.URI+">", size+len(content.URI)
			default:
				spelled += "<image>"
			}
		}
		return spelled, size
	}
	log, item := strings.Repeat("é, all is well\n", 400), `{"body":"`+strings.Repeat("x\\n", 500)+`"}`
	long := []mcp.Content{
		&mcp.TextContent{Text: log},
		&mcp.TextContent{Text: strings.Repeat("é", 3000)},
		&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///log", Text: log}},
	}
	contents := rapid.SampledFrom(append([]mcp.Content{
		&mcp.TextContent{Text: "Found:"},
		&mcp.TextContent{Text: item},
		&mcp.ResourceLink{URI: "file:///" + strings.Repeat("a", 900)},
		&mcp.ImageContent{MIMEType: "image/png", Data: make([]byte, 2*budget)},
	}, long...))
	// check follows the notes.
	check := func(tb rapid.TB, contents []mcp.Content) {
		whole.Store(&mcp.CallToolResult{Content: contents})
		want, _ := spell(contents)
		got := ""
		for offset := []string{"", "0"}; offset != nil; {
			page := callFor(t, session, "get", `{"result_offset":`+offset[1]+`}`).Content
			if spelled, size := spell(page); size > budget || strings.Count(spelled, "{") != strings.Count(spelled, "}") {
				tb.Fatalf("a page has %d bytes: %s", size, spelled)
			}
			last, _ := spell(page[len(page)-1:])
			if offset = nextOffset.FindStringSubmatch(last); offset != nil {
				page = page[:len(page)-1]
			}
			spelled, _ := spell(page)
			got += spelled
		}
		if got != want {
			tb.Fatalf("the pages have %s", got)
		}
	}
	check(t, long[2:])
	rapid.Check(t, func(rt *rapid.T) {
		drawn := append(rapid.SliceOfN(contents, 0, 6).Draw(rt, "contents"), long[rapid.IntRange(0, 2).Draw(rt, "long")], long[2])
		check(rt, rapid.Permutation(drawn).Draw(rt, "order"))
	})
}

func TestJSONAmongLongTextsIsCutOnlyAfterAnItem(t *testing.T) {
	log := strings.Repeat("all is well\n", 500)
	record := `{"body":"` + strings.Repeat("x", 2*budget) + `"}`
	indented := strings.ReplaceAll(longList, "},", "},\n  ")
	texts := []string{"Found:", longList, indented, log, record, longList}
	session, _ := openTracker(t, oneWay, budgeted().WithExtraTools(returning("get", inventory.Read, "", texts...)), setup{})

	var plain, records string
	var items []json.RawMessage
	for offset := []string{"", "0"}; offset != nil; {
		page := textsOf(callFor(t, session, "get", `{"result_offset":`+offset[1]+`}`))
		if size := len(strings.Join(page, "")); size > budget && page[0] != record {
			t.Errorf("the page at %s has %d bytes", offset[1], size)
		}
		if offset = nextOffset.FindStringSubmatch(page[len(page)-1]); offset != nil {
			page = page[:len(page)-1]
		}
		for _, text := range page {
			var list struct{ Items []json.RawMessage }
			switch {
			case json.Unmarshal([]byte(text), &list) != nil:
				plain += text
			case list.Items == nil:
				records += text
			}
			items = append(items, list.Items...)
		}
	}
	var whole struct{ Items []json.RawMessage }
	if err := json.Unmarshal([]byte(longList), &whole); err != nil {
		t.Fatal(err)
	}
	mcptest.Equal(t, "the plain text", plain, "Found:"+log)
	mcptest.Equal(t, "the record", records, record)
	mcptest.Equal(t, "the items", encoded(items), encoded(slices.Repeat(whole.Items, 3)))

	pastTheItems := callFor(t, session, "get", `{"result_offset":100}`)
	if !pastTheItems.IsError || !strings.Contains(textsOf(pastTheItems)[0], "no page starts at result_offset 100") {
		t.Errorf("got %v", textsOf(pastTheItems))
	}
}

func TestALinkThatNoPageCanHoldComesOnce(t *testing.T) {
	link := &mcp.ResourceLink{Name: "chart", URI: "data:," + strings.Repeat("a", 3*budget)}
	text := &mcp.TextContent{Text: "Found:"}
	for _, contents := range [][]mcp.Content{{link}, {text, link}, {link, text, link}} {
		get := trackerExtra("get", inventory.Read, "", func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: contents}, nil
		})
		session, _ := openTracker(t, oneWay, budgeted().WithExtraTools(get), setup{})
		var got []mcp.Content
		for offset := []string{"", "0"}; offset != nil; {
			page := callFor(t, session, "get", `{"result_offset":`+offset[1]+`}`)
			got = append(got, page.Content...)
			if offset = nextOffset.FindStringSubmatch(strings.Join(textsOf(page), "")); offset != nil {
				got = got[:len(got)-1]
			}
		}
		if encoded(got) != encoded(contents) {
			t.Errorf("the pages of %d contents have %d", len(contents), len(got))
		}
	}
}

func TestTheTwoArgumentsAddLittleToAList(t *testing.T) {
	without, _ := openTracker(t, oneWay, tracked.NewBuilder(), setup{})
	with, _ := openTracker(t, oneWay, budgeted(), setup{})
	for name, want := range map[string]string{"list_issues": "true true", "whoami": "true true", "import_issues": "true false"} {
		before, after := encoded(listedTool(t, without, name).InputSchema), encoded(listedTool(t, with, name).InputSchema)
		mcptest.Equal(t, name, fmt.Sprint(strings.Contains(after, "result_fields"), strings.Contains(after, "result_offset")), want)
		if added := len(after) - len(before); added >= 200 || strings.Contains(before, "result_") {
			t.Errorf("%s grew by %d bytes from %s", name, added, before)
		}
	}
}

// fewestAllocations counts a run that found its pools filled. Under the race detector they drop values at random.
func fewestAllocations(run func()) float64 {
	fewest := testing.AllocsPerRun(1, run)
	for range 100 {
		fewest = min(fewest, testing.AllocsPerRun(1, run))
	}
	return fewest
}

func TestAToolThatIsNotTrimmedPaysNothing(t *testing.T) {
	// The first catalog has a tool with a brief view. In the second no tool can be trimmed.
	get := extra("get", inventory.Read, func(context.Context, *inventory.Call) (*mcp.CallToolResult, error) { return text("[1]"), nil })
	untrimmed := fewestAllocations(directCaller(configured(inventory.Config{}).WithExtraTools(get), deps(), "get", `{}`))
	get.Toolsets = []string{tracker.Issues}
	for name, b := range map[string]*trackerBuilder{"beside a brief view": tracked.NewBuilder(), "within a budget": budgeted()} {
		if got := fewestAllocations(directCaller(b.WithExtraTools(get), tracked.Deps{Tracker: &tracker.Tracker{}}, "get", `{}`)); got != untrimmed {
			t.Errorf("%s a call takes %v allocations, and otherwise %v", name, got, untrimmed)
		}
	}
}
