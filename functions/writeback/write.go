package writeback

import (
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
)

const (
	// The first batches come quickly, for someone who is watching. Then the gap grows,
	// so that a long run leaves some of the Sheets quota to its neighbours.
	firstGap   = 750 * time.Millisecond
	longestGap = 10 * time.Second
	// A write that takes this long has waited for quota, which other runs need too. The next waits for more answers.
	slowWrite = 4 * time.Second
	sharedGap = 40 * time.Second
)

// writeDue reports whether to write a batch now, rather than let more answers gather.
func (c *runCache) writeDue(run *ledger.Run, now time.Time) bool {
	if c.access != writeAll || run.PassOver() && len(c.unwritten) == 0 {
		return false
	}
	if len(c.unwritten) >= ledger.BatchRows || run.PassOver() || len(c.newPicks(run)) > 0 {
		return true
	}
	if left := len(run.Tickets); !run.Pass.Pending() && left <= ledger.BatchRows && left+len(c.unwritten) > ledger.BatchRows {
		return true // so that one last batch can hold the rest
	}
	for _, answer := range c.unwritten {
		if answer.urgent {
			return true
		}
	}
	if c.writeTook > slowWrite {
		return len(c.unwritten) > 0 && (c.progress.Written == 0 || now.Sub(c.wroteAt)+c.writeTook >= sharedGap)
	}
	gap := min(longestGap, firstGap*time.Duration(1+c.writes))
	unmarked := !run.Pass.Cut && slices.ContainsFunc(run.Tickets, func(t ledger.Ticket) bool { return !c.queued[t.Serial] })
	marksDue := unmarked && now.Sub(run.Window.Resized) >= gap // a write of nothing but queued would hold up the window's next growth
	return (len(c.unwritten) > 0 || marksDue) && now.Sub(c.wroteAt) >= gap
}

// write edits the rows of the turn's plan or, during a pass, those whose answers have come or are on their way.
func (w *runWriter) write(ctx context.Context, t *turn) error {
	c, run := &w.cache, t.run
	var visited, rows []int
	if t.plan != nil {
		rows = t.plan.rows
	} else {
		height, err := w.ensureView(ctx, run)
		if err != nil {
			return err
		}
		c.holdBack(run)
		visited = slices.DeleteFunc(c.rowsToWrite(run), func(row int) bool { return row < c.view.First || row >= height })
		rows = c.withoutWritten(run, visited)
	}
	if err := w.writeRows(ctx, run, rows, t.plan); err != nil {
		return err
	}
	// A run closes on a steady reading in which there was nothing to write, if people let it have one.
	if c.view == nil || t.plan != nil && t.plan.closing && (!c.view.steady || len(rows) > 0) && c.rereads < maxRereads/2 {
		t.plan = nil
		return w.retryRead()
	}
	if c.rereads = 0; t.plan != nil {
		return nil
	}
	return w.recordWrite(ctx, run, visited)
}

// ensureView sees that there is a view with all of the job's columns, and returns how many rows the tab may have.
func (w *runWriter) ensureView(ctx context.Context, run *ledger.Run) (height int, err error) {
	if v := w.cache.view; v != nil && len(v.Missing) == 0 && !v.HasPlanned() {
		return grid.End, nil // rows may have been added since it was read
	}
	if err := w.loadTab(ctx, run); err != nil {
		return 0, err
	}
	if _, err := w.addColumns(ctx, run); err != nil {
		return 0, err
	}
	for _, answer := range w.cache.unwritten {
		answer.row = -1
	}
	return w.cache.view.grid.Height, nil
}

// recordWrite tells the ledger what a write during a pass has achieved.
func (w *runWriter) recordWrite(ctx context.Context, run *ledger.Run, visited []int) error {
	c := &w.cache
	c.wroteAt, c.writes = time.Now(), c.writes+1
	served := c.visitPicks(run, visited)
	strays, placed := c.dropWritten(run)
	_, err := w.update(ctx, func(run *ledger.Run, _ time.Time) {
		run.DropPicks(served)
		run.Pass.NoteStrays(strays, placed)
		if cause := c.drift.Problem(); cause != nil {
			run.Halt(cause)
		}
	})
	return err
}
