package app

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

const (
	// readPatience is how long the request that starts a new reading waits, before it makes do with the old.
	readPatience = time.Second
	// spreadsheetLife is how long a small tab is taken to be unchanged. Reads come out of the quota that runs need.
	spreadsheetLife = 30 * time.Second
	// restFactor keeps reading to a fraction of the time, however large the tab.
	restFactor = 3
)

// A view serves a work's table from memory. A run's writes reach it without a read.
type view struct {
	mu       sync.Mutex
	snapshot *snapshot
	subject  string // the job and the tab that the snapshot is of
	stamp    string // of the files, when it was read
	version  int
	readAt   time.Time
	restEnds time.Time
	expired  bool
	reading  *reading
}

// A reading is a snapshot in the making.
type reading struct {
	done   chan struct{}
	err    error
	missed []write // those that came meanwhile
}

type write struct {
	tab  int64
	rows []grid.Row
}

func (v *view) drop() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.snapshot = nil
}

// expire has the next request read the tab again.
func (v *view) expire() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.expired, v.restEnds = true, time.Time{}
}

func (v *view) take(w write, moved bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.reading != nil {
		v.reading.missed = append(v.reading.missed, w)
	}
	if v.version++; v.snapshot != nil && !v.snapshot.put(w.tab, w.rows) && v.reading == nil || moved {
		v.expired = true
	}
}

// look shows a current snapshot of a tab, or with no title of the job's own, and holds it still meanwhile.
func (w *work) look(ctx context.Context, title string, reload bool, show func(*snapshot) error) error {
	file, err := w.file.read()
	if err != nil {
		return err
	}
	v, subject := &w.view, fmt.Sprint(file.live, file.digest(), title)
	stamp, running := stampOf(file), w.runs.active()
	v.mu.Lock()
	defer v.mu.Unlock()
	if reload {
		v.expired = true
	}
	for v.snapshot == nil || v.subject != subject || reload && v.expired {
		if v.reading == nil {
			w.beginReading(file, title, subject)
			reload = false
		}
		if err := v.await(ctx, nil); err != nil {
			return err
		}
	}
	aged := stamp == "" && v.snapshot.grid.Height <= grid.SmallRows && time.Since(v.readAt) > spreadsheetLife
	if s := v.snapshot; (v.expired || !running && (aged || stamp != v.stamp)) && v.reading == nil && !time.Now().Before(v.restEnds) {
		w.beginReading(file, title, subject)
		if err := v.await(ctx, time.After(readPatience)); err != nil {
			return err
		}
		if v.snapshot == nil || v.subject != subject {
			return show(s)
		}
	}
	return show(v.snapshot)
}

// await lets go of the view until its reading is over, or patience is.
func (v *view) await(ctx context.Context, patience <-chan time.Time) error {
	r := v.reading
	v.mu.Unlock()
	defer v.mu.Lock()
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	case <-patience:
		return nil
	}
}

func (w *work) beginReading(file version, title, subject string) {
	v, r, began := &w.view, &reading{done: make(chan struct{})}, time.Now()
	v.reading, v.expired = r, false
	w.working.Go(func() {
		stamp := stampOf(file)
		s, err := w.readSnapshot(w.life, file, title)
		v.mu.Lock()
		defer v.mu.Unlock()
		defer close(r.done)
		if v.reading, r.err = nil, err; !v.expired {
			v.restEnds = time.Now().Add(restFactor * time.Since(began))
		}
		if err != nil {
			v.expired = true
			return
		}
		for _, missed := range r.missed {
			v.expired = !s.put(missed.tab, missed.rows) || v.expired
		}
		v.snapshot, v.subject, v.stamp, v.readAt, v.version = s, subject, stamp, time.Now(), v.version+1
	})
}

// stampOf changes when the job's file, or one that it adds rows to, is saved. A spreadsheet has none.
func stampOf(v version) (stamp string) {
	sheet, _ := job.ParseSource(v.sketch().Sheet)
	if sheet.Path == "" {
		return ""
	}
	for _, path := range []string{sheet.Path, job.Beside(v.path, v.fields["into"])} {
		if stamp += "|"; path != "" {
			if info, err := os.Stat(path); err == nil {
				stamp += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return stamp
}

// watch returns books whose writes the view sees.
func (v *view) watch(open func(string) grid.Book) func(string) grid.Book {
	return func(id string) grid.Book {
		book := watchedBook{open(id), v}
		if marker, shared := book.Book.(grid.Marker); shared {
			return struct {
				watchedBook
				grid.Marker
			}{book, marker}
		}
		return book
	}
}

type watchedBook struct {
	grid.Book
	view *view
}

func (b watchedBook) Apply(ctx context.Context, batch grid.Batch) (grid.Applied, error) {
	applied, err := b.Book.Apply(ctx, batch)
	rows := slices.Clone(applied.Written)
	for i := range rows {
		rows[i] = rows[i].Packed() // which no one can change
	}
	b.view.take(write{batch.Known.ID, rows}, applied.Moved)
	return applied, err
}

func (b watchedBook) AddColumns(ctx context.Context, columns grid.NewColumns) error {
	defer b.view.expire()
	return b.Book.AddColumns(ctx, columns)
}

func (b watchedBook) AddRows(ctx context.Context, rows grid.NewRows) (grid.Added, error) {
	defer b.view.take(write{tab: -1}, true)
	return b.Book.AddRows(ctx, rows)
}
