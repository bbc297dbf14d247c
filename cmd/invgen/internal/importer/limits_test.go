package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
)

// listOf returns some elements of a list in YAML. In the template, <n> is each one's number.
func listOf(count int, template string) string {
	elements := make([]string, count)
	for i := range elements {
		elements[i] = strings.NewReplacer("<n>", fmt.Sprint(i), "<next>", fmt.Sprint(i+1)).Replace(template)
	}
	return strings.Join(elements, ", ")
}

func TestCatalogPastALimitIsRefused(t *testing.T) {
	const item = "/p<n>: {$ref: '#/item'}"
	for name, members := range map[string]string{
		"tools":             "paths: {" + listOf(11_000, "/p<n>: {get: {}}") + "}",
		"bytes":             "paths: {" + listOf(1200, item) + "}\nitem: {get: {summary: " + strings.Repeat("x", 30<<10) + "}}",
		"arguments":         "paths: {" + listOf(700, item) + "}\nitem: {get: {parameters: [" + listOf(200, "{name: a<n>, in: query}") + "]}}",
		"members of bodies": "paths: {" + listOf(700, item) + "}\nitem: {post: {requestBody: {content: {application/json: {schema: {properties: {" + listOf(200, "a<n>: {type: string}") + "}}}}}}}",
	} {
		t.Run(name, func(t *testing.T) {
			run(t, api("3.1.0", members), importer.Options{}).expect(t, "past the limit of about 10,000 tools, 100,000 members or 32 MiB")
		})
	}
}

func TestSchemasPastALimitAreRefused(t *testing.T) {
	// Each level doubles the sets of parts that a value can have.
	doubling := func(levels int, more string) string {
		level := `S<n>: {properties: {a: {allOf: [` + ref("S<next>") + `, ` + ref("M<n>") + `]}, b: ` + ref("S<next>") + more + `}}`
		mark := `M<n>: {properties: {a: ` + ref("M<n>") + `, b: ` + ref("M<n>") + `}}`
		return listOf(levels, level+", "+mark) + fmt.Sprintf(", S%d: {type: object}", levels)
	}
	for want, definitions := range map[string]string{
		"more than 512 references follow one another": listOf(600, "S<n>: "+ref("S<next>")) + ", S600: {}",
		"limit of 20000 schemas lead to one another":  listOf(21_000, "S<n>: {items: "+ref("S<next>")+"}") + ", S21000: {}",
		"limit of 200000 schemas":                     doubling(18, ""),
		"limit of 1000000 members":                    doubling(14, ", "+listOf(200, "c<n>: {}")),
	} {
		t.Run(want, func(t *testing.T) {
			run(t, withBody("Body: "+ref("S0")+", "+definitions), importer.Options{}).expect(t, want)
		})
	}
}

func TestChainOfParametersPastTheLimitIsRefused(t *testing.T) {
	document := api("3.1.0", "paths: {/a: {get: {parameters: [{$ref: '#/p/0'}]}}}\np: ["+listOf(600, "{$ref: '#/p/<next>'}")+", {}]")
	run(t, document, importer.Options{}).expect(t, "more than 512 references follow one another")
}

func TestMembersOfABodyAreDescribedUpToALimit(t *testing.T) {
	for size, want := range map[int]string{100 << 10: `A *string`, 210 << 10: "below level 1 passes through"} {
		run(t, withBody(`Body: {properties: {a: {type: string, description: `+strings.Repeat("x", size)+`}}}`), importer.Options{}).expect(t, want)
	}
}

func TestSchemasWithCyclesShareALimit(t *testing.T) {
	for tools, want := range map[int]string{10: "!passes through", 100: "passes through"} {
		paths := listOf(tools, `/p<n>: {post: {requestBody: {content: {application/json: {schema: `+ref("S0")+`}}}}}`)
		run(t, api("3.0.3", "paths: {"+paths+"}\ncomponents: {schemas: {"+tangle(30)+"}}"), importer.Options{}).expect(t, want)
	}
}

func TestScopesPastALimitAllowNoMore(t *testing.T) {
	withSecurity := func(alternatives string) outcome {
		return run(t, api("3.1.0", oauth+"paths: {/a: {get: {security: ["+alternatives+"]}}}"), importer.Options{})
	}
	withSecurity(listOf(30, "{o: [a<n>, b<n>]}")).expect(t, "so only the first 6 count", "a0|a1|a2|a3|a4|a5 ", "!|a6")
	withSecurity("{o: ["+strings.Repeat("s", 257)+"]}").expect(t, "//inv:scopes unusable:", "no token counts as having it")
}

func TestEndingsOfAPathCountUpToALimit(t *testing.T) {
	for count, want := range map[int]string{100: `"^/files/[^/]+\\.e99$"`, 101: "!OtherPaths"} {
		kind := `{name: kind, in: path, schema: {enum: [` + listOf(count, "e<n>") + `]}}`
		paths := `paths: {"/files/{name}": {get: {}}, "/files/{name}.{kind}": {get: {parameters: [` + kind + `]}}}`
		run(t, api("3.1.0", paths), importer.Options{}).expect(t, "//inv:tool", want)
	}
}

func TestLongDefaultIsNotDescribed(t *testing.T) {
	for size, want := range map[int]string{190: "Default:", 210: "!Default:"} {
		run(t, withBody(`Body: {properties: {a: {type: string, default: `+strings.Repeat("x", size)+`}}}`), importer.Options{}).expect(t, want)
	}
}

func TestMaxNameHasARange(t *testing.T) {
	for text, isValid := range map[string]bool{"9": false, "10": true, "64": true, "65": false, "many": false} {
		if _, err := importer.ParseMaxName(text); (err == nil) != isValid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
