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

var (
	errColumnsVanished = words.New("run.columns_vanished", "the columns that were just added are not there")
	errHeaderChanged   = words.New("run.header_changed", "someone else has just changed its header")
)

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
	if now, err := w.session.book.Read(ctx, run.Spec.Tab, grid.Rows(v.Header, v.Header+1)); err != nil {
		return false, err
	} else if !now.Row(v.Header).Same(v.grid.Row(v.Header)) {
		return false, errHeaderChanged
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
