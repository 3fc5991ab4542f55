package app

import (
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/table"
)

func TestARunBuysNoMoreThanWasCounted(t *testing.T) {
	h := newHome(t)
	p := h.connected(3)
	counted := p.count().Run
	h.write("reviews.csv", reviewsCSV(30))
	if got := p.run(counted.Order); counted.Rows != 3 || counted.USD == 0 || got.Run.State != ledger.Complete || h.gemini.Counts().Paid != 3 {
		t.Errorf("counted %+v, and got %+v with %d calls", counted.Offer, got.Run, h.gemini.Counts().Paid)
	}

	counted = p.count().Run
	h.write("triage.yaml", triage+"model: gemini-3.5-flash\n")
	p.wantRefusal("host/run", object{"order": counted.Order}, `"changed"`)
	p.wantRefusal("host/run", object{"order": object{}}, `"changed"`)
	if counted.Rows != 27 || h.gemini.Counts().Paid != 3 {
		t.Errorf("counted %+v, and got %d calls", counted.Offer, h.gemini.Counts().Paid)
	}
}

func TestStaleRowsCanBeRefreshedOrAccepted(t *testing.T) {
	h := newHome(t)
	p := h.connected(3)
	p.run(p.count().Run.Order)
	ask[description](p, "host/publish", p.edit(job.Fields{"prompt": "Sort {{Review}}"}))
	if got := p.table(nil).Counts; got[table.Stale] != 3 {
		t.Errorf("got %v", got)
	}
	p.run(ask[quote](p, "host/count", object{"rows": []int{3}}).Refresh.Order)
	ask[connections](p, "disconnect/model", object{"provider": "gemini"})
	if got := p.run(order{Accept: true}).Run; got.Accepted.Rows != 2 || h.gemini.Counts().Paid != 4 || p.table(nil).Counts[table.Done] != 3 {
		t.Errorf("got %+v and %d calls", got.Accepted, h.gemini.Counts().Paid)
	}
}

func TestTheTableFillsLiveAndACancelledRunKeepsWhatItBought(t *testing.T) {
	h := newHome(t)
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	var calls atomic.Int64
	h.gemini.Answer = func(geminisim.Call) geminisim.Reply {
		if calls.Add(1) > 1 { // until the cancel is in
			<-held
		}
		return geminisim.Reply{Text: `{"Summary": "fine"}`}
	}
	p := h.connected(20)
	if got := p.table(nil); got.Counts[table.Remaining] != 20 || got.Columns[2].Role != "output" {
		t.Errorf("got %v and %+v", got.Counts, got.Columns)
	}
	o := p.count().Run.Order
	ask[status](p, "host/run", object{"order": o})
	ask[status](p, "host/run", object{"order": o}) // a double click
	p.until("the first answer shows, and another is paid for", func() bool {
		got := p.table(nil)
		return got.Running && slices.ContainsFunc(got.Rows, func(r tableRow) bool { return r.Cells[2] == "fine" }) && got.Counts[queued] > 0 && calls.Load() > 1
	})
	ask[status](p, "host/cancel", nil)
	p.until("it is stopping", func() bool { return ask[status](p, "host/status", nil).Run.State == ledger.Stopping })
	release()
	got, paid := p.finish().Run, h.gemini.Counts().Paid
	if counts := p.table(nil).Counts; got.Stop.Code != problem.Cancelled || counts[table.Done] != paid || strings.Count(h.read("reviews.csv"), "fine") != paid {
		t.Errorf("got %+v, %v and %d calls", got, counts, paid)
	}

	path := p.server.works[p.work].target()
	p = h.launch()
	p.open(path)
	if again := ask[status](p, "host/status", nil).Run; again == nil || again.ID != got.ID {
		t.Errorf("after a new launch, got %+v", again)
	}
}

