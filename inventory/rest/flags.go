package rest

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/invgen/invgen/internal/suggest"
	"github.com/invgen/invgen/inventory/internal/onoff"
	"github.com/invgen/invgen/inventory/internal/secret"
	"github.com/invgen/invgen/inventory/internal/slip"
)

// BindFlags reads the API's environment variables, and defines its flags:
// --base-url, --header, --forward-header, --token-url, --token-param and
// --exchange-token. The options that it returns are complete once the flags are
// parsed. It leaves alone a flag that the program has already defined.
//
// Each flag has a variable, such as API_BASE_URL. A flag that can be repeated
// adds to its variable, which holds one value a line. A secret can also come
// from a file that a variable such as API_TOKEN_FILE names.
//
// A value that cannot be read is reported by [API.NewClient]. Package flag
// would quote it in its error, and it may be a secret.
func (a *API) BindFlags(flags *flag.FlagSet) *Options {
	o := &Options{api: a}
	o.Token = o.readSecret(a.Variable("token"))
	o.ClientID = o.readSecret(a.Variable("client-id"))
	o.ClientSecret = o.readSecret(a.Variable("client-secret"))
	o.readSchemeTokens()

	b := flagBinder{flags, o}
	b.text("base-url", &o.BaseURL,
		fmt.Sprintf("the `URL` of %s, whose credential is in %s or %[2]s_FILE", a.Title, a.Variable("token")))
	b.list("header", o.addHeader,
		fmt.Sprintf("send `'NAME: VALUE'` with every request; put a secret one in %s or %[1]s_FILE", a.Variable("header")))
	b.list("forward-header", o.addForwardHeaders,
		"send the header `NAME` of each caller's own request, which must have it; Authorization only with --no-login")
	b.text("token-url", &o.TokenURL,
		fmt.Sprintf("the `URL` at which %s and %s get a token, if not the document's own", a.Variable("client-id"), a.Variable("client-secret")))
	b.list("token-param", o.addTokenParameter,
		"add `NAME=VALUE` to each request for a token, such as scope=read or audience=orders")
	b.boolean("exchange-token", &o.ExchangeToken,
		"exchange each caller's login for a token of the API (RFC 8693)")

	// Were API_FORWARD_HEADERS ignored, every caller would act as the server.
	prefix := strings.TrimSuffix(a.Variable(""), "_")
	o.fail(slip.InVariables(prefix, []string{"base-url", "header", "forward-header", "exchange-token"}, os.Getenv))
	// A program may have a variable of its own with such a name, so it is a slip only if the token is missing.
	if o.Token == "" {
		o.fail(slip.InVariables(prefix, []string{"token", "token-file"}, o.unlessTokenSetting))
	}
	return o
}

// A flagBinder defines a flag, and gives it the value of its variable. That
// value never becomes the flag's default, which --help would print.
type flagBinder struct {
	flags   *flag.FlagSet
	options *Options
}

// define returns the value of the setting's variable.
func (b flagBinder) define(setting string, define func(name string)) string {
	if name := b.options.api.Flag(setting); b.flags.Lookup(name) == nil {
		define(name)
	}
	return b.options.readSecret(b.options.api.Variable(setting))
}

// setter returns a function that keeps the errors of set from package flag, which would quote the value.
func (b flagBinder) setter(setting string, set func(string) error) func(string) error {
	api := b.options.api
	return func(text string) error {
		err := errors.New("is empty") // as after --base-url=$UNSET, which would send the token to the document's server
		if text = strings.TrimSpace(text); text != "" {
			err = set(text)
		}
		if err != nil {
			b.options.fail(fmt.Errorf("--%s (or %s) %w", api.Flag(setting), api.Variable(setting), err))
		}
		return nil
	}
}

func (b flagBinder) text(setting string, target *string, usage string) {
	b.list(setting, func(text string) error {
		*target = text
		return nil
	}, usage)
}

func (b flagBinder) boolean(setting string, target *bool, usage string) {
	set := b.setter(setting, func(text string) (err error) {
		if *target, err = onoff.Parse(text); err != nil {
			return errors.New("is neither true nor false")
		}
		return nil
	})
	if text := b.define(setting, func(name string) { b.flags.BoolFunc(name, usage, set) }); text != "" {
		_ = set(text)
	}
}

func (b flagBinder) list(setting string, add func(string) error, usage string) {
	set := b.setter(setting, add)
	lines := b.define(setting, func(name string) { b.flags.Func(name, usage, set) })
	for line := range strings.Lines(lines) {
		if strings.TrimSpace(line) != "" {
			_ = set(line)
		}
	}
}

// fail keeps an error, unless it is nil, for [API.NewClient].
func (o *Options) fail(err error) { o.unreadable = errors.Join(o.unreadable, err) }

// readSecret returns the value of a variable, or the content of the file that VARIABLE_FILE names.
func (o *Options) readSecret(variable string) string {
	value, err := secret.Read(os.Getenv, variable)
	o.fail(err)
	return value
}

// unlessTokenSetting returns the value of a variable, or nothing for one of the API's other settings.
func (o *Options) unlessTokenSetting(name string) string {
	if o.api.isTokenSetting(name) {
		return ""
	}
	return os.Getenv(name)
}

// isTokenSetting reports whether a variable is one of the settings whose names go on from the token's.
func (a *API) isTokenSetting(variable string) bool {
	variable = strings.TrimSuffix(variable, "_FILE")
	known := append(slices.Collect(maps.Values(a.SchemeVariables)), a.Variable("token-url"), a.Variable("token-param"))
	return slices.Contains(known, variable)
}

// readSchemeTokens also refuses a variable that is nearly a scheme's. Were
// API_TOKEN_SUDO ignored for not being API_TOKEN_SUDO_HEADER, calls would run as the administrator.
func (o *Options) readSchemeTokens() {
	o.SchemeTokens = map[string]string{}
	for scheme, variable := range o.api.SchemeVariables {
		o.SchemeTokens[scheme] = o.readSecret(variable)
	}
	known := slices.Sorted(maps.Values(o.api.SchemeVariables))
	start := o.api.Variable("token") + "_"
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.TrimSuffix(name, "_FILE")
		if value == "" || !strings.HasPrefix(name, start) || o.api.isTokenSetting(name) {
			continue
		}
		meant := slices.DeleteFunc(slices.Clone(known), func(variable string) bool {
			_, isNear := suggest.Nearest(name, []string{variable})
			return !isNear && !strings.HasPrefix(variable, name+"_")
		})
		if len(meant) > 0 {
			o.fail(fmt.Errorf("%s is not a setting; did you mean %s?", name, strings.Join(meant, " or ")))
		}
	}
}

func (o *Options) addHeader(text string) error {
	name, value, found := strings.Cut(text, ":")
	if !found {
		return errors.New("must be like 'X-Tenant: acme'")
	}
	if o.Header == nil {
		o.Header = http.Header{}
	}
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !slices.Contains(o.Header.Values(name), value) {
		o.Header.Add(name, value)
	}
	return nil
}

func (o *Options) addForwardHeaders(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		o.ForwardHeaders = append(o.ForwardHeaders, strings.TrimSpace(name))
	}
	return nil
}

func (o *Options) addTokenParameter(text string) error {
	name, value, _ := strings.Cut(text, "=")
	if name == "" || value == "" {
		return errors.New("must be like scope=read")
	}
	if o.TokenParameters == nil {
		o.TokenParameters = url.Values{}
	}
	if !slices.Contains(o.TokenParameters[name], value) {
		o.TokenParameters.Add(name, value)
	}
	return nil
}
