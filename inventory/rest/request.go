package rest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/invgen/invgen/internal/schema"
)

// userAgent is sent unless a parameter or the options set another. Some APIs refuse Go's default.
const userAgent = "invgen"

// newRequest returns an operation's request, without its credential.
func newRequest(ctx context.Context, server string, op *Operation, arguments arguments) (*http.Request, error) {
	parts := requestParts{op: op, header: http.Header{"User-Agent": {userAgent}}}
	parts.path, parts.fixedQuery, _ = strings.Cut(op.Path, "?")
	parts.fixedValues, _ = url.ParseQuery(parts.fixedQuery) // what it cannot read names nothing
	for i := range op.Parameters {
		parameter := &op.Parameters[i]
		if err := parts.add(parameter, orDefault(arguments.values.Get(parameter.argument()), parameter.Default)); err != nil {
			return nil, fmt.Errorf("%s: %w", parameter.argument(), err)
		}
	}
	target, err := parts.target()
	if err != nil {
		return nil, err
	}
	content, mediaType, err := op.Body.encode(arguments)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", BodyArgument, err)
	}
	if mediaType != "" {
		parts.header.Set("Content-Type", mediaType)
	}
	if op.Accept != "" {
		parts.header.Set("Accept", op.Accept)
	}
	if parts.cookies != nil {
		parts.header.Set("Cookie", strings.Join(parts.cookies, "; "))
	}
	request, err := http.NewRequestWithContext(ctx, op.Method, strings.TrimRight(server, "/")+target, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header = parts.header
	if op.Writes && readsOnly(op.Method) || op.Method == http.MethodTrace {
		// On a broken connection net/http repeats these methods, unless there is a body that cannot be read again.
		request.Body, request.GetBody = io.NopCloser(bytes.NewReader(content)), nil
	}
	return request, nil
}

func isGiven(value *schema.Node) bool { return value != nil && value.Kind() != 'n' }

func orDefault(value *schema.Node, defaultJSON string) *schema.Node {
	if defaultJSON == "" || isGiven(value) {
		return value
	}
	value, _ = schema.Parse([]byte(defaultJSON)) // the importer wrote it
	return value
}

// requestParts collects the parameters of a request.
type requestParts struct {
	op *Operation
	// path and fixedQuery are the two parts of the operation's path.
	path, fixedQuery string
	fixedValues      url.Values // fixedQuery, parsed
	// variables holds each {name} of the path, followed by its value.
	variables []string
	query     []pair
	cookies   []string
	header    http.Header
}

func (r *requestParts) add(p *Parameter, value *schema.Node) error {
	if p.nameBytes(value) > maxNameBytes {
		return errRepeatedNames
	}
	switch {
	case p.In == Path:
		if text := p.joined(value, verbatim); text == "" || hasDotSegment(text) {
			return fmt.Errorf("cannot be %q, which would lead to another path", text)
		}
		r.variables = append(r.variables, "{"+p.Name+"}", p.inPath(value))
	case p.NonEmpty && r.op.isWrite() && value.Kind() == 'n':
		return errors.New("cannot be empty or null, since the request would then lack it, and might apply to everything")
	case !isGiven(value):
	case p.In == Header && p.Style != JSON && slices.ContainsFunc(value.Members(), splitsInHeader):
		return errors.New("cannot have a comma in a member, or = in a name, since in a header that would start another member")
	case p.In == Header:
		return r.addHeader(p.Name, p.joined(value, verbatim))
	case p.In == Cookie:
		return r.addCookies(p, value)
	default:
		return r.addToQuery(p, p.inQuery(value))
	}
	return nil
}

func splitsInHeader(member schema.Member) bool {
	return strings.ContainsAny(member.Name, ",=") || strings.Contains(textOf(member.Value), ",")
}

