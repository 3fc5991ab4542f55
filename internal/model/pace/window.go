package pace

import "time"

const (
	minWindow   = 4
	firstWindow = 16
	maxWindow   = 1000

	// A window's calls are spread over a few round trips, but at most maxSpread,
	// so that the first refusal is back before many more have left.
	spreadTrips = 4
	maxSpread   = 500 * time.Millisecond

	// Each call that starts makes the failures before it count for less, so a service is failing from about one in three.
	failureFade  = 0.9
	manyFailures = 3
)

// A window is how many calls may be in flight where only answers show room: while a service is failing, and
// at a server that never refuses. Each success adds one and each failure takes one, so an outage meets few calls.
type window struct {
	calls    int
	failures float64 // of late
}

func (w *window) failing() bool { return w.failures >= manyFailures }

// gap returns the time to leave after a call, given that of the quickest answer.
func (w *window) gap(quickest time.Duration) time.Duration {
	return min(spreadTrips*quickest, maxSpread) / time.Duration(w.calls)
}

func (w *window) started() { w.failures *= failureFade }

func (w *window) succeeded() { w.calls = min(w.calls+1, maxWindow) }

// shrink takes a call from the window, unless it is at its least.
func (w *window) shrink() bool {
	if w.calls == minWindow {
		return false
	}
	w.calls--
	return true
}
