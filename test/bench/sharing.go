package main

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// arrivals is the time between two new rows, as when people fill in a form.
var arrivals = delay{15 * time.Second, 25 * time.Second}

// besideLargeRun adds rows to one spreadsheet, each with a trigger of its own, for as long as another's run lasts.
func besideLargeRun(t *testing.T, rows int, q quota) []figure {
	const small, large = "small", "large"
	var fromReply, fromTrigger []time.Duration
	virtually(t, func(w *world) {
		w.Gemini.SetLimits(q.limits())
		w.addReviews(large, rows, ampleBudget)
		d := w.deploy(1, small, large)
		tab := d.addAnswered(small)

		d.trigger(large)
		var watchers sync.WaitGroup
		for ; d.run(large).Active(); arrivals.wait() {
			inputs := review(small, tab.Len())
			index := tab.AppendRow(inputs...)
			watchers.Go(func() {
				triggered := time.Now()
				replied := d.followRow(small, tab, index)
				w.mu.Lock()
				defer w.mu.Unlock()
				fromReply, fromTrigger = append(fromReply, time.Since(replied)), append(fromTrigger, time.Since(triggered))
			})
		}
		watchers.Wait()
		if lost := rows - countAnswered(w.Sheets.Spreadsheet(large).Tab(tabName)); lost > 0 {
			t.Errorf("the large run left %d rows", lost)
		}
	})
	work := fmt.Sprintf("One new row, beside %s rows at %s a minute", count(rows), count(q.calls))
	return []figure{{
		work: work, measure: "model's reply to sheet, 95th percentile", target: "≤ 5 s",
		rowcall: fmt.Sprintf("%s (of %d)", seconds(percentile95(fromReply)), len(fromReply)), missed: percentile95(fromReply) > 5*time.Second,
	}, {
		work: work, measure: "trigger to sheet, 95th percentile", target: "≤ 8 s",
		rowcall: seconds(percentile95(fromTrigger)), missed: percentile95(fromTrigger) > 8*time.Second,
	}}
}

// addAnswered adds a spreadsheet of a few rows, runs its job, and waits until that no longer counts against the quota.
func (d *deployment) addAnswered(spreadsheet string) *sheetsim.Tab {
	d.height = usualRows
	tab := d.addReviews(spreadsheet, 100, 0)
	d.trigger(spreadsheet)
	d.await(spreadsheet)
	time.Sleep(time.Minute)
	return tab
}

// triggerInTurn adds rows to one spreadsheet, each as soon as the trigger of the last has been accepted, as a bot would.
func triggerInTurn(t *testing.T, length time.Duration) (figures []figure) {
	var serial float64
	virtually(t, func(w *world) { serial = 100 / w.serialLoop(100, length).Minutes() })
	virtually(t, func(w *world) {
		d := w.deploy(1, whole)
		tab := d.addAnswered(whole)
		before, began := countAnswered(tab), time.Now()
		for time.Since(began) < length {
			d.trigger(whole, 1+tab.AppendRow(review(whole, tab.Len())...))
		}
		d.await(whole)
		pace, calls, refused := float64(countAnswered(tab)-before)/time.Since(began).Minutes(), w.Gemini.Counts(), w.Sheets.Counts().Refused
		lost := tab.Len() - 1 - countAnswered(tab) + calls.Paid - calls.Prompts
		figures = []figure{{
			work: "Single-row triggers, one after another", measure: "rows answered a minute; Sheets 429s; lost", target: "≥ 20; 0; 0",
			rowcall: fmt.Sprintf("%.1f; %d; %d", pace, refused, lost), serial: fmt.Sprintf("%.1f", serial), missed: pace < 20 || refused+lost > 0,
		}}
	})
	return figures
}

// followRow triggers one row and waits until it shows its answer. It returns when Gemini replied.
func (d *deployment) followRow(spreadsheet string, tab *sheetsim.Tab, index int) time.Time {
	product := tab.Get(index, 0).String()
	d.mu.Lock()
	d.replies[product] = time.Time{}
	d.mu.Unlock()
	var trigger sync.WaitGroup
	defer trigger.Wait()
	trigger.Go(func() { d.trigger(spreadsheet, index+1) })
	for start := time.Now(); !answered(tab.Row(index)); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Hour {
			d.t.Errorf("row %d never got its answer", index+1)
			break
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.replies[product]
}

func percentile95(samples []time.Duration) time.Duration {
	slices.Sort(samples)
	return samples[(len(samples)*95+99)/100-1]
}

// shareAccount triggers many spreadsheets at the same moment.
func shareAccount(t *testing.T, spreadsheets, rows int, q quota) (figures []figure) {
	var bare time.Duration
	virtually(t, func(w *world) {
		w.Gemini.SetLimits(q.limits())
		bare = w.bareClient(spreadsheets*rows, time.Hour, q.limits)
	})
	virtually(t, func(w *world) {
		w.Gemini.SetLimits(q.limits())
		w.height = usualRows
		ids, tabs := make([]string, spreadsheets), make([]*sheetsim.Tab, spreadsheets)
		for i := range ids {
			ids[i] = fmt.Sprint("sheet", i)
			tabs[i] = w.addReviews(ids[i], rows, ampleBudget)
		}
		d := w.deploy(1, ids...)
		var triggers sync.WaitGroup
		for _, id := range ids {
			triggers.Go(func() { d.trigger(id) })
		}
		defer triggers.Wait()
		open := func(id string) bool { run := d.run(id); return run.ID == "" || run.Active() }

		var forFirst, forNext time.Duration
		done, advanced := make([]int, spreadsheets), slices.Repeat([]time.Time{w.began}, spreadsheets)
		for slices.ContainsFunc(ids, open) && !t.Failed() {
			time.Sleep(time.Second)
			for i, tab := range tabs {
				if n := countAnswered(tab); n > done[i] {
					if done[i] == 0 {
						forFirst = time.Since(w.began)
					} else {
						forNext = max(forNext, time.Since(advanced[i]))
					}
					done[i], advanced[i] = n, time.Now()
				}
			}
		}
		finished := len(slices.DeleteFunc(done, func(n int) bool { return n < rows }))
		work, refused := fmt.Sprintf("%d spreadsheets of %s rows, at %s a minute", spreadsheets, count(rows), count(q.calls)), w.Sheets.Counts().Refused
		figures = []figure{{
			work: work, measure: "finished; Sheets 429s", target: fmt.Sprintf("%d; 0", spreadsheets),
			rowcall: fmt.Sprintf("%d; %d", finished, refused), missed: finished < spreadsheets || refused > 0,
		}, {
			work: work, measure: "time", rowcall: seconds(time.Since(w.began)), bare: seconds(bare),
		}, {
			work: work, measure: "longest wait for a first answer", target: "≤ 60 s", rowcall: seconds(forFirst), missed: forFirst > time.Minute,
		}, {
			work: work, measure: "longest wait for a later one", target: "≤ 60 s", rowcall: seconds(forNext), missed: forNext > time.Minute,
		}}
	})
	return figures
}
