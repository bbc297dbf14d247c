package document_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

func utf16LE(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

var values = map[string]string{
	"\uFEFF{\r\n\t\"a\": \"\\ud83d\\ude00\"}": `{"a":"😀"}`,
	`{a: 1, b: [x]}`:                  `{"a":1,"b":["x"]}`,
	utf16LE("a: é\r\n"):               `{"a":"é"}`,
	utf16LE(`{"a": "é\ud83d\ude00"}`): `{"a":"é😀"}`,
	"---\n200: ok\n---\n":             `{"200":"ok"}`,
	"a: 1\na: 1.0":                    `{"a":1}`,
	"[9007199254740993, 1.10, +.5, 010, 0x1F, 0o17, 1e3, -0, 3.]": `[9007199254740993,1.10,0.5,10,31,15,1e3,-0,3]`,
	"[no, On, 2024-01-31, 12:30, 1_000, .inf, '1', True, ~]":      `["no","On","2024-01-31","12:30","1_000",".inf","1",true,null]`,
	"a: &a {x: 1, y: 1}\nb: {<<: *a, y: 2}\nc: *a":                `{"a":{"x":1,"y":1},"b":{"y":2,"x":1},"c":{"x":1,"y":1}}`,
}

func TestValues(t *testing.T) {
	for text, want := range values {
		doc, err := document.Parse("api.yaml", []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := doc.Root.JSON(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// bomb returns a document whose last alias stands for 10^levels copies of a value.
func bomb(value string, levels int) string {
	text := "a0: &a0 " + value + "\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	return text
}

var faults = []struct{ name, text, want string }{
	{"a.yaml", "", "a.yaml:1: the file is empty"},
	{"a.yaml", "a:\n\tb: 1", "a.yaml:2: invalid YAML: the line is indented with a tab"},
	{"a.yaml", "a:\u00a01\nb: 2", "a.yaml:1: invalid YAML: a no-break space"},
	{"a.yaml", "a: 1\nb: caf\xe9\nc: 1", "a.yaml:2: invalid YAML"},
	{"a.yaml", "a: 1\nb: *c", "a.yaml:2: invalid YAML"},
	{"a.yaml", "a: 1\nb: 2\na: 3", `a.yaml:3: the key "a" is given twice; the first is on line 1`},
	{"a.yaml", "a: 1\n---\nb: 2", "a.yaml:3: a second YAML document"},
	{"a.yaml", "a: 1\nurl: {{host}}", "a.yaml:2: a key must be plain text"},
	{"a.yaml", "a: 1\n<<<<<<< HEAD\nb: 2\n=======", "a.yaml:2: the file has merge-conflict markers"},
	{"a.yaml", "a: &a\n  b: *a", "a.yaml:2: the alias *a is inside the value that it stands for"},
	{"a.yaml", bomb("[x]", 30), "a.yaml:7: the document, with its aliases written out, has more than"},
	{"a.yaml", bomb("["+strings.Repeat("x", 1<<16)+"]", 4), "a.yaml:4: the document, with its aliases written out, has more than"},
	{"a.yaml", "a: " + strings.Repeat("[", 600) + strings.Repeat("]", 600), "nested deeper than the limit"},
	{"a.yaml", "a: &a " + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "\nb: " + strings.Repeat("[", 300) + "*a" + strings.Repeat("]", 300), "a.yaml:2: the document is nested deeper"},
	{"a.json", strings.Repeat("[", 600), "nested deeper than the limit"},
	{"a.json", "{\n\"a\": 1,\n}", "a.json:2: invalid JSON"},
	{"a.json", "{\n\"a\": [1", "a.json:2: the JSON ends too early"},
	{"a.json", "```json\n{}\n```", "a.json:1: the file starts with a Markdown fence"},
	{"a.json.gz", "\x1f\x8b\x08\x00\x00", "a.json.gz:1: the file is compressed with gzip"},
	{"a.json", "HTTP/1.1 200 OK\nDate: today\n\n{}", "a.json:1: the file starts with HTTP headers"},
	{"a.json", "data: {\"id\":1}\n\ndata: {\"id\":2}", "a.json:1: the file is an event stream"},
	{"a.zip", "PK\x03\x04\x14\x00", "a.zip:1: the file is a zip archive"},
	{"a.yaml", "[" + strings.Repeat("0,", 1_500_000) + "0]", "more than the limit of 1500000 values"},
	{"a.json", "{}\n{}", "a.json:2: there is more after"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		if _, err := document.Parse(c.name, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestReferences(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"secret.yaml":        "x: 1",
		"api/parts/a b.yaml": "next: {$ref: 'c.json#/list/1'}\nback: {$ref: '../api.yaml#/here/a~1{b}'}\nloop: {$ref: '#/loop'}",
		"api/parts/c.json":   "{\"list\": [0,\n{\"x\": 2}]}",
		"api/broken.yaml":    "a: 1\n b: 2",
	} {
		err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777)
		if err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	cases := map[string]string{
		"parts/a%20b.yaml#/next":     "parts/c.json:2: {\"x\":2} (at /list/1)",
		"./parts/a b.yaml#/back":     "api.yaml:3: {\"x\":3} (at /here/a~1{b})",
		"#named":                     "api.yaml:4: {\"$anchor\":\"named\"}",
		"parts/a b.yaml#/loop":       "parts/a b.yaml:3: the references make a cycle: parts/a b.yaml#/loop -> #/loop",
		"#/nowhere":                  `api.yaml:1: the reference "#/nowhere" leads to nothing`,
		"missing.yaml":               `api.yaml:1: cannot read "missing.yaml"`,
		"parts":                      "not a regular file",
		"broken.yaml":                "broken.yaml:2: invalid YAML",
		"../secret.yaml":             "outside the document's folder",
		"parts/%2e%2e/../secret.yml": "outside the document's folder",
		"/secret.yaml":               "is an absolute path",
		"https://api.example.test/x": "invgen fetches nothing",
		"file:///secret.yaml":        "invgen fetches nothing",
	}
	if os.Symlink(filepath.Join("..", "secret.yaml"), filepath.Join(dir, "api", "link.yaml")) == nil {
		cases["link.yaml"] = `cannot read "link.yaml"`
	}
	for reference, want := range cases {
		text := fmt.Sprintf("start: {$ref: %q}\nhere:\n  a/{b}: {x: 3}\n  c: {$anchor: named}", reference)
		doc, err := document.Parse(filepath.Join(dir, "api", "api.yaml"), []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		target, err := doc.Follow(doc.Root.Get("start"))
		if err == nil {
			err = doc.Problemf(target, "%s", target.JSON())
		}
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", reference, err, want)
		}
	}
}

// FuzzParse checks that a file gives either a problem with a place, or a value that reads back the same as JSON.
func FuzzParse(f *testing.F) {
	for text := range values {
		f.Add(text)
	}
	for _, c := range faults {
		f.Add(c.text[:min(len(c.text), 1000)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.yaml", "a.json"} {
			doc, err := document.Parse(name, []byte(text))
			if problem, ok := errors.AsType[*document.Problem](err); ok && problem.Line > 0 {
				continue
			} else if err != nil {
				t.Fatalf("%v has no place", err)
			}
			written := "[" + doc.Root.JSON() + "]"
			again, err := document.Parse("a.json", []byte(written))
			if err != nil && !strings.Contains(err.Error(), "nested deeper") {
				t.Fatalf("%s: %v", written, err)
			}
			if err == nil && again.Root.JSON() != written {
				t.Fatalf("%s reads back as %s", written, again.Root.JSON())
			}
		}
	})
}

// FuzzReference checks that a reference gives a value or a problem with a place, and never reads outside the folder.
func FuzzReference(f *testing.F) {
	for _, reference := range []string{"#/a/0", "#b", "c#/d", "../secret.json", "%2e%2e/secret.json", `..\secret.json`, "api.json#/start"} {
		f.Add(reference)
	}
	dir := f.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "api"), 0o777), os.WriteFile(filepath.Join(dir, "secret.json"), []byte(`{}`), 0o666)); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, reference string) {
		text := `{"a": [{"$anchor": "b"}, {"$id": "c", "d": 1}], "start": {"$ref": ` + schema.String(reference).JSON() + `}}`
		doc, err := document.Parse(filepath.Join(dir, "api", "api.json"), []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		target, err := doc.Follow(doc.Root.Get("start"))
		if _, hasPlace := errors.AsType[*document.Problem](err); hasPlace == (target != nil) || len(doc.Files()) > 1 {
			t.Fatalf("got %s and %v, from %q", target.JSON(), err, doc.Files())
		}
	})
}

func TestIDIsABase(t *testing.T) {
	const text = `
top: root
$defs: {a: root}
order:
  $id: https://shop.example.test/schemas/order
  $defs: {a: own, b: {$anchor: b, title: anchored}}
  here: {$ref: %q}
line: {$id: "https://shop.example.test/schemas/line", title: line}
nested: {$id: "https://shop.example.test/", inner: {$id: types/money, title: money}}`
	for reference, want := range map[string]string{
		"#/$defs/a": "own", "#b": "anchored", "#/top": "root", "line": "line", "line#/title": "line", "../types/money": "money", "/schemas/line": "line",
		"https://shop.example.test/types/money#": "money",
	} {
		doc, err := document.Parse("api.yaml", fmt.Appendf(nil, text, reference))
		if err != nil {
			t.Fatal(err)
		}
		target, err := doc.Follow(doc.Root.Get("order").Get("here"))
		if got := target.Text() + target.Get("title").Text(); got != want {
			t.Errorf("%s: got %q and %v, want %q", reference, got, err, want)
		}
	}
}
