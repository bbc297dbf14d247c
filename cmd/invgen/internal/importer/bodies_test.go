package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
	"github.com/invgen/invgen/inventory/decode"
)

// withBody returns a document with some named schemas, whose one operation takes the one named Body.
func withBody(definitions string) string {
	return api("3.0.3", `paths: {/a: {post: {requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Body"}}}}}}}
components: {schemas: {`+definitions+`}}`)
}

// ref returns a reference to a named schema.
func ref(name string) string { return `{$ref: "#/components/schemas/` + name + `"}` }

// judge checks values against the schema that the type Body keeps. Each has a piece of its refusal, or "" if it fits.
func (o outcome) judge(t *testing.T, values map[string]string) {
	t.Helper()
	kept := &decode.Schema{JSON: o.files["body_schema.json"]}
	if err := kept.Compile(); err != nil {
		t.Fatalf("%v\nin %.3000s", err, o.text)
	}
	for value, want := range values {
		err := kept.CheckValue(value)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q\nfrom %s", value, err, want, strings.Join(strings.Fields(kept.JSON), ""))
		}
	}
}

func TestDiscriminators(t *testing.T) {
	const pet = `Body: {type: object, required: [kind], properties: {kind: {type: string}, id: {type: string, readOnly: true}}, `
	extends := func(name, parent, keywords string) string {
		return ", " + name + ": {allOf: [" + ref(parent) + ", {" + keywords + "}]}"
	}
	cat := extends("Cat", "Body", `required: [lives], properties: {lives: {type: integer}}`)
	union := func(discriminator, catKind string) string {
		return `Body: {oneOf: [` + ref("Cat") + `, ` + ref("Dog") + `], discriminator: {propertyName: kind` + discriminator + `}},
  Cat: {required: [lives], properties: {kind: {` + catKind + `}, lives: {type: integer}}}, Dog: {properties: {kind: {type: string}}}`
	}
	for _, c := range []struct {
		name, definitions string
		values            map[string]string
	}{
		{"a mapping", pet + `discriminator: {propertyName: kind, mapping: {cat: Cat, tom: "#/components/schemas/Cat"}}}` + cat, map[string]string{
			`{"kind":"cat","lives":9}`: "", `{"kind":"tom","lives":9}`: "", `{"kind":"Body"}`: "",
			`{"kind":"cat"}`: "lives: is required", `{"kind":"cat","lives":"many"}`: "lives: must be an integer",
			`{"kind":"cow"}`: `kind: must be one of "Body", "cat", "tom"`,
		}},
		{"names, over two generations", pet + `discriminator: kind}` + cat + extends("Manx", "Cat", `properties: {tail: {type: boolean}}`), map[string]string{
			`{"kind":"Cat","lives":9}`: "", `{"kind":"Manx","lives":9,"tail":false}`: "",
			`{"kind":"Manx","tail":false}`: "lives: is required", `{"kind":"Manx","lives":9,"tail":0}`: "tail: must be a boolean",
		}},
		{"an enum in other letters", `Body: {properties: {kind: {enum: [cat, fish]}}, discriminator: kind}` + cat, map[string]string{
			`{"kind":"fish"}`: "", `{"kind":"cat","lives":9}`: "", `{"kind":"cat"}`: "lives: is required", `{"kind":"Cat"}`: "kind: must be one of",
		}},
		{"a closed supertype", pet + `additionalProperties: false, discriminator: kind}` + cat, map[string]string{
			`{"kind":"Cat","lives":9}`: "", `{"kind":"Cat","lives":9,"wings":2}`: "wings: is not a known name",
		}},
		{"a subtype that requires what is read-only", pet + `discriminator: kind}` + extends("Cat", "Body", `required: [id]`), map[string]string{`{"kind":"Cat"}`: ""}},
		{"a subtype that holds its supertype", pet + `discriminator: kind}` + extends("Cat", "Body", `properties: {friend: `+ref("Body")+`}`), map[string]string{
			`{"kind":"Cat","friend":{"kind":"Cat","friend":{"kind":"Body"}}}`: "", `{"kind":"Cat","friend":{"kind":"cow"}}`: "friend.kind: must be one of",
		}},
		{"no subtype in sight", pet + `discriminator: kind}`, map[string]string{`{"kind":"cow","milk":1}`: ""}},
		{"a mapping to nothing", pet + `discriminator: {propertyName: kind, mapping: {cow: cow.yaml}}}` + cat, map[string]string{`{"kind":"cow"}`: ""}},
		{"a union", union(`, mapping: {cat: Cat}`, `type: string`), map[string]string{
			`{"kind":"cat","lives":9}`: "", `{"kind":"Dog"}`: "", `{"kind":"cat"}`: "lives: is required", `{"kind":"cow"}`: "kind",
		}},
		{"a branch with its own values", union(``, `enum: [feline, tabby]`), map[string]string{`{"kind":"tabby","lives":9}`: "", `{"kind":"Cat","lives":9}`: "kind"}},
		{"a tag that is a number", union(`, mapping: {"1": Cat}`, `type: integer`), map[string]string{`{"kind":1,"lives":9}`: ""}},
	} {
		t.Run(c.name, func(t *testing.T) { run(t, withBody(c.definitions), importer.Options{}).judge(t, c.values) })
	}
}

