// Package synth writes catalogs of any size that are shaped like a real one.
// The same size always gives the same source.
package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type catalog struct {
	Size     int
	Families []string
	Features []string
	Toolsets []toolset
}

// A toolset has its tools, and one prompt, one resource and one template.
type toolset struct {
	Name   string
	Family string
	Tools  []tool
}

type tool struct {
	Name        string
	Description string
	Access      string
	Scope       string
	Feature     string
	Alias       string
	Fields      []string
	Structured  bool
}

// probes are the tools that the benchmarks call. Every catalog has the same
// ones, so that a call differs between sizes by the catalog alone. Their
// source is in a template.
var probes = []tool{
	{Name: "search_records", Access: "read", Description: "Finds the records of a project that contain some words."},
	{Name: "summarize_records", Access: "read", Description: "Reports on the records that a search would find.", Structured: true},
	{Name: "import_records", Access: "write", Description: "Stores many records, numbers or one long text at once."},
	{Name: "export_records", Access: "read", Description: "Gives the first records of a project.", Structured: true},
}

// probeToolset holds the probes, and the prompt, resource and template that are timed.
var probeToolset = toolset{Name: "records", Family: "records"}

const minToolset, maxToolset = 6, 25

// minSize and maxSize bound the number of tools in a catalog, by the probes and by the supply of names.
const minSize, maxSize = 5, 6000

func newCatalog(size int) (*catalog, error) {
	if size < minSize || size > maxSize {
		return nil, fmt.Errorf("a catalog has %d to %d tools, not %d", minSize, maxSize, size)
	}
	random := rand.New(rand.NewPCG(1, 2))
	c := &catalog{Size: size, Families: families, Features: features}
	for left := size - len(probes); left > 0; {
		count := min(left, minToolset+random.IntN(maxToolset-minToolset+1))
		c.Toolsets = append(c.Toolsets, newToolset(random, len(c.Toolsets), count))
		left -= count
	}
	return c, nil
}

func newToolset(random *rand.Rand, index, count int) toolset {
	set := toolset{
		Name:   regions[index/len(trades)] + "_" + trades[index%len(trades)],
		Family: families[index%len(families)],
	}
	subjects := draw(random, nouns, count/len(verbs)+1)
	for i := range count {
		set.Tools = append(set.Tools, set.newTool(random, verbs[i%len(verbs)], subjects[i/len(verbs)]))
	}
	return set
}

var scopeLevels = map[string]string{"read": "read", "write": "write", "destructive": "admin"}

func (s *toolset) newTool(random *rand.Rand, v verb, noun string) tool {
	t := tool{
		Name:        v.name + "_" + s.Name + "_" + noun,
		Description: fmt.Sprintf(v.opening, noun) + " " + strings.Join(draw(random, remarks, 1+random.IntN(3)), " "),
		Access:      v.access,
		Scope:       scopeLevels[v.access] + ":" + s.Family,
		Fields:      []string{projectArgument.field(noun, "")},
	}
	for _, a := range draw(random, requiredArguments, 1+random.IntN(2)) {
		t.Fields = append(t.Fields, a.field(noun, ""))
	}
	for _, a := range draw(random, optionalArguments, 1+random.IntN(6)) {
		t.Fields = append(t.Fields, a.field(noun, ",omitempty"))
	}
	if random.IntN(20) == 0 {
		t.Feature = features[random.IntN(len(features))]
	}
	if random.IntN(12) == 0 {
		t.Alias = "old_" + t.Name
	}
	return t
}

type argument struct{ name, goType, constraints, description string }

// field returns a struct field. Its description is in a jsonschema tag, the
// one place where both invgen and the SDK's inference look.
func (a argument) field(noun, jsonOptions string) string {
	tag := fmt.Sprintf("json:%q jsonschema:%q %s", a.name+jsonOptions, fmt.Sprintf(a.description, noun), a.constraints)
	return fmt.Sprintf("%s %s `%s`", goName(a.name), a.goType, strings.TrimSpace(tag))
}

// draw returns n different elements.
func draw[T any](random *rand.Rand, from []T, n int) []T {
	drawn := make([]T, n)
	for i, j := range random.Perm(len(from))[:n] {
		drawn[i] = from[j]
	}
	return drawn
}

func goName(wireName string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(wireName, "_") {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}
