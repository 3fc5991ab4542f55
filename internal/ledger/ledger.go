// Package ledger records leases, paid answers and runs. Its rules are pure methods on three
// kinds of record, [Call], [Run] and [Spreadsheet]; a [Ledger] applies them in a [Store].
// It also keeps the lists of choices that runs and row jobs name by id.
//
// The sheet, not the ledger, says what is done: losing the ledger costs money, never correctness.
package ledger

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rowcall/rowcall/internal/table"
)

// DefaultRetention is how long a record is kept after its last change.
const DefaultRetention = 30 * 24 * time.Hour

// A Ref names a job in a spreadsheet, and so its latest run.
type Ref struct {
	Spreadsheet string `json:"spreadsheet"`
	Job         string `json:"job"`
}

// A Ledger reads and updates typed records. An update's change function may run more than once,
// and an update that returns an error may have been committed all the same.
type Ledger struct {
	store     Store
	retention time.Duration
	under     string // the prefix of every call's id, if the [Filing] has one
	also      []*place
	cache     runCache
	lists     listCache
	loading   *semaphore.Weighted // held while a list is read from the store

	// This process's updates of one record take turns: overlapping transactions on a Firestore document
	// abort each other, and its client gives up after five attempts. Records share a few queues, so that nothing is kept for each.
	turns [64]*semaphore.Weighted
}

// New returns a ledger whose records expire after retention without a change.
func New(store Store, retention time.Duration) *Ledger {
	l := &Ledger{store: store, retention: retention, loading: semaphore.NewWeighted(1)}
	for i := range l.turns {
		l.turns[i] = semaphore.NewWeighted(1)
	}
	return l
}

// Calls returns the call for each key, the zero Call where there is none, and the store's time.
func (l *Ledger) Calls(ctx context.Context, spreadsheet string, keys []table.AnswerKey) ([]Call, time.Time, error) {
	ids, prefix := make([]string, len(keys)), l.callsPrefix(spreadsheet)
	for i, key := range keys {
		ids[i] = prefix + key.String()
	}
	calls, now, err := get[Call](ctx, l, Calls, ids...)
	if err == nil {
		err = l.gather(ctx, prefix, keys, calls, now)
	}
	return calls, now, err
}

// UpdateCall changes one call in a transaction. change sees a result that was paid for and filed elsewhere.
func (l *Ledger) UpdateCall(ctx context.Context, spreadsheet string, key table.AnswerKey, change func(*Call, time.Time) error) error {
	found, err := l.paidElsewhere(ctx, l.callsPrefix(spreadsheet), []table.AnswerKey{key})
	if err != nil {
		return err
	}
	return l.UpdateLeasedCall(ctx, spreadsheet, key, func(call *Call, now time.Time) error {
		if found[key] != nil && !paid(call.Result) {
			call.keep(found[key], now)
		}
		return change(call, now)
	})
}

// UpdateLeasedCall is UpdateCall for the holder of the call's lease, who has looked elsewhere already.
func (l *Ledger) UpdateLeasedCall(ctx context.Context, spreadsheet string, key table.AnswerKey, change func(*Call, time.Time) error) error {
	_, err := update(ctx, l, Calls, l.callsPrefix(spreadsheet)+key.String(), change)
	return err
}

// Run returns a job's latest run, which has no ID if there is none, and the store's time.
// Its lists and maps must not be changed.
func (l *Ledger) Run(ctx context.Context, ref Ref) (*Run, time.Time, error) {
	id := runID(ref)
	data, now, err := l.store.Get(ctx, Runs, []string{id})
	if err != nil {
		return nil, now, fmt.Errorf("read %s: %w", Runs, err)
	}
	if run := l.cache.find(id, data[0]); run != nil {
		return run, now, nil
	}
	runs, err := decodeAll[Run](l, data)
	if err != nil {
		return nil, now, err
	}
	if err := l.giveLists(ctx, &runs[0]); err != nil {
		return nil, now, err
	}
	l.cache.keep(id, data[0], &runs[0])
	return &runs[0], now, nil
}

