package main

import (
	"fmt"
	"slices"

	"github.com/invgen/invgen/bench/internal/label"
)

const readTemplate = "/op=read-template"

type documentRequest struct{ name, variant string }

var (
	documentReads = []documentRequest{
		{"`prompts/get`", "/op=get-prompt"}, {"`resources/read`", "/op=read-resource"}, {"`resources/read` by a template", readTemplate},
	}
	documentLists = []documentRequest{
		{"`prompts/list`", "/op=list-prompts"}, {"`resources/list`", "/op=list-resources"}, {"`resources/templates/list`", "/op=list-templates"},
	}
)

// sideBySide returns an empty table for [report.addSideBySide].
func sideBySide(title, subject string) *table {
	return &table{title: title, header: slices.Concat([]string{subject, label.Invgen}, label.Peers, []string{"Floor", "Against the fastest peer"})}
}

// addSideBySide adds a row with one of our times, and the peers' for a work that it compares with.
func (r report) addSideBySide(t *table, name string, ours figure, w work, protocol string) {
	if ours == 0 {
		return
	}
	cells := []string{ours.asTime()}
	for _, peer := range label.Peers {
		cells = append(cells, r.best(w, protocol, peer).asTime())
	}
	t.add(name, append(cells, r.time(w, protocol, label.Floor).asTime(), r.best(w, protocol, label.Peers...).over(ours).asRatio())...)
}

func (r report) requests() *table {
	t := sideBySide("Requests", "Request")
	add := func(name string, w work) { r.addSideBySide(t, name, r.ours(w), w, label.Previous) }
	addAs := func(name, impl string, w work) {
		r.addSideBySide(t, "The same, "+name, r.time(w, label.Previous, impl), w, label.Previous)
	}
	addSetups := func(w work) {
		addAs("with `oidcauth`, `otelmcp` and limits", label.Production, w)
		addAs("with those, but no timeout", label.NoTimeout, w)
		addAs("by `serve`, with its default limits", label.Serve, w)
		addAs("with a handler that takes the SDK's request", label.WithRequest, w)
		addAs("by `RegisterAll`, behind the SDK's handler", label.Registered, w)
	}
	addCurrent := func(name string, w work) {
		r.addSideBySide(t, name+", "+label.Current, r.time(w, label.Current, label.Invgen), w, label.Current)
	}
	list, call := r.main("List", viaLoopback), r.main("Call", viaInProcess)

	add("`tools/list`, loopback", list)
	addSetups(list)
	r.addSideBySide(t, "`tools/list`, loopback, 1,000 views in rotation", r.ours(r.main("ListViews", viaLoopback)), list, label.Previous)
	addCurrent("`tools/list`, loopback", list)
	add("`tools/call`, in process", call)
	addSetups(call)
	addCurrent("`tools/call`, in process", call)
	add("`tools/call`, in process, structured result", r.main("CallStructured", viaInProcess))
	add("`tools/call`, loopback", r.main("Call", viaLoopback))
	for _, d := range slices.Concat(documentReads, documentLists) {
		add(d.name+", in process", r.main("Documents", d.variant))
	}
	add("stdio, one call at a time", r.main("StdioCall", ""))
	addSetups(r.main("StdioCall", ""))
	add("stdio, a call in bursts of 32", r.main("StdioBurst", ""))
	addSetups(r.main("StdioBurst", ""))

	if validating := r.best(call, label.Previous, label.MCPGoValidating); validating != 0 {
		t.note = fmt.Sprintf("The peers validate nothing here. With validation on, mcp-go's call in process takes %s.", validating.asTime())
	}
	return t
}

func (r report) arguments() *table {
	t := sideBySide("Large arguments and results", "`tools/call`, in process")
	for _, p := range []struct{ name, field string }{{"Objects in an array", "rows"}, {"Numbers", "numbers"}, {"Text", "text"}} {
		for _, size := range label.Sizes {
			w := r.main("Arguments", fmt.Sprintf("/payload=%s/bytes=%d", p.field, size))
			r.addSideBySide(t, p.name+", "+inBytes(size), r.ours(w), w, label.Previous)
		}
	}
	for _, size := range label.Sizes {
		w := r.main("Results", sized(size))
		r.addSideBySide(t, "A structured result, "+inBytes(size), r.ours(w), w, label.Previous)
	}
	return t
}

