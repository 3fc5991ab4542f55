package writeback

import (
	"context"
	"sync"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
)

// parkedFor outlasts the time between two sweeps.
const parkedFor = 90 * time.Second

// parked keeps what a session knew for the next one, if that is in the same process.
// A long run then need not read the tab, or pin its rows, again after each handover or rest.
type parked[T any] struct{ entries sync.Map }

type parkedEntry[T any] struct {
	value  T
	writer time.Time // when the session that left it was granted its lease
}

func (p *parked[T]) leave(key any, value T, writer time.Time) {
	entry := &parkedEntry[T]{value, writer}
	p.entries.Store(key, entry)
	time.AfterFunc(parkedFor, func() { p.entries.CompareAndDelete(key, entry) })
}

// take returns what was left under a key, unless another session has come between.
func (p *parked[T]) take(key any, predecessor time.Time) (value T, found bool) {
	if stored, ok := p.entries.LoadAndDelete(key); ok {
		entry := stored.(*parkedEntry[T])
		if found = entry.writer.Equal(predecessor); found {
			value = entry.value
		}
		*entry = parkedEntry[T]{} // its timer would keep a whole tab in memory
	}
	return value, found
}

// A parkedRun is a writer's cache, and the book that may have left pins for it.
type parkedRun struct {
	cache runCache
	book  grid.Book
}

// handOver leaves the run to the next session.
func (w *runWriter) handOver(ctx context.Context) error {
	if w.cache.runID == "" {
		return nil
	}
	if _, err := w.update(ctx, func(run *ledger.Run, _ time.Time) { run.HandOver() }); err != nil {
		return err // the writer may go on, so no other must get its cache
	}
	w.fn.caches.leave(w.ref, parkedRun{w.cache, w.session.book}, w.session.granted)
	w.session.handedOver = true
	return nil
}

// parkBook leaves the book, pins and all, to a deployment's next session. The lease must have been freed.
func (s *session) parkBook() {
	if s.handedOver && s.request != nil {
		s.fn.books.leave(s.spreadsheet, s.book, s.granted)
		s.book = nil
	}
}
