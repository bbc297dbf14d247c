package serve

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
)

// FuzzForwardedFor holds that nothing a caller writes in the header changes the address that the proxies saw.
func FuzzForwardedFor(f *testing.F) {
	f.Add("203.0.113.9", false)
	f.Add("10.0.0.9, [2001:db8::7]:443,", true)
	var caller string
	note := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { caller = r.RemoteAddr })
	handler := behindProxies([]netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}, note)
	f.Fuzz(func(t *testing.T, written string, onItsOwnLine bool) {
		const addedByProxies = "192.0.2.7, 10.0.0.5"
		r := httptest.NewRequest(http.MethodPost, "/", nil)
		r.RemoteAddr = "10.0.0.1:4000"
		r.Header["X-Forwarded-For"] = []string{written + ", " + addedByProxies}
		if onItsOwnLine {
			r.Header["X-Forwarded-For"] = []string{written, addedByProxies}
		}
		handler.ServeHTTP(httptest.NewRecorder(), r)
		if caller != "192.0.2.7" {
			t.Errorf("the caller is %s", caller)
		}
	})
}
