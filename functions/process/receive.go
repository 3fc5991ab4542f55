package process

import (
	"context"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
)

const (
	// An instance takes on row jobs ahead of their acknowledgement until they weigh this much.
	// Each weighs a few copies of its request, and a goroutine with its call.
	maxTakenBytes = 400 << 20
	requestCopies = 4
	rowJobBytes   = 64 << 10
)

// Receive is [Function.Handle] for a push subscription. It acknowledges a row job at once, and works on
// it during another's request. A full instance holds each request instead, so that Cloud Run adds another.
func (f *Function) Receive(ctx context.Context, message queue.RowJob) error {
	weight := int64(rowJobBytes + requestCopies*message.Request.Size())
	if f.taken.Add(weight) > maxTakenBytes {
		f.taken.Add(-weight)
		return f.Handle(ctx, message)
	}
	f.requests.Run(ctx, f.Log, joinFor, func(ctx context.Context, _ *queue.HeldRequest) error {
		defer f.taken.Add(-weight)
		return f.Handle(ctx, message)
	})
	return nil
}

// wake has writeback refill a run's window. If the message is lost, the sweep does.
func (f *Function) wake(ctx context.Context, message queue.RowJob) {
	if !message.Wakes || f.Queue == nil {
		return
	}
	if err := f.Queue.Wake(ctx, message.Ref); err != nil {
		f.Log.WarnContext(ctx, "message not sent", problem.Attr(err))
	}
}
