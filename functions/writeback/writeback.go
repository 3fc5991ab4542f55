// Package writeback is the function that writes to the sheet, and the only one that does.
// One session at a time holds a spreadsheet's lease, and has a runWriter for each of its runs.
// phase.go says what a writer does, and in which order.
package writeback

import (
	"context"
	"log/slog"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/queue"
)

// A Function handles wake messages.
type Function struct {
	Ledger *ledger.Ledger
	Queue  queue.Publisher
	Open   func(spreadsheet string) grid.Book
	Log    *slog.Logger

	// MaxSession is how long a session works before it hands over to a new request; 0 for as long as it takes.
	MaxSession time.Duration
	// DailyBudget is the most US dollars that a spreadsheet's runs may spend in a day; 0 for no limit.
	DailyBudget float64
	// Lead is set on a laptop, where each command has its own key, credentials and selection. It keeps
	// a session to the run that woke it, and makes that run the command's own or reports that it must not.
	Lead func(run *ledger.Run, now time.Time) bool
	// Corrections is set by the app. A session writes what arrives on it, between its runs' turns.
	Corrections <-chan Corrections

	requests queue.HeldRequests
	caches   parked[parkedRun] // by ledger.Ref
	books    parked[grid.Book] // by spreadsheet
}

// Handle sees that a run is attended to. If another session holds the spreadsheet, it leaves the run to that one.
func (f *Function) Handle(ctx context.Context, ref ledger.Ref) error {
	if run, _, err := f.Ledger.Run(ctx, ref); err != nil || !run.Active() {
		return err
	}
	s, err := f.beginSession(ctx, ref.Spreadsheet, func(record *ledger.Spreadsheet) {
		if f.Lead == nil {
			record.Wake(ref.Job)
		}
	})
	if s == nil {
		return err
	}
	s.takeUp(ref.Job)
	if f.MaxSession == 0 {
		return s.hold(ctx)
	}
	f.requests.Run(ctx, f.Log, f.MaxSession*7/8, func(ctx context.Context, request *queue.HeldRequest) error {
		s.request = request
		return s.hold(ctx)
	})
	return nil
}
