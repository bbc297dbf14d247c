package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/invgen/invgen/gen/internal/load"
)

// attach makes a declaration of the directives in a doc comment. The declaration ends at end.
func (s *scanner) attach(doc *ast.CommentGroup, end token.Pos, kind target, object types.Object) {
	directives, misplaced := s.placed(s.loose[doc], kind)
	delete(s.loose, doc)
	if directives == nil {
		return
	}
	decl := &Declaration{Object: object, Package: s.pkg, Dir: s.dir, Span: load.Span{From: doc.Pos(), To: end}}
	switch main := slices.IndexFunc(directives, func(d Directive) bool { return lookup(d.Name).on != "" }); {
	case main >= 0:
		decl.Directive, decl.Doc = directives[main], strings.TrimSpace(doc.Text())
		decl.readArgs(s.diags)
		directives = slices.Delete(directives, main, main+1)
	case kind != onType && kind != onPackage:
		if first := directives[0]; !misplaced {
			s.report(first, "%s needs %s in the same comment", first.Name, either(partners(first.Name, kind)))
		}
		return
	}
	for _, d := range directives {
		s.add(decl, d, kind)
	}
	if suits(object, kind) {
		s.found = append(s.found, decl)
	} else if s.compiles {
		first := decl.Directive
		if first.Name == "" {
			first = directives[0]
		}
		s.report(first, "%s is on a declaration that other code cannot refer to", first.Name)
	}
}

// add gives a declaration one more directive, or reports why it cannot have it.
func (s *scanner) add(decl *Declaration, d Directive, kind target) {
	switch spec, earlier := lookup(d.Name), decl.All(d.Name); {
	case spec.on != "":
		s.report(d, "%s follows %s, but a declaration can be only one thing", d.Name, decl.Name)
	case !slices.Contains(spec.alone, kind) && !slices.Contains(spec.addsTo, decl.Name):
		s.report(d, "%s goes with %s, not with %s", d.Name, either(partners(d.Name, kind)), decl.Name)
	case !spec.repeats && earlier != nil:
		s.report(d, "%s is given twice; the first is at %s", d.Name, s.diags.Position(earlier[0].Pos))
	default:
		d.readArgs(s.diags)
		decl.others = append(decl.others, d)
	}
}

// placed returns the directives that can stand on a kind of declaration, and whether any other was there.
func (s *scanner) placed(directives []Directive, kind target) (kept []Directive, misplaced bool) {
	for _, d := range directives {
		if fits(d.Name, kind) {
			kept = append(kept, d)
			continue
		}
		home := either(targetsOf(d.Name))
		if meant := sibling(d.Name); fits(meant, kind) {
			s.report(d, "%s belongs on %s, not on %s; did you mean %q?", d.Name, home, kind, meant)
			kept = append(kept, Directive{Name: meant, Pos: d.Pos, guessed: true})
		} else if !misplaced { // the rest have the same cause
			s.report(d, "%s belongs on %s, not on %s", d.Name, home, kind)
			misplaced = true
		}
	}
	return kept, misplaced
}

// report reports a mistake in a directive, unless its line has been reported already.
func (s *scanner) report(d Directive, format string, args ...any) {
	if !d.guessed {
		s.diags.Errorf(d.Pos, format, args...)
	}
}

// targetsOf returns the kinds of declaration that a directive can stand on.
func targetsOf(name Name) []target {
	s := lookup(name)
	if s.on != "" {
		return []target{s.on}
	}
	var targets []target
	for _, partner := range s.addsTo {
		targets = append(targets, lookup(partner).on)
	}
	return slices.Compact(append(targets, s.alone...))
}

func fits(name Name, kind target) bool {
	return lookup(name) != nil && slices.Contains(targetsOf(name), kind)
}

// partners returns the directives that one can add to on a kind of declaration.
func partners(name Name, kind target) []Name {
	return slices.DeleteFunc(slices.Clone(lookup(name).addsTo), func(partner Name) bool { return !fits(partner, kind) })
}

// sibling returns "scopes" for "scope", and the reverse.
func sibling(name Name) Name {
	if singular, ok := strings.CutSuffix(string(name), "s"); ok {
		return Name(singular)
	}
	return name + "s"
}

// suits reports whether a name resolved to its own declaration, which "_", init and a name declared twice do not.
func suits(object types.Object, kind target) bool {
	switch object.(type) {
	case *types.Const:
		return kind == onConstant
	case *types.TypeName:
		return kind == onType
	case *types.Func:
		return kind == onFunction
	}
	return kind == onPackage
}

func either[T Name | target](choices []T) string {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = fmt.Sprint(choice)
	}
	return strings.Join(texts, " or ")
}
