package importer_test

import (
	"encoding/json"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
	"github.com/invgen/invgen/inventory/decode"
)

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
		checkOutcome(t, func() outcome { return run(t, document, importer.Options{}) })
	})
}

// checkOutcome checks that an import gives an error, or else well-formed files that are the same on every run.
func checkOutcome(t *testing.T, run func() outcome) {
	first := run()
	if first.err != nil {
		if strings.HasPrefix(first.text, "writing ") {
			t.Fatal(first.err)
		}
		return
	}
	if !maps.Equal(first.files, run().files) {
		t.Fatal("two runs differ")
	}
	for name, content := range first.files {
		if strings.HasSuffix(name, ".json") {
			if err := (&decode.Schema{JSON: content}).Compile(); err != nil {
				t.Fatalf("%s: %v\n%s", name, err, content)
			}
		}
	}
}

func FuzzOverlaidImport(f *testing.F) {
	f.Add(`{target: $..properties.role, remove: true}`)
	f.Add(`{target: "$..User.properties[?@.enum]", update: {enum: [c], pattern: a}}`)
	f.Add(`{target: $..post, update: {security: [{o: [a]}], x-invgen-brief: [id]}}`)
	document := withBody(`Body: {anyOf: [` + ref("User") + `, {properties: {by: {readOnly: true, items: ` + ref("User") + `}}}]},
  User: {properties: {role: {enum: [a, b]}, boss: ` + ref("User") + `}}`)
	f.Fuzz(func(t *testing.T, action string) {
		checkOutcome(t, func() outcome {
			root := t.TempDir()
			overlay := write(t, root, "fix.yaml", "overlay: 1.1.0\nactions:\n  - "+action)
			return runIn(t, root, "api.yaml", document, importer.Options{Overlays: []string{overlay}})
		})
	})
}

// FuzzPattern checks that --skip leaves out whatever the same pattern of --only chooses.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{"pets", "GET /*", "p?t*", `\*[(`, "\xff"} {
		f.Add(pattern)
	}
	document := api("3.1.0", "paths: {/pets: {get: {tags: [Pets]}, put: {operationId: pets/set}}, /users: {get: {}}}")
	f.Fuzz(func(t *testing.T, pattern string) {
		if got := run(t, document, importer.Options{Only: []string{pattern}, Skip: []string{pattern}}); got.err == nil {
			t.Fatal(got.text)
		}
	})
}

// FuzzIcon checks that a listed tool's icon is either kept or reported.
func FuzzIcon(f *testing.F) {
	for _, address := range []string{"https://example.test/a.png", "data:image/svg+xml;base64,PHN2Zy8+", "data:image/svg+xml,<svg width='100%'/>", "data:,%"} {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		quoted, _ := json.Marshal(address)
		got := run(t, `[{"name":"t","inputSchema":{"type":"object"},"icons":[{"src":`+string(quoted)+`}]}]`, importer.Options{})
		if !strings.Contains(got.text, "//inv:icon ") && !strings.Contains(got.text, "the icon is dropped") {
			t.Fatal(got.text)
		}
	})
}

// FuzzDefinitions checks that an import leaves a handwritten file as it is, whatever that holds.
func FuzzDefinitions(f *testing.F) {
	f.Add("package shop\n\n//inv:tool get_a\n//inv:scopes a|b\n//inv:schema \"s.json\"\nfunc (*ShopAPI) GetA() {}")
	f.Add("package shop\n\n//inv:toolset\nconst A = \"shop\"\n\nvar b = T{Tool: \"get_a\", Path: `/a`}\n\nfunc () {")
	f.Fuzz(func(t *testing.T, source string) {
		root := t.TempDir()
		write(t, root, "tooldefs/shop/own.go", "//\n"+source)
		got := runIn(t, root, "api.yaml", api("3.1.0", oneOperation), importer.Options{Into: filepath.Join(root, "tooldefs", "shop")})
		if got.err == nil && !strings.Contains(source, "DO NOT EDIT") && got.files["own.go"] != "//\n"+source {
			t.Fatal(got.text)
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
