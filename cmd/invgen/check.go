package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/cmd/invgen/internal/report"
	"github.com/invgen/invgen/gen"
)

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [packages]",
		Short: "Fail on errors, stale output or a selection over budget",
		Long: `Check writes nothing. It exits with 1 if the definitions have an error, if a
generated file or an import is out of date, or if the selection is over a budget.

A budget counts what "invgen list" shows with the same flags. An unknown toolset
or scope would shrink that, so here it is a wrong call. To count all that a
request could get, name the optional toolsets in --toolsets, and in --features
the flags that the server may turn on.

With --json it prints an object with these members, in place of all other text:
  ok           whether the check passed
  diagnostics  file, line, column, warning, rule, message
  files        the path and state of each that is stale, missing or orphaned
  budgets      unit, used, limit
  findings     why it failed, in words`,
		Example: `  invgen check --strict
  invgen check --max-tools 40 --max-tokens 15000
  invgen check --toolsets all --insiders --max-tools 128`,
		RunE: flags.run,
	}
	flags.bind(cmd)
	return cmd
}

type checkFlags struct {
	output              outputFlags
	caller              callerFlags
	format              formatFlag
	strict              bool
	printInputs         bool
	maxTools, maxTokens *int // nil for no limit
}

func (c *checkFlags) bind(cmd *cobra.Command) {
	c.output.bind(cmd)
	c.caller.bind(cmd, report.DefaultResultBudget)
	c.format.bind(cmd)
	cmd.Flags().BoolVar(&c.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&c.printInputs, "print-inputs", false, "print what was read, for the generated test")
	cmd.Flags().Lookup("print-inputs").Hidden = true
	cmd.Flags().Func("max-tools", "fail if the selection has more than `N` tools", setLimit(&c.maxTools))
	cmd.Flags().Func("max-tokens", "fail if its tools take more than `N` estimated tokens", setLimit(&c.maxTokens))
}

func setLimit(limit **int) func(string) error {
	return func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			return errors.New("it must be a whole number, 0 or more")
		}
		*limit = &n
		return nil
	}
}

func (c *checkFlags) run(cmd *cobra.Command, packages []string) error {
	definitions, err := c.output.read(cmd, packages)
	if err != nil {
		return err
	}
	check := report.NewCheck(definitions.Diagnostics, c.strict)
	imports := checkImports(definitions)
	for _, finding := range imports.findings {
		check.Fail(finding)
	}
	printLines(cmd.ErrOrStderr(), "invgen: warning: ", imports.warnings)
	if definitions.Catalog != nil {
		if err := c.checkFiles(check, definitions); err != nil {
			return err
		}
		if err := c.checkBudget(cmd.Context(), check, definitions); err != nil {
			return err
		}
	}
	if err := c.format.print(cmd, check); err != nil {
		return err
	}
	if !c.format.json {
		printLines(cmd.ErrOrStderr(), "", definitions.Diagnostics)
		printLines(cmd.ErrOrStderr(), "", check.Findings)
	}
	if !check.OK {
		return errFindings
	}
	if c.printInputs {
		printLines(cmd.OutOrStdout(), "", c.inputs(definitions, imports))
	}
	return nil
}

// inputs returns every file and folder that the verdict rests on, as seen from the output folder.
func (c *checkFlags) inputs(definitions *gen.Definitions, imports importCheck) []string {
	template := cmp.Or(c.output.template, c.output.lineTemplate, filepath.Join(definitions.Root, usualTemplate))
	inputs := slices.Concat(definitions.Inputs(), imports.inputs, []string{definitions.OutDir, template})
	if line := c.output.lineThatWrites(definitions.Layout); line != nil {
		inputs = append(inputs, line.File)
	}
	for i, input := range inputs {
		inputs[i] = pathFrom(definitions.OutDir, input)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

func (c *checkFlags) checkFiles(check *report.Check, definitions *gen.Definitions) error {
	changes, err := c.output.plan(definitions)
	if _, found := errors.AsType[failure](err); found {
		check.Fail(err.Error())
		return nil
	}
	if slices.ContainsFunc(changes, isOtherArguments) && c.output.lineThatWrites(definitions.Layout) == nil {
		changes = slices.DeleteFunc(changes, isOtherArguments)
	}
	check.AddChanges(definitions.Root, changes)
	return err
}

func (c *checkFlags) checkBudget(ctx context.Context, check *report.Check, definitions *gen.Definitions) error {
	selection, err := report.Select(definitions, c.caller.Caller)
	if err != nil {
		return err
	}
	if ignored := selection.Ignored(); len(ignored) > 0 {
		return errors.New(strings.Join(ignored, "\n"))
	}
	if c.maxTools == nil && c.maxTokens == nil {
		return nil
	}
	list, err := selection.List(ctx)
	if err != nil {
		return failure{err}
	}
	if c.maxTools != nil {
		check.LimitTools(list, *c.maxTools)
	}
	if c.maxTokens != nil {
		check.LimitTokens(list, *c.maxTokens)
	}
	return nil
}
