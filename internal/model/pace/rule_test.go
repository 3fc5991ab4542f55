package pace

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var thorough = flag.Bool("thorough", false, "try every kind of limit at 1,000 and 10,000 calls a minute too; takes minutes")

func simulate(t *testing.T, w *world) *world {
	t.Helper()
	synctest.Test(t, func(*testing.T) { w.run() })
	return w
}

// The other tests' bounds are close to their figures, which is safe only if the figures never vary.
func TestAWorldRepeatsItself(t *testing.T) {
	t.Parallel()
	for name, w := range map[string]func() *world{
		"a number of calls": func() *world { return &world{calls: 300} },
		"a supply":          func() *world { return &world{supply: func(int) int { return 40 }} },
		"several gates":     func() *world { return &world{gates: 3} },
	} {
		admitted := func() []call {
			w := w()
			w.limiter, w.latency, w.jitter, w.duration = withStrays(tokenBucket(30), 0.2, 0, 1), time.Second, true, 20*time.Second
			return simulate(t, w).admitted
		}
		if !slices.Equal(admitted(), admitted()) {
			t.Errorf("with %s, two runs differ", name)
		}
	}
}

// A minute is one of the ways in which a service may count a minute.
type minute struct {
	name    string
	limiter func(q quota, phase time.Duration) limiter
}

var windows = []minute{
	{"fixed", fixedWindow},
	{"sliding", slidingWindow},
	{"fixed, no delay given", func(q quota, phase time.Duration) limiter { return silent(fixedWindow(q, phase)) }},
	{"sliding, no delay given", func(q quota, phase time.Duration) limiter { return silent(slidingWindow(q, phase)) }},
}

const (
	smallRequest = 400
	largeRequest = 20_000
)

func TestALimitIsFoundAndFilled(t *testing.T) {
	t.Parallel()
	latencies := []time.Duration{300 * time.Millisecond, 2 * time.Second, 10 * time.Second}
	for _, perMinute := range []float64{60, 1000, 10_000} {
		for k, kind := range windows {
			for i := range 12 {
				latency, jitter, byTokens := latencies[i%3], i%2 == 1, i >= 6
				if sampled := perMinute == 60 || perMinute == 1000 && i == 3*k+k%3; !sampled && !*thorough {
					continue
				}
				q, size := requests(perMinute), smallRequest
				if byTokens {
					q, size = tokens(perMinute, largeRequest), largeRequest
				}
				t.Run(fmt.Sprintf("%v a minute/%s/tokens=%t %v jitter=%t", perMinute, kind.name, byTokens, latency, jitter), func(t *testing.T) {
					t.Parallel()
					w := simulate(t, &world{
						limiter: kind.limiter(q, time.Duration(i)*5*time.Second),
						latency: latency, jitter: jitter, size: size, seed: uint64(i), duration: 30 * time.Minute,
					})
					used, refused, silence := w.used(q, 0, w.duration), w.refusedShare(), w.longestSilence(5*time.Minute)
					t.Logf("used %.3f, refused %.4f, longest silence %.0f s", used, refused, silence.Seconds())
					mostRefused := 0.03
					if perMinute == 60 && strings.HasSuffix(kind.name, "no delay given") {
						mostRefused = 0.033 // so few calls that the tries for the end of a pause add up
					}
					if used < 0.95 || refused > mostRefused || silence > 20*time.Second {
						t.Errorf("want at least 0.95 used, at most %v refused and 20 s of silence", mostRefused)
					}
				})
			}
		}
	}
}

func TestThreeGatesFollowAChangingLimit(t *testing.T) {
	t.Parallel()
	const change = 5 * time.Minute
	for _, factor := range []float64{0.5, 2} {
		for _, kind := range windows {
			t.Run(fmt.Sprintf("times %v/%s", factor, kind.name), func(t *testing.T) {
				t.Parallel()
				q := requests(0)
				q.limit = func(now time.Duration) float64 {
					if now < change {
						return 1000
					}
					return 1000 * factor
				}
				w := simulate(t, &world{limiter: kind.limiter(q, 0), latency: time.Second, jitter: true, gates: 3, duration: change + 5*time.Minute})
				for from := change + 3*time.Minute; from < w.duration; from += time.Minute {
					if got := w.used(q, from, from+time.Minute); got < 0.9 {
						t.Errorf("used %.2f of the minute that starts %v after the change, want 0.9", got, from-change)
					}
				}
				var byGate [3]int
				for _, c := range w.admitted {
					byGate[c.gate]++
				}
				if least := min(byGate[0], byGate[1], byGate[2]); least < len(w.admitted)/6 {
					t.Errorf("calls by gate = %v, want each at least half its share", byGate)
				}
			})
		}
	}
}

