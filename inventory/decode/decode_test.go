package decode_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/decode"
	"github.com/invgen/invgen/inventory/internal/mcptest"
	"github.com/invgen/invgen/inventory/internal/testcatalog/defs"
	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

var (
	store      = &defs.Store{}
	catalog    = mcptest.Must(generated.NewBuilder().WithToolsets(generated.ToolsetAll).Build())
	dispatcher = mcptest.Must(inventory.NewDispatcher(catalog, generated.Deps{Store: store}, inventory.DispatcherOptions{}))
)

// call sends bytes to a generated decoder, which no client's encoder has tidied up.
// It returns the result, and the handler's arguments if it ran and recorded them.
func call(tool, arguments string) (*mcp.CallToolResult, any) {
	r := &inventory.Request{Selection: dispatcher.Selection(), Method: "tools/call", Name: tool, Arguments: json.RawMessage(arguments)}
	result := mcptest.Must(r.Serve(context.Background())).(*mcp.CallToolResult)
	if runs := store.TakeRuns(); runs != nil {
		return result, runs[0]
	}
	return result, nil
}

// outcome returns the arguments that the handler got, as JSON without its null members, or the problems.
func outcome(t *testing.T, tool, arguments string) string {
	t.Helper()
	result, got := call(tool, arguments)
	if result.IsError != (got == nil) {
		t.Errorf("%s: isError is %v, and the handler got %v", arguments, result.IsError, got)
	}
	if result.IsError {
		return strings.TrimPrefix(mcptest.Text(result), "error: invalid arguments:\n- ")
	}
	text := string(mcptest.Must(json.Marshal(got)))
	return strings.NewReplacer(`"count":null,`, "", `"inline":null,`, "", `"big":null,`, "", `,"big":null`, "", `"big":null`, "").Replace(text)
}

func check(t *testing.T, tool string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		mcptest.Equal(t, fmt.Sprintf("%.80s", c[0]), strings.Replace(outcome(t, tool, c[0]), ",}", "}", 1), c[1])
	}
}

func TestNothingIsLost(t *testing.T) {
	check(t, "take", [][2]string{
		{``, `{}`},
		{` null `, `{}`},
		{`{"name":null,"count":null,"tags":null,"any":null}`, `{}`},
		{`{"int64":9007199254740993,"uint64":18446744073709551615}`, `{"int64":9007199254740993,"uint64":18446744073709551615}`},
		{`{"int64":-9223372036854775808,"int8":-128}`, `{"int8":-128,"int64":-9223372036854775808}`},
		{`{"int8":"42","uint16":42.0,"int64":4.2e1,"uint64":" 4200E-2 "}`, `{"int8":42,"uint16":42,"int64":42,"uint64":42}`},
		{`{"int64":9.007199254740993e15,"uint64":-0.0e99999}`, `{"int64":9007199254740993}`},
		{`{"flag":"true","ratio":"1.5","id":"7","count":0}`, `{"flag":true,"ratio":1.5,"count":0,"id":"7"}`},
		{`{"grid":"[[1],\"[2]\"]","scores":" {\"a\":1}"}`, `{"grid":[[1],[2]],"scores":{"a":1}}`},
		{`"{\"page\":2}"`, `{"page":2}`},
		{`{"n\u0061me":"日本語😀","note":"a\nb"}`, `{"note":"a\nb","name":"日本語😀"}`},
		{`{"any":["42","[1]",9007199254740993,1e999,0.1]}`, `{"any":["42","[1]",9007199254740993,1e999,0.1]}`},
		{`{"raw" : {"z":1.0,"a":"[1]"} , "big": 123456789012345678901234567890}`, `{"big":123456789012345678901234567890,"raw":{"z":1.0,"a":"[1]"}}`},
		{`{"raw":null}`, `{"raw":null}`},
	})
}

