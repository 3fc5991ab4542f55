package writeback

import (
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
)

const (
	longestPoll = 5 * time.Second
	// askAgain is how long to wait on a top-up before taking it for lost.
	askAgain = 10 * time.Second
)

// collect retires finished tickets, and has ingest fill their places.
func (w *runWriter) collect(ctx context.Context, t *turn, now time.Time) error {
	// The first gap is counted from the first tickets, so that a few quick answers share one write.
	if w.cache.writes == 0 && len(t.run.Tickets)+len(w.cache.unwritten) == 0 {
		w.cache.wroteAt = time.Now()
	}
	all := time.Since(w.cache.polledAt) >= w.cache.pollInterval(t.run, now)
	reviews, err := w.review(ctx, t.run, all)
	if err != nil {
		return err
	}
	run, retired, err := w.retire(ctx, t.run, reviews, now)
	if err != nil {
		return err
	}
	// Only this turn's review can let the run rest, since a wake that came before it has been used up.
	t.run, t.idle = run, all && w.cache.heldUp && w.session.request != nil && w.failingSince.IsZero() && mayRest(run, now)
	if run.State == ledger.Running && !run.PassOver() {
		if err := w.markJob(ctx, run); err != nil {
			return err
		}
	}
	// A deployment's ingest tops up for new picks by itself; a command that joins a run leaves that to its leader.
	due := retired || time.Since(w.cache.askedAt) > askAgain || w.fn.Lead != nil && len(w.cache.newPicks(run)) > 0
	if run.Pass.Pending() && w.failingSince.IsZero() && due {
		w.askForTopUp(ctx)
	}
	return nil
}

func (w *runWriter) askForTopUp(ctx context.Context) {
	w.cache.askedAt = time.Now()
	if err := w.fn.Queue.TopUp(ctx, w.ref); err != nil {
		w.fn.Log.WarnContext(ctx, "message not sent", problem.Attr(err))
	}
}

// pollInterval grows with the time that the window has been waiting, so that quick answers
// are seen quickly and slow ones cost few reads of the ledger.
func (c *runCache) pollInterval(run *ledger.Run, now time.Time) time.Duration {
	waited := time.Since(c.askedAt)
	if len(run.Tickets) > 0 {
		waited = now.Sub(run.Tickets[0].Expires) + ledger.TicketLife(run.Spec.Job)
	}
	longest := longestPoll
	switch endIsNear := !run.Pass.Pending() && waited < ledger.TicketTTL; { // and someone waits for it
	case len(run.Tickets) <= 8, run.Pass.Cut, endIsNear && !c.heldUp:
		longest = longestPause
	case endIsNear:
		longest = min(longestPoll, max(longestPause, run.TimeForTickets(now)/4))
	}
	return max(shortestPause, min(waited/4, longest))
}

// review looks at all of the run's tickets, or only at the picks'.
func (w *runWriter) review(ctx context.Context, run *ledger.Run, all bool) ([]ledger.Review, error) {
	if !all {
		return w.fn.Ledger.Review(ctx, run, slices.DeleteFunc(slices.Clone(run.Tickets), func(t ledger.Ticket) bool { return !t.Urgent }))
	}
	w.cache.polledAt = time.Now()
	reviews, err := w.fn.Ledger.Review(ctx, run, run.Tickets)
	w.cache.heldUp = mostlyWaiting(reviews)
	return reviews, err
}

// retire keeps the outcomes of finished tickets, closes those tickets, and fits the window to the pace.
func (w *runWriter) retire(ctx context.Context, run *ledger.Run, reviews []ledger.Review, now time.Time) (_ *ledger.Run, changed bool, err error) {
	for _, review := range reviews {
		if review.Phase == ledger.Finished {
			delete(w.cache.queued, review.Ticket.Serial)
			// What a dead command bought is looked up later, as far as this one asks for it.
			if !run.Pass.Superseded {
				w.cache.keep(run, review)
			}
		}
	}
	if run.Pass.Cut {
		if err := w.fn.Ledger.VoidWaiting(ctx, run, reviews); err != nil {
			return nil, false, err
		}
	}
	if changed = run.RetireDue(reviews, now); changed {
		run, err = w.update(ctx, func(run *ledger.Run, now time.Time) { run.Retire(reviews, now) })
	}
	return run, changed, err
}
