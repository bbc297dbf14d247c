package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/cmd/invgen/internal/diff"
	"github.com/invgen/invgen/cmd/invgen/internal/importer"
	"github.com/invgen/invgen/cmd/invgen/internal/report"
	"github.com/invgen/invgen/cmd/invgen/internal/scaffold"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/markdown"
	"github.com/invgen/invgen/inventory"
)

// mostToolsOfClients is as many tools as VS Code and Copilot take.
const mostToolsOfClients = 128

// An importSummary says what an import did, and what is left to do.
type importSummary struct {
	module      *scaffold.Module
	plan        *importer.Plan
	definitions *gen.Definitions
	// api is nil after a saved reply.
	api         *importer.API
	wroteServer bool
	unserved    []scaffold.API

	text strings.Builder
}

func (s *importSummary) printf(format string, args ...any) { fmt.Fprintf(&s.text, format, args...) }

// relative returns a folder's path from the module's root.
func (s *importSummary) relative(dir string) string {
	relative, _ := filepath.Rel(s.module.Root, dir) // both are absolute
	return filepath.ToSlash(relative)
}

func (s *importSummary) print(cmd *cobra.Command) error {
	everything := inventory.Config{Toolsets: []string{"all"}, ResultBudget: report.DefaultResultBudget}
	selection, err := report.Select(s.definitions, report.Caller{Config: everything})
	if err != nil {
		return failure{err}
	}
	list, err := selection.List(cmd.Context())
	if err != nil {
		return failure{err}
	}
	s.outcome(list)
	if s.plan.Reply != nil {
		if err := s.comparison(); err != nil {
			return failure{err}
		}
	}
	s.nextSteps(list.Total.Tools)
	return write(cmd, []byte(s.text.String()))
}

func (s *importSummary) outcome(list *report.List) {
	s.printf("Imported %s into %s", report.Count(s.plan.Added, "tool"), s.relative(s.plan.Dir))
	if present := len(s.plan.Tools) - s.plan.Added; present > 0 {
		s.printf(", and left %d that the module already had", present)
	}
	s.printf(".\n")
	if s.plan.Kept != nil {
		s.printf("Kept from the last import, unless you add --reset: %s.\n", strings.Join(s.plan.Kept, ", "))
	}
	if s.plan.Replaces != "" {
		s.printf("This import replaces the one in the package's go:generate line, which was:\n  %s\n", s.plan.Replaces)
	}
	if len(s.plan.Remarks) > 0 {
		s.printf("Loosened, renamed or passed over: %s, listed above.\n", report.Count(len(s.plan.Remarks), "thing"))
	}
	if s.plan.ClosesBodies {
		s.printf("A body's member that the document does not name is refused. To send those too, add --open-bodies.\n")
	}
	s.printf("The catalog has %s and %s, and lists as about %d tokens.\n",
		report.Count(list.Total.Tools, "tool"), report.Count(len(list.Toolsets), "toolset"), list.Total.Tokens)
	if s.wroteServer {
		s.printf("Wrote %s.\n", scaffold.ServerFile)
	}
}

// comparison says how the reply's tools differ from what the server now offers under their names.
func (s *importSummary) comparison() error {
	data, err := s.definitions.Contract()
	if err != nil {
		return err
	}
	ours, err := contract.Parse(data)
	if err != nil {
		return err
	}
	isImported := func(name string) bool { return slices.Contains(s.plan.Tools, name) }
	ours.Tools = slices.DeleteFunc(ours.Tools, func(tool contract.Item) bool {
		return !isImported(tool.Name) && !slices.ContainsFunc(tool.Aliases, isImported)
	})
	s.differences(diff.Compare(s.plan.Reply, ours).Changes)
	return nil
}

// mostPlaces is how many places of one difference are named.
const mostPlaces = 8

// differences says each once, with its places, since most recur in every tool.
func (s *importSummary) differences(changes []diff.Change) {
	if len(changes) == 0 {
		s.printf("\nNothing differs from the reply.\n")
		return
	}
	var kinds []string
	places := map[string][]string{}
	for _, change := range changes {
		kind := fmt.Sprintf("%s: %s", change.Severity, change.Message)
		if places[kind] == nil {
			kinds = append(kinds, kind)
		}
		places[kind] = append(places[kind], strings.TrimSpace(change.Name+" "+change.Path))
	}
	s.printf("\nWhat differs from the reply (\"invgen diff\" lists every place):\n")
	for _, kind := range kinds {
		named := strings.Join(places[kind][:min(len(places[kind]), mostPlaces)], ", ")
		if more := len(places[kind]) - mostPlaces; more > 0 {
			named += fmt.Sprintf(", and %d more", more)
		}
		s.printf("  %s\n    %s\n", markdown.Printable(kind), markdown.Printable(named))
	}
}

func (s *importSummary) nextSteps(tools int) {
	for _, api := range s.unserved {
		s.printf("\nThe server does not set up %s yet. Add to it:\n", api.Field)
		printLines(&s.text, "  ", api.Setup())
	}
	// Whoever runs go generate has a server already, and has read all this before.
	if os.Getenv("GOFILE") != "" && !s.wroteServer {
		return
	}
	var flags []string
	if s.plan.NeedsBaseURL {
		flags = append(flags, "--"+s.api.BaseURLFlag(), "URL")
	}
	if tools > mostToolsOfClients {
		flags = append(flags, "--search")
	}
	s.printf("\nNext, in %s:\n", filepath.ToSlash(s.module.Root))
	printLines(&s.text, "  ", s.module.NextSteps(flags...))
	s.printf("\n")
	if tools > mostToolsOfClients {
		s.printf("Many clients take no more than %d tools, so --search lists a few that find and call the rest.\n", mostToolsOfClients)
	}
	if s.api == nil {
		s.printf("Each new handler says that it is not implemented. After each change, run: go generate ./...\n")
		return
	}
	if s.plan.NeedsBaseURL {
		s.printf("The document gives no full URL for the API, so the server needs one.\n")
	}
	s.printf("The server reads the API's credential from %s. When the document changes, run: go generate ./...\n", s.api.TokenVariable())
}
