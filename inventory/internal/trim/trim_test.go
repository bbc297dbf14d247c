package trim_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/internal/trim"
)

func TestFields(t *testing.T) {
	const (
		record   = `{"id":9007199254740993, "title":"\u00e9", "user":{"login":"a", "age":1.50}, "labels":[{"name":"x","color":"y"}], "a.b":1}`
		envelope = `{"total":90,"items":[{"n":1,"type":"a"},{"type":"b"}],"type":"page","paging":{"after":"c"},"other":{"x":1}}`
		twoLists = `{"added":[{"n":1,"by":"somebody"},{"n":2}],"removed":[{"n":3,"why":"x"}]}`
	)
	for _, test := range []struct{ data, fields, want, note string }{
		{record, "user.age title id", `{"id":9007199254740993,"title":"\u00e9","user":{"age":1.50}}`, ""},
		{record, "labels.name a.b", `{"labels":[{"name":"x"}],"a.b":1}`, ""},
		{record, "user user.login", `{"user":{"login":"a","age":1.50}}`, ""},
		{record, "id *", record, ""},
		{record, "name", `{}`, `nothing matched name. In place of "name" there is: id, title, user, labels, a.b.`},
		{record, "user.logn", `{"user":{}}`, `Did you mean "login"?`},
		{envelope, "n", `{"total":90,"items":[{"n":1},{}],"type":"page","paging":{"after":"c"}}`, ""},
		{envelope, "items.n other.x", `{"total":90,"items":[{"n":1},{}],"type":"page","paging":{"after":"c"},"other":{"x":1}}`, ""},
		{envelope, "type", `{"total":90,"items":[{"type":"a"},{"type":"b"}],"type":"page","paging":{"after":"c"}}`, ""},
		{envelope, "total", `{"total":90,"type":"page","paging":{"after":"c"}}`, ""},
		{envelope, "size", `{"total":90,"type":"page","paging":{"after":"c"}}`, "there is: n, type."},
		{twoLists, "n", `{"added":[{"n":1},{"n":2}],"removed":[{"n":3}]}`, ""},
		{twoLists, "why", `{"removed":[{"why":"x"}]}`, ""},
		{twoLists, "added.n", `{"added":[{"n":1},{"n":2}]}`, ""},
		{`{"a":[{"n":1}],"b":[]}`, "m", `{"b":[]}`, "nothing matched m"},
		{`{"result":[]}`, "n", `{"result":[]}`, ""},
		{`[{"user":null},[{"\u0075ser":null}]]`, "user.login", `[{"user":null},[{"\u0075ser":null}]]`, ""},
	} {
		got, err := trim.JSON([]byte(test.data), trim.Options{Fields: strings.Fields(test.fields)})
		if err != nil || string(got.Data) != test.want || !strings.Contains(got.Note, test.note) || (got.Note == "") != (test.note == "") {
			t.Errorf("%s: got %s, %q, %v", test.fields, got.Data, got.Note, err)
		}
	}
}

func TestBriefViewsAndWrites(t *testing.T) {
	const data = `{"id":1,"body":"text"}`
	id, absent := []string{"id"}, []string{"absent"}
	for _, test := range []struct {
		options    trim.Options
		want, note string
	}{
		{trim.Options{Brief: id}, `{"id":1}`, `Left out: body. To choose members, call again with result_fields: dotted paths, or ["*"] for all.`},
		{trim.Options{Brief: id, Write: true}, `{"id":1}`, `Left out: body.`},
		{trim.Options{Brief: id, Fields: []string{"body"}}, `{"body":"text"}`, ""},
		{trim.Options{Brief: absent}, data, ""},
		{trim.Options{Budget: 5, Write: true}, data, ""},
		{trim.Options{Fields: absent, Write: true}, data, `In result_fields, nothing matched absent. In place of "absent" there is: id, body.`},
	} {
		if got, err := trim.JSON([]byte(data), test.options); err != nil || string(got.Data) != test.want || got.Note != test.note {
			t.Errorf("%+v: got %s, %q, %v", test.options, got.Data, got.Note, err)
		}
	}
}

