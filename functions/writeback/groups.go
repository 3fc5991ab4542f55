package writeback

import (
	"context"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

// A grouped job's view is of its target. The run's own tab is the source, which is only read.

// readGroups forms the groups from the source, and reads their target.
func (w *runWriter) readGroups(ctx context.Context, run *ledger.Run) (*view, error) {
	source, steady, err := w.scan(ctx, run)
	if err != nil {
		return nil, err
	} else if !steady { // a row that was missed would be missing from its group
		return nil, errUnsteady
	}
	members, err := table.Locate(run.Spec.Job, source)
	if err != nil {
		return nil, err
	}
	if err := w.learnOfOpenRuns(ctx, run, &view{Layout: members, grid: source}); err != nil {
		return nil, err
	}
	groups, err := table.FormGroups(run.Spec.Job, source, members)
	if err != nil {
		return nil, err
	}
	if _, known := grid.Titled(w.cache.tabs, run.Spec.Job.Into); !known {
		if w.cache.tabs, err = w.session.book.Tabs(ctx); err != nil {
			return nil, err
		}
	}
	return w.readTarget(ctx, groups, w.cache.tabs...)
}

func (w *runWriter) readTarget(ctx context.Context, groups *table.Groups, tabs ...grid.Tab) (*view, error) {
	g, layout, steady, err := groups.Read(ctx, w.session.book, tabs)
	return &view{Layout: layout, grid: g, steady: steady}, err
}

// scanWritten reads the tab that the run writes in, which may not be there yet.
func (w *runWriter) scanWritten(ctx context.Context, run *ledger.Run) (g *grid.Grid, err error) {
	if !run.Spec.Job.Grouped() {
		g, _, err = w.scan(ctx, run)
		return g, err
	}
	tabs, err := w.session.book.Tabs(ctx)
	tab, found := grid.Titled(tabs, run.Spec.Job.Into)
	if err != nil || !found {
		return &grid.Grid{}, err
	}
	g, _, err = grid.Scan(ctx, w.session.book, tab)
	return g, err
}

// addGroups is addColumns for a target, which may lack its tab and rows too. It leaves no planned row in the view.
func (w *runWriter) addGroups(ctx context.Context, run *ledger.Run) (added bool, err error) {
	v := w.cache.view
	var rows [][]grid.Change
	if v.HasPlanned() {
		v.unadded, rows = v.TakePlanned(v.grid)
	}
	if !w.cache.mayAdd(run) || len(rows)+len(v.Missing) == 0 {
		return false, nil
	}
	w.cache.view = nil
	if err := w.markJob(ctx, run); err != nil {
		return false, err
	}
	tab, err := w.session.book.AddTab(ctx, v.Groups().NewTab())
	if err != nil {
		return false, err
	}
	w.cache.progress.Touched, w.cache.tabs = true, []grid.Tab{tab}
	for range maxRereads {
		if v, err := w.completeTarget(ctx, run, v.Groups(), tab); err != nil {
			return false, err
		} else if v != nil {
			v.index(run.Scope())
			w.cache.view = v
			return true, nil
		}
	}
	return false, errUnsteady
}

// completeTarget reads the target and adds what it lacks. It returns no view if that takes another reading.
func (w *runWriter) completeTarget(ctx context.Context, run *ledger.Run, groups *table.Groups, tab grid.Tab) (*view, error) {
	turn, err := w.session.book.Fence(ctx, tab.ID)
	if err != nil {
		return nil, err
	}
	v, err := w.readTarget(ctx, groups, tab)
	if err != nil {
		return nil, err
	} else if !v.steady || v.grid.ID != tab.ID {
		return nil, errUnsteady
	}
	var rows [][]grid.Change
	if v.unadded, rows = v.TakePlanned(v.grid); len(v.Missing) > 0 {
		_, err = w.insertColumns(ctx, run, v)
		return nil, err
	}
	v.unadded = v.unadded[len(rows):]
	if moved, err := w.addRows(ctx, run, grid.NewRows{Known: v.grid, Header: v.Header, Turn: turn, Rows: rows}, func(grid.Added) {}); err != nil || moved {
		return nil, err
	}
	return v, nil
}

// addRows adds groups or items to a target, in as many appends as it takes, and shows landed each of them.
// After an error, or if the target has moved, some of the rows may be there.
func (w *runWriter) addRows(ctx context.Context, run *ledger.Run, rows grid.NewRows, landed func(grid.Added)) (moved bool, _ error) {
	writing, cancel := w.session.whileWritesFit(ctx)
	defer cancel()
	for len(rows.Rows) > 0 {
		if err := w.markJob(ctx, run); err != nil {
			return false, err
		}
		added, err := w.session.book.AddRows(writing, rows)
		if err != nil || added.Moved {
			return added.Moved, err
		}
		landed(added)
		if rows.Rows, rows.Turn = rows.Rows[added.Taken:], added.Turn; len(rows.Rows) > 0 && w.session.timeUp() {
			return false, errTimeUp
		}
	}
	return false, nil
}
