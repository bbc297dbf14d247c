package otelmcp

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/inventory"
)

// A metaCarrier lets a propagator read the string members of a message's _meta.
type metaCarrier struct{ message *inventory.Message }

func (c metaCarrier) Get(key string) string {
	member := c.message.Meta(key)
	if member == nil {
		return ""
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, len(member)), member)
	if err != nil {
		return ""
	}
	return string(text)
}

// Keys returns nothing, since a message gives its members only by name.
func (metaCarrier) Keys() []string { return nil }

// Set does nothing, since an observer must not change a message.
func (metaCarrier) Set(string, string) {}
