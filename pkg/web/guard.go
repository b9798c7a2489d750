package web

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"git-arbor/pkg/internal/arbor"
)

// The reasons that only HTTP has.
const (
	forbidden    arbor.Reason = "forbidden"
	unauthorized arbor.Reason = "unauthorized"
)

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard turns away what a page on another site could make a browser send.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	hosts := []string{"localhost", "127.0.0.1", "::1"}
	for _, host := range s.AllowHosts {
		hosts = append(hosts, bareHost(host))
		_ = origins.AddTrustedOrigin("https://" + host) // for a tunnel that rewrites Host
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch host := bareHost(r.Host); {
		case !slices.Contains(hosts, host):
			refuse(w, arbor.Refuse(forbidden, "this server does not answer to the name %q", host).
				Say("If that is a tunnel of yours, with a login in front of it, name it in --allow-hosts."))
		case origins.Check(r) != nil:
			refuse(w, arbor.Refuse(forbidden, "a page from another origin cannot change anything here"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func bareHost(hostAndPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostAndPort}).Hostname()), ".")
}

// mayManage decides on a write that goes beyond todos and lanes.
func (s *server) mayManage(r *http.Request) error {
	if !s.Manage {
		return arbor.Refuse(forbidden, "this server changes only todos and lanes").Next("git arbor dev --manage")
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(s.Token)) != 1 {
		return arbor.Refuse(unauthorized, "this needs the server's token: ARBOR_TOKEN, or the one in the link that it printed")
	}
	return nil
}
