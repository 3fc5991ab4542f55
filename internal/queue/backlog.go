package queue

import (
	"context"
	"sync"
)

// mostWaiting is how many row jobs of a backlog are with their handlers and have yet to begin.
// It only has to keep the rate gate's line from running dry.
const mostWaiting = 128

// A backlog holds row jobs back until their turn is near. Each that waits in its handler
// has a stack, and a whole window's take 60 MB, which every collection must scan.
type backlog struct {
	mu      sync.Mutex
	jobs    []RowJob // oldest first
	waiting int
}

type begunKey struct{}

// Begun tells the queue that the row job with this context no longer waits for its turn.
func Begun(ctx context.Context) {
	if begun, ok := ctx.Value(begunKey{}).(func()); ok {
		begun()
	}
}

// mayBeHeld is false for a pick, which goes first, and for a row with files, which are read before its turn.
func mayBeHeld(job RowJob) bool { return !job.Claim.Ticket.Urgent && len(job.Request.Places) == 0 }

// feed adds jobs to the backlog, notes that so many have stopped waiting, and hands over the oldest that there is room for.
func (q *Local) feed(jobs []RowJob, begun int) {
	b := &q.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	b.jobs, b.waiting = append(b.jobs, jobs...), b.waiting-begun
	for ; b.waiting < mostWaiting && len(b.jobs) > 0 && q.ctx.Err() == nil; b.waiting++ {
		job := b.jobs[0]
		b.jobs[0], b.jobs = RowJob{}, b.jobs[1:]
		q.working.Go(func() {
			begun := sync.OnceFunc(func() { q.feed(nil, 1) })
			defer begun()
			deliver(context.WithValue(q.ctx, begunKey{}, begun), q.log, q.Row, job)
		})
	}
}
