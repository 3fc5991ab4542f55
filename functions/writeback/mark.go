package writeback

import (
	"context"
	"fmt"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
)

// markRenewal is longer in a deployment, whose runs share the quota of writes, and are not left for dead.
func (f *Function) markRenewal() time.Duration {
	if f.MaxSession > 0 {
		return 3 * time.Minute
	}
	return time.Minute
}

// markLife is how long a dead machine keeps others from its job. It outlasts the
// tickets that were issued just before a renewal was due, on clocks a minute apart.
func (f *Function) markLife(run *ledger.Run) time.Duration {
	return f.markRenewal() + ledger.TicketLife(run.Spec.Job) + time.Minute
}

// jobMark names the job by where its receipts are, which is the same on every machine.
func (w *runWriter) jobMark(run *ledger.Run) grid.Mark {
	return grid.Mark{Job: fmt.Sprint(run.Spec.Tab, " ", names.Fold(run.Spec.Job.ReceiptColumn)), Ledger: w.session.ledgerName}
}

// markJob keeps other ledgers off the job. It comes before every write and every purchase.
func (w *runWriter) markJob(ctx context.Context, run *ledger.Run) error {
	marker, shared := w.session.book.(grid.Marker)
	if !shared || time.Since(w.cache.markedAt) < w.fn.markRenewal() {
		return nil
	}
	mark, now := w.jobMark(run), time.Now().Round(0) // the wall clock, which goes on while a laptop sleeps
	mark.Until = now.Add(w.fn.markLife(run))
	standing, err := marker.Mark(ctx, mark)
	if err != nil {
		return err
	}
	if standing.Ledger != mark.Ledger {
		return problem.New(problem.Busy, "run.other_ledger", "another machine or deployment is running this job, and both would pay for the same rows; "+
			"run again when it has finished, or %.0f minutes after it was killed", max(w.fn.markLife(run), time.Until(standing.Until)).Minutes()).Until(time.Now().Add(time.Minute))
	}
	w.cache.markedAt = now
	return nil
}

// unmarkJob removes the mark, if this run or an earlier writer of it may have made one. One that stays will expire.
func (w *runWriter) unmarkJob(ctx context.Context, run *ledger.Run) {
	if marker, shared := w.session.book.(grid.Marker); shared && (!w.cache.markedAt.IsZero() || run.Pass.Number > 0 || run.Pass.Abandoned) {
		w.cache.markedAt = time.Time{}
		if err := marker.Unmark(ctx, w.jobMark(run)); err != nil {
			w.fn.Log.WarnContext(ctx, "mark not removed", "spreadsheet", w.ref.Spreadsheet, problem.Attr(err))
		}
	}
}
