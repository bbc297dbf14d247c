package rest_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory"
	"github.com/invgen/invgen/inventory/rest"
)

// forge lists as alternatives the ways to log in, and a header by which an administrator acts as another user.
var forge = rest.API{
	Title:           "Forge",
	SchemeVariables: map[string]string{"query": "API_TOKEN_QUERY", "bearer": "API_TOKEN_BEARER", "basic": "API_TOKEN_BASIC", "sudo": "API_TOKEN_SUDO_HEADER"},
	Operations: []*rest.Operation{{
		Tool: "get_it", Method: "GET", Server: "https://forge.example.test", Path: "/it",
		Parameters: []rest.Parameter{{Name: "X-Tenant", Argument: "tenant", In: rest.Header}, {Name: "X-Tenant", In: rest.Query}},
		Security:   []rest.Requirement{{basic}, {queryKey}, {bearer}, {{Name: "sudo", In: rest.Header, Key: "Sudo"}}},
	}},
}

// parse returns the options that some settings give. One that starts with "--" is a flag, and any other a variable.
func parse(t *testing.T, api *rest.API, settings ...string) (*rest.Options, *flag.FlagSet) {
	t.Helper()
	var args []string
	for _, setting := range settings {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "--") {
			args = append(args, setting)
		} else {
			t.Setenv(name, value)
		}
	}
	flags := flag.NewFlagSet("server", flag.ContinueOnError)
	options := api.BindFlags(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return options, flags
}

func fileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWhatIsSetIsSent(t *testing.T) {
	for want, settings := range map[string][]string{
		"Bearer admin|ann|":  {"API_TOKEN=admin", "API_TOKEN_SUDO_HEADER=ann"},
		"Bearer admin|bob|":  {"API_TOKEN_BEARER=admin", "API_TOKEN_SUDO_HEADER=bob"},
		"Bearer admin|cy|":   {"API_TOKEN=admin", "--header=sudo:cy"},
		"Bearer filed||":     {"API_TOKEN_FILE=" + fileWith(t, "\uFEFFfiled\r\n")},
		"Key a:b||acme, inc": {"API_HEADER_FILE=" + fileWith(t, "Authorization: Key a:b\r\n\r\nX-Tenant: acme, inc\r\n")},
		"|dee|acme":          {"API_HEADER=Sudo: dee", "--header=X-Tenant: acme", "--header=Sudo: dee"},
	} {
		t.Run(want, func(t *testing.T) {
			options, _ := parse(t, &forge, settings...)
			r := newAPI(t, nil).send(*options, *forge.Operations[0], `{}`)
			if got := r.Header.Get("Authorization") + "|" + r.Header.Get("Sudo") + "|" + r.Header.Get("X-Tenant"); got != want || r.URL.RawQuery != "" {
				t.Errorf("got %q, and the query %q", got, r.URL.RawQuery)
			}
		})
	}
}

func TestKeyThatChangesWhoActsGoesWhereverTheTokenGoes(t *testing.T) {
	sudo := rest.Scheme{Name: "sudo", In: rest.Header, Key: "Sudo"}
	type security = []rest.Requirement
	for name, c := range map[string]struct {
		listed, called security
		settings       []string
		want           string
	}{
		"an alternative":        {security{{bearer}, {sudo}}, security{{bearer}}, []string{"API_TOKEN=admin"}, "ann"},
		"an optional addition":  {security{{bearer, sudo}, {bearer}}, security{{bearer}}, []string{"API_TOKEN=admin"}, "ann"},
		"in another place":      {security{{bearer}, {sudo}}, security{{queryKey}}, []string{"API_TOKEN=admin"}, "ann"},
		"a scheme's own token":  {security{{bearer}, {sudo}}, security{{bearer}}, []string{"API_TOKEN_BEARER=admin"}, "ann"},
		"a fixed header":        {security{{bearer}, {sudo}}, nil, []string{"--header=Authorization: token admin"}, "ann"},
		"an open operation":     {security{{bearer}, {sudo}}, nil, []string{"API_TOKEN=admin", "--header=X-Tenant: acme"}, ""},
		"a key that is needed":  {security{{bearer, sudo}}, security{{bearer}}, []string{"API_TOKEN=admin"}, ""},
		"a key that goes alone": {security{{sudo}}, security{{bearer}}, []string{"API_TOKEN=admin"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			listing, called, api := secured(post, c.listed...), secured(get, c.called...), forge
			api.Operations = []*rest.Operation{&listing, &called}
			options, _ := parse(t, &api, append(c.settings, "API_TOKEN_SUDO_HEADER=ann")...)
			if got := newAPI(t, nil).send(*options, called, `{}`).Header.Get("Sudo"); got != c.want {
				t.Errorf("Sudo is %q, want %q", got, c.want)
			}
		})
	}
}

