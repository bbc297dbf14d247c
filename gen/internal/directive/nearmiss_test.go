package directive

import (
	"go/format"
	"go/parser"
	"go/token"
	"testing"

	"github.com/invgen/invgen/gen/internal/diag"
)

func TestSlipsBesideADirective(t *testing.T) {
	declared := declaredNames{{Feature, "a"}: true, {Feature, "b"}: true, {Scope, "repo"}: true, {Scope, "read:org"}: true, {Toolset, "admin"}: true, {Resource, "page"}: true}
	for line, want := range map[string]Name{
		"//inv features beta":  Features,
		"// inv;insiders":      Insiders,
		"//inv.insiders":       Insiders,
		"//inv-insiders":       Insiders,
		"//inv: insider":       Insiders,
		"//imv:insider":        Insiders,
		"//inv/insiders":       Insiders,
		"//inv_insiders":       Insiders,
		"//invinsiders":        Insiders,
		"//inventory:insiders": Insiders,
		"//insiders":           Insiders,
		"//insiders // why":    Insiders,
		"//features !beta":     Features,
		"//enabled IsAdmin":    Enabled,
		"//requires sampling":  Requires,

		"//features a b":                  Features,
		"// features: a, !b":              Features,
		"// Features: a b":                Features,
		"// feature a b":                  Features,
		"// scopes repo|read:org":         Scopes,
		"// scopes: repo read:org // why": Scopes,
		"// toolsets admin":               Toolsets,
		"// implies repo":                 Implies,
		"// insiders:":                    Insiders,
		"// enabled: IsAdmin":             Enabled,
		"// requires: elicitation form":   Requires,
		"// access: write":                Access,
		"// confirm":                      Confirm,
		"// confirm Erase it all?":        Confirm,
		"// timeout 30s":                  Timeout,
		"// ui page":                      UI,

		"//inv:access destructive //inv:features beta": Features,
		"//inv:title Hi //inv:insiders":                Insiders,
		"//inv:title Hi // inv:insiders":               Insiders,
		"// Does it. //inv:insiders":                   Insiders,
		"// Does it. inv:insiders":                     Insiders,
		"// - inv:insiders":                            Insiders,
		"//go:inv:insiders":                            Insiders,
		"//#inv:insiders":                              Insiders,
		"//!inv:insiders":                              Insiders,
		"//:insiders":                                  Insiders,

		"// Inventory tools are listed":         "",
		"// Inventory: tools and prompts":       "",
		"// inventory.Tool":                     "",
		"// inv.Instructions":                   "",
		"// inv features are cached.":           "",
		"// insiders see more":                  "",
		"// insiders.":                          "",
		"// Features":                           "",
		"// features that are on":               "",
		"// requires admin rights":              "",
		"// features a and b":                   "",
		"// features a b.":                      "",
		"// scopes that it needs":               "",
		"// Features:":                          "",
		"// confirm the order first":            "",
		"// timeout applies":                    "",
		"// size matters":                       "",
		"// access denied":                      "",
		"// inv is":                             "",
		"// in scope":                           "",
		"// in-scope":                           "",
		"// invite users":                       "",
		"// It has //inv:insiders for a reason": "",
		"// Write `//inv:insiders`":             "",
		"// //inv:insiders":                     "",
		`//inv:meta a "b //inv:insiders"`:       "",
		"// # Features":                         "",
		"// It needs the scope inv:tools":       "",
		"//inv:scopes repo inv:insiders":        "",
		"//nolint:revive":                       "",
	} {
		typed := []byte("package p\n\n// Does.\n//\n//inv:tool t\n" + line + "\nfunc T() {}\n")
		formatted, err := format.Source(typed)
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range [][]byte{typed, formatted} {
			diags := &diag.List{Fset: token.NewFileSet()}
			file, err := parser.ParseFile(diags.Fset, "a.go", source, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			var got Name
			for _, d := range parse(file.Comments[0], declared, diags) {
				if d.guessed {
					got = d.Name
				}
			}
			if got != want || diags.Failed() != (want != "") {
				t.Errorf("got %q and %v, want %q, in:\n%s", got, diags.Sorted(), want, source)
			}
		}
	}
}
