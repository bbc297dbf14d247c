package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/openapi"
	"github.com/invgen/invgen/internal/suggest"
)

// choose returns the operations that match a pattern of only, if there is any, and none of skip.
func choose(operations []*openapi.Operation, names *operationNames, only, skip []string) ([]*openapi.Operation, error) {
	labels := make([][]string, len(operations))
	for n, op := range operations {
		labels[n] = slices.Concat(op.Tags, names.toolsetsOf(op), []string{names.tools[op], op.ID, op.Path, op.Method + " " + op.Path})
		if stem := names.stems[op]; stem != names.own(op) { // a pattern is not to miss a name for being cut
			labels[n] = append(labels[n], stem)
		}
	}
	wanted, onlyErr := match("--only", only, labels)
	for n, op := range operations {
		labels[n] = append(labels[n], names.own(op)) // or a skipped tool would come back once another takes its name
		labels[n] = append(labels[n], op.PathTags...)
	}
	skipped, skipErr := match("--skip", skip, labels)
	if err := errors.Join(onlyErr, skipErr); err != nil {
		return nil, err
	}
	var chosen []*openapi.Operation
	for n, op := range operations {
		isWanted := only == nil || wanted[n]
		if isWanted && !skipped[n] {
			chosen = append(chosen, op)
		}
	}
	if chosen == nil {
		return nil, errors.New("--skip leaves no operation to import")
	}
	return chosen, nil
}

// match reports, for each operation, whether some pattern matches one of its labels.
func match(flag string, patterns []string, labels [][]string) ([]bool, error) {
	matched := make([]bool, len(labels))
	var errs []error
	for _, pattern := range patterns {
		expression, isUsed := glob(pattern), false
		for n := range labels {
			if slices.ContainsFunc(labels[n], expression.MatchString) {
				matched[n], isUsed = true, true
			}
		}
		if !isUsed {
			errs = append(errs, fmt.Errorf("%s %q matches no tag and no operation%s", flag, pattern, suggest.Hint(pattern, slices.Concat(labels...))))
		}
	}
	return matched, errors.Join(errs...)
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// glob compiles a pattern. Unlike path.Match, its star crosses slashes, which many operations' IDs have.
func glob(pattern string) *regexp.Regexp {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
	return regexp.MustCompile("(?is)^" + wildcards.Replace(literal) + "$")
}
