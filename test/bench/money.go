package main

import (
	"fmt"
	"testing"

	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
)

// priceCloud meters a run under a quota, and prices 100,000 rows by it. Functions are billed by
// the second, so a low quota costs more: a target of 0 is none.
func priceCloud(t *testing.T, rows int, q quota, target float64) []figure {
	var o outcome
	virtually(t, func(w *world) {
		w.Gemini.SetLimits(q.limits())
		o = w.runTable(rows, 1, ampleBudget)
	})
	b, n := o.bill, float64(rows)
	scaled := func(usd float64) float64 { return usd / n * 100_000 }
	work := fmt.Sprintf("The cloud's bill at %s a minute", count(q.calls))
	price := figure{
		work: work, measure: "100,000 rows (Firestore + functions + Pub/Sub)",
		rowcall: fmt.Sprintf("$%.2f (%.2f + %.2f + %.2f)", scaled(b.usd()), scaled(b.firestore()), scaled(b.functions()), scaled(b.pubsub())),
		missed:  o.lost() > 0 || target > 0 && scaled(b.usd()) > target,
	}
	if target > 0 {
		price.target = fmt.Sprintf("≤ $%.2f", target)
	}
	return []figure{price, {
		work: work, measure: "for each row: reads; writes; function seconds",
		rowcall: fmt.Sprintf("%.1f; %.1f; %.3f", float64(b.reads)/n, float64(b.writes)/n, b.seconds()/n),
	}}
}

// exhaustBudget runs more rows than a budget pays for, at the default token cap. A budget of 0 is the default.
// Each ticket reserves the worst case, so the window narrows as the money runs out.
func exhaustBudget(t *testing.T, rows int, budget float64) []figure {
	var o outcome
	virtually(t, func(w *world) {
		w.Gemini.Answer = func(call geminisim.Call) geminisim.Reply {
			reply := answer(call)
			reply.ThinkingTokens = 200
			return reply
		}
		o = w.runTable(rows, 1, budget)
	})
	j := o.Spec.Job
	if o.Stop == nil || o.Stop.Code != problem.Budget {
		t.Fatalf("the run ended as %s (%v), want it stopped by its budget", o.State, o.Stop)
	}
	minutes, calls := 0, 0
	for ; calls < o.gemini.Paid*9/10; minutes++ {
		calls += o.accepted[minutes].calls
	}
	work, unwritten := fmt.Sprintf("A budget of $%g and a cap of %s tokens, no limit", j.Budget, count(j.MaxOutputTokens)), o.gemini.Paid-o.answered
	return []figure{{
		work: work, measure: "spent; paid for and not written", target: fmt.Sprintf("≤ $%g; 0", j.Budget),
		rowcall: fmt.Sprintf("$%.3f; %d", o.Usage.USD, unwritten), missed: o.Usage.USD > j.Budget || unwritten > 0,
	}, {
		work: work, measure: "rows; minutes to 90% of them; to the stop", rowcall: fmt.Sprintf("%s; %d; %.0f", count(o.answered), minutes, o.took.Minutes()),
	}}
}
