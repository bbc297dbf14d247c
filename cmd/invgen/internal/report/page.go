package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	pageWidth = 80
	// A bar takes the room that its table leaves, within these bounds.
	minBar, maxBar = 8, 30
	gutter         = "  "
)

// A page is text for a terminal.
type page struct{ strings.Builder }

// gap ends a paragraph.
func (p *page) gap() {
	if p.Len() > 0 && !strings.HasSuffix(p.String(), "\n\n") {
		p.WriteByte('\n')
	}
}

func (p *page) sentence(format string, args ...any) { p.wrap("", gutter, fmt.Sprintf(format, args...)) }

// hanging writes text after a label, and lines up the rest of it under its start.
func (p *page) hanging(label, text string) { p.wrap(label, strings.Repeat(" ", width(label)), text) }

func (p *page) wrap(first, indent, text string) {
	line, space := first, ""
	for word := range strings.FieldsSeq(text) {
		if space != "" && width(line+space+word) > pageWidth {
			p.WriteString(line + "\n")
			line, space = indent, ""
		}
		line, space = line+space+word, " "
	}
	p.WriteString(line + "\n")
}

// A table is rows under a header. Unlike text/tabwriter, it can align its
// numbers to the right and its names to the left.
type table struct {
	header  []string
	numbers int // how many of the last columns hold numbers
	rows    [][]string
	weights []int // if not nil, the length of each row's bar
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) addWeighted(weight int, cells ...string) {
	t.add(cells...)
	t.weights = append(t.weights, weight)
}

// table writes a table as a paragraph, or nothing if it has no rows.
func (p *page) table(t table) {
	if len(t.rows) == 0 {
		return
	}
	widths := make([]int, len(t.header))
	for _, row := range append([][]string{t.header}, t.rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	align := func(row []string) string {
		var line strings.Builder
		for i, cell := range row {
			format := "%-*s"
			if i >= len(row)-t.numbers {
				format = "%*s"
			}
			fmt.Fprintf(&line, format+gutter, widths[i], cell)
		}
		return line.String()
	}
	header := align(t.header)
	room := min(max(pageWidth-width(header), minBar), maxBar)
	heaviest := slices.Max(append([]int{1}, t.weights...))

	p.WriteString(strings.TrimRight(header, " ") + "\n")
	for i, row := range t.rows {
		line := align(row)
		if t.weights != nil {
			line += bar(t.weights[i], heaviest, room)
		}
		p.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	p.gap()
}

// bar draws weight/heaviest of room, to half a character. Every console font has these two blocks.
func bar(weight, heaviest, room int) string {
	halves := max(1, 2*room*weight/heaviest)
	return strings.Repeat("█", halves/2) + strings.Repeat("▌", halves%2)
}

func width(text string) int { return utf8.RuneCountInString(text) }

// Count returns a number with its noun, as in "1 tool" and "2 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
