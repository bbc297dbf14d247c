package importer_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/output"
)

// An outcome is what a module holds after an import, and what that says.
type outcome struct {
	files map[string]string // by name
	// text is all the files, the remarks and the error, with each run of white space as one space.
	text string
	err  error
}

func run(t *testing.T, content string, options importer.Options) outcome {
	t.Helper()
	return runIn(t, t.TempDir(), "api.yaml", content, options)
}

// runIn imports a file of that name into the module at root.
func runIn(t *testing.T, root, name, content string, options importer.Options) outcome {
	t.Helper()
	options.File, options.Content = filepath.Join(root, name), []byte(content)
	plan, err := importer.Import(project.Scan(root, "example.test/app", root, []string{"tooldefs/..."}), options)
	if err != nil {
		return outcome{text: err.Error(), err: err}
	}
	if err := output.Apply(plan.Changes); err != nil {
		t.Fatal(err)
	}
	o := outcome{files: map[string]string{}}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		o.files[entry.Name()] = string(content)
		o.text += string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, remark := range plan.Remarks {
		o.text += strings.TrimPrefix(remark.Error(), filepath.ToSlash(root)+"/") + "\n"
	}
	o.text = strings.Join(strings.Fields(o.text), " ")
	return o
}

// expect checks that the text has each piece, or lacks it if it starts with "!". A quote ' stands for `.
func (o outcome) expect(t *testing.T, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		text, unwanted := strings.CutPrefix(piece, "!")
		if found := strings.Contains(strings.ReplaceAll(o.text, "`", "'"), text); found == unwanted {
			t.Errorf("want %s\nin %.3000s", piece, o.text)
		}
	}
}

// reply returns a saved reply with one tool, t, that has those keywords in its input schema.
func reply(keywords string) string {
	return `[{"name": "t", "inputSchema": {"type": "object", ` + keywords + `}}]`
}

// api returns an OpenAPI document of a version, with more members from its third line on.
func api(version, members string) string {
	key := "openapi"
	if version == "2.0" {
		key = "swagger"
	}
	return key + ": '" + version + "'\ninfo: {title: Shop}\n" + members
}
