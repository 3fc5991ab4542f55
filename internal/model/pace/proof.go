package pace

import (
	"math"
	"time"
)

// Refusals count as a limit once they exceed the noise by some proof.
const (
	maxProof   = 6
	plainProof = 2.5 // three in a row
	// A gate that knows of no limit has the most to lose by a mistake, and pays for the proof only once.
	maxNoisyProof = 8
	// suspicion is the part of the proof at which calls wait to see what becomes of those in flight.
	suspicion = 0.5
	// nearLimit is the part of a known limit from which a refusal is no surprise. Calls' sizes blur where it lies.
	nearLimit = 0.85
)

// evidence records a refusal, and returns how much of the proof of a limit there is: 1 for all of it.
func (r *rule) evidence(g grant, now time.Time, retryAfter time.Duration) float64 {
	r.tally.set(g.turn, refused)
	// Noise is measured just after slowing down. Later, a limit that the rate creeps over would pass for it.
	if math.IsInf(r.rate, 1) || g.turn < r.tally.paused+sample {
		r.noise = r.tally.noise(g.turn, r.noise)
	}
	if math.IsInf(r.rate, 1) { // at such a pace many later calls are back already, and noise may have only just begun
		r.noise = max(r.noise, r.tally.noise(min(g.turn+sample, r.tally.turns), 0))
	}
	if r.noisy() && r.former > 0 { // slowing down has not helped
		r.rate, r.former, r.cut = r.former, 0, nil
		return 0
	}
	proof := r.proof()
	carried := proof // the first refusal after a pause says that it was too short
	if r.noisy() {
		carried = min(proof-2, maxProof/2)
	}
	early := r.wellBelowLimit(g, now)
	if early { // or each chance refusal would lower the rate, faster than it can grow back
		proof, carried = max(proof+1, plainProof), 0
	}
	around := r.tally.densest(g.turn, r.noise, carried)
	if retryAfter > briefDelay { // the service's word counts for something, unless its own calls belie it
		switch {
		case r.served == 0 && r.inFlight == 0:
			proof = 0
		case !r.noisy() && r.tally.unbroken(around):
			proof = min(proof, plainProof)
		}
	}
	if around.excess < proof {
		return around.excess / proof
	}
	if early { // the limit has fallen
		r.limit = 0
	}
	switch {
	case r.noisy():
		r.tally.blameLimit(around)
	case r.calm >= r.span/2: // any sooner, and this may be how noise begins
		r.tally.blameLimit(around)
		r.former = r.rate
	}
	return 1
}

// wellBelowLimit reports whether a call left while the known limit had room. The first after a pause may have left too soon.
func (r *rule) wellBelowLimit(g grant, now time.Time) bool {
	taken, _ := r.history.total(now)
	return g.turn > r.tally.paused && taken < nearLimit*r.limit
}

func (r *rule) noisy() bool { return r.noise > faintNoise }

// proof returns the excess of refusals that is taken for a limit.
func (r *rule) proof() float64 {
	perSecond := r.rate / r.typical
	if r.noisy() {
		// Each unit makes chance about six times less likely, and it should pass for a limit only once in many minutes.
		return min(math.Log(perSecond*600)/math.Log(6), maxNoisyProof)
	}
	// A quarter of a second's calls, so that a slow gate, which cannot afford many refusals, believes the first.
	return min(perSecond/4, maxProof)
}
