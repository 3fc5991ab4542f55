package writeback

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
)

// restAfter is how long someone is likely to be watching a run that has just begun.
const restAfter = time.Minute

// mayRest reports whether a run whose tickets mostly wait can be left until process has worked through more of them, and says so.
func mayRest(run *ledger.Run, now time.Time) bool {
	return run.State == ledger.Running && !run.Pass.Cut && len(run.Picks) == 0 && now.Sub(run.Started) >= restAfter
}

// mostlyWaiting reports whether enough tickets are waiting for process to wake writeback, and more than are being called for.
func mostlyWaiting(reviews []ledger.Review) bool {
	var phases [ledger.Finished + 1]int
	for _, review := range reviews {
		phases[review.Phase]++
	}
	return phases[ledger.Waiting] >= ledger.FewestToWake && phases[ledger.Waiting] > phases[ledger.Calling]
}

// rest leaves a run until the next wake, since a deployed function is billed while it waits.
func (w *runWriter) rest(ctx context.Context) (done bool, err error) {
	err = w.handOver(ctx)
	return err == nil, err
}
