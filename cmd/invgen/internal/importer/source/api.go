package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/inventory/rest"
)

const (
	restPackage = "github.com/invgen/invgen/inventory/rest"
	mcpPackage  = "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An API is what the handlers of a package call.
type API struct {
	Title string
	// Receiver is the name of the handlers' type.
	Receiver string
	// Prefix starts the names of the server's flags and variables for it.
	Prefix string
	// TokenURL is the document's token endpoint, or empty.
	TokenURL string
}

// The names of the constants that hold an API's title, and the server of most of its operations.
const (
	TitleConstant  = "Title"
	ServerConstant = "serverURL"
)

// Reserved returns the identifiers that a package declares for its API.
func (a *API) Reserved() []string {
	return []string{a.Receiver, TitleConstant, "New", "BindFlags", ServerConstant}
}

// documentRules are the warnings that an API's own design causes. Nobody can mend it in generated files.
var documentRules = []string{
	"long-description", "todo", "schema-ref", "type-list", "no-type", "numeric-enum", "empty-enum-value", "argument-name", "refused-keyword",
}

func (w *writer) api(f *file) {
	f.use("flag", restPackage)
	f.doc = fmt.Sprintf(`// Package %s has a tool for each operation of an API. To change one, write an
// OpenAPI Overlay and import the document again with --overlay.
//
//inv:allow %s
`, w.Name, strings.Join(documentRules, " "))
	f.printf("// %s is the API's name, as its document gives it.\nconst %[1]s = %q\n\n", TitleConstant, w.API.Title)
	f.printf("const %s = %q\n\n", ServerConstant, w.server)
	described := w.Names.Claim("importedAPI")
	names := rest.API{Prefix: w.API.Prefix}
	f.printf(`// %s is what the handlers depend on. The server passes one in generated.Deps.
type %[1]s struct{ client *rest.Client }

// New returns a client of the API, or the reason why the options cannot work.
func New(options rest.Options) (*%[1]s, error) {
	client, err := %[2]s.NewClient(options)
	if err != nil {
		return nil, err
	}
	return &%[1]s{client}, nil
}

// BindFlags defines the API's flags, such as --%[3]s, and reads its variables,
// such as %[4]s. The options are complete once the flags are parsed.
func BindFlags(flags *flag.FlagSet) *rest.Options { return %[2]s.BindFlags(flags) }

var %[2]s = rest.API%[5]s

`, w.API.Receiver, described, names.Flag("base-url"), names.Variable("token"), w.apiLiteral())
	for _, tool := range w.Tools {
		w.declareSecurity(f, tool.Request.Security)
	}
}

// usualServer returns the server of the most operations.
func usualServer(tools []Tool) (usual string) {
	counts := map[string]int{}
	for _, tool := range tools {
		server := tool.Request.Server
		if counts[server]++; counts[server] > counts[usual] {
			usual = server
		}
	}
	return usual
}

func (w *writer) apiLiteral() string {
	var operations literal
	for _, tool := range w.Tools {
		w.operations[tool.Name] = w.Names.Claim(unexported(tool.GoName) + "Operation")
		operations = append(operations, "&"+w.operations[tool.Name])
	}
	named := map[string]string{"Title": TitleConstant, "Operations": "[]*rest.Operation" + operations.block()}
	if variables := w.schemeVariables(); variables != nil {
		named["SchemeVariables"] = "map[string]string" + variables.block()
	}
	return fieldsOf(rest.API{Prefix: w.API.Prefix, TokenURL: w.API.TokenURL}, named).block()
}

// schemeVariables returns the variable for each security scheme's own credential.
func (w *writer) schemeVariables() literal {
	names := rest.API{Prefix: w.API.Prefix}
	taken := naming.Set{Separator: "_"}
	taken.Add(names.Variable("token-file"), names.Variable("token-url"), names.Variable("token-param"))
	var variables literal
	seen := map[string]bool{}
	for _, tool := range w.Tools {
		for _, scheme := range slices.Concat(tool.Request.Security...) {
			if !seen[scheme.Name] {
				seen[scheme.Name] = true
				variable := taken.Claim(names.Variable("token-" + naming.Snake(scheme.Name)))
				variables = append(variables, fmt.Sprintf("%q: %q", scheme.Name, variable))
			}
		}
	}
	return variables
}

func (w *writer) declareSecurity(f *file, security []rest.Requirement) {
	literal := sourceOf(security)
	if security == nil || w.security[literal] != "" {
		return
	}
	name := unexported(naming.Exported(security[0][0].Name, "Scheme")) + "Security"
	w.security[literal] = w.Names.Claim(name)
	f.printf("var %s = %s\n\n", w.security[literal], literal)
}

// caller writes a handler that sends a request, and the description of that request.
func (w *writer) caller(f *file, t *Tool, parameters string) {
	f.use(mcpPackage, restPackage)
	variable := w.operations[t.Name]
	arguments := "in"
	if t.Arguments.Expression == "" {
		arguments = "nil"
	}
	f.printf("func (api *%s) %s(%s) (*mcp.CallToolResult, error) {\n", w.API.Receiver, t.GoName, parameters)
	f.printf("return api.client.Call(ctx, &%s, %s)\n}\n\n", variable, arguments)
	named := map[string]string{"Tool": strconv.Quote(t.Name), "Security": w.security[sourceOf(t.Request.Security)]}
	if t.Request.Server == w.server {
		named["Server"] = ServerConstant
	}
	f.printf("var %s = rest.Operation%s\n\n", variable, fieldsOf(t.Request, named).block())
}
