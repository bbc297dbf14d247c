package main

import (
	"flag"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/invgen/invgen/cmd/invgen/internal/report"
	"github.com/invgen/invgen/gen"
)

// sourceFlags are the flags of every command that reads definitions.
type sourceFlags struct {
	gen.Config
	lineTemplate string // the --template of the //go:generate line that was followed
}

func (s *sourceFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.Out, "out", "", "`folder` of the generated package")
	cmd.Flags().StringVar(&s.Tags, "tags", "", "comma-separated build `tags`")
}

// read returns the definitions, mistakes and all.
func (s *sourceFlags) read(cmd *cobra.Command, packages []string) (*gen.Definitions, error) {
	if err := s.locate(packages); err != nil {
		return nil, err
	}
	return gen.Load(cmd.Context(), s.Config)
}

// load reads the definitions, prints the diagnostics, and fails on a mistake.
func (s *sourceFlags) load(cmd *cobra.Command, packages []string) (*gen.Definitions, error) {
	definitions, err := s.read(cmd, packages)
	if err != nil {
		return nil, err
	}
	printLines(cmd.ErrOrStderr(), "", definitions.Diagnostics)
	if definitions.Catalog == nil {
		offerFixes(cmd.ErrOrStderr(), definitions.Diagnostics)
		return nil, errFindings
	}
	return definitions, nil
}

// callerFlags are the runtime's selection flags, and --scopes.
type callerFlags struct {
	report.Caller
	names []string // of the flags
}

// given reports whether the command line has any of the flags.
func (c *callerFlags) given(cmd *cobra.Command) bool {
	return slices.ContainsFunc(c.names, cmd.Flags().Changed)
}

func (c *callerFlags) bind(cmd *cobra.Command, defaultBudget int) {
	c.ResultBudget = defaultBudget
	var selection flag.FlagSet
	c.BindFlags(&selection)
	selection.VisitAll(func(f *flag.Flag) {
		converted := pflag.PFlagFromGoFlag(f)
		if converted.NoOptDefVal != "" {
			converted.Value = boolValue{converted.Value}
		}
		cmd.Flags().AddFlag(converted)
		c.names = append(c.names, f.Name)
	})
	c.names = append(c.names, "scopes")
	cmd.Flags().Func("scopes", "the token's scopes: comma-separated `names`, or \"\" for none", func(text string) error {
		if c.Scopes == nil {
			c.Scopes = []string{}
		}
		// OAuth separates scopes with spaces, and GitHub's header with commas.
		c.Scopes = append(c.Scopes, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		return nil
	})
}

// boolValue keeps help from showing a switch as if it took a value.
type boolValue struct{ pflag.Value }

func (boolValue) Type() string { return "bool" }

// queryFlags are the flags of the commands that describe a selection.
type queryFlags struct {
	source sourceFlags
	caller callerFlags
	format formatFlag
}

func (q *queryFlags) bind(cmd *cobra.Command) {
	q.source.bind(cmd)
	q.caller.bind(cmd, report.DefaultResultBudget)
	q.format.bind(cmd)
}

// selection goes on past an unknown toolset or scope, as a server does, but warns of it.
func (q *queryFlags) selection(cmd *cobra.Command, packages []string) (*report.Selection, error) {
	definitions, err := q.source.load(cmd, packages)
	if err != nil {
		return nil, err
	}
	warnIfStale(cmd, definitions)
	selection, err := report.Select(definitions, q.caller.Caller)
	if err != nil {
		return nil, err
	}
	printLines(cmd.ErrOrStderr(), "invgen: warning: ", selection.Ignored())
	return selection, nil
}
