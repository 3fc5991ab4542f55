package pace

import (
	"math"
	"time"
)

// The rate is unbounded until the service refuses calls. From then on it is a little more than
// what the service took in the last minute, so that the limit is touched about once a minute.
const (
	headroom = 1.04
	// doubling is how long the rate takes to double once the limit is no longer where it was.
	// Growth starts gently, as the limit is usually close, and then gathers speed.
	doubling = 80 * time.Second
	// bytesPerCall is the size above which a request counts as more than one call: Gemini's tiers allow
	// about a thousand tokens for each request, so beyond that it is the token limit that binds.
	bytesPerCall = 4096
	sizeSample   = 256
	// maxGap keeps one huge request, or a starved gate, from halting all calls.
	maxGap = 15 * time.Second
	// timerSlack is how late a turn may be granted without the time being lost.
	timerSlack = 20 * time.Millisecond
	// longIdle is the time without a call after which what a gate has learnt no longer holds.
	longIdle = 15 * time.Minute
)

// A pause lasts a few calls, which is what the headroom runs ahead by at low rates, or what the service asks for.
const (
	pauseCalls = 3
	minPause   = time.Second
	maxPause   = 16 * time.Second // unless the service asks for more
	fewCalls   = 120              // a minute
	// briefDelay is a retry delay that says little about the rate.
	briefDelay = 2 * time.Second
)

// A rule decides when the next call may start. It is told the time, and never waits.
type rule struct {
	inFlight int
	ramp     ramp
	trial    trial
	window   window
	depth    depth

	rate    float64       // cost a second
	typical float64       // the mean cost of recent calls
	next    time.Time     // when the rate allows another call
	spare   time.Duration // what unused turns have handed back
	history history

	bySize   bool    // the last refusal was for too many tokens
	meanSize float64 // of the last few hundred calls
	sized    int     // how many that is

	served int           // calls that have succeeded
	born   time.Time     // when the first call was granted
	span   time.Duration // of the history that gave the rate
	calm   time.Duration // spent at the full rate since then
	limit  float64       // the most that the service took in a minute before it refused, since that was last seen to fall
	cut    *cut          // the one that came with the last pause, if any

	tally  tally
	noise  float64 // the share of calls refused by chance
	former float64 // the rate before the latest cuts, until noise proves them needless

	// A stall is a series of pauses with only refused or failed calls between them.
	stalledAt  time.Time
	stallTaken float64 // what the service had taken when the stall began
	resumeAt   time.Time
	heldAt     time.Time
	pauses     int
}

// A grant is what the rule must know of a turn when it ends.
type grant struct {
	at     time.Time
	cost   float64
	gap    time.Duration
	turn   int
	behind int // calls in flight when it left
	slot   *slot
	pauses int // if this is behind the rule's, the call left before the last pause and its fate is old news
}

// A cut is what a lower rate was worked out from. Calls in flight count as taken, so each that is refused corrects it.
type cut struct {
	at         time.Time
	from       float64 // the rate before
	limit      float64 // as known before
	taken      float64 // cost
	first      bool    // of its stall
	extra      float64
	retryAfter time.Duration
}

func newRule() rule {
	return rule{window: window{calls: firstWindow}, rate: math.Inf(1), typical: 1}
}

// wake starts afresh after a long time without a call.
func (r *rule) wake(now time.Time) {
	if r.inFlight == 0 && !r.depth.bounded() && !r.born.IsZero() && now.Sub(r.next) > longIdle {
		*r = newRule()
	}
}

// byAnswers reports whether the window sets the pace, rather than the ramp.
func (r *rule) byAnswers() bool { return r.depth.bounded() || r.window.failing() }

func (r *rule) hasRoom() bool {
	if r.byAnswers() && r.inFlight >= r.window.calls {
		return false
	}
	if r.depth.bounded() {
		return r.inFlight < r.depth.calls
	}
	return r.inFlight < r.ramp.ceiling(r.served)
}

// due returns the earliest time for the next grant.
func (r *rule) due() time.Time {
	return later(later(r.next.Add(-r.spare), r.resumeAt), later(r.heldUntil(), r.trial.until))
}

