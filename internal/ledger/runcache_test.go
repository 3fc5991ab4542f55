package ledger_test

import (
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/ledger/memory"
	"github.com/rowcall/rowcall/internal/table"
)

func TestARunIsDecodedOnlyWhenItHasChanged(t *testing.T) {
	t.Parallel()
	store, ref := memory.New(), ledger.Ref{Spreadsheet: "s", Job: "j"}
	reader, writer := ledger.New(store, time.Hour), ledger.New(store, time.Hour)
	for serial := range 2 {
		if _, err := writer.UpdateRun(t.Context(), ref, func(run *ledger.Run, _ time.Time) error {
			run.State, run.Tickets = ledger.Running, []ledger.Ticket{{Serial: serial, Key: table.AnswerKey{Fingerprint: "f"}}}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		first, _, _ := reader.Run(t.Context(), ref)
		second, _, _ := reader.Run(t.Context(), ref)
		if first.Tickets[0].Serial != serial || &first.Tickets[0] != &second.Tickets[0] {
			t.Errorf("got %+v, then a copy of its own: %+v", first.Tickets, second.Tickets)
		}
	}
}

// A try that the sweep closes is never read again.
func TestARunThatHasBeenClosedIsNoLongerHeld(t *testing.T) {
	t.Parallel()
	l, ref := ledger.New(memory.New(), time.Hour), ledger.TryRef("s", "t")
	set := func(state ledger.State) {
		if _, err := l.UpdateRun(t.Context(), ref, func(run *ledger.Run, _ time.Time) error {
			run.State, run.Tickets = state, []ledger.Ticket{{Key: table.AnswerKey{Fingerprint: "f"}}}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	set(ledger.Running)
	run, _, _ := l.Run(t.Context(), ref)
	held := weak.Make(&run.Tickets[0])
	set(ledger.Stopped)
	if runtime.GC(); held.Value() != nil {
		t.Error("its tickets are still in memory")
	}
	runtime.KeepAlive(l)
}
