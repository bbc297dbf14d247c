package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/cmd/invgen/internal/generateline"
	"github.com/invgen/invgen/gen"
)

// A generation is what one //go:generate line has invgen generate.
type generation struct {
	generateline.Line
	outputFlags
}

// locate sets the packages. If there are none, it takes them, and each flag
// that was not given, from the module's //go:generate line.
func (s *sourceFlags) locate(packages []string) error {
	if s.Packages = packages; len(packages) > 0 {
		return s.rejectStrayWords()
	}
	here, err := s.Resolve()
	if err != nil {
		return err
	}
	found, err := s.generation(here)
	if found == nil {
		return err
	}
	if s.Out != "" {
		found.Out = here.OutDir
	}
	found.Tags = cmp.Or(s.Tags, found.Tags)
	if found.Packages == nil && !hasUsualSource(here.Root) {
		found.Packages = []string{"./..."}
	}
	if found.template != "" {
		s.lineTemplate = joinUnlessAbs(found.Dir, found.template)
	}
	s.Config = found.Config
	return nil
}

// rejectStrayWords keeps a flag's misplaced value, as in "--tools a, b", from being taken for a package.
func (s *sourceFlags) rejectStrayWords() error {
	for _, word := range s.Packages {
		if looksLikePackages(word) {
			continue
		}
		if layout, err := s.Resolve(); err == nil && strings.HasPrefix(layout.OutPath+"/", word+"/") {
			continue // the module's own path
		}
		return fmt.Errorf("stray argument %q; quote a list or a query that has spaces, put a switch's value after =, or write ./%[1]s for a folder", word)
	}
	return nil
}

func looksLikePackages(word string) bool { return strings.ContainsAny(word, `./\`) }

func hasUsualSource(root string) bool {
	_, err := os.Stat(filepath.Join(root, gen.DefaultSource))
	return err == nil
}

// generation returns the line that a command is about, or nil: the nearest at
// or above the current folder, or else the only one where the definitions may be.
func (s *sourceFlags) generation(here gen.Layout) (*generation, error) {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return nil, err
	}
	found := s.generations(generateline.In(dir), here)
	if i := slices.IndexFunc(found, (*generation).isRunning); i >= 0 {
		return found[i], nil
	}
	for len(found) == 0 && dir != here.Root {
		dir = filepath.Dir(dir)
		found = s.generations(generateline.In(dir), here)
	}
	usual := hasUsualSource(here.Root)
	inModule := sync.OnceValue(func() []*generation { return s.generations(generateline.Under(here.Root), here) })
	switch {
	case len(found) > 0:
	case usual:
		found = s.generations(generateline.In(filepath.Join(here.Root, gen.DefaultSource)), here)
	default:
		found = inModule()
	}
	// The line that writes to --out is followed, so that the definitions at hand do not replace another catalog.
	if s.Out != "" && !slices.ContainsFunc(found, writesTo(here)) && slices.ContainsFunc(inModule(), writesTo(here)) {
		found = inModule()
	}

	switch own := slices.IndexFunc(found, writesTo(here)); {
	case len(found) == 1:
		return found[0], nil
	case usual && own >= 0:
		return found[own], nil
	case len(found) == 0 || usual:
		return nil, nil
	}
	var places []string
	for _, g := range found {
		name, _ := filepath.Rel(here.Root, g.File) // it was found under the root
		places = append(places, filepath.ToSlash(name)+":"+strconv.Itoa(g.Number))
	}
	return nil, fmt.Errorf("several lines generate a catalog: %s; run invgen in the folder of one, or choose it with --out", strings.Join(places, ", "))
}

// generations keeps the lines that generate, and of several those that write where --out says.
func (s *sourceFlags) generations(lines []generateline.Line, here gen.Layout) []*generation {
	var all, chosen []*generation
	for _, line := range lines {
		g, ok := parseGeneration(line)
		if !ok {
			continue
		}
		all = append(all, g)
		if writesTo(here)(g) {
			chosen = append(chosen, g)
		}
	}
	if s.Out != "" && chosen != nil {
		return chosen
	}
	return all
}

// writesTo returns the test of whether a line has the output folder of a layout.
func writesTo(here gen.Layout) func(*generation) bool {
	return func(g *generation) bool {
		layout, err := g.Resolve()
		return err == nil && layout.OutDir == here.OutDir
	}
}

// parseGeneration reads a line's arguments as generate would. It fails for a line that runs another command.
func parseGeneration(line generateline.Line) (*generation, bool) {
	g := &generation{Line: line}
	var cmd cobra.Command
	g.bind(&cmd)
	cmd.Flags().SetOutput(io.Discard)
	if err := cmd.Flags().Parse(line.Args); err != nil {
		return nil, false
	}
	g.Dir = filepath.Dir(line.File)
	switch words := cmd.Flags().Args(); {
	case len(words) == 0:
	case words[0] == "generate":
		g.Packages = append(g.Packages, words[1:]...)
	case looksLikePackages(words[0]):
		g.Packages = words
	default:
		return nil, false
	}
	return g, true
}

// isRunning reports whether go generate started this process for the line.
func (g *generation) isRunning() bool {
	return filepath.Base(g.File) == os.Getenv("GOFILE") && strconv.Itoa(g.Number) == os.Getenv("GOLINE")
}
