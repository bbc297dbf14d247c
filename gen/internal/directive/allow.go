package directive

import (
	"go/token"
	"go/types"

	"github.com/invgen/invgen/gen/internal/diag"
	"github.com/invgen/invgen/gen/internal/load"
)

// Acknowledge drops the warnings that //inv:allow lines cover. A line covers its
// own declaration, or all those of its package, and the types that it uses. A
// warning in a type that several use stays while one of them has not allowed it.
func Acknowledge(program *load.Program, declarations []*Declaration, diags *diag.List) {
	if !program.HasComment(Allow.String()) {
		return
	}
	for _, rule := range diag.Rules() {
		if !diags.Warned(rule) {
			continue
		}
		c := coverage{program: program, rule: rule, lines: map[line]bool{}, seen: map[visit]bool{}, packages: map[*types.Package]bool{}}
		for _, d := range declarations {
			if d.Object == nil && d.Allows(rule) {
				c.packages[d.Package] = true
			}
		}
		for _, d := range declarations {
			c.declaration(d)
		}
		diags.Acknowledge(rule, func(pos token.Pos) bool { return c.lines[c.lineOf(pos)] })
	}
}

// A coverage finds where one rule is allowed.
type coverage struct {
	program *load.Program
	rule    diag.Rule
	lines   map[line]bool // whether every way to a line has allowed the rule
	seen    map[visit]bool
	// packages holds those whose package clause allows the rule.
	packages map[*types.Package]bool
}

type line struct {
	file   *token.File
	number int
}

type visit struct {
	name    *types.TypeName
	allowed bool
}

func (c *coverage) lineOf(pos token.Pos) line {
	file := c.program.Fset.File(pos)
	if file == nil {
		return line{}
	}
	return line{file, file.PositionFor(pos, false).Line}
}

func (c *coverage) mark(span load.Span, allowed bool) {
	last := c.lineOf(span.To)
	for at := c.lineOf(span.From); at.file != nil && at.number <= last.number; at.number++ {
		if _, marked := c.lines[at]; !marked || !allowed {
			c.lines[at] = allowed
		}
	}
}

func (c *coverage) declaration(d *Declaration) {
	allowed := d.Allows(c.rule) || c.packages[d.Package]
	switch object := d.Object.(type) {
	case *types.Const:
		c.mark(d.Span, allowed)
	case *types.TypeName:
		if allowed { // or else the items that use it decide
			c.named(object, object.Type(), allowed)
		}
	case *types.Func:
		c.mark(d.Span, allowed)
		if !c.program.Compiles(object.Pkg()) {
			return // its types may be incomplete, or even infinite
		}
		for _, tuple := range []*types.Tuple{object.Signature().Params(), object.Signature().Results()} {
			for v := range tuple.Variables() {
				c.walk(v.Type(), allowed)
			}
		}
	}
}

func (c *coverage) walk(t types.Type, allowed bool) {
	switch t := t.(type) {
	case *types.Alias:
		c.named(t.Obj(), t, allowed)
		c.walk(t.Rhs(), allowed || OfType(c.program, t.Obj()).Allows(c.rule))
	case *types.Named:
		c.named(t.Obj(), t.Origin(), allowed)
		for argument := range t.TypeArgs().Types() {
			c.walk(argument, allowed)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				c.walk(field.Type(), allowed)
			}
		}
	case interface{ Elem() types.Type }:
		c.walk(t.Elem(), allowed)
	}
}

// named covers the declaration of a type, and then what it is made of.
func (c *coverage) named(name *types.TypeName, t types.Type, allowed bool) {
	if c.seen[visit{name, allowed}] {
		return
	}
	c.seen[visit{name, allowed}] = true
	d := OfType(c.program, name)
	allowed = allowed || d.Allows(c.rule)
	c.mark(d.Span, allowed)
	if d.Says(Enum) {
		for _, constant := range c.program.Constants(name).Untyped {
			c.mark(load.Span{From: constant.Pos(), To: constant.Pos()}, allowed)
		}
	}
	if name.IsAlias() {
		return
	}
	// The fields of "type A B" are written in B's declaration.
	if fields, ok := t.Underlying().(*types.Struct); ok && d.Span.From.IsValid() {
		for field := range fields.Fields() {
			pos := c.program.Pos(field)
			c.mark(load.Span{From: pos, To: pos}, allowed)
		}
	}
	c.walk(t.Underlying(), allowed)
}
