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
	// Rule names the kind of warning, as //inv:allow takes it. A mistake has none.
	Rule string
	// Fix is nil unless the message spells out a correction that cannot widen access.
	Fix *Fix

	pos token.Pos
}

// A Fix is a change to the tag of one struct field. Several fixes of one field
// give the same tag in any order, but for the order of its keys.
type Fix struct {
	// Field is where the field's name is, with a file name that can be opened.
	Field token.Position
	// Retag returns the new tag for the present one.
	Retag func(tag string) string
	// Note is what the user should know once it is made, if anything.
	Note string
}

func (d Diagnostic) String() string {
	message := d.Message
	if d.Warning {
		message = "warning: " + message + " [" + d.Rule + "]"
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
	l.ErrorWithFix(nil, pos, format, args...)
}

// ErrorWithFix reports a mistake with its fix, which may be nil.
func (l *List) ErrorWithFix(fix *Fix, pos token.Pos, format string, args ...any) {
	l.all = append(l.all, Diagnostic{Position: l.Position(pos), Message: fmt.Sprintf(format, args...), Fix: fix})
}

// Warnf reports what is legal but unwise. The place decides which //inv:allow lines can acknowledge it.
func (l *List) Warnf(rule Rule, pos token.Pos, format string, args ...any) {
	l.WarnWithFix(nil, rule, pos, format, args...)
}

// WarnWithFix is [List.Warnf] with a fix, which may be nil.
func (l *List) WarnWithFix(fix *Fix, rule Rule, pos token.Pos, format string, args ...any) {
	l.all = append(l.all, Diagnostic{Position: l.Position(pos), Message: fmt.Sprintf(format, args...), Warning: true, Rule: rule.name, Fix: fix, pos: pos})
}

// ErrorAt reports a mistake that another tool found.
func (l *List) ErrorAt(position token.Position, message string) {
	l.all = append(l.all, Diagnostic{Position: l.Relative(position), Message: message})
}

// Warned reports whether there is a warning of a rule.
func (l *List) Warned(rule Rule) bool {
	return slices.ContainsFunc(l.all, func(d Diagnostic) bool { return d.Rule == rule.name })
}

// Acknowledge drops the warnings of a rule whose places are allowed.
func (l *List) Acknowledge(rule Rule, allowed func(token.Pos) bool) {
	l.all = slices.DeleteFunc(l.all, func(d Diagnostic) bool { return d.Rule == rule.name && allowed(d.pos) })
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

// Compare orders two places by file and line. The order of token.Pos
// values would depend on which file was parsed first.
func (l *List) Compare(a, b token.Pos) int { return compare(l.Fset.Position(a), l.Fset.Position(b)) }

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
	l.all = slices.CompactFunc(l.all, func(a, b Diagnostic) bool { return a.Position == b.Position && a.Message == b.Message })
	return l.all
}
