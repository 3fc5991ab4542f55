package model

import (
	"errors"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	// CheckTimeout is short because a check that gets no answer is simply skipped.
	CheckTimeout = 5 * time.Second
	// maxIdleConns covers every call that a run can have in flight, so that none has to connect again.
	maxIdleConns = 4096
	// maxQuote is how many characters of a provider's own message a cause repeats.
	maxQuote = 200
)

// PooledClient returns an HTTP client for many calls at once to one provider.
func PooledClient() *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: maxIdleConns,
		IdleConnTimeout:     90 * time.Second,
		TLSHandshakeTimeout: 10 * time.Second,
		// Without pings, a connection that died silently would swallow calls until each timed out.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}}
}

// DialFailed reports whether a request failed before it had a connection, and so cannot have been billed.
func DialFailed(err error) bool {
	network, _ := errors.AsType[*net.OpError](err)
	return network != nil && network.Op == "dial"
}

// RetryAfter returns the wait that a reply's header of that name asks for at a time, if it has one.
func RetryAfter(header http.Header, now time.Time) (wait time.Duration, asked bool) {
	text := header.Get("Retry-After")
	if wait, err := time.ParseDuration(text + "s"); err == nil {
		return max(0, wait), true
	}
	until, err := http.ParseTime(text)
	return max(0, until.Sub(now)), err == nil
}

// Quote returns a provider's message as one short line, without the key, which some messages repeat.
func Quote(message, key string) string {
	if key != "" {
		message = strings.ReplaceAll(message, key, "[key]")
	}
	line := []rune(strings.TrimSuffix(strings.Join(strings.Fields(message), " "), "."))
	if len(line) > maxQuote {
		return string(line[:maxQuote]) + "…"
	}
	return string(line)
}
