package memtab

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// Lines are where a [Book] keeps the rows of a tab.
type Lines interface {
	Height() int
	// Row returns a packed row, so that whoever gets it cannot change the book.
	Row(index int) grid.Row
	// Edit makes changes to a row, which is as Row returned it.
	Edit(row grid.Row, changes []grid.Change)
	InsertRows(at, count int)
	// InsertColumns makes room in the rows that have cells at or beyond a column.
	InsertColumns(at, count int)
}

// packedLines are the lines of a book that has no other form of its rows. Their indexes are not kept current.
type packedLines []grid.Row

func (l *packedLines) Height() int { return len(*l) }

func (l *packedLines) Row(index int) grid.Row {
	row := (*l)[index]
	row.Index = index
	return row
}

func (l *packedLines) Edit(row grid.Row, changes []grid.Change) {
	if edited := row.With(changes); row.Width() < edited.Width() || !edited.Same(row) { // the same value keeps its format
		(*l)[row.Index] = edited.Packed()
	}
}

func (l *packedLines) InsertRows(at, count int) {
	*l = slices.Insert(*l, at, make([]grid.Row, count)...)
}

func (l *packedLines) InsertColumns(at, count int) {
	gap := make([]grid.Cell, count)
	for index, row := range *l {
		if row.Width() > at {
			(*l)[index] = grid.NewRow(index, slices.Insert(row.Cells(), at, gap...)).Packed()
		}
	}
}
