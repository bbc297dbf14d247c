package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/generateline"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/convert"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory"
)

// A listed tool's schema is what clients already get, so it is cut only where the generator would refuse it.
const (
	maxListedBytes = 160 << 10
	maxListedDepth = 40
)

// importedToolset holds a reply's tools in a catalog that has toolsets, where every tool needs one.
const importedToolset = "imported"

// importReply plans a stub for each tool of a saved reply that the definitions lack.
func (i *importer) importReply() error {
	if err := i.readReply(); err != nil {
		return err
	}
	existing, err := i.open(i.project.Home())
	if err != nil {
		return err
	}
	if importedAPI(existing) != nil {
		return fmt.Errorf("%s holds an imported API; choose another folder with --into", existing.Dir)
	}
	pkg := i.stubPackage(existing)
	options := convert.Options{
		MaxBytes: maxListedBytes,
		MaxDepth: maxListedDepth,
		Names:    pkg.Names,
		Report:   i.remarkf,
	}
	arguments, results := convert.New(options), convert.NewResults(options)
	neighbors, nodes := i.project.Names(nil), i.toolNodes()
	i.plan.Tools = listedNames(i.plan.Reply.Tools, neighbors.Tools)
	for n, item := range i.plan.Reply.Tools {
		if name := i.plan.Tools[n]; !slices.Contains(neighbors.Tools, name) {
			tool := i.stub(name, &item, nodes[item.Name])
			tool.GoName = pkg.Names.Claim(naming.Exported(name, "Tool"))
			if err := i.addTypes(&tool, nodes[item.Name], arguments, results); err != nil {
				return err
			}
			pkg.Tools = append(pkg.Tools, tool)
		}
	}
	if i.plan.Added = len(pkg.Tools); i.plan.Added == 0 {
		return nil
	}
	i.join(pkg, neighbors)
	files, err := pkg.Write()
	for _, file := range files {
		i.plan.Changes = append(i.plan.Changes, output.Write(filepath.Join(existing.Dir, file.Name), file.Content))
	}
	return err
}

func (i *importer) readReply() (err error) {
	name := i.doc.Name()
	if root := i.doc.Root; root.Get("paths") != nil || root.Get("info") != nil {
		return i.doc.Problemf(root, `an OpenAPI document must state its version, as in "openapi: 3.1.0"`)
	}
	if i.doc.Root.Get("overlay") != nil {
		return i.doc.Problemf(i.doc.Root, "this is an overlay; name the OpenAPI document, and give this file to --overlay")
	}
	i.plan.Reply, err = contract.Parse(i.Content)
	switch {
	case err != nil:
		return fmt.Errorf(`%s has no "openapi" version, and is no saved tools/list reply either: %w`, name, err)
	case !i.plan.Reply.Reply:
		return fmt.Errorf("%s is a contract, which invgen made from definitions; import the server's reply to tools/list", name)
	case len(i.plan.Reply.Tools) == 0:
		return fmt.Errorf("%s lists no tools", name)
	case i.Only != nil || i.Skip != nil || i.Overlays != nil || i.Prefix != "" || i.Root != "" || i.OpenBodies != nil || i.MaxName != 0:
		return errors.New("--only, --skip, --overlay, --prefix, --root, --open-bodies and --max-name are for OpenAPI documents, and this is a tools/list reply")
	}
	return nil
}

// toolNodes returns each tool's place in the document, by name.
func (i *importer) toolNodes() map[string]*schema.Node {
	root := i.doc.Root
	nodes := map[string]*schema.Node{}
	for _, tool := range cmp.Or(root.Get("result").Get("tools"), root.Get("tools"), root).Elements() {
		nodes[tool.Get("name").Text()] = tool
	}
	return nodes
}

// stubPackage returns a package in which no name is free that the folder has, in its code or as a file.
func (i *importer) stubPackage(existing *project.Package) *source.Package {
	pkg := &source.Package{Name: cmp.Or(existing.Name, packageName(filepath.Base(existing.Dir)))}
	pkg.Names, pkg.Files = takenNames(existing.Handwritten, existing.Generated)
	for _, folder := range []string{".", source.SchemaFolder, source.IconFolder} {
		entries, _ := os.ReadDir(filepath.Join(existing.Dir, folder)) // it may not exist yet
		for _, entry := range entries {
			pkg.Files.Add(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())))
		}
	}
	return pkg
}

