package importer

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
)

// maxToolName is the longest name that every major client takes.
const maxToolName = 64

// operationNames holds the names of a whole document, so that none depends on which operations are chosen.
type operationNames struct {
	tools map[*openapi.Operation]string
	// changed says why, for each tool whose name is not simply its operation's.
	changed map[*openapi.Operation]string
	// toolsets is by tag, in lower case. An operation with no tags counts as having the empty one.
	toolsets map[string]string
}

// nameOperations names the tools and toolsets. One that the module already has gets the package's name before it.
func nameOperations(operations []*openapi.Operation, pkg string, neighbors project.Declarations) *operationNames {
	names := &operationNames{map[*openapi.Operation]string{}, map[*openapi.Operation]string{}, map[string]string{}}
	names.nameTools(operations, pkg, neighbors.Tools)
	names.nameToolsets(operations, pkg, neighbors.Toolsets)
	return names
}

func (n *operationNames) nameTools(operations []*openapi.Operation, pkg string, neighbors []string) {
	theirs, taken := naming.WireNames(maxToolName), naming.WireNames(maxToolName)
	theirs.Add(neighbors...)
	taken.Add(neighbors...)
	wanted := map[*openapi.Operation]string{}
	for _, op := range operations {
		name := cmp.Or(naming.Snake(op.ID), naming.Snake(op.Method+" "+op.Path))
		if theirs.Has(shorten(name)) {
			n.changed[op] = "the module already has " + shorten(name)
			name = naming.Snake(pkg) + "_" + name
		}
		if wanted[op] = shorten(name); wanted[op] != name {
			n.changed[op] = fmt.Sprintf("clients take no more than %d characters", maxToolName)
		}
	}
	// An ID goes before a name that was made up, and either before one that needs a number.
	for _, hasID := range []bool{true, false} {
		for _, op := range operations {
			if (op.ID != "") == hasID && !taken.Has(wanted[op]) {
				n.tools[op] = taken.Claim(wanted[op])
			}
		}
	}
	for _, op := range operations {
		if n.tools[op] == "" {
			n.tools[op], n.changed[op] = taken.Claim(wanted[op]), "another operation is "+wanted[op]
		}
	}
}

// shorten ends a long name with a checksum, which unlike a number does not change when other operations come and go.
func shorten(name string) string {
	if len(name) <= maxToolName {
		return name
	}
	checksum := fmt.Sprintf("_%04x", uint16(crc32.ChecksumIEEE([]byte(name))))
	return strings.TrimRight(name[:maxToolName-len(checksum)], "_") + checksum
}

func tagsOf(op *openapi.Operation) []string {
	if len(op.Tags) == 0 {
		return []string{""}
	}
	return op.Tags
}

func (n *operationNames) nameToolsets(operations []*openapi.Operation, pkg string, neighbors []string) {
	theirs, taken := naming.WireNames(maxListedName), naming.WireNames(maxListedName)
	reserved := append([]string{"all", "default"}, neighbors...)
	theirs.Add(reserved...)
	taken.Add(reserved...)
	for _, op := range operations {
		for _, tag := range tagsOf(op) {
			if n.toolsets[strings.ToLower(tag)] != "" {
				continue
			}
			name := tag
			if !isValidName(name) {
				name = cmp.Or(naming.Snake(tag), naming.Snake(pkg))
			}
			if theirs.Has(name) {
				name = naming.Snake(pkg) + "_" + name
			}
			n.toolsets[strings.ToLower(tag)] = taken.Claim(name[:min(len(name), maxListedName)])
		}
	}
}

func (n *operationNames) toolsetsOf(op *openapi.Operation) []string {
	var toolsets []string
	for _, tag := range tagsOf(op) {
		if name := n.toolsets[strings.ToLower(tag)]; !slices.Contains(toolsets, name) {
			toolsets = append(toolsets, name)
		}
	}
	return toolsets
}

// toolsetConstants returns the toolsets that some operations are in, sorted.
func (n *operationNames) toolsetConstants(api *openapi.API, operations []*openapi.Operation) []source.Constant {
	var constants []source.Constant
	declared := map[string]bool{}
	for _, op := range operations {
		for _, tag := range tagsOf(op) {
			name := n.toolsets[strings.ToLower(tag)]
			if declared[name] {
				continue
			}
			declared[name] = true
			description := "The operations that have no tag."
			if tag != "" {
				description = cmp.Or(api.TagDescription(tag), "The operations tagged "+tag+".")
			}
			constants = append(constants, source.Constant{Name: name, Description: description})
		}
	}
	slices.SortFunc(constants, func(a, b source.Constant) int { return strings.Compare(a.Name, b.Name) })
	return constants
}
