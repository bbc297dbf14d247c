package importer_test

import (
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
)

const guarded = oauth + "security: [{o: [a]}]\n"

// Each case is the item of a path, on line 5 of a document whose operations need the scope a unless they say otherwise.
func TestSlipThatWouldWidenAccessIsAnError(t *testing.T) {
	for item, want := range map[string]string{
		`post: {security: {o: [admin]}}`:                                  `security must be a list, with a dash`,
		`post: {security: admin}`:                                         `security must be a list`,
		`post: {security: [o]}`:                                           `each alternative of security must name schemes`,
		`post: {security: [null]}`:                                        `each alternative of security must name schemes`,
		`post: {security: [{o: {admin: All}}]}`:                           `scopes must be a list of names`,
		`post: {security: [{o: [{write: pets}]}]}`:                        `scopes must be a list of names, not [{"write":"pets"}]`,
		`post: {security: [{other: admin}]}`:                              `scopes must be a list of names`,
		`post: {security: null, o: [admin]}`:                              `the scheme "o" has no effect here`,
		`post: {Securty: [{o: [admin]}]}`:                                 `OpenAPI has no "Securty"; did you mean "security"?`,
		`post: {}, security: [{o: [admin]}]`:                              `"security" has no effect here; security belongs on an operation`,
		`post: {responses: {security: [{o: [admin]}]}}`:                   `"security" has no effect here`,
		`post: {responses: {200: {security: [{o: [admin]}]}}}`:            `"security" has no effect here`,
		`post: {requestBody: {required: true, security: [{o: [admin]}]}}`: `"security" has no effect here`,
		`post: {tag: admin}`:                                              `OpenAPI has no "tag"; did you mean "tags"?`,
		`post: {tags: [{name: admin}]}`:                                   `tags must be a list of names`,
		`post: {}, x-invgen-access: destructive`:                          `x-invgen-access has no effect here`,
		`post: {responses: {200: {x-invgen-access: destructive}}}`:        `x-invgen-access has no effect here`,
		`post: {invgen_access: destructive}`:                              `unknown extension "invgen_access"; did you mean "x-invgen-access"?`,
		`post: {paramters: [{name: a, in: query}]}`:                       `OpenAPI has no "paramters"`,
		`post: {}, Parameters: [{name: a, in: query}]`:                    `OpenAPI has no "Parameters"`,
		`post: {request_body: {content: {}}}`:                             `OpenAPI has no "request_body"`,
		`post: {required: true}`:                                          `"required" has no effect here`,
		`post: {parameters: [{name: a, in: query, required: yes}]}`:       `required must be true or false, not "yes" (at /paths/~1a/post/parameters/0/required)`,
		`post: {parameters: [{name: a, in: query, requried: true}]}`:      `OpenAPI has no "requried"`,
		`post: {parameters: [{name: a, in: qeury, required: true}]}`:      `the required parameter "a" must be "in"`,
		`post: {requestBody: {required: true, schema: {}}}`:               `the required requestBody has no media type`,
		`delete: {parameters: [{name: a, in: query, style: deepobject}]}`: `the query has no style "deepobject"`,
		`post: {requestBody: {required: 1, content: {text/plain: {}}}}`:   `required must be true or false, not 1`,
		`post: {requestBody: {content: {text/plain: {required: true}}}}`:  `"required" has no effect here`,
	} {
		got := run(t, api("3.1.0", guarded+"paths: {/a: {"+item+"}}"), importer.Options{})
		got.expect(t, "api.yaml:5: "+want)
		if got.err == nil {
			t.Errorf("%s was imported", item)
		}
	}
}

