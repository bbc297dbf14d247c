package trim

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Page is the bytes from Start to End of some texts, counted through them all.
type Page struct {
	Start, End int
	// Note says how to go on. It is empty if there is nothing to say.
	Note string
}

// Of returns what the page has of a text that starts at an offset.
func (p Page) Of(text string, offset int) string {
	within := func(at int) int { return min(max(at-offset, 0), len(text)) }
	return text[within(p.Start):within(p.End)]
}

// PageBytes returns the size of the longest text that [Texts] never cuts.
func (o Options) PageBytes() int { return max(o.Budget-offsetNoteBytes, utf8.UTFMax) }

// Texts returns the page of some texts that starts at the offset and fits the
// budget. It ends after a whole text, unless the next is too long for any page,
// and then after a line, unless there is none. Fields other than "*" are an
// error, except on a write, and Brief does not apply.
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
	page.Start = runeStart(all, o.Offset)
	remaining := len(all) - page.Start
	room := o.PageBytes()
	if o.fits(remaining) || remaining <= room {
		return page, nil
	}

	limit := page.Start + room
	lastStart, lastSize := textAround(texts, limit)
	from := max(page.Start, lastStart)
	switch newline := strings.LastIndexByte(all[from:limit], '\n'); {
	case lastSize <= room:
		page.End = lastStart
	case newline >= 0:
		page.End = from + newline + 1
	default:
		page.End = runeStart(all, limit)
	}
	page.Note = offsetNote("bytes", page.Start, page.End-page.Start, remaining)
	return page, nil
}

// textAround returns where the text that has the byte at an offset starts, and its size.
func textAround(texts []string, offset int) (start, size int) {
	for _, text := range texts {
		if offset < start+len(text) {
			return start, len(text)
		}
		start += len(text)
	}
	return start, 0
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
