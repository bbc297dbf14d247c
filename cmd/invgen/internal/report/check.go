package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/output"
	"github.com/invgen/invgen/gen"
)

// A Check is what stands between a catalog and a passing build.
type Check struct {
	// OK is set while nothing has been found.
	OK          bool         `json:"ok"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	Files       []File       `json:"files"` // those that are out of date
	Budgets     []Budget     `json:"budgets"`
	// Findings says in words what makes the check fail, beyond the mistakes among the diagnostics.
	Findings []string `json:"findings"`
}

// A Diagnostic is a [gen.Diagnostic] with names for JSON.
type Diagnostic struct {
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`
	Warning bool   `json:"warning"`
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message"`
}

// A File is a generated file that is not as it should be.
type File struct {
	Path  string       `json:"path"`
	State output.State `json:"state"`
}

// A Budget is a limit on the selection, and how much of it is used.
type Budget struct {
	Unit  string `json:"unit"` // "tools" or "tokens"
	Used  int    `json:"used"`
	Limit int    `json:"limit"`
}

// NewCheck starts a check with the diagnostics. If it is strict, a warning fails it.
func NewCheck(diagnostics []gen.Diagnostic, strict bool) *Check {
	c, warnings := &Check{OK: true}, 0
	for _, d := range diagnostics {
		c.Diagnostics = append(c.Diagnostics, Diagnostic{d.Position.Filename, d.Position.Line, d.Position.Column, d.Warning, d.Rule, d.Message})
		if d.Warning {
			warnings++
		} else {
			c.OK = false
		}
	}
	if strict && warnings > 0 {
		c.Fail(Count(warnings, "warning") + ", and --strict allows none")
	}
	return c
}

// Fail records a finding.
func (c *Check) Fail(finding string) { c.OK, c.Findings = false, append(c.Findings, finding) }

// AddChanges records the files that are out of date, by their paths from root.
func (c *Check) AddChanges(root string, changes []output.Change) {
	for _, change := range changes {
		path, _ := filepath.Rel(root, change.Path) // empty on another volume
		file := File{filepath.ToSlash(cmp.Or(path, change.Path)), change.State}
		c.Files = append(c.Files, file)
		c.Fail(fmt.Sprintf("%s: %s; run go generate", file.Path, file.State))
	}
}

// LimitTools holds a list to a number of tools.
func (c *Check) LimitTools(list *List, limit int) {
	c.limit(list, "tools", limit, func(t Total) int { return t.Tools })
}

// LimitTokens holds a list to an estimated number of tokens.
func (c *Check) LimitTokens(list *List, limit int) {
	c.limit(list, "tokens", limit, func(t Total) int { return t.Tokens })
}

// culprits is how many toolsets a finding names.
const culprits = 3

func (c *Check) limit(list *List, unit string, limit int, measure func(Total) int) {
	used := measure(list.Total)
	c.Budgets = append(c.Budgets, Budget{unit, used, limit})
	if used <= limit {
		return
	}
	finding := fmt.Sprintf("%s: %d is over the budget of %d by %d", unit, used, limit, used-limit)
	toolsets := slices.Clone(list.Toolsets)
	slices.SortStableFunc(toolsets, func(a, b Toolset) int { return measure(b.Total) - measure(a.Total) })
	var largest []string
	for _, toolset := range toolsets[:min(len(toolsets), culprits)] {
		largest = append(largest, fmt.Sprintf("%s (%d)", toolset.Name, measure(toolset.Total)))
	}
	if len(largest) > 1 {
		finding += "; the largest toolsets are " + strings.Join(largest, ", ")
	}
	c.Fail(finding)
}

// Text returns the budgets as a table, or nothing if there are none.
func (c *Check) Text() string {
	t := table{header: []string{"BUDGET", "USED", "LIMIT", "LEFT"}, numbers: 3}
	for _, b := range c.Budgets {
		t.add(b.Unit, fmt.Sprint(b.Used), fmt.Sprint(b.Limit), fmt.Sprint(b.Limit-b.Used))
	}
	var p page
	p.table(t)
	return strings.TrimSuffix(p.String(), "\n")
}