func TestBodies(t *testing.T) {
	for definitions, want := range map[string][]string{
		`Body: {required: [id, queue], properties: {id: {type: string, readOnly: true}, queue: {allOf: [` + ref("Entity") + `, {required: [id]}]}}},
  Entity: {properties: {id: {type: string, readOnly: true}, links: {readOnly: true, type: object, properties: {self: {}}}}}`: {
			`type Body struct { // Read-only. ID *string 'json:"id,omitzero"' Queue BodyQueue 'json:"queue"'`,
			`type BodyQueue struct { // Read-only. ID *string 'json:"id,omitzero"' // Read-only. Links map[string]any`, `so what is inside it passes through`,
		},
		`Body: {allOf: [` + ref("Pet") + `, {properties: {lives: {}}}]}, Pet: {properties: {kind: {type: string}}, discriminator: {propertyName: kind, mapping: {cat: Body}}}`: {
			`Kind *string 'json:"kind,omitzero" enum:"cat"'`,
		},
		`Body: {properties: {a: {type: string, required: true}, required: [b], b: {type: string}}}`: {`A string 'json:"a"' B string 'json:"b"' }`, `belongs beside "properties"`},
		`Body: {required: a, properties: {a: {type: string}}}`:                                      {`A string 'json:"a"'`},
		`Body: {properties: {a: {type: string, required: yes}}}`:                                    {`api.yaml:4: required must be a list of names, not "yes"`},
		`Body: {requried: [a], properties: {a: {}}}`:                                                {`a schema has no "requried"`},
		`Body: {additionalProperties: no, properties: {a: {}}}`:                                     {`additionalProperties must be true, false or a schema`},
		`Body: {example: {a: x}, properties: {
  a: {type: string, example: 12}, b: {type: integer, examples: [1, 2, 3, 4]}, c: {type: integer, example: many},
  d: {type: array, items: {type: string, example: x}}, e: {type: string, example: ` + strings.Repeat("x", 300) + `}, f: {type: array, example: [1]}}}`: {
			`'json:"body,omitzero" examples:"[{\"a\":\"x\"}]"'`, `'json:"a,omitzero" examples:"[\"12\"]"'`, `examples:"[1,2,3]"`, `'json:"d,omitzero" examples:"[[\"x\"]]"'`,
			`'json:"c,omitzero"'`, `api.yaml:5: the example may not fit its schema`, `'json:"e,omitzero"'`, `api.yaml:6: the example is past the limit`, `'json:"f,omitzero" examples:"[1]"'`,
		},
	} {
		run(t, withBody(definitions), importer.Options{}).expect(t, want...)
	}
}