func TestABriefViewLosesNothingUnsaid(t *testing.T) {
	for data, want := range map[string]string{
		`[` + repeat(9, `{"id":#}`) + `,{"id":9,"late":true}]`:               "Left out: late.",
		`{"items":[{"id":1}],"links":["` + strings.Repeat("x", 2000) + `"]}`: "Left out: links.",
		`{"items":[{"id":1}],"facets":{"open":2}}`:                           "Left out: facets.",
		`{"items":[{"id":1,"body":"text"}],"users":[{"x":1}]}`:               "Left out: body, users.x.",
	} {
		if got, err := trim.JSON([]byte(data), trim.Options{Brief: []string{"id"}}); err != nil || !strings.HasPrefix(got.Note, want) {
			t.Errorf("%s: got %s, %q, %v", data, got.Data, got.Note, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, data := range []string{"", "plain", `{"a":1} x`, `[1,}`, `{"a":[{]}`, strings.Repeat("[", 1e6)} {
		for _, options := range []trim.Options{{Fields: []string{"a"}}, {Offset: 1}} {
			if _, err := trim.JSON([]byte(data), options); !errors.Is(err, trim.ErrNotJSON) || len(err.Error()) > 300 {
				t.Errorf("%.20q: got %.400v", data, err)
			}
		}
	}
	jsonError := func(data string, o trim.Options) error { _, err := trim.JSON([]byte(data), o); return err }
	textError := func(text string, o trim.Options) error { _, err := trim.Texts([]string{text}, o); return err }
	for want, err := range map[string]error{
		"2 is outside the list, which has 2 items": jsonError(`[1,2]`, trim.Options{Offset: 2}),
		"-1 is outside the list":                   jsonError(`[1,2]`, trim.Options{Offset: -1}),
		"has no list":                              jsonError(`{"a":1}`, trim.Options{Offset: 1}),
		"3 is outside the text, which has 3 bytes": textError("abc", trim.Options{Offset: 3}),
		"call again without result_fields":         textError("abc", trim.Options{Fields: []string{"a"}}),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIsCopy(t *testing.T) {
	const data = `{"result":[{"a":1,"é":"é"},[true,null]]}`
	for text, want := range map[string]bool{
		`{"result": [{"\u00e9": "\u00e9", "a": 1.0}, [true, null]]}`: true,
		`[{"a":1,"é":"é"},[true,null]]`:                              true,
		`[[true,null],{"a":1,"é":"é"}]`:                              false,
		`[{"é":1,"a":"é"},[true,null]]`:                              false,
		`[{"a":"1","é":"é"},[true,null]]`:                            false,
		`[{"a":1,"é":"é"},[false,null]]`:                             false,
		`[{"a":1,"é":"é"},[true,null]`:                               false,
	} {
		if trim.IsCopy(text, []byte(data)) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func repeat(count int, format string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", strconv.Itoa(i))
	}
	return strings.Join(parts, ",")
}

// tickets returns a page whose telling members come after many that are not.
func tickets(count int) []byte {
	links := repeat(12, `"link#":"https://tickets.example/api/tickets/N/links/of/some/kind"`)
	person := `{"id":N,` + links + `,"admin":false,"login":"personN"}`
	ticket := `{` + links + `,` + repeat(30, `"flag#":false`) + `,"body":"` + strings.Repeat("word ", 200) + `N","author":` + person +
		`,"tags":[{"id":N,"color":"red","name":"tagN"}],"state":"open","title":"The printer on floor N is on fire","number":N}`
	return []byte(`{"tickets":[` + repeat(count, strings.ReplaceAll(ticket, "N", "#")) + `],"total":900,"next":"c2"}`)
}

func TestBudgetKeepsEveryItemAndTheTellingMembers(t *testing.T) {
	got, err := trim.JSON(tickets(30), trim.Options{Budget: 5000})
	if size := len(got.Data) + len(got.Note); err != nil || size > 5000 {
		t.Fatalf("got %d bytes, %v", size, err)
	}
	for _, want := range []string{`"login":"person29"`, `"name":"tag29"`, `"state":"open","title":"The printer on floor 29 is on fire","number":29}],"total":900,"next":"c2"}`} {
		if !bytes.Contains(got.Data, []byte(want)) {
			t.Errorf("%s is not in %s", want, got.Data)
		}
	}
	if !strings.HasPrefix(got.Note, "Left out: tickets.body, ") || strings.Contains(got.Note, "result_offset") {
		t.Errorf("got the note %q", got.Note)
	}
}

func TestBudgetLeavesOutALongValue(t *testing.T) {
	got, _ := trim.JSON([]byte(`{"id":1,"log":"`+strings.Repeat("x", 2000)+`","tags":["a","b"]}`), trim.Options{Budget: 1000})
	if string(got.Data) != `{"id":1,"tags":["a","b"]}` || !strings.HasPrefix(got.Note, "Left out: log.") {
		t.Errorf("got %s, %q", got.Data, got.Note)
	}
}

func TestHostileShapesCostLinearMemory(t *testing.T) {
	for name, data := range map[string]string{
		"keys":       `{` + repeat(200_000, `"#":1`) + `}`,
		"inner keys": `[` + repeat(100_000, `{"id":#,"m":{"#":{"#":1}}}`) + `]`,
		"long name":  `{"a":{"` + strings.Repeat("n", 1e6) + `":{` + repeat(1000, `"#":1`) + `}}}`,
		"objects":    `[` + repeat(20, strings.Repeat(`{"a":`, 9000)+"1"+strings.Repeat("}", 9000)) + `]`,
		"lists":      `[` + repeat(50, strings.Repeat(`[`, 9000)+strings.Repeat("]", 9000)) + `]`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := trim.JSON([]byte(data), trim.Options{Budget: 20_000})
		runtime.ReadMemStats(&after)
		size, allocated := len(got.Data)+len(got.Note), int(after.TotalAlloc-before.TotalAlloc)
		if err != nil || size > 20_000 || got.Note == "" || allocated > 20*len(data) {
			t.Errorf("%s: %d bytes became %d, with %d allocated: %v", name, len(data), size, allocated, err)
		}
	}
}

func randomValue(r *rand.Rand, depth int) string {
	scalars := []string{`null`, `true`, `1.0`, `12345678901234567890`, `-1e400`, `""`, `"é\n\"],{"`, `"https://a.example"`}
	if depth == 0 || r.IntN(3) == 0 {
		return scalars[r.IntN(len(scalars))]
	}
	var parts []string
	isObject := r.IntN(4) > 0
	for _, name := range []string{"id", "b", "name", "d.e"} {
		if part := randomValue(r, depth-1); r.IntN(4) > 0 && isObject {
			parts = append(parts, strconv.Quote(name)+": "+part)
		} else if !isObject {
			parts = append(parts, part)
		}
	}
	if isObject {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ",\n") + "]"
}

// isPartOf reports whether a value is another with some members left out.
func isPartOf(part, whole *schema.Node) bool {
	rest := whole.Members()
	for _, member := range part.Members() {
		i := slices.IndexFunc(rest, func(m schema.Member) bool { return m.Name == member.Name })
		if i < 0 || !isPartOf(member.Value, rest[i].Value) {
			return false
		}
		rest = rest[i+1:]
	}
	return part.Kind() == whole.Kind() && part.Text() == whole.Text() && slices.EqualFunc(part.Elements(), whole.Elements(), isPartOf)
}

var nextOffset = regexp.MustCompile(`result_offset (\d+)\.$`)

func offsetIn(note string) (offset int) {
	if match := nextOffset.FindStringSubmatch(note); match != nil {
		offset, _ = strconv.Atoi(match[1])
	}
	return offset
}

func TestPagingGivesEveryItemAndChangesNoValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		items := make([]string, 1+r.IntN(150))
		for i := range items {
			items[i] = fmt.Sprintf(`{"number":%d,"b":%s}`, i, randomValue(r, 2))
		}
		data := []byte(`{"total":7,"items":[` + strings.Join(items, ", ") + `],"next":"c"}`)
		whole, _ := schema.Parse(data)
		fields := [][]string{nil, {"*"}, {"number", "b.name"}}[r.IntN(3)]
		options := trim.Options{Fields: fields, Budget: 400 + r.IntN(3000)}
		var seen []*schema.Node
		for more := true; more; more = options.Offset > 0 {
			got, err := trim.JSON(data, options)
			page, parseErr := schema.Parse(got.Data)
			if err != nil || parseErr != nil || page.Get("total").Text() != "7" || page.Get("next").Text() != "c" {
				t.Fatalf("%+v: got %s, %v", options, got.Data, err)
			}
			if size := len(got.Data) + len(got.Note); size > options.Budget && len(page.Get("items").Elements()) > 1 {
				t.Fatalf("%+v: got %d bytes: %s %s", options, size, got.Data, got.Note)
			}
			seen = append(seen, page.Get("items").Elements()...)
			options.Offset = offsetIn(got.Note)
		}
		all := schema.Array(seen...)
		if !isPartOf(all, whole.Get("items")) || len(fields) == 1 && all.JSON() != whole.Get("items").JSON() {
			t.Fatalf("%+v: got %s from %s", options, all.JSON(), data)
		}
	}
}

func TestPagingGivesTheWholeText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		text, longest := "", 1+r.IntN(300)
		for range r.IntN(30) {
			text += strings.Repeat("é🙂", r.IntN(longest)) + "\n"
		}
		options, seen := trim.Options{Budget: 120 + r.IntN(1000)}, ""
		for more := true; more; more = options.Offset > 0 {
			page, err := trim.Texts([]string{text}, options)
			kept, note := page.Of(text, 0), page.Note
			endsInLine := strings.Contains(kept, "\n") && !strings.HasSuffix(kept, "\n")
			if err != nil || len(kept)+len(note) > options.Budget || !utf8.ValidString(kept) || endsInLine {
				t.Fatalf("%+v: got %q, %q, %v", options, kept, note, err)
			}
			seen += kept
			options.Offset = offsetIn(note)
		}
		if seen != text {
			t.Fatalf("got %q, want %q", seen, text)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"total":1,"items":[{"a":{"b":[1,{"c":2}]}},{"a":null},3]}`, "a.b", uint8(20), int8(1))
	f.Add(`[{"id":1,"x":"\\"},{"id":2,"x":{}}]`, "", uint8(9), int8(0))
	f.Fuzz(func(t *testing.T, data, fields string, budget uint8, offset int8) {
		options := trim.Options{Fields: strings.Fields(fields), Budget: 3 * int(budget), Offset: int(offset)}
		if page, err := trim.Texts([]string{fields, data, fields}, options); err == nil && page.Note != "" && page.End <= page.Start {
			t.Fatalf("the page %+v is empty", page)
		}
		got, err := trim.JSON([]byte(data), options)
		whole, invalid := schema.Parse([]byte(data))
		if invalid != nil {
			return
		}
		if !trim.IsCopy(whole.JSON(), []byte(data)) {
			t.Fatalf("%s is no copy", whole.JSON())
		}
		if errors.Is(err, trim.ErrNotJSON) || err == nil && !jsontext.Value(got.Data).IsValid() {
			t.Fatalf("got %s, %v", got.Data, err)
		}
		if part, _ := schema.Parse(got.Data); offset == 0 && offsetIn(got.Note) == 0 && !isPartOf(part, whole) {
			t.Fatalf("got %s", got.Data)
		}
	})
}

func BenchmarkMegabyte(b *testing.B) {
	data := tickets(300)
	for name, options := range map[string]trim.Options{
		"fields": {Fields: []string{"number", "title", "author.login"}},
		"budget": {Budget: 16_000},
	} {
		for shape, data := range map[string][]byte{"envelope": data, "list": data[len(`{"tickets":`) : bytes.LastIndexByte(data, ']')+1]} {
			b.Run(name+"/"+shape, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					_, _ = trim.JSON(data, options)
				}
			})
		}
	}
}
