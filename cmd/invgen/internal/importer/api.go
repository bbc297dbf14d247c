package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/convert"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/internal/protocol"
)

// An operation's schema is cut to keep within these. The size is about 8,000 tokens.
const (
	maxOperationBytes = 32 << 10
	maxOperationDepth = 16
)

// The schemas that have cycles share this much for each value of the document, and at least leastCyclicBytes.
const (
	cyclicBytesPerValue = 256
	leastCyclicBytes    = 512 << 10
)

// Generating takes memory for each tool, for each field, and for the text of schemas and descriptions.
// Counted in bytes of that text, these keep it under 1 GiB.
const (
	maxCatalogBytes = 32 << 20
	bytesPerTool    = 3 << 10
	bytesPerField   = 256
)

// importAPI plans a generated package with a tool for each chosen operation.
func (i *importer) importAPI() error {
	if i.File == "-" {
		return errors.New("an OpenAPI document must be a file, which go generate can import again")
	}
	if i.Root != "" {
		if err := i.doc.SetFolder(i.Root); err != nil {
			return fmt.Errorf("--root: %w", err)
		}
	}
	if err := i.applyOverlays(i.Overlays); err != nil {
		return err
	}
	existing, err := i.open(i.folderFor(openapi.OutlineOf(i.doc)))
	if err != nil {
		return err
	}
	inherited := i.inherit(importedAPI(existing))
	if err := i.applyOverlays(inherited); err != nil {
		return fmt.Errorf("%w (the overlay is the last import's, and --reset drops it)", err)
	}
	api, err := openapi.Read(i.doc, openapi.Options{OpenBodies: i.opensBodies(), Report: i.remark})
	if err != nil {
		return err
	}
	pkg, err := i.apiPackage(existing, api.Title)
	if err != nil {
		return err
	}
	pkg.API.TokenURL = api.TokenURL()
	if err := i.addTools(pkg, api, existing); err != nil {
		return err
	}
	files, err := pkg.Write()
	if err != nil {
		return err
	}
	return i.planGenerated(existing, files)
}

func (i *importer) addTools(pkg *source.Package, api *openapi.API, existing *project.Package) error {
	neighbors := i.project.Names(existing)
	names := nameOperations(api.Operations, pkg.Name, cmp.Or(i.MaxName, protocol.MaxPortableName), neighbors, existing.Generated)
	chosen, err := choose(api.Operations, names, i.Only, i.Skip)
	if err != nil && i.plan.Kept != nil {
		return fmt.Errorf("%w (%s kept from the last import; --reset drops that)", err, strings.Join(i.plan.Kept, " and "))
	}
	if err != nil {
		return err
	}
	descriptions, err := i.describe(api, chosen)
	if err != nil {
		return err
	}
	converter := i.converterFor(descriptions, pkg.Names)
	methods, scopes := &naming.Set{}, newScopeNames(i, api, neighbors.Scopes)
	methods.Add(existing.Handwritten.Methods[pkg.API.Receiver]...)
	size := 0
	for n, op := range chosen {
		described, name := descriptions[n], names.tools[op]
		if why := names.changed[op]; why != "" {
			i.remarkf(op.Source, "the tool is named %s, since %s", name, why)
		}
		tool := source.Tool{
			Name:        name,
			GoName:      methods.Claim(naming.Exported(name, "Tool")),
			Description: described.Text,
			Access:      described.Access,
			Idempotent:  described.Idempotent,
			Toolsets:    names.toolsetsOf(op),
			Scopes:      scopes.groups(op, described.Scopes),
			Request:     described.Request,
			Members:     described.Members,
			Brief:       described.Brief,
		}
		tool.Group = fileGroup(tool.Toolsets[0], "tools")
		tool.Arguments = converter.Arguments(tool.GoName, described.Input)
		if err := i.checkRemovals(tool); err != nil {
			return err
		}
		size += tool.Arguments.Bytes + len(tool.Description) + bytesPerTool
		if size+converter.Fields()*bytesPerField > maxCatalogBytes {
			return i.errTooManyTools(op)
		}
		i.plan.ClosesBodies = i.plan.ClosesBodies || described.ClosesBody
		pkg.Tools, i.plan.Tools = append(pkg.Tools, tool), append(i.plan.Tools, name)
		i.plan.NeedsBaseURL = i.plan.NeedsBaseURL || !strings.Contains(tool.Request.Server, "://")
	}
	i.plan.Added = len(pkg.Tools)
	scopes.keep(existing.Generated.Scopes, neighbors.NeededScopes)
	pkg.Toolsets, pkg.Scopes = names.toolsetConstants(api, chosen, i.remarkf), scopes.constants
	return nil
}

