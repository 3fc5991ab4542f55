package writeback

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/googleapis/gax-go/v2"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

// clockTick is how long NOW() takes to show another time.
const clockTick = time.Second

// probeWrite makes a harmless write before anything is spent or any answer is written.
// A row that is about to be asked for may as well say so.
func (w *runWriter) probeWrite(ctx context.Context, run *ledger.Run, index, ahead int) error {
	v, scope := w.cache.view, run.Scope()
	batch := v.batch([]int{index}, func(row grid.Row) []grid.Change {
		if run.State == ledger.Running && v.Judge(row, scope).Wanted() {
			return v.Probe(row, v.Queue(row))
		}
		return v.Probe(row, nil)
	})
	batch.Ahead = ahead
	_, err := w.apply(ctx, run, batch)
	w.cache.probed = w.cache.view != nil
	return err
}

// probeForDrift makes the run's first harmless write. Sheets works out NOW() and RAND() again at
// each write, so if inputs may rest on those, it also sees whether writing changes them.
func (w *runWriter) probeForDrift(ctx context.Context, run *ledger.Run, needs ledger.Needs) error {
	first, ahead := needs.First(), len(needs.Rows)-1
	sample := w.cache.view.MayDrift(w.cache.view.grid, append(slices.Sorted(maps.Values(needs.Picked)), needs.Rows...))
	if len(sample) == 0 {
		return w.probeWrite(ctx, run, first, ahead)
	}
	for range table.DriftProof {
		if err := gax.Sleep(ctx, clockTick); err != nil {
			return err
		}
		if err := w.probeWrite(ctx, run, first, ahead); err != nil || w.cache.view == nil {
			return err
		}
		g, layout, err := table.ReadRows(ctx, w.session.book, run.Spec.Tab, run.Spec.Job, sample)
		if err != nil {
			return err
		}
		changed := false
		for _, index := range sample {
			changed = w.cache.drift.Observe(layout, g.Row(index)) || changed
		}
		if !changed {
			break
		}
	}
	return nil
}
