package peer

import (
	"encoding/json"
	"strconv"
	"sync"
)

// The tools that the benchmarks call. Every catalog has them.
const (
	SearchTool    = "search_records"
	SummarizeTool = "summarize_records"
	ImportTool    = "import_records"
	ExportTool    = "export_records"
)

// Handbook is the text of every resource.
const Handbook = "Lift with your knees."

// Review returns the text of every prompt.
func Review(project, entry string) string { return "Review " + entry + " of " + project + "." }

// Entry returns the text of every template.
func Entry(project, entry string) string { return entry + " of " + project }

// A Result is a tool's text, and its structured content or nil.
type Result struct {
	Text       string
	Structured any
}

// A Handler does what a tool's typed handler does, and checks nothing. It has
// two forms, so that no library decodes the arguments a second time.
type Handler struct {
	FromMap  func(arguments map[string]any) (Result, error)
	FromJSON func(arguments []byte) (Result, error)
}

var (
	searchHandler    = Handler{fromMap(readSearch, search.text), fromJSON(search.text)}
	summarizeHandler = Handler{fromMap(readSearch, search.summary), fromJSON(search.summary)}
	importHandler    = Handler{countMap, fromJSON(batch.count)}
	exportHandler    = Handler{fromMap(readExport, export.page), fromJSON(export.page)}
)

// HandlerOf returns a tool's handler. The tools that are never called share one.
func HandlerOf(tool string) *Handler {
	switch tool {
	case SummarizeTool:
		return &summarizeHandler
	case ImportTool:
		return &importHandler
	case ExportTool:
		return &exportHandler
	}
	return &searchHandler
}

func fromMap[In any](read func(map[string]any) In, work func(In) (Result, error)) func(map[string]any) (Result, error) {
	return func(arguments map[string]any) (Result, error) { return work(read(arguments)) }
}

func fromJSON[In any](work func(In) (Result, error)) func([]byte) (Result, error) {
	return func(arguments []byte) (Result, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return Result{}, err
		}
		return work(in)
	}
}

// member returns an argument, or the zero value if it is absent or of another type.
func member[T any](arguments map[string]any, name string) T {
	value, _ := arguments[name].(T)
	return value
}

type search struct {
	Project string `json:"project"`
	Query   string `json:"query"`
	State   string `json:"state"`
	PerPage int    `json:"per_page"`
	Drafts  bool   `json:"drafts"`
	Labels  []any  `json:"labels"`
}

func readSearch(arguments map[string]any) search {
	return search{
		Project: member[string](arguments, "project"),
		Query:   member[string](arguments, "query"),
		State:   member[string](arguments, "state"),
		PerPage: int(member[float64](arguments, "per_page")),
		Drafts:  member[bool](arguments, "drafts"),
		Labels:  member[[]any](arguments, "labels"),
	}
}

func (s search) text() (Result, error) {
	text := s.Project + " " + s.Query + " " + s.State + " " + strconv.Itoa(s.PerPage) + " " +
		strconv.FormatBool(s.Drafts) + " " + strconv.Itoa(len(s.Labels))
	return Result{Text: text}, nil
}

func (s search) summary() (Result, error) { return structured(s) }

// structured encodes a value once, for both the text and the structured content.
func structured(value any) (Result, error) {
	encoded, err := json.Marshal(value)
	return Result{Text: string(encoded), Structured: json.RawMessage(encoded)}, err
}

type row struct {
	Title string `json:"title"`
	Count int    `json:"count"`
	State string `json:"state"`
}

var storedRows = sync.OnceValue(func() []row {
	rows := make([]row, 25_000)
	for i := range rows {
		rows[i] = row{"crate " + strconv.Itoa(i), i % 1000, "open"}
	}
	return rows
})

type export struct {
	Count int `json:"count"`
}

func readExport(arguments map[string]any) export {
	return export{int(member[float64](arguments, "count"))}
}

func (e export) page() (Result, error) {
	return structured(struct {
		Rows []row `json:"rows"`
	}{storedRows()[:e.Count]})
}

type batch struct {
	Rows    []row  `json:"rows"`
	Numbers []int  `json:"numbers"`
	Text    string `json:"text"`
}

func (b batch) count() (Result, error) {
	return Result{Text: strconv.Itoa(len(b.Rows) + len(b.Numbers) + len(b.Text))}, nil
}

func countMap(arguments map[string]any) (Result, error) {
	rows, numbers := member[[]any](arguments, "rows"), member[[]any](arguments, "numbers")
	text := member[string](arguments, "text")
	return Result{Text: strconv.Itoa(len(rows) + len(numbers) + len(text))}, nil
}
