package writeback

import (
	"context"
	"maps"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/table"
)

// An itemView is the writer's reading of one output's target. It lasts as long as the view of the parents.
type itemView struct {
	*table.ItemTab
	turn grid.Turn
}

// itemProgress counts a run's items.
type itemProgress struct {
	table.ItemCounts
	unsure map[int]table.ItemCounts // by output: what its target held before a write that may or may not have landed
}

// placeItems writes the items of the answers that some rows are about to get, and lets the editor write those rows.
// If people were in the way, it drops the view.
func (w *runWriter) placeItems(ctx context.Context, run *ledger.Run, e *editor, rows []int) error {
	v := e.view
	e.placed = map[table.Placement]bool{}
	type due struct {
		row     grid.Row
		verdict table.Verdict
		answer  *answer
	}
	var parents []due
	for _, index := range rows {
		row := v.grid.Row(index)
		verdict := v.Judge(row, e.scope)
		if a := e.answerFor(row, verdict); a != nil && a.Items != nil && !e.placed[v.Placement(row, verdict.Key)] {
			e.placed[v.Placement(row, verdict.Key)], parents = true, append(parents, due{row, verdict, a})
		}
	}
	for _, output := range itemOutputs(run) {
		if len(parents) == 0 || w.cache.view == nil {
			break
		}
		t, err := w.openItems(ctx, run, output)
		if t == nil {
			return err
		}
		changes := &table.ItemChanges{}
		for _, p := range parents {
			if v.TakesItems(p.verdict, output) {
				t.Reconcile(changes, p.row, p.verdict.Key, p.answer.Items[output])
			}
		}
		if err := w.changeItems(ctx, run, t, changes); err != nil {
			return err
		}
	}
	return nil
}

func itemOutputs(run *ledger.Run) []int {
	return slices.Sorted(maps.Keys(table.ItemTargets(run.Spec.Job)))
}

// openItems returns an output's target, made if it is missing, and ready for new rows.
// It returns none after an error, or if people were in the way, and then drops the view.
func (w *runWriter) openItems(ctx context.Context, run *ledger.Run, output int) (_ *itemView, err error) {
	v, book := w.cache.view, w.session.book
	if t := v.items[output]; t != nil {
		return t, nil
	}
	w.cache.view = nil
	if err := w.markJob(ctx, run); err != nil {
		return nil, err
	}
	tab, err := book.AddTab(ctx, table.ItemTargets(run.Spec.Job)[output].NewTab())
	if err != nil {
		return nil, err
	}
	t := &itemView{}
	for widened := false; ; widened = true {
		if t.turn, err = book.Fence(ctx, tab.ID); err != nil {
			return nil, err
		}
		if t.ItemTab, err = w.readItems(ctx, v, output, tab); t.ItemTab == nil {
			return nil, err
		}
		if len(t.Columns.Missing) == 0 {
			break
		} else if widened {
			return nil, errColumnsVanished
		}
		columns := t.Columns.NewColumns(t.Grid)
		columns.Once = run.Addition + t.Title
		updated, err := w.insertOnce(ctx, run, columns)
		if err != nil {
			return nil, err
		}
		run.ColumnsAdded(updated.Addition)
	}
	if v.items == nil {
		v.items = map[int]*itemView{}
	}
	v.items[output], w.cache.view = t, v
	return t, nil
}

// readItems returns nothing if the target's rows keep moving: one that was missed would be added twice.
func (w *runWriter) readItems(ctx context.Context, v *view, output int, tab grid.Tab) (*table.ItemTab, error) {
	g, steady, err := grid.Scan(ctx, w.session.book, tab)
	if err != nil || !steady {
		return nil, err
	}
	t, err := v.Items(output, g)
	if err != nil {
		return nil, err
	}
	if err := t.Check(v.grid); err != nil {
		return nil, err
	}
	progress := &w.cache.items
	if before, unsure := progress.unsure[output]; unsure {
		now := t.Count()
		progress.Added += max(0, now.Added-before.Added)
		progress.Withdrawn += max(0, now.Withdrawn-before.Withdrawn)
		delete(progress.unsure, output)
	}
	return t, nil
}

// changeItems drops the view unless all of the changes are known to have been made.
func (w *runWriter) changeItems(ctx context.Context, run *ledger.Run, t *itemView, changes *table.ItemChanges) error {
	c, v := &w.cache, w.cache.view
	if changes.None() {
		return nil
	}
	if err := w.markJob(ctx, run); err != nil {
		return err
	}
	c.view, c.progress.Touched = nil, true
	if moved, err := w.addRows(ctx, run, grid.NewRows{Known: t.Grid, Header: t.Columns.Header, Turn: t.turn, Rows: changes.Add}, func(added grid.Added) {
		t.Index(added.Rows)
		t.turn, c.items.Added = added.Turn, c.items.Added+added.Taken
	}); err != nil || moved {
		c.items.unsure[t.Output] = t.Count()
		return err
	}
	for rows := changes.Rows(); len(rows) > 0; {
		strangers := false
		applied, err := w.apply(ctx, run, grid.Batch{Known: t.Grid, Header: t.Columns.Header, Inputs: t.Columns.Inputs, Rows: rows, Edit: func(row grid.Row) []grid.Change {
			edits, ok := t.Edit(changes, row)
			strangers = strangers || !ok
			return edits
		}})
		for _, row := range applied.Written {
			if changes.Withdraws(row.Index) {
				c.items.Withdrawn++
			}
		}
		if err != nil || applied.Moved || strangers {
			c.items.unsure[t.Output] = t.Count()
			return err
		}
		rows = rows[applied.Taken:]
	}
	c.view = v
	return nil
}
