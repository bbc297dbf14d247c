package main

import "github.com/spf13/cobra"

func newListCommand() *cobra.Command {
	var flags queryFlags
	cmd := &cobra.Command{
		Use:   "list [packages]",
		Short: "Show what a configuration and a token see, and its size",
		Long: `List shows the tools, prompts and resources that a server would offer with these
flags, the size of each tool and toolset, and a smallest set of scopes for them.

An item that depends on the client or on an enabled function is counted, and
marked with a star. Without --scopes, no scope hides anything. Your code is not
run, so filters count as agreeing, and what the builder adds is not shown. A
feature flag is off unless --features or --insiders turns it on.

Bytes are those of a tool's compact JSON in a tools/list reply. Tokens are an
estimate, for comparisons and not for billing. A tool in two toolsets counts in
both, and once in the total. The sizes include the arguments that a result budget
adds; for a server that has none, give --result-budget 0.

With --confine it names the items that are bound, exempt and hidden, and says
what would bring each hidden one back.

With --json it prints an object with these members:
  tools              name, access, toolsets, bytes, tokens, conditions (rule, text)
  prompts, resources, resourceTemplates
                     the same without sizes, and with a resource's uri
  toolsets, total    tools, bytes, tokens, and a toolset's name
  outputSchemas      their bytes and tokens within the total
  resultArguments    the tools, bytes and tokens of result_fields and result_offset
  searchable         with --search, the tools, bytes and tokens behind the list
  confinements       name, and the bound, exempt and hidden items: kind, name,
                     arguments, unchecked, obstacles (cause, remedy)
  scopes             if the catalog has any: needed; neededInFull, which waives no
                     public scope; what --scopes is missing, and its hiddenTools
  undecidedFeatures  the flags that count as off, and bear on this list
  warnings           unknown toolsets and scopes`,
		Example: `  invgen list
  invgen list --toolsets all --read-only
  invgen list --toolsets issues,repos:read --scopes public_repo
  invgen list --confine owner=acme
  invgen list --json | jq -r '.tools[].name'`,
		RunE: func(cmd *cobra.Command, packages []string) error {
			selection, err := flags.selection(cmd, packages)
			if err != nil {
				return err
			}
			list, err := selection.List(cmd.Context())
			if err != nil {
				return failure{err}
			}
			return flags.format.print(cmd, list)
		},
	}
	flags.bind(cmd)
	return cmd
}
