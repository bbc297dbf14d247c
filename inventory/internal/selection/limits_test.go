package selection_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory/catalog"
	"github.com/invgen/invgen/inventory/internal/selection"
)

func TestAListOfNonsenseGetsAShortError(t *testing.T) {
	index, _ := selection.Pack(&catalog.Catalog{})
	var settings []selection.Setting
	for i := range 200_000 {
		settings = append(settings, selection.Setting{Role: selection.Tool, Name: fmt.Sprint("tool", i/2)})
	}
	_, err := new(selection.Selection).Choose(index, settings, nil)
	if !strings.HasSuffix(fmt.Sprint(err), `"tool8", "tool9", and 99990 more`) {
		t.Errorf("got %.300v", err)
	}
}

func TestTheSearchForTheLeastScopesIsBounded(t *testing.T) {
	// Each tool takes either of two scopes, so there are 2^100 equally good answers.
	c := &catalog.Catalog{}
	for i := range 100 {
		either := []string{fmt.Sprint("a", i), fmt.Sprint("b", i)}
		c.Scopes = append(c.Scopes, catalog.Scope{Name: either[0]}, catalog.Scope{Name: either[1]})
		c.Tools = append(c.Tools, catalog.Tool{Item: catalog.Item{Name: fmt.Sprintf("tool%03d", i), Access: catalog.Read, Scopes: [][]string{either}}})
	}
	index, err := selection.Pack(c)
	var s selection.Selection
	if _, chooseErr := s.Choose(index, nil, nil); err != nil || chooseErr != nil {
		t.Fatal(err, chooseErr)
	}
	least := index.LeastScopes(s.Reachable())
	for _, tool := range c.Tools {
		if either := tool.Scopes[0]; slices.Contains(least, either[0]) == slices.Contains(least, either[1]) {
			t.Errorf("%s has both or neither of its scopes among %v", tool.Name, least)
		}
	}
}
