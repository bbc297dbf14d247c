package trim

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A Page is the bytes from Start to End of some texts, counted through them all.
type Page struct {
	Start, End int
	// Note says how to go on. It is empty if there is nothing to say.
	Note string
	// items, if there are any, stand in for the page's only text, which is JSON.
	items []byte
}

// Of returns what the page has of a text that starts at an offset.
func (p Page) Of(text string, offset int) string {
	within := func(at int) int { return min(max(at-offset, 0), len(text)) }
	part := text[within(p.Start):within(p.End)]
	if part != "" && p.items != nil {
		return string(p.items)
	}
	return part
}

// PageBytes returns the size of the longest text that [Texts] never cuts.
func (o Options) PageBytes() int { return max(o.Budget-offsetNoteBytes, utf8.UTFMax) }

// Texts returns the page of some texts that starts at the offset and fits the
// budget. It ends after a whole text, unless the next is too long for any page,
// and then after a line, unless there is none. JSON that is so long has pages of
// its own, which end after a whole item. Fields other than "*" are an error,
// except on a write, and Brief does not apply.
func Texts(texts []string, o Options) (Page, error) {
	all := strings.Join(texts, "")
	page := Page{End: len(all)}
	switch hasFields := len(o.Fields) > 0 && o.ChoosesMembers(); {
	case hasFields && o.Write:
		page.Note = "The result is not JSON, so " + FieldsArgument + " was not applied."
		return page, nil
	case hasFields:
		return Page{}, fmt.Errorf("%w, so it has no members to choose: call again without %s", ErrNotJSON, FieldsArgument)
	case o.Write:
		return page, nil
	case o.Offset < 0 || o.Offset > 0 && o.Offset >= len(all):
		return Page{}, fmt.Errorf("%s %d is outside the text, which has %d bytes", OffsetArgument, o.Offset, len(all))
	}
	room := o.PageBytes()
	if start, first := textAround(texts, o.Offset); len(first) > room && !o.fits(len(all)-start) && IsJSONContainer(first) {
		return o.pageOfItems(first, start, len(all))
	}
	page.Start = runeStart(all, o.Offset)
	remaining := len(all) - page.Start
	if o.fits(remaining) || remaining <= room {
		return page, nil
	}

	limit := page.Start + room
	lastStart, last := textAround(texts, limit)
	from := max(page.Start, lastStart)
	switch newline := strings.LastIndexByte(all[from:limit], '\n'); {
	case len(last) <= room || IsJSONContainer(last):
		page.End = lastStart
	case newline >= 0:
		page.End = from + newline + 1
	default:
		page.End = runeStart(all, limit)
	}
	page.Note = offsetNote("bytes", page.End-page.Start, len(all), page.End)
	return page, nil
}

// pageOfItems returns a page of the JSON that starts at an offset among some texts.
// Inside it, an offset counts items, of which it has fewer than bytes. Every member
// stays, since a caller can choose the members of only one of a result's texts.
func (o Options) pageOfItems(text string, start, allBytes int) (Page, error) {
	data, err := compacted([]byte(text))
	if err != nil {
		return Page{}, err
	}
	skipped := o.Offset - start
	doc, err := newDocument(data).from(skipped)
	if err != nil {
		return Page{}, fmt.Errorf("no page starts at %s %d: use the one that the last page gave", OffsetArgument, o.Offset)
	}
	items, sent, remaining := doc.cut(o.PageBytes(), o.Budget)
	page := Page{Start: o.Offset, End: start + len(text), items: items}
	switch {
	case sent < remaining:
		page.Note = offsetNote("items", sent, skipped+remaining, o.Offset+sent)
	case page.End < allBytes:
		page.Note = "More texts follow. " + nextNote(page.End)
	}
	return page, nil
}

// IsJSONContainer reports whether a text is a JSON object or list.
func IsJSONContainer(text string) bool {
	value := jsontext.Value(text)
	isContainer := value.Kind() == '{' || value.Kind() == '['
	return isContainer && value.IsValid(asWritten...)
}

// textAround returns the text that has the byte at an offset, and where it starts.
func textAround(texts []string, offset int) (start int, _ string) {
	for _, text := range texts {
		if offset < start+len(text) {
			return start, text
		}
		start += len(text)
	}
	return start, ""
}

// runeStart returns where the character at an offset starts.
func runeStart(text string, offset int) int {
	for start := offset; start >= 0 && start < len(text) && offset-start < utf8.UTFMax; start-- {
		if _, size := utf8.DecodeRuneInString(text[start:]); start+size > offset && size > 1 {
			return start
		}
	}
	return offset
}
