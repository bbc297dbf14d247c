package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/invgen/invgen/cmd/invgen/internal/revision"
	"github.com/invgen/invgen/gen"
	"github.com/invgen/invgen/gen/contract"
)

// readSide returns the contract that one of diff's arguments stands for.
func readSide(cmd *cobra.Command, source sourceFlags, packages []string, name string) (*contract.Contract, error) {
	if name == "-" {
		return readContract("standard input", cmd.InOrStdin())
	}
	// Only a revision needs a module, so that error waits. The root is set even then.
	locateErr := source.locate(packages)
	layout, resolveErr := source.Resolve()
	layoutErr := cmp.Or(locateErr, resolveErr)
	commit, gitErr := revision.Find(cmd.Context(), layout.Root, name)
	info, statErr := os.Stat(name)
	isFile := statErr == nil && !info.IsDir()

	switch {
	case isFile && gitErr == nil:
		return nil, fmt.Errorf("%q is both a file and a git revision; write ./%[1]s for the file, or %[1]s~0 for the revision", name)
	case isFile:
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return readContract(filepath.ToSlash(name), file)
	case gitErr == nil && layoutErr != nil:
		return nil, layoutErr
	case gitErr == nil:
		return committedContract(cmd.Context(), layout, commit, name)
	case statErr == nil:
		return nil, fmt.Errorf("%q is a folder; name a contract file, a saved reply or a git revision", name)
	case errors.Is(statErr, fs.ErrPermission):
		return nil, statErr
	case errors.Is(gitErr, revision.ErrUnknown):
		return nil, fmt.Errorf("%q is neither a file nor a git revision; a shallow clone may need to fetch it", name)
	default:
		return nil, fmt.Errorf("%q is not a file, and cannot be looked up as a revision: %w", name, gitErr)
	}
}

func committedContract(ctx context.Context, layout gen.Layout, commit revision.Commit, name string) (*contract.Contract, error) {
	path, err := filepath.Rel(layout.Root, filepath.Join(layout.OutDir, gen.ContractFile))
	if err != nil {
		return nil, err
	}
	path = filepath.ToSlash(path)
	data, err := commit.ReadFile(ctx, path, contract.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the revision %s has no contract yet: %s is not committed there", name, path)
	}
	if err != nil {
		return nil, err
	}
	return parseContract(name+":"+path, data)
}

func readContract(name string, r io.Reader) (*contract.Contract, error) {
	// The pieces are joined only once they are known to fit, since that takes their memory again.
	const pieceBytes = 1 << 20
	var pieces [][]byte
	for range contract.MaxBytes/pieceBytes + 1 {
		piece := make([]byte, pieceBytes)
		n, err := io.ReadFull(r, piece)
		pieces = append(pieces, piece[:n])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return parseContract(name, slices.Concat(pieces...))
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%s: %w", name, contract.ErrTooLarge)
}

func parseContract(name string, data []byte) (*contract.Contract, error) {
	c, err := contract.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}
