package writeback

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
)

// A phase is one kind of work on a run. Each has a file of its name.
type phase int

const (
	collectPhase phase = iota // take the answers of finished tickets from the ledger
	planPhase                 // between passes, read the tab and find what is left to do
	writePhase                // put answers and statuses in their cells
	openPhase                 // start the next pass
	closePhase                // tidy the sheet and end the run
	restPhase                 // leave the run until it is woken
	turnOver
)

// A turn is what the phases of one step pass on to each other.
type turn struct {
	run  *ledger.Run // as last read or updated
	plan *passPlan   // nil unless this turn made one, and it still holds
	idle bool        // the run may rest, once anything that is due has been written
	left bool        // it has closed, or rests
}

// nextPhase returns the phase that follows the one just done.
func nextPhase(done phase, t *turn, c *runCache, now time.Time) phase {
	switch {
	case done == collectPhase && c.writeDue(t.run, now), done == planPhase && t.plan != nil:
		return writePhase
	case done == collectPhase && t.run.PassOver():
		return planPhase
	case done == planPhase && t.run.PassOver() && c.access != writeAll, done == writePhase && t.plan != nil && t.plan.closing:
		return closePhase
	case done == writePhase && t.plan != nil:
		return openPhase
	case done != restPhase && t.idle && c.view != nil && c.writeTook <= slowWrite: // or other runs keep the instance busy anyway
		return restPhase
	}
	return turnOver
}

// step reads the run and takes it through its phases. It reports whether the run has ended, or rests.
func (w *runWriter) step(ctx context.Context) (done bool, err error) {
	run, now, err := w.fn.Ledger.Run(ctx, w.ref)
	if err != nil || !run.Active() {
		return err == nil, err
	}
	if run.ID != w.cache.runID || !run.Writer.Equal(w.session.granted) {
		if run, err = w.adopt(ctx); err != nil {
			return false, err
		}
	}
	w.cache.latest, w.next = run, time.Now().Add(min(longestPause, w.cache.pollInterval(run, now)))

	t := &turn{run: run}
	for p := collectPhase; p != turnOver; p = nextPhase(p, t, &w.cache, time.Now()) {
		switch p {
		case collectPhase:
			err = w.collect(ctx, t, now)
		case planPhase:
			defer clear(w.cache.unwritten) // the next plan would look them up again
			err = w.planPass(ctx, t)
		case writePhase:
			err = w.write(ctx, t)
		case openPhase:
			err = w.openPass(ctx, t.run, t.plan)
		case closePhase:
			t.left, err = w.close(ctx, t.run, t.plan)
		case restPhase:
			t.left, err = w.rest(ctx)
		}
		if err != nil {
			return false, err
		}
	}
	return t.left, nil
}
