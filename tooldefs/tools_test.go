package tooldefs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/invgen/invgen/internal/testrig/fakegithub"
	"github.com/invgen/invgen/inventory"
)

var update = flag.Bool("update", false, "rewrite testdata/calls.golden")

// A declaration is a tool's wire name and the method that handles it.
type declaration struct{ tool, method string }

// declarations reads the tools from the source, so that none can go untested.
func declarations(t *testing.T) []declaration {
	t.Helper()
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	pattern := regexp.MustCompile(`(?m)^//inv:tool (\S+)\n(?://.*\n)*func \(gh \*GitHub\) (\w+)`)
	var found []declaration
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range pattern.FindAllStringSubmatch(string(source), -1) {
			found = append(found, declaration{tool: match[1], method: match[2]})
		}
	}
	return found
}

// call runs a handler on its tool's example, with the defaults applied and
// then any overrides. It reports false if there is no argument to override.
func (d declaration) call(ctx context.Context, t *testing.T, gh *GitHub, overrides map[string]any) (result any, ok bool, err error) {
	t.Helper()
	handler := reflect.ValueOf(gh).MethodByName(d.method)
	in := []reflect.Value{reflect.ValueOf(ctx)}
	ok = len(overrides) == 0
	if handler.Type().NumIn() == 2 {
		args := reflect.New(handler.Type().In(1))
		for _, field := range reflect.VisibleFields(args.Type().Elem()) {
			if text, found := field.Tag.Lookup("default"); found {
				if field.Type.Kind() == reflect.String {
					text = strconv.Quote(text)
				}
				decode(t, []byte(text), args.Elem().FieldByIndex(field.Index).Addr().Interface())
			}
		}
		decode(t, fakegithub.ExampleArguments()[d.tool], args.Interface())
		for _, field := range reflect.VisibleFields(args.Type().Elem()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if value, found := overrides[name]; found {
				args.Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(value))
				ok = true
			}
		}
		in = append(in, args.Elem())
	}
	if !ok {
		return nil, false, nil
	}
	out := handler.Call(in)
	err, _ = reflect.TypeAssert[error](out[1])
	return out[0].Interface(), true, err
}

func decode(t *testing.T, data []byte, into any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("decoding %s into %T: %v", data, into, err)
	}
}

func TestEachToolHasAnExample(t *testing.T) {
	tools := convert(declarations(t), func(d declaration) string { return d.tool })
	slices.Sort(tools)
	if diff := cmp.Diff(slices.Compact(tools), slices.Sorted(maps.Keys(fakegithub.ExampleArguments()))); diff != "" {
		t.Errorf("-tools +examples:\n%s", diff)
	}
}

// The golden file shows what GitHub receives from each tool, and what the model gets back.
func TestCalls(t *testing.T) {
	var got strings.Builder
	for _, d := range declarations(t) {
		ctx, gh, fake := connectFake(t)
		result, _, err := d.call(ctx, t, gh, nil)
		if err != nil {
			t.Errorf("%s: %v", d.method, err)
		}
		text, err := json.Marshal(result)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&got, "# %s (%s)\n%s\n%s\n\n", d.tool, d.method, received(fake), text)
	}
	const golden = "testdata/calls.golden"
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("-want +got (go test -update accepts it):\n%s", diff)
	}
}

func TestEachListPages(t *testing.T) {
	ctx, gh, _ := connectFake(t)
	for _, d := range declarations(t) {
		var pages [2]struct {
			Items, Files []json.RawMessage
			NextPage     int `json:"next_page"`
		}
		paged := false
		for i := range pages {
			result, ok, err := d.call(ctx, t, gh, map[string]any{"page": i + 1, "per_page": 1})
			if err != nil {
				t.Fatalf("%s: %v", d.method, err)
			}
			text, err := json.Marshal(result)
			if err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(text, &pages[i]); err != nil {
				t.Fatal(err)
			}
			paged = ok
		}
		first, second := slices.Concat(pages[0].Items, pages[0].Files), slices.Concat(pages[1].Items, pages[1].Files)
		isRight := len(first) == 1 && len(second) == 1 && pages[0].NextPage == 2 && !bytes.Equal(first[0], second[0])
		if paged && !isRight {
			t.Errorf("%s: want two pages of one item each, got %s (next %d) and %s", d.method, first, pages[0].NextPage, second)
		}
	}
}

func TestEachToolExplainsARefusal(t *testing.T) {
	ctx, gh := connect(t, fakegithub.New())
	const want = "GitHub answered 401 Unauthorized: Bad credentials; the user must supply a new token"
	for _, d := range declarations(t) {
		if _, _, err := d.call(ctx, t, gh, nil); !errors.Is(err, inventory.ErrUnauthorized) || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", d.method, err, want)
		}
	}
}

// The tags refuse most of these values first. Handlers called from Go have only the escaping.
func TestTextCannotChangeTheEndpoint(t *testing.T) {
	ctx, gh, fake := connectFake(t)
	// sent returns the URI of the first request that a call made, if it made any.
	sent := func(d declaration, argument, value string) (uri string) {
		overrides := map[string]any{argument: value}
		switch {
		case d.tool != "delete_repository":
		case argument == "owner":
			overrides["confirm"] = value + "/widgets"
		case argument == "repo":
			overrides["confirm"] = "acme/" + value
		default:
			return ""
		}
		fake.Forget()
		_, _, _ = d.call(ctx, t, gh, overrides) // most of these name nothing, and fail
		if requests := fake.Requests(); len(requests) > 0 {
			uri = requests[0].URI
		}
		return uri
	}
	for _, d := range declarations(t) {
		for _, argument := range []string{"owner", "repo", "org", "team_slug", "username", "ref", "from", "path", "thread_id", "query"} {
			plain := sent(d, argument, "PLAIN")
			path, query, _ := strings.Cut(plain, "?")
			if !strings.Contains(plain, "PLAIN") {
				continue
			}
			escapes := map[string]string{"a?b=c": "a%3Fb=c", "a#b": "a%23b", "%2e%2e": "%252e%252e", "a/b": "a%2Fb", ".": "", "..": "", "a/../..": ""}
			if strings.Contains(query, "PLAIN") {
				escapes = map[string]string{"a&page=9#b c": "a%26page%3D9%23b+c"}
			} else if argument == "path" {
				escapes["a/b"] = "a/b"
				delete(escapes, ".") // as a file's path it is the root, which is harmless
			}
			for value, escaped := range escapes {
				want := strings.Replace(plain, "PLAIN", escaped, 1)
				if escaped == "" {
					want = ""
				}
				if got := sent(d, argument, value); got != want {
					t.Errorf("%s (%s) with %s %q: sent %q, want %q", d.method, path, argument, value, got, want)
				}
			}
		}
	}
}

func TestRepoRefPatterns(t *testing.T) {
	for name, valid := range map[string][]string{"Owner": {"acme", "a-b_c"}, "Repo": {"widgets", ".github", "a.b-c_d"}} {
		field, _ := reflect.TypeFor[RepoRef]().FieldByName(name)
		pattern := regexp.MustCompile(field.Tag.Get("pattern"))
		for _, value := range append([]string{"", ".", "..", "a/b", "a/../..", "a?", "a#", "%2e", "a\n"}, valid...) {
			if got := pattern.MatchString(value); got != slices.Contains(valid, value) {
				t.Errorf("%s %q: matched = %t", name, value, got)
			}
		}
	}
}
