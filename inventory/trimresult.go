package inventory

// A tool's result has texts, and may have structured content too. An offset must
// have one meaning, so one part is trimmed and the others come with each page:
//
//	structured content  that, and its copy among the texts
//	only texts          the longest, or the longest JSON if members are chosen
//
// If the other texts are too long for that, the offset goes through all the texts
// in turn. A caller who chooses members then gets the JSON alone.

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/invgen/invgen/inventory/internal/trim"
	"github.com/invgen/invgen/inventory/internal/wire"
)

// fits reports whether a result is known to be within a budget. A client shows the
// model either the text or the structured content, so each may take all of it.
func fits(result *mcp.CallToolResult, budget int) bool {
	structured, isMeasured := wire.StructuredSize(result)
	return budget == 0 || isMeasured && max(structured, textBytes(result.Content)) <= budget
}

// trimResult trims a sealed result. It copies what it changes, since a handler may share its contents.
func trimResult(result *mcp.CallToolResult, options trim.Options) error {
	result.Content = slices.Clone(result.Content)
	structured, _ := result.StructuredContent.(json.RawMessage)
	main := mainText(result.Content, structured, options)
	var note string
	if crowdOut(result.Content, main, options.Budget) {
		wantsJSON := len(options.Fields) > 0 && (structured != nil || options.ChoosesMembers())
		if !wantsJSON {
			return pageTexts(result, structured, options)
		}
		main = keepOnly(result, main)
		note = "The result's other texts are left out. To read them, call again without " + trim.FieldsArgument + "."
		options.Budget -= len(note)
	}
	var err error
	if structured != nil {
		err = trimStructured(result, structured, main, options)
	} else {
		err = trimText(result, main, options)
	}
	addNote(result, note)
	return err
}

// crowdOut reports whether the texts are over a budget, and those beside the main one take more than half of it.
func crowdOut(contents []mcp.Content, main, budget int) bool {
	all := textBytes(contents)
	return budget > 0 && all > budget && all-len(textAt(contents, main)) > budget/2
}

// keepOnly leaves out every text but the one at a position, and returns where that is then.
func keepOnly(result *mcp.CallToolResult, position int) int {
	var kept []mcp.Content
	moved := noText
	for i, content := range result.Content {
		if i == position {
			moved = len(kept)
		}
		if i == position || textOf(content) == "" {
			kept = append(kept, content)
		}
	}
	result.Content = kept
	return moved
}

// pageTexts keeps one page of all the texts. What has no text, such as an image, comes with the text after it.
func pageTexts(result *mcp.CallToolResult, structured []byte, options trim.Options) error {
	var note string
	if structured != nil {
		kept, err := trim.JSON(structured, trim.Options{Brief: options.Brief, Budget: options.Budget})
		if err != nil {
			return err
		}
		result.StructuredContent = json.RawMessage(kept.Data)
		if kept.Note != "" { // any offset in it would be taken for one in the texts
			note = "The structured content is shortened. To get it alone, call again with " + trim.FieldsArgument + `: dotted paths, or ["*"] for all.`
			options.Budget -= len(note)
		}
	}
	texts := make([]string, len(result.Content))
	for i, content := range result.Content {
		texts[i] = textOf(content)
		// A link stays whole, so one that counted for several pages would come with each.
		if isLink(content) {
			texts[i] = texts[i][:min(len(texts[i]), options.PageBytes())]
		}
	}
	page, err := trim.Texts(texts, options)
	if err != nil {
		return err
	}
	var kept []mcp.Content
	offset, isLast := 0, page.Note == ""
	for i, text := range texts {
		if part := page.Of(text, offset); part != "" {
			kept = append(kept, withText(result.Content[i], part))
		} else if text == "" && offset >= page.Start && (offset < page.End || isLast) {
			kept = append(kept, result.Content[i])
		}
		offset += len(text)
	}
	result.Content = kept
	addNote(result, note)
	addNote(result, page.Note)
	return nil
}

// trimStructured trims a result's structured content, and puts the same in the text at textCopy, if there is one.
func trimStructured(result *mcp.CallToolResult, structured []byte, textCopy int, options trim.Options) error {
	if textCopy != noText {
		options.Budget = budgetFor(result.Content, textCopy, options.Budget)
	}
	kept, err := trim.JSON(structured, options)
	if err != nil {
		return err
	}
	result.StructuredContent = json.RawMessage(kept.Data)
	// The text may be longer than its original, as when it is indented.
	copyOverflows := options.Budget > 0 && len(textAt(result.Content, textCopy)) > options.Budget
	if len(kept.Data) < len(structured) || copyOverflows {
		replaceText(result, textCopy, string(kept.Data))
	}
	addNote(result, kept.Note)
	return nil
}

