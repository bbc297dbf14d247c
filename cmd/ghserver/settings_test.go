package main

import (
	"flag"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/invgen/invgen/inventory"
)

func TestFlagsComeBeforeTheEnvironment(t *testing.T) {
	env := environment{
		"GITHUB_HOST": "variable.example", "GITHUB_TOOLSETS": "repos", "GITHUB_TOOLS": "get_me",
		"GITHUB_EXCLUDE_TOOLS": "get_commit", "GITHUB_FEATURES": "pull_request_patches",
		"GITHUB_READ_ONLY": "1", "GITHUB_INSIDERS": "true",
	}
	check := func(want settings, args ...string) {
		t.Helper()
		var got settings
		if err := got.parse(flag.NewFlagSet("stdio", flag.ContinueOnError), args, process{getenv: env.get}); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(settings{})); diff != "" {
			t.Errorf("%q (-want +got):\n%s", args, diff)
		}
	}
	want := settings{host: "variable.example", selection: inventory.Config{
		Toolsets: []string{"repos"}, Tools: []string{"get_me"}, ExcludeTools: []string{"get_commit"},
		Features: []string{"pull_request_patches"}, ReadOnly: true, Insiders: true,
	}}
	want.limits = inventory.Limits{Timeout: time.Minute, Rate: 100, Burst: 1000, MaxResultBytes: 8 << 20}
	check(want)

	want.host, want.selection.Toolsets = "flag.example", []string{"issues"}
	want.selection.ExcludeTools = []string{"get_issue", "get_commit"}
	check(want, "--gh-host=flag.example", "--toolsets=issues", "--exclude-tools=get_issue", "--read-only=false")
}
