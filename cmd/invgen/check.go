package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
)

func newCheckCommand() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:   "check [packages]",
		Short: "Fail if the generated package is out of date",
		RunE: func(cmd *cobra.Command, packages []string) error {
			definitions, err := flags.load(cmd, packages)
			if err != nil {
				return err
			}
			changes, err := flags.plan(definitions)
			if err != nil {
				return err
			}
			for _, change := range changes {
				path, _ := filepath.Rel(definitions.Root, change.Path)
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s; run go generate\n", filepath.ToSlash(path), change.State)
			}
			if changes != nil {
				return errFindings
			}
			return nil
		},
	}
	flags.bind(cmd)
	return cmd
}
