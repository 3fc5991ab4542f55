// Bench measures rowcall against its targets, beside a serial loop and a bare client.
// It runs the real functions and clients against the stand-ins; docs/performance.md gives the method.
//
//	go run ./test/bench                 every scenario
//	go run ./test/bench quota/60 loop   some of them
//	go run ./test/bench -write          every scenario, into docs/performance.md and its chart
//
// It exits with 1 if a target is missed.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const pagePath, chartPath = "docs/performance.md", "docs/performance.svg"

type scenario struct {
	name  string
	run   func(*testing.T) []figure
	alone bool // it measures memory or real time, so nothing may run beside it
}

type bench struct {
	scenarios []scenario
	chart     *chart
}

func (b *bench) add(name string, run func(*testing.T) []figure) {
	b.scenarios = append(b.scenarios, scenario{name: name, run: run})
}

func (b *bench) addAlone(name string, run func(*testing.T) []figure) {
	b.scenarios = append(b.scenarios, scenario{name: name, run: run, alone: true})
}

func newBench() *bench {
	b := &bench{}
	for _, q := range []quota{
		{calls: 60}, {calls: 60, sliding: true}, {calls: 60, tokens: true}, {calls: 60, tokens: true, sliding: true},
		{calls: 1000}, {calls: 1000, sliding: true}, {calls: 1000, tokens: true}, {calls: 1000, tokens: true, sliding: true},
		{calls: 10_000}, {calls: 10_000, tokens: true, sliding: true},
	} {
		b.add("quota/"+q.name(), func(t *testing.T) []figure { return fillQuota(t, q, 30) })
	}
	charted := quota{calls: 1000, sliding: true}
	for _, q := range []quota{{calls: 120}, {calls: 120, sliding: true}, {calls: 1000}, charted} {
		b.add("change/"+q.name(), func(t *testing.T) []figure {
			figures, chart := followQuota(t, course{q, 10})
			if q == charted {
				b.chart = chart
			}
			return figures
		})
	}
	b.add("loop", func(t *testing.T) []figure { return outrunLoop(t, 3000) })
	b.add("slow/calls", func(t *testing.T) []figure { return awaitSlowCalls(t, 3000) })
	b.add("slow/refusals", func(t *testing.T) []figure { return awaitSlowRefusals(t, quota{calls: 60, sliding: true}, 30) })
	b.addAlone("binary", func(t *testing.T) []figure { return runBinary(t, 100_000) })
	b.addAlone("csv", func(t *testing.T) []figure { return holdCSV(t, 1_000_000, 10) })
	b.addAlone("cpu", func(t *testing.T) []figure { return spendCPU(t, 20_000) })
	b.addAlone("photos", func(t *testing.T) []figure { return readPhotos(t, 2000) })
	b.addAlone("million", func(t *testing.T) []figure { return scaleUp(t, 100_000) })
	b.add("wide", func(t *testing.T) []figure { return skipUnused(t, 2000, 500) })
	b.add("newrow", func(t *testing.T) []figure { return besideLargeRun(t, 100_000, quota{calls: 4000}) })
	b.add("triggers", func(t *testing.T) []figure { return triggerInTurn(t, 10*time.Minute) })
	b.add("twenty", func(t *testing.T) []figure { return shareAccount(t, 20, 1000, quota{calls: 4000}) })
	billTargets := map[int]float64{60: 4.50, 1000: 0.70, 4000: 0.70}
	for _, calls := range []int{60, 600, 1000, 4000} {
		b.add(fmt.Sprintf("bill/%d", calls), func(t *testing.T) []figure {
			return priceCloud(t, min(30*calls, 40_000), quota{calls: calls}, billTargets[calls])
		})
	}
	b.add("budget", func(t *testing.T) []figure { return exhaustBudget(t, 30_000, 0) })
	return b
}

func main() {
	log.SetFlags(0)
	runtime.MemProfileRate = 64 << 10 // fine enough to tell whose the heap is
	write := flag.Bool("write", false, "rewrite the results in "+pagePath+", and "+chartPath)
	profile := flag.String("profile", "", "write a CPU profile to this `file`")
	flag.Parse()

	b := newBench()
	if *write && flag.NArg() > 0 {
		log.Fatal("-write needs every scenario; name none")
	}
	if err := b.choose(flag.Args()); err != nil {
		log.Fatal(err)
	}
	// Only a test can have a virtual clock.
	testing.Main(nil, []testing.InternalTest{{Name: "bench", F: func(t *testing.T) {
		if *profile != "" {
			startProfile(t, *profile)
		}
		figures, broken := b.run(t)
		if *write && !broken {
			if err := b.write(figures); err != nil {
				t.Error(err)
			}
		}
		if slices.ContainsFunc(figures, func(f figure) bool { return f.missed }) {
			t.Error("a target was missed")
		}
	}}}, nil, nil)
}

// choose keeps the scenarios that the names stand for: "quota" is all of those, and "quota/60" some.
func (b *bench) choose(names []string) error {
	var known []string
	for _, s := range b.scenarios {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(known, func(k string) bool { return within(k, name) }) {
			return fmt.Errorf("no scenario is named %s; choose from %s", name, strings.Join(known, ", "))
		}
	}
	if len(names) > 0 {
		b.scenarios = slices.DeleteFunc(b.scenarios, func(s scenario) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return within(s.name, name) })
		})
	}
	return nil
}

func within(scenario, name string) bool { return strings.HasPrefix(scenario+"/", name+"/") }

// run prints each scenario's figures as they come, and returns them all in order.
// broken means that some could not be measured.
func (b *bench) run(t *testing.T) (all []figure, broken bool) {
	fmt.Print(heading)
	results := make([][]figure, len(b.scenarios))
	var running errgroup.Group
	running.SetLimit(1)
	for _, alone := range []bool{true, false} {
		for i, s := range b.scenarios {
			if s.alone != alone {
				continue
			}
			running.Go(func() error {
				t.Run(s.name, func(t *testing.T) { results[i] = s.run(t) })
				fmt.Print(table(results[i]))
				return nil
			})
		}
		_ = running.Wait() // failures go to t
		running.SetLimit(runtime.GOMAXPROCS(0))
	}
	return slices.Concat(results...), t.Failed() || slices.ContainsFunc(results, func(f []figure) bool { return f == nil })
}

func (b *bench) write(figures []figure) error {
	page, err := os.ReadFile(pagePath)
	if err != nil {
		return fmt.Errorf("%w; run from the repository's root", err)
	}
	results := fmt.Sprintf("\nMeasured on %s, with %s.\n\n%s%s\n", time.Now().Format(time.DateOnly), machine(), heading, table(figures))
	updated, err := withResults(string(page), results)
	if err != nil {
		return err
	}
	if err := os.WriteFile(pagePath, []byte(updated), 0o644); err != nil {
		return err
	}
	return os.WriteFile(chartPath, b.chart.svg(), 0o644)
}

func startProfile(t *testing.T, path string) {
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		pprof.StopCPUProfile()
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	})
}
