package pace

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

// A limiter models a service's quota. It gets the time since the start and the size of a call,
// and either admits the call or says when one would be admitted.
type limiter func(now time.Duration, size int) (ok bool, retryAfter time.Duration)

// A quota gives the allowance a minute at some time, and what a call of some size takes from it.
type quota struct {
	limit  func(now time.Duration) float64
	charge func(size int) float64
}

func requests(perMinute float64) quota {
	return quota{func(time.Duration) float64 { return perMinute }, func(int) float64 { return 1 }}
}

// tokens allows perMinute calls of the mean size.
func tokens(perMinute float64, meanSize int) quota {
	q := requests(perMinute)
	q.charge = func(size int) float64 { return float64(size) / float64(meanSize) }
	return q
}

func fixedWindow(q quota, phase time.Duration) limiter {
	var end time.Duration
	var used float64
	return func(now time.Duration, size int) (bool, time.Duration) {
		if now >= end {
			end, used = (now+phase).Truncate(time.Minute)+time.Minute-phase, 0
		}
		if used+q.charge(size) > q.limit(now) {
			return false, end - now
		}
		used += q.charge(size)
		return true, 0
	}
}

func slidingWindow(q quota, _ time.Duration) limiter {
	type entry struct {
		expires time.Duration
		charge  float64
	}
	var log []entry
	var used float64
	return func(now time.Duration, size int) (bool, time.Duration) {
		for len(log) > 0 && log[0].expires <= now {
			used, log = used-log[0].charge, log[1:]
		}
		if over := used + q.charge(size) - q.limit(now); over > 1e-6 {
			for _, e := range log {
				if over -= e.charge; over <= 1e-6 {
					return false, e.expires - now
				}
			}
		}
		used, log = used+q.charge(size), append(log, entry{now + time.Minute, q.charge(size)})
		return true, 0
	}
}

func tokenBucket(perSecond float64) limiter {
	level, last := perSecond, time.Duration(0)
	return func(now time.Duration, _ int) (bool, time.Duration) {
		level, last = min(perSecond, level+(now-last).Seconds()*perSecond), now
		if level < 1 {
			return false, time.Second
		}
		level--
		return true, 0
	}
}

func unlimited(time.Duration, int) (bool, time.Duration) { return true, 0 }

// silent drops the retry delay from a limiter's refusals.
func silent(l limiter) limiter {
	return func(now time.Duration, size int) (bool, time.Duration) {
		ok, _ := l(now, size)
		return ok, 0
	}
}

// withStrays refuses a share of the calls at random, asking for a delay that means nothing.
func withStrays(l limiter, share float64, delay time.Duration, seed uint64) limiter {
	dice := rand.New(rand.NewPCG(seed, 2))
	return func(now time.Duration, size int) (bool, time.Duration) {
		if dice.Float64() < share {
			return false, delay
		}
		return l(now, size)
	}
}

const (
	ledgerTime  = 10 * time.Millisecond  // between a turn and its call
	refusalTime = 125 * time.Millisecond // for a 429 to come back, give or take 60%
	patience    = time.Minute            // of a waiter
)

// A world is a service and the callers that keep its gates supplied. It must run in a synctest bubble.
type world struct {
	limiter  limiter
	byTokens bool // its refusals say that the limit is on tokens
	latency  time.Duration
	jitter   bool          // each call takes from half to one and a half times the latency
	refusal  time.Duration // in place of refusalTime
	size     int           // of a request, give or take a half
	gates    int
	calls    int           // stop after this many succeed, if set
	duration time.Duration // or after this long
	seed     uint64
	// frozen is the time from which, and that until which, the service takes and answers no call.
	frozen [2]time.Duration
	// supply says how many calls become ready at each whole second. If nil, there is always one.
	supply func(second int) int

	mu       sync.Mutex
	start    time.Time
	admitted []call
	refused  int
	took     time.Duration
}

type request struct {
	gate, size               int
	ledger, latency, refusal time.Duration
}

type call struct {
	request
	at time.Duration
}

