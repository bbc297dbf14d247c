package model

import (
	"cmp"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/internal/suggest"
)

// description returns an item's description: the constant that it names, as it is, or else its comment.
func (b *builder) description(d *directive.Declaration) string {
	for _, name := range d.Words(directive.Description) {
		return b.stringConstant(d.Package, name)
	}
	return b.links.resolve(d.Package, dropName(d.Doc, d.Object.Name()))
}

// stringConstant resolves a directive's CONST: a constant of pkg, or as other.Name of a package that it imports.
func (b *builder) stringConstant(pkg *types.Package, name Word) string {
	member := name.Text
	if qualifier, rest, qualified := strings.Cut(name.Text, "."); qualified {
		imported := b.program.Imported(pkg, qualifier, name.Pos)
		if imported == nil {
			b.diags.Errorf(name.Pos, "this file imports no package %s; import it, or declare the constant here", qualifier)
			return ""
		}
		pkg, member = imported, rest
	}
	object := pkg.Scope().Lookup(member)
	c, isConstant := object.(*types.Const)
	switch {
	case object == nil:
		b.diags.Errorf(name.Pos, "package %s has no constant %q%s", pkg.Name(), member, suggest.Hint(member, constantNames(pkg)))
	case isConstant && c.Val().Kind() == constant.Unknown: // the type checker has reported it
	case !isConstant || c.Val().Kind() != constant.String:
		b.diags.Errorf(name.Pos, "%s is not a string constant, so its value is not known when the code is generated", name.Text)
	case !utf8.ValidString(constant.StringVal(c.Val())):
		b.diags.Errorf(name.Pos, "%s is not valid UTF-8", name.Text)
	default:
		return constant.StringVal(c.Val())
	}
	return ""
}

func constantNames(pkg *types.Package) []string {
	return slices.DeleteFunc(slices.Clone(pkg.Scope().Names()), func(name string) bool {
		_, isConstant := pkg.Scope().Lookup(name).(*types.Const)
		return !isConstant
	})
}

// dropName turns "ListIssues lists issues" into "Lists issues". A model never sees the Go name.
func dropName(doc, name string) string {
	rest, found := strings.CutPrefix(doc, name)
	sentence := strings.TrimLeft(rest, " \n")
	afterVerb := strings.TrimLeftFunc(sentence, func(r rune) bool { return unicode.IsLower(r) || r == '-' })
	verb := strings.TrimSuffix(sentence, afterVerb)
	if !found || sentence == rest || !isThirdPerson(verb, name) {
		return doc
	}
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + sentence[size:]
}

// isThirdPerson reports whether the word after a function's name is its verb.
func isThirdPerson(word, name string) bool {
	if !strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ss") || slices.Contains([]string{"as", "its", "this", "thus", "plus", "always", "sometimes"}, word) {
		return false
	}
	// A name of several words cannot be the sentence's own verb. A name of one
	// can, and the next word is then a noun: "Search issues by keyword".
	if _, size := utf8.DecodeRuneInString(name); strings.ContainsFunc(name[size:], func(r rune) bool { return !unicode.IsLower(r) }) {
		return true
	}
	stem := strings.ToLower(name)
	return word == stem+"s" || word == stem+"es" || word == strings.TrimSuffix(stem, "y")+"ies" || slices.Contains(commonVerbs, word)
}

var commonVerbs = strings.Fields(`
	accepts adds allows analyzes answers appends applies approves asks assigns blocks builds calculates calls cancels
	checks clears closes collects compares completes computes converts copies counts creates decodes deletes describes
	destroys disables displays divides does downloads drafts drops echoes edits emits enables encodes erases evaluates
	executes explains extracts fails fetches finds formats generates gets gives greets handles has helps inserts is lets
	lists loads looks makes marks merges moves multiplies needs offers opens panics parses performs picks prints produces
	provides publishes puts queries reads removes renames renders repeats replaces replies reports resets resolves responds
	restarts retrieves returns runs saves says scans searches sends serves sets shows sleeps sorts starts stops stores
	submits subtracts suggests summarises summarizes sums takes tells translates triggers turns updates uploads uses
	validates verifies waits wipes writes`)

// links maps the Go name of each item, as "import/path.Type.Method", to its wire name.
type links map[string]string

func linksOf(declarations []*directive.Declaration) links {
	l := links{}
	for _, d := range declarations {
		f, ok := d.Object.(*types.Func)
		if !ok || d.Args == nil || broken(f) {
			continue
		}
		name := f.Name()
		if recv := f.Signature().Recv(); recv != nil {
			name = strings.TrimPrefix(types.TypeString(recv.Type(), types.RelativeTo(f.Pkg())), "*") + "." + name
		}
		l[f.Pkg().Path()+"."+name] = d.Args[0].Text
		// Packages of definitions often name one another without importing one another.
		if short := f.Pkg().Name() + "." + name; l[short] == "" {
			l[short] = d.Args[0].Text
		}
	}
	return l
}

var docLink = regexp.MustCompile(`\[\*?([\pL\pN_./~-]+)\]`)

// resolve replaces each doc link to an item, in a comment of pkg, with the item's wire name.
func (l links) resolve(pkg *types.Package, comment string) string {
	if !strings.Contains(comment, "[") {
		return comment
	}
	var out strings.Builder
	done := 0
	for _, at := range docLink.FindAllStringSubmatchIndex(comment, -1) {
		before, _ := utf8.DecodeLastRuneInString(comment[:at[0]])
		after, _ := utf8.DecodeRuneInString(comment[at[1]:])
		if unicode.IsLetter(before) || unicode.IsDigit(before) || unicode.IsLetter(after) || after == '(' {
			continue // an index, or a Markdown link
		}
		target := comment[at[2]:at[3]]
		if name := cmp.Or(l[pkg.Path()+"."+target], l[target]); name != "" {
			out.WriteString(comment[done:at[0]] + name)
			done = at[1]
		}
	}
	return out.String() + comment[done:]
}
