package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/invgen/invgen/inventory"
)

// settings holds what both commands take from flags and the environment.
type settings struct {
	selection   inventory.Config
	host        string
	logRequests bool
}

// parse adds the shared flags to a command's own, and reads them all. What the
// flags leave open comes from the environment.
func (s *settings) parse(flags *flag.FlagSet, args []string, p process) error {
	s.selection.BindFlags(flags)
	flags.StringVar(&s.host, "gh-host", "", "the GitHub `host`: github.com (the default), NAME.ghe.com or an Enterprise Server")
	flags.BoolVar(&s.logRequests, "log-requests", false, "write the audit log: a line for each message")

	flags.SetOutput(io.Discard) // the error is printed once, by run
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(p.stdout, "Usage: ghserver %s [flags]\n", flags.Name())
		flags.SetOutput(p.stdout)
		flags.PrintDefaults()
		return err
	case err != nil:
		return usageError{fmt.Errorf(`%w; see "ghserver %s --help"`, err, flags.Name())}
	case flags.NArg() > 0:
		return usageError{fmt.Errorf("%s takes only flags; write a list with commas, as in --toolsets=repos,issues", flags.Name())}
	}

	s.host = cmp.Or(s.host, p.getenv("GITHUB_HOST"))
	if err := s.selection.LoadEnv("GITHUB", p.getenv); err != nil {
		return usageError{err}
	}
	return nil
}

// httpSettings holds what the http command takes.
type httpSettings struct {
	settings
	addr           string
	allowInsiders  bool
	allowedHosts   []string
	allowedOrigins []string
	publicURL      string
	scopeChallenge bool
	drainTimeout   time.Duration
}

func (s *httpSettings) parse(args []string, p process) error {
	flags := flag.NewFlagSet("http", flag.ContinueOnError)
	flags.StringVar(&s.addr, "addr", "127.0.0.1:8080", "the `host:port` to listen on; port 0 picks a free one")
	flags.BoolVar(&s.allowInsiders, "allow-insiders", false, "let a request turn on insiders mode")
	flags.Func("allowed-hosts", "Host headers to answer, beside the loopback ones: comma-separated `names`", appendTo(&s.allowedHosts))
	flags.Func("allowed-origins", "web pages that may call: comma-separated `origins`, or *", appendTo(&s.allowedOrigins))
	flags.StringVar(&s.publicURL, "public-url", "", "the `URL` that clients use, to publish in the OAuth resource metadata")
	flags.BoolVar(&s.scopeChallenge, "scope-challenge", false, "ask OAuth clients for the scopes that a call lacks; needs --public-url")
	flags.DurationVar(&s.drainTimeout, "drain-timeout", 25*time.Second, "how long requests may go on after SIGTERM")
	if err := s.settings.parse(flags, args, p); err != nil {
		return err
	}

	// To net.Listen, an empty address would mean every interface.
	switch _, _, err := net.SplitHostPort(s.addr); {
	case err != nil:
		return usageError{fmt.Errorf("--addr %q is not a host:port such as 127.0.0.1:8080", s.addr)}
	case s.scopeChallenge && s.publicURL == "":
		return usageError{errors.New("--scope-challenge needs --public-url, where clients learn how to get a token")}
	case s.drainTimeout < 0:
		return usageError{errors.New("--drain-timeout must not be negative")}
	}
	return nil
}

// appendTo returns the setter of a flag that takes a comma-separated list.
func appendTo(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		return nil
	}
}
