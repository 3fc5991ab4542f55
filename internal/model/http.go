package model

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// CheckTimeout is short because a check that gets no answer is simply skipped.
	CheckTimeout = 5 * time.Second
	// maxIdleConns covers every call that a run can have in flight, so that none has to connect again.
	maxIdleConns = 4096
	// maxReply is several times the longest answer that is kept.
	maxReply = 8 << 20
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
		// Over HTTP/1.1 each open call has a connection, and so both buffers. A usual request and its reply fit these.
		WriteBufferSize: 2 << 10,
		ReadBufferSize:  1 << 10,
		// Without pings, a connection that died silently would swallow calls until each timed out.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}}
}

// ErrUnsent marks the error of a request that never had a connection, and so cannot have been billed.
var ErrUnsent = errors.New("the request never got a connection")

// Send makes one request, and reads its reply. It follows no redirect, which would be a second request, and would
// carry the rows and the key to wherever it points. A reply that breaks off still counts if it is a refusal, or whole JSON.
func Send(client *http.Client, request *http.Request) (status int, _ http.Header, body []byte, _ error) {
	var connecting atomic.Bool
	once := *client
	once.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := once.Do(request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GetConn: func(string) { connecting.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connecting.Store(false) },
	})))
	if err != nil {
		if network, _ := errors.AsType[*net.OpError](err); connecting.Load() || network != nil && network.Op == "dial" {
			err = errors.Join(ErrUnsent, err)
		}
		return 0, nil, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReply)); err != nil && response.StatusCode/100 == 2 && !json.Valid(body) {
		return 0, nil, nil, err
	}
	return response.StatusCode, response.Header, body, nil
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
