package model

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/invgen/invgen/gen/internal/directive"
	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/protocol"
	"github.com/invgen/invgen/inventory"
)

// readFact writes what one well-formed line says into the item's entries of the
// tables. A directive that is a plain fact needs nothing more of this package.
func (b *builder) readFact(item *Item, line directive.Directive) {
	switch line.Name {
	case directive.Access:
		item.Common.Access = inventory.Access(line.Text())
	case directive.Insiders:
		item.Common.Insiders = true
	case directive.Requires:
		b.readRequirement(&item.Common.Requires, line.Args)
	case directive.Title:
		item.Common.Title = line.Text()
	case directive.Meta:
		b.readMeta(item, line.Args)
	case directive.Timeout:
		item.Common.Timeout = b.timeout(line.Args[0])
	case directive.Hints:
		item.Tool.Idempotent = item.Tool.Idempotent || line.Has("idempotent")
		item.Tool.ClosedWorld = item.Tool.ClosedWorld || line.Has("closed-world")
	case directive.Confirm:
		item.Tool.Confirm, item.Tool.ConfirmText = true, b.question(line)
	case directive.UI:
		item.Tool.UI, item.pagePos = line.Text(), line.Args[0].Pos
	case directive.HTTP:
		b.readRequest(&item.Tool.Endpoint, line.Args)
	case directive.Credential:
		b.readCredential(&item.Tool.Endpoint, line.Args)
	case directive.MIME:
		item.MIMEType = b.mediaType(line.Args[0])
	case directive.Subscribable:
		item.Resource.Subscribable = true
	case directive.Size:
		item.Resource.Size = b.size(item, line.Args[0])
	case directive.Audience:
		item.Resource.Annotations.Audience = slices.Sorted(slices.Values(Texts(distinct(line.Args))))
	case directive.Priority:
		item.Resource.Annotations.Priority = b.priority(line.Args[0])
	case directive.Modified:
		item.Resource.Annotations.LastModified = b.timestamp(line.Args[0])
	}
}

var switchWords = []string{"true", "false", "yes", "no", "on", "off"}

func (b *builder) question(line directive.Directive) string {
	if slices.Contains(switchWords, strings.ToLower(line.Text())) {
		b.diags.Errorf(line.Pos, "%q would be the question that the user is asked; write the directive alone, or leave it out", line.Text())
	}
	return line.Text()
}

func (b *builder) timeout(word Word) time.Duration {
	timeout, err := time.ParseDuration(word.Text)
	if err != nil || timeout <= 0 {
		b.diags.Errorf(word.Pos, "%q is not a time above zero with a unit, such as 30s or 1m30s", word.Text)
	}
	return timeout
}

func (b *builder) mediaType(word Word) string {
	if !mediatype.IsValid(word.Text) {
		b.diags.Errorf(word.Pos, "%q is not a media type such as text/markdown", word.Text)
	}
	return word.Text
}

func (b *builder) size(item *Item, word Word) int64 {
	size, err := strconv.ParseInt(word.Text, 10, 64)
	switch {
	case item.Kind == inventory.KindTemplate:
		b.diags.Errorf(word.Pos, "the template %q serves many resources, so it has no one size", item.Name.Text)
	case err != nil || size <= 0:
		b.diags.Errorf(word.Pos, "%q is not a number of bytes above zero, such as 2048", word.Text)
	}
	return size
}

func (b *builder) priority(word Word) *float64 {
	priority, err := strconv.ParseFloat(word.Text, 64)
	inRange := 0 <= priority && priority <= 1
	if err != nil || !inRange {
		b.diags.Errorf(word.Pos, "%q is not a number from 0 to 1, such as 0.8", word.Text)
	}
	return &priority
}

// timestamp spells a time as every client reads it; Go's parser takes more than RFC 3339 does.
func (b *builder) timestamp(word Word) string {
	moment, err := time.Parse(time.RFC3339, strings.ToUpper(word.Text))
	var text []byte
	if err == nil {
		text, err = moment.MarshalText()
	}
	if err != nil {
		b.diags.Errorf(word.Pos, "%q is not an RFC 3339 time such as 2030-01-31T15:04:05Z", word.Text)
	}
	return string(text)
}

var requirementNames = []string{"protocol", "elicitation", "sampling", "roots"}

func (b *builder) readRequirement(client *inventory.Client, args []Word) {
	what, which := args[0], args[len(args)-1]
	switch alone := len(args) == 1; {
	case !slices.Contains(requirementNames, what.Text):
		b.diags.Errorf(what.Pos, "unknown requirement %q; it is one of %s", what.Text, strings.Join(requirementNames, ", "))
	case what.Text == "sampling" && alone:
		client.Sampling = true
	case what.Text == "roots" && alone:
		client.Roots = true
	case what.Text == "sampling" || what.Text == "roots":
		b.diags.Errorf(which.Pos, "%s takes nothing after it; give each requirement a line of its own", what.Text)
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

// metaKey is the protocol's syntax: an optional prefix of dotted labels and a slash, then a name.
var metaKey = regexp.MustCompile(`^([A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?(\.[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$`)

func (b *builder) readMeta(item *Item, args []Word) {
	key, value := args[len(args)-2], args[len(args)-1]
	switch {
	case key.Text == "insiders" && len(args) == 2:
		b.diags.Errorf(key.Pos, `"insiders" would be the key, and the value sent to everyone; write //inv:meta insiders KEY JSON`)
	case !metaKey.MatchString(key.Text):
		b.diags.Errorf(key.Pos, "%q is not a valid _meta key, such as ui or com.example/tier", key.Text)
	case item.meta(key.Text) != nil:
		b.diags.Errorf(key.Pos, "the _meta key %q is given twice", key.Text)
	case key.Text == appsKey:
		item.appsMeta = value
	}
	item.Common.Meta = append(item.Common.Meta, inventory.Meta{Key: key.Text, JSON: value.Text, Insiders: len(args) == 3})
}

// meta returns a member of the item's _meta, or nil.
func (it *Item) meta(key string) *inventory.Meta {
	for i := range it.Common.Meta {
		if it.Common.Meta[i].Key == key {
			return &it.Common.Meta[i]
		}
	}
	return nil
}

// IsMetaKey reports whether a key of _meta can be given in a directive.
func IsMetaKey(key string) bool { return key != "insiders" && metaKey.MatchString(key) }
