package writeback

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
)

// openPass sets ingest to work on what a plan found in need of an answer.
func (w *runWriter) openPass(ctx context.Context, run *ledger.Run, plan *passPlan) error {
	if cause := w.cache.drift.Problem(); cause != nil {
		return w.halt(ctx, cause)
	}
	if err := w.markJob(ctx, run); err != nil {
		return err
	}
	counts, causes := w.cache.view.count()
	served := w.cache.view.served(run, plan.needs, true)
	if _, err := w.update(ctx, func(run *ledger.Run, now time.Time) {
		if counts != nil {
			run.SetCounts(counts, causes...)
		}
		run.Budget.SetLimit(plan.budget.Limit, plan.budget.Exhausted)
		run.DropPicks(served)
		run.OpenPass(plan.needs, now)
	}); err != nil {
		return err
	}
	for id, row := range plan.needs.Picked { // which the plan has only just read
		pick := run.Picks[id]
		pick.Row = row
		w.cache.picks[id] = pick
	}
	w.cache.view.wanted = nil // the view lasts the whole pass, and only a plan needs these
	w.askForTopUp(ctx)
	w.cache.wroteAt, w.next = time.Now(), time.Now().Add(shortestPause)
	return nil
}
