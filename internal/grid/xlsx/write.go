package xlsx

import (
	"context"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/problem"
)

// AddColumns implements [grid.Book], and saves at once, so that a refusal comes before anything is paid.
// Nothing moves to make room, since formulas, charts and notes would go on pointing at the old place.
func (b *Book) AddColumns(ctx context.Context, columns grid.NewColumns) error {
	return b.useTab(ctx, columns.Tab, func(t *tab) error {
		if t.cells.Row(columns.Header).Any(func(c grid.Cell) bool { return slices.Contains(columns.Names, c.Entered) }) {
			return nil // an earlier request added them
		}
		if t.header = columns.Header; !b.moved && t.isFree(columns.At, len(columns.Names)) {
			if err := b.checkFit(ctx, t); err != nil {
				return err
			}
			columns.At = t.place(columns.At, len(columns.Names), b.opts.Inputs)
			t.addColumns(columns)
			if err := b.saveShape(ctx); err != nil || !b.moved {
				return err
			}
		}
		b.moved = false
		return fmt.Errorf("add columns to %s: %w", b.name(), disk.ErrChanged)
	})
}

// Apply implements [grid.Book]. Edits are lost if someone saves the file before they are saved
// themselves. Apply then reports Moved, and the next Read shows what is missing.
func (b *Book) Apply(ctx context.Context, batch grid.Batch) (applied grid.Applied, err error) {
	err = b.useTab(ctx, batch.Known.ID, func(t *tab) error {
		if !b.moved {
			if applied, err = b.apply(ctx, t, batch); err != nil || !b.moved {
				return err
			}
		}
		applied, b.moved = grid.Applied{Moved: true}, false
		return nil
	})
	return applied, err
}

func (b *Book) apply(ctx context.Context, t *tab, batch grid.Batch) (grid.Applied, error) {
	if err := b.checkFit(ctx, t); err != nil {
		return grid.Applied{}, err
	}
	edit := batch.Edit
	batch.Edit = func(row grid.Row) []grid.Change {
		changes := slices.DeleteFunc(edit(row), func(c grid.Change) bool { return c.Cell.Same(row.At(c.Column)) })
		if len(changes) > 0 {
			t.header = batch.Header
			t.note(row.Index, changes, false)
			b.unsaved++
		}
		return changes
	}
	applied, err := t.cells.Apply(ctx, batch)
	if err != nil {
		return applied, err
	}
	return applied, b.saveIfDue(ctx)
}

// AddTab implements [grid.Appender], and saves at once.
func (b *Book) AddTab(ctx context.Context, tab grid.NewTab) (found grid.Tab, err error) {
	err = b.use(ctx, func() error {
		t, err := b.tabTitled(tab.Title)
		if err != nil {
			return err
		}
		if t == nil || t.read(ctx, grid.Rows(0, grid.End)).Blank() {
			if err := b.checkFit(ctx, t); err != nil {
				return err
			}
			if t == nil {
				t = b.newTab(tab.Title)
			}
			t.header = 0
			t.addColumns(grid.NewColumns{Names: tab.Names, Hidden: tab.Hidden, Styles: tab.Styles, First: 1})
			if err := b.saveShape(ctx); err != nil {
				return err
			}
			if !slices.Contains(b.tabs, t) {
				return disk.ChangedWhileRead(b.name())
			}
		}
		found = t.read(ctx).Tab
		return nil
	})
	return found, err
}

// tabTitled returns nil if there is none.
func (b *Book) tabTitled(title string) (*tab, error) {
	if found, exists := grid.Titled(b.listed(), title); exists {
		return b.tab(found.ID)
	}
	return nil, nil
}

func (b *Book) newTab(title string) *tab {
	t := b.list(title, false)
	t.hold(&sheet{})
	t.isNew = true
	return t
}

