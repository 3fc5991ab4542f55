package queue

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// A HeldRequest is a push request that is kept open, and with it the instance's CPU, while messages are worked on.
type HeldRequest struct {
	Began    time.Time
	workers  int           // guarded by HeldRequests.mu
	done     chan struct{} // closed when the last has ended
	panicked string        // the first panic of its work, with the stack
}

// HeldRequests lets messages share a request. Pub/Sub pushes only a few until some have been
// acknowledged, so if each held its own, the rest would wait for the first to be done.
type HeldRequests struct {
	mu   sync.Mutex
	open *HeldRequest // the one that new work joins, if any
}

// Run does some work during the open request, and returns at once. If that is older than joinFor,
// or there is none, it holds its own, and returns when all the work that has joined it is done.
// An error of the work is logged. A panic waits for the rest too, and is then the request's:
// ending the instance would lose every call in flight.
func (all *HeldRequests) Run(ctx context.Context, log *slog.Logger, joinFor time.Duration, work func(context.Context, *HeldRequest) error) {
	all.mu.Lock()
	first := all.open == nil || all.open.workers == 0 || time.Since(all.open.Began) > joinFor
	if first {
		all.open = &HeldRequest{Began: time.Now(), done: make(chan struct{})}
	}
	request := all.open
	request.workers++
	all.mu.Unlock()

	go func() {
		defer func() {
			all.mu.Lock()
			defer all.mu.Unlock()
			if cause := recover(); cause != nil && request.panicked == "" {
				request.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
			if request.workers--; request.workers == 0 {
				close(request.done)
			}
		}()
		deliver(ctx, log, work, request)
	}()
	if first {
		if <-request.done; request.panicked != "" {
			panic(request.panicked)
		}
	}
}

// CloseToNewcomers makes the next work hold its own request.
func (all *HeldRequests) CloseToNewcomers(request *HeldRequest) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open == request {
		all.open = nil
	}
}