func TestWhatClientsSend(t *testing.T) {
	check(t, "take", [][2]string{
		{`""`, `{}`},
		{`{"colour":"","slug":"","name":"","int64":"","ratio":"","count":"","flag":"","when":"","tags":"","scores":"","inline":"","address":""}`, `{}`},
		{`{"int64":"null","count":"null","flag":"null","when":"null","tags":"null","scores":"null","inline":"null"}`, `{}`},
		{`{"note":"null","slug":"null","any":"null","raw":""}`, `{"note":"null","slug":"null","raw":"","any":"null"}`},
		{`{"note":40123,"name":-12,"pairs":[{"left":9007199254740991,"right":""}]}`, `{"note":"40123","name":"-12","pairs":[{"left":"9007199254740991","right":""}]}`},
		{`{"tags":"a","pairs":{"left":"l","right":"r"}}`, `{"tags":["a"],"pairs":[{"left":"l","right":"r"}]}`},
		{`{"when":"2030-01-31t15:04:05z"}`, `{"when":"2030-01-31T15:04:05Z"}`},
	})
	check(t, "fill", [][2]string{
		{`{"must":"","size":"","on":"null","colour":"","tags":"a, b"}`, `{"must":"","size":30,"on":true,"colour":"green","tags":["a, b"],"limits":{"most":9}}`},
	})
}

const changed = ", which may have been changed on its way; send it in quotes"

func TestRefusals(t *testing.T) {
	check(t, "take", [][2]string{
		{`{"int64":1.5}`, `int64: must be an integer, got 1.5`},
		{`{"int64":1e-99999}`, `int64: must be an integer, got 1e-99999`},
		{`{"int64":"0x10"}`, `int64: must be an integer, got "0x10"`},
		{`{"grid":[[""]]}`, `grid[0][0]: must be an integer, got ""`},
		{`{"int8":128}`, `int8: is out of range: must be from -128 to 127, got 128`},
		{`{"uint16":-1}`, `uint16: is out of range: must be from 0 to 65535, got -1`},
		{`{"uint64":18446744073709551616}`, `uint64: is out of range: must be from 0 to 18446744073709551615, got 18446744073709551616`},
		{`{"int64":1e999999999999}`, `int64: is out of range: must be from -9223372036854775808 to 9223372036854775807, got 1e999999999999`},
		{`{"float32":1e39}`, `float32: is out of range for a 32-bit number, got 1e39`},
		{`{"ratio":1.75}`, `ratio: must be at most 1.5, got 1.75`},
		{`{"flag":1}`, `flag: must be a boolean, got a number`},
		{`{"flag":"yes"}`, `flag: must be a boolean, got "yes"`},
		{`{"name":true}`, `name: must be a string, got a boolean`},
		{`{"note":1.10}`, `note: must be a string, got the number 1.10` + changed},
		{`{"note":4e2}`, `note: must be a string, got the number 4e2` + changed},
		{`{"note":9007199254740992}`, `note: must be a string, got the number 9007199254740992` + changed},
		{`{"colour":"null"}`, `colour: must be one of "red", "green", got "null"`},
		{`{"name":"é"}`, `name: must have at least 2 characters, got 1`},
		{`{"slug":"A"}`, `slug: must match the pattern ^[a-z]+$, got "A"`},
		{`{"colour":"Red"}`, `colour: must be one of "red", "green", got "Red"`},
		{`{"page":1,"page":1}`, `page: is given more than once`},
		{`{"page":null,"page":1}`, `page: is given more than once`},
		{`{"scores":{"a b":1,"a b":2}}`, `scores["a b"]: is given more than once`},
		{`{"any":[{"a":1,"a":2}]}`, `any[0].a: is given more than once`},
		{`{"raw":[{"a":1,"a":2}]}`, `raw[0].a: is given more than once`},
		{`{"Color":"red"}`, `Color: is not a known name; did you mean "colour"?`},
		{`{"pairs":[{"left":"","middle":1}]}`, `pairs[0].middle: is not a known name; the names are left, right`},
		{`{"pairs":[null]}`, `pairs[0]: must be an object, got null`},
		{`{"by_hue":{"blue":{"text":""}}}`, `by_hue.blue: is not a known key; the keys are "red", "green"`},
		{`{"point":[1]}`, `point: must have exactly 2 items, got 1`},
		{`{"tags":"a, b"}`, `tags[0]: must be one of "a", "b", "c", got "a, b"`},
		{`{"grid":[1,2]}`, "grid[0]: must be an array, got a number\n- grid[1]: must be an array, got a number"},
		{`{"point":1}`, `point: must be an array, got a number`},
		{`{"tags":"[\"a\"] more"}`, `tags: must be an array, got a string that is not valid JSON`},
		{`{"when":"2030-01-31"}`, `when: must be an RFC 3339 date and time such as 2030-01-31T15:04:05Z, got "2030-01-31"`},
		{`{"blob":"!"}`, `blob: must be a base64 string: illegal base64 data at input byte 0`},
		{`{"address":"x"}`, `address: ParseAddr("x"): unable to parse IP`},
		{`[]`, `arguments: must be an object, got an array`},
		{
			`{"page":0,"tags":["a","x","b","c"],"pairs":[{},{"left":{}}]}`,
			"page: must be at least 1, got 0\n" +
				"- tags[1]: must be one of \"a\", \"b\", \"c\", got \"x\"\n" +
				"- tags: must have at most 3 items, got 4\n" +
				"- pairs[0].left: is required\n" +
				"- pairs[1].left: must be a string, got an object",
		},
	})
	for _, malformed := range []string{`{"name":"\ud800"}`, "{\"name\":\"\xff\xff\"}", `{"page":1`, `{} {}`, `{1:2}`} {
		mcptest.Contains(t, malformed, outcome(t, "take", malformed), "is not valid JSON")
	}
	check(t, "browse", [][2]string{{`{"x":1}`, `x: is not a known name; this object takes none`}})
}

