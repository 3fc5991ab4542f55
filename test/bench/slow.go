package main

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

// awaitSlowCalls times a table when Gemini has no limit and takes long over each call, as on flex.
func awaitSlowCalls(t *testing.T, rows int) []figure {
	const call = 20 * time.Second
	slowly := func(scenario func(*world)) {
		virtually(t, func(w *world) {
			w.Gemini.Latency = func(geminisim.Call) time.Duration { return call }
			w.height = usualRows
			scenario(w)
		})
	}
	var o outcome
	var bare time.Duration
	slowly(func(w *world) { o = w.runTable(rows, 1, ampleBudget) })
	slowly(func(w *world) {
		bare = w.bareClient(rows, math.MaxInt64, func() geminisim.Limits { return geminisim.Limits{} })
	})
	inCalls := func(d time.Duration) string { return fmt.Sprintf("%s; %.1f", seconds(d), d.Seconds()/call.Seconds()) }
	work := count(rows) + " rows, 20 s a call, no limit"
	return []figure{{
		work: work, measure: "time; in calls", target: "≤ 3 calls",
		rowcall: inCalls(o.took), bare: inCalls(bare), missed: o.took > 3*call || o.lost() > 0,
	}, {
		work: work, measure: "most open at once; lost", rowcall: fmt.Sprintf("%s; %d", count(o.gemini.MostOpen), o.lost()),
	}}
}

// awaitSlowRefusals fills a quota whose refusals take longer than its answers, so that the start overshoots it most.
func awaitSlowRefusals(t *testing.T, q quota, minutes int) []figure {
	var o outcome
	virtually(t, func(w *world) {
		w.Gemini.SetLimits(q.limits())
		w.Gemini.RefusalLatency = delay{time.Second, 2 * time.Second}.draw
		o = w.runTable(q.calls*minutes, 1, ampleBudget)
	})
	return []figure{{
		work: q.String() + ", refusals take 1 to 2 s", measure: "used; refused; lost",
		rowcall: fmt.Sprintf("%s; %s; %d", percent(q.used(o.accepted, 0, minutes)), percent(refusedShare(o.gemini)), o.lost()),
		missed:  o.lost() > 0,
	}}
}
