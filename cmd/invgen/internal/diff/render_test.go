package diff_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/invgen/invgen/cmd/invgen/internal/diff"
	"github.com/invgen/invgen/gen/contract"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestRenderings(t *testing.T) {
	before := edited(func(c *contract.Contract, get *contract.Item) {
		get.InputSchema = []byte(`{"properties":{"q":{"type":"string"},"a|b":{"enum":["@all <img src=x>","\u001b[2J\n"]}}}`)
		c.Resources[0].Name = "`x`\x1b[31m\n# y\u202e"
	})
	after := edited(func(c *contract.Contract, get *contract.Item) {
		get.Scopes, get.Bytes = nil, 140
		get.InputSchema = []byte(`{"properties":{"q":{"type":"string"},"a|b":{"const":"[a](b)"}}}`)
		split(c, get)
		c.Tools = append(c.Tools, contract.Item{
			Name: "purge", Access: "destructive", Toolsets: []string{"main"}, InputSchema: []byte(noArguments),
			Endpoint: contract.Endpoint{Method: "DELETE", Path: "/notes/a|b"},
		})
	})
	report := diff.Compare(before, after)
	asJSON, err := json.Marshal(report, jsontext.WithIndent("  "))
	if err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string]string{"report.txt": report.Text(), "report.md": report.Markdown(), "report.json": string(asJSON) + "\n"} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if d := cmp.Diff(string(want), got); d != "" {
			t.Errorf("%s (-want +got):\n%s", name, d)
		}
	}
}
