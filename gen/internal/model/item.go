package model

import (
	"go/types"
	"mime"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

func (b *builder) addItem(d *directive.Declaration, function *types.Func) {
	if d.Args == nil {
		return // without a name, nothing more could be said about it
	}
	item := &Item{
		Kind:        kindOf(d),
		Constant:    Constant{d.Args[0], b.description(d)},
		Access:      inventory.Read,
		Aliases:     distinct(d.Words(directive.Alias)),
		Toolsets:    distinct(d.Words(directive.Toolsets)),
		Features:    distinct(d.Words(directive.Features)),
		HasToolsets: d.All(directive.Toolsets) != nil,
		HasScopes:   d.All(directive.Scopes) != nil,
		Insiders:    d.All(directive.Insiders) != nil,
		Scopes:      b.scopeGroups(d.Words(directive.Scopes)),
		Requires:    b.requirements(d),
		Icons:       b.icons(d),
		Meta:        b.meta(d),
		TextOutput:  b.textOutput(d),
	}
	if d.Name == directive.Resource {
		item.URI, item.Subscribable = d.Args[1], d.All(directive.Subscribable) != nil
	}
	if item.Kind == inventory.KindTool && d.All(directive.Access) == nil {
		b.diags.Errorf(d.Pos, "tool %q has no //inv:access line; say whether it is read, write or destructive", item.Name.Text)
	}
	for _, access := range d.Words(directive.Access) {
		item.Access = inventory.Access(access.Text)
	}
	for _, title := range d.Words(directive.Title) {
		item.Title = title.Text
	}
	hints := Texts(d.Words(directive.Hints))
	item.Idempotent, item.ClosedWorld = slices.Contains(hints, "idempotent"), slices.Contains(hints, "closed-world")
	for _, word := range d.Words(directive.MIME) {
		if mediaType, _, err := mime.ParseMediaType(word.Text); err != nil || !strings.Contains(mediaType, "/") {
			b.diags.Errorf(word.Pos, "%q is not a media type such as text/markdown", word.Text)
		}
		item.MIMEType = word.Text
	}
	for _, name := range d.Words(directive.Enabled) {
		item.Enabled = b.enabledFunc(function, name)
	}
	for _, name := range d.Words(directive.Complete) {
		item.Completer = b.completer(item, function, name)
	}
	// The types of code that does not compile may be incomplete, or even infinite.
	if b.readHandler(item, function) && b.program.Compiles(function.Pkg()) {
		b.describeInput(item, d)
		b.describeOutput(item)
	}
	b.Items = append(b.Items, item)
}

func kindOf(d *directive.Declaration) inventory.Kind {
	switch {
	case d.Name == directive.Tool:
		return inventory.KindTool
	case d.Name == directive.Prompt:
		return inventory.KindPrompt
	case strings.ContainsAny(d.Args[1].Text, "{}"):
		return inventory.KindTemplate
	}
	return inventory.KindResource
}

// NoScopes is the word for an item that needs none.
const NoScopes = "none"

// scopeGroups reads "a b|c", in which each | is a word of its own.
func (b *builder) scopeGroups(words []Word) [][]Word {
	if len(words) == 1 && words[0].Text == NoScopes {
		return nil
	}
	var groups [][]Word
	for i, word := range words {
		continues := i > 0 && words[i-1].Text == "|"
		switch {
		case word.Text == "|" && (i == 0 || continues || i == len(words)-1):
			b.diags.Errorf(word.Pos, "a | needs a scope on each side")
			return nil
		case word.Text == "|":
		case word.Text == NoScopes:
			b.diags.Errorf(word.Pos, "%q cannot stand beside a scope", NoScopes)
			return nil
		case strings.Contains(word.Text, ","):
			b.diags.Errorf(word.Pos, `a comma could mean "and" or "or"; write "a b" if both are needed, and "a|b" if one will do`)
			return nil
		case continues:
			groups[len(groups)-1] = append(groups[len(groups)-1], word)
		default:
			groups = append(groups, []Word{word})
		}
	}
	return groups
}

var requirementNames = []string{"protocol", "elicitation", "sampling", "roots"}

func (b *builder) requirements(d *directive.Declaration) (client inventory.Client) {
	for _, line := range d.All(directive.Requires) {
		if line.Args == nil {
			continue
		}
		what, which := line.Args[0], line.Args[len(line.Args)-1]
		switch alone := len(line.Args) == 1; {
		case !slices.Contains(requirementNames, what.Text):
			b.diags.Errorf(what.Pos, "unknown requirement %q; it is one of %s", what.Text, strings.Join(requirementNames, ", "))
		case what.Text == "sampling" || what.Text == "roots":
			if !alone {
				b.diags.Errorf(which.Pos, "%s takes nothing after it; give each requirement a line of its own", what.Text)
			}
			client.Sampling, client.Roots = client.Sampling || what.Text == "sampling", client.Roots || what.Text == "roots"
		case alone:
			b.diags.Errorf(what.Pos, `%s needs a word after it, as in "protocol %s" or "elicitation form"`, what.Text, protocol.Stateless)
		case what.Text == "protocol":
			if _, err := time.Parse(time.DateOnly, which.Text); err != nil {
				b.diags.Errorf(which.Pos, "%q is not the date of a protocol revision, such as %s", which.Text, protocol.Stateless)
			} else if which.Text > protocol.Stateless {
				b.diags.Errorf(which.Pos, "no client could have protocol %s; the newest is %s", which.Text, protocol.Stateless)
			}
			client.Protocol = max(client.Protocol, which.Text)
		case which.Text == "form":
			client.FormElicitation = true
		case which.Text == "url":
			client.URLElicitation = true
		default:
			b.diags.Errorf(which.Pos, "unknown kind of elicitation %q; it is form or url", which.Text)
		}
	}
	return client
}

// metaKey is the protocol's form: an optional prefix of dotted labels and a slash, then a name.
var metaKey = regexp.MustCompile(`^([A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?(\.[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$`)

func (b *builder) meta(d *directive.Declaration) []inventory.Meta {
	var members []inventory.Meta
	for _, line := range d.All(directive.Meta) {
		if line.Args == nil {
			continue
		}
		key, value := line.Args[len(line.Args)-2], line.Args[len(line.Args)-1]
		switch {
		case key.Text == "insiders" && len(line.Args) == 2:
			b.diags.Errorf(key.Pos, `"insiders" would be the key, and the value sent to everyone; write //inv:meta insiders KEY JSON`)
		case !metaKey.MatchString(key.Text):
			b.diags.Errorf(key.Pos, "%q is not a valid _meta key, such as ui or com.example/tier", key.Text)
		case slices.ContainsFunc(members, func(m inventory.Meta) bool { return m.Key == key.Text }):
			b.diags.Errorf(key.Pos, "the _meta key %q is given twice", key.Text)
		}
		members = append(members, inventory.Meta{Key: key.Text, JSON: value.Text, Insiders: len(line.Args) == 3})
	}
	return members
}
