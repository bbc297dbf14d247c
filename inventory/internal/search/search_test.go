package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/invgen/invgen/inventory/internal/search"
)

func everything(documents int) []uint64 {
	return slices.Repeat([]uint64{^uint64(0)}, documents/64+1)
}

var vocabulary = strings.Fields(`list get delete remove create issue issues repository repo repositories pull request pr
	key vault keyvault the of my weather forecast label labels labelled 文件 删除 файл файлы`)

func randomText(random *rand.Rand, most int, separator string) string {
	words := make([]string, random.IntN(most+1))
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(words, separator)
}

func TestHiddenDocumentsHaveNoEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var all, shown []search.Document
		var places []int
		var visible []uint64
		share := random.Float64()
		for i := range random.IntN(150) {
			all = append(all, search.Document{
				Name:        randomText(random, 3, "_"),
				Aliases:     strings.Fields(randomText(random, 1, "")),
				Title:       randomText(random, 2, " "),
				Toolsets:    strings.Fields(randomText(random, 2, " ")),
				Description: randomText(random, 5, " ") + ". " + randomText(random, 20, " "),
				InputSchema: fmt.Sprintf(`{"properties":{%q:{"description":%q}}}`, randomText(random, 2, "_"), randomText(random, 9, " ")),
			})
			if random.Float64() < share {
				visible = append(visible, make([]uint64, i/64+1-len(visible))...)
				visible[i/64] |= 1 << (i % 64)
				shown, places = append(shown, all[i]), append(places, i)
			}
		}
		whole, part := search.NewIndex(all), search.NewIndex(shown)
		for range 30 {
			query, limit := randomText(random, 5, " "), 1+random.IntN(40)
			want := part.Rank(query, everything(len(shown)), limit)
			for i := range want {
				want[i] = places[want[i]]
			}
			if got := whole.Rank(query, visible, limit); !slices.Equal(got, want) {
				t.Fatalf("%q: got %v, want %v", query, got, want)
			}
		}
	}
}

var tools = []search.Document{
	{Name: "list_issue_comments", Description: "Lists the comments of an issue."},
	{Name: "list_issues", Aliases: []string{"get_issues", "tickets"}, Description: "Lists a repository's issues."},
	{Name: "listIssues", Description: "An older way."},
	{Name: "delete_issue", Description: "Deletes an issue for good."},
	{Name: "merge_pull_request", Title: "Land a change", Toolsets: []string{"reviews"}},
	{Name: "getHTTPServerURLs"},
	{Name: "oncall_roster"},
	{Name: "bigquerytables"},
	{Name: "outlook", Description: "Gives the weather."},
	{Name: "paint", InputSchema: `{"type":"object","properties":{"brush":{"anyOf":[{"$ref":"#/$defs/Hidden"},{"items":{"enum":["crimson",1]}}]},
		"description":{"type":"string","default":"unindexed"}},"$defs":{"Hidden":{"properties":{"bristleCount":{"description":"Made of sable."}}}}}`},
	{Name: "broken", InputSchema: `{"properties":{"cut":{"enum":[`},
	{Name: "who_am_i"},
	{Name: "zh_delete", Description: "删除指定的文件。"},
	{Name: "zh_mail", Description: "发送邮件给联系人。"},
	{Name: "ja", Description: "サーバーの状態を確認します"},
	{Name: "ko", Description: "날씨를 알려줍니다"},
	{Name: "th", Description: "ค้นหาร้านอาหาร"},
	{Name: "ru", Description: "Создаёт новую задачу"},
	{Name: "el", Description: "Ο καιρός"},
	{Name: "fr", Description: "Crée un événement"},
	{Name: "de", Description: "Zeigt die Urlaubsanträge"},
	{Name: "ar", Description: "كِتَاب"},
	{Name: "hi", Description: "मौसम की जानकारी"},
	{Name: "_"},
}

