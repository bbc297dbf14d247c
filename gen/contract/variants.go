package contract

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/inventory"
)

var accessOrder = []inventory.Access{inventory.Read, inventory.Write, inventory.Destructive}

// CompareAccess orders the kinds of access from the weakest.
func CompareAccess(a, b inventory.Access) int {
	return slices.Index(accessOrder, a) - slices.Index(accessOrder, b)
}

// Exclusive reports whether one item's features need a flag on that another's need off.
func Exclusive(features, others []string) bool {
	return slices.ContainsFunc(features, func(flag string) bool {
		if name, off := strings.CutPrefix(flag, "!"); off {
			return slices.Contains(others, name)
		}
		return slices.Contains(others, "!"+flag)
	})
}
