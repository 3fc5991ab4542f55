package ledger

import (
	"context"
	"errors"
	"time"
)

// LeaseTTL is how long a dead worker holds things up. A live one renews well within it.
const (
	LeaseTTL      = 20 * time.Second
	renewInterval = LeaseTTL / 4
)

// ErrLeaseLost means that another worker has taken over, or is free to.
var ErrLeaseLost = errors.New("the lease was lost")

// A Lease gives one worker the right to work on something until a time on the store's clock.
// Tokens are random and never used twice, so a worker that stalled cannot pass for its successor.
type Lease struct {
	Token string    `json:"token"`
	Until time.Time `json:"until"`
}

// Live reports whether the lease still keeps others out.
func (l Lease) Live(now time.Time) bool { return now.Before(l.Until) }

// Renew extends the holder's lease. One that ran out can be renewed until someone else takes it.
func (l *Lease) Renew(token string, now time.Time) error {
	if err := l.check(token); err != nil {
		return err
	}
	l.Until = now.Add(LeaseTTL)
	return nil
}

func (l Lease) check(token string) error {
	if l.Token != token {
		return ErrLeaseLost
	}
	return nil
}

// KeepAlive calls renew regularly until stop is called. The context that it returns
// is cancelled once renew reports [ErrLeaseLost]; other errors wait for the next turn.
func KeepAlive(ctx context.Context, renew func(context.Context) error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	renewing := time.AfterFunc(renewInterval, func() { // most calls end before it, and need no goroutine
		defer close(stopped)
		ticker := time.NewTicker(renewInterval)
		defer ticker.Stop()
		for ctx.Err() == nil {
			try, done := context.WithTimeout(ctx, LeaseTTL/2)
			if err := renew(try); errors.Is(err, ErrLeaseLost) {
				cancel(ErrLeaseLost)
			}
			done()
			select {
			case <-ctx.Done():
			case <-ticker.C:
			}
		}
	})
	return ctx, func() {
		if cancel(nil); renewing.Stop() {
			close(stopped)
		}
		<-stopped
	}
}