func TestSlipAtTheTopIsAnError(t *testing.T) {
	for members, want := range map[string]string{
		`security: {o: [a]}`:                 `security must be a list`,
		`securty: [{o: [a]}]`:                `did you mean "security"?`,
		`components: {security: [{o: [a]}]}`: `"security" has no effect here`,
		`x-invgen-access: destructive`:       `x-invgen-access has no effect here`,
		"security: [{digst: []}]\ncomponents: {securitySchemes: {digest: {type: http, scheme: digest}}}": `may be a password`,
		"security: [{o: [a]}]\ncomponents: {securitySchemes: {o: {type: oauth}}}":                        `its type must be "oauth2"`,
	} {
		got := run(t, api("3.1.0", "paths: {/a: {get: {}}}\n"+members), importer.Options{})
		if got.expect(t, want); got.err == nil {
			t.Errorf("%s was imported", members)
		}
	}
}

func TestSloppinessThatLosesNothingIsImported(t *testing.T) {
	for item, want := range map[string]string{
		`post: {security: null, consumes: [a/b], args: [a], x-security: a}`: `//inv:scopes a`,
		`post: {security: [[]]}`:                                                             `!//inv:scopes a`,
		`post: {security: [{o: admin}]}, security: []`:                                       `//inv:scopes admin`,
		`post: {security: [{k: [admin]}]}`:                                                   `the scheme "k" is not OAuth`,
		`post: {parameters: [{name: a, in: query, style: simple}]}`:                          `{Name: "a", In: rest.Query}`,
		`post: {parameters: [{name: a, in: query, style: plain, schema: {type: string}}]}`:   `so "form" is used`,
		`post: {}, tags: [admin]`:                                                            `so these give no toolset`,
		`post: {requestBody: {schema: {type: string}}}`:                                      `so no body is sent`,
		`post: {parameters: [{name: a, in: query, required: "True"}]}`:                       `'json:"a"'`,
		`post: {parameters: [{name: a, in: query, required: null}]}`:                         `'json:"a,omitzero"'`,
		`post: {parameters: [{name: a, in: query, schema: {type: string, required: true}}]}`: `'json:"a"'`,
	} {
		got := run(t, api("3.1.0", guarded+"paths: {/a: {"+item+"}}"), importer.Options{})
		if got.expect(t, want); got.err != nil {
			t.Errorf("%s: %v", item, got.err)
		}
	}
}

func TestSkippedOperationMayHaveASlip(t *testing.T) {
	document := api("3.1.0", guarded+"paths: {/a: {get: {}, post: {security: {o: [admin]}}}}")
	run(t, document, importer.Options{Skip: []string{"POST *"}}).expect(t, "tool get_a", "!post_a")
}

func TestTagOfAPathCanBeSkipped(t *testing.T) {
	document := api("3.1.0", "paths: {/a: {get: {}}, /b: {get: {tags: [admin]}}, /c: {tags: [admin], get: {}}}")
	run(t, document, importer.Options{Skip: []string{"admin"}}).expect(t, "tool get_a", "!get_b", "!get_c")
}

func TestOverlayRestrictsAValueOrStopsTheImport(t *testing.T) {
	document := withBody(`Body: {properties: {role: {enum: [user, admin]}, age: {type: integer, minimum: 18}, name: ` + ref("Name") + `}}, Name: {type: string}`)
	for update, want := range map[string]string{
		`role: {enum: [user]}`:          `what enum allowed would still be allowed`,
		`role: {enum: [user, guest]}`:   `what enum allowed would still be allowed`,
		`role: {enum: [admin, user]}`:   `enum:"user,admin"`,
		`role: {enum: [guest]}`:         `enum:"user,admin,guest"`,
		`name: {maxLength: 9}`:          `maxLength:"9"`,
		`name: {pattern: "^(?!admin)"}`: `fix.yaml:3: the overlay would not restrict callers as it says: Go and JavaScript`,
		`age: {maximum: few}`:           `would not restrict callers as it says: maximum must be a number`,
		`age: {maximum: 9}`:             `would not restrict callers as it says: minimum is above maximum`,
	} {
		runWithOverlay(t, document, `{target: $..Body.properties, update: {`+update+`}}`, importer.Options{}).expect(t, want)
	}
}

