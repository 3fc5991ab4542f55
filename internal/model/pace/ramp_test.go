package pace

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// answer makes so many calls in turn, each of which takes so long.
func answer(t *testing.T, g *Gate, calls int, took time.Duration) {
	t.Helper()
	for range calls {
		turn := take(t, g)
		time.Sleep(took)
		turn.Succeeded()
	}
}

func TestAServiceThatHangsGetsFewCalls(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		answers    int
		took, rest time.Duration
		want       int
	}{
		"from the start":           {0, 0, 0, 64},
		"after a few slow answers": {60, time.Second, 0, 64},
		"after quick answers":      {100, 10 * time.Millisecond, 0, 128},
		"after a long rest":        {100, time.Second, time.Hour, 64},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				g := New()
				answer(t, g, tt.answers, tt.took)
				time.Sleep(tt.rest)
				if got := len(takeAll(t, g)); got != tt.want {
					t.Errorf("%d calls in flight, want %d", got, tt.want)
				}
			})
		})
	}
}

func TestEnoughSlowAnswersLetAWholeRunStart(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := New()
		answer(t, g, smallQuota, time.Second)
		if got := len(takeAll(t, g)); got < 4000 {
			t.Errorf("%d calls in flight, want 4000", got)
		}
	})
}

func TestCallsThatTurnSlowGetMoreRoom(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := New()
		answer(t, g, smallQuota, time.Millisecond)
		for range firstCalls { // these stay out, so that no later call has the service to itself
			take(t, g)
		}
		for _, turn := range takeAll(t, g) { // which takes a minute
			turn.Succeeded()
		}
		if got := len(takeAll(t, g)); got < 4000 {
			t.Errorf("%d calls in flight, want 4000", got)
		}
	})
}

func TestABusyMachineIsNotGivenThousandsOfCalls(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g, most := New(), 0
		flying := make(chan *Turn, 6000)
		var machine sync.WaitGroup
		machine.Go(func() { // it reads 500 replies a second
			for turn := range flying {
				time.Sleep(2 * time.Millisecond)
				turn.Succeeded()
			}
		})
		for range cap(flying) {
			flying <- take(t, g)
			most = max(most, len(flying))
		}
		close(flying)
		machine.Wait()
		if most > 200 {
			t.Errorf("%d calls in flight, want at most 200", most)
		}
	})
}

func TestTheStartOvershootsALimitByLittle(t *testing.T) {
	t.Parallel()
	const slow = 1500 * time.Millisecond
	tests := []struct {
		perMinute        float64
		latency, refusal time.Duration
		mostRefused      int
	}{
		{5, time.Second, refusalTime, 45},
		{15, time.Second, refusalTime, 45},
		{30, time.Second, refusalTime, 25},
		{60, time.Second, refusalTime, 15},
		{60, 20 * time.Second, refusalTime, 15},
		{150, time.Second, refusalTime, 90},
		{1000, time.Second, refusalTime, 500},
		{15, time.Second, slow, 60},
		{60, 5 * time.Second, slow, 15},
		{60, time.Second, slow, 15}, // answers overtake the refusals
	}
	for _, tt := range tests {
		for _, kind := range windows {
			t.Run(fmt.Sprintf("%v a minute/%s/answered in %v, refused in %v", tt.perMinute, kind.name, tt.latency, tt.refusal), func(t *testing.T) {
				t.Parallel()
				q := requests(tt.perMinute)
				run := func(d time.Duration) *world {
					return simulate(t, &world{limiter: kind.limiter(q, 0), latency: tt.latency, refusal: tt.refusal, jitter: true, duration: d})
				}
				first := run(50 * time.Second).refused
				if first > tt.mostRefused {
					t.Errorf("%d calls were refused at the start, want at most %d", first, tt.mostRefused)
				}
				// What overshot must not pass for part of the limit.
				w := run(4 * time.Minute)
				if used, later := w.used(q, 0, w.duration), w.refused-first; used < 0.85 || float64(later) > 15+tt.perMinute/30 {
					t.Errorf("then used %.2f with %d more refused, want 0.85 and few", used, later)
				}
			})
		}
	}
}

func TestOnlyTheLastMinuteShowsRoom(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := New()
		answer(t, g, 1000, 10*time.Second)
		calls := 0
		for start := time.Now(); time.Since(start) < 500*time.Millisecond; calls++ {
			take(t, g)
		}
		if calls > 60 {
			t.Errorf("started %d calls in half a second after a trickle, want at most 60", calls)
		}
	})
}

func TestALimitIsForgottenAfterALongRest(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := limitedGate(t)
		time.Sleep(time.Hour)
		start := time.Now()
		for range 60 {
			take(t, g)
		}
		if got := time.Since(start); got > time.Second {
			t.Errorf("60 calls took %v to start, want at most 1s", got)
		}
	})
}

func TestAnOutageWhoseFailuresAreSlowMeetsFewCalls(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*Turn){"failed": (*Turn).Failed, "inconclusive": (*Turn).Inconclusive} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				g, calls := New(), 0
				for start := time.Now(); time.Since(start) < 5*time.Second; calls++ {
					turn := take(t, g)
					time.AfterFunc(time.Second, func() { end(turn) })
				}
				if calls > 200 {
					t.Errorf("made %d calls in five seconds, want at most 200", calls)
				}
				time.Sleep(time.Second)
			})
		})
	}
}

func TestAStallIsNotTakenForRoom(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := New()
		answer(t, g, smallQuota, 300*time.Millisecond)
		time.Sleep(2 * period)
		start, calls := time.Now(), 0
		for ; time.Since(start) < 1500*time.Millisecond; calls++ {
			turn := take(t, g)
			time.AfterFunc(300*time.Millisecond, func() {
				if time.Since(start) < 700*time.Millisecond { // after which no reply is read
					turn.Succeeded()
				}
			})
		}
		if calls > 200 {
			t.Errorf("started %d calls, want at most 200", calls)
		}
		time.Sleep(time.Second)
	})
}
