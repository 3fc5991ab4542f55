package writeback

import (
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

func TestAnswersGatherForLongerAfterAWriteThatWaitedForQuota(t *testing.T) {
	now, run := time.Now(), &ledger.Run{Tickets: []ledger.Ticket{{}}}
	for took, want := range map[time.Duration]bool{2 * time.Second: true, 20 * time.Second: false, time.Minute: true} {
		c := newRunCache(run)
		c.unwritten[table.AnswerKey{}], c.progress.Written, c.writes, c.writeTook, c.wroteAt = &answer{}, 1, 20, took, now.Add(-longestGap)
		if got := c.writeDue(run, now); got != want {
			t.Errorf("%v after a write of %v, the next is due: %t", longestGap, took, got)
		}
	}
}

func TestAnswersThatWouldOnlyBeginABatchWaitUnlessThePassIsOver(t *testing.T) {
	for _, tt := range []struct{ answers, tickets, want int }{{10, 1, 0}, {ledger.BatchRows + 10, 1, 10}, {ledger.BatchRows + 10, 0, 0}} {
		run := &ledger.Run{Tickets: make([]ledger.Ticket, tt.tickets)}
		c, later := newRunCache(run), 0
		for row := range tt.answers {
			c.unwritten[table.AnswerKey{Generation: row}] = &answer{row: row}
		}
		c.holdBack(run)
		for _, answer := range c.unwritten {
			if answer.later {
				later++
			}
		}
		if later != tt.want {
			t.Errorf("%+v: %d wait", tt, later)
		}
	}
}

func TestOneWriteGivesAnswersAndQueuedMarks(t *testing.T) {
	withRun(t, allRows, func(f *fixture) {
		f.answer(f.openPass()[1], "s2")
		f.step()
		f.want(summaryColumn, "", "s2", "")
		f.want(statusColumn, "queued", "done", "queued")
	})
}

func TestAnAnswerFollowsItsRowThroughASort(t *testing.T) {
	withRun(t, allRows, func(f *fixture) {
		tickets := f.openPass()
		f.step() // so that no row is visited just to mark it
		f.answer(tickets[0], "s1")
		f.tab.Sort(1, reviewColumn, true)
		f.step()
		f.step()
		f.want(reviewColumn, "c", "b", "a")
		f.want(summaryColumn, "", "", "s1")
	})
}

func TestAnAnswerThatNoRowWantsIsAStray(t *testing.T) {
	withRun(t, allRows, func(f *fixture) {
		f.answer(f.openPass()[0], "s1")
		f.tab.Set(1, reviewColumn, "edited")
		f.step()
		f.step()
		f.want(summaryColumn, "", "", "")
		if !f.run().Pass.Strays {
			f.t.Error("the pass has no strays")
		}
	})
}
