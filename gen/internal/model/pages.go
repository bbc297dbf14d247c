package model

import (
	"maps"
	"mime"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory"
)

// What the MCP Apps extension, io.modelcontextprotocol/ui of 2026-01-26, lays down.
const (
	pageScheme = "ui://"
	pageType   = "text/html;profile=mcp-app"
	appsKey    = "ui" // in _meta
	pageMember = "resourceUri"
)

// pageSettings are the members of _meta.ui that hosts read on a page, and not on its tool.
var pageSettings = []string{"csp", "permissions", "domain", "prefersBorder"}

// linkPages checks the resource that each //inv:ui names, and tells hosts its URI.
func (b *builder) linkPages() {
	resources := map[string][]*Item{}
	for _, item := range b.Items {
		if item.URI.Text != "" {
			resources[item.Name.Text] = append(resources[item.Name.Text], item)
		}
	}
	for _, tool := range b.Items {
		if tool.Tool.UI == "" {
			continue
		}
		variants := resources[tool.Tool.UI]
		if variants == nil {
			b.reportUnknownPage(tool, resources)
			continue
		}
		uri := variants[0].URI.Text
		for _, page := range variants {
			b.checkPage(tool, page, uri)
		}
		b.pointTo(tool, uri)
	}
}

func (b *builder) reportUnknownPage(tool *Item, resources map[string][]*Item) {
	names := slices.Sorted(maps.Keys(resources))
	hint := suggest.Hint(tool.Tool.UI, names)
	for _, name := range names {
		if resources[name][0].URI.Text == tool.Tool.UI {
			hint = "; write its name, " + name + ", and not its URI"
		}
	}
	b.diags.Errorf(tool.pagePos, "unknown resource %q%s", tool.Tool.UI, hint)
}

// checkPage reports why a resource cannot be a tool's page, and gives it a page's media type if it names none.
func (b *builder) checkPage(tool, page *Item, uri string) {
	refuse := func(why string) {
		b.diags.Errorf(tool.pagePos, "the %s %q cannot be a page: %s", page.Kind, page.Name.Text, why)
	}
	switch result := page.Handler.Result; {
	case page.Kind == inventory.KindTemplate:
		refuse("a host reads one fixed URI, without variables")
	case !strings.HasPrefix(page.URI.Text, pageScheme):
		refuse("its URI must start with " + pageScheme)
	case page.URI.Text != uri:
		refuse("its variants have different URIs, and a tool names only one")
	case page.Common.Access != inventory.Read:
		refuse("its access must be read, or read-only mode would hide it from its tool")
	case result == Value || result == Pointer:
		refuse("its handler must return HTML, as a string or bytes")
	case page.namesType && !isPageType(page.MIMEType):
		refuse("its media type must be " + pageType + "; drop its //inv:mime line")
	case page.appsMeta.Text != "" && page.appsMeta.Text[0] != '{':
		refuse("its //inv:meta ui must be a JSON object")
	}
	page.MIMEType = pageType // hosts compare it as text
}

func isPageType(text string) bool {
	mediaType, parameters, _ := mime.ParseMediaType(text) // a bad one has been reported
	return mediaType == "text/html" && parameters["profile"] == "mcp-app"
}

// pointTo puts a page's URI in the tool's _meta.ui, beside what an //inv:meta line has there.
func (b *builder) pointTo(tool *Item, uri string) {
	if tool.meta(appsKey) == nil {
		tool.Common.Meta = append(tool.Common.Meta, inventory.Meta{Key: appsKey, JSON: "{}"})
	}
	meta := tool.meta(appsKey)
	written, err := schema.Parse([]byte(meta.JSON))
	if err != nil || written.Kind() != '{' {
		b.diags.Errorf(tool.appsMeta.Pos, "beside //inv:ui, this must be a JSON object")
		return
	}
	for _, member := range written.Members() {
		switch {
		case member.Name == pageMember:
			b.diags.Errorf(tool.appsMeta.Pos, "//inv:ui sets %q; drop it here", pageMember)
		case slices.Contains(pageSettings, member.Name):
			b.diags.Errorf(tool.appsMeta.Pos, "hosts read %q on the page; move it to the //inv:meta ui line of %q", member.Name, tool.Tool.UI)
		case member.Name == "visibility" && !isVisibility(member.Value):
			b.diags.Errorf(tool.appsMeta.Pos, `"visibility" must be a list of "model", "app" or both`)
		}
	}
	members := []schema.Member{{Name: pageMember, Value: schema.String(uri)}}
	meta.JSON = schema.Object(append(members, written.Members()...)...).JSON()
}

func isVisibility(value *schema.Node) bool {
	unknown := func(who string) bool { return who != "model" && who != "app" }
	return value.Kind() == '[' && !slices.ContainsFunc(value.Strings(), unknown)
}
