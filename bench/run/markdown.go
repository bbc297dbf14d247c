package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A table leaves out each row that has no figure, and is left out itself if it has no row.
type table struct {
	title  string
	note   string
	header []string
	rows   [][]string
}

func (t *table) add(name string, cells ...string) {
	if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
		t.rows = append(t.rows, append([]string{name}, cells...))
	}
}

func (t *table) String() string {
	if len(t.rows) == 0 {
		return ""
	}
	var text strings.Builder
	line := func(cells []string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	fmt.Fprintf(&text, "\n## %s\n\n", t.title)
	if t.note != "" {
		fmt.Fprintf(&text, "%s\n\n", t.note)
	}
	line(t.header)
	fmt.Fprintf(&text, "|---|%s\n", strings.Repeat("--:|", len(t.header)-1))
	for _, row := range t.rows {
		line(row)
	}
	return text.String()
}

// in writes a figure in a unit, to two or three digits. One that was not measured is empty.
func (f figure) in(unit figure, symbol string) string {
	value := float64(f / unit)
	switch {
	case f == 0:
		return ""
	case value < 0.995:
		return fmt.Sprintf("%.2g%s", value, symbol)
	case value < 9.95:
		return fmt.Sprintf("%.1f%s", value, symbol)
	}
	return withCommas(int(value+0.5)) + symbol
}

// asTime chooses the unit after rounding.
func (f figure) asTime() string {
	switch {
	case f < 999.5e-6:
		return f.in(1e-6, " µs")
	case f < 999.5e-3:
		return f.in(1e-3, " ms")
	}
	return f.in(1, " s")
}

func (f figure) asBytes() string {
	if f < 1<<20 {
		return f.in(1<<10, " KiB")
	}
	return f.in(1<<20, " MiB")
}

// asRatio has two decimals below 4, where the targets are close.
func (f figure) asRatio() string {
	if f >= 0.1 && f < 4 {
		return fmt.Sprintf("%.2f×", f)
	}
	return f.in(1, "×")
}

func withCommas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
