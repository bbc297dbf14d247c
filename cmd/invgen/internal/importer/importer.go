// Package importer turns an OpenAPI document, or a saved tools/list reply, into
// definitions. It plans the files and writes none.
//
// Its stages are packages of their own: document reads the files, overlay
// corrects them, openapi finds the operations, schemas tidies their schemas,
// convert makes Go types of those, and source writes the Go.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/naming"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/project"
	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/schema"
)

// Options says what to import, and where to. Paths start from the current folder.
type Options struct {
	// File names the document, and Content is what it holds. A File of "-" is standard input.
	File    string
	Content []byte
	// Into is the folder of the Go package. If it is empty, one is chosen.
	Into string

	// The rest is for OpenAPI alone.
	Only, Skip, Overlays []string
	// Root is the folder that references may not leave. If it is empty, that is the document's.
	Root string
	// OpenBodies lets a body have members that the document does not name, where it allows that. Nil is false.
	OpenBodies *bool
	// MaxName is the most characters of a tool's name. Zero stands for as many as clients take.
	MaxName int
	// Reset keeps those six from being taken from an earlier import where they are zero.
	Reset bool
	// Prefix starts the names of the server's flag and variable for the API.
	Prefix string
	// Generation holds the generator's flags, which the //go:generate line is to repeat.
	Generation []Flag
}

// A Flag is one flag of a command line.
type Flag struct {
	Name, Value string
	// IsPath is set if the value is a path.
	IsPath bool
}

// A Plan is the outcome of reading a document.
type Plan struct {
	// Dir is the package's folder, and Changes is what it needs.
	Dir     string
	Changes []output.Change
	// Inputs names the document, the files that it refers to, and the overlays.
	Inputs []string
	// Tools names the tools that the document gives, with those that an earlier run imported.
	Tools []string
	// Added is how many of them this run writes.
	Added int
	// Remarks says what was loosened, renamed or passed over, sorted by place.
	Remarks []*document.Problem
	// Replaces is the //go:generate line of an earlier import into Dir, if this one's differs.
	Replaces string
	// Kept names the flags that were taken from that import.
	Kept []string
	// Reply is the saved reply, or nil if the document is OpenAPI.
	Reply *contract.Contract
	// NeedsBaseURL is set if some operation has no full server URL.
	NeedsBaseURL bool
	// ClosesBodies is set if some tool has a body that OpenBodies would let have more members.
	ClosesBodies bool
}

// An importer is one run.
type importer struct {
	Options
	project *project.Project
	doc     *document.Document
	// copies are those that have been inlined for overlays.
	copies []openapi.Copy
	plan   Plan
}

// Import plans the definitions for a document.
func Import(into *project.Project, options Options) (*Plan, error) {
	name := options.File
	if name == "-" {
		name = "standard input"
	}
	doc, err := document.Parse(name, options.Content)
	if err != nil {
		return nil, err
	}
	run := &importer{Options: options, project: into, doc: doc}
	if openapi.Is(doc) {
		err = run.importAPI()
	} else {
		err = run.importReply()
	}
	if err != nil {
		return nil, err
	}
	run.plan.Inputs = append(doc.Files(), run.Overlays...)
	slices.SortFunc(run.plan.Remarks, func(a, b *document.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Message, b.Message))
	})
	run.plan.Remarks = slices.CompactFunc(run.plan.Remarks, func(a, b *document.Problem) bool { return *a == *b })
	return &run.plan, nil
}

func (i *importer) remark(problem *document.Problem) {
	i.plan.Remarks = append(i.plan.Remarks, problem)
}

func (i *importer) remarkf(at *schema.Node, format string, args ...any) {
	i.remark(i.doc.Problemf(at, format, args...))
}

// open returns the package that --into names, or else the one in a folder.
func (i *importer) open(otherwise string) (*project.Package, error) {
	dir, err := filepath.Abs(cmp.Or(i.Into, otherwise))
	if err != nil {
		return nil, err
	}
	if !i.project.Covers(dir) {
		return nil, fmt.Errorf("the generator does not read %s; choose a folder that it does with --into, or add this one to the packages on the //go:generate line", dir)
	}
	i.plan.Dir = dir
	pkg := i.project.Package(dir)
	if pkg.Name == "main" {
		return nil, errors.New("definitions cannot be in package main; choose another folder with --into")
	}
	return pkg, nil
}

// takenByServer holds the names that a server's main uses, and the folders that the go command treats apart.
var takenByServer = strings.Fields(`
	config context ctx deps err flag generated init internal inv inventory log main mcp mcpstdio name nil error os rest
	serve string testdata vendor aux con nul prn`)

// packageName returns a text as the name of a package that a server can import.
func packageName(text string) string {
	name := naming.Clip(strings.ReplaceAll(naming.Snake(text), "_", ""))
	switch {
	case name == "" || name[0] <= '9':
		return "api" + name
	case token.IsKeyword(name) || slices.Contains(takenByServer, name):
		return name + "api"
	}
	return name
}

// takenNames returns the identifiers and the files' names of some declarations, for more to join them.
func takenNames(declarations ...project.Declarations) (identifiers, files *naming.Set) {
	identifiers, files = &naming.Set{}, naming.FileNames()
	for _, d := range declarations {
		identifiers.Add(d.Identifiers...)
		for _, name := range slices.Concat(d.Files, d.Schemas) {
			files.Add(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
		}
	}
	return identifiers, files
}

// fileGroup returns the name of a Go file. Its ending keeps it from being taken for a test, or for one system's.
func fileGroup(name, ending string) string { return naming.Snake(name) + "_" + ending }
