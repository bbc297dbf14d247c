package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/gen"
)

func newRootCommand() *cobra.Command {
	root := newGenerateCommand()
	root.Use = "invgen [packages]"
	root.Short = "Generate the tables of an MCP catalog from annotated Go"
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		newGenerateCommand(),
		newCheckCommand(),
		&cobra.Command{Use: "directives", Short: "The //inv: directives", Long: gen.DirectiveHelp()},
	)
	return root
}

// sourceFlags are the flags of every command that reads definitions.
type sourceFlags struct{ gen.Config }

func (s *sourceFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.Out, "out", "", "`folder` of the generated package (default: generated, under the module's root)")
	cmd.Flags().StringVar(&s.Tags, "tags", "", "comma-separated build `tags`")
}

// load reads the definitions, prints the diagnostics, and fails on a mistake.
func (s *sourceFlags) load(cmd *cobra.Command, packages []string) (*gen.Definitions, error) {
	s.Packages = packages
	definitions, err := gen.Load(cmd.Context(), s.Config)
	if err != nil {
		return nil, err
	}
	for _, diagnostic := range definitions.Diagnostics {
		fmt.Fprintln(cmd.ErrOrStderr(), diagnostic)
	}
	if definitions.Catalog == nil {
		return nil, errFindings
	}
	return definitions, nil
}
