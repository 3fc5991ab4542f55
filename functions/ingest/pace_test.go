package ingest_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
)

func TestSlowCallsWaitNeitherForThePushWindowNorForEachOther(t *testing.T) {
	whenDeployed(t, 300, func(d *deployed) {
		d.Gemini.Latency = func(geminisim.Call) time.Duration { return time.Minute }
		d.ok("/run", "")
		time.Sleep(30 * time.Second)
		if calls := d.Gemini.Counts().Calls; calls != 64 {
			d.T.Errorf("%d calls have left before the first answer, want the gate's first 64", calls)
		}
		time.Sleep(time.Minute)
		if calls := d.Gemini.Counts().Calls; calls != 300 {
			d.T.Errorf("%d calls have left once those are answered, want all 300", calls)
		}
		d.finish(ledger.Complete)
		d.WantPaid(300)
	})
}

// underQuota starts a run of some minutes, and returns once its first is over.
func underQuota(d *deployed) {
	d.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 30})
	d.ok("/run", "")
	time.Sleep(100 * time.Second)
}

func (d *deployed) writebackRests() bool {
	record, now, err := d.Ledger().Spreadsheet(d.T.Context(), rigtest.Spreadsheet)
	return err == nil && !record.Lease.Live(now)
}

func TestWritebackRestsUnderAQuotaAndProcessWakesIt(t *testing.T) {
	whenDeployed(t, 150, func(d *deployed) {
		underQuota(d)
		rested := 0
		for range 100 {
			if time.Sleep(time.Second); d.writebackRests() {
				rested++
			}
		}
		time.Sleep(3 * time.Minute) // with no sweep
		if run := d.ok("/status", "").Run; rested < 80 || run.State != ledger.Complete {
			d.T.Fatalf("writeback rested for %d s of 100 and the run is %s, want most of them and complete", rested, run.State)
		}
		d.WantAnswered(1, 150)
		d.WantPaid(150)
		d.WantTidy()
	})
}

func TestTheLastRowJobsOfSeveralInstancesWakeWriteback(t *testing.T) {
	whenDeployed(t, 150, func(d *deployed) {
		d.Queue.Close()
		d.Deployment = d.Deploy(d.config, 4)
		underQuota(d)
		time.Sleep(10 * time.Minute) // with no sweep
		d.WantAnswered(1, 150)
		d.WantTidy()
	})
}

func TestTheSweepMakesUpForTheWakesOfARestingRun(t *testing.T) {
	whenDeployed(t, 120, func(d *deployed) {
		var lose atomic.Bool
		wake := d.Functions.Wake
		d.Functions.Wake = func(ctx context.Context, ref ledger.Ref) error {
			if lose.Load() {
				return nil
			}
			return wake(ctx, ref)
		}
		underQuota(d)
		lose.Store(true)
		time.Sleep(5 * time.Minute)
		lose.Store(false)
		d.finish(ledger.Complete)
		d.WantAnswered(1, 120)
		d.WantPaid(120)
	})
}

func TestAnotherInstanceRemovesThePinsOfARestingRun(t *testing.T) {
	whenDeployed(t, 200, func(d *deployed) {
		underQuota(d)
		for !d.writebackRests() {
			time.Sleep(time.Second)
		}
		if len(d.Tab.RowMetadata()) == 0 {
			d.T.Fatal("the run rests with no pins")
		}
		d.redeploy()
		for row := 200; row > 0; row-- { // so that the new instance has nothing to write, and pins nothing
			d.Tab.DeleteRows(row, row+1)
		}
		d.ok("/cancel", "")
		d.finish(ledger.Stopped)
	})
}

// addReview adds the nth review, triggers its row alone and waits for the run.
func (d *deployed) addReview(n int) {
	row := d.Tab.AppendRow(fmt.Sprint("R-", n), rigtest.Review(n))
	d.ok("/run", fmt.Sprintf(`, "rows": [%d]`, row+1))
	d.finish(ledger.Complete)
}

func TestANewRowCostsFewRequests(t *testing.T) {
	whenDeployed(t, 0, func(d *deployed) {
		d.addReview(1)
		before := d.Sheets.Counts()
		d.addReview(2)
		d.WantAnswered(1, 2)
		// Ingest reads once. Writeback reads to plan and to count, and before each of two writes, for which it marks and pins once.
		if now := d.Sheets.Counts(); now.Reads-before.Reads > 5 || now.Writes-before.Writes > 5 {
			d.T.Errorf("got %d reads and %d writes, want 5 of each", now.Reads-before.Reads, now.Writes-before.Writes)
		}
	})
}

func TestATriggerNoticesAtOnceThatItsJobMeansAnotherTab(t *testing.T) {
	for name, change := range map[string]func(d *deployed) (title string){
		"the tabs swap names": func(d *deployed) string { d.Tab.Rename("Last year"); return "Reviews" },
		"the job is edited":   func(d *deployed) string { d.jobs.Set(1, 1, "This year"); return "This year" },
	} {
		t.Run(name, func(t *testing.T) {
			whenDeployed(t, 0, func(d *deployed) {
				d.addReview(1)
				d.Tab.AppendRow("R-3", rigtest.Review(3))
				d.Tab = d.Book.AddTab(change(d), []any{"ID", "Review", "Summary"})
				d.addReview(2)
				d.WantAnswered(1, 1)
				d.WantPaid(2)
			})
		})
	}
}

func TestARowThatChangesJustAfterItsTriggerGetsItsOwnAnswer(t *testing.T) {
	whenDeployed(t, 1, func(d *deployed) {
		d.ok("/run", `, "keys": ["R-1"]`)
		d.Set(1, "Review", "second thoughts")
		d.finish(ledger.Complete)
		d.WantAnswered(1, 1)
	})
}

// coldStart has writeback take a few seconds over each wake.
func (d *deployed) coldStart() {
	wake := d.Functions.Wake
	d.Functions.Wake = func(ctx context.Context, ref ledger.Ref) error {
		time.Sleep(5 * time.Second)
		return wake(ctx, ref)
	}
}

func TestARowThatIsWithdrawnJustAfterItsTriggerCostsNothing(t *testing.T) {
	for name, withdraw := range map[string]func(d *deployed){
		"skipped": func(d *deployed) { d.Tab.Set(2, d.Column("Summary")+1, "skip") },
		"deleted": func(d *deployed) { d.Tab.DeleteRows(2, 3) },
	} {
		t.Run(name, func(t *testing.T) {
			whenDeployed(t, 3, func(d *deployed) {
				d.coldStart()
				d.ok("/run", `, "keys": ["R-1"]`)
				d.finish(ledger.Complete)
				d.ok("/run", `, "keys": ["R-2", "R-3"]`)
				withdraw(d)
				d.finish(ledger.Complete)
				d.WantAnswered(d.Tab.Len()-1, d.Tab.Len()-1)
				d.WantPaid(2)
			})
		})
	}
}

func TestAnEditedJobIsNotStoppedByAnEarlierTriggersReading(t *testing.T) {
	whenDeployed(t, 2, func(d *deployed) {
		d.coldStart()
		d.ok("/run", `, "keys": ["R-1"]`)
		d.Set(0, "Review", "Comment")
		d.jobs.Set(1, 2, "Sum up {{Comment}}")
		d.ok("/run", `, "keys": ["R-2"]`)
		d.finish(ledger.Complete)
		d.WantPaid(2)
	})
}
