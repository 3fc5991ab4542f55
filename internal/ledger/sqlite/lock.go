package sqlite

import (
	"context"
	"errors"
	"time"

	"github.com/googleapis/gax-go/v2"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/rowcall/rowcall/internal/words"
)

// SQLite keeps no queue for its write lock, so a process that commits back to back would starve
// any other. Each one therefore steps aside now and then, for longer than a waiter takes to poll.
const (
	pollEvery = time.Millisecond
	restFor   = 2 * pollEvery
	restEvery = 40 * time.Millisecond
	waitLimit = 30 * time.Second
)

// gatherFor is the time between commits while updates come in crowds. A commit costs as much as several updates.
const gatherFor = 5 * time.Millisecond

var errHeld = new(words.New("ledger.held", "another process holds the ledger and does not let go; resume or end it"))

// takeTurn waits for sole use of the connection.
func (s *Store) takeTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) endTurn() { <-s.turn }

// transact runs work under the file's write lock. ctx bounds only the wait for that lock.
func (s *Store) transact(ctx context.Context, work func() error) error {
	s.rest()
	if err := whenFree(ctx, func() error { return s.exec("BEGIN IMMEDIATE") }); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_ = s.exec("ROLLBACK") // fails only if SQLite has rolled back by itself
		}
		s.lastWrite = time.Now()
	}()
	if err := work(); err != nil {
		return err
	}
	err := s.exec("COMMIT")
	committed = err == nil
	return err
}

func (s *Store) rest() {
	idle := time.Since(s.lastWrite)
	switch {
	case s.crowded:
		time.Sleep(gatherFor - idle)
	case idle >= restFor || time.Since(s.lastRest) >= restEvery:
		time.Sleep(restFor - idle)
	default:
		return
	}
	s.lastRest = time.Now()
}

// exec cannot be cancelled, as an interrupt would roll back the other updates of a group.
func (s *Store) exec(query string) error {
	_, err := s.conn.ExecContext(context.Background(), query)
	return err
}

// whenFree repeats try while another process is in its way. SQLite's own busy timeout cannot be
// cancelled, backs off until it always loses, and does not cover the switch to a write-ahead log.
func whenFree(ctx context.Context, try func() error) error {
	for start := time.Now(); time.Since(start) < waitLimit; {
		if err := try(); !busy(err) {
			return err
		}
		if err := gax.Sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
	return errHeld
}

func busy(err error) bool {
	return resultCode(err) == sqlite3.SQLITE_BUSY || errors.Is(err, errHeld)
}
