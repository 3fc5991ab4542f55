package writeback

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// tallRows is the height beyond which reading a tab could outlast what a function has left after its session.
const tallRows = 200_000

const maxRereads = 8

var (
	errUnsteady        = words.New("run.unsteady", "its rows or columns keep moving")
	errColumnsVanished = words.New("run.columns_vanished", "the columns that were just added are not there")
	errColumnsAppeared = words.New("run.columns_appeared", "someone else has just added the job's columns")
)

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

// addColumns adds the job's missing columns if there is something to put in them, and then replaces the view.
func (w *runWriter) addColumns(ctx context.Context, run *ledger.Run) (added bool, err error) {
	if run.Spec.Job.Grouped() {
		return w.addGroups(ctx, run)
	}
	v := w.cache.view
	if len(v.Missing) == 0 || !w.cache.mayAdd(run) {
		return false, nil
	}
	w.cache.view = nil
	if err := w.markJob(ctx, run); err != nil {
		return false, err
	}
	// Another machine may have run the job between the reading and the mark.
	if _, top, err := table.Read(ctx, w.session.book, run.Spec.Tab, run.Spec.Job, table.Top(run.Spec.Job)); err != nil {
		return false, err
	} else if len(top.Missing) < len(v.Missing) {
		return false, errColumnsAppeared
	}
	v.wanted, v.byKey = nil, keyIndex{} // the new view has its own, and a large tab has no room for both
	columns, err := w.insertColumns(ctx, run, v)
	if err != nil {
		return false, err
	}
	if w.session.book.InMemory() && run.Selection.All && v.grid.Height > grid.SmallRows {
		v, err = w.read(ctx, run) // it costs no quota, and the old rows would keep the file's old text in memory
	} else {
		v, err = v.widen(run, columns)
	}
	if err != nil {
		return false, err
	}
	if err := w.learnOfOpenRuns(ctx, run, v); err != nil {
		return false, err
	}
	if len(v.Missing) > 0 {
		return false, errColumnsVanished
	}
	v.index(run.Scope())
	w.cache.view = v
	return true, nil
}

// mayAdd reports whether there is something to put in the columns or rows that the view lacks.
func (c *runCache) mayAdd(run *ledger.Run) bool {
	return c.view.needsColumns && (run.State == ledger.Running || len(c.unwritten) > 0)
}

func (w *runWriter) insertColumns(ctx context.Context, run *ledger.Run, v *view) (grid.NewColumns, error) {
	columns, err := v.StyledColumns(ctx, w.session.book, v.grid)
	if err != nil {
		return columns, err
	}
	columns.Once = run.Addition
	_, err = w.insertOnce(ctx, run, columns)
	return columns, err
}

// insertOnce adds columns, and returns the run as it is once its next addition has a new name.
func (w *runWriter) insertOnce(ctx context.Context, run *ledger.Run, columns grid.NewColumns) (*ledger.Run, error) {
	if err := w.session.book.AddColumns(ctx, columns); err != nil {
		return nil, err
	}
	w.cache.progress.Touched = true
	next := rand.Text()
	return w.update(ctx, func(run *ledger.Run, _ time.Time) { run.ColumnsAdded(next) })
}

// widen returns the view with its new columns. They are empty and right of every used cell, so the
// tab need not be read again. If they did not land as meant, the next write finds another header.
func (v *view) widen(run *ledger.Run, columns grid.NewColumns) (*view, error) {
	var added []grid.Change
	for i, name := range columns.Names {
		added = append(added, grid.Change{Column: columns.At + i, Cell: grid.TextCell(name)})
	}
	v.grid.Put(v.grid.Row(v.Header).With(added))
	v.grid.Width += len(added)
	layout, err := table.Locate(run.Spec.Job, v.grid)
	return &view{Layout: layout, grid: v.grid, unread: v.unread}, err // not steady, so no run closes on it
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
