package writeback

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
)

// A session is one hold of a spreadsheet's lease.
type session struct {
	fn          *Function
	spreadsheet string
	token       string
	ledgerName  string
	granted     time.Time          // on the store's clock: it fences the session's updates to runs
	request     *queue.HeldRequest // nil if it may work for as long as it takes
	cutShort    bool
	handedOver  bool                  // some run goes on without it
	book        grid.Book             // nil once it has been left to the next session
	writers     map[string]*runWriter // by job
}

// beginSession takes a spreadsheet's lease. If another holds it, there is no session, and ifHeld may leave word for that one.
func (f *Function) beginSession(ctx context.Context, spreadsheet string, ifHeld func(*ledger.Spreadsheet)) (*session, error) {
	s := &session{fn: f, spreadsheet: spreadsheet, token: rand.Text(), writers: map[string]*runWriter{}}
	acquired, predecessor := false, time.Time{}
	record, err := f.Ledger.UpdateSpreadsheet(ctx, spreadsheet, func(record *ledger.Spreadsheet, now time.Time) error {
		predecessor = record.Granted
		if acquired = record.Acquire(s.token, now); !acquired {
			ifHeld(record)
		}
		return nil
	})
	if err != nil || !acquired {
		return nil, err
	}
	s.granted, s.ledgerName = record.Granted, record.Ledger
	if s.book, _ = f.books.take(spreadsheet, predecessor); s.book == nil {
		s.book = f.Open(spreadsheet)
	}
	return s, nil
}

// hold keeps the spreadsheet's lease, and works until nothing is left to do or its time is up.
func (s *session) hold(ctx context.Context) error {
	leased, stop := ledger.KeepAlive(ctx, func(ctx context.Context) error {
		return s.updateRecord(ctx, func(record *ledger.Spreadsheet, now time.Time) error { return record.Lease.Renew(s.token, now) })
	})
	defer stop()
	err := s.work(leased)
	if problem.Is(err, problem.BadLedger) {
		s.tidyWithoutLedger(ctx)
	}
	if s.book != nil { // after a stall, the successor's sweep of pins may have come before our last ones
		parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledger.LeaseTTL/2)
		defer cancel()
		_ = s.book.Release(parting)
	}
	if errors.Is(err, ledger.ErrLeaseLost) {
		s.fn.Log.WarnContext(ctx, "lease lost", "spreadsheet", s.spreadsheet)
		return nil
	}
	return err
}

func (s *session) takeUp(job string) {
	if s.writers[job] == nil {
		s.writers[job] = &runWriter{fn: s.fn, session: s, ref: ledger.Ref{Spreadsheet: s.spreadsheet, Job: job}}
	}
}

func (s *session) work(ctx context.Context) error {
	for !s.timeUp() {
		s.takeCorrections(ctx)
		pause := longestPause
		for _, job := range slices.Sorted(maps.Keys(s.writers)) {
			w := s.writers[job]
			if !time.Now().Before(w.next) {
				if done, err := w.takeTurn(ctx); err != nil {
					return err
				} else if done {
					delete(s.writers, job)
					continue
				}
			}
			pause = min(pause, time.Until(w.next))
		}
		if len(s.writers) == 0 {
			if left, err := s.leave(ctx); left || err != nil {
				return err
			}
		}
		s.takeUpWoken(ctx)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return s.handOver(ctx)
}

// takeUpWoken adds the jobs that were woken during the session. If the ledger fails, they wait for the next turn.
func (s *session) takeUpWoken(ctx context.Context) {
	if s.fn.Lead != nil {
		return
	}
	record, _, err := s.fn.Ledger.Spreadsheet(ctx, s.spreadsheet)
	if err != nil || len(record.Woken) == 0 {
		return
	}
	for _, job := range record.Woken {
		s.takeUp(job)
	}
	_ = s.updateRecord(ctx, func(latest *ledger.Spreadsheet, _ time.Time) error { return latest.TakeUp(s.token, record.Woken) })
}

// leave frees the lease, unless a job was woken at the last moment. A command takes up no
// other job, so it passes over the wakes that the first release may have left.
func (s *session) leave(ctx context.Context) (left bool, err error) {
	err = s.updateRecord(ctx, func(record *ledger.Spreadsheet, _ time.Time) error {
		if left = s.fn.Lead != nil || len(record.Woken) == 0 || record.Lease.Token != s.token; left {
			record.Release(s.token)
		}
		return nil
	})
	if left && err == nil {
		s.parkBook()
	}
	return left, err
}

// handOver ends the session before its function times out, and wakes a successor.
func (s *session) handOver(ctx context.Context) error {
	var failures []error
	for _, w := range s.writers {
		failures = append(failures, w.handOver(ctx))
	}
	failures = append(failures, s.updateRecord(ctx, func(record *ledger.Spreadsheet, _ time.Time) error {
		record.Release(s.token)
		return nil
	}))
	if errors.Join(failures...) == nil {
		s.parkBook()
	}
	for _, w := range s.writers {
		failures = append(failures, s.fn.Queue.Wake(ctx, w.ref))
	}
	return errors.Join(failures...)
}

func (s *session) updateRecord(ctx context.Context, change func(*ledger.Spreadsheet, time.Time) error) error {
	_, err := s.fn.Ledger.UpdateSpreadsheet(ctx, s.spreadsheet, change)
	return err
}