func TestWhatComesFirst(t *testing.T) {
	index := search.NewIndex(tools)
	for query, want := range map[string]string{
		"list_issues": "list_issues", " listIssues\n": "listIssues", "tickets": "list_issues", "GET-ISSUES": "list_issues", "_": "_",
		"list the issues of a repo": "list_issues", "comments on issues": "list_issue_comments",
		"deleting issues": "delete_issue", "remove a bug": "delete_issue", "will it rain": "outlook",
		"PR": "merge_pull_request", "land": "merge_pull_request", "review": "merge_pull_request",
		"http": "getHTTPServerURLs", "url": "getHTTPServerURLs", "who is on call": "oncall_roster", "table": "bigquerytables",
		"coments": "list_issue_comments", "am I": "who_am_i",
		"brush": "paint", "crimson": "paint", "bristles": "paint", "sable": "paint", "broken": "broken",
		"怎么删除文件": "zh_delete", "邮件": "zh_mail", "ｻｰﾊﾞｰ": "ja", "날씨": "ko", "อาหาร": "th", "СОЗДАТЬ задачи": "ru",
		"ΚΑΙΡΟΣ": "el", "evenement": "fr", "e\u0301ve\u0301nement": "fr", "Urlaub": "de", "كتاب": "ar", "मौसम": "hi", "ｐａｉｎｔ": "paint",
		"": "", " ?! ": "", "zebra": "", "the zebra": "", "unindexed": "", "hidden": "", "\xff": "",
	} {
		got := ""
		if best := index.Rank(query, everything(len(tools)), 1); len(best) > 0 {
			got = tools[best[0]].Name
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestLimitAndTies(t *testing.T) {
	index := search.NewIndex([]search.Document{{Name: "a_note"}, {Name: "note"}, {Name: "the_note"}, {Name: "zebra"}, {Name: "an_note"}})
	for limit, want := range map[int][]int{-1: nil, 0: nil, 1: {1}, 3: {1, 0, 2}, 100: {1, 0, 2, 4}} {
		if got := index.Rank("note", everything(1000), limit); !slices.Equal(got, want) {
			t.Errorf("limit %d: got %v, want %v", limit, got, want)
		}
	}
	if got := index.Rank("note", nil, 5); len(got) > 0 {
		t.Errorf("with nothing visible: got %v", got)
	}
}

func TestConcurrentQueries(t *testing.T) {
	index := search.NewIndex(tools)
	var group sync.WaitGroup
	for i, tool := range tools {
		query, visible := tool.Description+" issues", []uint64{^uint64(i)}
		want := index.Rank(query, visible, 5)
		group.Go(func() {
			for range 20 {
				if got := index.Rank(query, visible, 5); !slices.Equal(got, want) {
					t.Errorf("%q: got %v, want %v", query, got, want)
				}
			}
		})
	}
	group.Wait()
}

// FuzzRank checks that whatever a tool is called, and whatever it says, its name finds it first.
func FuzzRank(f *testing.F) {
	for _, tool := range tools {
		f.Add(tool.Name, tool.Description, tool.InputSchema)
	}
	f.Fuzz(func(t *testing.T, name, description, schema string) {
		name = strings.TrimSpace(name)
		index := search.NewIndex([]search.Document{
			{Name: name + " x", Title: name, Description: name},
			{Name: name, Description: description, InputSchema: schema},
		})
		if got := index.Rank(name, everything(2), 2); len(got) == 0 || got[0] != 1 {
			t.Errorf("got %v", got)
		}
		if got := index.Rank(description, []uint64{1}, 2); slices.Contains(got, 1) {
			t.Errorf("got the hidden document: %v", got)
		}
	})
}

func BenchmarkRank(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	documents := make([]search.Document, 1200)
	for i := range documents {
		documents[i] = search.Document{Name: randomText(random, 3, "_"), Description: randomText(random, 8, " ")}
	}
	index, visible := search.NewIndex(documents), everything(len(documents))
	for b.Loop() {
		index.Rank("remove the labels of a pull request", visible, 5)
	}
}