func TestDefaults(t *testing.T) {
	const filled = `{"must":"","size":30,"on":true,"colour":"green","tags":["a","b"],"limits":{"most":9}}`
	check(t, "fill", [][2]string{
		{`{"must":""}`, filled},
		{`{"must":"","size":null,"on":null,"nested":null}`, filled},
		{`{"must":"","size":0,"on":false,"tags":[],"nested":{"key":"k"}}`, `{"must":"","size":0,"on":false,"colour":"green","tags":[],"nested":{"key":"k","depth":2},"limits":{"most":9}}`},
		{`{"must":null,"nested":{}}`, "nested.key: is required\n- must: is required"},
	})
}

const stopped = "\nChecking stopped here; there may be more problems."

// allocated returns how many bytes f allocates.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, key := range []string{"any", "raw"} {
		if _, got := call("take", `{"`+key+`":`+nested(decode.MaxDepth-1)+`}`); got == nil {
			t.Errorf("%s: nesting at the limit was refused", key)
		}
		for _, depth := range []int{decode.MaxDepth, 1 << 20} {
			mcptest.Contains(t, key, outcome(t, "take", `{"`+key+`":`+nested(depth)+`}`), "is nested more than 64 levels deep"+stopped)
		}
	}
	digits := strings.Repeat("9", 1<<20)
	for _, key := range []string{"int64", "ratio", "number", "any", "big"} {
		mcptest.Equal(t, key, outcome(t, "take", `{"`+key+`":`+digits+`}`), key+": is a number of more than 512 characters"+stopped)
	}
	many := outcome(t, "take", `{"grid":[`+strings.Repeat("true,", 1<<16)+`[]]}`)
	if strings.Count(many, "grid[") != decode.MaxProblems || !strings.HasSuffix(many, stopped) {
		t.Errorf("problems past the cap: %s", many)
	}
	long := `{"tags":[` + strings.Repeat(`"a",`, 1<<18) + `"a"]}`
	mcptest.Equal(t, "a long list", outcome(t, "take", long), "tags: must have at most 3 items, got 262145")
	if used := allocated(func() { call("take", long) }); used > 3*len(long) {
		t.Errorf("refusing %d bytes past maxItems took %d", len(long), used)
	}
	if refusal := outcome(t, "take", `{"`+digits+`":1,"colour":"`+digits+`"}`); len(refusal) > 1000 {
		t.Errorf("a refusal of %d bytes repeats its input", len(refusal))
	}
}

func TestAValueTooLongToIndexIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("the input alone takes 2 GiB")
	}
	var text strings.Builder
	text.Grow(2<<30 + len(`""`))
	text.WriteByte('"')
	mebibyte := strings.Repeat("a", 1<<20)
	for range 2 << 10 {
		text.WriteString(mebibyte)
	}
	text.WriteByte('"')
	err := (&decode.Schema{JSON: `{"type":"string"}`}).CheckValue(text.String())
	mcptest.Contains(t, "the refusal", fmt.Sprint(err), "is longer than 2 GiB")
}

