package convert

import (
	"slices"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
)

// Some clients refuse a $ref, so a schema is written out wherever it is used. But then it
// grows with the paths through the document: thirty schemas that refer to one another have
// millions. So a tool's schema takes the first of these forms that keeps within the limits:
//
//  1. Written out, with one schema of each cycle in $defs, if those are small.
//  2. If it has a cycle, and so a $ref anyway: with every schema that it uses twice in $defs.
//  3. Written out to some depth, below which it takes anything.

const (
	// A tool's arguments, and the members of a body, are described even past the limit on size, as far as the generator allows.
	leastDepth    = 2
	mostEverBytes = 200 << 10
	// Each Go type that leads to a cycle has its own copy of the $defs, so the first form allows them only this part of the limit.
	definitionsShare = 16
)

// leastShare leaves a tool room for a few levels, however many share a limit.
const leastShare = 4 << 10

// ShareAmongCycles makes those of some tools' schemas that have a cycle keep within one limit
// together. A cycle tends to reach most of a document, and MCP gives each tool its own
// $defs, so twice the schemas and twice the tools would otherwise give four times the output.
func (c *Converter) ShareAmongCycles(inputs []*schemas.Schema, bytes int) {
	c.cyclic = map[*schemas.Schema]bool{}
	for _, input := range inputs {
		reached, _ := input.Reached(newRenderer(c.options).maxSchemas())
		hasCycle := slices.ContainsFunc(reached, func(s *schemas.Schema) bool { return s.Recursive })
		if hasCycle && input.Removal() == nil { // with one, a cut would stop the import
			c.cyclic[input] = true
		}
	}
	c.share = max(bytes/max(len(c.cyclic), 1), leastShare)
}

// fit chooses the form of a tool's schema, and returns the greatest depth at which it keeps within the limits.
func (r *renderer) fit(root *schemas.Schema) int {
	if reached, uses := root.Reached(r.maxSchemas()); reached != nil {
		total, definitions := r.trial(nil).measure(root, reached)
		if r.isWithinLimits(total) && definitions <= r.MaxBytes/definitionsShare {
			r.total = total
			return whole
		}
		shared := map[*schemas.Schema]bool{}
		for _, s := range reached {
			shared[s] = uses[s] > 1 && (len(s.Inner()) > 0 || s.Enum != nil)
		}
		if total, _ = r.trial(shared).measure(root, reached); definitions > 0 && r.isWithinLimits(total) {
			r.shared, r.total = shared, total
			return whole
		}
	}
	trial, depth := r.trial(nil), 1
	for ; depth < r.MaxDepth; depth++ {
		limit := r.MaxBytes
		if depth < leastDepth {
			limit = mostEverBytes
		}
		if trial.schema(root, depth+1).bytes > limit {
			break
		}
	}
	r.total = trial.schema(root, depth).facts
	return depth
}

// maxSchemas is the most that can be written within the limit on size.
func (r *renderer) maxSchemas() int { return r.MaxBytes / len(`"a":{},`) }

func (r *renderer) isWithinLimits(total facts) bool {
	return total.bytes <= r.MaxBytes && total.height <= r.MaxDepth
}

// trial returns a renderer that reports nothing, since what it tries may not be kept.
func (r *renderer) trial(shared map[*schemas.Schema]bool) *renderer {
	trial := newRenderer(Options{Request: r.Request, Report: reportNothing})
	trial.shared, trial.closings = shared, r.closings
	return trial
}

// measure returns the facts of a whole schema with its $defs, and the bytes of those alone.
func (r *renderer) measure(root *schemas.Schema, reached []*schemas.Schema) (total facts, definitionBytes int) {
	var definitions facts
	for _, s := range reached {
		if r.isDefined(s) {
			definitions.include(r.definition(s).facts)
		}
	}
	total = r.schema(root, whole).facts
	total.bytes, total.height = total.bytes+definitions.bytes, max(total.height, definitions.height)
	return total, definitions.bytes
}

// isDefined reports whether a schema is in $defs, when there is no cut.
func (r *renderer) isDefined(s *schemas.Schema) bool { return s.Recursive || r.shared[s] }

// wouldCopyDefinitions reports whether a Go struct for a schema would have several fields that
// each keep the large $defs. The schema is then kept whole, so that they are there once.
func (r *renderer) wouldCopyDefinitions(s *schemas.Schema) bool {
	if r.shared == nil {
		return false
	}
	referring := slices.DeleteFunc(s.Inner(), func(use *schemas.Use) bool { return !r.use(use, whole).refers })
	return len(referring) > 1
}
