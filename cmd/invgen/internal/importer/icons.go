package importer

import (
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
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

// strayPercent matches a percent sign that starts no escape, as in an SVG's width='100%'. Browsers take it as it is.
var strayPercent = regexp.MustCompile(`%([^0-9A-Fa-f%]|$)`)

func readIcon(address string) (source.Icon, error) {
	data, isData := strings.CutPrefix(address, "data:")
	if !isData {
		return source.Icon{URL: address}, gen.CheckIconURL(address)
	}
	mediaType, escaped, _ := strings.Cut(data, ",")
	content, err := url.PathUnescape(strayPercent.ReplaceAllString(escaped, "%25$1"))
	image := []byte(content)
	if err == nil && strings.HasSuffix(mediaType, ";base64") {
		image, err = base64.StdEncoding.DecodeString(content)
	}
	if err != nil {
		return source.Icon{}, errors.New("its data is not validly encoded")
	}
	if len(image) == 0 {
		return source.Icon{}, errors.New("it has no data")
	}
	extension, err := gen.IconExtension(mediatype.Essence(mediaType), image)
	return source.Icon{Image: image, Extension: extension}, err
}