func (w *world) run() *world {
	w.start = time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), w.duration)
	defer cancel()
	var callers sync.WaitGroup
	for id := range max(w.gates, 1) {
		gate, dice := New(), rand.New(rand.NewPCG(w.seed, uint64(id)))
		switch {
		case w.supply != nil:
			callers.Go(func() {
				for second := 0; ctx.Err() == nil; second++ {
					for range w.supply(second) {
						r := w.draw(dice, id)
						inTurn(&callers, func() { w.deliver(ctx, gate, r) })
					}
					time.Sleep(time.Second)
				}
			})
		case w.calls > 0:
			for range w.calls {
				r := w.draw(dice, id)
				inTurn(&callers, func() { w.deliver(ctx, gate, r) })
			}
		default:
			callers.Go(func() {
				for ctx.Err() == nil {
					r := w.draw(dice, id)
					if turn, err := gate.Wait(ctx, Request{Size: r.size}); err == nil {
						callers.Go(func() { w.call(turn, r) })
					}
				}
			})
		}
	}
	callers.Wait()
	w.took = time.Since(w.start)
	return w
}

// inTurn starts a caller and lets it join the line before the next, or the scheduler would decide their order.
func inTurn(callers *sync.WaitGroup, caller func()) {
	callers.Go(caller)
	time.Sleep(time.Nanosecond)
}

// deliver tries one request until it succeeds or has waited too long for a turn.
func (w *world) deliver(ctx context.Context, gate *Gate, r request) {
	for {
		waiting, cancel := context.WithTimeout(ctx, patience)
		turn, err := gate.Wait(waiting, Request{Size: r.size})
		cancel()
		if err != nil || w.call(turn, r) {
			return
		}
	}
}

// draw varies even the ledger's time a little: the order of events at one instant would differ between runs.
func (w *world) draw(dice *rand.Rand, gate int) request {
	r := request{gate: gate, size: w.size/2 + dice.IntN(w.size+1), latency: w.latency}
	r.ledger = ledgerTime + time.Duration(dice.Int64N(int64(time.Millisecond)))
	r.refusal = time.Duration(float64(cmp.Or(w.refusal, refusalTime)) * (0.4 + 1.2*dice.Float64()))
	if w.jitter {
		r.latency = time.Duration(float64(w.latency) * (0.5 + dice.Float64()))
	}
	return r
}

func (w *world) call(turn *Turn, r request) bool {
	w.pass(r.ledger)
	w.mu.Lock()
	now := time.Since(w.start)
	ok, retryAfter := w.limiter(now, r.size)
	if ok {
		w.admitted = append(w.admitted, call{r, now})
	} else {
		w.refused++
	}
	w.mu.Unlock()
	if !ok {
		w.pass(r.refusal)
		if w.byTokens {
			turn.Throttled(retryAfter, true)
		} else {
			turn.Throttled(retryAfter, false)
		}
		return false
	}
	w.pass(r.latency)
	turn.Succeeded()
	return true
}

// pass sleeps for so long, and then until the service is at work.
func (w *world) pass(d time.Duration) {
	time.Sleep(d)
	if now := time.Since(w.start); w.frozen[0] < now && now < w.frozen[1] {
		time.Sleep(w.frozen[1] - now + now/1000) // those that waited keep their order
	}
}

// used returns the share of a quota that was used between two times.
func (w *world) used(q quota, from, to time.Duration) float64 {
	var sum float64
	for _, c := range w.admitted {
		if from <= c.at && c.at < to {
			sum += q.charge(c.size)
		}
	}
	return sum / (q.limit(from) * (to - from).Minutes())
}

func (w *world) refusedShare() float64 {
	return float64(w.refused) / float64(w.refused+len(w.admitted))
}

// longestSilence returns the longest time without an admitted call after from.
func (w *world) longestSilence(from time.Duration) (longest time.Duration) {
	for i := 1; i < len(w.admitted); i++ {
		if before := w.admitted[i-1].at; before >= from {
			longest = max(longest, w.admitted[i].at-before)
		}
	}
	return longest
}
