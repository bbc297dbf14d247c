package suggest_test

import (
	"strings"
	"testing"

	"github.com/invgen/invgen/internal/suggest"
)

func TestHint(t *testing.T) {
	candidates := []string{"id", "repo", "repos", "per_page", "名前"}
	for name, want := range map[string]string{
		"reposs":   "repos",
		"rpeo":     "repo",
		"PER-PAGE": "per_page",
		"ids":      "id",
		"名字":       "名前",
		"q":        "",
		"":         "",
		"issues":   "",
	} {
		if want != "" {
			want = `; did you mean "` + want + `"?`
		}
		if got := suggest.Hint(name, candidates); got != want {
			t.Errorf("Hint(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestAHugeNameHasNoHint(t *testing.T) {
	if got := suggest.Hint(strings.Repeat("a", 1<<20), []string{"a", strings.Repeat("a", 1<<19)}); got != "" {
		t.Errorf("got %.40s", got)
	}
}
