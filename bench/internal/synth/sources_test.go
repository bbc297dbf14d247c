package synth

import (
	"bytes"
	"maps"
	"testing"
)

func TestDefinitionsAreDeterministic(t *testing.T) {
	first, err := Definitions(120)
	if err != nil {
		t.Fatal(err)
	}
	second, err := Definitions(120)
	if err != nil {
		t.Fatal(err)
	}
	if !maps.EqualFunc(first, second, bytes.Equal) {
		t.Error("two runs gave different sources")
	}
}

func TestCatalogHasItsSizeInDistinctNames(t *testing.T) {
	for _, size := range []int{minSize, 120, maxSize} {
		c, err := newCatalog(size)
		if err != nil {
			t.Fatal(err)
		}
		names := map[string]bool{}
		for _, set := range append(c.Toolsets, toolset{Tools: probes}) {
			for _, tool := range set.Tools {
				names[tool.Name] = true
			}
		}
		if len(names) != size {
			t.Errorf("a catalog of %d tools has %d names", size, len(names))
		}
	}
}
