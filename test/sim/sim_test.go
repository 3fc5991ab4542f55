package sim

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowcall/rowcall/internal/table"
)

const defaultHistories = 200

var (
	histories  = flag.Int("histories", defaultHistories, "how many histories to run")
	firstSeed  = flag.Uint64("from", 1, "the seed of the first history")
	onlySeed   = flag.Uint64("seed", 0, "run only the history with this seed")
	onlyShapes = flag.Bool("shapes", false, "give every history a job that adds rows")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // a history makes much garbage and keeps none
	_ = os.Setenv("GODEBUG", "tracebacklabels=1")
	table.NarrowFrom = 0 // or only a tall tab would have its unused columns left out
	m.Run()
}

// eachSeed runs a subtest for each history that the flags ask for, on every core.
func eachSeed(t *testing.T, history func(t *testing.T, seed uint64)) {
	first, count := *firstSeed, *histories
	if *onlySeed != 0 {
		first, count = *onlySeed, 1
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for seed := first; seed < first+uint64(count); seed++ {
		workers.Go(func() error {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				pprof.SetGoroutineLabels(pprof.WithLabels(t.Context(), pprof.Labels("seed", fmt.Sprint(seed)))) // for a panic to print
				history(t, seed)
			})
			return nil
		})
	}
	_ = workers.Wait()
}

func TestHistories(t *testing.T) {
	var (
		mu    sync.Mutex
		ran   int
		tally = map[event]int{} // in how many histories each happened
	)
	eachSeed(t, func(t *testing.T, seed uint64) {
		happened := live(t, seed)
		mu.Lock()
		defer mu.Unlock()
		ran++
		for e := range happened {
			tally[e]++
		}
	})
	report(t, ran, tally)
}

func live(t *testing.T, seed uint64) (happened map[event]bool) {
	var w *world
	synctest.Test(t, func(*testing.T) {
		w = newWorld(seed)
		w.live()
		time.Sleep(time.Minute) // for a killed process to try to renew its leases, which ends those goroutines
	})
	if w.broken != "" {
		t.Errorf("seed %d broke %s\n%s\n%s", seed, w.broken, w.plan, strings.Join(w.history, "\n"))
	}
	return w.happened
}

// report fails if the histories proved too little: some trouble never came, or an edge excused too much.
func report(t *testing.T, ran int, tally map[event]int) {
	for _, e := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%6d of %d: %s", tally[e], ran, e)
	}
	if ran < defaultHistories {
		return
	}
	for _, e := range slices.Concat(faults, editKinds(), itemEditKinds(), []event{itemKept, itemWithdrawn, undone, wasAccepted, wasAddedTo, narrowed, completed, killedForOther}) {
		if tally[e] == 0 {
			t.Errorf("no history had %q", e)
		}
	}
	for _, e := range edges {
		if tally[e]*10 > ran {
			t.Errorf("%d of %d histories needed the %s; want at most one in ten", tally[e], ran, e)
		}
	}
}
