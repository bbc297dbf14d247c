package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
	"github.com/invgen/invgen/inventory/rest"
)

// An API is a package that was imported from an OpenAPI document.
type API struct {
	// Dir is its folder, and Package its name.
	Dir, Package string
	// Prefix starts the names of the server's settings for it.
	Prefix string

	document string   // absolute
	args     []string // of its //go:generate line
}

// importedAPI returns the API that a package holds, or nil.
func importedAPI(pkg *project.Package) *API {
	for _, line := range pkg.Lines {
		isGenerated := slices.Contains(pkg.Generated.Files, filepath.Base(line.File))
		if !isGenerated || len(line.Args) < 2 || line.Args[0] != "import" {
			continue
		}
		api := &API{Dir: pkg.Dir, Package: pkg.Name, document: filepath.Join(pkg.Dir, line.Args[1]), args: line.Args}
		api.Prefix = cmp.Or(api.flag("prefix")...)
		return api
	}
	return nil
}

// flag returns the values that the API's //go:generate line gives a flag.
func (a *API) flag(name string) (values []string) {
	for _, arg := range a.args {
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// APIs returns all those of a project.
func APIs(p *project.Project) []*API {
	var apis []*API
	for _, pkg := range p.Packages {
		if api := importedAPI(pkg); api != nil {
			apis = append(apis, api)
		}
	}
	return apis
}

// Receiver returns the name of the handlers' type, and so of its field in Deps.
func (a *API) Receiver() string {
	return naming.Exported(strings.TrimSuffix(a.Package, "api"), "") + "API"
}

const usualPrefix = "api"

// TokenVariable returns the name of the variable that holds the server's credential for the API.
func (a *API) TokenVariable() string {
	return (&rest.API{Prefix: a.Prefix}).Variable("token")
}

// BaseURLFlag returns the name of the flag that replaces the API's server URLs.
func (a *API) BaseURLFlag() string {
	return (&rest.API{Prefix: a.Prefix}).Flag("base-url")
}

var (
	// filler matches the words that many titles have, and versions.
	filler      = regexp.MustCompile(`^(an?|the|for|of|apis?|rest|restful|http|web|openapi|swagger|spec|specification|reference|docs|documentation|preview|v|v?\d+)$`)
	validPrefix = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
)

const maxTitleWords = 3

// folderFor returns the folder of an earlier import of the document, or of
// another version of it, and otherwise a new one that is named after its title.
func (i *importer) folderFor(outline openapi.Outline) string {
	document, _ := filepath.Abs(i.File) // it has been read
	apis := APIs(i.project)
	if n := slices.IndexFunc(apis, func(api *API) bool { return api.document == document }); n >= 0 {
		return apis[n].Dir
	}
	for _, api := range apis {
		if isVersionOf(outline, i.project.Package(api.Dir).Generated) {
			return api.Dir
		}
	}
	words := strings.Split(naming.Snake(strings.ToLower(outline.Title)), "_")
	words = slices.DeleteFunc(words, filler.MatchString)
	stem := packageName(strings.Join(words[:min(len(words), maxTitleWords)], ""))
	for number, name := 2, stem; ; number, name = number+1, stem+strconv.Itoa(number) {
		dir := filepath.Join(i.project.Home(), name)
		if name != filepath.Base(i.project.Home()) && i.project.Package(dir).Name == "" {
			return dir
		}
	}
}

// isVersionOf asks for more than a title: frameworks give all their APIs the same
// one, and a wrong yes would delete one API's tools and send its credential to another.
func isVersionOf(outline openapi.Outline, earlier project.Declarations) bool {
	if outline.Title == "" || outline.Title != earlier.Strings[source.TitleConstant] {
		return false
	}
	if !strings.EqualFold(openapi.Authority(outline.Server), openapi.Authority(earlier.Strings[source.ServerConstant])) {
		return false
	}
	paths, kept := map[string]bool{}, 0
	for _, route := range earlier.Routes {
		if !paths[route.Path] && outline.Paths[route.Path] {
			kept++
		}
		paths[route.Path] = true
	}
	return 2*kept > len(paths)
}

// apiPackage returns the package to generate in a folder, as yet without tools.
func (i *importer) apiPackage(existing *project.Package, title string) (*source.Package, error) {
	api := &API{Dir: existing.Dir, Package: cmp.Or(existing.Name, packageName(filepath.Base(existing.Dir)))}
	earlier := importedAPI(existing)
	if err := i.choosePrefix(api, earlier); err != nil {
		return nil, err
	}
	pkg := &source.Package{
		Name:     api.Package,
		Generate: i.importArguments(api.Prefix),
		API: &source.API{
			Title:    cmp.Or(title, "the API"),
			Receiver: api.Receiver(),
			Prefix:   api.Prefix,
		},
	}
	pkg.Names, pkg.Files = takenNames(existing.Handwritten)
	pkg.Names.Add(pkg.API.Reserved()...)
	if earlier != nil && !slices.Equal(earlier.args, pkg.Generate) {
		i.plan.Replaces = "invgen " + strings.Join(earlier.args, " ")
	}
	return pkg, nil
}

// choosePrefix sees to it that no API is sent the credential of another, now or in an earlier run.
func (i *importer) choosePrefix(api, earlier *API) error {
	others := slices.DeleteFunc(APIs(i.project), func(other *API) bool { return other.Dir == api.Dir })
	switch {
	case i.Prefix != "":
		api.Prefix = strings.ReplaceAll(strings.ToLower(i.Prefix), "-", "_")
	case earlier != nil:
		api.Prefix = earlier.Prefix
	case len(others) > 0:
		taken := naming.Set{}
		for _, other := range others {
			taken.Add(other.Prefix)
		}
		taken.Add(usualPrefix) // the variable may still be set for an API that is gone
		api.Prefix = taken.Claim(strings.ToLower(api.Package))
	}
	if api.Prefix != "" && !validPrefix.MatchString(api.Prefix) {
		return fmt.Errorf("the prefix %q must be ASCII letters and digits, and start with a letter; give one with --prefix", api.Prefix)
	}
	for _, other := range others {
		if other.TokenVariable() == api.TokenVariable() {
			return fmt.Errorf("%s already holds the credential of the API in %s; give this one another --prefix", api.TokenVariable(), other.Dir)
		}
	}
	return nil
}
