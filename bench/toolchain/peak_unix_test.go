//go:build unix

package toolchain

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns the resident bytes of a process at its largest, or those of its largest child.
func peakMemory(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
