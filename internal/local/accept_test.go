package local_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
	"github.com/rowcall/rowcall/internal/table"
)

// accept accepts with no model at hand.
func (l *laptop) accept(want table.Acceptance, keys ...string) {
	l.T.Helper()
	j, err := l.job()
	if err != nil {
		l.T.Fatal(err)
	}
	services := l.Laptop()
	services.Model = nil
	report, err := services.Run(l.T.Context(), j, api.Request{Spreadsheet: l.Book.ID(), Accept: true, Keys: keys}, func(*ledger.Report) {})
	if err != nil || report.State != ledger.Complete {
		l.T.Fatalf("got %+v, %v; want a complete run", report, err)
	}
	if diff := cmp.Diff(&want, report.Accepted); diff != "" {
		l.T.Errorf("accepted (-want +got):\n%s", diff)
	}
	l.WantTidy()
}

func TestAcceptBuysNothingAndCountsTheRowsThatItLeaves(t *testing.T) {
	onLaptop(t, 6, func(l *laptop) {
		l.fields["key"] = "ID"
		l.runWith(api.Request{Limit: 5})
		l.Set(5, "Review", "changed")
		l.fields["prompt"] = `"Sum up: {{Review}}"`
		l.accept(table.Acceptance{Rows: 1}, "R-2")
		l.accept(table.Acceptance{Rows: 3, Left: map[table.Objection]int{table.InputsChanged: 1}})
		l.WantAnswered(1, 4)
		l.Want(5, "triage status", "stale")
		l.Want(6, "Summary", "")
		l.WantPaid(5)
		l.runWith(api.Request{Refresh: true})
		l.WantAnswered(1, 4)
		l.WantPaid(7)
	})
}

func TestTheLedgerShowsTheInputsOfAReleasedReceipt(t *testing.T) {
	onLaptop(t, 3, func(l *laptop) {
		l.run()
		for row := 1; row <= 3; row++ {
			r, _ := table.ParseReceipt(grid.TextCell(l.Get(row, "triage receipt")))
			l.Set(row, "triage receipt", table.Receipt{Answered: r.Answered, Written: r.Written}.String())
		}
		l.Set(3, "Review", "changed")
		l.fields["system"] = "Be brief"
		l.accept(table.Acceptance{Rows: 2, Left: map[table.Objection]int{table.InputsUnknown: 1}})
	})
}

func TestAcceptAndRunDoOnlyWhatEachAsksAfterAKill(t *testing.T) {
	onLaptop(t, 300, func(l *laptop) {
		l.fields["key"] = "ID"
		l.runWith(api.Request{Limit: 200})
		l.fields["system"] = "Be brief"
		l.kill(api.Request{Refresh: true}, 1500*time.Millisecond)
		paid := l.Gemini.Counts().Paid
		l.accept(table.Acceptance{Rows: 1}, "R-200")
		l.WantPaid(paid)

		began := time.Now()
		l.Sheets.Before = func(r sheetsim.Request) error {
			if r.Kind == sheetsim.Write && time.Since(began) < 4*time.Second { // a kill here cuts off only the ledger
				return sheetsim.PermissionDenied()
			}
			time.Sleep(time.Second)
			return nil
		}
		l.kill(api.Request{Accept: true}, 2500*time.Millisecond)
		if run, _, _ := l.Ledger().Run(l.T.Context(), api.Request{Spreadsheet: l.Book.ID(), Job: "triage"}.Ref()); !run.Active() || !run.Selection.Accept {
			l.T.Fatalf("the kill left %+v", run)
		}
		if report := l.runWith(api.Request{Keys: []string{"R-300"}}); report.Accepted != nil || report.Counts.Stale < 100 {
			l.T.Errorf("got %+v, %+v", report.Accepted, report.Counts)
		}
	})
}

func TestANewOutputLeavesTheOthersThroughABudgetStop(t *testing.T) {
	onLaptop(t, 100, func(l *laptop) {
		l.fields["max_output_tokens"] = "100"
		l.run()
		l.Gemini.Answer = func(geminisim.Call) geminisim.Reply {
			return geminisim.Reply{Text: `{"Summary": "another", "French": "oui"}`, OutputTokens: 100}
		}
		l.fields["outputs"], l.fields["budget"] = "{Summary: text, French: text}", "0.005"
		l.stopped(problem.Budget)
		delete(l.fields, "budget")
		l.runWith(api.Request{Refresh: true})
		l.WantAnswered(1, 100)
		l.WantPaid(200)
		if n := l.Count("French", "oui"); n != 100 {
			l.T.Errorf("%d rows have the new output", n)
		}
	})
}
