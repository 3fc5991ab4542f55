package pace

import "time"

const (
	// A call may take so many times as long as one that has the server to itself.
	depthSlowdown = 3
	// longestQueued leaves room within a call's timeout for those that were sent before the wait showed.
	longestQueued = 90 * time.Second
	// The times of quick calls are mostly noise, so a few may be in flight however they compare.
	quickCall     = 2 * time.Second
	fewQuickCalls = 8
)

// A depth bounds the calls in flight to a server that never refuses one, but makes it wait in line.
// It starts at one, and grows only while calls take little longer than they do alone.
// The zero depth sets no bound.
type depth struct {
	calls int
	alone time.Duration // how long a call takes when no other is in flight
}

func (d *depth) bounded() bool { return d.calls > 0 }

// succeeded notes a call that left behind so many others, and ended with inFlight under way, itself included.
func (d *depth) succeeded(took time.Duration, behind, inFlight int) {
	if !d.bounded() {
		return
	}
	if behind == 0 && d.alone == 0 {
		d.alone = took
	} else if behind == 0 { // it falls at once, since the first call may have waited for the model to load
		d.alone = min(took, (d.alone+took)/2)
	}
	switch {
	case took < quickCall && d.calls < fewQuickCalls:
		d.calls++
	case took > min(depthSlowdown*d.alone, longestQueued):
		slots := int(float64(behind) * d.alone.Seconds() / took.Seconds()) // a long line's replies are all late, and would take it below these
		d.calls = max(1, d.calls-1, min(d.calls, slots))
	case 2*inFlight >= d.calls: // room that is not used proves nothing
		d.calls++
	}
}

// failed notes a call that was lost, as by timing out in line.
func (d *depth) failed() { d.calls -= d.calls / 2 }
