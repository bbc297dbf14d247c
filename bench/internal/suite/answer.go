package suite

import (
	"slices"
	"testing"

	json "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/invgen/invgen/bench/internal/wire"
)

// A result has the members of any result that say whether it is the right one.
type result struct {
	Tools             []named `json:"tools"`
	Prompts           []named `json:"prompts"`
	Resources         []named `json:"resources"`
	ResourceTemplates []named `json:"resourceTemplates"`

	Content  []text `json:"content"`
	Contents []text `json:"contents"`
	Messages []struct {
		Content text `json:"content"`
	} `json:"messages"`
	Structured jsontext.Value `json:"structuredContent"`
	IsError    bool           `json:"isError"`
}

type named struct {
	Name string `json:"name"`
}

type text struct {
	Text string `json:"text"`
}

func parseResult(b *testing.B, answer []byte) *result {
	var response struct {
		Result *result `json:"result"`
	}
	if err := json.Unmarshal(answer, &response); err != nil || response.Result == nil {
		b.Fatalf("no result (%v) in %.300s", err, answer)
	}
	return response.Result
}

// gist returns the names that a result lists, sorted, or the texts that it holds.
func (r *result) gist() []string {
	gist := convert(slices.Concat(r.Tools, r.Prompts, r.Resources, r.ResourceTemplates), func(n named) string { return n.Name })
	slices.Sort(gist)
	texts := slices.Concat(r.Content, r.Contents)
	for _, message := range r.Messages {
		texts = append(texts, message.Content)
	}
	if r.Structured != nil && r.Structured.Canonicalize() == nil {
		// Its text is the same JSON, in whatever order of members the server chose.
		return []string{string(r.Structured)}
	}
	return append(gist, convert(texts, func(t text) string { return t.Text })...)
}

// requireGist fails unless an answer is a success with just these names or texts.
func requireGist(b *testing.B, answer []byte, want []string) {
	want = slices.Sorted(slices.Values(want))
	if r := parseResult(b, answer); r.IsError || !slices.Equal(r.gist(), want) {
		b.Fatalf("want the %d names or texts that start with %q, got %.300s", len(want), want[0], answer)
	}
}

// A verified exchange has given the right answer once. Reading every answer
// would drown the server's time, so later ones need only be as long.
type verified struct {
	exchange wire.Exchange
	length   int
}

func verifyWith(b *testing.B, exchange wire.Exchange, requireRight func(answer []byte)) verified {
	answer, err := exchange()
	check(b, err)
	requireRight(answer)
	return verified{exchange, len(answer)}
}

func verify(b *testing.B, exchange wire.Exchange, want []string) verified {
	return verifyWith(b, exchange, func(answer []byte) { requireGist(b, answer, want) })
}

func (v verified) repeat(b *testing.B) {
	answer, err := v.exchange()
	if err != nil || len(answer) != v.length {
		b.Fatalf("the answer changed (%v): %.300s", err, answer)
	}
}

// measure times the exchanges in rotation.
func measure(b *testing.B, exchanges ...verified) {
	for i := 0; b.Loop(); i++ {
		exchanges[i%len(exchanges)].repeat(b)
	}
}
