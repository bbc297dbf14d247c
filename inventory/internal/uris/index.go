package uris

import (
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/uripattern"
)

// An index finds the owners whose text a URI is like.
type index struct {
	resources map[string]*owner // by unescaped URI
	written   trie              // outlines as they were written
	tidy      trie              // with tidy paths, for those that ask for no parameters
	queries   trie              // with tidy paths and sorted parameters, for the others
	folders   trie              // for a template such as files://hr/{name}, the tidy files://hr
}

func newIndex(owners []*owner) *index {
	order := slices.SortedFunc(slices.Values(owners), (*owner).compare)
	x := &index{resources: map[string]*owner{}}
	for rank, o := range order {
		o.rank = rank
		x.add(o)
	}
	var broader []*owner
	for _, o := range order {
		broader = x.appendAlike(broader[:0], unescape(o.example()))
		for _, template := range byRank(broader) {
			if template.pattern != nil && template.rank > o.rank {
				template.narrower = append(template.narrower, o)
			}
		}
	}
	return x
}

func (x *index) add(o *owner) {
	outline := o.outline()
	x.written.insert(outline.plain, o)
	if o.pattern == nil && x.resources[outline.plain] == nil {
		x.resources[outline.plain] = o
	}

	path, query := outline.cutQuery()
	written := withoutQueryWildcards.Replace(path.plain)
	tidy := unescaped(written).tidyPath().plain
	if strings.HasSuffix(written, "/") && hasWildcard(lastSegment(tidy)) {
		return // only the slash tells dirs://{name}/ from a template for files
	}
	// Such a wildcard brings its own slash.
	tidy = withoutSpareSlashes.Replace(tidy)

	var parameters strings.Builder
	for _, parameter := range query.parameters() {
		if parameter = withoutQueryWildcards.Replace(parameter); parameter != "" {
			parameters.WriteString(anyParameters + parameterMark + parameter)
		}
	}
	if parameters.Len() > 0 {
		x.queries.insert(tidy+parameters.String()+anyParameters, o)
		return
	}
	x.tidy.insert(tidy, o)
	if last := lastSegment(tidy); last == "/"+anyName || last == "/"+anyPath {
		if folder := strings.TrimSuffix(tidy, last); !hasWildcard(lastSegment(folder)) {
			x.folders.insert(folder, o)
		}
	}
}

var (
	withoutQueryWildcards = strings.NewReplacer(anyQuery, "", anyMoreQuery, "", anyFragment, "")
	withoutSpareSlashes   = strings.NewReplacer("/"+anySegment, anySegment, "/"+anySegments, anySegments)
)

func lastSegment(path string) string { return path[max(strings.LastIndexByte(path, '/'), 0):] }

func hasWildcard(outline string) bool { return slices.ContainsFunc([]byte(outline), isWildcard) }

var wildcardOfOperator = map[string]string{
	"": anyName, "+": anyPath, "/": anySegment, ".": anyExtension, ";": anyMatrix, "?": anyQuery, "&": anyMoreQuery, "#": anyFragment,
}

// outline returns the owner's text with wildcards for its variables.
func (o *owner) outline() text {
	if o.pattern == nil {
		return unescape(o.text)
	}
	var outline text
	for _, part := range o.pattern.Parts {
		outline = outline.then(outlineOf(part))
	}
	return outline
}

func outlineOf(part uripattern.Part) text {
	switch {
	case part.Text != "":
		return unescape(part.Text)
	case part.Operator == "/" && part.HasList():
		return unescaped(anySegments)
	case part.Operator == "/":
		return unescaped(strings.Repeat(anySegment, len(part.Variables)))
	}
	return unescaped(wildcardOfOperator[part.Operator])
}

// placeholder is the value of each variable in an example.
const placeholder = "\x00"

// example returns one of the owner's URIs, without the parameters that it can do without.
func (o *owner) example() string {
	if o.pattern == nil {
		return o.text
	}
	values := make(uripattern.Values, len(o.pattern.Variables))
	for i, variable := range o.pattern.Variables {
		if !variable.Parameter {
			values[i] = []string{placeholder}
		}
	}
	return o.pattern.Expand(values)
}

// appendAlike appends the owners whose text a URI is like, which include every template that it matches.
func (x *index) appendAlike(found []*owner, uri text) []*owner {
	path, query := uri.cutQuery()
	tidy := path.tidyPath()
	found = x.written.appendMatches(found, uri)
	found = x.tidy.appendMatches(found, tidy)
	if query.plain == "" {
		return found
	}
	found = x.written.appendMatches(found, path)
	if x.queries.isEmpty() {
		return found
	}
	parameters := parameterMark + strings.Join(query.parameters(), parameterMark)
	return x.queries.appendMatches(found, tidy.then(unescaped(parameters)))
}

// appendFolders appends the templates for what is in the folder that a URI names.
func (x *index) appendFolders(found []*owner, uri text) []*owner {
	if x.folders.isEmpty() {
		return found
	}
	path, _ := uri.cutQuery()
	return x.folders.appendMatches(found, path.tidyPath())
}
