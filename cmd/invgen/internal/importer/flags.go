package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// inherit takes the choices and corrections that this run leaves out from an earlier
// import, if there is one. Without them, tools would come back or lose their access.
func (i *importer) inherit(earlier *API) (overlays []string) {
	if earlier == nil || i.Reset {
		return nil
	}
	keep := func(name string) []string {
		values := earlier.flag(name)
		if values != nil {
			i.plan.Kept = append(i.plan.Kept, "--"+name)
		}
		return values
	}
	if i.Root == "" {
		for _, folder := range earlier.flag("root") {
			// A new version of the document may be somewhere else.
			if folder = fromCurrentFolder(earlier.Dir, folder); i.doc.SetFolder(folder) == nil {
				i.Root, i.plan.Kept = folder, append(i.plan.Kept, "--root")
			}
		}
	}
	if i.OpenBodies == nil {
		i.OpenBodies = new(slices.Contains(keep("open-bodies"), "true"))
	}
	if i.MaxName == 0 {
		for _, text := range keep("max-name") {
			i.MaxName, _ = ParseMaxName(text) // an import wrote it
		}
	}
	if i.Overlays == nil {
		for _, name := range keep("overlay") {
			overlays = append(overlays, fromCurrentFolder(earlier.Dir, name))
		}
		i.Overlays = overlays
	}
	if i.Only == nil {
		i.Only = splitLists(keep("only"))
	}
	if i.Skip == nil {
		i.Skip = splitLists(keep("skip"))
	}
	return overlays
}

func (i *importer) opensBodies() bool { return i.OpenBodies != nil && *i.OpenBodies }

func splitLists(lists []string) []string {
	return slices.Collect(strings.FieldsFuncSeq(strings.Join(lists, ","), func(r rune) bool { return r == ',' }))
}

// fromCurrentFolder undoes [importer.fromPackage], so that messages name a file as its user would.
func fromCurrentFolder(dir, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	current, _ := os.Getwd() // it has been found before
	if relative, err := filepath.Rel(current, name); err == nil {
		return relative
	}
	return name
}

// importArguments returns the command that repeats this import from the package's folder.
func (i *importer) importArguments(prefix string) []string {
	flags := []Flag{{Name: "into", Value: "."}, {Name: "prefix", Value: prefix}, {Name: "root", Value: i.Root, IsPath: true}}
	if i.opensBodies() {
		flags = append(flags, Flag{Name: "open-bodies", Value: "true"})
	}
	if i.MaxName != 0 {
		flags = append(flags, Flag{Name: "max-name", Value: strconv.Itoa(i.MaxName)})
	}
	for _, name := range i.Overlays {
		flags = append(flags, Flag{Name: "overlay", Value: name, IsPath: true})
	}
	flags = append(flags, Flag{Name: "only", Value: strings.Join(i.Only, ",")}, Flag{Name: "skip", Value: strings.Join(i.Skip, ",")})
	flags = slices.DeleteFunc(flags, func(flag Flag) bool { return flag.Value == "" })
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
