package pace

import "time"

// trialTurns is how many of a smallQuota's calls go beyond the common limit of 60 a minute.
const trialTurns = smallQuota - 60

// A trial is the first calls to go beyond a small limit. No call follows them until one is answered, or no reply has come
// for as long as a refusal can take: answers to earlier calls may overtake slow refusals, and would look like room.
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

func (t *trial) answered(g grant, now time.Time) {
	if g.turn > t.last-trialTurns {
		t.until = time.Time{}
	} else if !t.until.IsZero() { // where replies are late, as on a busy machine, a refusal may be behind this one
		t.until = now.Add(slowRefusal)
	}
}

// ended lets the next call take the place of one of the trial's that got no answer.
func (t *trial) ended(g grant) {
	if !t.until.IsZero() && t.last-trialTurns < g.turn && g.turn <= t.last {
		*t = trial{}
	}
}
