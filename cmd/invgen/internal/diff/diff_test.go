package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/invgen/invgen/cmd/invgen/internal/diff"
	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/inventory"
)

func parse(t rapid.TB, text string) *contract.Contract {
	t.Helper()
	c, err := contract.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func compare(t rapid.TB, before, after string) *diff.Report {
	t.Helper()
	return diff.Compare(parse(t, before), parse(t, after))
}

const (
	noArguments = `{"type":"object","properties":{}}`
	oneArgument = `{"type":"object","properties":{"q":{"type":"string"}}}`
)

func notes() *contract.Contract {
	return &contract.Contract{
		Toolsets: []contract.Toolset{{Name: "extra"}, {Name: "main", Default: true}},
		Scopes: []contract.Scope{
			{Name: "admin", Implies: []string{"write"}}, {Name: "open", Public: true}, {Name: "read"}, {Name: "write", Implies: []string{"read"}},
		},
		Features: []contract.Feature{{Name: "beta", Insiders: true}, {Name: "v2", OptIn: true}},
		Tools: []contract.Item{{
			Name: "get", Aliases: []string{"fetch"}, Access: inventory.Read, Toolsets: []string{"main"},
			Scopes: [][]string{{"read"}}, InputSchema: []byte(oneArgument), Bytes: 100,
		}},
		Prompts:   []contract.Item{{Name: "sum", Access: inventory.Read, Arguments: []contract.Argument{{Name: "a"}, {Name: "b"}}}},
		Resources: []contract.Item{{Name: "index", Access: inventory.Read, URI: "n://index"}},
		Templates: []contract.Item{{Name: "note", Access: inventory.Read, URI: "n://{id}", MIMEType: "text/plain"}},
	}
}

// An edit changes the catalog of notes, whose one tool it also receives.
type edit func(c *contract.Contract, get *contract.Item)

func edited(e edit) *contract.Contract {
	c := notes()
	if e != nil {
		e(c, &c.Tools[0])
	}
	return c
}

func split(c *contract.Contract, get *contract.Item) {
	second := *get
	get.Features, second.Features = []string{"!v2"}, []string{"v2"}
	second.InputSchema, second.Bytes = []byte(noArguments), 50
	c.Tools = append(c.Tools, second)
}

// stronger adds a variant that writes, with one more argument.
func stronger(c *contract.Contract, get *contract.Item) {
	second := *get
	second.Access, second.Scopes = inventory.Write, [][]string{{"write"}}
	second.InputSchema = []byte(`{"type":"object","properties":{"q":{"type":"string"},"save":{"type":"boolean"}}}`)
	c.Tools = append(c.Tools, second)
}

func lines(r *diff.Report) []string {
	var lines []string
	for _, c := range r.Changes {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(c.Severity, c.Kind, c.Name, c.Variant, c.Part, c.Path)), " ")+": "+c.Message)
	}
	return lines
}

