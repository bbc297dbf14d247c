// Package loopback tells the hosts to which plain http is safe.
package loopback

import "net/netip"

// Is reports whether a host, without port or brackets, is this machine.
func Is(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives the zero address, which is not loopback
	return host == "localhost" || address.IsLoopback()
}
