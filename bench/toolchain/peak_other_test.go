//go:build !unix

package toolchain

import "os"

// peakMemory returns 0, since the system does not report it for a process that has ended.
func peakMemory(*os.ProcessState) float64 { return 0 }