func TestKeptSchemasRefuseWhatIsNotNamed(t *testing.T) {
	const a, b = `{properties: {a: {}}}`, `{properties: {b: {}}}`
	for definitions, values := range map[string]map[string]string{
		`Body: {properties: {n: {}, next: ` + ref("Body") + `}}`: {`{"next":{"n":1}}`: "", `{"next":{"z":1}}`: "next.z: is not a known name"},
		`Body: {properties: {n: {}}, anyOf: [` + a + `, {oneOf: [` + b + `, {required: [c]}]}]}`: {
			`{"n":1,"a":1,"b":1,"c":1}`: "", `{"a":1,"z":1}`: "z: is not an allowed key",
		},
		`Body: {oneOf: [{type: string}, {type: array, items: ` + a + `}]}`:                         {`[{"a":1}]`: "", `"z"`: "", `[{"z":1}]`: "is not a known name"},
		`Body: {oneOf: [` + a + `, {type: object}]}`:                                               {`{"z":1}`: ""},
		`Body: {oneOf: [` + a + `, {additionalProperties: {type: integer}}]}`:                      {`{"z":1}`: ""},
		`Body: {properties: {x: ` + a + `}, anyOf: [{properties: {x: ` + b + `}}, ` + b + `]}`:     {`{"x":{"a":1,"b":1}}`: "", `{"z":1}`: "z: is not an allowed key"},
		`Body: {properties: {x: {}}, not: {required: [x], properties: {x: ` + a + `}}}`:            {`{"x":{"z":1}}`: "not"},
		`Body: {properties: {n: ` + ref("A") + `}, anyOf: [` + ref("A") + `, ` + b + `]}, A: ` + a: {`{"n":{"a":1},"a":1}`: ""},
	} {
		run(t, withBody(definitions), importer.Options{}).judge(t, values)
	}
	overlapping := withBody(`Body: {properties: {x: ` + a + `}, anyOf: [{properties: {x: ` + b + `}}, ` + b + `]}`)
	run(t, overlapping, importer.Options{}).expect(t, "members that it does not name pass through (at /components/schemas/Body/properties/x)")
	run(t, overlapping, importer.Options{OpenBodies: new(true)}).judge(t, map[string]string{`{"z":1}`: ""})
}

func TestReadOnlyMemberIsNotRequiredAcrossAUnion(t *testing.T) {
	const id = `properties: {id: {readOnly: true}, a: {}, b: {}}`
	for _, body := range []string{
		id + `, oneOf: [{required: [id, a]}, {required: [id, b], properties: {id: {type: string}}}]`,
		`required: [id], oneOf: [{required: [a], ` + id + `}, {required: [b], ` + id + `}]`,
	} {
		run(t, withBody(`Body: {`+body+`}`), importer.Options{}).
			judge(t, map[string]string{`{"a":1}`: "", `{"b":1}`: "", `{"id":"7","b":1}`: "", `{"id":"7"}`: "a is required"})
	}
}

func TestOpenBodies(t *testing.T) {
	open := importer.Options{OpenBodies: new(true)}
	document := withBody(`Body: {properties: {
  role: {type: string}, note: {properties: {a: {}}}, shut: {properties: {a: {}}, additionalProperties: false}, sealed: {properties: {a: {}}, unevaluatedProperties: false}}}`)
	run(t, document, importer.Options{}).expect(t, "type Body struct { Role")
	runWithOverlay(t, document, `{target: $..properties.role, remove: true}`, open).judge(t, map[string]string{
		`{"colour":1,"note":{"b":1}}`: "", `{"shut":{"b":1}}`: "shut.b: is not a known name", `{"sealed":{"b":1}}`: "sealed.b: is not a known name",
		`{"role":"admin"}`: "role: is not allowed", `{"role":null}`: "role: is not allowed",
	})
	run(t, api("3.1.0", `paths: {/a: {get: {parameters: [{name: q, in: query, schema: {properties: {a: {}}}}]}}}`), open).expect(t, "type GetAQ struct { A")
}

func TestRemovedMemberStaysRefused(t *testing.T) {
	const removal = `{target: $..properties.role, remove: true}`
	runWithOverlay(t, withBody(`Body: {required: [role], properties: {name: {}, role: {}}}`), removal, importer.Options{}).expect(t, `json:"name`, `!json:"role`)
	runWithOverlay(t, withBody(`Body: {type: object, properties: {role: {}}}`), removal, importer.Options{}).expect(t, `type Body struct{}`)
	runWithOverlay(t, withBody(`Body: {properties: {role: {}, boss: `+ref("Body")+`}}`), removal, importer.Options{}).
		judge(t, map[string]string{`{"boss":{}}`: "", `{"boss":{"role":"admin"}}`: "boss.role: is not allowed"})
}

