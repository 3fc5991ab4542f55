package ingest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

const (
	fromTopics = "Topic: {choices_from: {tab: Topics, column: Name, description: Meaning}}"
	nearTopics = "Topic: {choices_from: {tab: Topics, column: Name, near: Review}}"
)

// useTopics gives the job an output that comes from a new tab of so many topics.
func (d *deployed) useTopics(outputs string, topics int) *sheetsim.Tab {
	d.jobs.Set(1, 3, outputs)
	rows := [][]any{{"Name", "Meaning"}}
	for n := 1; n <= topics; n++ {
		rows = append(rows, []any{fmt.Sprint("topic ", n), fmt.Sprint("meaning ", n)})
	}
	return d.Book.AddTab("Topics", rows...)
}

// overTheWire has process get row jobs as Pub/Sub brings them, the nth so many times.
func (d *deployed) overTheWire(deliveries func(n int64, body string) int) {
	var count atomic.Int64
	handle := d.Functions.Row
	d.Functions.Row = func(ctx context.Context, sent queue.RowJob) (err error) {
		body, _ := json.Marshal(sent)
		for range deliveries(count.Add(1), string(body)) {
			var got queue.RowJob
			if err = json.Unmarshal(body, &got); err == nil {
				err = handle(ctx, got)
			}
		}
		return err
	}
}

func once(int64, string) int { return 1 }

func TestARunKeepsItsListThroughEditsAndLostMessages(t *testing.T) {
	for name, outputs := range map[string]string{"whole": fromTopics, "near": nearTopics} {
		t.Run(name, func(t *testing.T) {
			whenDeployed(t, 200, func(d *deployed) {
				topics := d.useTopics(outputs, 300)
				d.overTheWire(func(n int64, body string) int {
					if strings.Count(body, "topic ") > 30 {
						t.Error("a row job holds the list")
					}
					return int(n % 3) // lost, delivered or repeated
				})
				d.AtCall(20, func() { topics.DeleteRows(1, 301) })
				d.ok("/run", "")
				d.finish(ledger.Complete)
				d.WantPaid(200)
				for row := 1; row <= 200; row++ {
					if d.Want(row, "triage status", "done"); !strings.HasPrefix(d.Get(row, "Topic"), "topic ") {
						t.Fatalf("row %d has the topic %q", row, d.Get(row, "Topic"))
					}
				}
			})
		})
	}
}

func TestATriggerBringsAChangedListToTheRun(t *testing.T) {
	whenDeployed(t, 400, func(d *deployed) {
		topics := d.useTopics(fromTopics, 1)
		d.overTheWire(once)
		d.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: 200}) // or every call would have left by then
		d.AtCall(10, func() {
			topics.Set(1, 0, "renamed")
			d.ok("/run", "")
		})
		d.ok("/run", "")
		d.finish(ledger.Complete)
		stale, done := d.Count("triage status", "stale"), d.Count("triage status", "done")
		if stale+done != 400 || stale == 0 || done == 0 || d.Count("Topic", "topic 1") != stale || d.Count("Topic", "renamed") != done {
			t.Errorf("got %d stale and %d done, with %d renamed", stale, done, d.Count("Topic", "renamed"))
		}
	})
}

func TestALostListStopsTheRunUntilTheNextTrigger(t *testing.T) {
	lose := func(d *deployed) { _, _ = d.Store.Delete(d.T.Context(), ledger.Lists, "") }
	for name, start := range map[string]func(d *deployed){
		"before process has it": func(d *deployed) {
			d.overTheWire(func(int64, string) int { lose(d); return 1 })
			d.ok("/run", "")
		},
		"before any new instance has it": func(d *deployed) {
			d.overTheWire(func(int64, string) int { return 0 })
			d.ok("/run", "")
			time.Sleep(10 * time.Second)
			lose(d)
			d.redeploy()
		},
	} {
		t.Run(name, func(t *testing.T) {
			whenDeployed(t, 1, func(d *deployed) {
				d.useTopics(fromTopics, 3)
				start(d)
				time.Sleep(10 * time.Second)
				if run := d.finish(ledger.Stopped); !strings.Contains(run.Stop.Message, "has been lost") {
					t.Errorf("the run stopped with %v", run.Stop)
				}
				d.WantPaid(0)
				d.redeploy()
				d.ok("/run", "")
				d.finish(ledger.Complete)
				d.Want(1, "triage status", "done")
			})
		})
	}
}

func TestAnAnswerThatTheRowWasNotOfferedIsAnError(t *testing.T) {
	whenDeployed(t, 1, func(d *deployed) {
		d.useTopics(nearTopics, 100).AppendRow("zzz")
		d.Gemini.Answer = func(geminisim.Call) geminisim.Reply { return geminisim.Reply{Text: `{"Topic": "zzz"}`} }
		d.ok("/run", "")
		d.finish(ledger.Complete)
		if d.Want(1, "Topic", ""); !strings.Contains(d.Get(1, "triage status"), "not one of its choices") {
			t.Errorf("got the status %q", d.Get(1, "triage status"))
		}
	})
}

func TestTheEditorPreviewsAndTriesAJobWithAList(t *testing.T) {
	whenEditing(t, 3, func(e editor) {
		topics := e.useTopics(fromTopics, 1)
		e.overTheWire(once)
		if reply := ask[ingest.PreviewReply](e, "/preview", liveJob); reply.Problem != nil || reply.Tab.Title != "Reviews" {
			t.Errorf("got %+v", reply)
		}
		if trial := ask[preview.Trial](e, "/try", liveJob); len(trial.Rows) != 3 || trial.Rows[0].Outputs[0].New == nil || *trial.Rows[0].Outputs[0].New != "topic 1" {
			t.Errorf("got %+v", trial.Rows)
		}
		e.ok("/run", "")
		e.finish(ledger.Complete)
		e.WantPaid(3)

		topics.Set(0, 0, "Names")
		if reply := ask[ingest.PreviewReply](e, "/preview", liveJob); reply.Problem == nil || !strings.Contains(reply.Problem.Message, `did you mean "Names"?`) {
			t.Errorf("got %+v", reply.Problem)
		}
	})
}

func TestANewOutputFromAListIsFilledAlone(t *testing.T) {
	for name, outputs := range map[string]string{"whole": fromTopics, "near": nearTopics} {
		t.Run(name, func(t *testing.T) {
			whenDeployed(t, 3, func(d *deployed) {
				d.overTheWire(once)
				d.ok("/run", "")
				d.finish(ledger.Complete)
				d.useTopics("Summary: text\n"+outputs, 1)
				d.ok("/run", "")
				d.finish(ledger.Complete)
				d.WantAnswered(1, 3)
				d.Want(3, "Topic", "topic 1")
				d.WantPaid(6)
			})
		})
	}
}
