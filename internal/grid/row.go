package grid

import (
	"iter"
	"slices"
)

// A Row is one row of a tab. Its cells may stop short of the tab's width.
type Row struct {
	Index int // from 0

	cells       *cellList // all of them or, in a packed row, those that are not in its text; nil if none
	text, spans string    // of a packed row; see packed.go
}

type cellList struct {
	list   []Cell
	shared bool // [Row.Set] must leave it alone
}

// NewRow returns a row that keeps the slice.
func NewRow(index int, cells []Cell) Row {
	if len(cells) == 0 {
		return Row{Index: index}
	}
	return Row{Index: index, cells: &cellList{list: cells}}
}

// Width returns how many cells the row has.
func (r Row) Width() int {
	if r.packed() || r.cells == nil {
		return len(r.spans) / spanBytes
	}
	return len(r.cells.list)
}

// At returns the cell in a column, which is empty for any column that the row lacks, such as -1.
func (r Row) At(column int) Cell {
	switch {
	case column < 0 || column >= r.Width():
		return Cell{}
	case r.packed():
		return r.unpack(column)
	}
	return r.cells.list[column]
}

// All yields each of the row's cells with its column.
func (r Row) All() iter.Seq2[int, Cell] {
	return func(yield func(int, Cell) bool) {
		row := r // once, where At would copy it for each cell
		if row.cells != nil && !row.packed() {
			slices.All(row.cells.list)(yield)
			return
		}
		for column := range row.Width() {
			if !yield(column, row.unpack(column)) {
				return
			}
		}
	}
}

// Any reports whether one of the row's cells passes a test.
func (r Row) Any(test func(Cell) bool) bool {
	for _, cell := range r.All() {
		if test(cell) {
			return true
		}
	}
	return false
}

// Cells returns a copy of the row's cells.
func (r Row) Cells() []Cell { return r.widened(0) }

func (r Row) widened(width int) []Cell {
	cells := make([]Cell, max(width, r.Width()))
	for column, cell := range r.All() {
		cells[column] = cell
	}
	return cells
}

// Equal reports whether two rows have the same index and cells, packed or not.
func (r Row) Equal(other Row) bool {
	return r.Index == other.Index && slices.Equal(r.Cells(), other.Cells())
}

// Same reports whether the same things were entered in both rows, wherever each stands.
func (r Row) Same(other Row) bool {
	for column := range max(r.Width(), other.Width()) {
		if !r.At(column).Same(other.At(column)) {
			return false
		}
	}
	return true
}

// Set puts a cell in the row, which grows to hold it. It is for whoever
// is building the row: unless that has been packed, its copies may change with it.
func (r *Row) Set(column int, cell Cell) {
	if r.cells == nil || r.cells.shared {
		*r = NewRow(r.Index, r.widened(column+1))
	} else if more := column + 1 - r.Width(); more > 0 {
		*r = NewRow(r.Index, append(r.cells.list, make([]Cell, more)...))
	}
	r.cells.list[column] = cell
}

// A Change puts a value in one column of a row.
type Change struct {
	Column int
	Cell   Cell
}

// With returns a copy of the row with the changes made.
func (r Row) With(changes []Change) Row {
	width := 0
	for _, change := range changes {
		width = max(width, change.Column+1)
	}
	cells := r.widened(width)
	for _, change := range changes {
		cells[change.Column] = change.Cell
	}
	return NewRow(r.Index, cells)
}
