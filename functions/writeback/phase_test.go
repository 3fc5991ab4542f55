package writeback

import (
	"testing"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

func TestWhichPhaseComesNext(t *testing.T) {
	t.Parallel()
	var (
		now      = time.Now()
		between  = &ledger.Run{}
		during   = &ledger.Run{Tickets: []ledger.Ticket{{Serial: 1}}}
		growing  = &ledger.Run{Tickets: during.Tickets, Window: ledger.Window{Resized: now}}
		marked   = map[int]bool{1: true}
		ordinary = map[table.AnswerKey]*answer{{}: {}}
		urgent   = map[table.AnswerKey]*answer{{}: {urgent: true}}
	)
	for name, c := range map[string]struct {
		done  phase
		turn  turn
		cache runCache
		want  phase
	}{
		"nothing has come":                 {collectPhase, turn{run: during}, runCache{queued: marked}, turnOver},
		"a ticket's row is unmarked":       {collectPhase, turn{run: during}, runCache{}, writePhase},
		"but the window has just grown":    {collectPhase, turn{run: growing}, runCache{}, turnOver},
		"which holds up no answer":         {collectPhase, turn{run: growing}, runCache{unwritten: ordinary}, writePhase},
		"answers gather after a write":     {collectPhase, turn{run: during}, runCache{unwritten: ordinary, wroteAt: now}, turnOver},
		"a pick's answer does not wait":    {collectPhase, turn{run: during}, runCache{unwritten: urgent, wroteAt: now}, writePhase},
		"nor do a pass's last answers":     {collectPhase, turn{run: between}, runCache{unwritten: ordinary, wroteAt: now}, writePhase},
		"the pass is over":                 {collectPhase, turn{run: between}, runCache{}, planPhase},
		"the sheet takes no answers":       {collectPhase, turn{run: between}, runCache{unwritten: urgent, access: clearQueued}, planPhase},
		"a plan is written first":          {planPhase, turn{run: between, plan: &passPlan{closing: true}}, runCache{}, writePhase},
		"no plan came of the reading":      {planPhase, turn{run: between}, runCache{}, turnOver},
		"the sheet has stopped the run":    {planPhase, turn{run: between}, runCache{access: leaveAsIs}, closePhase},
		"but tickets are open":             {planPhase, turn{run: during}, runCache{access: leaveAsIs}, turnOver},
		"rows need answers":                {writePhase, turn{run: between, plan: &passPlan{}}, runCache{}, openPhase},
		"none does":                        {writePhase, turn{run: between, plan: &passPlan{closing: true}}, runCache{}, closePhase},
		"a write with no plan ends a turn": {writePhase, turn{run: between}, runCache{}, turnOver},
		"so does opening":                  {openPhase, turn{run: between, plan: &passPlan{}}, runCache{}, turnOver},
		"so does closing":                  {closePhase, turn{run: between, plan: &passPlan{closing: true}}, runCache{}, turnOver},
	} {
		if got := nextPhase(c.done, &c.turn, &c.cache, now); got != c.want {
			t.Errorf("%s: got phase %d, want %d", name, got, c.want)
		}
	}
}
