// Package memtab is a spreadsheet held in memory.
package memtab

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// A Book is a [grid.Book] whose first tab has the id 0. Its callers must take turns.
type Book struct {
	tab   grid.Tab
	lines Lines
	turn  grid.Turn
	added []*Book // the other tabs
}

// New returns a book with a packed copy of each row at its index.
func New(title string, rows []grid.Row) *Book {
	height, width := 1, 1
	for _, row := range rows {
		height, width = max(height, row.Index+1), max(width, row.Width())
	}
	lines := make(packedLines, height)
	for _, row := range rows {
		lines[row.Index] = row.Packed()
	}
	return On(title, &lines, width)
}

// On returns a book whose first tab is kept in some lines, which only it may change from then on.
func On(title string, lines Lines, width int) *Book {
	return &Book{tab: grid.Tab{Title: title, Height: lines.Height(), Width: width}, lines: lines}
}

// Size returns the first tab's.
func (b *Book) Size() (height, width int) { return b.tab.Height, b.tab.Width }

// Edit makes changes to a row of the first tab, which grows to hold it, and returns the row as it then is.
func (b *Book) Edit(index int, changes []grid.Change) grid.Row {
	b.insertRows(b.tab.Height, index+1-b.tab.Height)
	return b.edit(b.Row(index), changes)
}

func (b *Book) edit(row grid.Row, changes []grid.Change) grid.Row {
	b.lines.Edit(row, changes)
	row = b.Row(row.Index)
	b.tab.Width = max(b.tab.Width, row.Width())
	return row
}

func (b *Book) insertRows(at, count int) {
	if count > 0 {
		b.lines.InsertRows(at, count)
		b.tab.Height += count
	}
}

// Row returns a row of the first tab, which the caller owns.
func (b *Book) Row(index int) grid.Row {
	if index >= b.tab.Height {
		return grid.Row{Index: index}
	}
	return b.lines.Row(index)
}

// Rows returns every row of the first tab, as Row does.
func (b *Book) Rows() []grid.Row {
	rows := make([]grid.Row, b.tab.Height)
	for index := range rows {
		rows[index] = b.Row(index)
	}
	return rows
}

// HasRow reports whether the first tab holds the same at a row's index.
func (b *Book) HasRow(row grid.Row) bool { return b.Row(row.Index).Same(row) }

// InMemory implements [grid.Reader].
func (b *Book) InMemory() bool { return true }

// Tabs implements [grid.Reader].
func (b *Book) Tabs(context.Context) ([]grid.Tab, error) {
	tabs := []grid.Tab{b.tab}
	for _, other := range b.added {
		tabs = append(tabs, other.tab)
	}
	return tabs, nil
}

// Read implements [grid.Reader].
func (b *Book) Read(_ context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	if b = b.with(tab); tab != b.tab.ID {
		return nil, problem.New(problem.NotFound, "grid.no_tab_id", "%s has no tab with the id %d", b.tab.Title, tab)
	}
	read := map[int]grid.Row{}
	for _, area := range areas {
		for index := area.Top; index < min(area.Bottom, b.tab.Height); index++ {
			all := b.Row(index)
			if right := min(area.Right, all.Width()); area.Left == 0 && right == all.Width() && right > 0 {
				read[index] = all
			} else if area.Left < right {
				part := read[index]
				part.Index = index
				for column := right - 1; column >= area.Left; column-- {
					part.Set(column, all.At(column))
				}
				read[index] = part
			}
		}
	}
	g := &grid.Grid{Tab: b.tab, Rows: make([]grid.Row, 0, len(read))}
	for _, index := range slices.Sorted(maps.Keys(read)) {
		g.Rows = append(g.Rows, read[index])
	}
	return g, nil
}

// AddColumns implements [grid.Book]. It does nothing if the header has one of the names already.
func (b *Book) AddColumns(_ context.Context, columns grid.NewColumns) error {
	if b = b.with(columns.Tab); columns.Header >= b.tab.Height {
		return fmt.Errorf("add columns: %s has no row %d", b.tab.Title, columns.Header+1)
	}
	if b.Row(columns.Header).Any(func(c grid.Cell) bool { return slices.Contains(columns.Names, c.Entered) }) {
		return nil
	}
	b.tab.Width += len(columns.Names)
	b.lines.InsertColumns(columns.At, len(columns.Names))
	var headings []grid.Change
	for i, name := range columns.Names {
		headings = append(headings, grid.Change{Column: columns.At + i, Cell: grid.TextCell(name)})
	}
	b.Edit(columns.Header, headings)
	return nil
}

// Apply implements [grid.Book]. It takes the whole batch, and calls Edit once for each row.
func (b *Book) Apply(_ context.Context, batch grid.Batch) (grid.Applied, error) {
	if b = b.with(batch.Known.ID); !b.Row(batch.Header).Same(batch.Known.Row(batch.Header)) {
		return grid.Applied{Moved: true}, nil
	}
	applied := grid.Applied{Taken: len(batch.Rows)}
	for _, index := range batch.Rows {
		row, known := b.Row(index), batch.Known.Row(index)
		if index >= b.tab.Height {
			applied.Moved = true
			continue
		}
		if slices.ContainsFunc(batch.Inputs, func(column int) bool { return !row.At(column).Same(known.At(column)) }) {
			applied.Moved = true
		}
		if changes := batch.Edit(row); len(changes) > 0 {
			before := row
			if row = b.edit(row, changes); !before.Same(row) {
				applied.Written = append(applied.Written, row)
			}
		}
		batch.Known.Put(row)
	}
	return applied, nil
}

// Release implements [grid.Book].
func (b *Book) Release(context.Context) error { return nil }

// Disarm implements [grid.Book].
func (b *Book) Disarm(context.Context) error { return nil }
