package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/internal/output"
)

func newGenerateCommand() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:   "generate [packages]",
		Short: "Write the generated package",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, packages []string) error {
			definitions, err := flags.load(cmd, packages)
			if err != nil {
				return err
			}
			changes, err := flags.plan(definitions)
			if err != nil {
				return err
			}
			if err := output.Apply(changes); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	flags.bind(cmd)
	return cmd
}

// outputFlags are the flags that decide what the generated files hold.
type outputFlags struct {
	sourceFlags
	template string
}

func (o *outputFlags) bind(cmd *cobra.Command) {
	o.sourceFlags.bind(cmd)
	cmd.Flags().StringVar(&o.template, "template", "", "text/template `file` to make "+gen.ReferenceFile+" from")
}

// plan returns the changes that the output folder needs.
func (o *outputFlags) plan(definitions *gen.Definitions) ([]output.Change, error) {
	var template []byte
	if o.template != "" {
		var err error
		if template, err = os.ReadFile(o.template); err != nil {
			return nil, err
		}
	}
	files, err := definitions.Files(string(template))
	if err != nil {
		return nil, failure{err}
	}
	changes, err := output.Plan(definitions.OutDir, files)
	if err != nil {
		return nil, failure{err}
	}
	return changes, nil
}
