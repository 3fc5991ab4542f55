package pace

import (
	"slices"
	"time"
)

const (
	// period is the longest time over which the service is taken to count.
	period = time.Minute
	// slotWidth is how finely the history is kept.
	slotWidth = 250 * time.Millisecond
)

// A history remembers the calls of the last period that were not refused, oldest first.
type history []*slot

type slot struct {
	start time.Time
	calls int
	cost  float64
	idle  time.Duration // time before this slot's calls in which the rate allowed one and none came
}

// add records a call, and returns the slot from which to take it back if it is refused.
func (h *history) add(now time.Time, cost float64, idle time.Duration) *slot {
	h.forget(now)
	if n := len(*h); n == 0 || now.Sub((*h)[n-1].start) >= slotWidth {
		*h = append(*h, &slot{start: now})
	}
	s := (*h)[len(*h)-1]
	s.calls++
	s.cost += cost
	s.idle += idle
	return s
}

// remove takes back a call that the service did not count.
func (s *slot) remove(cost float64) {
	s.calls--
	s.cost -= cost
}

func (h *history) calls(now time.Time) (calls int) {
	h.forget(now)
	for _, s := range *h {
		calls += s.calls
	}
	return calls
}

// total returns the cost of the calls, and the time since the first of them that was not idle.
func (h *history) total(now time.Time) (cost float64, busy time.Duration) {
	h.forget(now)
	for i, s := range *h {
		cost += s.cost
		if i == 0 {
			busy = now.Sub(s.start)
		} else {
			busy -= s.idle
		}
	}
	return cost, max(busy, 0)
}

// fastest returns the highest rate of the calls between any slot and a pause, which counts as part of their time.
func (h *history) fastest(pausedAt, resumeAt time.Time) (rate float64) {
	var cost float64
	for _, s := range slices.Backward(*h) {
		if !s.start.After(pausedAt) {
			cost += s.cost
			rate = max(rate, cost/resumeAt.Sub(s.start).Seconds())
		}
	}
	return rate
}

// firstExpiry returns how long it is until one of the calls is more than a period old, or zero if there is none.
func (h *history) firstExpiry(now time.Time) time.Duration {
	for _, s := range *h {
		// Refused calls leave a trace of rounding behind.
		if left := period - now.Sub(s.start); s.cost > 1e-6 && left > 0 {
			return left + slotWidth/4
		}
	}
	return 0
}

// forget keeps a little more than a period: the service counts a call from its arrival, which is later.
func (h *history) forget(now time.Time) {
	for len(*h) > 0 && now.Sub((*h)[0].start) > period+2*slotWidth {
		*h = (*h)[1:]
	}
}
