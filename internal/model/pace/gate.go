// Package pace finds the rate limit of a service that does not publish one, and keeps calls at it.
//
// A Gate does the waiting; its rule makes every decision, and reads no clock.
package pace

import (
	"context"
	"sync"
	"time"
)

// A Gate admits one process's calls to one model. It is safe for concurrent use.
type Gate struct {
	mu    sync.Mutex
	rule  rule
	line  line
	timer *time.Timer // set only while someone waits for a time to come
}

// A Request describes a call that waits for its turn.
type Request struct {
	Run    string // runs take turns; within one, the first to come goes first
	Urgent bool   // goes before every call that is not
	Size   int    // bytes of the request
}

// A Turn allows one call. End it with one of its methods; only the first has any effect.
type Turn struct {
	gate  *Gate
	grant grant
	ended bool
}

// New returns a gate that knows of no limit yet.
func New() *Gate { return &Gate{rule: newRule()} }

// NewQueued returns a gate for a server that may take only a few calls at a time, and keep the rest waiting.
func NewQueued() *Gate {
	g := New()
	g.rule.depth.calls = 1
	return g
}

// Wait blocks until the call may be made. It fails only when ctx ends.
func (g *Gate) Wait(ctx context.Context, want Request) (*Turn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w := &waiter{want: want, turn: make(chan *Turn, 1)}
	g.update(func() {
		g.rule.wake(time.Now())
		g.line.join(w)
	})
	select {
	case turn := <-w.turn:
		return turn, nil
	case <-ctx.Done():
	}
	g.update(func() {
		select {
		case turn := <-w.turn: // granted as ctx ended
			g.rule.unused(turn.grant)
		default:
			g.line.leave(w)
		}
	})
	return nil, ctx.Err()
}

// Succeeded reports that the service took the call, whatever it made of its content.
func (t *Turn) Succeeded() {
	t.end(func(r *rule) { r.succeeded(t.grant, time.Now()) })
}

// Throttled reports that the service refused the call as over its limit.
// retryAfter is the wait that it asked for, or zero; bySize, that the limit counts tokens.
func (t *Turn) Throttled(retryAfter time.Duration, bySize bool) {
	t.end(func(r *rule) {
		r.bySize = bySize
		r.throttled(t.grant, time.Now(), retryAfter)
	})
}

// Inconclusive reports a failure that may be the request's own, and so is no reason to hold others back.
func (t *Turn) Inconclusive() {
	t.end(func(r *rule) { r.inconclusive(t.grant) })
}

// Failed reports that the service is failing, in a way that says nothing about the limit.
func (t *Turn) Failed() {
	t.end(func(r *rule) { r.failed(t.grant, time.Now()) })
}

// Unused reports that no call was made, and hands the turn's share of the rate back.
func (t *Turn) Unused() {
	t.end(func(r *rule) { r.unused(t.grant) })
}

func (t *Turn) end(report func(*rule)) {
	t.gate.update(func() {
		if !t.ended {
			t.ended = true
			report(&t.gate.rule)
		}
	})
}

// update makes a change under the lock, then grants every turn that is due.
func (g *Gate) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	if g.timer != nil {
		g.timer.Stop()
		g.timer = nil
	}
	now := time.Now()
	for !g.line.empty() && g.rule.hasRoom() {
		if wait := g.rule.due().Sub(now); wait > 0 {
			g.timer = time.AfterFunc(wait, func() { g.update(func() {}) })
			return
		}
		w := g.line.next()
		w.turn <- &Turn{gate: g, grant: g.rule.grant(now, w.want.Size)}
	}
}