// join adds what the package needs to be part of the module's catalog.
func (i *importer) join(pkg *source.Package, neighbors project.Declarations) {
	if generateline.Under(i.project.Root) == nil {
		pkg.Generate = i.flagArguments(i.Generation)
	}
	if neighbors.Toolsets != nil && !slices.Contains(neighbors.Toolsets, importedToolset) {
		pkg.Toolsets = []source.Constant{{Name: importedToolset, Description: "Tools that came from another server."}}
	}
	if neighbors.Scopes != nil {
		i.remarkf(i.doc.Root, `a reply names no scopes, so each new tool says "//inv:scopes none"; name those that it needs`)
	}
	for n := range pkg.Tools {
		if neighbors.Toolsets != nil {
			pkg.Tools[n].Toolsets = []string{importedToolset}
		}
		if neighbors.Scopes != nil {
			pkg.Tools[n].Scopes = [][]string{}
		}
	}
}

var notInAName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

func isValidName(name string) bool {
	return protocol.IsName(name) && naming.Go(name) != ""
}

// listedNames returns the name of each tool: its own, unless the generator would refuse
// that. A name that already exists is taken to be the same tool, from an earlier run.
func listedNames(tools []contract.Item, existing []string) []string {
	taken := naming.WireNames(protocol.MaxName)
	taken.Add(existing...)
	unmatched := map[string]bool{}
	for _, name := range existing {
		unmatched[name] = true
	}
	names := make([]string, len(tools))
	claim := func(n int, name string) {
		if unmatched[name] || isValidName(name) && !taken.Has(name) {
			names[n] = name
			taken.Add(name)
			delete(unmatched, name)
		}
	}
	for n, tool := range tools {
		claim(n, tool.Name)
	}
	for n, tool := range tools {
		stem := strings.Trim(notInAName.ReplaceAllString(tool.Name, "_"), "_")
		if stem = stem[:min(len(stem), protocol.MaxName-len("_99999"))]; !isValidName(stem) {
			stem = "tool"
		}
		for number, name := 2, stem; names[n] == ""; number, name = number+1, stem+"_"+strconv.Itoa(number) {
			claim(n, name)
		}
	}
	return names
}

func (i *importer) stub(name string, item *contract.Item, node *schema.Node) source.Tool {
	if name != item.Name {
		i.remarkf(node, "the tool %q is named %s, since its own name is not valid, or clashes with another", item.Name, name)
	}
	tool := source.Tool{
		Name:        name,
		Title:       item.Title,
		Description: item.Description,
		Group:       fileGroup(name, "tool"),
		Access:      item.Access,
		Idempotent:  item.Idempotent && item.Access != inventory.Read,
		ClosedWorld: item.ClosedWorld,
		Icons:       i.icons(node),
	}
	for _, meta := range item.Meta {
		if gen.IsMetaKey(meta.Key) {
			tool.Meta = append(tool.Meta, meta)
		} else {
			i.remarkf(node.Get("_meta").Get(meta.Key), "%q is not a key that the protocol allows in _meta, so it is dropped", meta.Key)
		}
	}
	return tool
}

// addTypes gives a stub the types of its arguments and, if it had an output schema, of its result.
func (i *importer) addTypes(tool *source.Tool, node *schema.Node, arguments, results *convert.Converter) error {
	input, err := i.readListed(node.Get("inputSchema"), i.remark)
	if err != nil {
		return err
	}
	tool.Arguments = arguments.Arguments(tool.GoName, input.Schema)
	if node.Get("outputSchema").Kind() != '{' {
		return nil
	}
	// A result's constraints are not kept, so a fault in one is of no interest.
	output, err := i.readListed(node.Get("outputSchema"), func(*document.Problem) {})
	if err != nil {
		return err
	}
	tool.Result = results.Result(tool.GoName, output.Schema)
	return nil
}

func (i *importer) readListed(root *schema.Node, report func(*document.Problem)) (*schemas.Use, error) {
	return schemas.NewReader(i.doc, schemas.Options{
		Root:           root,
		BareReferences: strings.Contains(root.Get("$schema").Text(), "draft-0"),
		Report:         report,
	}).Read(root)
}