// sized returns the part of a benchmark's name that gives its size.
func sized(bytes int) string { return fmt.Sprintf("/bytes=%d", bytes) }

func inBytes(size int) string {
	switch {
	case size >= 1e6:
		return fmt.Sprintf("%d MB", size/1e6)
	case size >= 1e3:
		return fmt.Sprintf("%d KB", size/1e3)
	}
	return fmt.Sprintf("%d B", size)
}

func (r report) startBySize() *table {
	t := sideBySide("From a stdio server's start to its first list", "Catalog")
	for _, size := range r.sizes {
		w := workOn(size, "StdioStart", "")
		sent := r.value(w, label.Previous, label.Invgen, label.ListBytes)
		r.addSideBySide(t, r.toolCount(size)+" tools, "+sent.asBytes(), r.ours(w), w, label.Previous)
		r.addSideBySide(t, "The same, by `serve`", r.time(w, label.Previous, label.Serve), w, label.Previous)
	}
	if idle := r.time(r.main("StdioStart", ""), label.Previous, label.SDKFloor); idle != 0 {
		t.note = fmt.Sprintf("At %s tools, the floor takes %s if it imports the SDK, which is %s the fastest peer's speed.",
			r.toolCount(r.mainSize()), idle.asTime(), r.speedup(r.main("StdioStart", ""), label.Previous, label.SDKFloor).asRatio())
	}
	return t
}

// A grid is a table with a column for each size.
type grid struct {
	*table
	sizes []int
}

func newGrid(title, subject string, sizes []int, heading func(size int) string) grid {
	g := grid{&table{title: title}, sizes}
	g.header = append([]string{subject}, g.cells(heading)...)
	return g
}

func (g grid) cells(cell func(size int) string) []string {
	cells := make([]string, len(g.sizes))
	for i, size := range g.sizes {
		cells[i] = cell(size)
	}
	return cells
}

func (g grid) row(name string, format func(figure) string, at func(size int) figure) {
	g.add(name, g.cells(func(size int) string { return format(at(size)) })...)
}

func (r report) documentsBySize() *table {
	g := newGrid("By number of prompts, resources and templates", "Of each", r.sizes, func(size int) string {
		return withCommas(len(r.listings[size].Templates))
	})
	for _, d := range documentReads {
		at := func(size int) work { return workOn(size, "Documents", d.variant) }
		g.row(d.name, figure.asTime, func(size int) figure { return r.ours(at(size)) })
		g.row("The same, against the fastest peer", figure.asRatio, func(size int) figure {
			return r.speedup(at(size), label.Previous, label.Invgen)
		})
	}
	return g.table
}

func (r report) servingBySize() *table {
	g := newGrid("By size of catalog", "Tools", r.sizes, r.toolCount)
	g.note = "Requests are in process."
	ours := func(name, benchmark, variant string) {
		g.row(name, figure.asTime, func(size int) figure { return r.ours(workOn(size, benchmark, variant)) })
	}
	g.row("`Build` and `AvailableTools`", figure.asTime, func(size int) figure { return r.time(workOn(size, "Select", ""), "", label.Invgen) })
	ours("`Build` and `mcphttp.NewHandler`", "NewHandler", "")
	ours("`tools/list`", "List", viaInProcess)
	ours("`tools/call`", "Call", viaInProcess)
	ours("`tools/list` in search mode", "Search", "/op=list")
	ours("`search_tools`", "Search", "/op=search")
	g.row("The same, over the full list's time", figure.asRatio, func(size int) figure {
		return r.ours(workOn(size, "Search", "/op=search")).over(r.ours(workOn(size, "List", viaInProcess)))
	})
	ours("`Build`, `NewHandler` and the first search", "Search", "/op=first-search")
	ours("A call through `call_read_tool`", "Search", "/op=call")
	ours("`Build` with as many extra tools again", "Extra", "/op=build")
	ours("A call of one of those", "Extra", "/op=call")
	ours("`Build` with a parameter on every tool", "Parameter", "/op=build")
	ours("A call with that parameter", "Parameter", "/op=call")
	ours("`Build`, `Live.Replace` and the next list", "Replace", "")
	return g.table
}

