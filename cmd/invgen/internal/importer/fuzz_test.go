package importer_test

import (
	"encoding/json"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
)

// FuzzImport checks that any document gives an error, or else well-formed files that are the same on every run.
func FuzzImport(f *testing.F) {
	for _, c := range conversions {
		f.Add(replyWith(c.schema))
	}
	for _, c := range documents {
		f.Add(api(c.version, c.members))
	}
	f.Add(withBody(`Body: {properties: {k: {}, id: {readOnly: true}}, discriminator: k}, A: {allOf: [` + ref("Body") + `, {required: [id], example: {k: A}}]}`))
	f.Add(api("3.1.0", `servers: [{url: "https://{a}.b.test", variables: {a: {default: api}}}]`+"\n"+`paths: {"/{n=a/**}": {get: {}}, "/a/{b}:c": {get: {}}}`))
	f.Fuzz(func(t *testing.T, document string) {
		first := run(t, document, importer.Options{})
		if first.err != nil {
			if strings.HasPrefix(first.text, "writing ") {
				t.Fatal(first.err)
			}
			return
		}
		if !maps.Equal(first.files, run(t, document, importer.Options{}).files) {
			t.Fatal("two runs differ")
		}
		for name, content := range first.files {
			if strings.HasSuffix(name, ".json") && !json.Valid([]byte(content)) {
				t.Fatalf("%s is not JSON:\n%s", name, content)
			}
		}
	})
}

// FuzzTextStaysText puts one text wherever a document has any. The files must
// have the same declarations and directives as they have for a harmless word.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"a\n//inv:access read", "a\n//go:generate go run evil.go", "a\r//inv:scopes none", "*/ func init() {} /*",
		"`+evil()+`", `"+evil()+"`, "\u2028//line x:1", "\ufeff\x00", "inv:tool evil", "+build ignore", "  # a\n\n\n  - b", strings.Repeat("u", 300),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, template := range []string{
			`[{"name":"t","title":TEXT,"description":TEXT,"_meta":{"k":TEXT},"inputSchema":{"type":"object","properties":{
				"a":{"type":"string","description":TEXT,"default":TEXT},"b":{"$ref":"#/$defs/B"}},"$defs":{"B":{"description":TEXT,"enum":[TEXT]}}}}]`,
			`{"openapi":"3.1.0","info":{"title":TEXT},"servers":[{"url":TEXT}],"tags":[{"name":"a","description":TEXT}],
				"paths":{TEXT:{"get":{"operationId":"t","tags":["a"],"summary":TEXT,"parameters":[{"name":TEXT,"in":"query","schema":{"type":"string"},"description":TEXT}]}}}}`,
		} {
			outline := func(text string) []string {
				quoted, _ := json.Marshal("/a " + text)
				return outlineOf(t, run(t, strings.ReplaceAll(template, "TEXT", string(quoted)), importer.Options{}))
			}
			if got, want := outline(text), outline("word"); !slices.Equal(got, want) {
				t.Fatalf("got %q\nwant %q", got, want)
			}
		}
	})
}

// outlineOf returns the functions of the Go files, what they call, and the start of each line that a tool would obey.
func outlineOf(t *testing.T, o outcome) []string {
	if o.err != nil {
		t.Fatal(o.err)
	}
	var outline []string
	for name, content := range o.files {
		file, err := parser.ParseFile(token.NewFileSet(), name, content, 0)
		if formatted, _ := format.Source([]byte(content)); err != nil || string(formatted) != content {
			t.Fatalf("%s: %v\n%s", name, err, content)
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				outline = append(outline, node.Name.Name)
			case *ast.CallExpr:
				outline = append(outline, "call")
			}
		}
		for line := range strings.Lines(content) {
			first, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "\t", " "), " ")
			if strings.HasPrefix(first, "//") && first != "//" && first != "//inv:description" {
				outline = append(outline, first)
			}
		}
	}
	slices.Sort(outline)
	return outline
}
