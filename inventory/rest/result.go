package rest

import (
	"bytes"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/invgen/invgen/internal/mediatype"
)

// result returns a successful reply. Its first content is the body alone, and notes on it follow.
func (e *exchange) result(response *http.Response, body []byte) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{e.content(response, body)}}
	if target := e.location(response); target != nil {
		result.Content = append(result.Content, e.text("Location: "+target.String()))
	}
	if next := e.nextPage(response); next != nil {
		result.Content = append(result.Content, e.text("Next page: "+next.String()+e.argumentsIn(next)))
	}
	return result
}

func (e *exchange) text(text string) *mcp.TextContent {
	return &mcp.TextContent{Text: e.credentials.redactData(text)}
}

func (e *exchange) content(response *http.Response, body []byte) mcp.Content {
	switch {
	case e.op.Method == http.MethodHead || e.op.Method == http.MethodOptions:
		return e.text(strings.TrimSpace(statusLine(response.StatusCode) + "\n" + headerLines(response.Header) + "\n" + string(body)))
	case len(body) == 0:
		return e.text(statusLine(response.StatusCode))
	}
	mediaType := mediatype.Essence(response.Header.Get("Content-Type"))
	if mediaType == "" || mediaType == mediatype.Binary {
		mediaType = mediatype.Essence(http.DetectContentType(body))
	}
	data := e.credentials.redactData(string(body))
	switch {
	case strings.HasPrefix(mediaType, "image/"):
		return &mcp.ImageContent{MIMEType: mediaType, Data: []byte(data)}
	case strings.HasPrefix(mediaType, "audio/"):
		return &mcp.AudioContent{MIMEType: mediaType, Data: []byte(data)}
	case isText(body):
		return &mcp.TextContent{Text: data}
	}
	// The query is left out, since that of a download is often a signature.
	source := url.URL{Scheme: e.address.Scheme, Host: e.address.Host, Path: e.address.Path, RawPath: e.address.RawPath}
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{
		URI:      e.credentials.redactData(source.String()),
		MIMEType: mediaType,
		Blob:     []byte(data),
	}}
}

func isText(body []byte) bool { return utf8.Valid(body) && !slices.Contains(body, 0) }

// asUTF8 converts text from the charset that its reply states. It trusts no label on a body that
// is UTF-8 already, nor on an image or the like, since some servers put one on everything.
func asUTF8(header http.Header, body []byte) []byte {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	charset, err := htmlindex.Get(parameters["charset"])
	// An SVG image states its own encoding, and is passed on as bytes.
	if err != nil || !mediatype.IsTextual(mediaType) || strings.HasPrefix(mediaType, "image/") || isText(body) {
		return body
	}
	converted, err := charset.NewDecoder().Bytes(body)
	if err != nil || bytes.ContainsRune(converted, utf8.RuneError) {
		return body
	}
	return bytes.TrimPrefix(converted, []byte("\uFEFF"))
}

// headerLines leaves out cookies, which may be credentials of their own.
func headerLines(header http.Header) string {
	var lines strings.Builder
	_ = header.WriteSubset(&lines, map[string]bool{"Set-Cookie": true}) // a Builder takes everything
	return strings.ReplaceAll(lines.String(), "\r\n", "\n")
}

var (
	// link matches one link of RFC 8288: its target, and its parameters.
	link         = regexp.MustCompile(`<([^>]*)>((?:[^,"]|"(?:[^"\\]|\\.)*")*)`)
	linkProperty = regexp.MustCompile(`;\s*([^\s=;]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^\s;]*)`)
)

// nextPage returns the target of the reply's link whose relation is "next", or nil.
func (e *exchange) nextPage(response *http.Response) *url.URL {
	for _, match := range link.FindAllStringSubmatch(strings.Join(response.Header.Values("Link"), ","), -1) {
		for _, property := range linkProperty.FindAllStringSubmatch(strings.ToLower(match[2]), -1) {
			relations := strings.Fields(strings.Trim(property[2], `"`))
			if property[1] != "rel" || !slices.Contains(relations, "next") {
				continue
			}
			if target, err := e.address.Parse(match[1]); err == nil {
				return e.credentials.unsign(target)
			}
		}
	}
	return nil
}

// argumentsIn says which arguments lead to a link, since a model can call the tool but cannot fetch a URL.
func (e *exchange) argumentsIn(next *url.URL) string {
	before, after := e.address.Query(), next.Query()
	changed := map[string]string{}
	for _, p := range e.op.Parameters {
		if values := after[p.Name]; p.In == Query && len(values) == 1 && !slices.Equal(values, before[p.Name]) {
			changed[p.argument()] = values[0]
		}
	}
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		settings = append(settings, name+" = "+strconv.Quote(changed[name]))
	}
	if settings == nil {
		return ""
	}
	return "\nTo get it, call " + e.op.Tool + " again with " + strings.Join(settings, ", ") + "."
}