func TestATokenBucketIsFilledFromTheStart(t *testing.T) {
	t.Parallel()
	for _, jitter := range []bool{false, true} {
		w := simulate(t, &world{limiter: tokenBucket(60), latency: 300 * time.Millisecond, jitter: jitter, calls: 2400, duration: time.Hour})
		used, extra := 2400/60/w.took.Seconds(), float64(w.refused)/2400
		t.Logf("used %.3f, extra calls %.3f", used, extra)
		if len(w.admitted) != 2400 || used < 0.92 || extra > 0.06 {
			t.Errorf("made %d calls; want 2400, 0.92 used and at most 0.06 extra", len(w.admitted))
		}
	}
}

func TestABusyMomentDoesNotLowerATokenBucketsRate(t *testing.T) {
	t.Parallel()
	for from := time.Duration(0); from < 4*time.Second; from += 400 * time.Millisecond {
		w := simulate(t, &world{
			limiter: tokenBucket(60), latency: 300 * time.Millisecond, refusal: 3 * time.Millisecond, calls: 2400, duration: time.Hour,
			frozen: [2]time.Duration{from, from + 1500*time.Millisecond},
		})
		if used := 2400 / 60 / w.took.Seconds(); used < 0.9 {
			t.Errorf("used %.3f after a stop at %v, want 0.9", used, from)
		}
	}
}

func TestWithoutALimitTheGateOpensQuickly(t *testing.T) {
	t.Parallel()
	var seen int
	oneStray := func(time.Duration, int) (bool, time.Duration) { seen++; return seen != 10, 0 }
	tests := []struct {
		name            string
		limiter         limiter
		latency, within time.Duration
	}{
		{"slow calls", unlimited, time.Second, 4 * time.Second},
		{"very slow calls", unlimited, 20 * time.Second, 42 * time.Second},
		{"instant calls", unlimited, 0, 400 * time.Millisecond},
		{"one stray refusal", oneStray, time.Second, 5 * time.Second},
		{"2% stray refusals", withStrays(unlimited, 0.02, 0, 1), time.Second, 5500 * time.Millisecond},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			w := simulate(t, &world{limiter: tt.limiter, latency: tt.latency, calls: 3000, duration: time.Hour})
			t.Logf("took %v", w.took)
			if len(w.admitted) != 3000 || w.took > tt.within {
				t.Errorf("made %d calls; want 3000 within %v", len(w.admitted), tt.within)
			}
		})
	}
}

func TestStrayRefusalsDoNotWearALimitDown(t *testing.T) {
	t.Parallel()
	q := requests(1000)
	w := simulate(t, &world{limiter: withStrays(silent(slidingWindow(q, 0)), 0.02, 0, 1), latency: time.Second, duration: 10 * time.Minute})
	if got := w.used(q, 0, w.duration); got < 0.9 {
		t.Errorf("used %.2f, want 0.9", got)
	}
}

func TestTheRateOutlivesALongStall(t *testing.T) {
	t.Parallel()
	q := requests(1000)
	usual := silent(slidingWindow(q, 0))
	w := simulate(t, &world{latency: time.Second, duration: 11 * time.Minute, limiter: func(now time.Duration, size int) (bool, time.Duration) {
		if 3*time.Minute < now && now < 7*time.Minute {
			return false, 0
		}
		return usual(now, size)
	}})
	if got := w.used(q, 10*time.Minute, 11*time.Minute); got < 0.9 {
		t.Errorf("used %.2f three minutes after the stall, want 0.9", got)
	}
}

func TestThinSupplyNeitherInflatesNorCollapsesTheRate(t *testing.T) {
	t.Parallel()
	const plentyAgain = 10 * time.Minute
	for name, perBurst := range map[string]int{"dry": 0, "trickle": 1, "half the limit": 25} {
		for _, kind := range windows {
			t.Run(name+"/"+kind.name, func(t *testing.T) {
				t.Parallel()
				q := requests(600)
				w := simulate(t, &world{limiter: kind.limiter(q, 0), latency: time.Second, duration: plentyAgain + 2*time.Minute, supply: func(second int) int {
					switch now := time.Duration(second) * time.Second; {
					case second%5 != 0:
						return 0
					case now < 3*time.Minute || now >= plentyAgain:
						return 100
					default:
						return perBurst
					}
				}})
				if got := w.used(q, plentyAgain, w.duration); got < 0.9 {
					t.Errorf("used %.2f once supply was back, want 0.9", got)
				}
				if got := w.used(q, plentyAgain, plentyAgain+10*time.Second); got > 1.5 {
					t.Errorf("started again at %.1f times the limit, want at most 1.5", got)
				}
			})
		}
	}
}

func TestSmallCallsAreWeighedUnderATokenLimit(t *testing.T) {
	t.Parallel()
	q := tokens(60, smallRequest)
	w := simulate(t, &world{limiter: slidingWindow(q, 0), byTokens: true, latency: time.Second, size: smallRequest, duration: 30 * time.Minute})
	if used, refused := w.used(q, 0, w.duration), w.refusedShare(); used < 0.955 || refused > 0.03 {
		t.Errorf("used %.3f and had %.3f refused, want at least 0.955 and at most 0.03", used, refused)
	}
}
