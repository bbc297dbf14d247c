package main

import (
	"bytes"
	"regexp"
	"slices"

	"golang.org/x/perf/benchfmt"
)

// A series is one unit of one benchmark.
type series struct{ benchmark, unit string }

// samples holds each series' value in each round.
type samples map[series][]float64

const secondsUnit = "sec/op"

// procsSuffix is what the testing package adds to a name.
var procsSuffix = regexp.MustCompile(`-\d+$`)

// parseSamples also returns the processor's name.
func parseSamples(output []byte) (measured samples, cpu string, err error) {
	measured = samples{}
	reader := benchfmt.NewReader(bytes.NewReader(output), "results")
	for reader.Scan() {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		cpu = result.GetConfig("cpu")
		name := procsSuffix.ReplaceAllString(result.Name.String(), "")
		for _, value := range result.Values {
			key := series{name, value.Unit}
			measured[key] = append(measured[key], value.Value)
		}
	}
	return measured, cpu, reader.Err()
}

// A figure is a median or a ratio. It is zero if the run lacks what it needs.
type figure float64

func (s samples) median(benchmark, unit string) figure { return median(s[series{benchmark, unit}]) }

func median(values []float64) figure {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return figure(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2
}

// spread returns how far a benchmark's slowest round is above its fastest, as a fraction, for the median benchmark.
func (s samples) spread() figure {
	var spreads []float64
	for key, values := range s {
		if key.unit == secondsUnit && len(values) > 1 {
			spreads = append(spreads, slices.Max(values)/slices.Min(values)-1)
		}
	}
	return median(spreads)
}

func (f figure) over(divisor figure) figure {
	if divisor == 0 {
		return 0
	}
	return f / divisor
}

// least returns the smallest of the figures that were measured.
func least(figures ...figure) figure {
	measured := slices.DeleteFunc(figures, func(f figure) bool { return f == 0 })
	if len(measured) == 0 {
		return 0
	}
	return slices.Min(measured)
}
