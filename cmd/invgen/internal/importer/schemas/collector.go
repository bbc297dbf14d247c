package schemas

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/internal/schema"
)

// A collector finds all the schemas that apply to one value.
type collector struct {
	*Reader
	use *Use
	// parts are those of them that constrain it.
	parts    []*schema.Node
	loosened bool
	seen     map[*schema.Node]bool
	// chain holds the references that have led here with no other step between.
	chain []*schema.Node
	depth int
}

// A definition is a source of parts. It has a name if they all came through one reference.
type definition struct{ name, about string }

// collect takes in a node, and returns the definitions with those that it adds.
func (c *collector) collect(node *schema.Node, definitions []definition) []definition {
	if slices.Contains(c.chain, node) {
		c.broken(c.doc.Cycle(c.chain))
	}
	if c.depth > document.MaxDepth {
		c.fail(c.doc.Problemf(node, "more than %d references follow one another", document.MaxDepth))
	}
	if c.seen[node] || c.err != nil || !c.isObject(node) {
		return definitions
	}
	c.seen[node] = true
	c.depth++
	defer func() { c.depth-- }()

	if c.options.Request {
		c.fail(c.slipIn(node))
	}
	c.annotate(node)
	if node.Get("$ref").Kind() == '"' {
		definitions = append(definitions, c.follow(node)...)
		isCorrected := func(keyword string) bool { return c.doc.IsFromOverlay(node.Get(keyword)) }
		if c.options.BareReferences && !slices.ContainsFunc(c.constraints(node), isCorrected) {
			c.reportIgnored(node)
			return definitions
		}
	}
	chain := c.chain
	c.chain = nil
	for _, part := range c.conjuncts(node) {
		definitions = c.collect(part, definitions)
	}
	c.chain = chain

	keywords := c.constraints(node)
	if len(keywords) > 0 {
		c.parts = append(c.parts, node)
	}
	// A type beside a reference only repeats it.
	repeats := len(definitions) > 0 && slices.Equal(keywords, []string{"type"})
	if len(keywords) > 0 && !repeats {
		definitions = append(definitions, definition{})
	}
	return definitions
}

// reportIgnored reports the constraints beside a $ref. A type only repeats the target's.
func (c *collector) reportIgnored(node *schema.Node) {
	for _, keyword := range c.constraints(node) {
		if keyword != "type" {
			c.report(node.Get(keyword), "%s has no effect beside a $ref in this version; put the $ref in an allOf", keyword)
		}
	}
}

// isObject deals with the schemas that are not objects.
func (c *collector) isObject(node *schema.Node) bool {
	switch {
	case node.Kind() == '{':
		return true
	case node == nil, document.IsTrue(node):
	case document.IsFalse(node):
		c.use.forbidden, c.loosened = true, true
	default:
		c.loosened = true
		c.report(node, "a schema must be an object; any value is taken here")
	}
	return false
}

func (c *collector) broken(err error) {
	problem, isProblem := err.(*document.Problem) //nolint:errorlint // The document wraps none.
	if c.options.Root == nil || !isProblem {
		c.fail(err)
		return
	}
	c.loosened = true
	problem.Message += "; any value is taken here"
	c.options.Report(problem)
}

func (c *collector) follow(node *schema.Node) []definition {
	target, err := c.resolve(node.Get("$ref"))
	if err != nil {
		c.broken(err)
		return nil
	}
	c.chain = append(c.chain, node)
	definitions := c.collect(target, nil)
	c.chain = c.chain[:len(c.chain)-1]
	isNamed := len(definitions) == 1 && definitions[0].name != ""
	if isNamed || definitions == nil {
		return definitions
	}
	return []definition{{definitionName(node.Get("$ref").Text()), document.Text(target.Get("description"))}}
}