// Fence implements [grid.Appender]. Another process's append needs none: a save is made only over the content that was read.
func (b *Book) Fence(ctx context.Context, id int64) (turn grid.Turn, err error) {
	err = b.useTab(ctx, id, func(t *tab) error {
		turn = b.nextTurn(t)
		return nil
	})
	return turn, err
}

func (b *Book) nextTurn(t *tab) grid.Turn {
	b.appends++
	t.turn = b.appends
	return t.turn
}

// AddRows implements [grid.Appender]. The rows are saved when edits are, and can be lost as they can.
func (b *Book) AddRows(ctx context.Context, rows grid.NewRows) (added grid.Added, err error) {
	err = b.useTab(ctx, rows.Known.ID, func(t *tab) error {
		if rows.Turn == t.turn && t.turn != 0 && t.cells.HasRow(rows.Known.Row(rows.Header)) {
			if added, err = b.addRows(ctx, t, rows); err != nil || slices.Contains(b.tabs, t) {
				return err
			}
		}
		added = grid.Added{Moved: true}
		return nil
	})
	return added, err
}

func (b *Book) addRows(ctx context.Context, t *tab, rows grid.NewRows) (grid.Added, error) {
	if err := b.checkFit(ctx, t); err != nil {
		return grid.Added{}, err
	}
	at := rows.Known.EndOfData(rows.Header + 1)
	if err := b.checkRoom(t, at, rows.Rows); err != nil {
		return grid.Added{}, err
	}
	added := grid.Added{Taken: len(rows.Rows), Turn: b.nextTurn(t)}
	t.header = rows.Header
	for i, changes := range rows.Rows {
		t.cells.Edit(at+i, changes)
		t.note(at+i, changes, true)
		added.Rows = append(added.Rows, t.cells.Row(at+i))
		rows.Known.Put(added.Rows[i])
	}
	rows.Known.Height, rows.Known.Width = t.cells.Size()
	b.unsaved += len(rows.Rows)
	return added, b.saveIfDue(ctx)
}

// checkRoom refuses new rows that would land on something, as no row is moved down for them.
func (b *Book) checkRoom(t *tab, top int, rows [][]grid.Change) error {
	if _, width := t.cells.Size(); top+len(rows) > excelize.TotalRows || (top+len(rows))*width > maxCells {
		return problem.New(problem.BadSheet, "xlsx.tab_full", "tab %q of %s has no room for more rows; give into another name, and leave out the rows that are done with where", t.title, b.name())
	}
	for i, changes := range rows {
		row := t.cells.Row(top + i)
		if row.Any(func(c grid.Cell) bool { return c.Footer }) {
			return problem.New(problem.BadSheet, "xlsx.totals_in_way", "new rows belong in row %d of %q, which is a table's total row; turn off Total Row under Table Design, and run again",
				row.Index+1, t.title)
		}
		for _, change := range changes {
			if cell := row.At(change.Column); !cell.Empty() && !cell.Unticked {
				return problem.New(problem.BadSheet, "xlsx.cell_in_way", "a new row belongs at %s of %q, which holds a formula or is merged; clear it, and run again",
					grid.A1(row.Index, change.Column), t.title)
			}
		}
	}
	return nil
}

// Release implements [grid.Book]: it saves any edits, and a copy even without them. If edits have
// been lost since the last Release it returns a passing error, so that the caller looks again.
func (b *Book) Release(ctx context.Context) error {
	return b.use(ctx, func() error {
		if b.unsaved > 0 || b.copy != nil {
			if err := b.save(ctx); err != nil {
				return err
			}
		}
		if b.dropped {
			b.dropped = false
			return fmt.Errorf("some answers must be written to %s again: %w", b.name(), disk.ErrChanged)
		}
		return nil
	})
}

// Disarm implements [grid.Book].
func (b *Book) Disarm(ctx context.Context) error {
	return b.use(ctx, func() error {
		disk.RemoveDrafts(b.target())
		return nil
	})
}
