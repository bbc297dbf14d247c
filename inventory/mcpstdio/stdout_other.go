//go:build !unix

package mcpstdio

import "os"

// takeStdout returns standard output, and sends whatever else is written to
// os.Stdout to standard error until restore is called.
func takeStdout() (stream *os.File, restore func(), err error) {
	stream, os.Stdout = os.Stdout, os.Stderr
	return stream, func() { os.Stdout = stream }, nil
}