func TestStringsOfALongTextAreKeptWithoutIt(t *testing.T) {
	want := make([]string, 2000)
	for i := range want {
		want[i] = strings.Repeat(fmt.Sprint(i%10), i*7%1500)
	}
	want[1] = "kept"
	var got []string
	d := decode.Open(mcptest.Must(json.Marshal(want)))
	for decode.Slice(d, &got); d.Next(); {
		decode.String(d, decode.Append(&got))
	}
	if err := d.Close(); err != nil || !slices.Equal(got, want) {
		t.Fatalf("the strings have changed, or the error is %v", err)
	}
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	kept, before := got[1], liveBytes()
	clear(got)
	if freed := before - liveBytes(); freed < 1<<20 || kept != "kept" {
		t.Errorf("%q lets go of only %d bytes", kept, freed)
	}
}

func TestHandwrittenSchema(t *testing.T) {
	check(t, "grow", [][2]string{
		{`{"size":9007199254740993,"value":9007199254740993}`, `{"size":9007199254740993,"label":"leaf","value":9007199254740993,"children":null}`},
		{`{"size":4.2e1,"LABEL":"too long","children":[{"size":1,"label":"x"}]}`, `{"size":42,"label":"leaf","value":null,"children":[{"size":1,"label":"x","value":null,"children":null}]}`},
		{`{"size":9007199254740993.0}`, `{"size":9007199254740993,"label":"leaf","value":null,"children":null}`},
		{`{"size":1,"size":-1}`, `size: is given more than once`},
		{`"{\"size\":1}"`, `arguments: must be an object, got a string` + stopped},
		{``, `size: is required`},
		{`{"size":"3","label":"","children":{"size":"4","label":7}}`, `{"size":3,"label":"","value":null,"children":[{"size":4,"label":"7","value":null,"children":null}]}`},
		{`{"size":-1,"children":[{"size":-1}]}`, "size: must be at least 0, got -1\n- children[0].size: must be at least 0, got -1"},
	})
	for _, size := range []string{"1e30", "1e999999"} {
		mcptest.Contains(t, "an overflow", outcome(t, "grow", `{"size":`+size+`}`), "size: cannot be stored in int64")
	}
}

// FuzzInteger checks the reading of numbers against exact arithmetic.
func FuzzInteger(f *testing.F) {
	for _, seed := range []string{"0", "-0.0", "12.50e1", "9223372036854775807", "-9223372036854775809", "100000000000000000000e-2", "0.000001e6", "1.0000000000000000000001"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var number json.Number
		_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
		if json.Unmarshal([]byte(text), &number) != nil || string(number) != text || len(text) > decode.MaxNumberLength || len(exponent) > 4 {
			t.Skip()
		}
		exact, _ := new(big.Rat).SetString(text)
		_, got := call("take", `{"int64":`+text+`}`)
		if fits := exact.IsInt() && exact.Num().IsInt64(); fits != (got != nil) || fits && got.(defs.Everything).Int64 != exact.Num().Int64() {
			t.Errorf("%s was read as %+v", text, got)
		}
	})
}

func BenchmarkObject(b *testing.B) {
	var in struct {
		Owner, Repo, State string
		PerPage            int
	}
	fields := []decode.Field{
		{Name: "owner", Required: true},
		{Name: "repo", Required: true},
		{Name: "state", Keeps: decode.KeepsStrings, Default: `"open"`, Rules: &decode.Rules{Enum: []string{"open", "closed"}}},
		{Name: "per_page", Rules: &decode.Rules{Minimum: "1", Maximum: "100"}},
	}
	arguments := []byte(`{"owner":"octo-org","repo":"hello-world","per_page":50}`)
	for b.Loop() {
		d := decode.Open(arguments)
		for d.Object(fields); d.Next(); {
			switch d.Field() {
			case 0: // owner
				decode.String(d, &in.Owner)
			case 1: // repo
				decode.String(d, &in.Repo)
			case 2: // state
				decode.String(d, &in.State)
			case 3: // per_page
				decode.Integer(d, &in.PerPage)
			}
		}
		if err := d.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func TestPatternMeansWhatItDoesToClients(t *testing.T) {
	for text, fits := range map[string]bool{`"a b"`: true, `"a\u00a0b"`: true, `"\u3000 b"`: false, `"a \r"`: false} {
		d := decode.Open([]byte(`{"v":` + text + `}`))
		for d.Object([]decode.Field{{Name: "v", Rules: &decode.Rules{Pattern: `^\S\s.$`}}}); d.Next(); {
			decode.String(d, new(string))
		}
		if err := d.Close(); (err == nil) != fits {
			t.Errorf("%s: %v", text, err)
		}
	}
}
