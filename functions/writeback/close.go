package writeback

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// close ends the run on the reading that a plan was made from or, given none, because the sheet has stopped it.
func (w *runWriter) close(ctx context.Context, run *ledger.Run, plan *passPlan) (closed bool, err error) {
	if plan == nil {
		return w.closeStopped(ctx, run)
	}
	if kept, err := w.keepOpen(ctx, run, plan); kept || err != nil {
		return false, err
	}
	// Served picks go first, so that a run which must count a large tab can read all of it.
	v := w.cache.view
	if served := v.served(run, plan.needs, run.Stop != nil && !run.Stop.RetryAt.IsZero()); len(served) > 0 {
		if run, err = w.update(ctx, func(run *ledger.Run, _ time.Time) { run.DropPicks(served) }); err != nil {
			return false, err
		}
	}
	if v.narrow && run.CountAll {
		w.next = time.Now()
		return false, nil
	}
	if err := w.countLeft(ctx, run); err != nil {
		return false, err
	}
	if run.Selection.All { // a deployment's notes reach callers who cannot read the sheet
		w.cache.notes = append(w.cache.notes, v.Notes(v.grid, w.fn.Lead != nil)...)
		w.cache.notes = append(w.cache.notes, v.itemNotes...)
	}
	counts, causes := v.count()
	return w.closeRun(ctx, run, counts, causes, plan.needs.None() && len(v.Missing) == 0)
}

// closeStopped closes a run that the sheet has stopped. Its answers stay in the ledger for the next run.
func (w *runWriter) closeStopped(ctx context.Context, run *ledger.Run) (closed bool, err error) {
	if w.cache.access == clearQueued && (w.cache.progress.Touched || run.Pass.Abandoned) {
		if cleared, err := w.clearQueued(ctx, run); err != nil {
			return false, err
		} else if !cleared {
			return false, w.retryRead()
		}
	}
	return w.closeRun(ctx, run, nil, nil, false)
}

// clearQueued removes the job's queued marks. It reports whether there were none:
// only such a reading shows that no mark has slipped away in a sort.
func (w *runWriter) clearQueued(ctx context.Context, run *ledger.Run) (cleared bool, err error) {
	g, err := w.scanWritten(ctx, run)
	if err != nil {
		return false, err
	}
	batch := table.Unqueue(run.Spec.Job, g)
	for cleared = len(batch.Rows) == 0; len(batch.Rows) > 0; {
		applied, err := w.apply(ctx, run, batch)
		if err != nil || applied.Moved {
			return false, err
		}
		batch.Rows = batch.Rows[applied.Taken:]
	}
	return cleared, nil
}

// tidyWithoutLedger does what it can for the sheet once the ledger has failed. The runs stay open, for the next command.
func (s *session) tidyWithoutLedger(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledger.LeaseTTL)
	defer cancel()
	for _, w := range s.writers {
		if w.cache.latest != nil && w.cache.progress.Touched {
			_, _ = w.clearQueued(ctx, w.cache.latest)
			w.unmarkJob(ctx, w.cache.latest)
		}
	}
}

// closeRun removes the pins first: once the run has closed, nothing would come back for them.
func (w *runWriter) closeRun(ctx context.Context, counted *ledger.Run, counts *table.Counts, causes []table.Cause, finished bool) (closed bool, err error) {
	if w.cache.access < leaveAsIs {
		w.unmarkJob(ctx, counted)
	}
	if err := w.session.book.Release(ctx); err != nil && w.cache.access < leaveAsIs {
		return false, err
	}
	if err := w.releaseBudget(ctx, counted); err != nil {
		return false, err
	}
	nextID := rand.Text()
	run, err := w.update(ctx, func(run *ledger.Run, now time.Time) {
		if counts != nil || w.cache.access != writeAll { // a narrow reading leaves the last count standing
			run.SetCounts(counts, causes...)
		}
		if finished {
			run.ClearLimitStop()
		}
		run.Close(nextID, now)
	})
	if err != nil || run.Active() {
		w.next = time.Now()
		return false, err
	}
	w.logClose(ctx, run)
	return true, nil
}

func (w *runWriter) logClose(ctx context.Context, run *ledger.Run) {
	log := w.fn.Log.With("spreadsheet", w.ref.Spreadsheet, "run", run.ID, "state", run.State, "rows_written", run.Progress.Written,
		"calls", run.Usage.Calls, "calls_in_doubt", run.Usage.InDoubt, "usd", run.Usage.USD)
	if run.Stop != nil {
		log.WarnContext(ctx, "run closed", problem.Attr(run.Stop))
	} else {
		log.InfoContext(ctx, "run closed")
	}
}