func runWithOverlay(t *testing.T, document, actions string, options importer.Options) outcome {
	t.Helper()
	options.Overlays = []string{write(t, t.TempDir(), "fix.yaml", "overlay: 1.1.0\nactions:\n  - "+actions)}
	return run(t, document, options)
}

func TestOverlayCannotMissWhatItRestricts(t *testing.T) {
	document := api("3.1.0", guarded+`paths: {/a: {get: {}, put: {security: [{o: [a]}], operationId: search}, post: {operationId: searchAndDestroy}}}`)
	const post = `target: "$.paths['/a'].post"`
	for _, c := range []struct {
		action, want string
		isError      bool
	}{
		{`{` + post + `, update: {summary: S}, x-invgen-access: destructive}`, `fix.yaml:3: x-invgen-access has no effect beside "update"`, true},
		{`{` + post + ", update: {summary: S}}\nx-invgen-access: destructive", `fix.yaml:4: "x-invgen-access" has no effect outside an action`, true},
		{`{` + post + `, update: {summary: S}, remove: yes}`, `remove must be true or false`, true},
		{`{` + post + `, update: {remove: true}}`, `"remove" has no effect inside "update"`, true},
		{`{` + post + `, update: {}, copy: $.info}`, `not both`, true},
		{`{target: "$.paths['/a']", update: {security: [{o: [admin]}]}}`, `fix.yaml:3: "security" has no effect here`, true},
		{`{target: "$.paths.*[?@.operationId=='purge']", remove: true}`, `matches nothing, so nothing is removed`, true},
		{`{target: $..properties.role, remove: true}`, `matches nothing, so nothing is removed`, true},
		{`{target: "$..parameters[0]", update: {required: true}}`, `matches nothing, so nothing that it may restrict`, true},
		{`{target: $..schema, update: {properties: {title: {maxLength: 9}}}}`, `matches nothing, so nothing that it may restrict`, true},
		{`{target: $..maximum, update: 9}`, `matches nothing, so nothing that it may restrict`, true},
		{`{target: $.none, copy: $.security}`, `matches nothing, so nothing that it may restrict`, true},
		{`{target: "$.paths.*[?!search(@.operationId, '^search')]", update: {x-invgen-access: read}}`, `the ^ or $ of the pattern "^search" is a plain character`, true},
		{`{target: "$.paths.*[?!match(@.operationId, '(search')]", update: {x-invgen-access: read}}`, `the pattern "(search" is not valid`, true},

		{`{target: $.none, update: {summary: S, x-logo: {a: 1}, properties: {a: {description: D}}}}`, `so the action has no effect`, false},
		{`{target: "$.none['description']", update: D}`, `so the action has no effect`, false},
		{`{target: "$.paths.*.put", update: {security: [{o: [admin]}]}}`, `what security allowed would still be allowed`, true},
		{`{target: "$.paths.*.put", update: {security: [{o: [a]}]}}`, `//inv:scopes a //`, false},
		{`{target: "$.paths.*.put.security", update: [{o: [admin]}]}`, `//inv:scopes a|admin`, false},
		{`{target: "$.paths.*.put", update: {security: [{k: []}]}}`, `//inv:credential query key`, false},
		{`{target: "$.paths.*[?match(@.operationId, 'search|q[^$]')]", update: {x-invgen-access: read}}`, `tool search //inv:toolsets shop //inv:access read`, false},
		{`{target: "$.paths.*[?match(@.operationId, 'search|query')]", update: {x-invgen-access: read}}`, `tool search_and_destroy //inv:toolsets shop //inv:access write`, false},
	} {
		got := runWithOverlay(t, document, c.action, importer.Options{})
		if got.expect(t, c.want); c.isError != (got.err != nil) {
			t.Errorf("%s: got the error %v", c.action, got.err)
		}
	}
}
