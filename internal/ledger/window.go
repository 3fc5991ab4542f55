package ledger

import "time"

// MaxWindow is the most tickets that one run has open, apart from those for picked rows.
const MaxWindow = 4000

// BatchRows is about how many rows writeback puts in one batch.
const BatchRows = 2400

// FewestToWake is how many of a run's row jobs process must hold for it to wake writeback when half of them are done.
const FewestToWake = 8

const (
	// firstWindow is also the least. Any smaller, and the slowest instance of process
	// could come to hold every ticket while the others sit idle.
	firstWindow  = 64
	windowGrowth = 16
	// windowSupply is how much work the window holds: enough that process never runs dry
	// while writeback is busy or rests, and little enough that tickets do not expire in line.
	windowSupply = 30 * time.Second
)

// A Window bounds a run's open tickets. That one bound gives fairness between sheets, a quick
// cancel, and no spending on a sheet that cannot be written: its size is 0 until a pass opens.
type Window struct {
	Size     int       `json:"size"`
	Share    int       `json:"share,omitempty"`   // the run's part of what process can hold; 0 for all it wants
	Serial   int       `json:"serial"`            // of the latest ticket
	Calling  int       `json:"calling,omitempty"` // how many calls were under way when it was resized
	Resized  time.Time `json:"resized,omitzero"`
	Advanced time.Time `json:"advanced,omitzero"` // when it last got a result
	Outages  int       `json:"outages,omitempty"`
}

// SetShare sets the run's part of what process can hold.
func (w *Window) SetShare(share int) { w.Share = share }

func (w *Window) open(now time.Time) {
	w.Size, w.Calling, w.Resized, w.Advanced = max(w.Size, firstWindow), 0, now, now
}

// resize fits the window to what became of its tickets since it was last resized.
func (w *Window) resize(reviews []Review, now time.Time) {
	w.Size, w.Calling = w.fitted(reviews, now)
	w.Resized = now
}

// fitted goes by the calls that have started, since slow ones would take long to say how many more could.
func (w *Window) fitted(reviews []Review, now time.Time) (size, calling int) {
	var results, idle int
	for _, review := range reviews {
		switch {
		case review.Ticket.Urgent:
		case review.Phase == Calling:
			calling++
		case review.Result != nil:
			results++
		default:
			idle++
		}
	}
	started := max(results, results+calling-w.Calling)
	perSecond := float64(started) / max(now.Sub(w.Resized), time.Second/4).Seconds()
	supply := min(int(perSecond*windowSupply.Seconds()), windowGrowth*(results+calling)) // a burst may be all that a quota allows
	need := 2*calling + max(results, supply)
	if idle == 0 { // process took all there was, so its pace says only that it could take more
		need = max(need, 4*(results+calling))
	}
	return max(firstWindow, w.Size*3/4, min(need, w.Size*windowGrowth, MaxWindow)), calling
}

// outgrown reports whether calls are starting so fast that a full window should grow before any has finished.
func (r *Run) outgrown(reviews []Review, now time.Time) bool {
	size, _ := r.Window.fitted(reviews, now)
	return r.Pass.Onward() && len(r.Tickets) >= r.Window.Size && size >= min(2*r.Window.Size, MaxWindow) && size > r.Window.Size
}

// TimeForTickets returns how long the open tickets will take, at the run's pace so far.
func (r *Run) TimeForTickets(now time.Time) time.Duration {
	return now.Sub(r.Started) / time.Duration(max(1, r.Window.Serial-len(r.Tickets))) * time.Duration(len(r.Tickets))
}

// Room returns how many more tickets fit in the window, and in the budget if none costs less than cheapest.
// With no ticket open it is at least 1, so that a run that can afford nothing finds out.
func (r *Run) Room(cheapest float64) int {
	size := r.Window.Size
	if r.Window.Share > 0 {
		size = min(size, r.Window.Share)
	}
	room := float64(size - len(r.Tickets))
	if cheapest > 0 && len(r.Tickets) > 0 {
		room = min(room, r.unreserved()/cheapest)
	}
	return max(0, int(room))
}
