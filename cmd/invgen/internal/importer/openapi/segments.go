package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/document"
	"github.com/invgen/invgen/cmd/invgen/internal/importer/schemas"
	"github.com/invgen/invgen/internal/pattern"
	"github.com/invgen/invgen/internal/schema"
	"github.com/invgen/invgen/inventory/rest"
)

// A value in a path is escaped, slashes too, so that it cannot lead to another
// operation. gRPC's HTTP rules have variables that stand for several segments:
// in {name=shelves/*} a star is one segment, and in {name=docs/**} two are any
// number. Such a value keeps its slashes, and is held to its pattern instead.

// segmentPattern matches such a variable, with its name and its segments.
var segmentPattern = regexp.MustCompile(`\{([^{}/=]+)=([^{}]*)\}`)

var stars = strings.NewReplacer(`\*\*`, "[^/]+(/[^/]+)*", `\*`, "[^/]+")

// segmentsExpression returns a regular expression for a text in which stars stand for segments.
func segmentsExpression(segments string) string {
	return "^" + stars.Replace(regexp.QuoteMeta(segments)) + "$"
}

// holdToSegments gives a variable that stands for several segments of the path
// their pattern, and reports whether its slashes can be sent.
func (a *API) holdToSegments(op *Operation, variable parameter, use *schemas.Use) bool {
	segments := ""
	for _, match := range segmentPattern.FindAllStringSubmatch(op.Path, -1) {
		if match[1] == variable.name {
			segments = match[2]
		}
	}
	if segments == "" || segments == "*" {
		return false
	}
	expression, ok := pattern.Portable(segmentsExpression(segments))
	if !ok {
		a.reportf(variable.Node, "the slashes in %s are escaped, since no pattern can hold it to %q", variable.name, segments)
		return false
	}
	if use.Pattern != "" && use.Pattern != expression {
		a.reportf(variable.Node, "the path's %q takes the place of the parameter's own pattern", segments)
	}
	held := *use.Schema
	held.Pattern, use.Schema = expression, &held
	return true
}

// otherPaths returns a regular expression for each path, of the same method, that a value could
// make of an operation's own. The value "export" would turn GET /users/{id} into GET /users/export, and
// "docs/a/secrets" GET /{name=docs/**} into GET /docs/{id}/secrets. Those may need other scopes, or have been skipped or removed.
func (a *API) otherPaths(op *Operation) []string {
	own := strings.Join(op.segments, "/")
	if !strings.Contains(own, "*") {
		return nil
	}
	isWithin := func(other []string) bool { return slices.EqualFunc(op.segments, other, canBecome) }
	if within, err := regexp.Compile(segmentsExpression(own)); err == nil && strings.Contains(own, "**") {
		isWithin = func(other []string) bool {
			path := strings.Join(other, "/")
			// A star is matched as a segment like any other. No value tells /docs/**/* from /docs/**, and
			// none can add a ":verb", since its colons are escaped.
			return within.MatchString(path) && !strings.HasSuffix(path, "**/*") && strings.Count(path, ":") <= strings.Count(own, ":")
		}
	}
	var expressions []string
	for _, other := range a.served {
		if other.Method == op.Method && isWithin(other.segments) && !slices.Equal(other.segments, op.segments) {
			expressions = append(expressions, sentExpression(strings.Join(other.segments, "/")))
		}
	}
	slices.Sort(expressions)
	return slices.Compact(expressions)
}

// removedOperations returns those that an overlay has taken from the document.
func (a *API) removedOperations() []*Operation {
	written := &API{doc: a.doc, version: a.version, Options: Options{Report: func(*document.Problem) {}}}
	for _, key := range pathKeys {
		// The overlay may have removed a path for being broken, so faults are passed over.
		paths, _ := a.doc.Follow(a.doc.RootAsWritten().Get(key))
		for _, path := range paths.Members() {
			item, _ := a.doc.Follow(path.Value)
			_ = written.readPath(path.Name, item)
		}
	}
	isKept := map[[2]string]bool{}
	for _, op := range a.Operations {
		isKept[[2]string{op.Method, op.Path}] = true
	}
	return slices.DeleteFunc(written.Operations, func(op *Operation) bool { return isKept[[2]string{op.Method, op.Path}] })
}

// endingPattern matches a variable that follows another in one segment, as kind does in /files/{name}.{kind}.
var endingPattern = regexp.MustCompile(`\}[^{}/]+\{([^{}/=]+)\}`)

// maxEndings is more than any API has formats. A longer list is one of values, and is treated as no list.
const maxEndings = 100

// listedEndings returns a copy of each operation for each ending that it lists: /files/{name}.diff, if kind may be "diff".
func (a *API) listedEndings(operations []*Operation) (copies []*Operation) {
	for _, op := range operations {
		for _, match := range endingPattern.FindAllStringSubmatch(op.Path, -1) {
			for _, ending := range a.pathEnum(op, match[1]) {
				path := strings.Replace(op.Path, "{"+match[1]+"}", url.PathEscape(ending.Text()), 1)
				copies = append(copies, &Operation{Method: op.Method, segments: strings.Split(starred(path), "/")})
			}
		}
	}
	return copies
}

// pathEnum returns the values of a path's variable that the document listed before any overlay, which the API still takes.
func (a *API) pathEnum(op *Operation, name string) (values []*schema.Node) {
	for _, p := range a.writtenParameters(op) {
		if p.in == rest.Path && p.name == name {
			described, _ := a.doc.Follow(cmp.Or(p.Get("schema"), p.Node)) // a fault is reported if the operation becomes a tool
			values = a.doc.AsWritten(described).Get("enum").Elements()
		}
	}
	if len(values) > maxEndings {
		return nil
	}
	return values
}

// canBecome reports whether a segment is another, or values may make it that fixed text, or add its fixed ending, as in *.json.
// An ending that may be anything does not count. A document that has both /compare/{range} and /compare/{base}...{head}
// has two names for the same requests, and the first would be left with no value at all.
func canBecome(segment, other string) bool {
	if ending, extends := strings.CutPrefix(other, segment); extends && strings.HasSuffix(segment, "*") {
		return !strings.Contains(ending, "*")
	}
	first, last := strings.Index(segment, "*"), strings.LastIndex(segment, "*")
	if first < 0 || strings.Contains(other, "*") {
		return segment == other
	}
	return len(other) >= len(segment) && strings.HasPrefix(other, segment[:first]) && strings.HasSuffix(other, segment[last+1:])
}

var starsOrSign = regexp.MustCompile(`\*\*|[^\w~/-]`)

// sentExpression is [segmentsExpression] for a path as it is sent, where a value has made "%40me" of "@me".
func sentExpression(path string) string {
	return "^" + starsOrSign.ReplaceAllStringFunc(path, func(sign string) string {
		if sign[0] == '*' || sign == "." {
			return stars.Replace(regexp.QuoteMeta(sign))
		}
		return "(" + regexp.QuoteMeta(sign) + "|" + strings.ReplaceAll(url.QueryEscape(sign), "+", "%20") + ")"
	}) + "$"
}

// starred returns a path with stars for its variables: /v1/{name=docs/**}/{id} is /v1/docs/**/*.
func starred(path string) string {
	path, _, _ = strings.Cut(SentPath(segmentPattern.ReplaceAllString(path, "$2")), "?")
	return "/" + strings.TrimPrefix(pathVariable.ReplaceAllString(path, "*"), "/")
}
