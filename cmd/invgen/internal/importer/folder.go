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
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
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

// Imported returns the API that a package holds, or nil.
func Imported(pkg *project.Package) *API {
	for _, line := range pkg.Lines {
		isGenerated := slices.Contains(pkg.Generated.Files, filepath.Base(line.File))
		if !isGenerated || len(line.Args) < 2 || line.Args[0] != "import" {
			continue
		}
		api := &API{Dir: pkg.Dir, Package: pkg.Name, document: filepath.Join(pkg.Dir, line.Args[1]), args: line.Args}
		for _, arg := range line.Args {
			if prefix, ok := strings.CutPrefix(arg, "--prefix="); ok {
				api.Prefix = prefix
			}
		}
		return api
	}
	return nil
}

// APIs returns all those of a project.
func APIs(p *project.Project) []*API {
	var apis []*API
	for _, pkg := range p.Packages {
		if api := Imported(pkg); api != nil {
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
	return strings.ToUpper(cmp.Or(a.Prefix, usualPrefix)) + "_TOKEN"
}

// BaseURLFlag returns the name of the flag that replaces the API's server URLs.
func (a *API) BaseURLFlag() string {
	return strings.TrimPrefix(strings.ReplaceAll(a.Prefix, "_", "-")+"-base-url", "-")
}

var (
	// filler matches the words that many titles have, and versions.
	filler      = regexp.MustCompile(`^(an?|the|for|of|apis?|rest|restful|http|web|openapi|swagger|spec|specification|reference|docs|documentation|preview|v|v?\d+)$`)
	validPrefix = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
)

const maxTitleWords = 3

// folderFor returns the folder of an earlier import of the document, or of
// another version of it, and otherwise a new one that is named after its title.
func (i *importer) folderFor(title string) string {
	document, _ := filepath.Abs(i.File) // it has been read
	apis := APIs(i.project)
	if n := slices.IndexFunc(apis, func(api *API) bool { return api.document == document }); n >= 0 {
		return apis[n].Dir
	}
	for _, api := range apis {
		if title != "" && i.project.Package(api.Dir).Generated.Strings[source.TitleConstant] == title {
			return api.Dir
		}
	}
	words := strings.Split(naming.Snake(strings.ToLower(title)), "_")
	words = slices.DeleteFunc(words, filler.MatchString)
	stem := packageName(strings.Join(words[:min(len(words), maxTitleWords)], ""))
	for number, name := 2, stem; ; number, name = number+1, stem+strconv.Itoa(number) {
		dir := filepath.Join(i.home(), name)
		if name != filepath.Base(i.home()) && i.project.Package(dir).Name == "" {
			return dir
		}
	}
}

// apiPackage returns the package to generate in a folder, as yet without tools.
func (i *importer) apiPackage(existing *project.Package, title string) (*source.Package, error) {
	api := &API{Dir: existing.Dir, Package: cmp.Or(existing.Name, packageName(filepath.Base(existing.Dir)))}
	if err := i.choosePrefix(api, Imported(existing)); err != nil {
		return nil, err
	}
	pkg := &source.Package{
		Name:     api.Package,
		Generate: i.importArguments(api.Prefix),
		API: &source.API{
			Title:         cmp.Or(title, "the API"),
			Receiver:      api.Receiver(),
			BaseURLFlag:   api.BaseURLFlag(),
			TokenVariable: api.TokenVariable(),
		},
	}
	pkg.Names, pkg.Files = takenNames(existing.Handwritten)
	pkg.Names.Add(pkg.API.Reserved()...)
	if earlier := Imported(existing); earlier != nil && !slices.Equal(earlier.args, pkg.Generate) {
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

// importArguments returns the command that repeats this import from the package's folder.
func (i *importer) importArguments(prefix string) []string {
	flags := []Flag{{Name: "into", Value: "."}}
	if prefix != "" {
		flags = append(flags, Flag{Name: "prefix", Value: prefix})
	}
	for _, name := range i.Overlays {
		flags = append(flags, Flag{Name: "overlay", Value: name, IsPath: true})
	}
	if i.Only != nil {
		flags = append(flags, Flag{Name: "only", Value: strings.Join(i.Only, ",")})
	}
	if i.Skip != nil {
		flags = append(flags, Flag{Name: "skip", Value: strings.Join(i.Skip, ",")})
	}
	return append([]string{"import", i.fromPackage(i.File)}, i.flagArguments(append(flags, i.Generation...))...)
}

// flagArguments never returns nil.
func (i *importer) flagArguments(flags []Flag) []string {
	args := []string{}
	for _, flag := range flags {
		if flag.IsPath {
			flag.Value = i.fromPackage(flag.Value)
		}
		args = append(args, "--"+flag.Name+"="+flag.Value)
	}
	return args
}

// fromPackage returns a path as it is seen from the package's folder, where go generate runs.
func (i *importer) fromPackage(name string) string {
	absolute, _ := filepath.Abs(name) // the current folder has been found before
	relative, err := filepath.Rel(i.plan.Dir, absolute)
	if err != nil { // it is on another drive
		return filepath.ToSlash(absolute)
	}
	if strings.HasPrefix(relative, "-") {
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}
