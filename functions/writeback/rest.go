package writeback

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
)

// restAfter is how long someone is likely to be watching a run that has just begun.
const restAfter = time.Minute

// mayRest reports whether the model's quota sets a run's pace, so that nothing is to be done until process has worked
// through more of the window. Process says when. It takes the reviews of this turn, since a wake before them has been used up.
func mayRest(run *ledger.Run, reviews []ledger.Review, now time.Time) bool {
	if run.State != ledger.Running || !run.Pass.Pending() || len(run.Picks) > 0 || now.Sub(run.Started) < restAfter {
		return false
	}
	waiting := 0
	for _, review := range reviews {
		if review.Phase == ledger.Waiting {
			waiting++
		}
	}
	return waiting >= ledger.FewestToWake && 2*waiting > len(run.Tickets)
}

// rest leaves a run until the next wake, since a deployed function is billed while it waits.
func (w *runWriter) rest(ctx context.Context) (done bool, err error) {
	err = w.handOver(ctx)
	return err == nil, err
}
