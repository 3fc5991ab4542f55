package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/rowcall/rowcall/internal/ledger"
)

const (
	getOne = `SELECT 0, data FROM records WHERE kind = ? AND id = ?`

	// CROSS JOIN makes SQLite look each id up, where it might choose to scan the records.
	getMany = `SELECT ids.key, data FROM json_each(?) AS ids
		CROSS JOIN records ON records.kind = ? AND records.id = ids.value`

	// The tilde sorts after every character of an id.
	withPrefix = `kind = ? AND id >= ? AND id < ? || '~'`

	put = `INSERT INTO records (kind, id, open, expires, data) VALUES (?, ?, ?, ?, coalesce(?, x''))
		ON CONFLICT DO UPDATE SET open = excluded.open, expires = excluded.expires, data = excluded.data`
)

// maxGroup bounds the updates in one commit, and so how long the first of them waits.
const maxGroup = 256

var errAbandoned = errors.New("update the ledger: the transaction was abandoned")

// A Store is a [ledger.Store] in a SQLite file.
type Store struct {
	path    string
	db      *sql.DB
	waiting chan *update  // updates that offer to join the transaction in progress
	turn    chan struct{} // full while someone uses the fields below

	conn                 *sql.Conn
	getOne, getMany, put *sql.Stmt
	lastWrite, lastRest  time.Time
	crowded              bool // the last commit was of several updates
}

type update struct {
	kind    ledger.Kind
	id      string
	change  func([]byte, time.Time) (*ledger.Record, error)
	refusal error // from change; it concerns no other update of the group
	done    chan error
}

// Update implements [ledger.Store]. Updates that wait at the same time share one commit,
// so change may run on another caller's goroutine.
func (s *Store) Update(ctx context.Context, kind ledger.Kind, id string, change func([]byte, time.Time) (*ledger.Record, error)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	u := &update{kind: kind, id: id, change: change, done: make(chan error, 1)}
	select {
	case s.waiting <- u:
	case s.turn <- struct{}{}:
		s.commitGroup(ctx, u)
	case <-ctx.Done():
		return ctx.Err()
	}
	return <-u.done
}

// commitGroup commits first with any updates that are waiting, answers them all and ends the turn.
func (s *Store) commitGroup(ctx context.Context, first *update) {
	group := []*update{first}
	err := errAbandoned // what the others hear if a change panics
	defer func() {
		s.crowded = len(group) > 1 && len(group) < maxGroup
		s.endTurn()
		for _, u := range group {
			u.done <- cmp.Or(err, u.refusal)
		}
	}()
	err = s.transact(ctx, func() error {
		for {
			if err := s.apply(group[len(group)-1]); err != nil || len(group) == maxGroup {
				return err
			}
			select {
			case next := <-s.waiting:
				group = append(group, next)
			default:
				return nil
			}
		}
	})
	err = s.explain("update the ledger", err)
}

func (s *Store) apply(u *update) error {
	var data []byte
	switch err := s.getOne.QueryRow(string(u.kind), u.id).Scan(new(int), &data); {
	case err == nil:
		data = present(data)
	case !errors.Is(err, sql.ErrNoRows):
		return err
	}
	var record *ledger.Record
	if record, u.refusal = u.change(data, now()); u.refusal != nil || record == nil {
		return nil
	}
	expires := sql.NullInt64{Int64: record.Expires.Unix(), Valid: !record.Expires.IsZero()}
	_, err := s.put.Exec(string(u.kind), u.id, record.Open, expires, record.Data)
	return err
}

// Get implements [ledger.Store].
func (s *Store) Get(ctx context.Context, kind ledger.Kind, ids []string) ([][]byte, time.Time, error) {
	data := make([][]byte, len(ids))
	var at time.Time
	err := s.read(ctx, func() (*sql.Rows, error) {
		if at = now(); len(ids) == 1 {
			return s.getOne.Query(string(kind), ids[0])
		}
		list, _ := json.Marshal(append([]string{}, ids...)) // cannot fail for strings
		return s.getMany.Query(string(list), string(kind))
	}, func(index int, found []byte) { data[index] = found })
	return data, at, s.explain("read the ledger", err)
}

// OpenRuns implements [ledger.Store].
func (s *Store) OpenRuns(ctx context.Context) ([][]byte, error) {
	var runs [][]byte
	err := s.read(ctx, func() (*sql.Rows, error) {
		runs = nil
		return s.conn.QueryContext(ctx, "SELECT rowid, data FROM records INDEXED BY records_open WHERE kind = ? AND open", string(ledger.Runs))
	}, func(_ int, run []byte) { runs = append(runs, run) })
	return runs, s.explain("list open runs", err)
}

// List implements [ledger.Lister].
func (s *Store) List(ctx context.Context, kind ledger.Kind, prefix string, limit int) ([]string, error) {
	var ids []string
	err := s.read(ctx, func() (*sql.Rows, error) {
		ids = nil
		return s.conn.QueryContext(ctx, "SELECT rowid, id FROM records WHERE "+withPrefix+" LIMIT ?", string(kind), prefix, prefix, limit)
	}, func(_ int, id []byte) { ids = append(ids, string(id)) })
	return ids, s.explain("list the ledger", err)
}

// read runs a query whose rows are a number and a record's data.
func (s *Store) read(ctx context.Context, query func() (*sql.Rows, error), found func(int, []byte)) error {
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	defer s.endTurn()
	return whenFree(ctx, func() error {
		rows, err := query()
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var number int
			var data []byte
			if err := rows.Scan(&number, &data); err != nil {
				return err
			}
			found(number, present(data))
		}
		return rows.Err()
	})
}

// Delete implements [ledger.Store]. No trace of the data stays in the file or in its log.
func (s *Store) Delete(ctx context.Context, kind ledger.Kind, prefix string) (int, error) {
	if err := s.takeTurn(ctx); err != nil {
		return 0, err
	}
	defer s.endTurn()
	count, err := s.erase(ctx, "DELETE FROM records WHERE "+withPrefix, string(kind), prefix, prefix)
	return count, s.explain("delete from the ledger", err)
}

// erase runs a deletion, then empties the write-ahead log, which still holds the old pages.
func (s *Store) erase(ctx context.Context, query string, args ...any) (int, error) {
	var count int64
	err := s.transact(ctx, func() error {
		result, err := s.conn.ExecContext(ctx, query, args...)
		if err == nil {
			count, err = result.RowsAffected()
		}
		return err
	})
	if err != nil || count == 0 {
		return 0, err
	}
	return int(count), whenFree(ctx, func() error {
		var blocked bool
		var pages, moved int
		err := s.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &pages, &moved)
		if blocked {
			return errHeld
		}
		return err
	})
}

// now is wall time alone, the only clock that processes share.
func now() time.Time { return time.Now().Round(0) }

// present tells an empty record from a missing one; the driver gives nil for both.
func present(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
