package importer_test

import (
	"testing"

	"github.com/invgen/invgen/cmd/invgen/internal/importer"
)

const oneOperation = "\npaths: {/a: {get: {}}}"

func TestServersThatNeedABaseURL(t *testing.T) {
	for server, want := range map[string]string{
		`url: "https://{subdomain}.desk.test", variables: {subdomain: {default: demo}}`:              "",
		`url: "{base}/v1", variables: {base: {default: "https://intranet.test"}}`:                    "",
		`url: "https://{tenant}.desk.test"`:                                                          "",
		`url: "https://<tenant>.desk.test"`:                                                          "",
		`url: "https://your-domain.desk.test"`:                                                       "",
		`url: "https://example.desk.test"`:                                                           "",
		`url: "https://{env}.desk.test", variables: {env: {default: mycompany, enum: [mycompany]}}`:  "",
		`url: "https://{site}.desk.test", variables: {site: {default: one, enum: [one, two]}}`:       "https://one.desk.test",
		`url: "https://{subdomain}.desk.test", variables: {subdomain: {default: api}}`:               "https://api.desk.test",
		`url: "https://desk.test:{port}/{v}", variables: {port: {default: "8443"}, v: {default: a}}`: "https://desk.test:8443/a",
		`url: "http://{host}", variables: {host: {default: "localhost:8080"}}`:                       "http://localhost:8080",
		`url: "https://api.example.com"`:                                                             "https://api.example.com",
	} {
		outcome := run(t, api("3.1.0", "servers: [{"+server+"}]"+oneOperation), importer.Options{})
		outcome.expect(t, `serverURL = "`+want+`"`)
		if want == "" {
			outcome.expect(t, "api.yaml:3: the server's URL has a placeholder")
		}
	}
	run(t, api("2.0", "host: your-site.desk.test"+oneOperation), importer.Options{}).expect(t, `serverURL = ""`, "placeholder")
}

func TestARequiredMemberOfAFormHasItsDefault(t *testing.T) {
	document := api("2.0", `paths: {/a: {post: {parameters: [{name: v, in: formData, required: true, type: integer, default: 2}]}}}`)
	run(t, document, importer.Options{}).expect(t, `{Name: "v", Default: "2"}`, `json:"v,omitzero"`, `json:"body,omitzero"`)
}

func TestValueCannotLeadToAnOperationThatAnOverlayRemoves(t *testing.T) {
	document := api("3.1.0", `paths: {"/users/{id}": {get: {}}, /users/export: {get: {}}}`)
	for _, target := range []string{`$.paths['/users/export']`, `$.paths['/users/export'].get`} {
		runWithOverlay(t, document, `{target: "`+target+`", remove: true}`, importer.Options{}).
			expect(t, `OtherPaths: []string{"^/users/export$"}`, "!get_users_export")
	}

	root := t.TempDir()
	write(t, root, "paths.yaml", `{"/users/{id}": {get: {}}, /users/export: {get: {}}}`)
	overlay := write(t, root, "fix.yaml", `{overlay: 1.1.0, actions: [{target: "$.paths['/users/export']", remove: true}]}`)
	runIn(t, root, "api.yaml", api("3.1.0", "paths: {$ref: paths.yaml}"), importer.Options{Overlays: []string{overlay}}).
		expect(t, `OtherPaths: []string{"^/users/export$"}`)
}

