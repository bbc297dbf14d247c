package source

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/convert"
	"github.com/invgen/invgen/inventory/rest"
)

func (w *writer) tool(t *Tool) {
	f := w.file(t.Group)
	if uses := t.Arguments.Uses; len(uses) == 1 && uses[0].Name == t.Arguments.Expression {
		uses[0].Description = t.Arguments.Expression + " holds the arguments of " + t.Name + "."
	}
	w.types(f, t.Arguments.Uses)
	w.types(f, t.Result.Uses)
	description, constant := t.Description, ""
	if w.API != nil { // a listed tool keeps its description to the byte, since clients have seen it
		description = tidy(description)
	}
	switch {
	case strings.TrimSpace(description) == "":
	// The generator drops a handler's own name from the start of its comment.
	case description == tidy(description) && isDocComment(description) && !strings.HasPrefix(description, t.GoName):
		f.comment("", description)
		f.printf("//\n")
	default:
		constant = w.Names.Claim(unexported(t.GoName) + "Description")
		f.printf("const %s = %s\n\n", constant, stringLiteral(description))
	}
	w.directives(f, t, constant)

	f.use("context")
	parameters := "ctx context.Context"
	if t.Arguments.Expression != "" {
		parameters += ", in " + t.Arguments.Expression
	}
	if t.Arguments.Expression == convert.RawMessage {
		f.use("encoding/json")
	}
	if w.API != nil {
		w.caller(f, t, parameters)
		return
	}
	f.use("errors")
	result, zero := "string", `""`
	if t.Result.Expression != "" {
		result, zero = t.Result.Expression, t.Result.Expression+"{}"
	}
	f.printf("func %s(%s) (%s, error) {\nreturn %s, errors.New(%q)\n}\n\n", t.GoName, parameters, result, zero, t.Name+" is not implemented")
}

func (w *writer) directives(f *file, t *Tool, descriptionConstant string) {
	directive := func(name string, args ...string) {
		if text := strings.Join(args, " "); text != "" {
			f.printf("//inv:%s %s\n", name, text)
		}
	}
	directive("tool", t.Name)
	if title := strings.TrimSpace(t.Title); title != "" {
		directive("title", freeText(title))
	}
	directive("description", descriptionConstant)
	directive("toolsets", t.Toolsets...)
	directive("access", string(t.Access))
	directive("scopes", scopeWords(t.Scopes)...)
	directive("hints", hints(t)...)
	if w.API != nil {
		path := "/" + strings.TrimPrefix(t.Request.Path, "/") // some documents leave the slash out
		directive("http", directiveWords(t.Request.Method, path, t.Request.Server)...)
		for _, in := range []rest.Location{rest.Header, rest.Query, rest.Cookie} {
			directive("credential "+string(in), directiveWords(credentialNames(t.Request.Security, in)...)...)
		}
	}
	directive("members", t.Members...)
	directive("brief", t.Brief...)
	for _, icon := range t.Icons {
		directive("icon", strings.TrimSpace(w.icon(t.GoName, icon)+" "+icon.Theme))
	}
	for _, meta := range t.Meta {
		directive("meta", meta.Key, printableJSON(string(meta.Value)))
	}
	if t.Arguments.Schema != "" {
		f.printf("%s", w.schema(t.GoName, t.Arguments.Schema))
	}
}

func scopeWords(groups [][]string) []string {
	if groups != nil && len(groups) == 0 {
		return []string{"none"}
	}
	var words []string
	for _, group := range groups {
		words = append(words, strings.Join(group, "|"))
	}
	return words
}

// credentialNames returns the names under which one part of a request may hold a credential.
func credentialNames(security []rest.Requirement, in rest.Location) []string {
	var names []string
	for _, scheme := range slices.Concat(security...) {
		if scheme.HTTP != "" && in == rest.Header {
			names = append(names, "Authorization")
		} else if scheme.In == in {
			names = append(names, scheme.Key)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hints(t *Tool) []string {
	var words []string
	if t.Idempotent {
		words = append(words, "idempotent")
	}
	if t.ClosedWorld {
		words = append(words, "closed-world")
	}
	return words
}

// unexported lowers the first word of a Go name: "URLCheck" is "urlCheck".
func unexported(name string) string {
	capitals := len(name) - len(strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if capitals > 1 && capitals < len(name) {
		capitals-- // the last one starts the next word
	}
	return strings.ToLower(name[:capitals]) + name[capitals:]
}
