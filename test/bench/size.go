package main

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig"
)

// outrunLoop times a table when Gemini has no limit and takes a second for each call.
func outrunLoop(t *testing.T, rows int) []figure {
	timed := func(scenario func(*world) time.Duration) (took time.Duration) {
		virtually(t, func(w *world) {
			w.Gemini.Latency = func(geminisim.Call) time.Duration { return time.Second }
			w.height = usualRows
			took = scenario(w)
		})
		return took
	}
	var runs [9]time.Duration // one is so short that the draw of its latencies shows
	lost := 0
	for i := range runs {
		runs[i] = timed(func(w *world) time.Duration {
			o := w.runTable(rows, 1, ampleBudget)
			lost += o.lost()
			return o.took
		})
	}
	slices.Sort(runs[:])
	took := runs[len(runs)/2]
	serial := timed(func(w *world) time.Duration { return w.serialLoop(rows, math.MaxInt64) })
	bare := timed(func(w *world) time.Duration {
		return w.bareClient(rows, math.MaxInt64, func() geminisim.Limits { return geminisim.Limits{} })
	})
	against := func(d time.Duration) string { return fmt.Sprintf("%s; %s×", seconds(d), count(int(serial/d))) }
	return []figure{{
		work: count(rows) + " rows, 1 s a call, no limit", measure: "median time of 9; against the loop", target: "≥ 600×",
		rowcall: against(took), serial: seconds(serial), bare: against(bare), missed: serial/took < 600 || lost > 0,
	}}
}

// scaleUp compares a table with one of ten times the rows, when Gemini has no limit.
func scaleUp(t *testing.T, rows int) []figure {
	measure := func(rows int) (o outcome, heap int) {
		virtually(t, func(w *world) {
			peak := watchHeap(w, rows)
			o = w.runTable(rows, 1, ampleBudget)
			heap = peak()
		})
		return o, heap
	}
	small, smallHeap := measure(rows)
	large, largeHeap := measure(10 * rows)

	compare := func(measure, unit string, small, large int) figure {
		ratio := float64(large) / float64(small)
		return figure{
			work: fmt.Sprintf("%s rows against %s", count(10*rows), count(rows)), measure: measure, target: "≤ 11×",
			rowcall: fmt.Sprintf("%.1f× (%s / %s%s)", ratio, count(large), count(small), unit), missed: ratio > 11,
		}
	}
	figures := []figure{
		compare("time", " s", int(small.took.Seconds()), int(large.took.Seconds())),
		compare("Sheets requests", "", small.sheets.Reads+small.sheets.Writes, large.sheets.Reads+large.sheets.Writes),
		compare("ledger operations", "", small.bill.reads+small.bill.writes, large.bill.reads+large.bill.writes),
		compare("live heap", " kB", smallHeap/1000, largeHeap/1000),
	}
	refused, lost := small.sheets.Refused+large.sheets.Refused, small.lost()+large.lost()
	timeout := rig.Config().FunctionTimeout
	return append(figures, figure{
		work: figures[0].work, measure: "Sheets 429s; lost", target: "0; 0", rowcall: fmt.Sprintf("%d; %d", refused, lost), missed: refused+lost > 0,
	}, figure{
		work: figures[0].work, measure: "longest request to a function", target: "≤ " + seconds(timeout),
		rowcall: seconds(large.longest), missed: large.longest > timeout,
	})
}
