package pace

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsWaitOnlyUntilASmallLimitCouldHaveShown(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		end   func(t *testing.T, g *Gate, turns []*Turn)
		waits bool
	}{
		"the first 60 answered": {func(_ *testing.T, _ *Gate, turns []*Turn) {
			for _, turn := range turns[:60] {
				turn.Succeeded()
			}
		}, true},
		"an earlier one answered late": {func(_ *testing.T, _ *Gate, turns []*Turn) {
			time.Sleep(time.Minute)
			turns[0].Succeeded()
		}, true},
		"the 61st answered": {func(_ *testing.T, _ *Gate, turns []*Turn) { turns[60].Succeeded() }, false},
		"the last not made": {func(_ *testing.T, _ *Gate, turns []*Turn) { turns[63].Unused() }, false},
		"another made in its place": {func(t *testing.T, g *Gate, turns []*Turn) {
			turns[63].Unused()
			take(t, g)
			turns[0].Succeeded()
		}, true},
		"one failed after a later call was answered": {func(t *testing.T, g *Gate, turns []*Turn) {
			turns[0].Succeeded()
			take(t, g).Succeeded()
			turns[60].Inconclusive()
			take(t, g)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, turns := New(), make([]*Turn, smallQuota)
				for i := range turns {
					turns[i] = take(t, g)
				}
				tt.end(t, g, turns)
				start := time.Now()
				take(t, g)
				if waited := time.Since(start); waited > slowRefusal || (waited > time.Second) != tt.waits {
					t.Errorf("the next call waited %v", waited)
				}
			})
		})
	}
}