func (r report) featuresByBytes() *table {
	g := newGrid("By size of call", "Objects in an array", label.Sizes, inBytes)
	ours := func(name, benchmark, variant string) {
		g.row(name, figure.asTime, func(size int) figure { return r.ours(r.main(benchmark, variant+sized(size))) })
	}
	imported := func(name, impl string) {
		g.row(name, figure.asTime, func(size int) figure { return r.time(work("Imported"+sized(size)), "", impl) })
	}
	ours("A generated tool", "Arguments", "/payload=rows")
	ours("The same, with a parameter", "Parameter", "/op=call")
	ours("An extra tool, whose handler uses `encoding/json`", "Extra", "/op=call")
	ours("The same, whose handler reads nothing", "Extra", "/op=check")
	imported("An imported API's tool, with a loopback stand-in that sends the body back", label.Invgen)
	imported("That request alone, from an `http.Client`", label.Floor)
	return g.table
}

func (r report) byTransport() *table {
	t := &table{title: "Trimming, confinement and search", header: []string{"Call", "`mcphttp`", "`serve` on stdio", "`RegisterAll`"}}
	t.note = "`mcphttp` and `RegisterAll` are in process. Times on stdio include the pipe."
	add := func(name, benchmark, variant string) {
		var cells []string
		for _, impl := range label.Transports {
			cells = append(cells, r.time(r.main(benchmark, variant), label.Previous, impl).asTime())
		}
		t.add(name, cells...)
	}
	for _, size := range label.Sizes {
		add("A structured result of "+inBytes(size), "Trimmed", "/by=nothing"+sized(size))
		add("The same, with `result_fields`", "Trimmed", "/by=fields"+sized(size))
		add("The same, under a budget of 16,000 bytes", "Trimmed", "/by=budget"+sized(size))
	}
	for _, size := range label.Sizes {
		add("Arguments of "+inBytes(size), "Confined", "/to=nothing"+sized(size))
		add("The same, confined", "Confined", "/to=projects"+sized(size))
	}
	for _, limit := range label.SearchLimits {
		add(fmt.Sprintf("`search_tools`, for %d tools", limit), "Found", fmt.Sprintf("/limit=%d", limit))
	}
	return t
}

func (r report) toolchainBySize() *table {
	g := newGrid("Generating and compiling", "Tools", r.sizes, r.toolCount)
	g.note = "Compiling above 1,200 tools, and the other commands above 120, are timed in one round."
	add := func(name, benchmark, other, otherName string) {
		at := func(size int) work { return workOn(size, benchmark, "") }
		g.row(name, figure.asTime, func(size int) figure { return r.time(at(size), "", label.Invgen) })
		g.row("The same, over "+otherName, figure.asRatio, func(size int) figure { return r.timeOver(at(size), other) })
		g.row("The same, peak memory", figure.asBytes, func(size int) figure { return r.value(at(size), "", label.Invgen, label.PeakBytes) })
	}
	add("`invgen generate`", "Generate", label.Stringer, "`stringer`'s time")
	add("Compiling the output", "Compile", label.Definitions, "the definitions' time")
	for _, name := range []string{"check", "diff", "list", "explain"} {
		g.row("`invgen "+name+"`", figure.asTime, func(size int) figure {
			return r.time(workOn(size, "Command", "/command="+name), "", label.Invgen)
		})
	}
	return g.table
}

func (r report) importing() *table {
	t := &table{title: "Importing a large OpenAPI document", header: []string{"Work", "Processor time, in one round"}}
	t.add("`invgen import`", r.samples.median("Import", "import-cpu-sec/op").asTime())
	t.add("Compiling the output", r.samples.median("Import", "compile-cpu-sec/op").asTime())
	return t
}
