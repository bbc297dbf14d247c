package githubauth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"
)

var (
	oldClassic = strings.Repeat("0a", 20)
	longest    = "ghs_" + strings.Repeat("x", maxTokenBytes-len("ghs_"))
)

var headerTests = []struct {
	header, secret string
	kind           kind
	err            error
}{
	{header: "Bearer ghp_a", secret: "ghp_a", kind: classic},
	{header: "bEARER ghp_a", secret: "ghp_a", kind: classic},
	{header: "token ghp_a", secret: "ghp_a", kind: classic},
	{header: "TOKEN\tghp_a", secret: "ghp_a", kind: classic},
	{header: "  Bearer    ghp_a  ", secret: "ghp_a", kind: classic},
	{header: "ghp_a", secret: "ghp_a", kind: classic},
	{header: "Bearer " + oldClassic, secret: oldClassic, kind: classic},
	{header: "Bearer gho_a", secret: "gho_a", kind: oauth},
	{header: "Bearer github_pat_a_b", secret: "github_pat_a_b", kind: unscoped},
	{header: "Bearer ghu_a", secret: "ghu_a", kind: unscoped},
	{header: "Bearer ghs_1_a-b.c.d", secret: "ghs_1_a-b.c.d", kind: unscoped},
	{header: "Bearer " + longest, secret: longest, kind: unscoped},

	{header: "", err: ErrNoToken},
	{header: "Bearer", err: ErrNoToken},
	{header: "token   ", err: ErrNoToken},

	{header: "Bearer " + longest + "x", err: ErrUnknownToken},
	{header: "Bearer " + oldClassic[1:], err: ErrUnknownToken},
	{header: "Bearer " + oldClassic + "0", err: ErrUnknownToken},
	{header: "Bearer " + oldClassic[1:] + "g", err: ErrUnknownToken},
	{header: "Bearer ghr_a", err: ErrUnknownToken},
	{header: "Bearer ghp_", err: ErrUnknownToken},
	{header: "Bearer GHP_a", err: ErrUnknownToken},
	{header: "Bearerghp_a", err: ErrUnknownToken},
	{header: "Bearer Bearer ghp_a", err: ErrUnknownToken},
	{header: "Bearer ghp_a ghp_b", err: ErrUnknownToken},
	{header: "Bearer ghp_a,ghp_b", err: ErrUnknownToken},
	{header: "Bearer ghp_a\r\nX: y", err: ErrUnknownToken},
	{header: "Bearer ghp_é", err: ErrUnknownToken},
	{header: "Basic ghp_a", err: ErrUnknownToken},
}

func TestParseAuthorization(t *testing.T) {
	for _, tt := range headerTests {
		token, err := parseAuthorization([]string{tt.header})
		if got := token.Secret(); got != tt.secret || kindOf(got) != tt.kind || !errors.Is(err, tt.err) {
			t.Errorf("%.60q: got %.60q of kind %d, %v; want %.60q of kind %d, %v",
				tt.header, got, kindOf(got), err, tt.secret, tt.kind, tt.err)
		}
	}
}

func FuzzParseAuthorization(f *testing.F) {
	for _, tt := range headerTests {
		f.Add(tt.header)
	}
	const space = `[\s\v\x{85}\p{Z}]*`
	grammar := regexp.MustCompile(`^` + space + `(?:(?:[Bb][Ee][Aa][Rr][Ee][Rr]|[Tt][Oo][Kk][Ee][Nn])[ \t]` + space + `)?` +
		`((?:gh[pous]|github_pat)_[\w.~+/=-]+|[[:xdigit:]]{40})` + space + `$`)
	f.Fuzz(func(t *testing.T, header string) {
		var want string
		if match := grammar.FindStringSubmatch(header); match != nil && len(match[1]) <= maxTokenBytes {
			want = match[1]
		}
		token, err := parseAuthorization([]string{header})
		if token.Secret() != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", header, token.Secret(), err, want)
		}
	})
}

func TestTokenNeverPrints(t *testing.T) {
	token, err := ParseToken("ghp_hidden")
	if err != nil {
		t.Fatal(err)
	}
	type exported struct{ Token Token }
	type unexported struct{ token Token }
	var out bytes.Buffer
	for _, value := range []any{
		token, &token, []Token{token}, exported{token}, unexported{token}, &unexported{token},
		ContextWithToken(t.Context(), token),
	} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%p"} {
			fmt.Fprintf(&out, verb+"\n", value)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", value)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "value", value)
		if err := json.NewEncoder(&out).Encode(value); err != nil {
			t.Fatal(err)
		}
	}
	if got := out.String(); strings.Contains(got, "hidden") || !strings.Contains(got, redacted) {
		t.Errorf("want placeholders and no secret, got:\n%s", got)
	}
}

func TestTokenFrom(t *testing.T) {
	if _, ok := TokenFrom(t.Context()); ok {
		t.Error("a bare context has a token")
	}
	if _, ok := TokenFrom(ContextWithToken(t.Context(), Token{})); ok {
		t.Error("the zero Token counts as a token")
	}
}