func (r *rule) grant(now time.Time, size int) grant {
	g := grant{at: now, cost: r.weigh(size), turn: r.tally.add(), behind: r.inFlight, pauses: r.pauses}
	calls := r.history.calls(now) + 1 // with this one
	g.gap = max(r.timeFor(g.cost), r.leastGap(now, calls))
	r.window.started()
	r.ramp.started(now)
	r.trial.started(g, calls)

	allowed := later(r.next, r.resumeAt)
	start := later(allowed, now.Add(-timerSlack))
	idle := min(start.Sub(allowed), period)
	r.next = start.Add(g.gap)
	if idle > 0 {
		r.spare = 0 // or it would add up to a burst
	} else if now.Before(start) {
		spent := min(r.spare, g.gap)
		r.next, r.spare = r.next.Add(-spent), r.spare-spent
	}

	if g.turn == r.tally.paused && r.cut != nil && r.cut.retryAfter == 0 { // the length of the pause was a guess
		r.hold(now)
	}
	if r.born.IsZero() {
		r.born = now
	}
	if g.turn == r.tally.paused+sample {
		r.noise = r.tally.noise(g.turn, r.noise)
	}
	g.slot = r.history.add(now, g.cost, idle)
	r.inFlight++
	r.typical += (g.cost - r.typical) / 16
	r.calm = max(r.calm-idle, 0) + g.gap // a rate that is not used proves nothing
	return g
}

func (r *rule) leastGap(now time.Time, calls int) time.Duration {
	if r.byAnswers() {
		return r.window.gap(r.ramp.quickest)
	}
	return r.ramp.gap(now, calls)
}

// hold starts no call until those in flight have had the time to be refused.
func (r *rule) hold(now time.Time) {
	if !now.Before(r.heldUntil()) {
		r.heldAt = now
	}
}

func (r *rule) heldUntil() time.Time { return r.heldAt.Add(r.ramp.refusal) }

// weigh returns what a call costs. Under a token limit even small calls count by their size,
// scaled so that the mean call costs what it did and the history still holds.
func (r *rule) weigh(size int) float64 {
	r.sized = min(r.sized+1, sizeSample)
	r.meanSize += (float64(size) - r.meanSize) / float64(r.sized)
	if r.bySize && size > 0 {
		return float64(size) / min(r.meanSize, bytesPerCall)
	}
	return max(1, float64(size)/bytesPerCall)
}

func (r *rule) ended(g grant) {
	r.inFlight--
	r.ramp.ended(g.turn)
	r.trial.ended(g)
}

func (r *rule) unused(g grant) {
	r.ended(g)
	g.slot.remove(g.cost)
	r.tally.set(g.turn, notMade)
	if g.pauses == r.pauses {
		r.handBack(g)
	}
}

// handBack lets another call have a turn's share of the rate.
func (r *rule) handBack(g grant) {
	r.spare += g.gap
	r.calm -= g.gap
}

func (r *rule) succeeded(g grant, now time.Time) {
	r.depth.succeeded(now.Sub(g.at), g.behind, r.inFlight)
	r.trial.answered(g, now)
	r.ended(g)
	r.served++
	r.window.succeeded()
	r.ramp.answered(now.Sub(g.at), g.behind)
	if overdue := r.calm - r.span; overdue > 0 && r.span > 0 && g.pauses == r.pauses {
		// Step by step, this multiplies the rate by 2^((overdue/d)²). A rate set in
		// the gate's first seconds is a poor guess, and is outgrown as much sooner.
		d := doubling.Seconds() * min(r.resumeAt.Sub(r.born), period).Seconds() / period.Seconds()
		r.rate *= math.Exp2(min(1, 2*overdue.Seconds()/d*g.gap.Seconds()/d))
	}
}

func (r *rule) inconclusive(g grant) {
	r.ended(g)
	r.window.failures++
	g.slot.calls-- // it may count against the limit, but shows no room
}

func (r *rule) failed(g grant, now time.Time) {
	r.depth.failed()
	r.inconclusive(g)
	if !r.window.shrink() && g.pauses == r.pauses {
		r.pause(now.Add(max(minPause, r.backoff(g, now))))
	}
}

