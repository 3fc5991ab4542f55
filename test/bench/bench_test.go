package main

import (
	"encoding/xml"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/memory"
)

// The scenarios are too small here to meet their targets, but each must run to its end with every row in place.
func TestScenariosRun(t *testing.T) {
	t.Parallel()
	q := quota{calls: 60}
	tests := []struct {
		name string
		run  func(*testing.T) []figure
		line int
		want string // at the end of that line's figure
	}{
		{"quota", func(t *testing.T) []figure { return fillQuota(t, quota{calls: 30, tokens: true, sliding: true}, 2) }, 0, "; 0"},
		{"change", func(t *testing.T) []figure {
			figures, chart := followQuota(t, course{quota{calls: 8}, 4})
			if err := xml.Unmarshal(chart.svg(), &struct{}{}); err != nil {
				t.Errorf("the chart is not XML: %v", err)
			}
			return figures
		}, 2, "; 0"},
		{"loop", func(t *testing.T) []figure { return outrunLoop(t, 20) }, 0, "×"},
		{"slow calls", func(t *testing.T) []figure { return awaitSlowCalls(t, 20) }, 1, "20; 0"},
		{"slow refusals", func(t *testing.T) []figure { return awaitSlowRefusals(t, quota{calls: 10}, 2) }, 0, "; 0"},
		{"million", func(t *testing.T) []figure { return scaleUp(t, 10) }, 4, "0; 0"},
		{"wide", func(t *testing.T) []figure { return skipUnused(t, 10, 50) }, 2, "; 0"},
		{"newrow", func(t *testing.T) []figure { return besideLargeRun(t, 30, q) }, 1, " s"},
		{"triggers", func(t *testing.T) []figure { return triggerInTurn(t, 5*time.Second) }, 0, "; 0; 0"},
		{"twenty", func(t *testing.T) []figure { return shareAccount(t, 3, 10, q) }, 0, "3; 0"},
		{"bill", func(t *testing.T) []figure { return priceCloud(t, 30, q, 0) }, 0, ")"},
		{"budget", func(t *testing.T) []figure { return exhaustBudget(t, 50, 0.03) }, 0, "; 0"},
		{"binary", func(t *testing.T) []figure {
			if testing.Short() {
				t.Skip("builds rowcall and runs it on the real clock")
			}
			return runBinary(t, 3)
		}, 0, "0; 0"},
		{"csv", func(t *testing.T) []figure {
			if testing.Short() {
				t.Skip("builds rowcall and runs it on the real clock")
			}
			return holdCSV(t, 6, 2)
		}, 2, "3; 0"},
		{"cpu", func(t *testing.T) []figure {
			if testing.Short() {
				t.Skip("builds rowcall and runs it on the real clock")
			}
			return spendCPU(t, 3)
		}, 1, "3; 3"},
		{"photos", func(t *testing.T) []figure {
			if testing.Short() {
				t.Skip("builds rowcall and runs it on the real clock")
			}
			return readPhotos(t, 1)
		}, 1, "1; 1"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			if figures := tt.run(t); !strings.HasSuffix(figures[tt.line].rowcall, tt.want) {
				t.Errorf("got\n%swant line %d to end in %q", table(figures), tt.line, tt.want)
			}
		})
	}
}

func TestTheMeterBillsAsTheCloudDoes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		m := &meter{}
		store := &meteredStore{Store: memory.New(), meter: m}
		for _, record := range []*ledger.Record{{Data: []byte("ab")}, {Data: []byte("abc")}, nil} {
			if err := store.Update(t.Context(), ledger.Calls, "a", func([]byte, time.Time) (*ledger.Record, error) { return record, nil }); err != nil {
				t.Fatal(err)
			}
		}
		if _, _, err := store.Get(t.Context(), ledger.Calls, []string{"a", "missing"}); err != nil {
			t.Fatal(err)
		}
		requests := shapes[processFunction].requests + 1 // two instances' worth
		for range requests {
			time.AfterFunc(time.Second, m.request(processFunction))
		}
		time.Sleep(time.Minute)

		want := bill{reads: 5, writes: 2, records: 1, storedBytes: 3, requests: requests}
		want.busy[processFunction] = 2 * time.Second
		if got, _ := m.read(); got != want {
			t.Errorf("bill = %+v, want %+v", got, want)
		}
	})
}

// Not parallel, or what other tests allocate would be counted.
func TestOnlyRowcallsHeapIsCounted(t *testing.T) {
	const size = 64 << 20
	before := ownHeap()
	ours := make([]byte, size)
	cells := grid.Row{}.With([]grid.Change{{Column: size / int(unsafe.Sizeof(grid.Cell{}))}})
	if got := float64(ownHeap() - before); math.Abs(got-size) > size/10 {
		t.Errorf("counted %.0f bytes, want about %d", got, size)
	}
	runtime.KeepAlive(ours)
	runtime.KeepAlive(cells)
}

func TestRecoveryIsAShareOfTheNewLimit(t *testing.T) {
	t.Parallel()
	var accepted []usage
	for _, calls := range []int{200, 200, 200, 200, 100, 20, 95, 100, 100, 150, 170, 180} {
		accepted = append(accepted, usage{calls: calls})
	}
	third, rest := course{quota{calls: 200}, 4}.recovery(accepted)
	if got, want := [][2]float64{third, rest}, [][2]float64{{0.95, 0.85}, {1, 0.9}}; !slices.Equal(got, want) {
		t.Errorf("recovery = %v, want %v", got, want)
	}
}

func TestThePageKeepsAllButItsResults(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../" + pagePath)
	if err != nil {
		t.Fatal(err)
	}
	got, err := withResults(string(page), "new\n")
	if err != nil {
		t.Fatal(err)
	}
	before, after, _ := strings.Cut(got, "new\n"+closing)
	if !strings.HasPrefix(string(page), before) || !strings.HasSuffix(string(page), after) || strings.Contains(got, heading) {
		t.Errorf("got\n%s\nwant the page with only its results replaced", got)
	}
}
