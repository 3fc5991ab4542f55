package pace

import "time"

// A refusal comes back in a fraction of a second, however long an answer takes. So the calls of the last minute
// that have not been refused show room for more, and the gate need not wait for their answers. What overshoots
// a limit is the rate of starts times a refusal's latency, so that rate stays low until small quotas are behind it.
const (
	firstCalls = 16 // leave together
	smallQuota = 64 // calls a minute

	// Starts a second.
	firstStarts   = 80
	startsPerCall = 8 // for each call beyond a small quota
	mostStarts    = 4000

	// Those rates allow for a quick refusal. Slower ones slow the growth, up to a point.
	quickRefusal = 200 * time.Millisecond
	slowRefusal  = 2 * time.Second
	// quickAnswer is the time under which an answer shows that refusals are quicker than those rates allow for.
	quickAnswer = 125 * time.Millisecond
)

// Calls in flight take memory and connections, and are in doubt if the service hangs.
const (
	// leastCeiling is plenty for quick calls.
	leastCeiling = 128
	// slowStarts is how many calls a second even a busy machine finishes.
	slowStarts = 200
)

// A ramp says how fast calls may start, and how many may be in flight, while nothing goes wrong.
type ramp struct {
	quickest time.Duration // of all answers; zero until there is one
	unloaded time.Duration // the usual time of a call that leaves behind few others
	recent   time.Duration // and of any call
	refusal  time.Duration // how long the slower refusals take; zero until there is one

	awaited []time.Time // when the calls left that came after the latest to end
	left    int         // how many calls have, in all
}

func (r *ramp) started(now time.Time) {
	r.awaited = append(r.awaited, now)
	r.left++
}

// ended notes the end of a turn, by its number.
func (r *ramp) ended(turn int) {
	r.awaited = r.awaited[max(0, len(r.awaited)-(r.left-turn-1)):]
}

// stalled reports whether replies are overdue, as when the machine is busy, so that refusals may be too.
// Any longer than a refusal can take, and the calls are simply slow.
func (r *ramp) stalled(now time.Time) bool {
	if len(r.awaited) == 0 || r.recent == 0 {
		return false
	}
	overdue := now.Sub(r.awaited[0]) - r.recent*5/4
	return 0 < overdue && overdue < slowRefusal
}

// gap returns the time to leave after a call, if so many in the last minute have not been refused.
func (r *ramp) gap(now time.Time, calls int) time.Duration {
	if calls < firstCalls {
		return 0
	}
	growth := startsPerCall * quickRefusal.Seconds() / max(quickRefusal, r.refusal).Seconds()
	perSecond := min(growth*float64(calls-smallQuota), mostStarts)
	if r.stalled(now) {
		perSecond = 0
	} else if r.refusal > 0 { // among chance refusals, a limit takes longer to stand out
		perSecond /= 2
	}
	gap := time.Duration(float64(time.Second) / max(firstStarts, perSecond))
	if 0 < r.quickest && r.quickest < quickAnswer {
		return time.Duration(float64(gap) * r.quickest.Seconds() / quickAnswer.Seconds())
	}
	return gap
}

// ceiling returns how many calls may be in flight: enough for the highest rate of starts. On a busy machine calls
// take longer the more of them there are, so time taken under load earns only a rate that such a machine keeps up with.
func (r *ramp) ceiling(answers int) int {
	if answers < smallQuota { // more might hang or fail as well
		return smallQuota
	}
	return max(leastCeiling, int(1.5*mostStarts*r.unloaded.Seconds()), int(slowStarts*r.recent.Seconds()))
}

func (r *ramp) refused(took time.Duration) {
	r.refusal = max(1, min(took, slowRefusal), r.refusal-r.refusal/32)
}

// answered notes a call that left behind so many others.
func (r *ramp) answered(took time.Duration, behind int) {
	took = max(took, 1)
	if r.quickest == 0 {
		r.quickest, r.unloaded, r.recent = took, took, took
	}
	r.quickest = min(r.quickest, took)
	r.recent += (took - r.recent) / 16
	if behind < firstCalls {
		r.unloaded += (took - r.unloaded) / 4
	}
}
