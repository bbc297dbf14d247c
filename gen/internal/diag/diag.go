// Package diag collects what the generator has to say about the definitions.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
)

// A Diagnostic is a mistake or a warning at one place.
type Diagnostic struct {
	// Position has a file name relative to the module's root, with forward
	// slashes. It is zero if the diagnostic is about no one place.
	Position token.Position
	Message  string
	Warning  bool
}

func (d Diagnostic) String() string {
	message := d.Message
	if d.Warning {
		message = "warning: " + message
	}
	if d.Position.Filename == "" {
		return message
	}
	return d.Position.String() + ": " + message
}

// A List is the diagnostics of one run.
type List struct {
	Fset *token.FileSet
	Root string // file names are given relative to it

	all []Diagnostic
}

// Errorf reports a mistake.
func (l *List) Errorf(pos token.Pos, format string, args ...any) {
	l.all = append(l.all, Diagnostic{l.Position(pos), fmt.Sprintf(format, args...), false})
}

// Warnf reports what is legal but unwise.
func (l *List) Warnf(pos token.Pos, format string, args ...any) {
	l.all = append(l.all, Diagnostic{l.Position(pos), fmt.Sprintf(format, args...), true})
}

// ErrorAt reports a mistake that another tool found.
func (l *List) ErrorAt(position token.Position, message string) {
	l.all = append(l.all, Diagnostic{l.Relative(position), message, false})
}

// Position returns a place as diagnostics name it.
func (l *List) Position(pos token.Pos) token.Position {
	return l.Relative(l.Fset.Position(pos))
}

// Relative returns a place that another tool gave as diagnostics name it.
func (l *List) Relative(position token.Position) token.Position {
	if path, err := filepath.Rel(l.Root, position.Filename); err == nil {
		position.Filename = path
	}
	position.Filename, position.Offset = filepath.ToSlash(position.Filename), 0
	return position
}

// Compare orders two places as they are reported. The order of token.Pos
// values would depend on which file was parsed first.
func (l *List) Compare(a, b token.Pos) int { return compare(l.Position(a), l.Position(b)) }

func compare(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), a.Line-b.Line, a.Column-b.Column)
}

// Failed reports whether there is a mistake.
func (l *List) Failed() bool {
	return slices.ContainsFunc(l.all, func(d Diagnostic) bool { return !d.Warning })
}

// Sorted returns each diagnostic once, by place.
func (l *List) Sorted() []Diagnostic {
	slices.SortFunc(l.all, func(a, b Diagnostic) int {
		return cmp.Or(compare(a.Position, b.Position), cmp.Compare(a.Message, b.Message))
	})
	l.all = slices.Compact(l.all)
	return l.all
}
