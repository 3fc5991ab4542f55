package fetch

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/googleapis/gax-go/v2"

	"github.com/rowcall/rowcall/internal/model"
)

const (
	hostInterval = 250 * time.Millisecond // between requests to one host
	longestPause = time.Minute            // a host that asks for a longer one fails its rows until then
)

var errPaused = errors.New("the host has asked for a long pause")

// A pacer spaces the requests to each host.
type pacer struct {
	mu      sync.Mutex
	hosts   map[string]*host
	sweepAt int // how many hosts there may be before idle ones are forgotten
}

type host struct {
	turn    chan struct{} // held by the request that goes next
	next    time.Time
	waiting int
}

// with runs f under the lock.
func (p *pacer) with(name string, f func(*host)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.hosts) >= p.sweepAt {
		maps.DeleteFunc(p.hosts, func(_ string, h *host) bool { return h.waiting == 0 && time.Now().After(h.next) })
		p.sweepAt = 2*len(p.hosts) + 100
	}
	if p.hosts[name] == nil {
		p.hosts[name] = &host{turn: make(chan struct{}, 1)}
	}
	f(p.hosts[name])
}

// wait returns when a request may go to the host. Requests go in turn, so a pause does not end in a burst.
func (p *pacer) wait(ctx context.Context, name string) error {
	var turn chan struct{}
	p.with(name, func(h *host) { turn, h.waiting = h.turn, h.waiting+1 })
	defer p.with(name, func(h *host) { h.waiting-- })
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		var left time.Duration
		p.with(name, func(h *host) {
			if left = time.Until(h.next); left <= 0 {
				h.next = time.Now().Add(hostInterval)
			}
		})
		switch {
		case left <= 0:
			return nil
		case left > longestPause:
			return errPaused
		}
		if err := gax.Sleep(ctx, left); err != nil {
			return err
		}
	}
}

func (p *pacer) pause(name string, d time.Duration) {
	p.with(name, func(h *host) {
		if until := time.Now().Add(d); until.After(h.next) {
			h.next = until
		}
	})
}

// retryAfter returns the pause that a reply asks for, up to an hour, or zero.
func retryAfter(header http.Header) time.Duration {
	pause, _ := model.RetryAfter(header, time.Now())
	return min(pause, time.Hour)
}
