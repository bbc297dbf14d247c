package contract

import (
	"slices"
	"strings"
)

// Exclusive reports whether one item's features need a flag on that another's need off.
func Exclusive(features, others []string) bool {
	return slices.ContainsFunc(features, func(flag string) bool {
		if name, off := strings.CutPrefix(flag, "!"); off {
			return slices.Contains(others, name)
		}
		return slices.Contains(others, "!"+flag)
	})
}
