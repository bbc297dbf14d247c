package main

import (
	"fmt"

	"github.com/invgen/invgen/bench/internal/label"
	"github.com/invgen/invgen/bench/internal/workspace"
)

const (
	viaLoopback  = "/via=loopback"
	viaInProcess = "/via=inprocess"

	// level is the most that a ratio can be and still count as no change, since rounds differ.
	level = 1.2

	// These are among [label.Sizes].
	mediumBytes = 10_000
	largeBytes  = 1_000_000
)

// A goal is a bound on a figure.
type goal struct {
	bound  figure
	atMost bool
	format func(figure) string
}

func atLeast(ratio figure) goal { return goal{ratio, false, figure.asRatio} }
func atMost(ratio figure) goal  { return goal{ratio, true, figure.asRatio} }

// cells returns a figure, the goal and the verdict, or nothing if the figure was not measured.
func (g goal) cells(measured figure) []string {
	if measured == 0 {
		return nil
	}
	relation, met := "at least ", measured >= g.bound
	if g.atMost {
		relation, met = "at most ", measured <= g.bound
	}
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	return []string{g.format(measured), relation + g.format(g.bound), verdict}
}

func (r report) targets() *table {
	t := &table{
		title: "Targets",
		note: fmt.Sprintf("On %s invgen meets each peer on whichever protocol that peer is faster; on %s, the peers that speak it.",
			label.Previous, label.Current),
		header: []string{"Work", "Measured", "Target", "Result", "On " + label.Current},
	}
	r.addRequestTargets(t)
	r.addOtherToolTargets(t)
	r.addGrowthTargets(t)
	r.addToolchainTargets(t)
	return t
}

// judge adds a target that no protocol bears on.
func judge(t *table, name string, g goal, measured figure) {
	t.add(name, append(g.cells(measured), "")...)
}

func (r report) addRequestTargets(t *table) {
	add := func(name string, g goal, ratioOn func(protocol string) figure) {
		cells := g.cells(ratioOn(label.Previous))
		if cells == nil {
			return
		}
		var onCurrent string
		if current := g.cells(ratioOn(label.Current)); current != nil {
			onCurrent = current[0] + ", " + current[2]
		}
		t.add(name, append(cells, onCurrent)...)
	}
	beat := func(name string, times figure, w work, impl string) {
		add(name+": speed over the fastest peer's", atLeast(times), func(protocol string) figure { return r.speedup(w, protocol, impl) })
	}
	list, call := r.main("List", viaLoopback), r.main("Call", viaInProcess)
	burst, start := r.main("StdioBurst", ""), r.main("StdioStart", "")

	add("`tools/list`, loopback: time over the floor's", atMost(level), func(protocol string) figure {
		return r.time(list, protocol, label.Invgen).over(r.time(list, protocol, label.Floor))
	})
	beat("`tools/call`, in process", 3, call, label.Invgen)
	beat("The same, with login, recorded spans and limits", 1, call, label.Production)
	beat("The same, with those, but no timeout", 1, call, label.NoTimeout)
	add("The same, by `RegisterAll`: speed over the plain SDK's", atLeast(1), func(protocol string) figure {
		return r.best(call, protocol, label.SDK).over(r.time(call, protocol, label.Registered))
	})
	for _, size := range []int{mediumBytes, largeBytes} {
		beat("A structured result of "+inBytes(size), 2.5, r.main("Results", sized(size)), label.Invgen)
	}
	beat("stdio, bursts of 32 calls", 5, burst, label.Invgen)
	beat("The same, by `serve`", 5, burst, label.Serve)
	beat("stdio, start to first list", 2, start, label.Invgen)
	beat("The same, by `serve`", 2, start, label.Serve)
	for _, d := range documentReads {
		beat(d.name, 2, r.main("Documents", d.variant), label.Invgen)
	}
}

// addOtherToolTargets adds the targets of extra and imported tools.
func (r report) addOtherToolTargets(t *table) {
	extra, generated := r.main("Extra", "/op=check"+sized(mediumBytes)), r.main("Arguments", "/payload=rows"+sized(mediumBytes))
	judge(t, "An extra tool's call of "+inBytes(mediumBytes)+", less its handler: time over a generated one's",
		atMost(2), r.ours(extra).over(r.ours(generated)))
	judge(t, "An imported call with a body of "+inBytes(largeBytes)+": time over the bare request's",
		atMost(8), r.timeOver(work("Imported"+sized(largeBytes)), label.Floor))
}

func (r report) addGrowthTargets(t *table) {
	if len(r.sizes) < 2 {
		return
	}
	smallest, nextLargest, largest := r.sizes[0], r.sizes[len(r.sizes)-2], r.sizes[len(r.sizes)-1]
	templates := func(size int) int { return len(r.listings[size].Templates) }
	read := func(size int) figure { return r.ours(workOn(size, "Documents", readTemplate)) }
	judge(t, fmt.Sprintf("Reading by a template: time among %d over time among %d", templates(largest), templates(smallest)),
		atMost(level), read(largest).over(read(smallest)))

	perByte := func(size int) figure {
		start := workOn(size, "StdioStart", "")
		return r.ours(start).over(r.value(start, label.Previous, label.Invgen, label.ListBytes))
	}
	judge(t, fmt.Sprintf("stdio, start to first list: time for each byte at %s tools over that at %s", r.toolCount(largest), r.toolCount(nextLargest)),
		atMost(level), perByte(largest).over(perByte(nextLargest)))
}

func (r report) addToolchainTargets(t *table) {
	generate, compile := workOn(workspace.Large, "Generate", ""), workOn(workspace.Large, "Compile", "")
	judge(t, "Generating "+withCommas(workspace.Large)+" tools: time over `stringer`'s", atMost(6), r.timeOver(generate, label.Stringer))
	judge(t, "Compiling that output: time over the definitions'", atMost(6), r.timeOver(compile, label.Definitions))
	judge(t, "Compiling that output: peak memory", goal{350 << 20, true, figure.asBytes}, r.value(compile, "", label.Invgen, label.PeakBytes))
	judge(t, "Selecting a view: time over that of "+r.baseline, atMost(level), r.timeOver(r.main("Select", ""), label.Baseline))
}

// timeOver returns invgen's time as a multiple of another's, for a work that has no protocol.
func (r report) timeOver(w work, other string) figure {
	return r.time(w, "", label.Invgen).over(r.time(w, "", other))
}
