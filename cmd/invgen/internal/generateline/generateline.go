// Package generateline finds the //go:generate lines that run invgen. Such a
// line says where a module's definitions are, so no other command need be told.
package generateline

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Line is one //go:generate line that runs invgen.
type Line struct {
	File   string // absolute
	Number int
	// Args is what follows the program's name.
	Args []string
}

// In returns the lines of the Go files in a folder.
func In(dir string) []Line {
	var lines []Line
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has no lines for go generate either
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" && !ignored(entry.Name()) {
			lines = append(lines, inFile(filepath.Join(dir, entry.Name()))...)
		}
	}
	return lines
}

// Under returns the lines in a folder and below it, as far as "go generate ./..." looks.
func Under(top string) []Line {
	var lines []Line
	// With a separator at its end, a link to a folder is followed.
	start := top + string(filepath.Separator)
	_ = filepath.WalkDir(start, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if dir != start && isApart(dir) {
			return filepath.SkipDir
		}
		lines = append(lines, In(dir)...)
		return nil
	})
	return lines
}

func ignored(name string) bool { return name[0] == '.' || name[0] == '_' }

// isApart reports whether a folder holds no packages of the module around it.
func isApart(dir string) bool {
	name := filepath.Base(dir)
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil || ignored(name) || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name)
}

const marker = "//go:generate"

func inFile(name string) []Line {
	text, _ := os.ReadFile(name)
	if !bytes.Contains(text, []byte(marker)) {
		return nil
	}
	var lines []Line
	for i, line := range strings.Split(string(text), "\n") {
		if args, ok := parse(line, filepath.Base(name)); ok {
			lines = append(lines, Line{name, i + 1, args})
		}
	}
	return lines
}

// word is as go generate splits a line: a Go string in double quotes, or a run without spaces.
var word = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^ \t\r]+`)

// parse returns invgen's arguments, if a line of a file runs it.
func parse(line, file string) (args []string, ok bool) {
	if !strings.HasPrefix(line, marker) {
		return nil, false
	}
	words := word.FindAllString(line, -1)
	if words[0] != marker {
		return nil, false
	}
	words = words[1:]
	for i, text := range words {
		if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
			text = unquoted
		}
		words[i] = os.Expand(text, func(name string) string { return variable(name, file) })
	}
	if len(words) > 2 && words[0] == "go" && slices.Contains([]string{"tool", "run"}, words[1]) {
		words = words[2:]
		for len(words) > 0 && strings.HasPrefix(words[0], "-") { // the go command's flags, such as -modfile=tools.mod
			words = words[1:]
		}
	}
	if len(words) == 0 {
		return nil, false
	}
	program, _, _ := strings.Cut(path.Base(filepath.ToSlash(words[0])), "@")
	return words[1:], program == "invgen"
}

func variable(name, file string) string {
	switch name {
	case "GOFILE":
		return file
	case "DOLLAR":
		return "$"
	}
	return os.Getenv(name)
}
