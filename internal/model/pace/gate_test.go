package pace

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func take(t *testing.T, g *Gate) *Turn {
	t.Helper()
	turn, err := g.Wait(t.Context(), Request{})
	if err != nil {
		t.Fatal(err)
	}
	return turn
}

// takeAll takes turns until no more may be in flight.
func takeAll(t *testing.T, g *Gate) (turns []*Turn) {
	t.Helper()
	for {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		turn, err := g.Wait(ctx, Request{})
		cancel()
		if err != nil {
			return turns
		}
		turns = append(turns, turn)
	}
}

// limitedGate returns a gate that has learnt a limit of 60 calls a minute.
func limitedGate(t *testing.T) *Gate {
	t.Helper()
	g := New()
	for range 60 {
		take(t, g).Succeeded()
	}
	for g.rule.pauses == 0 {
		take(t, g).Throttled(time.Minute, false)
	}
	return g
}

func TestUrgentGoesFirstAndRunsTakeTurns(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := limitedGate(t)
		order := make(chan string, 7)
		var waiters sync.WaitGroup
		for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "c1", "a!"} {
			waiters.Go(func() {
				if turn, err := g.Wait(t.Context(), Request{Run: name[:1], Urgent: name[1] == '!'}); err == nil {
					order <- name
					turn.Succeeded()
				}
			})
			synctest.Wait()
		}
		waiters.Wait()
		close(order)
		var got []string
		for name := range order {
			got = append(got, name)
		}
		if want := []string{"a!", "a1", "b1", "c1", "a2", "b2", "a3"}; !slices.Equal(got, want) {
			t.Errorf("order = %v, want %v", got, want)
		}
	})
}

func TestOnlyTheFirstEndingOfATurnCounts(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g := New()
		turns := takeAll(t, g)
		turns[0].Unused()
		turns[0].Unused()
		if got := len(takeAll(t, g)); got != 1 {
			t.Errorf("freed %d places, want 1", got)
		}
	})
}

func TestARetryDelayHoldsEveryone(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g, start := New(), time.Now()
		take(t, g).Throttled(42*time.Second, false)
		take(t, g)
		if got := time.Since(start); got != 42*time.Second {
			t.Errorf("waited %v, want 42s", got)
		}
	})
}

func TestUnusedTurnsCostNoRate(t *testing.T) {
	t.Parallel()
	// timeFor returns how long 30 calls take, each with some duplicates before it.
	timeFor := func(duplicates int) (took time.Duration) {
		synctest.Test(t, func(t *testing.T) {
			g, start := limitedGate(t), time.Now()
			var callers sync.WaitGroup
			var served atomic.Int64
			for range 30 * (duplicates + 1) {
				callers.Go(func() {
					turn, _ := g.Wait(t.Context(), Request{})
					time.Sleep(ledgerTime)
					if served.Add(1)%int64(duplicates+1) == 0 {
						turn.Succeeded()
					} else {
						turn.Unused()
					}
				})
			}
			callers.Wait()
			took = time.Since(start)
		})
		return took
	}
	if got, want := timeFor(50), timeFor(0); (got - want).Abs() > time.Second {
		t.Errorf("took %v among duplicates, want the %v that it takes without", got, want)
	}
}

func TestWaitersThatGiveUpCostNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g, start := limitedGate(t), time.Now()
		// They give up just as the pause ends, so that some are granted a turn in the same instant.
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var waiters sync.WaitGroup
		for i := range 4000 {
			waiters.Go(func() {
				if turn, err := g.Wait(ctx, Request{Run: string(rune('a' + i%20)), Urgent: i%7 == 0}); err == nil {
					turn.Unused()
				} else if !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("Wait() = %v, want the context's error", err)
				}
			})
		}
		waiters.Wait()
		if g.timer != nil || g.rule.inFlight != 0 {
			t.Errorf("left a timer (%t) and %d turns behind", g.timer != nil, g.rule.inFlight)
		}
		take(t, g)
		if got := time.Since(start); got != time.Minute {
			t.Errorf("the next turn came after %v, want 1m", got)
		}
	})
}

func TestAnOutageIsNotHammered(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g, start := New(), time.Now()
		var calls int
		for ; time.Since(start) < 5*time.Minute && calls < 1000; calls++ {
			take(t, g).Failed()
		}
		if calls > 50 {
			t.Errorf("made %d calls in five minutes of failures, want at most 50", calls)
		}
		start = time.Now()
		for range 1000 {
			take(t, g).Succeeded()
		}
		if got := time.Since(start); got > maxPause+time.Second {
			t.Errorf("1000 calls after the outage took %v, want one pause at most", got)
		}
	})
}

func TestOccasionalFailuresCauseNoPause(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		g, start := New(), time.Now()
		for i := range 1000 {
			if turn := take(t, g); i%5 == 0 {
				turn.Failed()
			} else {
				turn.Succeeded()
			}
		}
		if got := time.Since(start); got != 0 {
			t.Errorf("waited %v, want 0s", got)
		}
	})
}