// trimText trims one text of a result: by members and items if it is JSON, and else by lines.
func trimText(result *mcp.CallToolResult, position int, options trim.Options) error {
	text := textAt(result.Content, position)
	options.Budget = budgetFor(result.Content, position, options.Budget)
	kept, note, err := trimJSONOrLines(text, options)
	if err != nil {
		return err
	}
	replaceText(result, position, kept)
	addNote(result, note)
	return nil
}

func trimJSONOrLines(text string, options trim.Options) (kept, note string, _ error) {
	// A JSON string has nothing to leave out, however long it is.
	if !strings.HasPrefix(text, `"`) {
		shorter, err := trim.JSON([]byte(text), options)
		if !errors.Is(err, trim.ErrNotJSON) {
			return string(shorter.Data), shorter.Note, err
		}
	}
	page, err := trim.Texts([]string{text}, options)
	return page.Of(text, 0), page.Note, err
}

// budgetFor returns what the other texts leave of a budget for the one at a position.
func budgetFor(contents []mcp.Content, position, budget int) int {
	others := textBytes(contents) - len(textAt(contents, position))
	return max(budget-others, budget/2)
}

// noText is the position of a text that a result does not have.
const noText = -1

// mainText returns the position of the text to trim.
func mainText(contents []mcp.Content, structured []byte, options trim.Options) int {
	if structured != nil {
		return copyAmong(contents, structured)
	}
	if len(contents) > 1 && options.ChoosesMembers() {
		if position := longestText(contents, trim.IsJSONContainer); position != noText {
			return position
		}
	}
	return longestText(contents, func(string) bool { return true })
}

// copyAmong returns the position of the text that repeats the structured content.
func copyAmong(contents []mcp.Content, structured []byte) int {
	if exact := slices.IndexFunc(contents, func(content mcp.Content) bool { return textOf(content) == string(structured) }); exact != noText {
		return exact
	}
	if position := longestText(contents, trim.IsJSONContainer); position != noText && trim.IsCopy(textAt(contents, position), structured) {
		return position
	}
	return noText
}

// longestText returns the position of the first of the longest texts that qualify. A link never does, since it cannot be cut.
func longestText(contents []mcp.Content, qualifies func(text string) bool) int {
	longest, size := noText, 0
	for i, content := range contents {
		if text := textOf(content); len(text) > size && !isLink(content) && qualifies(text) {
			longest, size = i, len(text)
		}
	}
	return longest
}

func textBytes(contents []mcp.Content) (size int) {
	for _, content := range contents {
		size += len(textOf(content))
	}
	return size
}

func textAt(contents []mcp.Content, position int) string {
	if position == noText {
		return ""
	}
	return textOf(contents[position])
}

// textOf returns what a model reads of a content. Images, sound and blobs have no text.
func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		if content != nil {
			return content.Text
		}
	case *mcp.EmbeddedResource:
		if content != nil && content.Resource != nil {
			return content.Resource.Text
		}
	case *mcp.ResourceLink:
		if content != nil {
			return content.URI + content.Name + content.Title + content.Description
		}
	}
	return ""
}

func isLink(content mcp.Content) bool {
	_, is := content.(*mcp.ResourceLink)
	return is
}

// withText returns a copy of a content that has a text, with another. A link stays whole.
func withText(content mcp.Content, text string) mcp.Content {
	switch content := content.(type) {
	case *mcp.TextContent:
		replaced := *content
		replaced.Text = text
		return &replaced
	case *mcp.EmbeddedResource:
		replaced := *content
		replaced.Resource = new(*content.Resource)
		replaced.Resource.Text = text
		return &replaced
	}
	return content
}

func replaceText(result *mcp.CallToolResult, position int, text string) {
	if position != noText {
		result.Content[position] = withText(result.Content[position], text)
	}
}

func addNote(result *mcp.CallToolResult, note string) {
	if note != "" {
		result.Content = append(result.Content, &mcp.TextContent{Text: note})
	}
}
