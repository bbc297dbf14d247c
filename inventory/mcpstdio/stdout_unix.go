//go:build unix

package mcpstdio

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// takeStdout returns standard output, and sends whatever else is written there
// to standard error until restore is called. It moves the descriptor, so that
// loggers, C libraries and child processes follow too.
func takeStdout() (stream *os.File, restore func(), err error) {
	stdout := int(os.Stdout.Fd())
	private, err := unix.FcntlInt(uintptr(stdout), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, nil, fmt.Errorf("taking standard output: %w", err)
	}
	stream = os.NewFile(uintptr(private), "stdout")
	if err := unix.Dup2(int(os.Stderr.Fd()), stdout); err != nil {
		stream.Close()
		return nil, nil, fmt.Errorf("sending standard output to standard error: %w", err)
	}
	return stream, func() {
		_ = unix.Dup2(private, stdout) // both are open, and nothing could be done about a failure
		stream.Close()
	}, nil
}
