package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/members"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/internal/schema"
)

// successes returns the Response Objects of an operation's successful replies.
func (a *API) successes(op *Operation) []*schema.Node {
	var responses []*schema.Node
	for _, response := range op.Source.Get("responses").Members() {
		if strings.HasPrefix(response.Name, "2") {
			described, _ := a.doc.Follow(response.Value) // no request rests on a reply, so a fault there does no harm
			responses = append(responses, described)
		}
	}
	return responses
}

// accept returns the media types of an operation's successful replies: JSON alone, if that is among them.
func (a *API) accept(op *Operation) string {
	offered := a.inherited(op, "produces").Strings()
	for _, response := range a.successes(op) {
		offered = append(offered, namesIn(response.Get("content"))...)
	}
	offered = slices.DeleteFunc(offered, func(mediaType string) bool { return !mediatype.IsValid(mediaType) })
	if best := preferred(offered); mediatype.IsJSON(best) && !mediatype.IsRange(best) {
		return best
	}
	slices.Sort(offered)
	return strings.Join(slices.Compact(offered), ", ")
}

// unshownHeaders are the declared headers that a result does not repeat.
var unshownHeaders = []string{
	// These are credentials.
	"set-cookie", "authorization",
	// The client shows these in its own words.
	"link", "location",
	// These are for browsers, caches and the connection, and would cost every result their bytes.
	"cache-control", "connection", "content-encoding", "content-length", "content-security-policy", "content-type",
	"date", "expires", "pragma", "server", "strict-transport-security", "transfer-encoding", "vary",
	"x-content-type-options", "x-frame-options", "x-xss-protection",
}

// replyHeaders returns the headers that an operation's successful replies declare.
func (a *API) replyHeaders(op *Operation) []string {
	responses := a.successes(op)
	if responses == nil {
		fallback, _ := a.doc.Follow(op.Source.Get("responses").Get("default"))
		responses = append(responses, fallback)
	}
	var names []string
	for _, response := range responses {
		for _, name := range namesIn(response.Get("headers")) {
			lower := strings.ToLower(name)
			isUnshown := slices.Contains(unshownHeaders, lower) || strings.HasPrefix(lower, "access-control-")
			isKnown := slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
			if protocol.IsToken(name) && !isUnshown && !isKnown {
				names = append(names, name)
			}
		}
	}
	return names
}

// briefExtension is the key by which an operation lists the members that its tool sends by default.
const briefExtension = "x-invgen-brief"

// The levels of a reply that are read: for the tables an envelope and its items, and for a brief view more.
const (
	statedDepth = 2
	briefDepth  = 4
)

// replyMembers returns the members of the first successful reply that is described as JSON, or nil.
func (a *API) replyMembers(op *Operation, depth int) *members.Tree {
	// The tool works without this knowledge, so a reference that leads nowhere only leaves members unknown.
	resolve := func(reference *schema.Node) *schema.Node {
		target, _ := a.doc.Resolve(reference)
		return target
	}
	for _, reply := range a.successes(op) {
		described := reply.Get("schema")
		for _, media := range reply.Get("content").Members() {
			if mediatype.IsJSON(media.Name) || mediatype.IsRange(media.Name) {
				described = cmp.Or(described, media.Value.Get("schema"))
			}
		}
		if described != nil {
			return members.FromSchema(described, resolve, depth)
		}
	}
	return nil
}

// briefPath matches what can stand as one word of //inv:brief.
var briefPath = regexp.MustCompile(`^[\pL\pN_@$+.-]+$`)

// brief reads the extension: a list of paths, or one text with spaces or commas between them.
func (a *API) brief(op *Operation) ([]string, error) {
	stated := op.Source.Get(briefExtension)
	if stated == nil {
		return nil, nil
	}
	if err := a.checkNames(stated, briefExtension); err != nil {
		return nil, err
	}
	paths := strings.Fields(strings.ReplaceAll(strings.Join(stated.Strings(), " "), ",", " "))
	if len(paths) == 0 {
		return nil, a.doc.Problemf(stated, "%s must list some members, as in [number, user.login]", briefExtension)
	}
	var unknown *members.Tree // which checks the form alone
	if err := unknown.Check(paths...); err != nil {
		return nil, a.doc.Problemf(stated, "%s: %v", briefExtension, err)
	}
	promised := a.replyMembers(op, briefDepth)
	for _, path := range paths {
		if !briefPath.MatchString(path) {
			return nil, a.doc.Problemf(stated, "%s takes names joined by dots, which pass through lists, and not %q", briefExtension, path)
		}
		// Replies often have more than their documents say, so the path stays.
		if err := promised.Check(path); err != nil {
			a.reportf(stated, "by the document, %v", err)
		}
	}
	return paths, nil
}
