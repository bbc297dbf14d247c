//go:build conformance

package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A check is one of the suite's verdicts.
type check struct {
	Scenario     string
	ID           string
	Status       string // SUCCESS, FAILURE, WARNING, SKIPPED or INFO
	ErrorMessage string
}

func (c check) String() string { return c.Status + " " + c.Scenario + ":" + c.ID }

// A report is the checks of one run of the suite.
type report []check

// resultFolder matches the name under which the suite saves a scenario's checks.
var resultFolder = regexp.MustCompile(`^server-(.+)-\d{4}-\d\d-\d\dT`)

// runSuite runs a revision's scenarios against a server.
func runSuite(t *testing.T, url, revision string) report {
	t.Helper()
	results := t.TempDir()
	output, err := command(t, "node", "node_modules/@modelcontextprotocol/conformance/dist/index.js",
		"server", "--url", url, "--requirements", revision, "--output-dir", results).CombinedOutput()
	// Status 1 stands for failed checks, which the caller judges.
	exit, exited := errors.AsType[*exec.ExitError](err)
	if checksFailed := exited && exit.ExitCode() == 1; err != nil && !checksFailed {
		t.Fatalf("the suite: %v\n%s", err, output)
	}
	folders, err := os.ReadDir(results)
	if err != nil || len(folders) == 0 {
		t.Fatalf("the suite saved no results: %v\n%s", err, output)
	}

	var all report
	for _, folder := range folders {
		scenario := resultFolder.FindStringSubmatch(folder.Name())[1]
		if strings.HasPrefix(scenario, "tasks-") {
			continue // an optional extension, which the SDK lacks
		}
		var checks report
		if err := json.Unmarshal(read(t, filepath.Join(results, folder.Name(), "checks.json")), &checks); err != nil {
			t.Fatalf("%s: %v", scenario, err)
		}
		for _, c := range checks {
			c.Scenario = scenario
			all = append(all, c)
		}
	}
	return all
}

// with lists the checks that have one of the statuses, sorted.
func (r report) with(statuses ...string) []string {
	var lines []string
	for _, c := range r {
		if slices.Contains(statuses, c.Status) {
			lines = append(lines, c.String())
		}
	}
	slices.Sort(lines)
	return lines
}

// totals makes a scenario or a check that silently drops out a difference too.
func (r report) totals() string {
	scenarios := map[string]bool{}
	for _, c := range r {
		scenarios[c.Scenario] = true
	}
	return fmt.Sprintf("%d scenarios, %d checks passed", len(scenarios), len(r.with("SUCCESS")))
}

// mustMatch fails the test unless the totals, and the checks that did not pass, are exactly a baseline's.
func (r report) mustMatch(t *testing.T, name string) {
	t.Helper()
	got := append([]string{r.totals()}, r.with("FAILURE", "SKIPPED", "WARNING")...)
	t.Log(strings.Join(got, "\n"))
	want := baseline(t, name)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the run differs from the baseline %s (-want +got):\n%s", name, diff)
	}
	for _, c := range r {
		if c.ErrorMessage != "" && !slices.Contains(want, c.String()) {
			t.Logf("%s: %s", c, c.ErrorMessage)
		}
	}
}

// baseline returns a baseline's lines, less the comments.
func baseline(t *testing.T, name string) []string {
	t.Helper()
	var lines []string
	for line := range strings.Lines(string(read(t, filepath.Join("testdata", name+".txt")))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