func TestSettingsThatStopTheServer(t *testing.T) {
	client := func(more ...string) []string { return append(more, "API_CLIENT_ID=id", "API_CLIENT_SECRET=s3cret") }
	const tokenURL = "--token-url=https://id.example.test/token"
	for _, c := range []struct {
		want     string
		settings []string
	}{
		{"did you mean API_FORWARD_HEADER?", []string{"API_FORWARD_HEADERS=Sudo"}},
		{"did you mean API_EXCHANGE_TOKEN?", client(tokenURL, "API_TOKEN_EXCHANGE=true")},
		{"API_TOKN is not a setting; did you mean API_TOKEN?", []string{"API_TOKN=s3cret"}},
		{"did you mean API_TOKEN_FILE?", []string{"API_TOKENFILE=s3cret"}},
		{"--base-url (or API_BASE_URL) is empty", []string{"--base-url="}},
		{"is neither true nor false", []string{"--exchange-token=s3cret"}},
		{"API_TOKEN would never be sent", []string{"API_TOKEN=s3cret", "API_TOKEN_BEARER=other"}},
		{"API_TOKEN would never be sent", []string{"API_TOKEN=s3cret", "--forward-header=authorization"}},
		{"API_TOKEN would never be sent", []string{"API_TOKEN=s3cret", "--header=Authorization: s3cret"}},
		{"API_TOKEN_BASIC would never be sent", []string{"API_TOKEN_BASIC=a:s3cret", "API_TOKEN_BEARER=other"}},
		{"API_TOKEN_QUERY would never be sent", []string{"API_TOKEN_QUERY=s3cret", "--forward-header=Authorization"}},
		{"API_TOKEN_QUERY would never be sent", client(tokenURL, "API_TOKEN_QUERY=s3cret", "--exchange-token")},
		{"did you mean API_TOKEN_SUDO_HEADER?", []string{"API_TOKEN=s3cret", "API_TOKEN_SUDO=ann"}},
		{"API_TOKEN_FILE names cannot be read", []string{"API_TOKEN_FILE=s3cret"}},
		{"either API_TOKEN or API_CLIENT_ID", client(tokenURL, "API_TOKEN=s3cret")},
		{"needs both API_CLIENT_ID and API_CLIENT_SECRET", []string{"API_CLIENT_SECRET=s3cret", tokenURL}},
		{"needs both API_CLIENT_ID and API_CLIENT_SECRET", []string{"API_EXCHANGE_TOKEN=true"}},
		{"API_EXCHANGE_TOKEN) is neither", client(tokenURL, "API_EXCHANGE_TOKEN=ture")},
		{"needs --token-url", client()},
		{"--token-url must be https", client("--token-url=http://id.example.test")},
		{"--token-url cannot hold a user", client("--token-url=https://id:s3cret@id.example.test")},
		{"cannot set grant_type", client(tokenURL, "--token-param=grant_type=password")},
		{"the token for API_CLIENT_ID would never be sent", client(tokenURL, "--forward-header=Authorization")},
		{"must be like 'X-Tenant: acme'", []string{"--header=Bearer s3cret"}},
		{"a name that no header can have", []string{"--header=Basic a s3cret: b"}},
		{"a name that no header can have", []string{"--forward-header=X-Key: s3cret"}},
		{"gives X-Key no value", []string{"--header=X-Key:"}},
		{"gives X-Key more than one value", []string{"--header=X-Key: s3cret", "--header=x-key: other"}},
		{"a line break", []string{"--header=X-Key: s3cret\r\nSudo: admin"}},
		{"both name X-Key", []string{"--header=X-Key: s3cret", "--forward-header=x-key"}},
		{"cannot set Host", []string{"--forward-header=Host"}},
		{"what every tool does", []string{"--forward-header=X-HTTP-Method-Override"}},
	} {
		t.Run(c.want, func(t *testing.T) {
			options, flags := parse(t, &forge, c.settings...)
			var help strings.Builder
			flags.SetOutput(&help)
			flags.PrintDefaults()
			_, err := forge.NewClient(*options)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error()+help.String(), "s3cret") {
				t.Errorf("got %v, and the help\n%s", err, &help)
			}
		})
	}
}

func TestCheckServer(t *testing.T) {
	for _, c := range []struct {
		flag               string
		overHTTP, hasLogin bool
		want               string
	}{
		{"--bank-forward-header=X-User", false, false, "--bank-forward-header needs --http"},
		{"--bank-forward-header=X-User", true, true, ""},
		{"--bank-forward-header=X-User,authorization", true, true, "Authorization needs --no-login"},
		{"--bank-forward-header=Authorization", true, false, ""},
		{"--bank-exchange-token", true, false, "--bank-exchange-token needs --http and --issuer"},
		{"--bank-exchange-token", true, true, ""},
	} {
		options, _ := parse(t, &rest.API{Prefix: "bank"}, c.flag)
		if err := options.CheckServer(c.overHTTP, c.hasLogin); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAFixedHeaderReplacesItsArgument(t *testing.T) {
	options, _ := parse(t, &forge, "--header=x-tenant: acme")
	if got := options.FixedArguments(&inventory.Tool{Item: inventory.Item{Name: "get_it"}}); !slices.Equal(got, []string{"tenant"}) {
		t.Errorf("the fixed arguments are %q", got)
	}
	if got := options.FixedArguments(&inventory.Tool{Item: inventory.Item{Name: "handwritten"}}); got != nil {
		t.Errorf("those of another tool are %q", got)
	}
	r := newAPI(t, nil).send(*options, *forge.Operations[0], `{"tenant":"other"}`)
	if got := r.Header.Values("X-Tenant"); !slices.Equal(got, []string{"acme"}) {
		t.Errorf("the API got %q", got)
	}
}

func TestFixedHeadersStayWithTheAPI(t *testing.T) {
	options, _ := parse(t, &forge, "--header=X-Api-Key: k3y-of-ours", "--header=Version: 2031-02-01")
	const echo = `{"key":"k3y-of-ours","day":"2031-02-01"}`
	away := newAPI(t, answer(200, echo))
	got := shown(newAPI(t, answer(302, "", "Location", away.URL+"/2031-02-01")).call(*options, get, `{}`))
	if got != `{"key":"[redacted]","day":"2031-02-01"}` {
		t.Errorf("got %s", got)
	}
	if header := away.seen()[0].Header; header.Get("X-Api-Key")+header.Get("Version") != "" {
		t.Errorf("another origin got %v", header)
	}
}
