// Package writeback is the function that writes to the sheet, and the only one that does.
// One session at a time holds a spreadsheet's lease, and has a runWriter for each of its runs.
// phase.go says what a writer does, and in which order.
package writeback

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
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
	s := &session{fn: f, spreadsheet: ref.Spreadsheet, token: rand.Text(), writers: map[string]*runWriter{}}
	acquired, predecessor := false, time.Time{}
	record, err := f.Ledger.UpdateSpreadsheet(ctx, s.spreadsheet, func(record *ledger.Spreadsheet, now time.Time) error {
		predecessor = record.Granted
		if acquired = record.Acquire(s.token, now); !acquired && f.Lead == nil {
			record.Wake(ref.Job)
		}
		return nil
	})
	if err != nil || !acquired {
		return err
	}
	s.granted, s.ledgerName = record.Granted, record.Ledger
	if s.book, _ = f.books.take(s.spreadsheet, predecessor); s.book == nil {
		s.book = f.Open(s.spreadsheet)
	}
	s.takeUp(ref.Job)
	if f.MaxSession == 0 {
		return s.hold(ctx)
	}
	f.requests.Run(f.MaxSession*7/8, func(request *queue.HeldRequest) {
		s.request = request
		if err := s.hold(ctx); err != nil && ctx.Err() == nil {
			f.Log.ErrorContext(ctx, "message failed", problem.Attr(err))
		}
	})
	return nil
}
