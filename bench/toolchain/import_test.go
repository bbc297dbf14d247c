package toolchain

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/invgen/invgen/bench/internal/workspace"
)

// documentVariable names an OpenAPI document to import in place of the synthetic one.
const documentVariable = "INVGEN_BENCH_OPENAPI"

// operations is how many GitHub's REST API has, in version 1.1.4 of its document.
const operations = 767

// BenchmarkImport times invgen import in a new module, and then go build on what it wrote.
//
// Each module has a path of its own, so the build cache holds every dependency and nothing
// of the result. Importing has the definitions compiled, which building then need not do.
func BenchmarkImport(b *testing.B) {
	if testing.Short() {
		b.Skip("one run takes seconds")
	}
	if *size != workspace.Typical {
		b.Skip("it has one size, and runs beside the typical catalog")
	}
	checkout, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		b.Fatal(err)
	}
	invgen := workspace.Program(b.TempDir(), "invgen")
	module{dir: checkout}.run(b, "go", "build", "-buildvcs=false", "-o", invgen, "./cmd/invgen")
	module{dir: checkout}.run(b, "go", "build", "./inventory/...")
	document := openAPIDocument(b)

	var importing, compiling time.Duration
	for b.Loop() {
		b.StopTimer()
		m := newUserModule(b, checkout)
		b.StartTimer()
		importing += m.processorTime(b, invgen, "import", document)
		b.StopTimer()
		compiling += m.processorTime(b, "go", "build", "./generated")
		b.StartTimer()
	}
	b.ReportMetric(importing.Seconds()/float64(b.N), "import-cpu-sec/op")
	b.ReportMetric(compiling.Seconds()/float64(b.N), "compile-cpu-sec/op")
}

// newUserModule returns a module with the checkout's requirements, and no code.
func newUserModule(b *testing.B, checkout string) module {
	m := module{dir: b.TempDir()}
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(checkout, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(m.dir, name), content, 0o644)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	const product = "github.com/invgen/invgen"
	path := fmt.Sprintf("example.test/app%d", time.Now().UnixNano())
	m.run(b, "go", "mod", "edit", "-module", path, "-require", product+"@v0.0.0", "-replace", product+"="+checkout)
	return m
}

// processorTime runs a command, and returns the time that it spent on a processor. On Unix that counts its children.
func (m module) processorTime(b *testing.B, command ...string) time.Duration {
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	cmd.Dir = m.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%.1000s", cmd, err, output)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func openAPIDocument(b *testing.B) string {
	if name := os.Getenv(documentVariable); name != "" {
		absolute, err := filepath.Abs(name)
		if err != nil {
			b.Fatal(err)
		}
		return absolute
	}
	name := filepath.Join(b.TempDir(), "api.json")
	content, err := json.MarshalIndent(syntheticAPI(), "", "  ")
	if err == nil {
		err = os.WriteFile(name, content, 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
	return name
}

type object = map[string]any

// syntheticAPI returns a document of about the shape of a large public API's:
// half of its operations read, a third have a body, and most of its bytes describe replies.
func syntheticAPI() object {
	const tags = 32
	paths, schemas := object{}, object{}
	for n := range operations {
		methods := []string{"get", "get", "get", "post", "patch", "delete"}
		method, record := methods[n%len(methods)], fmt.Sprintf("record%d", n)
		schemas[record] = recordSchema(record, 16)
		parameters := []object{parameter("path", "owner", "string"), parameter("path", "id", "integer")}
		operation := object{
			"operationId": fmt.Sprintf("area%d/%s-%s", n%tags, method, record),
			"tags":        []string{fmt.Sprintf("area%d", n%tags)},
			"summary":     "Works on " + record,
			"description": "The caller must be a member of the owner. To learn what the fields mean, see the guide to " + record + ".",
			"responses":   object{"200": inJSON(object{"$ref": "#/components/schemas/" + record})},
		}
		switch method {
		case "get":
			parameters = append(parameters, parameter("query", "page", "integer"), parameter("query", "sort", "string"))
		case "post", "patch":
			operation["requestBody"] = inJSON(recordSchema(record, 6))
		}
		operation["parameters"] = parameters
		paths["/{owner}/"+record+"/{id}"] = object{method: operation}
	}
	return object{"openapi": "3.0.3", "info": object{"title": "Records"}, "paths": paths, "components": object{"schemas": schemas}}
}

func parameter(in, name, jsonType string) object {
	return object{"in": in, "name": name, "required": in == "path", "description": "The " + name + ".", "schema": object{"type": jsonType}}
}

func inJSON(schema object) object {
	return object{"content": object{"application/json": object{"schema": schema}}}
}

func recordSchema(name string, fields int) object {
	properties := object{}
	for n := range fields {
		kinds := []object{
			{"type": "string", "maxLength": 100},
			{"type": "integer", "nullable": true},
			{"type": "boolean", "default": false},
			{"type": "string", "enum": []string{"open", "closed"}},
			{"type": "array", "items": object{"type": "string"}},
			{"type": "object", "properties": object{"login": object{"type": "string"}}},
		}
		property := kinds[n%len(kinds)]
		property["description"] = fmt.Sprintf("Field %d of %s.", n, name)
		properties[fmt.Sprintf("field_%d", n)] = property
	}
	return object{"type": "object", "required": []string{"field_0"}, "properties": properties}
}
