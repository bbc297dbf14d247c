package importer

import (
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	"github.com/invgen/invgen/cmd/invgen/internal/importer/source"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/internal/mediatype"
	"github.com/invgen/invgen/internal/schema"
)

// icons returns those of a listed tool that //inv:icon takes, and reports the rest.
func (i *importer) icons(tool *schema.Node) (icons []source.Icon) {
	for _, node := range tool.Get("icons").Elements() {
		icon, err := readIcon(node.Get("src").Text())
		if err != nil {
			i.remarkf(node, "the icon is dropped: %v", err)
			continue
		}
		if theme := node.Get("theme").Text(); theme == "light" || theme == "dark" {
			icon.Theme = theme
		}
		icons = append(icons, icon)
	}
	return icons
}

func readIcon(address string) (source.Icon, error) {
	data, isData := strings.CutPrefix(address, "data:")
	if !isData {
		return source.Icon{URL: address}, gen.CheckIconURL(address)
	}
	mediaType, escaped, _ := strings.Cut(data, ",")
	content, err := url.PathUnescape(escaped)
	image := []byte(content)
	if err == nil && strings.HasSuffix(mediaType, ";base64") {
		image, err = base64.StdEncoding.DecodeString(content)
	}
	if err != nil {
		return source.Icon{}, errors.New("its data is not validly encoded")
	}
	extension, err := gen.IconExtension(mediatype.Essence(mediaType), image)
	return source.Icon{Image: image, Extension: extension}, err
}
