package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/inventory"
)

const preamble = "package tooldefs\n\nimport \"context\"\n\nvar _ context.Context\n\n"

// load reads a module, in a folder of the given name, that has these files in its tooldefs.
func load(t testing.TB, folder string, files map[string]string) *gen.Definitions {
	t.Helper()
	module := fstest.MapFS{"go.mod": {Data: []byte("module example.test/app\n\ngo 1.26\n")}}
	for name, content := range files {
		module["tooldefs/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir := filepath.Join(t.TempDir(), folder)
	if err := os.CopyFS(dir, module); err != nil {
		t.Fatal(err)
	}
	definitions, err := gen.Load(t.Context(), gen.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return definitions
}

func generate(t *testing.T, folder string, files map[string]string) map[string]string {
	t.Helper()
	definitions := load(t, folder, files)
	generated, err := definitions.Files("")
	if err != nil {
		t.Fatal(err, definitions.Diagnostics)
	}
	contents := map[string]string{}
	for _, file := range generated {
		contents[file.Name] = string(file.Content)
	}
	return contents
}

func TestOutputDependsOnlyOnTheDefinitions(t *testing.T) {
	const first = preamble + `
// Issues, and
// their comments.
//
//inv:toolset default
//inv:icon icon.svg
const Issues = "issues"

//inv:instructions issues
const Advice = ` + "`Search\nfirst.`" + `

//inv:feature
const Fast = "fast"

//inv:enum
type State string

const Open State = "open"

type Args struct {
	// Which
	// state.
	State State
}

// List lists.
// Then see [Get].
//
//inv:tool list
//inv:access read
//inv:toolsets issues
//inv:features fast
//inv:title "A title"
//inv:meta ui {"a": 1}
func List(context.Context, Args) (Args, error) { return Args{}, nil }
`
	const second = preamble + `
//inv:toolset
const Admin = "admin"

//inv:instructions issues
const Warning = "Take care."

const Closed State = "closed"

//inv:tool list
//inv:access read
//inv:toolsets issues
//inv:features !fast
func SlowList(context.Context, struct{ Args }) (string, error) { return "", nil }

//inv:tool get
//inv:access read
//inv:toolsets admin issues
//inv:schema get.json
func Get(context.Context) (string, error) { return "", nil }
`
	const icon, schema = "<svg>\n</svg>\n", "{\n\"type\": \"object\",\n\"properties\": {}\n}\n"
	onWindows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

	want := generate(t, "app", map[string]string{"a.go": first, "b.go": second, "icon.svg": icon, "get.json": schema})
	got := generate(t, "my café (copy)", map[string]string{
		"b.go": onWindows(first), "a.go": onWindows(second), "icon.svg": onWindows(icon), "get.json": onWindows(schema),
	})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// chain declares the types T0 to Tn. Each is made of the one before, by a format.
func chain(n int, format string) string {
	source := "type T0 struct{ Leaf int }\n"
	for i := 1; i <= n; i++ {
		source += fmt.Sprintf("type T%d "+format+"\n", i, i-1)
	}
	return source
}

func tool(directive, in, out string) string {
	return fmt.Sprintf("//inv:tool t\n//inv:access read\n%sfunc T(context.Context, %s) (out %s, err error) { return }\n", directive, in, out)
}

func TestLimits(t *testing.T) {
	const (
		doubling = "struct{ A, B *T%d }"
		nesting  = "struct{ A *T%d }"
	)
	nestedSchema := func(levels int) string {
		return `{"type":"object","not":` + strings.Repeat(`{"not":`, levels-2) + "{}" + strings.Repeat("}", levels-1)
	}
	scoped := func(length int) string {
		return "//inv:scope\nconst S = `" + strings.Repeat("s", length) + "`\n" + tool("//inv:scopes none\n", "any", "string")
	}
	template := func(variables int) string {
		uri := "n:/"
		for i := range variables {
			uri += fmt.Sprintf("/{v%d}", i)
		}
		return "//inv:resource r " + uri + "\nfunc R(context.Context, map[string]string) (out string, err error) { return }\n"
	}
	named := func(length int) string {
		return strings.Replace(tool("// Does.\n", "any", "string"), "//inv:tool t", "//inv:tool "+strings.Repeat("t", length), 1)
	}
	described := func(length int) string { return tool("// "+strings.Repeat("é", length)+"\n", "any", "string") }
	instructed := func(length int) string {
		return "//inv:instructions\nconst I = `" + strings.Repeat("é", length) + "`\n" + described(1)
	}
	const recursive = `{"type":"object","properties":{"A":{"$ref":"#"},"B":{"$ref":"#"}},"additionalProperties":false}`
	withLeaves := strings.NewReplacer("Leaf int", "A, B any") // since the schema names those at every level
	withSchema, withIcon := tool("//inv:schema file.svg\n", "any", "string"), tool("//inv:icon file.svg\n", "any", "string")
	for name, c := range map[string]struct{ source, file, want string }{
		"deepest arguments":      {source: chain(63, nesting) + tool("", "T63", "string")},
		"arguments too deep":     {source: chain(64, nesting) + tool("", "T64", "string"), want: "nested more than 64 levels deep"},
		"exponential arguments":  {source: chain(60, doubling) + tool("", "T60", "string"), want: "larger than 256 KiB"},
		"exponential result":     {source: chain(60, "struct{ A, B, C, D, E, F, G, H []T%d }") + tool("", "any", "T60")},
		"largest icon":           {source: withIcon, file: strings.Repeat(" ", 64<<10)},
		"icon too large":         {source: withIcon, file: strings.Repeat(" ", 64<<10+1), want: "larger than 64 KiB"},
		"schema file too large":  {source: withSchema, file: strings.Repeat(" ", 256<<10+1), want: "larger than 256 KiB"},
		"deepest schema file":    {source: withSchema, file: nestedSchema(130)},
		"schema file too deep":   {source: withSchema, file: nestedSchema(131), want: "nested more than 130 levels deep"},
		"longest name":           {source: tool("//inv:alias "+strings.Repeat("a", 128)+"\n", "any", "string")},
		"name too long":          {source: tool("//inv:alias "+strings.Repeat("a", 129)+"\n", "any", "string"), want: "use 1 to 128"},
		"longest scope":          {source: scoped(256)},
		"scope too long":         {source: scoped(257), want: "use 1 to 256"},
		"most portable name":     {source: named(64)},
		"name past portable":     {source: named(65), want: "more than 64 characters"},
		"longest description":    {source: described(2048)},
		"description too long":   {source: described(2049), want: "cuts a description at 2048"},
		"longest instructions":   {source: instructed(2048)},
		"instructions too long":  {source: instructed(2049), want: "cuts instructions at 2048"},
		"too many variables":     {source: template(101), want: "more than 100 variables"},
		"references that double": {source: withLeaves.Replace(chain(60, doubling)) + tool("//inv:schema file.svg\n", "T60", "string"), file: recursive},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			definitions := load(t, "app", map[string]string{"a.go": preamble + c.source, "file.svg": c.file})
			if c.want != "" {
				if got := definitions.Diagnostics; len(got) != 1 || !strings.Contains(got[0].Message, c.want) {
					t.Errorf("got %v, want one diagnostic with %q", got, c.want)
				}
				return
			}
			if _, err := definitions.Files(""); err != nil {
				t.Fatal(err, definitions.Diagnostics)
			}
			if got := fmt.Sprint(definitions.Diagnostics); strings.Contains(got, "characters") {
				t.Errorf("a text within its limit got %s", got)
			}
			if size := len(definitions.Catalog.Tools[0].OutputSchema); size > 8<<10 {
				t.Errorf("the output schema has %d bytes", size)
			}
		})
	}
}

// catalogOf returns the tables of some declarations.
func catalogOf(t *testing.T, source string) *inventory.Catalog {
	t.Helper()
	definitions := load(t, "app", map[string]string{"a.go": preamble + source})
	if definitions.Catalog == nil {
		t.Fatal(definitions.Diagnostics)
	}
	return definitions.Catalog
}

func TestAResultIsDescribedToFiveLevels(t *testing.T) {
	schema := catalogOf(t, chain(9, "struct{ A T%d }")+tool("", "any", "T9")).Tools[0].OutputSchema
	if levels := strings.Count(schema, `"A":`); levels != 5 {
		t.Errorf("%d levels are described in %s", levels, schema)
	}
}

func TestDescriptionsGiveWayBeforeStructure(t *testing.T) {
	schema := func(comment string) string {
		return catalogOf(t, "type Out struct{ Inner struct {\nLeaf int "+comment+"\n} }\n"+tool("", "any", "Out")).Tools[0].OutputSchema
	}
	if got := schema("// Short."); !strings.Contains(got, "Short.") {
		t.Errorf("a description that fits is not in %s", got)
	}
	if got, want := schema("// "+strings.Repeat("long ", 2000)), schema(""); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInstructionsAreSortedByText(t *testing.T) {
	got := catalogOf(t, "//inv:instructions\nconst A = `Second.`\n\n//inv:instructions\nconst B = `First.`\n").Instructions
	if got[0].Text != "First." || got[1].Text != "Second." {
		t.Errorf("got %v", got)
	}
}

func TestAbsentStructGetsDefaultsOnlyIfThatIsValid(t *testing.T) {
	for key, want := range map[string]bool{"Key *string": true, "Key string": false} {
		source := "type In struct{ Inner struct{ " + key + "; N int `default:\"2\"` } `json:\",omitzero\"` }\n" + tool("", "In", "string")
		decoders := generate(t, "app", map[string]string{"a.go": preamble + source})["decoders.go"]
		if got := strings.Contains(decoders, `Default: "{}"`); got != want {
			t.Errorf("with %s, got %t:\n%s", key, got, decoders)
		}
	}
}

func BenchmarkLoadEnums(b *testing.B) {
	for _, enums := range []int{1000, 4000} {
		var source strings.Builder
		for i := range enums {
			fmt.Fprintf(&source, "//inv:enum\ntype E%d string\n\nconst A%[1]d, B%[1]d E%[1]d = `a`, `b`\n\n", i)
		}
		b.Run(fmt.Sprint(enums), func(b *testing.B) {
			for b.Loop() {
				load(b, "app", map[string]string{"a.go": preamble + source.String()})
			}
		})
	}
}