func (r *rule) throttled(g grant, now time.Time, retryAfter time.Duration) {
	r.ended(g)
	first := r.ramp.refusal == 0
	r.ramp.refused(now.Sub(g.at))
	g.slot.remove(g.cost)
	if g.pauses != r.pauses {
		r.tally.set(g.turn, limited)
		if r.cut != nil && g.pauses == r.pauses-1 {
			r.cut.taken -= g.cost
			if r.cut.first {
				r.stallTaken -= g.cost
			}
			r.applyCut()
		}
		return
	}
	if shown := r.evidence(g, now, retryAfter); shown < 1 {
		if shown >= suspicion || first {
			r.hold(now)
		}
		if r.noisy() {
			r.handBack(g)
		}
		return
	}

	if r.noisy() && r.pauses > 0 { // the delay may be that of a chance refusal
		retryAfter = min(retryAfter, maxPause/4)
	}

	taken, busy := r.history.total(now)
	backoff := r.backoff(g, now)
	if r.tooEarly(retryAfter) {
		r.pause(now.Add(max(minPause, min(backoff, maxPause/4), min(retryAfter, period))))
		return
	}
	if backoff == 0 {
		r.stallTaken = max(taken, r.stallTaken/2) // a burst leaves the history all at once
	}
	extra := 0.0
	if retryAfter == 0 { // too short a guess costs another refusal, so wait for one call more and make up for it
		extra = 1
	}
	calls := pauseCalls + extra
	if r.bySize { // the refused call may simply have been a large one
		calls--
	}
	least := max(minPause, min(r.timeFor(calls*r.typical), maxPause))
	most := longestBlindPause(r.stallTaken / r.typical)
	wait := max(least, min(backoff, most), min(retryAfter, period))
	// A service that does not say how long to wait most likely has room once our oldest call is a minute old.
	if aged := r.history.firstExpiry(now); retryAfter == 0 && least < aged && aged <= most {
		wait = aged
	}
	r.pause(now.Add(wait))

	r.cut = &cut{at: now, from: r.rate, limit: r.limit, taken: taken, first: backoff == 0, extra: extra, retryAfter: retryAfter}
	r.span, r.calm = min(busy+wait, period), 0
	r.applyCut()
}

// tooEarly reports whether so few calls have gone through that a refusal says to wait, and nothing about the rate.
func (r *rule) tooEarly(retryAfter time.Duration) bool {
	through := r.served + r.inFlight
	return through == 0 || through < 2*firstCalls && isBrief(retryAfter)
}

func isBrief(retryAfter time.Duration) bool { return 0 < retryAfter && retryAfter <= briefDelay }

func (r *rule) applyCut() {
	c := r.cut
	r.limit = max(c.limit, c.taken)
	if r.rate = c.from; !r.tooEarly(c.retryAfter) {
		// A long stall empties the history, which says that the service is away, not that the limit is zero.
		taken := max(c.taken, r.stallTaken/2)
		aim := max(taken*headroom+c.extra, taken+1)
		if r.bySize && taken < fewCalls*r.typical { // so few calls differ enough in size to touch the limit anyway
			aim = taken + 1
		}
		rate := aim / r.span.Seconds()
		// A limit that is met in the first minute and lifts at once does not count by the minute. It saves up
		// no room that went unused, so the calls that came slowly say nothing about it.
		if isBrief(c.retryAfter) && r.resumeAt.Sub(r.born) < period {
			rate = max(rate, headroom*r.history.fastest(c.at, r.resumeAt))
		}
		r.rate = min(c.from, rate)
	}
}

// backoff returns twice the length of the stall so far, or begins a stall and returns zero.
func (r *rule) backoff(g grant, now time.Time) time.Duration {
	if g.at.Sub(r.resumeAt) >= minPause/2+r.ramp.refusal { // the first call after a pause may have held the rest
		r.stalledAt = now
	}
	return min(2*now.Sub(r.stalledAt), maxPause)
}

// longestBlindPause weighs a wait that may outlast the limit against the refusal that each try costs,
// which matters only where a minute holds few calls.
func longestBlindPause(callsAMinute float64) time.Duration {
	if callsAMinute > fewCalls {
		return maxPause / 4
	}
	return maxPause
}

func (r *rule) pause(until time.Time) {
	r.resumeAt, r.spare, r.cut = until, 0, nil
	r.pauses++
	r.tally.paused = r.tally.turns
}

func (r *rule) timeFor(cost float64) time.Duration {
	return time.Duration(min(cost/r.rate, maxGap.Seconds()) * float64(time.Second))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
