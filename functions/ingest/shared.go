package ingest

import (
	"context"
	"fmt"
	"sync"

	"github.com/rowcall/rowcall/internal/grid"
)

// A sharedReader lets triggers that arrive together, as a form's or a bot's do, share their
// readings of a spreadsheet, which the quota has few of. Its results must not be changed.
type sharedReader struct {
	grid.Reader
	spreadsheet string
	readings    *readings
}

func (f *Function) shared(spreadsheet string) sharedReader {
	return sharedReader{Reader: f.Open(spreadsheet), spreadsheet: spreadsheet, readings: &f.readings}
}

func (r sharedReader) Tabs(ctx context.Context) ([]grid.Tab, error) {
	return share(ctx, r.readings, r.spreadsheet, func() ([]grid.Tab, error) { return r.Reader.Tabs(ctx) })
}

func (r sharedReader) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	key := fmt.Sprintf("%s %d %d", r.spreadsheet, tab, areas)
	return share(ctx, r.readings, key, func() (*grid.Grid, error) { return r.Reader.Read(ctx, tab, areas...) })
}

// ReadTabs reads nothing from a book that would take a request for each tab.
func (r sharedReader) ReadTabs(ctx context.Context, areas map[int64][]grid.Area) (map[int64]grid.Excerpt, error) {
	book, ok := r.Reader.(grid.TabsReader)
	if !ok || len(areas) == 0 {
		return nil, nil
	}
	key := fmt.Sprintf("%s %d", r.spreadsheet, areas)
	return share(ctx, r.readings, key, func() (map[int64]grid.Excerpt, error) { return book.ReadTabs(ctx, areas) })
}

// readings holds the latest reading of each kind that has not finished.
type readings struct {
	mu     sync.Mutex
	latest map[string]*reading
}

type reading struct {
	started bool
	done    chan struct{}
	// Unless its caller saw it through, a reading's outcome says nothing of the sheet.
	finished bool
	result   any
	err      error
}

// share returns the result of a read that starts after the call, so that it shows the row
// which caused the trigger. Callers who come while one is under way all wait for the next.
// The first of them makes it, and if that one hangs up, another takes over.
func share[T any](ctx context.Context, all *readings, key string, read func() (T, error)) (result T, err error) {
	next, previous, first := all.join(key)
	for !first {
		if err := next.await(ctx); err != nil {
			return result, err
		}
		if next.finished {
			return next.result.(T), next.err
		}
		next, previous, first = all.join(key)
	}
	defer all.end(key, next)
	if previous != nil {
		if err := previous.await(ctx); err != nil {
			return result, err
		}
	}
	all.mu.Lock()
	next.started = true
	all.mu.Unlock()
	result, err = read()
	next.result, next.err, next.finished = result, err, err == nil || ctx.Err() == nil
	return result, err
}

// join returns the next reading to start. Its first caller must make it, after the previous one if there is one.
func (all *readings) join(key string) (next, previous *reading, first bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if previous = all.latest[key]; previous != nil && !previous.started {
		return previous, nil, false
	}
	if all.latest == nil {
		all.latest = map[string]*reading{}
	}
	next = &reading{done: make(chan struct{})}
	all.latest[key] = next
	return next, previous, true
}

func (all *readings) end(key string, r *reading) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.latest[key] == r {
		delete(all.latest, key)
	}
	close(r.done)
}

func (r *reading) await(ctx context.Context) error {
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
