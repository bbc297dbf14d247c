// Package revision reads files as they were committed, through the git command.
package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strconv"
	"strings"
)

// ErrUnknown is the error for a name that is no commit of the repository.
var ErrUnknown = errors.New("unknown revision")

// A Commit is one commit of a repository.
type Commit struct{ dir, id string }

// Find returns the commit that a name stands for in the repository around dir.
func Find(ctx context.Context, dir, name string) (Commit, error) {
	// No branch or tag starts with a hyphen, which git would take for an option.
	// A leading caret would make it answer with the commit's negation.
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "^") {
		return Commit{}, ErrUnknown
	}
	id, err := objectID(ctx, dir, name+"^{commit}", ErrUnknown)
	return Commit{dir, id}, err
}

// ReadFile returns a file of the commit, up to a size, or [fs.ErrNotExist]. The path has
// forward slashes, and starts from the folder that was given to [Find].
func (c Commit) ReadFile(ctx context.Context, path string, maxBytes int) ([]byte, error) {
	id, err := objectID(ctx, c.dir, c.id+":./"+path, fs.ErrNotExist)
	if err != nil {
		return nil, err
	}
	out, err := git(ctx, c.dir, "cat-file", "-s", id)
	if err != nil {
		return nil, err
	}
	if size, err := strconv.Atoi(string(bytes.TrimSpace(out))); err != nil || size > maxBytes {
		return nil, fmt.Errorf("the committed %s is larger than the limit of %d MiB", path, maxBytes>>20)
	}
	return git(ctx, c.dir, "cat-file", "blob", id)
}

func objectID(ctx context.Context, dir, name string, notFound error) (string, error) {
	out, err := git(ctx, dir, "rev-parse", "--verify", "--quiet", name)
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", notFound
	}
	return string(bytes.TrimSpace(out)), err
}

// git returns git's own words as the error, or an [exec.ExitError] if it had none.
func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return out, err
}