func TestOverlayCanMoveAMemberToASubtype(t *testing.T) {
	const move = `{target: $..User.properties.role, remove: true}
  - {target: "$..Body.allOf[1].properties", update: {role: {type: string}}}`
	document := withBody(`Body: {allOf: [` + ref("User") + `, {properties: {boss: ` + ref("User") + `}}]}, User: {properties: {name: {}, role: {}}}`)
	runWithOverlay(t, document, move, importer.Options{}).expect(t, `Role *string 'json:"role,omitzero"'`, `type User struct { Name any 'json:"name,omitzero"' }`)
}

const roleIsForbidden = `"^[rR][oO][lL][eE](\\[|$)": false`

func TestRemovedMemberHasNoWayRound(t *testing.T) {
	const removal = `{target: $.components.schemas.User.properties.role, remove: true}`
	const user = `, User: {required: [name], properties: {name: {}, role: {}}}`
	const refused = "is not"
	for definitions, values := range map[string]map[string]string{
		`Body: {allOf: [` + ref("User") + `, {properties: {role: {type: string}, next: ` + ref("Body") + `}}]}`: {`{"name":1}`: "", `{"name":1,"role":"a"}`: refused},
		`Body: {properties: {next: ` + ref("Body") + `, by: {readOnly: true, properties: {user: ` + ref("User") + `}}}}`: {
			`{"by":{"user":{"name":1}}}`: "", `{"by":{"user":{"name":1,"role":1}}}`: refused,
		},
		`Body: {anyOf: [` + ref("User") + `, {type: object}]}`:           {`{"z":1}`: "", `{"name":1,"role":1}`: refused},
		`Body: {anyOf: [` + ref("User") + `, {properties: {role: {}}}]}`: {`{"role":1}`: ""},
		`Body: {allOf: [` + ref("User") + `], additionalProperties: true}`: {
			`{"name":1,"roles":1}`: "", `{"name":1,"Role":1}`: refused, `{"name":1,"role[]":1}`: refused,
		},
		`Body: {allOf: [` + ref("User") + `], properties: {Role: {}}, additionalProperties: true}`: {
			`{"name":1,"Role":1}`: "", `{"name":1,"role":1}`: refused,
		},
		`Body: {anyOf: [{properties: {user: ` + ref("User") + `}}, {properties: {team: {}}}]}`: {
			`{"team":1}`: "", `{"user":{"name":1}}`: "", `{"user":{"name":1,"role":1}}`: refused,
		},
		`Body: {oneOf: [` + ref("User") + `, {type: array, items: ` + ref("User") + `}]}`: {
			`{"name":1}`: "", `[{"name":1}]`: "", `[{"name":1,"role":1}]`: refused,
		},
		`Body: {anyOf: [{type: array, items: ` + ref("User") + `}, {}]}`:                                                 {`{"z":1}`: "", `[{"name":1,"role":1}]`: refused},
		`Body: {anyOf: [{type: array, items: ` + ref("User") + `}, {items: {type: string}}]}`:                            {`["a"]`: "", `[{"name":1,"role":1}]`: refused},
		`Body: {anyOf: [{type: object, additionalProperties: ` + ref("User") + `}, {type: string}]}`:                     {`"a"`: "", `{"k":{"name":1,"role":1}}`: refused},
		`Body: {allOf: [` + ref("User") + `], additionalProperties: false, patternProperties: {"^r": {}, "^role$": {}}}`: {`{"name":1,"r":1}`: "", `{"name":1,"role":1}`: refused},
	} {
		for _, isOpen := range []bool{false, true} {
			runWithOverlay(t, withBody(definitions+user), removal, importer.Options{OpenBodies: &isOpen}).judge(t, values)
		}
	}
	form := api("2.0", `paths: {/a: {post: {parameters: [{name: name, in: formData}, {name: role, in: formData}]}}}`)
	runWithOverlay(t, form, `{target: "$..parameters[1]", remove: true}`, importer.Options{OpenBodies: new(true)}).expect(t, roleIsForbidden)
}