func TestRowsCanBeFilteredAndLookedInto(t *testing.T) {
	h := newHome(t)
	h.gemini.Answer = func(call geminisim.Call) geminisim.Reply {
		if strings.HasSuffix(call.Prompt, " 2") || strings.HasSuffix(call.Prompt, " 4") {
			return geminisim.Reply{BlockReason: "SAFETY"}
		}
		return geminisim.Reply{Text: `{"Summary": "fine"}`}
	}
	p := h.connected(4)
	p.language = "ja"
	p.run(p.count().Run.Order)
	got := p.table(object{"filter": "error", "offset": 1})
	if got.Total != 2 || len(got.Rows) != 1 || got.Rows[0].Row != 5 || !strings.Contains(got.Rows[0].Error, "ブロック") || len(got.Columns) != 4 {
		t.Errorf("got %+v", got)
	}
	for after, want := range map[int]int{0: 3, 3: 5, 5: 3} {
		if got := ask[errorPlace](p, "host/nextError", object{"after": after}); got.Row != want || got.Count != 2 {
			t.Errorf("after row %d, got %+v", after, got)
		}
	}

	long := strings.Repeat("長", 400)
	h.write("reviews.csv", strings.Replace(h.read("reviews.csv"), "fine", "mine", 1)+"R5,"+long+"\n")
	p.until("the change on disk shows", func() bool { got = p.table(nil); return got.Total == 5 })
	if d := ask[rowDetails](p, "row", object{"row": 2}); d.State != table.Edited || d.Prompt != "Triage review 1" || *d.Outputs[0].Was != "fine" || d.USD == 0 || d.Answer == "" {
		t.Errorf("got %+v", d)
	}
	if d := ask[rowDetails](p, "row", object{"row": 6}); d.Asked || d.Prompt != "Triage "+long || d.Cells[1].Value != long || len(got.Rows[4].Cells[1]) >= len(long) {
		t.Errorf("got %+v", d)
	}
	p.wantRefusal("row", object{"row": 7}, "7 行目")
}

func TestAJobThatDoesNotFitStillShowsItsTable(t *testing.T) {
	h := newHome(t)
	p := h.connected(2)
	h.write("triage.yaml", strings.Replace(triage, "{{Review}}", "{{Gone}}", 1))
	if got := p.table(nil); got.Total != 2 || got.Problem == nil || !strings.Contains(got.Problem.Message, "Gone") {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherCommandsRunIsShownAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := launch(t, slog.New(slog.DiscardHandler))
		p.work = ask[description](p, "open", object{"sample": true}).ID
		show := p.server.works[p.work].show
		j, _ := job.Parse([]byte(show.JobFile()), "")
		request := api.Request{Spreadsheet: show.Source().ID}
		go show.Services().Run(t.Context(), j, request, func(*ledger.Report) {}) //nolint:errcheck // the status tells
		time.Sleep(time.Second)
		if got := ask[status](p, "host/cancel", nil); !got.Active || p.finish().Run.Stop.Code != problem.Cancelled {
			t.Errorf("got %+v", got)
		}

		time.Sleep(time.Minute)
		_, _ = show.Ledger().UpdateRun(t.Context(), request.For(j).Ref(), func(run *ledger.Run, _ time.Time) error {
			run.State, run.Stop = ledger.Running, nil // as a killed command leaves it
			return nil
		})
		if got := ask[status](p, "host/status", nil); got.Active || got.Run.Stop == nil || got.Run.Stop.Message != errLeft.Message ||
			got.Run.Stop.Code == problem.Cancelled { // of which the page says that all is written
			t.Errorf("got %+v", got.Run)
		}
	})
}

func TestTheSampleSurvivesSortingAndASecondTrigger(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := launch(t, slog.New(slog.DiscardHandler))
		p.work = ask[description](p, "open", object{"sample": true}).ID
		const rows = 120
		o := p.count().Run.Order
		o.Limit = rows
		ask[status](p, "host/run", object{"order": o})
		time.Sleep(4 * time.Second)
		if got := p.table(nil); !got.Running || got.Counts[table.Done] == 0 || got.Counts[table.Done] == rows {
			t.Errorf("got %v after 4 s, want it under way", got.Counts)
		}
		if ask[status](p, "sample/sort", nil); p.table(nil).Rows[0].Cells[0] == "R0001" {
			t.Error("got R0001 still at the top, want the sheet sorted")
		}
		ask[status](p, "sample/twice", nil)
		time.Sleep(3 * time.Minute)
		got := p.finish()
		if s := got.Sample; s.Triggers != 3 || s.Right != rows || s.Paid != rows || s.Wrong != 0 || p.table(nil).Counts[table.Done] != rows {
			t.Errorf("got %+v and %+v", s, got.Run)
		}
		p.work = ask[description](p, "open", object{"sample": true}).ID
		if got := ask[status](p, "host/status", nil); got.Run != nil || got.Sample.Paid != 0 {
			t.Errorf("got %+v, want a fresh sample", got)
		}
	})
}
