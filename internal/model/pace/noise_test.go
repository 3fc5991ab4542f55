package pace

import (
	"fmt"
	"testing"
	"time"
)

// strayDelays are the retry delays that a shared quota's refusals may ask for.
var strayDelays = []time.Duration{0, time.Second, 30 * time.Second}

// counting adds a limiter's refusals to a count.
func counting(l limiter, refusals *int) limiter {
	return func(now time.Duration, size int) (bool, time.Duration) {
		ok, wait := l(now, size)
		if !ok {
			*refusals++
		}
		return ok, wait
	}
}

func TestRandomRefusalsAreNoLimit(t *testing.T) {
	t.Parallel()
	for _, latency := range []time.Duration{200 * time.Millisecond, 5 * time.Second} {
		for calls, tries := range map[int]uint64{20: 10, 200: 5, 3000: 1} {
			t.Run(fmt.Sprintf("%d calls of %v", calls, latency), func(t *testing.T) {
				t.Parallel()
				took := func(l limiter) time.Duration {
					w := simulate(t, &world{limiter: l, latency: latency, jitter: true, calls: calls, duration: time.Hour})
					if len(w.admitted) != calls {
						t.Errorf("made %d calls", len(w.admitted))
					}
					return w.took
				}
				most := 2*took(unlimited) + 2*refusalTime // the first refusal holds the others back
				for _, share := range []float64{0.1, 0.2} {
					for _, delay := range strayDelays {
						for seed := range tries {
							if got := took(withStrays(unlimited, share, delay, seed)); got > most {
								t.Errorf("with %v refused for %v (seed %d) it took %v, want at most %v", share, delay, seed, got, most)
							}
						}
					}
				}
			})
		}
	}
}

func TestALimitIsFoundBeneathRandomRefusals(t *testing.T) {
	t.Parallel()
	for _, perMinute := range []float64{60, 600} {
		for k, kind := range windows {
			for _, share := range []float64{0.1, 0.2} {
				delay := strayDelays[k%len(strayDelays)]
				t.Run(fmt.Sprintf("%v a minute/%s/%v refused for %v", perMinute, kind.name, share, delay), func(t *testing.T) {
					t.Parallel()
					for seed := range uint64(2) {
						q, overLimit := requests(perMinute), 0
						counted := counting(kind.limiter(q, 0), &overLimit)
						w := simulate(t, &world{limiter: withStrays(counted, share, delay, seed), latency: time.Second, jitter: true, duration: 15 * time.Minute})
						used, over := w.used(q, 0, w.duration), float64(overLimit)/float64(len(w.admitted))
						t.Logf("used %.3f, over the limit %.3f", used, over)
						if used < 0.8 || over > 0.15 {
							t.Errorf("seed %d: want at least 0.8 used, and at most 0.15 over the limit", seed)
						}
					}
				})
			}
		}
	}
}

func TestRareRefusalsDoNotWearASmallLimitDown(t *testing.T) {
	t.Parallel()
	for _, kind := range windows {
		for _, share := range []float64{0.02, 0.05} {
			t.Run(fmt.Sprintf("%s/%v refused", kind.name, share), func(t *testing.T) {
				t.Parallel()
				for seed := range uint64(10) {
					q := requests(60)
					w := simulate(t, &world{limiter: withStrays(kind.limiter(q, 0), share, 0, seed), latency: time.Second, jitter: true, duration: 15 * time.Minute})
					if used := w.used(q, 0, w.duration); used < 0.85 {
						t.Errorf("seed %d: used %.3f, want 0.85", seed, used)
					}
				}
			})
		}
	}
}

func TestATokenBucketIsFoundBeneathRandomRefusals(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		var overLimit int
		w := simulate(t, &world{
			limiter: withStrays(counting(tokenBucket(60), &overLimit), 0.2, 0, seed),
			latency: 300 * time.Millisecond, jitter: true, calls: 2400, duration: time.Hour,
		})
		used, extra := 2400/60/w.took.Seconds(), float64(overLimit)/2400
		if t.Logf("used %.3f, extra calls %.3f", used, extra); len(w.admitted) != 2400 || used < 0.85 || extra > 0.15 {
			t.Errorf("seed %d: made %d calls; want 2400, 0.85 used and at most 0.15 extra", seed, len(w.admitted))
		}
	}
}

func TestRandomRefusalsThatBeginLaterAreNoLimit(t *testing.T) {
	t.Parallel()
	took := func(l limiter) time.Duration {
		var calls int
		return simulate(t, &world{latency: time.Second, jitter: true, calls: 3000, duration: time.Hour, limiter: func(now time.Duration, size int) (bool, time.Duration) {
			if calls++; calls <= 200 {
				return true, 0
			}
			return l(now, size)
		}}).took
	}
	most := 2 * took(unlimited)
	for _, delay := range strayDelays[:2] {
		for seed := range uint64(2) {
			if got := took(withStrays(unlimited, 0.2, delay, seed)); got > most {
				t.Errorf("with a delay of %v (seed %d) it took %v, want at most %v", delay, seed, got, most)
			}
		}
	}
}

func TestRandomRefusalsThatBeginLaterDoNotWearTheRateDown(t *testing.T) {
	t.Parallel()
	const begin = 3 * time.Minute
	for _, perMinute := range []float64{60, 600} {
		for _, delay := range strayDelays[:2] {
			t.Run(fmt.Sprintf("%v a minute/%v", perMinute, delay), func(t *testing.T) {
				t.Parallel()
				for seed := range uint64(2) {
					q := requests(perMinute)
					limit := slidingWindow(q, 0)
					noisy := withStrays(limit, 0.2, delay, seed)
					w := simulate(t, &world{latency: time.Second, duration: 4 * begin, limiter: func(now time.Duration, size int) (bool, time.Duration) {
						if now < begin {
							return limit(now, size)
						}
						return noisy(now, size)
					}})
					got := w.used(q, begin, w.duration)
					if t.Logf("used %.3f", got); got < 0.75 {
						t.Errorf("seed %d: want 0.75 used", seed)
					}
				}
			})
		}
	}
}