func TestCatalogChanges(t *testing.T) {
	type (
		catalog = contract.Contract
		item    = contract.Item
	)
	needs := func(groups ...[]string) edit { return func(_ *catalog, get *item) { get.Scopes = groups } }
	timeout := func(text string) edit { return func(_ *catalog, get *item) { get.Timeout = text } }
	template := func(uri string, scopes ...[]string) edit {
		return func(c *catalog, _ *item) {
			c.Templates[0].URI = "n://{id}/log"
			if uri != "" {
				c.Templates = append(c.Templates, item{Name: "other", Access: inventory.Read, URI: uri, Scopes: scopes})
			}
		}
	}
	both := func(old, added string) edit {
		return func(c *catalog, get *item) {
			template(added, []string{"admin"})(c, get)
			c.Templates[0].URI = old
		}
	}
	taken := []string{
		`breaking resource template other: takes URIs that "note" served, and fewer callers may read them: a token with no scopes could use it and now cannot`,
		"compatible resource template other: added",
	}
	flags := func(flags ...string) edit { return func(_ *catalog, get *item) { get.Features = flags } }
	for name, test := range map[string]struct {
		before, after edit
		want          []string
	}{
		"nothing": {split, split, nil},
		"renamed without an alias": {nil, func(_ *catalog, get *item) { get.Name, get.Aliases = "show", nil }, []string{
			`breaking tool fetch: alias of "get" removed`, "breaking tool get: removed", "compatible tool show: added",
		}},
		"renamed and changed": {nil, func(_ *catalog, get *item) {
			get.Name, get.Aliases, get.InputSchema = "show", []string{"fetch", "get"}, []byte(noArguments)
		}, []string{"breaking tool get input q: removed", `compatible tool get: renamed to "show"; the old name is an alias`}},
		"alias taken by another tool": {nil, func(c *catalog, get *item) {
			other := *get
			get.Aliases, other.Aliases, other.Name, other.InputSchema = nil, nil, "fetch", []byte(noArguments)
			c.Tools = append(c.Tools, other)
		}, []string{"breaking tool fetch input q: removed", `notable tool fetch: was an alias of "get" and now reaches "fetch"`}},
		"toolset removed": {nil, func(c *catalog, _ *item) { c.Toolsets = c.Toolsets[1:] }, []string{"breaking toolset extra: removed"}},
		"moved": {nil, func(_ *catalog, get *item) { get.Toolsets = []string{"extra"} }, []string{
			`breaking tool get: no longer in the toolset "main"`, "breaking tool get: no longer on by default", `compatible tool get: now in the toolset "extra"`,
		}},
		"default lost": {nil, func(c *catalog, _ *item) { c.Toolsets[1].Default = false }, []string{
			"breaking tool get: no longer on by default", "notable toolset main: no longer a default toolset",
		}},
		"read to write": {nil, func(_ *catalog, get *item) { get.Access = inventory.Write }, []string{
			"breaking tool get: access changed from read to write, so read-only mode hides it",
		}},
		"write to destructive": {func(_ *catalog, get *item) { get.Access = inventory.Write }, func(_ *catalog, get *item) { get.Access = inventory.Destructive }, []string{
			"breaking tool get: access changed from write to destructive, so a limit of write access hides it",
		}},
		"same access variants": {stronger, stronger, nil},
		"stronger variant added": {nil, stronger, []string{
			"notable tool get read: a variant with access write now serves those who may see it", "compatible tool get read input save: added",
		}},
		"stronger variant shown to more": {stronger, func(c *catalog, get *item) {
			stronger(c, get)
			c.Tools[1].Toolsets = []string{"extra", "main"}
		}, []string{
			"notable tool get read: a variant with access write now serves those who may see it",
			"compatible tool get read input save: added", `compatible tool get write: now in the toolset "extra"`,
		}},
		"optional variable added": {nil, func(c *catalog, _ *item) { c.Templates[0].URI += "{?line}" }, []string{
			`notable resource template note: URI extended from "n://{id}" to "n://{id}{?line}"`,
		}},
		"stronger variant lost": {stronger, nil, []string{
			"breaking tool get write input save: removed",
			`notable tool get write: weaker scope requirement: a token with only "read" could not use it and now can`,
			"notable tool get write: access changed from write to read, so read-only mode shows it",
		}},
		"read variant lost": {stronger, func(c *catalog, get *item) { stronger(c, get); c.Tools = c.Tools[1:] }, []string{
			`breaking tool get read: a token with only "read" could use it and now cannot`,
			"breaking tool get read: access changed from read to write, so read-only mode hides it",
			"compatible tool get read input save: added",
		}},

		"timeout added":      {nil, timeout("1m0s"), []string{`breaking tool get: now has a timeout of "1m0s", which a slow call may pass`}},
		"timeout shortened":  {timeout("1m0s"), timeout("9s"), []string{`breaking tool get: timeout shortened from "1m0s" to "9s"`}},
		"timeout lengthened": {timeout("9s"), timeout("1m0s"), []string{`compatible tool get: timeout lengthened from "9s" to "1m0s"`}},
		"confirmation": {nil, func(_ *catalog, get *item) { get.Confirm = true }, []string{
			"breaking tool get: now asks the user first, so a client that cannot be asked cannot call it",
		}},
		"page lost": {func(_ *catalog, get *item) { get.UI = "index" }, nil, []string{`notable tool get: no longer has the page "index"`}},

		"scoped template crosses an old one": {template(""), template("n://secret/{part}", []string{"admin"}), []string{
			`breaking resource template other: takes URIs that "note" served, and fewer callers may read them: a token with no scopes could use it and now cannot`,
			"compatible resource template other: added",
		}},
		"open template crosses an old one": {template(""), template("n://secret/{part}"), []string{
			`notable resource template other: takes URIs that "note" served`, "compatible resource template other: added",
		}},
		"template that overlaps within a segment": {both("n://x/a{id}", ""), both("n://x/a{id}", "n://x/{name}.key"), taken},
		"template that overlaps across segments":  {both("n://{+path}/raw", ""), both("n://{+path}/raw", "n://private/x/y{/rest*}"), taken},
		"template that overlaps in its query":     {both("n://x/a{?q}", ""), both("n://x/a{?q}", "n://x/{id}?q=secret"), taken},
		"template that overlaps once unescaped":   {both("n://é/{id}", ""), both("n://é/{id}", "n://%C3%A9/x{id}"), taken},
		"template with another ending":            {both("n://{id}.txt", ""), both("n://{id}.txt", "n://{id}.json"), taken[1:]},
		"template with more segments":             {both("n://x{/a,b}", ""), both("n://x{/a,b}", "n://x/{a}/{b}/c"), taken[1:]},
		"broader template":                        {template(""), template("n://{+all}", []string{"admin"}), []string{"compatible resource template other: added"}},
		"template apart":                          {template(""), template("n://{id}/history", []string{"admin"}), []string{"compatible resource template other: added"}},

		"output lost": {func(_ *catalog, get *item) { get.OutputSchema = []byte(noArguments) }, nil, []string{"breaking tool get: no longer has structured output"}},

		"stronger scope": {nil, needs([]string{"write"}), []string{`breaking tool get: a token with only "read" could use it and now cannot`}},
		"weaker scope":   {needs([]string{"write"}), nil, []string{`notable tool get: weaker scope requirement: a token with only "read" could not use it and now can`}},
		"same in effect": {nil, needs([]string{"admin", "read"}), nil},
		"public to write": {needs([]string{"open"}), needs([]string{"open", "write"}), []string{
			"breaking tool get: a token with no scopes could use it and now cannot",
			`notable tool get: weaker scope requirement: a verified bearer token with only "write" could not use it and now can`,
		}},
		"none to public": {needs(), needs([]string{"open"}), []string{"breaking tool get: a verified bearer token with no scopes could use it and now cannot"}},
		"edge lost": {nil, func(c *catalog, _ *item) { c.Scopes[0].Implies = nil }, []string{
			`breaking tool get: a token with only "admin" could use it and now cannot`, `notable scope admin: no longer directly implies "write"`,
		}},

		"behind a flag":  {nil, flags("v2"), []string{`breaking tool get: no longer available when "v2" is off`}},
		"out of a flag":  {flags("v2"), nil, []string{`compatible tool get: now also available when "v2" is off`}},
		"variant added":  {nil, split, []string{"breaking tool get v2 input q: removed"}},
		"variant lost":   {split, flags("!v2"), []string{`breaking tool get: no longer available when "v2" is on`}},
		"insiders only":  {nil, func(_ *catalog, get *item) { get.Insiders = true }, []string{"breaking tool get: no longer available outside insiders mode"}},
		"flag withdrawn": {nil, func(c *catalog, _ *item) { c.Features = c.Features[:1] }, []string{"breaking feature v2: removed"}},
		"insiders to an insiders flag": {func(_ *catalog, get *item) { get.Insiders = true }, flags("beta"), []string{
			`compatible tool get: now also available outside insiders mode when "beta" is on`,
		}},
		"flag leaves insiders mode": {flags("beta"), func(c *catalog, get *item) { c.Features[0].Insiders, get.Features = false, []string{"beta"} }, []string{
			`breaking tool get: no longer available in insiders mode when "beta" is off`, "notable feature beta: no longer on in insiders mode",
		}},
		"conditions": {nil, func(_ *catalog, get *item) {
			get.Requires, get.EnabledByCode = contract.Client{Protocol: "2026-07-28", URLElicitation: true}, true
		}, []string{
			`breaking tool get: now only for clients with protocol "2026-07-28" or later`,
			"breaking tool get: now only for clients with URL elicitation",
			"breaking tool get: now enabled by Go code; cannot tell who still sees it",
		}},

		"capabilities and subscriptions": {func(c *catalog, get *item) { get.Requires.Roots, c.Resources[0].Subscribable = true, true }, func(_ *catalog, get *item) {
			get.Requires.Sampling = true
		}, []string{
			"breaking resource index: no longer subscribable", "breaking tool get: now only for clients with sampling", "compatible tool get: no longer needs roots",
		}},

		"variables typed": {nil, func(c *catalog, _ *item) { c.Templates[0].InputSchema = []byte(oneArgument) }, []string{
			"breaking resource template note: its variables now have types; cannot tell whether every URI that worked still does",
		}},
		"variables untyped": {func(c *catalog, _ *item) { c.Templates[0].InputSchema = []byte(oneArgument) }, nil, []string{
			"notable resource template note: its variables no longer have types",
		}},
		"other kinds": {nil, func(c *catalog, _ *item) {
			c.Prompts[0].Arguments = []contract.Argument{{Name: "a", Required: true}, {Name: "c"}}
			c.Resources[0].URI, c.Templates[0].MIMEType = "n://all", "text/html"
		}, []string{
			"breaking prompt sum input a: now required", "breaking prompt sum input b: removed",
			`breaking resource index: URI changed from "n://index" to "n://all"`,
			`breaking resource template note: MIME type changed from "text/plain" to "text/html"`,
			`notable resource index: takes URIs that "note" served`,
			"compatible prompt sum input c: added",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if d := cmp.Diff(test.want, lines(diff.Compare(edited(test.before), edited(test.after)))); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}

func TestAgainstAReply(t *testing.T) {
	saved := func(name, schema string) *contract.Contract {
		return parse(t, `[{"name":"`+name+`","annotations":{"readOnlyHint":true},"inputSchema":`+schema+`}]`)
	}
	flagged := edited(func(_ *contract.Contract, get *contract.Item) { get.Features = []string{"v2"} })
	for name, test := range map[string]struct {
		before, after *contract.Contract
		want          []string
	}{
		"to a contract":    {saved("get", oneArgument), edited(split), nil},
		"from a contract":  {edited(split), saved("get", oneArgument), nil},
		"through an alias": {saved("fetch", oneArgument), notes(), []string{`compatible tool fetch: renamed to "get"; the old name is an alias`}},
		"missing":          {notes(), parse(t, "[]"), []string{"breaking tool get: not in the reply"}},
		"flagged, missing": {flagged, parse(t, "[]"), nil},
		"now flagged": {saved("get", oneArgument), flagged, []string{
			"breaking tool get: available only behind a flag or in insiders mode; cannot tell whether it was before",
		}},
		"optional null": {saved("get", `{"properties":{"q":{"type":["null","string"]}}}`), notes(), []string{
			"notable tool get input q: null is no longer in the schema; invgen takes it as absent",
		}},
	} {
		if d := cmp.Diff(test.want, lines(diff.Compare(test.before, test.after))); d != "" {
			t.Errorf("%s (-want +got):\n%s", name, d)
		}
	}
}

var scopeNames = []string{"a", "b", "c", "d"}

func drawScopes(t *rapid.T) *contract.Contract {
	c := notes()
	c.Scopes = nil
	for i, name := range scopeNames {
		scope := contract.Scope{Name: name, Public: rapid.Bool().Draw(t, "public")}
		for _, later := range scopeNames[i+1:] {
			if rapid.Bool().Draw(t, "edge") {
				scope.Implies = append(scope.Implies, later)
			}
		}
		c.Scopes = append(c.Scopes, scope)
	}
	c.Tools[0].Scopes = rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(scopeNames), 1, 2), 0, 2).Draw(t, "groups")
	return c
}

// admits applies the scope rule by brute force. The token is a bitmask of scopeNames.
func admits(c *contract.Contract, token int, verified bool) bool {
	held, public := map[string]bool{}, map[string]bool{}
	for i, scope := range c.Scopes {
		public[scope.Name] = scope.Public
		held[scope.Name] = held[scope.Name] || token&(1<<i) != 0
		for _, implied := range scope.Implies {
			held[implied] = held[implied] || held[scope.Name]
		}
	}
	met, waived := true, !verified
	for _, group := range c.Tools[0].Scopes {
		met = met && slices.ContainsFunc(group, func(s string) bool { return held[s] })
		waived = waived && !slices.ContainsFunc(group, func(s string) bool { return !public[s] })
	}
	return met || waived
}

func TestScopesAgreeWithEveryToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := drawScopes(t), drawScopes(t)
		var lost, gained bool
		for token := range 1 << len(scopeNames) {
			for _, verified := range []bool{false, true} {
				was, is := admits(before, token, verified), admits(after, token, verified)
				if was != is {
					lost, gained = lost || was, gained || is
				}
			}
		}
		report := diff.Compare(before, after)
		if text := report.Text(); report.Breaking() != lost || strings.Contains(text, "weaker") != gained {
			t.Fatalf("lost %v and gained %v, but:\n%s", lost, gained, text)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	for _, tools := range []int{500, 5000} {
		before, after := notes(), notes()
		for i := range tools {
			tool := before.Tools[0]
			tool.Name, tool.Aliases = fmt.Sprint("tool", i), nil
			before.Tools = append(before.Tools, tool)
			tool.InputSchema, tool.Scopes = []byte(noArguments), [][]string{{"write"}}
			after.Tools = append(after.Tools, tool)
		}
		b.Run(fmt.Sprint(tools), func(b *testing.B) {
			for b.Loop() {
				diff.Compare(before, after).Text()
			}
		})
	}
}
