package githubauth

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/invgen/invgen/inventory/internal/loopback"
)

const serverAPIPath = "/api/v3/"

// apiRoot returns the REST root of a host as a person would type it. Its
// errors never quote the text, which may hold a credential.
func apiRoot(host string) (string, error) {
	u, err := parseHost(host)
	if err != nil {
		return "", err
	}
	name, port := strings.TrimSuffix(u.Hostname(), "."), u.Port()
	if u.Scheme == "http" && !loopback.Is(name) {
		return "", errors.New("plain http would expose tokens, and is allowed only on loopback")
	}
	if defaultPorts := map[string]string{"https": "443", "http": "80"}; port == defaultPorts[u.Scheme] {
		port = ""
	}
	path := strings.TrimRight(u.Path, "/") + "/"

	if inDomain(name, "github.com") || inDomain(name, "ghe.com") {
		if port != "" || path != "/" {
			return "", errors.New("github.com and ghe.com take no port and no path")
		}
		return cloudRoot(name)
	}
	if path != "/" && path != serverAPIPath {
		return "", errors.New("the only path allowed is /api/v3")
	}
	authority := strings.TrimSuffix(net.JoinHostPort(name, port), ":")
	return (&url.URL{Scheme: u.Scheme, Host: authority, Path: serverAPIPath}).String(), nil
}

// siteOf returns the origin of the web pages that go with a REST root.
func siteOf(root string) string {
	if site, onServer := strings.CutSuffix(root, serverAPIPath); onServer {
		return site
	}
	return strings.TrimSuffix(strings.Replace(root, "//api.", "//", 1), "/")
}

func parseHost(host string) (*url.URL, error) {
	host = strings.ToLower(strings.TrimSpace(host))
	if host == "" {
		host = "github.com"
	}
	if !strings.Contains(host, "://") {
		host = "https://" + host
	}
	if strings.Contains(host, "@") {
		return nil, errors.New("it must not hold a user name or password")
	}
	if strings.ContainsAny(host, "?#") {
		return nil, errors.New("it must not have a query or fragment")
	}
	u, err := url.Parse(host)
	if err != nil || !isHostName(u.Hostname()) {
		return nil, errors.New("want a name such as github.com, NAME.ghe.com or https://github.example.com")
	}
	if u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("the scheme must be https")
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if inRange := err == nil && port > 0; u.Port() != "" && !inRange {
		return nil, errors.New("the port must be from 1 to 65535")
	}
	return u, nil
}

// cloudRoot returns the root of a host that GitHub runs, where the API has a name of its own.
func cloudRoot(name string) (string, error) {
	site := strings.TrimPrefix(name, "api.")
	if site == "github.com" || name == "www.github.com" {
		return "https://api.github.com/", nil
	}
	if _, parent, _ := strings.Cut(site, "."); parent == "ghe.com" {
		return "https://api." + site + "/", nil
	}
	return "", errors.New("of GitHub's own names, only github.com and NAME.ghe.com have an API")
}

func inDomain(name, domain string) bool {
	return name == domain || strings.HasSuffix(name, "."+domain)
}

func isHostName(name string) bool {
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	labels := strings.Split(strings.TrimSuffix(name, "."), ".")
	return !slices.Contains(labels, "") && hostBytes.spells(name)
}

var hostBytes = alphabetOf("abcdefghijklmnopqrstuvwxyz0123456789-_.")