func TestSpreadObjectCannotSetWhatIsRemoved(t *testing.T) {
	query := func(filter string) string {
		return `get: {parameters: [{name: role, in: query}, {name: filter, in: query, ` + filter + `}]}`
	}
	form := func(encoding string) string {
		return `post: {requestBody: {content: {application/x-www-form-urlencoded: {
  schema: {properties: {role: {name: role}, more: {type: object}}}, encoding: {more: {` + encoding + `}}}}}}`
	}
	for operation, want := range map[string]string{
		query(`schema: {type: object}`):                    roleIsForbidden,
		query(`schema: {}`):                                roleIsForbidden,
		query(`schema: {type: object}, style: deepObject`): "!" + roleIsForbidden,
		query(`schema: {properties: {role: {}}}`):          `json:"role,omitzero"`,
		form(`explode: true`):                              roleIsForbidden,
		form(`style: deepObject`):                          "!" + roleIsForbidden,
	} {
		got := runWithOverlay(t, api("3.1.0", "paths: {/a: {"+operation+"}}"), `{target: "$..[?@.name == 'role']", remove: true}`, importer.Options{})
		got.expect(t, "//inv:tool", want)
	}
}

func TestRemovedMemberThatCannotBeRefusedStopsTheImport(t *testing.T) {
	const removal = `{target: $..properties.street, remove: true}`
	deep := strings.Repeat(`{properties: {a: `, 20) + `{properties: {name: {}, street: {}}}` + strings.Repeat(`}}`, 20)
	for _, body := range []string{deep, ref("S0") + `, ` + tangle(200)} {
		runWithOverlay(t, withBody(`Body: `+body), removal, importer.Options{}).expect(t, `callers of post_a could still send it`, `/properties/street)`)
	}
	aboveTheCut := withBody(`Body: {properties: {street: {}, a: ` + strings.ReplaceAll(deep, "street", "town") + `}}`)
	runWithOverlay(t, aboveTheCut, removal, importer.Options{}).expect(t, "below level 16 passes through", `!json:"street`)

	for _, branches := range []string{ref("Place") + `, ` + ref("Body"), `{additionalProperties: ` + ref("Place") + `}, {type: object}`} {
		union := withBody(`Body: {anyOf: [` + branches + `]}, Place: {properties: {name: {}, street: {}}}`)
		runWithOverlay(t, union, removal, importer.Options{}).expect(t, `/properties/street, but callers could still send it through this union`, `/schemas/Body)`)
	}

	xml := strings.Replace(withBody(`Body: {properties: {name: {}, street: {}}}`), "application/json", "application/xml", 1)
	runWithOverlay(t, xml, removal, importer.Options{}).expect(t, "but application/xml is sent unchecked")
}

func TestAnotherBranchCannotTakeARemovedMember(t *testing.T) {
	const removal = `{target: $.components.schemas.User.properties.role, remove: true}`
	const definitions = `, User: {type: object, properties: {name: {}, role: {}}}, Team: {type: object, properties: {size: {}}}`
	user, team := ref("User"), ref("Team")
	list := func(items string) string { return `{type: array, items: ` + items + `}` }
	holder := func(member string) string { return `{type: object, properties: {at: ` + member + `}}` }
	dictionary := func(values string) string { return `{type: object, additionalProperties: ` + values + `}` }
	tagged := func(kind, member string) string {
		return `{type: object, required: [kind], properties: {kind: {enum: [` + kind + `]}, at: ` + member + `}}`
	}
	imported := func(isOpen bool, branches ...string) outcome {
		document := withBody(`Body: {anyOf: [` + strings.Join(branches, ", ") + `]}` + definitions)
		return runWithOverlay(t, document, removal, importer.Options{OpenBodies: &isOpen})
	}
	const refusal = "/User/properties/role, but another branch of this union takes free-form values in its place"

	for _, branches := range [][]string{
		{list(user), list(`{type: object}`)},
		{list(`{}`), list(user)},
		{list(list(user)), list(`{type: array}`)},
		{list(user), list(`{anyOf: [{type: string}, {type: object}]}`)},
		{list(user), list(team), team}, // a team that is a branch too cannot be closed
		{`{type: array, prefixItems: [` + user + `]}`, list(`{type: object}`)},
		{holder(user), holder(`{type: object}`)},
		{holder(holder(user)), holder(holder(`{}`))},
		{holder(holder(user)), holder(`{type: object}`)},
		{dictionary(user), dictionary(`{type: object}`)},
		{list(dictionary(user)), list(`{type: object}`)},
		{tagged("a", user), tagged("a, b", `{type: object}`)},
	} {
		imported(false, branches...).expect(t, refusal, "/schemas/Body)")
	}
	imported(true, list(user), list(team)).expect(t, refusal)
	shared := `Body: {properties: {at: {type: object}}, anyOf: [` + holder(user) + `, {required: [id]}]}`
	runWithOverlay(t, withBody(shared+definitions), removal, importer.Options{}).expect(t, refusal)

	const refused = "is not"
	imported(false, list(user), list(team)).judge(t, map[string]string{`[{"size":1}]`: "", `[{"name":1,"role":1}]`: refused})
	imported(false, list(user), list(`{properties: {role: {}}}`)).judge(t, map[string]string{`[{"role":1}]`: ""})
	imported(true, list(user), list(`{allOf: [`+user+`, `+team+`]}`)).judge(t, map[string]string{`[{"z":1}]`: "", `[{"role":1}]`: refused})
	imported(true, tagged("a", user), tagged("b", `{type: object}`)).
		judge(t, map[string]string{`{"kind":"b","at":{"role":1}}`: "", `{"kind":"a","at":{"role":1}}`: refused})
}

