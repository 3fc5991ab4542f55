package ingest_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
)

func TestTheSweepSharesOutWhatProcessCanHold(t *testing.T) {
	for instances, want := range map[int]int{1: 2000, 5: 10_000} {
		t.Run(fmt.Sprint(instances), func(t *testing.T) {
			whenDeployed(t, 3, func(d *deployed) {
				d.Queue.Close()
				d.Deployment = d.Deploy(d.config, instances)
				d.Queue.Handlers.Wake = func(context.Context, ledger.Ref) error { return nil } // so that the runs stay open
				d.jobs.AppendRow("second", "Reviews", rigtest.Prompt, "Gist: text", "ID")
				d.ok("/run", "")
				d.ok("/run", `, "job": "second"`)
				d.ok("/sweep", "")
				runs, err := d.Ledger().OpenRuns(d.T.Context())
				if err != nil || len(runs) != 2 {
					d.T.Fatalf("got %d open runs, %v; want 2", len(runs), err)
				}
				for _, run := range runs {
					if run.Window.Share != want {
						d.T.Errorf("with %d instances: got a share of %d, want %d", instances, run.Window.Share, want)
					}
				}
			})
		})
	}
}

func TestRunsFitProcessBeforeTheFirstSweep(t *testing.T) {
	whenDeployed(t, 3, func(d *deployed) {
		d.Functions.Row = func(context.Context, queue.RowJob) error { return nil } // so that the runs stay open
		d.jobs.AppendRow("second", "Reviews", rigtest.Prompt, "Gist: text", "ID")
		d.ok("/run", "")
		time.Sleep(time.Second)
		d.ok("/run", `, "job": "second"`)
		time.Sleep(20 * time.Second)
		runs, _ := d.Ledger().OpenRuns(d.T.Context())
		second := slices.IndexFunc(runs, func(run ledger.Run) bool { return run.Name == "second" })
		if second < 0 || runs[second].Window.Share != ingest.InstanceCapacity/2 {
			d.T.Errorf("got %+v, want the second run to have half of process", runs)
		}
	})
}
