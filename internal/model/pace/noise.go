package pace

import "iter"

// A shared quota refuses some calls at random however slowly they come. That is noise, and slowing
// down for it gains nothing. A limit refuses calls one after another, so only refusals that lie
// closer together than the noise explains count as one.
const (
	// kept is how many turns a tally remembers: more than a run can have in flight.
	kept = 8192
	// sample is how many turns on either side of a refusal it is judged by.
	sample = 128

	// Until it has seen a few calls, a gate assumes a noisy service: a wrong guess that way costs
	// a few refusals, and the other way a pause and a low rate.
	assumedNoise = 0.25
	assumedCalls = 16
	trialCalls   = 56 // by when the assumption has faded
	// Under faintNoise, a limit alone may be the cause; over maxNoise, one would never stand out.
	faintNoise = 0.03
	maxNoise   = 0.28

	// Each call excuses a part of a refusal, which is well above the noise so that chance seldom exceeds it.
	baseExcuse   = 0.07
	excuseFactor = 1.7
)

type fate uint8

const (
	accepted fate = iota // or still in flight
	refused              // perhaps by chance
	limited              // refused, and put down to a limit
	notMade
)

// A tally holds the fates of the latest turns in the order that they were granted,
// which is nearer to the order that the service saw than that of the replies.
type tally struct {
	fates  [kept]fate
	turns  int
	paused int // how many turns came before the last pause
}

// add returns the number of a new turn.
func (t *tally) add() int {
	t.turns++
	t.set(t.turns-1, accepted)
	return t.turns - 1
}

func (t *tally) set(turn int, f fate) {
	if turn >= t.turns-kept {
		t.fates[turn%kept] = f
	}
}

// from yields the calls after a turn, or with a step of -1 those before it, nearest first.
func (t *tally) from(turn, step, most int) iter.Seq2[int, fate] {
	return func(yield func(int, fate) bool) {
		for i, calls := turn+step, 0; max(0, t.turns-kept) <= i && i < t.turns && calls < most; i += step {
			if f := t.fates[i%kept]; f != notMade {
				if calls++; !yield(i, f) {
					return
				}
			}
		}
	}
}

// noise returns the share of calls that were refused by chance before a turn.
// It is quick to rise and slow to fall, since too low a figure is what makes a run crawl.
func (t *tally) noise(turn int, was float64) float64 {
	noise := max(t.share(turn, sample), min(was, t.share(turn, 4*sample)))
	if noise <= faintNoise && t.paused > 0 {
		return 0
	}
	return min(noise, maxNoise)
}

// share counts a series of refusals once, so that a limit adds next to nothing.
func (t *tally) share(turn, most int) float64 {
	var calls, series float64
	next, afterNext := notMade, notMade
	for _, f := range t.from(turn, -1, kept) {
		if f != limited { // a limit's refusals may be more than the sample holds
			if most--; most < 0 {
				break
			}
		}
		if f == accepted && next == accepted { // one alone may be a refusal that has yet to come back
			if calls++; afterNext == refused {
				series++
			}
		}
		next, afterNext = f, next
	}
	if t.paused == 0 {
		assumed := min(assumedCalls, max(0, trialCalls-calls))
		calls, series = calls+assumed, series+assumed*assumedNoise
	}
	return series / max(calls, assumedCalls)
}

// A stretch is the turns from first to last.
type stretch struct {
	first, last int
	excess      float64 // its refusals, less those that its calls excuse
}

// densest returns the stretch around a refused turn that the noise explains least.
// The refusals before the last pause have been acted on, and together count as carried.
func (t *tally) densest(turn int, noise, carried float64) stretch {
	excuse := baseExcuse + excuseFactor*noise
	extend := func(step int) (end int, most float64) {
		end = turn
		var sum float64
		for i, f := range t.from(turn, step, sample) {
			if i < t.paused {
				if sum+carried > most {
					return t.paused, sum + carried
				}
				break
			}
			if sum -= excuse; f != accepted {
				sum++
			}
			if sum > most {
				end, most = i, sum
			}
		}
		return end, most
	}
	first, before := extend(-1)
	last, after := extend(1)
	return stretch{first, last, before + 1 + after}
}

// unbroken reports whether the service took none of a stretch's calls.
func (t *tally) unbroken(s stretch) bool {
	for i := s.first; i <= s.last; i++ {
		if t.fates[i%kept] == accepted {
			return false
		}
	}
	return true
}

// blameLimit keeps a stretch's refusals out of the noise.
func (t *tally) blameLimit(s stretch) {
	for i := s.first; i <= s.last; i++ {
		if t.fates[i%kept] == refused {
			t.set(i, limited)
		}
	}
}