// tangle returns schemas, S0 and on, that each refer to six others and to one that they all share.
func tangle(count int) string {
	definitions := `Address: {description: ` + strings.Repeat("Where. ", 30) + `, properties: {street: {type: string}, town: {type: string}}}`
	for i := range count {
		definitions += fmt.Sprintf(", S%d: {description: %s, properties: {n: {type: integer}, at: %s", i, strings.Repeat("What. ", 30), ref("Address"))
		for j := range 6 {
			definitions += fmt.Sprintf(", r%d: %s", j, ref(fmt.Sprint("S", (i*7+j*j+1)%count)))
		}
		definitions += "}}"
	}
	return definitions
}

func TestCyclicSchemasAreWrittenOnce(t *testing.T) {
	for _, count := range []int{12, 30} {
		document := withBody(`Body: {properties: {a: ` + ref("S0") + `, b: ` + ref("S1") + `, c: ` + ref("S2") + `}}, ` + tangle(count))
		got := run(t, document, importer.Options{})
		got.expect(t, "!passes through")
		deep := func(leaf string) string {
			return `{"a":` + strings.Repeat(`{"r1":`, 20) + leaf + strings.Repeat("}", 21)
		}
		got.judge(t, map[string]string{deep(`{"n":1}`): "", deep(`{"at":{"town":1}}`): "at.town: must be a string", `{"d":1}`: "d: is not a known name"})
		if len(got.text) > 2*len(document) {
			t.Errorf("%d schemas in %d bytes gave %d", count, len(document), len(got.text))
		}
	}
}

func TestArgumentsUnderOneSchemaTellZeroFromAbsent(t *testing.T) {
	document := strings.Replace(withBody(`Body: {properties: {a: `+ref("S0")+`, b: `+ref("S1")+`}}, `+tangle(30)), "post: {",
		`post: {parameters: [{name: at, in: query, schema: `+ref("Address")+`}, {name: to, in: query, schema: `+ref("Address")+`}, {name: force, in: query, schema: {type: boolean}}], `, 1)
	run(t, document, importer.Options{}).expect(t, "//inv:schema schemas/post_a_schema.json func", `Force *bool 'json:"force,omitzero"'`)
}

func TestOutputGrowsInProportionToCyclicSchemasAndTheirTools(t *testing.T) {
	sizeFor := func(count int) int {
		var paths strings.Builder
		for i := range count {
			fmt.Fprintf(&paths, "/p%d: {post: {requestBody: {content: {application/json: {schema: %s}}}}}, ", i, ref(fmt.Sprint("S", i)))
		}
		document := api("3.0.3", "paths: {"+paths.String()+"}\ncomponents: {schemas: {"+tangle(count)+"}}")
		return len(run(t, document, importer.Options{}).text)
	}
	if once, twice := sizeFor(31), sizeFor(62); twice > once*5/2 {
		t.Errorf("twice the document took the output from %d bytes to %d", once, twice)
	}
}

func TestSchemaFileIsNeverTooLargeToGenerate(t *testing.T) {
	for name, content := range run(t, withBody(`Body: `+ref("S0")+`, `+tangle(200)), importer.Options{}).files {
		if len(content) > 40<<10 {
			t.Errorf("%s has %d bytes", name, len(content))
		}
	}
}
