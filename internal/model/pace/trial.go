package pace

import "time"

// trialTurns is how many of a smallQuota's calls go beyond the common limit of 60 a minute.
const trialTurns = smallQuota - 60

// A trial is the first calls to go beyond a small limit. No call follows them until one is answered, or all have had
// the time to be refused: answers to earlier calls may overtake slow refusals, and would look like room.
type trial struct {
	last  int       // turn; zero until the trial is made
	until time.Time // zero once it is over
}

// started notes a turn, with which so many in the last minute have not been refused.
func (t *trial) started(g grant, calls int) {
	if t.last == 0 && calls >= smallQuota {
		*t = trial{last: g.turn, until: g.at.Add(slowRefusal)}
	}
}

// ended notes the end of a turn. If one of the trial's gets no answer, the next call takes its place.
func (t *trial) ended(g grant, answered bool) {
	switch {
	case t.until.IsZero(), g.turn <= t.last-trialTurns:
	case answered:
		t.until = time.Time{}
	case g.turn <= t.last:
		*t = trial{}
	}
}
