package main

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
)

// formatFlag chooses between a report's text and its JSON.
type formatFlag struct{ json bool }

func (f *formatFlag) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
}

func (f *formatFlag) print(cmd *cobra.Command, answer interface{ Text() string }) error {
	if !f.json {
		return write(cmd, []byte(answer.Text()))
	}
	data, err := json.Marshal(answer, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return failure{err}
	}
	return write(cmd, append(data, '\n'))
}

// write prints a report, and fails if it cannot, so that a script does not go on with half of one.
func write(cmd *cobra.Command, data []byte) error {
	if _, err := cmd.OutOrStdout().Write(data); err != nil {
		return failure{err}
	}
	return nil
}

func printLines[T any](w io.Writer, prefix string, lines []T) {
	for _, line := range lines {
		fmt.Fprintf(w, "%s%v\n", prefix, line)
	}
}