// describe reads the operations, and stops as soon as their number and their arguments alone are past the limit.
func (i *importer) describe(api *openapi.API, operations []*openapi.Operation) ([]*openapi.Description, error) {
	descriptions := make([]*openapi.Description, len(operations))
	leastSize := len(operations) * bytesPerTool
	for n, op := range operations {
		described, err := api.Describe(op)
		if err != nil {
			return nil, err
		}
		descriptions[n] = described
		leastSize += len(described.Input.Properties) * bytesPerField
		if leastSize > maxCatalogBytes {
			return nil, i.errTooManyTools(op)
		}
	}
	return descriptions, nil
}

// checkRemovals fails if callers of a tool could send a member that an overlay has removed.
func (i *importer) checkRemovals(tool source.Tool) error {
	if removed := tool.Arguments.Exposed; removed != nil {
		return i.doc.Problemf(removed, "an overlay removes this member, but callers of %s could still send it, since its schema is too large "+
			"to check whole; remove a member that leads to this one, or --skip the tool", tool.Name)
	}
	if bypass := tool.Arguments.Bypass; bypass != nil {
		member := i.doc.Problemf(bypass.Member, "").Pointer
		return i.doc.Problemf(bypass.Union, "an overlay removes %s, but another branch of this union takes free-form values in its place, "+
			"so callers of %s could still send it; remove or close that branch, or --skip the tool", member, tool.Name)
	}
	return nil
}

func (i *importer) errTooManyTools(op *openapi.Operation) error {
	return i.doc.Problemf(op.Source, "the tools are past the limit of about 10,000 tools, 100,000 members or 32 MiB; choose fewer with --only or --skip")
}

func (i *importer) converterFor(descriptions []*openapi.Description, names *naming.Set) *convert.Converter {
	converter := convert.New(convert.Options{
		Request:  true,
		MaxBytes: maxOperationBytes,
		MaxDepth: maxOperationDepth,
		Names:    names,
		Report:   i.remarkf,
	})
	var inputs []*schemas.Schema
	for _, described := range descriptions {
		inputs = append(inputs, described.Input)
	}
	converter.ShareAmongCycles(inputs, max(i.doc.Values()*cyclicBytesPerValue, leastCyclicBytes))
	return converter
}

// planGenerated replaces what the last import wrote, and nothing else.
func (i *importer) planGenerated(existing *project.Package, files []gen.File) error {
	isSchema := func(file gen.File) bool { return path.Dir(file.Name) == source.SchemaFolder }
	changes, err := output.Plan(existing.Dir, slices.DeleteFunc(slices.Clone(files), isSchema))
	if err != nil {
		return err
	}
	// JSON has no comment to mark a file as generated, so ours are those that the generated Go names.
	ours := map[string]bool{}
	for _, name := range existing.Generated.Schemas {
		ours[name] = path.Dir(name) == source.SchemaFolder && !slices.Contains(existing.Handwritten.Schemas, name)
	}
	for _, file := range slices.DeleteFunc(files, func(file gen.File) bool { return !isSchema(file) }) {
		target := filepath.Join(existing.Dir, file.Name)
		old, err := os.ReadFile(target)
		switch {
		case bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), file.Content):
		case ours[file.Name] || errors.Is(err, fs.ErrNotExist):
			changes = append(changes, output.Write(target, file.Content))
		default:
			return cmp.Or(err, fmt.Errorf("%s was not written by the last import, which needs that name; move or delete the file", target))
		}
		delete(ours, file.Name)
	}
	for _, name := range existing.Generated.Schemas {
		if ours[name] {
			changes = append(changes, output.Change{Path: filepath.Join(existing.Dir, name), State: output.Orphaned})
		}
	}
	i.plan.Changes = changes
	return nil
}
