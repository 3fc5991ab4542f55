package ingest

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
)

// InstanceCapacity is how many row jobs one instance of process is given. It has memory for those, and for
// picks and repeated deliveries. Beyond that Cloud Run comes to refuse pushes, and Pub/Sub slows them all.
const InstanceCapacity = ledger.MaxWindow

// share returns how many tickets each of so many runs may have open; 0 for no limit.
func (p *Policy) share(runs int) int {
	if p == nil || p.ProcessInstances == 0 {
		return 0
	}
	return max(1, p.ProcessInstances*InstanceCapacity/max(runs, 1))
}

// fitShare lowers a run's share to make room for the runs that have been topped up lately.
// A window can outgrow process in seconds, long before the sweep sees the run.
func (f *Function) fitShare(run *ledger.Run) {
	runs := 0
	for range f.pages.Range {
		runs++
	}
	if share := f.Policy.share(runs); run.Window.Share == 0 || share < run.Window.Share {
		run.Window.SetShare(share)
	}
}

// Sweep makes up for lost messages and dead workers: it resumes the runs whose pause is over,
// shares out process, and wakes every active run, which does no harm to one that is awake.
// A try is not for writeback: the sweep only ends one that has been left.
func (f *Function) Sweep(ctx context.Context) error {
	runs, err := f.Ledger.OpenRuns(ctx)
	if err != nil {
		return err
	}
	active, failures := 0, []error(nil)
	for i := range runs {
		if runs[i].IsTry() {
			failures = append(failures, f.asker().Reap(ctx, runs[i].Ref))
		} else if runs[i].Active() {
			active++
		}
	}
	runs = slices.DeleteFunc(runs, func(run ledger.Run) bool { return run.IsTry() })
	for i := range runs {
		id := rand.Text()
		run, err := f.Ledger.UpdateRun(ctx, runs[i].Ref, func(run *ledger.Run, now time.Time) error {
			if f.Policy == nil || !f.Policy.Paused {
				run.Resume(id, now)
			}
			if run.Active() {
				run.Window.SetShare(f.Policy.share(active))
			}
			return nil
		})
		if err == nil && run.Active() {
			err = f.Queue.Wake(ctx, run.Ref)
		}
		failures = append(failures, err, f.Ledger.RenewLists(ctx, &runs[i]))
	}
	f.Log.InfoContext(ctx, "sweep", "active", active, "paused", len(runs)-active)
	return errors.Join(failures...)
}
