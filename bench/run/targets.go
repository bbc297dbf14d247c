package main

import (
	"fmt"
	"slices"
)

// A target is a figure, or the ratio of two, with what the project aims for.
type target struct {
	work, meaning string
	of, over      figure
	goal          string
}

var protocols = []string{"2026-07-28", "2025-11-25"}

func targets() []target {
	return slices.Concat(
		perProtocol(listTargets), perProtocol(callTargets), flatCallTargets(), selectTargets(),
		decodeTargets(), perProtocol(stdioTargets), toolchainTargets(),
	)
}

func perProtocol(targetsOn func(protocol string) []target) []target {
	var all []target
	for _, protocol := range protocols {
		for _, t := range targetsOn(protocol) {
			t.work += ", " + protocol
			all = append(all, t)
		}
	}
	return all
}

// seconds returns the time of the benchmark with a formatted name.
func seconds(format string, args ...any) figure {
	return figure{fmt.Sprintf(format, args...), "sec/op"}
}

func (f figure) in(unit string) figure { return figure{f.benchmark, unit} }

func overHTTP(benchmark string, tools int, via, protocol, impl string) figure {
	return seconds("%s/tools=%d/via=%s/protocol=%s/impl=%s", benchmark, tools, via, protocol, impl)
}

func listTargets(protocol string) []target {
	list := func(benchmark, impl string) figure { return overHTTP(benchmark, 120, "loopback", protocol, impl) }
	return []target{
		{"list, loopback", "mcp-go / invgen", list("List", "mcp-go"), list("List", "invgen"), "10 or more"},
		{"list, loopback, 1,000 views", "mcp-go / invgen", list("List", "mcp-go"), list("ListViews", "invgen"), "10 or more"},
	}
}

func callTargets(protocol string) []target {
	call := func(via, impl string) figure { return overHTTP("Call", 120, via, protocol, impl) }
	return []target{
		{"call, in process", "mcp-go / invgen", call("inprocess", "mcp-go"), call("inprocess", "invgen"), "3 or more"},
		{"call, loopback", "invgen / floor", call("loopback", "invgen"), call("loopback", "floor"), "1.25 or less"},
	}
}

func inProcessCall(tools int, impl string) figure {
	return overHTTP("Call", tools, "inprocess", protocols[0], impl)
}

func flatCallTargets() []target {
	return []target{
		{"call, in process", "5,000 tools / 10 tools", inProcessCall(5000, "invgen"), inProcessCall(10, "invgen"), "about 1"},
	}
}

func selectTargets() []target {
	const work = "Build and AvailableTools"
	selection := seconds("Select/tools=120/impl=invgen")
	return []target{
		{work, "mcp-go's call / invgen", inProcessCall(120, "mcp-go"), selection, "30 or more"},
		{work, "allocations", selection.in("allocs/op"), figure{}, "4 or fewer"},
	}
}

func decodeTargets() []target {
	var all []target
	for _, payload := range []string{"rows", "numbers", "text"} {
		decode := func(size int, impl string) figure {
			return seconds("Decode/tools=120/payload=%s/bytes=%d/impl=%s", payload, size, impl)
		}
		for _, size := range []int{100, 10_000, 1_000_000} {
			work := fmt.Sprintf("decode %s, %d B", payload, size)
			all = append(all, target{work, "sdk / invgen", decode(size, "sdk"), decode(size, "invgen"), "5 or more"})
		}
		all = append(all, target{"decode " + payload, "1 MB / 10 KB", decode(1_000_000, "invgen"), decode(10_000, "invgen"), "about 100"})
	}
	return all
}

func stdioTargets(protocol string) []target {
	stdio := func(benchmark, impl string) figure {
		return seconds("%s/tools=120/protocol=%s/impl=%s", benchmark, protocol, impl)
	}
	return []target{
		{"stdio, start to first list", "sdk / invgen", stdio("StdioStart", "sdk"), stdio("StdioStart", "invgen"), "1 or more; aim for 2"},
		{"stdio, call", "sdk / invgen", stdio("StdioCall", "sdk"), stdio("StdioCall", "invgen"), "1 or more"},
	}
}

func toolchainTargets() []target {
	all := []target{
		{"Generate", "invgen / stringer", seconds("Generate/tools=120/impl=invgen"), seconds("Generate/tools=120/impl=stringer"), "3 or less"},
	}
	for _, benchmark := range []string{"Generate", "Compile"} {
		for _, step := range [][2]int{{120, 1200}, {1200, 5000}} {
			small, large := seconds("%s/tools=%d/impl=invgen", benchmark, step[0]), seconds("%s/tools=%d/impl=invgen", benchmark, step[1])
			meaning := fmt.Sprintf("%d tools / %d tools", step[1], step[0])
			goal := fmt.Sprintf("%.3g or less", float64(step[1])/float64(step[0]))
			all = append(all,
				target{benchmark + ", time", meaning, large, small, goal},
				target{benchmark + ", peak memory", meaning, large.in("peak-B"), small.in("peak-B"), goal},
			)
		}
	}
	return all
}
