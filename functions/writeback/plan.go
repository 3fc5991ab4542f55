package writeback

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
)

const lookupsAtOnce = 4000

// A passPlan is what a reading between two passes found left to do.
type passPlan struct {
	needs   ledger.Needs  // the rows for which the ledger holds no answer
	cutoff  int           // the first row beyond the run's limit
	closing bool          // no pass follows
	budget  ledger.Budget // for the pass that follows
	rows    []int         // to write first, with stored answers or a new status
}

// planPass reads the tab afresh and gives the turn a plan, unless the run cannot go on from this reading.
func (w *runWriter) planPass(ctx context.Context, t *turn) error {
	if waits, err := w.stillWaits(ctx, t.run); waits || err != nil {
		return err
	}
	run, err := w.update(ctx, func(run *ledger.Run, _ time.Time) {
		if run.PassOver() {
			run.BeginReading()
		}
	})
	if t.run = run; err != nil || !run.PassOver() || w.cache.access != writeAll {
		return err
	}
	if err := w.loadTabForPlan(ctx, run); err != nil {
		return err
	}
	if run.Spec.Job.HasItems() {
		if err := w.reviewItems(ctx, run); err != nil {
			return err
		} else if w.cache.view == nil {
			return w.retryRead()
		}
	}
	if err := w.gatherEvidence(ctx, run); err != nil {
		return err
	}
	plan, err := w.findNeeds(ctx, run)
	if err != nil {
		return err
	}
	if !plan.closing {
		if plan.budget, err = w.reserveBudget(ctx, run); err != nil {
			return err
		}
		if cause := cmp.Or(w.cache.drift.Problem(), w.cannotAfford(run, plan.budget, plan.needs.First())); cause != nil {
			return w.halt(ctx, cause)
		}
	}
	t.plan, err = w.prepare(ctx, run, plan)
	return err
}

// prepare adds the columns that a plan needs, lists its rows, and tries a write before anything is spent.
// It returns no plan if the tab has changed so much meanwhile that it needs another.
func (w *runWriter) prepare(ctx context.Context, run *ledger.Run, plan *passPlan) (*passPlan, error) {
	if added, err := w.addColumns(ctx, run); err != nil {
		return nil, err
	} else if added {
		again, err := w.findNeeds(ctx, run)
		if err != nil || again.closing != plan.closing {
			return nil, err
		}
		plan.needs, plan.cutoff = again.needs, again.cutoff
	}
	e := newEditor(run, &w.cache, plan)
	for _, row := range e.view.grid.From(e.view.First) {
		if changes, _ := e.edit(row); len(changes) > 0 {
			plan.rows = append(plan.rows, row.Index)
		}
	}
	if plan.closing || w.cache.probed {
		return plan, nil
	}
	return plan, w.probeForDrift(ctx, run, plan.needs)
}

// loadTabForPlan leaves a reading that used up its session for the next one to write from.
// Were that to read again, a very tall tab would never get a write.
func (w *runWriter) loadTabForPlan(ctx context.Context, run *ledger.Run) error {
	if v := w.cache.view; v != nil && v.unused && v.triggers == run.TriggersRead {
		v.unused = false
		return nil
	}
	if err := w.loadTab(ctx, run); err != nil {
		return err
	}
	if w.cache.view.grid.Height > tallRows && w.session.timeUp() {
		w.cache.view.unused, w.cache.view.triggers = true, run.TriggersRead
		return errTimeUp
	}
	return nil
}

// findNeeds keeps what the ledger holds for the rows that need an answer, and starts a plan for the rest.
func (w *runWriter) findNeeds(ctx context.Context, run *ledger.Run) (*passPlan, error) {
	c := &w.cache
	rows := c.view.grid.Rows
	plan := &passPlan{needs: ledger.Needs{Picked: map[string]int{}, PageRows: grid.PageRows(rows, len(rows)), Findings: c.view.Findings()}, cutoff: grid.End}
	plan.needs.Findings.Unused = c.view.unread
	allowance, limited := run.Allowance(c.progress.Written)
	for _, wanted := range c.view.wanted {
		if plan.cutoff < grid.End {
			wanted = slices.DeleteFunc(slices.Clone(wanted), func(want wantedRow) bool { return want.pickID == "" })
		}
		// Before the first pass, rows find their stored answers through their tickets.
		if run.Pass.Number > 0 || run.State == ledger.Stopping {
			if err := w.keepStored(ctx, run, wanted); err != nil {
				return nil, err
			}
		}
		for _, want := range wanted {
			switch answer := c.unwritten[want.key]; {
			case want.erred && answer != nil && answer.Cells == nil: // it has had its try in this run
			case want.pickID != "":
				if answer == nil {
					plan.needs.Picked[want.pickID] = want.row
				}
			case limited && allowance == 0:
				plan.cutoff = min(plan.cutoff, want.row)
			default:
				if allowance--; answer == nil {
					plan.needs.Rows, plan.needs.Replaces = append(plan.needs.Rows, want.row), plan.needs.Replaces || want.stale
				}
			}
		}
	}
	plan.closing = plan.needs.None() || run.State == ledger.Stopping
	return plan, nil
}

// keepStored takes the results that the ledger holds for rows, as if each had a ticket.
func (w *runWriter) keepStored(ctx context.Context, run *ledger.Run, wanted []wantedRow) error {
	tickets := make([]ledger.Ticket, len(wanted))
	for i, want := range wanted {
		tickets[i] = ledger.Ticket{Key: want.key, Row: -1}
	}
	reviews, err := w.fn.Ledger.Review(ctx, run, tickets)
	for _, review := range reviews {
		w.cache.keep(run, review)
	}
	return err
}