// dotSegment allows for what stands between a client and an API: some proxies undo escapes
// before they resolve a path, Windows takes a backslash for a slash, and servlets drop what follows a semicolon.
var dotSegment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/\\]|%(25)*(2f|5c))(\.|%(25)*2e){1,2}($|[/\\;]|%(25)*(2f|5c|3b))`)
})

func hasDotSegment(text string) bool {
	return strings.ContainsAny(text, ".%") && dotSegment().MatchString(text)
}

func (r *requestParts) addCookies(p *Parameter, value *schema.Node) error {
	writeName, writeValue := escapeName, escape
	if p.Style == RawCookie {
		writeName, writeValue = verbatim, verbatim
	}
	for _, pair := range p.pairs(value, writeValue) {
		if err := r.checkName(p, pair.name); err != nil {
			return err
		}
		cookie := http.Cookie{Name: writeName(pair.name)}
		if p.Style == RawCookie && cookie.Valid() != nil {
			return fmt.Errorf("cannot set %q, which is no name for a cookie", pair.name)
		}
		if strings.Contains(pair.value, ";") || hasControl(pair.value) {
			return errors.New("cannot hold a semicolon or a control character, since it is sent unescaped in a cookie")
		}
		r.cookies = append(r.cookies, cookie.Name+"="+pair.value)
	}
	return nil
}

func (r *requestParts) addToQuery(p *Parameter, pairs []pair) error {
	for _, pair := range pairs {
		if err := r.checkName(p, pair.name); err != nil {
			return err
		}
		// Some APIs choose the operation by such a value, and of two they read the last.
		switch value := r.fixedValues.Get(pair.name); {
		case value == "" || strings.Contains(value, "{"):
			r.query = append(r.query, pair)
		case escape(value) != pair.value:
			return fmt.Errorf("cannot set %q, which for this tool is always %q", pair.name, value)
		}
	}
	return nil
}

// checkName refuses a name by which one parameter would reach past its own
// place. The names in an exploded object are the caller's choice.
func (r *requestParts) checkName(p *Parameter, name string) error {
	stem, _, _ := strings.Cut(name, "[")
	if err := cmp.Or(r.checkNotCredential(p.In, stem), r.checkNotCredential(p.In, name)); err != nil {
		return err
	}
	if name == p.Name || stem == p.Name {
		return nil
	}
	if OverridesMethod(p.In, stem) {
		return errOverride(name)
	}
	for _, other := range r.op.Parameters {
		isOthers := other.Name == name || other.Name == stem
		if other.In == p.In && isOthers {
			return fmt.Errorf("cannot set %q; give it as the argument %s", name, other.argument())
		}
	}
	return nil
}

var methodOverrides = map[Location][]string{
	Query:  {"_method", "$httpmethod", "x-http-method-override"},
	Header: {"x-http-method-override", "x-http-method", "x-method-override"},
}

// OverridesMethod reports whether web frameworks take the value under a name as the request's real method.
func OverridesMethod(in Location, name string) bool {
	return slices.Contains(methodOverrides[in], strings.ToLower(name))
}

func errOverride(name string) error {
	return fmt.Errorf("cannot set %q, which would change the request's method", name)
}

func (r *requestParts) checkNotCredential(in Location, name string) error {
	if holdsCredential(r.op.Security, in, name) {
		return fmt.Errorf("cannot set %q, which holds the credential", name)
	}
	return nil
}

func (r *requestParts) addHeader(name, value string) error {
	if hasControl(value) {
		return fmt.Errorf("cannot hold a line break or another control character, since it is sent as the header %s", name)
	}
	if err := r.checkNotCredential(Header, name); err != nil {
		return err
	}
	setHeader(r.header, name, value)
	return nil
}

func setHeader(header http.Header, name, value string) {
	key := http.CanonicalHeaderKey(name)
	if strings.HasSuffix(key, "Idempotency-Key") {
		// Under its canonical name, this header makes net/http repeat a write on a broken connection.
		key = strings.ToLower(key)
	}
	header[key] = []string{value}
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
}

// target returns the path and the query.
func (r *requestParts) target() (string, error) {
	variables := strings.NewReplacer(r.variables...)
	segments := strings.Split(strings.TrimPrefix(r.path, "/"), "/")
	for i, template := range segments {
		segment := variables.Replace(template)
		if segment != template && hasDotSegment(segment) {
			return "", fmt.Errorf("the arguments make %q of %s, which would lead to another path", segment, template)
		}
		segments[i] = escapeLiterals(segment)
	}
	path := "/" + strings.Join(segments, "/")
	if slices.ContainsFunc(r.op.OtherPaths, func(other string) bool { return mayMatch(other, path) }) {
		return "", fmt.Errorf("the arguments make the path %s, which belongs to another operation", path)
	}
	query := joinQueries(escapeLiterals(variables.Replace(r.fixedQuery)), joinPairs(r.query))
	if query == "" {
		return path, nil
	}
	return path + "?" + query, nil
}

// otherPaths holds a *regexp.Regexp for each of the operations' OtherPaths that has been used, or nil for a bad one.
var otherPaths sync.Map

// mayMatch reports whether a path matches an expression, or that cannot be read.
func mayMatch(expression, path string) bool {
	known, ok := otherPaths.Load(expression)
	if !ok {
		known, _ = regexp.Compile(expression)
		otherPaths.Store(expression, known)
	}
	compiled := known.(*regexp.Regexp)
	return compiled == nil || compiled.MatchString(path)
}

// escapeLiterals escapes what a URL cannot hold at all. One such character in the
// document's path would make net/url escape the path afresh, and turn a value's %2F into a slash.
func escapeLiterals(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("!$&'()*+,;=:@/", r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(url.PathEscape(string(r)))
		}
	}
	return keepEscapes(escaped.String())
}

func joinQueries(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "&" + second
}
