// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const maxEdits = 2

var separators = strings.NewReplacer("_", "", "-", "")

// Nearest returns the first of the candidates closest to name, if it is within
// two edits. Letter case, hyphens and underscores do not count as edits.
func Nearest(name string, candidates []string) (string, bool) {
	name = Fold(name)
	nearest, least := "", maxEdits+1
	for _, candidate := range candidates {
		folded := Fold(candidate)
		// Comparing lengths first keeps a huge name from costing quadratic time.
		if max(len(name)-len(folded), len(folded)-len(name)) > 4*maxEdits {
			continue
		}
		// Two edits turn any short name into any other, so something must be left of it.
		edits := levenshtein.ComputeDistance(name, folded)
		if edits < least && edits < max(utf8.RuneCountInString(name), utf8.RuneCountInString(folded)) {
			nearest, least = candidate, edits
		}
	}
	return nearest, least <= maxEdits
}

// Hint returns `; did you mean "…"?` to end a message with, or nothing if no
// candidate is near.
func Hint(name string, candidates []string) string {
	if nearest, ok := Nearest(name, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// Fold returns a name in lower case, without hyphens and underscores.
func Fold(name string) string { return separators.Replace(strings.ToLower(name)) }
