package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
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
	limits      inventory.Limits
}

// The default limits stop a runaway, and leave real use alone.
const (
	defaultTimeout        = 2 * githubTimeout
	defaultRate           = 100
	burstSeconds          = 10
	defaultMaxResultBytes = 8 << 20
)

// parse adds the shared flags to a command's own, and reads them all. What the
// flags leave open comes from the environment.
func (s *settings) parse(flags *flag.FlagSet, args []string, p process) error {
	s.selection.BindFlags(flags)
	flags.StringVar(&s.host, "gh-host", "", "the GitHub `host`: github.com (the default), NAME.ghe.com or an Enterprise Server")
	flags.BoolVar(&s.logRequests, "log-requests", false, "put every message in the audit log, and not only the calls that write")
	flags.DurationVar(&s.limits.Timeout, "timeout", defaultTimeout, "how long a call may run; 0 is no limit")
	flags.Float64Var(&s.limits.Rate, "rate", defaultRate, "how many `calls` a second each token may make, on average; 0 is no limit")
	flags.IntVar(&s.limits.Burst, "burst", 0, "how many `calls` each token may make at once (default ten seconds' worth)")
	flags.IntVar(&s.limits.MaxResultBytes, "max-result-bytes", defaultMaxResultBytes, "the most `bytes` in a result; 0 is no limit")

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
	return s.completeLimits()
}

// completeLimits checks the limits, and fills in the burst.
func (s *settings) completeLimits() error {
	limits := &s.limits
	switch {
	case limits.Timeout < 0, limits.Rate < 0, limits.Burst < 0, limits.MaxResultBytes < 0:
		return usageError{errors.New("--timeout, --rate, --burst and --max-result-bytes must not be negative")}
	case math.IsNaN(limits.Rate), math.IsInf(limits.Rate, 0):
		return usageError{errors.New("--rate must be a number; 0 is no limit")}
	case limits.Rate == 0 && limits.Burst > 0:
		return usageError{errors.New("--burst limits nothing with --rate=0")}
	case limits.Burst == 0:
		limits.Burst = int(min(math.Ceil(limits.Rate*burstSeconds), math.MaxInt32))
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
	maxRequests    int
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
	flags.IntVar(&s.maxRequests, "max-requests", 1024, "how many `requests` may be under way; one more gets a 503")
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
	case s.maxRequests < 1:
		return usageError{errors.New("--max-requests must be at least 1")}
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