// definitionName returns the last step of a reference, or else its file's name.
func definitionName(reference string) string {
	file, pointer, _ := strings.Cut(reference, "#")
	if pointer = strings.Trim(pointer, "/"); pointer != "" {
		return path.Base(pointer)
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// annotate notes what a node says of a value. The outermost node has the last word.
func (c *collector) annotate(node *schema.Node) {
	use := c.use
	use.Description = cmp.Or(use.Description, document.Text(node.Get("description")))
	use.Header = cmp.Or(use.Header, document.Text(node.Get("x-mcp-header")))
	if value := node.Get("default"); use.Default == nil && value.Kind() != 'n' {
		use.Default = value
	}
	if use.Examples == nil {
		use.Examples = node.Get("examples").Elements()
	}
	// OpenAPI 2.0 has no example for a parameter, so documents use the extension.
	if example := cmp.Or(node.Get("example"), node.Get("x-example")); use.Examples == nil && example != nil {
		use.Examples = []*schema.Node{example}
	}
	use.Deprecated = use.Deprecated || document.IsTrue(node.Get("deprecated"))
	use.ReadOnly = use.ReadOnly || c.options.Request && document.IsTrue(node.Get("readOnly"))
	use.Nullable = use.Nullable || c.takesNull(node)
}

func (r *Reader) takesNull(node *schema.Node) bool {
	isNull := func(value *schema.Node) bool { return value.Kind() == 'n' }
	return document.IsTrue(node.Get("nullable")) ||
		document.IsTrue(node.Get("x-nullable")) ||
		slices.Contains(node.Get("type").Strings(), string(Null)) ||
		slices.ContainsFunc(enumOf(node), isNull) ||
		slices.ContainsFunc(node.Get("anyOf").Elements(), r.isNull) ||
		slices.ContainsFunc(node.Get("oneOf").Elements(), r.isNull)
}

// isNull reports whether a schema takes nothing but null.
func (r *Reader) isNull(node *schema.Node) bool {
	if reference := node.Get("$ref"); reference != nil {
		node, _ = r.resolve(reference) // a broken one is dealt with when it is read
	}
	if values := enumOf(node); len(values) == 1 {
		return values[0].Kind() == 'n'
	}
	return slices.Equal(node.Get("type").Strings(), []string{string(Null)})
}

var unionKeywords = []string{"anyOf", "oneOf"}

// branches returns those of a union that take something other than null.
func (r *Reader) branches(union *schema.Node) []*schema.Node {
	return slices.DeleteFunc(slices.Clone(union.Elements()), func(branch *schema.Node) bool {
		not := branch.Get("not")
		takesNothing := not.Kind() == '{' && len(not.Members()) == 0
		return takesNothing || branch.Kind() == 'f' || r.isNull(branch)
	})
}

// conjuncts returns the schemas that apply beside a node: its allOf, and the only branch of a union.
func (r *Reader) conjuncts(node *schema.Node) []*schema.Node {
	conjuncts := slices.Clone(node.Get("allOf").Elements())
	for _, keyword := range unionKeywords {
		if branches := r.branches(node.Get(keyword)); len(branches) == 1 {
			conjuncts = append(conjuncts, branches[0])
		}
	}
	return conjuncts
}

var constraintKeywords = slices.Concat(limitKeywords, conditionKeywords, unenforcedKeywords, []string{
	"type", "enum", "const", "format", "contentEncoding", "contentMediaType", "pattern", "items", "prefixItems",
	"properties", "required", "additionalProperties", "uniqueItems",
})

// constraints returns the keywords by which a node itself constrains a value.
func (r *Reader) constraints(node *schema.Node) []string {
	var keywords []string
	for _, member := range node.Members() {
		isUnion := slices.Contains(unionKeywords, member.Name) && len(r.branches(member.Value)) > 1
		isDiscriminator := member.Name == "discriminator" && r.options.Request
		if isUnion || isDiscriminator || slices.Contains(constraintKeywords, member.Name) {
			keywords = append(keywords, member.Name)
		}
	}
	return keywords
}

// hasAny reports whether one of some parts constrains a value by one of some keywords.
func (r *Reader) hasAny(parts []*schema.Node, keywords []string) bool {
	return slices.ContainsFunc(parts, func(part *schema.Node) bool {
		return slices.ContainsFunc(r.constraints(part), func(keyword string) bool { return slices.Contains(keywords, keyword) })
	})
}

// enumOf returns the values of a node's const or enum.
func enumOf(node *schema.Node) []*schema.Node {
	if value := node.Get("const"); value != nil {
		return []*schema.Node{value}
	}
	return node.Get("enum").Elements()
}
