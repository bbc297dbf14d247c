package githubauth

import (
	"strings"
	"testing"
)

func TestAPIRoot(t *testing.T) {
	for want, hosts := range map[string][]string{
		"https://api.github.com/": {
			"", " ", "github.com", " HTTPS://GitHub.com/ \n", "www.github.com", "api.github.com", "github.com:443", "github.com.",
		},
		"https://api.acme.ghe.com/":              {"acme.ghe.com", "https://ACME.ghe.com/", "api.acme.ghe.com"},
		"https://git.example.com/api/v3/":        {"git.example.com", "git.example.com:443/", "git.example.com/api/v3", "git.example.com/api/v3/"},
		"https://git.example.com:8443/api/v3/":   {"git.example.com:8443"},
		"https://notgithub.com/api/v3/":          {"notgithub.com"},
		"https://notghe.com/api/v3/":             {"notghe.com"},
		"https://github.com.example.com/api/v3/": {"github.com.example.com"},
		"https://localhost:8080/api/v3/":         {"localhost:8080"},
		"http://localhost/api/v3/":               {"http://LOCALHOST:80"},
		"http://127.0.0.1:8080/api/v3/":          {"http://127.0.0.1:8080/"},
		"http://[::1]:8080/api/v3/":              {"http://[::1]:8080"},
		"https://[2001:db8::1]/api/v3/":          {"[2001:db8::1]"},
	} {
		for _, host := range hosts {
			auth, err := New(Options{Host: host})
			if err != nil {
				t.Errorf("%q: %v", host, err)
			} else if got := auth.APIRoot(); got != want {
				t.Errorf("%q: got %s, want %s", host, got, want)
			}
		}
	}
}

func TestAuthorizationServer(t *testing.T) {
	for host, want := range map[string]string{
		"":                       "https://github.com/login/oauth",
		"api.acme.ghe.com":       "https://acme.ghe.com/login/oauth",
		"api.example.com/api/v3": "https://api.example.com/login/oauth",
		"http://127.0.0.1:8080":  "http://127.0.0.1:8080/login/oauth",
	} {
		auth, err := New(Options{Host: host})
		if err != nil {
			t.Errorf("%q: %v", host, err)
		} else if got := auth.AuthorizationServer(); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
}

func TestInvalidHost(t *testing.T) {
	for want, hosts := range map[string][]string{
		"only on loopback":      {"http://github.com", "http://git.example.com", "http://192.0.2.1", "http://localhost.example.com"},
		"user name or password": {"https://me:hidden@git.example.com", "hidden@github.com"},
		"query or fragment":     {"git.example.com?token=hidden", "git.example.com/#hidden"},
		"only path allowed":     {"git.example.com/hidden", "git.example.com/api/v4"},
		"no port and no path":   {"github.com/acme/widgets", "github.com:8443", "acme.ghe.com/api/v3"},
		"have an API":           {"gist.github.com", "ghe.com", "api.ghe.com", "a.b.ghe.com"},
		"must be https":         {"ssh://git.example.com"},
		"from 1 to 65535":       {"git.example.com:0", "git.example.com:70000"},
		"want a name":           {"https://", "/", "git example.com", "a..b", "a,b", "git.example.com:hidden"},
	} {
		for _, host := range hosts {
			_, err := New(Options{Host: host})
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
				t.Errorf("%q: got %v, want an error with %q that quotes nothing", host, err, want)
			}
		}
	}
}