// UpdateRun changes a job's run in a transaction, and returns it as changed.
func (l *Ledger) UpdateRun(ctx context.Context, ref Ref, change func(*Run, time.Time) error) (*Run, error) {
	id := runID(ref)
	run, err := update(ctx, l, Runs, id, change)
	if err == nil {
		if !run.Active() { // it may never be read again
			l.cache.drop(id)
		}
		err = l.giveLists(ctx, run)
	}
	if err != nil {
		return nil, err
	}
	return run, nil
}

// OpenRuns returns the runs that are under way or paused, without their jobs' lists.
func (l *Ledger) OpenRuns(ctx context.Context) ([]Run, error) {
	data, err := l.store.OpenRuns(ctx)
	if err != nil {
		return nil, fmt.Errorf("list open runs: %w", err)
	}
	return decodeAll[Run](l, data)
}

// Spreadsheet returns a spreadsheet's record and the store's time.
func (l *Ledger) Spreadsheet(ctx context.Context, spreadsheet string) (*Spreadsheet, time.Time, error) {
	records, now, err := get[Spreadsheet](ctx, l, Spreadsheets, idPrefix(spreadsheet)+"sheet")
	if err != nil {
		return nil, now, err
	}
	return &records[0], now, nil
}

// UpdateSpreadsheet changes a spreadsheet's record in a transaction, and returns it as changed.
func (l *Ledger) UpdateSpreadsheet(ctx context.Context, spreadsheet string, change func(*Spreadsheet, time.Time) error) (*Spreadsheet, error) {
	return update(ctx, l, Spreadsheets, idPrefix(spreadsheet)+"sheet", change)
}

// Forget deletes everything that the ledger holds for a spreadsheet, and counts the records.
func (l *Ledger) Forget(ctx context.Context, spreadsheet string) (int, error) {
	total := 0
	for _, kind := range Kinds {
		n, err := l.store.Delete(ctx, kind, idPrefix(spreadsheet))
		if total += n; err != nil {
			return total, fmt.Errorf("delete %s: %w", kind, err)
		}
	}
	return total, nil
}

// Ids are hashed so that they spread evenly, and start alike so that a spreadsheet's can be deleted together.
func idPrefix(spreadsheet string) string { return hash(spreadsheet) + "." }

func runID(ref Ref) string { return idPrefix(ref.Spreadsheet) + hash(ref.Job) }

func hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return base64.RawURLEncoding.EncodeToString(sum[:15])
}

func get[T any](ctx context.Context, l *Ledger, kind Kind, ids ...string) ([]T, time.Time, error) {
	data, now, err := l.store.Get(ctx, kind, ids)
	if err != nil {
		return nil, now, fmt.Errorf("read %s: %w", kind, err)
	}
	records, err := decodeAll[T](l, data)
	return records, now, err
}

func update[T any](ctx context.Context, l *Ledger, kind Kind, id string, change func(*T, time.Time) error) (*T, error) {
	if kind != Calls { // of which thousands are updated at once, each by one holder
		turn := l.turns[crc32.ChecksumIEEE([]byte(id))%uint32(len(l.turns))]
		if err := turn.Acquire(ctx, 1); err != nil {
			return nil, fmt.Errorf("update %s: %w", kind, err)
		}
		defer turn.Release(1)
	}
	var record *T
	err := l.store.Update(ctx, kind, id, func(old []byte, now time.Time) (*Record, error) {
		record = new(T)
		if old == nil {
			old = encode(record)
		} else if err := l.decode(old, record); err != nil {
			return nil, err
		}
		if err := change(record, now); err != nil {
			return nil, err
		}
		data := encode(record)
		if bytes.Equal(data, old) {
			return nil, nil
		}
		if run, ok := any(record).(*Run); ok && run.Open() {
			return &Record{Data: data, Open: true}, nil
		}
		return &Record{Data: data, Expires: now.Add(l.retention)}, nil
	})
	if err != nil {
		return nil, fmt.Errorf("update %s: %w", kind, err)
	}
	return record, nil
}
