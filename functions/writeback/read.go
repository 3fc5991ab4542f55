package writeback

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// tallRows is the height beyond which reading a tab could outlast what a function has left after its session.
const tallRows = 200_000

const maxRereads = 8

var errUnsteady = words.New("run.unsteady", "its rows or columns keep moving")

// loadTab reads the tab, and refuses it if answers cannot be written safely.
func (w *runWriter) loadTab(ctx context.Context, run *ledger.Run) error {
	w.cache.view = nil
	v, err := w.read(ctx, run)
	if err != nil {
		return err
	}
	if err := w.learnOfOpenRuns(ctx, run, v); err != nil {
		return err
	}
	if err := v.Check(v.grid, run.Scope()); err != nil {
		return err
	}
	v.index(run.Scope())
	for _, chunk := range v.wanted {
		for _, want := range chunk {
			w.cache.drift.Observe(v.Layout, v.grid.Row(want.row))
		}
	}
	w.cache.view = v
	return nil
}

// read reads the whole tab or, for a few picked rows of a large one, only those.
// Their answers do not wait for a count of the whole.
func (w *runWriter) read(ctx context.Context, run *ledger.Run) (*view, error) {
	if run.Spec.Job.Grouped() {
		return w.readGroups(ctx, run)
	}
	if !run.Selection.All && !run.Selection.Accept && !run.Spec.Job.HasItems() && run.TabSize.Rows > grid.SmallRows && (len(run.Picks) > 0 && run.State == ledger.Running || !run.CountAll) {
		if v, err := w.readPicks(ctx, run); v != nil || err != nil {
			return v, err
		}
	}
	tab, err := w.beginScan(run)
	if err != nil {
		return nil, err
	}
	g, steady, unread, err := table.Scan(ctx, w.session.book, tab, run.Spec.Job)
	if err != nil {
		return nil, err
	}
	layout, err := table.Locate(run.Spec.Job, g)
	return &view{Layout: layout, grid: g, steady: steady, unread: unread}, err
}

func (w *runWriter) scan(ctx context.Context, run *ledger.Run) (g *grid.Grid, steady bool, err error) {
	tab, err := w.beginScan(run)
	if err != nil {
		return nil, false, err
	}
	return grid.Scan(ctx, w.session.book, tab)
}

// beginScan returns the run's tab, unless the session has too little time left to read it.
func (w *runWriter) beginScan(run *ledger.Run) (tab grid.Tab, err error) {
	if run.TabSize.Rows > tallRows {
		err = w.session.needFullTime()
	}
	return grid.Tab{ID: run.Spec.Tab, Width: run.TabSize.Columns}, err
}

// readPicks returns no view if a narrow one will not do: a pick has moved or takes the whole tab to judge, or columns are to be added.
func (w *runWriter) readPicks(ctx context.Context, run *ledger.Run) (*view, error) {
	var rows []int
	for _, pick := range run.Picks {
		rows = append(rows, pick.Row)
	}
	g, layout, err := table.ReadRows(ctx, w.session.book, run.Spec.Tab, run.Spec.Job, rows)
	if err != nil || len(layout.Missing) > 0 {
		return nil, err
	}
	for id, pick := range run.Picks {
		if row := g.Row(pick.Row); layout.Judge(row, run.Scope()).ID != id || layout.Unsure(row) {
			return nil, nil
		}
	}
	return &view{Layout: layout, grid: g, steady: true, narrow: true}, nil
}

// retryRead notes that people's edits have invalidated a reading. It is an error only when they keep doing so.
func (w *runWriter) retryRead() error {
	if w.cache.rereads++; w.cache.rereads > maxRereads {
		return errUnsteady
	}
	w.next = time.Now()
	return nil
}
