package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/invgen/invgen/gen/contract"
	"github.com/invgen/invgen/internal/markdown"
)

const toolsOnlyNote = "A saved reply shows only tools' definitions, so toolsets, scopes, flags, prompts and resources were not compared."

const newWritesHeading = "New tools that write or destroy, and are on by default"

var headings = map[Severity]string{Breaking: "Breaking", Notable: "Compatible, but worth a look", Compatible: "Compatible", Accepted: "Accepted"}

// Text returns the report as aligned columns for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	var writes []string
	for _, w := range r.NewWrites {
		writes = append(writes, strings.TrimSuffix(markdown.Printable(w.Name)+"\v"+string(w.Access)+"\v"+markdown.Printable(w.Request), "\v"))
	}
	writeSection(&out, newWritesHeading, writes)
	for _, severity := range severities {
		var rows []string
		for _, c := range r.with(severity) {
			rows = append(rows, fmt.Sprintf("%s\v%s\v%s [%s]", c.subject(markdown.Printable), c.place(markdown.Printable), markdown.Printable(c.Message), c.Category))
		}
		writeSection(&out, headings[severity], rows)
	}
	fmt.Fprintln(&out, r.verdict())
	fmt.Fprintf(&out, "Tools: %s. Bytes: %s. Tokens: %s.\n",
		growth(r.Before.Tools, r.After.Tools), growth(r.Before.Bytes, r.After.Bytes), growth(r.Before.Tokens, r.After.Tokens))
	fmt.Fprintln(&out, r.footnote("\n"))
	return out.String()
}

// writeSection aligns some rows, whose cells are set apart by \v, under a heading. Without rows it writes nothing.
func writeSection(out *strings.Builder, heading string, rows []string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "%s (%d):\n", heading, len(rows))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, row := range rows {
		fmt.Fprintf(table, "  %s\n", row)
	}
	table.Flush()
	out.WriteByte('\n')
}

// Markdown returns the report as a comment for a pull request.
func (r *Report) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "## Catalog changes\n\n**%s**\n", r.verdict())
	if len(r.NewWrites) > 0 {
		fmt.Fprintf(&out, "\n### %s\n\n| Tool | Access | Request |\n|---|---|---|\n", newWritesHeading)
	}
	for _, w := range r.NewWrites {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", markdown.Code(w.Name), w.Access, markdown.Code(w.Request))
	}
	for _, severity := range severities {
		changes := r.with(severity)
		if len(changes) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n### %s\n\n| What | Where | Change | Kind |\n|---|---|---|---|\n", headings[severity])
		for _, c := range changes {
			message := quotedText.ReplaceAllStringFunc(c.Message, markdown.Code)
			fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", c.subject(markdown.Code), c.place(markdown.Code), message, c.Category)
		}
	}
	out.WriteString("\n### Size\n\n| | Before | After | Change |\n|---|---:|---:|---:|\n")
	row := func(name string, before, after int) {
		fmt.Fprintf(&out, "| %s | %d | %d | %+d |\n", name, before, after, after-before)
	}
	row("Tools", r.Before.Tools, r.After.Tools)
	row("Bytes", r.Before.Bytes, r.After.Bytes)
	row("Tokens", r.Before.Tokens, r.After.Tokens)
	fmt.Fprintf(&out, "\n%s\n", r.footnote(" "))
	return out.String()
}

// quotedText finds the parts of a message that come from a contract. Set as
// code, they can neither format the page nor mention a user.
var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func (r *Report) with(severity Severity) []Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Severity != severity })
}

func (r *Report) verdict() string {
	if len(r.Changes) == 0 {
		return "No changes."
	}
	breaking, accepted := len(r.with(Breaking)), len(r.with(Accepted))
	counts := fmt.Sprintf("Changes: %d breaking, %d compatible", breaking, len(r.Changes)-breaking-accepted)
	if accepted > 0 {
		counts += fmt.Sprintf(", %d accepted", accepted)
	}
	return counts + "."
}

func (r *Report) footnote(separator string) string {
	if r.ToolsOnly {
		return contract.TokenEstimate + separator + toolsOnlyNote
	}
	return contract.TokenEstimate
}

func growth(before, after int) string {
	if before == after {
		return strconv.Itoa(after)
	}
	return fmt.Sprintf("%d to %d (%+d)", before, after, after-before)
}

// subject says what changed, with names passed through an escaping function.
func (c *Change) subject(escape func(string) string) string {
	subject := strings.TrimSpace(c.Kind + " " + escape(c.Name))
	if c.Variant != "" {
		subject += " (" + escape(c.Variant) + ")"
	}
	return subject
}

func (c *Change) place(escape func(string) string) string {
	return strings.TrimSpace(c.Part + " " + escape(c.Path))
}
