package main

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/cmd/invgen/internal/diff"
	"github.com/invgen/invgen/cmd/invgen/internal/report"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/gen/contract"
)

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD [NEW | packages]",
		Short: "Compare two catalogs, and fail on a breaking change",
		Long: `Diff prints what changed from OLD to NEW, and the change in size. It exits with
1 if a client, a token or a configuration that worked may now fail, and with 2
if a side cannot be read.

Each side is a contract file, a saved tools/list reply from any server, - for
either on standard input, or a git revision, which stands for the contract that
was committed there. NEW defaults to the current definitions. A side may have
256 MiB and 512 levels of nesting. For a name that is both a file and a revision,
write ./NAME or NAME~0.

A saved reply may be the JSON-RPC message, its result, or the array of tools. It
shows only the tools that one caller saw, so give the flags that the server had,
such as --read-only. Every toolset is taken to be on, unless --toolsets or
--tools is given. The reply itself shows whether there was a result budget.

Each change ends with the name of its kind. --accept takes such names: those
changes are then listed last, and do not fail the command.

These changes are breaking:
` + diff.BreakingHelp() + `
A change that widens access is "compatible, but worth a look". New tools, new
optional arguments and other wording are compatible. Diff cannot see what a
handler does, or a field that no schema describes.

With --json it prints an object with these members:
  breaking       whether any change is
  changes        severity (breaking, notable, compatible or accepted), category
                 (the name for --accept), kind (such as tool or scope), name,
                 variant, part (input or output), path, message
  newWrites      name, access and request of each new tool that writes and is on
                 by default
  before, after  tools, bytes, tokens
  toolsOnly      whether a side was a saved reply`,
		Example: `  invgen diff origin/main
  invgen diff v1.2.0 v1.3.0 --markdown
  invgen diff tools-list.json --read-only --features beta
  invgen diff tools-list.json --accept closed-object
  invgen diff HEAD ./internal/tools/... --out internal/catalog`,
		Args: needs("a file or a git revision to compare with"),
		RunE: flags.run,
	}
	flags.source.bind(cmd)
	flags.caller.bind(cmd, 0) // a saved reply shows whether its server had a budget
	flags.format.bind(cmd)
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print Markdown, for a pull request")
	cmd.Flags().StringSliceVar(&flags.accept, "accept", nil, "comma-separated `kinds` of change that are meant")
	return cmd
}

type diffFlags struct {
	source   sourceFlags
	caller   callerFlags
	format   formatFlag
	markdown bool
	accept   []string
}

func (d *diffFlags) run(cmd *cobra.Command, args []string) error {
	if d.markdown && d.format.json {
		return errors.New("choose one of --json and --markdown")
	}
	accepted, err := diff.ParseCategories(d.accept)
	if err != nil {
		return err
	}
	var packages []string
	if len(args) > 1 && isPattern(args[1]) {
		packages = args[1:]
	}
	before, err := readSide(cmd, d.source, packages, args[0])
	if err != nil {
		return err
	}
	after, err := d.newSide(cmd, args[1:])
	if err != nil {
		return err
	}
	hadBudget := before.Reply != after.Reply && (diff.ShowsResultBudget(before) || diff.ShowsResultBudget(after))
	if hadBudget && !cmd.Flags().Changed("result-budget") {
		d.caller.ResultBudget = report.DefaultResultBudget // any other adds the same arguments
	}
	if hadBudget || d.caller.given(cmd) {
		if before, after, err = d.narrow(cmd.Context(), before, after); err != nil {
			return err
		}
	}
	changes := diff.Compare(before, after)
	changes.Accept(accepted...)
	if err := d.print(cmd, changes); err != nil {
		return err
	}
	if changes.Breaking() {
		return errFindings
	}
	return nil
}

// narrow reduces the side that is a contract to the view that the other side is a reply of.
func (d *diffFlags) narrow(ctx context.Context, before, after *contract.Contract) (_, _ *contract.Contract, err error) {
	caller := d.caller.Caller
	if caller.Toolsets == nil && caller.Tools == nil {
		caller.Toolsets = []string{"all"}
	}
	switch {
	case before.Reply == after.Reply:
		err = errors.New("the selection flags say which view a saved reply is of, so one side must be a reply and the other not")
	case caller.Search:
		err = errors.New("a list in search mode does not show the catalog's tools; save a reply without --search")
	case before.Reply:
		after, err = report.Narrow(ctx, after, caller)
	default:
		before, err = report.Narrow(ctx, before, caller)
	}
	return before, after, err
}

func (d *diffFlags) newSide(cmd *cobra.Command, args []string) (*contract.Contract, error) {
	switch {
	case len(args) == 0 || isPattern(args[0]):
		definitions, err := d.source.read(cmd, args)
		if err != nil {
			return nil, err
		}
		printLines(cmd.ErrOrStderr(), "", definitions.Diagnostics)
		printLines(cmd.ErrOrStderr(), "invgen: warning: ", checkImports(definitions).findings)
		// A mistake is no finding here: a script may accept exit code 1 as a break made on purpose.
		data, err := definitions.Contract()
		if err != nil {
			return nil, fmt.Errorf("nothing to compare: %w", err)
		}
		return parseContract(gen.ContractFile, data)
	case len(args) > 1:
		return nil, errors.New("too many arguments: OLD is followed either by NEW or by packages")
	default:
		return readSide(cmd, d.source, nil, args[0])
	}
}

// isPattern tells packages from a file or a revision. A branch may share its
// name with a folder, but cannot start with a dot.
func isPattern(arg string) bool {
	arg = filepath.ToSlash(arg)
	if strings.HasSuffix(arg, "/...") {
		return true
	}
	info, err := os.Stat(arg)
	isPath := build.IsLocalImport(arg) || filepath.IsAbs(arg)
	return err == nil && info.IsDir() && isPath
}

func (d *diffFlags) print(cmd *cobra.Command, changes *diff.Report) error {
	if d.markdown {
		return write(cmd, []byte(changes.Markdown()))
	}
	return d.format.print(cmd, struct {
		Breaking     bool `json:"breaking"`
		*diff.Report `json:",embed"`
	}{changes.Breaking(), changes})
}