func TestRequests(t *testing.T) {
	upload := func(content string) string { return "paths: {/a: {put: {requestBody: {content: {" + content + "}}}}}" }
	flow := func(url string) string {
		return `{type: oauth2, flows: {clientCredentials: {tokenUrl: "` + url + `"}}}`
	}
	for _, c := range []struct {
		name, members string
		want          []string
	}{
		{"a scheme that sends a proof", `components: {securitySchemes: {d: {type: http, scheme: digest}}}
paths: {/a: {get: {parameters: [{name: Authorization, in: header}]}}}`, []string{`!Security:`, `no credential is sent for the security scheme "d"`}},
		{"a scheme that sends its token", `components: {securitySchemes: {t: {type: http, scheme: Token}}}` + oneOperation, []string{`HTTP: "Token"`}},
		{"no scheme", oneOperation, []string{`HTTP: rest.Bearer, Assumed: true`}},
		{"a scheme named as a setting is", `components: {securitySchemes: {url: {type: http, scheme: bearer}}}` + oneOperation, []string{`"url": "API_TOKEN_URL_2"`}},
		{"a token endpoint", `components: {securitySchemes: {o: ` + flow("https://id.shop.test/token") + `}}` + oneOperation, []string{`TokenURL: "https://id.shop.test/token"`}},
		{"a token endpoint to fill in", `components: {securitySchemes: {o: ` + flow("https://id.shop.test/{tenant}/token") + `}}` + oneOperation, []string{`!TokenURL`}},
		{"two token endpoints", `components: {securitySchemes: {o: ` + flow("/live") + `, p: ` + flow("/sandbox") + `}}` + oneOperation, []string{`!TokenURL`}},
		{"defaults", `paths: {"/{v}/a/{id}": {delete: {parameters: [
  {name: v, in: path, schema: {type: string, default: v2}}, {name: id, in: path, schema: {type: integer, default: 1}},
  {name: Version, in: header, schema: {type: string, default: 3}}, {name: Empty, in: header, required: true, schema: {type: string, default: ""}},
  {name: needed, in: query, required: true, schema: {type: integer, default: 7}}, {name: limit, in: query, schema: {type: integer, default: 20}},
  {name: wrong, in: query, required: true, schema: {type: integer, default: many}}]}}}`, []string{
			`{Name: "v", In: rest.Path, Default: "\"v2\""}`, `json:"v,omitzero"`, `{Name: "id", In: rest.Path}`, `json:"id"`,
			`{Name: "Version", In: rest.Header, Default: "\"3\""}`, `json:"Empty"`,
			`{Name: "needed", In: rest.Query, Default: "7"}`, `json:"needed,omitzero"`, `{Name: "limit", In: rest.Query}`, `json:"wrong"`,
		}},
		{"a version in Accept", `paths: {/a: {get: {parameters: [{name: Accept, in: header, schema: {default: "application/vnd.shop+json;version=2"}}]}}}`,
			[]string{`Accept: "application/vnd.shop+json;version=2"`, `!json:"Accept`}},
		{"a required body that may be null", `paths: {/a: {put: {requestBody: {required: true, content: {application/json: {schema: {type: [integer, "null"]}}}}}}}`, []string{`SendsNull: true`, `Body PutABody 'json:"body"'`}},
		{"a required form that may be null", `paths: {/a: {put: {requestBody: {required: true, content: {multipart/form-data: {schema: {nullable: true, properties: {a: {}}}}}}}}}`, []string{`Body PutABody 'json:"body"'`}},
		{"an optional one", upload(`application/json: {schema: {type: [integer, "null"]}}`), []string{`!SendsNull`}},
		{"any number of segments", `paths:
  "/v1/{name=docs/**}": {get: {parameters: [{name: name, in: path, schema: {type: string}}]}}
  "/v1/docs/{id}/secrets": {get: {}, put: {}}
  "/v1/{name=docs/**}/history": {get: {}}
  "/v1/{name=docs/*}:export": {get: {}}
  "/v1/users/{id}": {get: {}}`, []string{
			`{Name: "name", In: rest.Path, AllowReserved: true}`, `pattern:"^docs/[^/]+(/[^/]+)*$"`,
			`OtherPaths: []string{"^/v1/docs/[^/]+(/[^/]+)*/history$", "^/v1/docs/[^/]+/secrets$"},`,
		}},
		{"a value that would make another path", `paths:
  "/users/{id}.json": {get: {}}
  "/users/export.json": {get: {}, put: {}}
  "/users/{id}.{kind}.json": {get: {}}
  "/users/.json": {get: {}}`, []string{`OtherPaths: []string{"^/users/export\\.json$"},`}},
		{"a value that would add another path's ending", `paths:
  "/files/{name}": {get: {}}
  "/files/{name}.json": {get: {}}
  "/files/{name}.{kind}": {get: {}}`, []string{`OtherPaths: []string{"^/files/[^/]+\\.json$"},`}},
		{"a value that would add an ending from another path's list", `paths:
  "/files/{name}": {get: {}}
  "/files/{name}.{kind}": {get: {parameters: [{name: kind, in: path, schema: {$ref: "#/kind"}}]}}
kind: {enum: [diff, patch]}`, []string{`OtherPaths: []string{"^/files/[^/]+\\.diff$", "^/files/[^/]+\\.patch$"},`}},
		{"an upload of several types", upload(`image/png: {}, image/jpeg: {}`), []string{
			`MediaTypes: []string{"image/png", "image/jpeg"}, MediaTypeArgument: "content_type"`, `json:"content_type,omitzero"`, `Sent as one of image/png, image/jpeg.`,
		}},
		{"an upload of one", upload(`image/png: {}`), []string{`!content_type`, `Sent as image/png.`}},
		{"a text of several types", upload(`text/csv: {}, application/xml: {}, image/png: {}`), []string{`rest.TextBody, MediaTypes: []string{"text/csv", "application/xml"}`}},
		{"a file of several types", upload(`multipart/form-data: {schema: {properties: {f: {format: binary}}}, encoding: {f: {contentType: "image/*, application/pdf"}}}`), []string{
			`MediaTypes: []string{"image/*", "application/pdf"}, MediaTypeMember: "f_content_type"`, `json:"f_content_type,omitzero"`,
		}},
		{"bytes in a part of JSON", upload(`multipart/form-data: {schema: {properties: {meta: {properties: {raw: {type: string, format: binary}}}}}}`), []string{`!base64`, `!InnerFiles`}},
		{"bytes in parts of their own", upload(`multipart/form-data: {schema: {properties: {user: {properties: {name: {type: string}, photo: {format: binary}}}}},
  encoding: {user: {style: deepObject}}}`), []string{`in base64`, `InnerFiles: []string{"photo"}`}},
		{"the headers of a reply", `paths: {/a: {get: {responses: {
  "200": {headers: {X-Shard: {}, Set-Cookie: {}, Content-Type: {}, Link: {}}}, "206": {headers: {x-shard: {}, ETag: {}}}, "429": {headers: {X-Wait: {}}}}}}}`,
			[]string{`ReplyHeaders: []string{"X-Shard", "ETag"},`}},
	} {
		t.Run(c.name, func(t *testing.T) { run(t, api("3.1.0", c.members), importer.Options{}).expect(t, c.want...) })
	}
}
