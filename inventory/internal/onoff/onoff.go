// Package onoff reads a switch as people write it in a flag, a variable or a header.
package onoff

import (
	"fmt"
	"strings"
)

// Parse reads true, t, yes, y, on or 1, and false, f, no, n, off, 0 or nothing, in any case.
func Parse(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "t", "yes", "y", "on", "1":
		return true, nil
	case "false", "f", "no", "n", "off", "0", "":
		return false, nil
	}
	return false, fmt.Errorf("%.40q is neither true nor false", text)
}
