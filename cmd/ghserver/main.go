// Ghserver serves the reference catalog of GitHub tools over MCP. It is the
// example to copy for a server of one's own.
//
//	ghserver stdio [flags]   one caller, whose token is GITHUB_PERSONAL_ACCESS_TOKEN
//	ghserver http [flags]    many callers, each of whom sends a token
//
// It logs to standard error. It exits with 0 after an orderly stop, 1 after a
// failure, and 2 after a wrong call.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
)

const usage = `Usage:
  ghserver stdio [flags]   serve one caller, whose token is ` + tokenVariable + `
  ghserver http [flags]    serve many callers, each of whom sends a token

"ghserver COMMAND --help" lists a command's flags.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], process{getenv: os.Getenv, stdout: os.Stdout, stderr: os.Stderr}))
}

// A process is what a command has from the operating system.
type process struct {
	getenv         func(string) string
	stdout, stderr io.Writer
}

func (p process) logger() *slog.Logger { return slog.New(slog.NewTextHandler(p.stderr, nil)) }

// A usageError is a mistake in the arguments or the environment.
type usageError struct{ error }

// run serves until ctx ends, and returns the exit code.
func run(ctx context.Context, args []string, p process) int {
	err := dispatch(ctx, args, p)
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	fmt.Fprintln(p.stderr, "ghserver:", err)
	if _, wrongCall := errors.AsType[usageError](err); wrongCall {
		return 2
	}
	return 1
}

func dispatch(ctx context.Context, args []string, p process) error {
	if len(args) == 0 {
		fmt.Fprint(p.stderr, usage)
		return usageError{errors.New("no command was given")}
	}
	switch command := args[0]; command {
	case "stdio":
		return serveStdio(ctx, args[1:], p)
	case "http":
		return serveHTTP(ctx, args[1:], p)
	case "help", "-h", "-help", "--help":
		fmt.Fprint(p.stdout, usage)
		return nil
	default:
		return usageError{fmt.Errorf("unknown command %q; use stdio or http", command)}
	}
}
