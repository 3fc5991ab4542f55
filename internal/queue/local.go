package queue

import (
	"context"
	"log/slog"
	"sync"

	"github.com/rowcall/rowcall/internal/ledger"
)

// Handlers are the functions that take each kind of message.
type Handlers struct {
	Row   func(context.Context, RowJob) error
	Wake  func(context.Context, ledger.Ref) error
	TopUp func(context.Context, ledger.Ref) error
}

// Local is a [Publisher] that hands each message to a goroutine in this process.
// A run's window bounds how many there are.
type Local struct {
	Handlers // set before the first message
	// HoldsBack is for a queue whose rows all wait at one rate gate, and whose Row handler calls [Begun].
	HoldsBack bool

	backlog backlog
	log     *slog.Logger
	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup
}

// NewLocal returns a queue that works until it is closed.
func NewLocal(log *slog.Logger) *Local {
	ctx, cancel := context.WithCancel(context.Background())
	return &Local{log: log, ctx: ctx, cancel: cancel}
}

// Rows implements [Publisher].
func (q *Local) Rows(_ context.Context, jobs []RowJob) error {
	var held []RowJob
	for _, job := range jobs {
		if q.HoldsBack && mayBeHeld(job) {
			held = append(held, job)
		} else {
			q.working.Go(func() { deliver(q.ctx, q.log, q.Row, job) })
		}
	}
	q.feed(held, 0)
	return nil
}

// Wake implements [Publisher].
func (q *Local) Wake(_ context.Context, run ledger.Ref) error {
	q.working.Go(func() { deliver(q.ctx, q.log, q.Handlers.Wake, run) })
	return nil
}

// TopUp implements [Publisher].
func (q *Local) TopUp(_ context.Context, run ledger.Ref) error {
	q.working.Go(func() { deliver(q.ctx, q.log, q.Handlers.TopUp, run) })
	return nil
}

// Close cancels the handlers that are still at work, and waits for them.
func (q *Local) Close() {
	q.cancel()
	q.working.Wait()
}
