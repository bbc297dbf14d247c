package synth

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

// Sources returns the Go files of a module with a catalog of some size, by
// their slash-separated paths: the definitions in tooldefs, each peer's
// bindings to them, two stdio servers, and the benchmarks' entry points.
func Sources(module string, size int) (map[string][]byte, error) {
	c, err := newCatalog(size)
	if err != nil {
		return nil, err
	}
	templates, err := template.New("").Funcs(template.FuncMap{
		"goName": goName,
		"module": func() string { return module },
		"probes": func() []tool { return probes },
	}).ParseFS(templateFiles, "templates/*")
	if err != nil {
		return nil, err
	}

	type source struct {
		path, template string
		data           any
	}
	sources := []source{
		{"tooldefs/shared.go", "shared.tmpl", c},
		{"tooldefs/probes.go", "probes.tmpl", c},
		{"sdkdefs/defs.go", "sdkdefs.tmpl", c},
		{"mcpgodefs/defs.go", "mcpgodefs.tmpl", c},
		{"cmd/stdio-invgen/main.go", "stdio-invgen.tmpl", c},
		{"cmd/stdio-sdk/main.go", "stdio-sdk.tmpl", c},
		{"bench_test.go", "bench.tmpl", c},
	}
	for _, set := range c.Toolsets {
		sources = append(sources, source{"tooldefs/" + set.Name + ".go", "toolset.tmpl", set})
	}

	files := make(map[string][]byte, len(sources))
	for _, s := range sources {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, s.template, s.data); err != nil {
			return nil, err
		}
		if files[s.path], err = format.Source(text.Bytes()); err != nil {
			return nil, fmt.Errorf("%s: %w", s.path, err)
		}
	}
	return files, nil
}
