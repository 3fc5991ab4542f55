package xlsx

import (
	"context"
	"maps"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/memtab"
	"github.com/rowcall/rowcall/internal/grid/xlsx/splice"
	"github.com/rowcall/rowcall/internal/names"
)

// A tab is a worksheet's cells as they now are, and the edits that the file lacks.
type tab struct {
	id     int64
	title  string
	hidden bool

	cells *memtab.Book // nil until it is read
	sheet              // without its rows

	turn    grid.Turn
	isNew   bool
	header  int
	columns []splice.Column
	edits   map[int]splice.Row
}

func (t *tab) hold(content *sheet) {
	t.cells, t.sheet = memtab.New(t.title, content.rows), *content
	t.rows = nil
}

func (t *tab) read(ctx context.Context, areas ...grid.Area) *grid.Grid {
	g, _ := t.cells.Read(ctx, 0, areas...) // which fails only for another id
	g.ID, g.Hidden, g.Lists = t.id, t.hidden, t.tableRows()
	for _, m := range t.merges {
		if slices.ContainsFunc(areas, func(a grid.Area) bool {
			return a.Top < m.Bottom && m.Top < a.Bottom && a.Left < m.Right && m.Left < a.Right
		}) {
			g.Merges = append(g.Merges, m)
		}
	}
	return g
}

// tableRows returns the tables. One that rows follow on from, as when a script has appended them, ends only at the next.
func (t *tab) tableRows() (lists []grid.Area) {
	for _, table := range t.tables {
		below := t.cells.Row(table.Bottom).Cells()
		if slices.ContainsFunc(below[min(table.Left, len(below)):min(table.Right, len(below))], func(c grid.Cell) bool { return !c.Empty() }) {
			table.Bottom = excelize.TotalRows
		}
		for _, other := range t.tables {
			if other.Top > table.Top && other.Left < table.Right && table.Left < other.Right {
				table.Bottom = min(table.Bottom, other.Top)
			}
		}
		lists = append(lists, table)
	}
	return lists
}

// note keeps changes to a row for the next save.
func (t *tab) note(index int, changes []grid.Change, added bool) {
	if t.edits == nil {
		t.edits = map[int]splice.Row{}
	}
	row := t.edits[index]
	kept := slices.DeleteFunc(row.Changes, func(old grid.Change) bool {
		return slices.ContainsFunc(changes, func(c grid.Change) bool { return c.Column == old.Column })
	})
	t.edits[index] = splice.Row{Index: index, Changes: append(kept, changes...), Added: row.Added || added}
}

func (t *tab) edited() bool { return t.isNew || len(t.columns)+len(t.edits) > 0 }

// unsaved returns the tab's edits, for a job that reads these headings.
func (t *tab) unsaved(inputs []string) splice.Tab {
	edits := splice.Tab{Title: t.title, New: t.isNew, Header: t.header, Columns: t.columns, Inputs: t.columnsOf(inputs)}
	for _, index := range slices.Sorted(maps.Keys(t.edits)) {
		edits.Rows = append(edits.Rows, t.edits[index])
	}
	return edits
}

func (t *tab) saved() { t.isNew, t.columns, t.edits = false, nil, nil }

func (t *tab) columnsOf(headings []string) (columns []int) {
	for column, cell := range t.cells.Row(t.header).All() {
		if slices.ContainsFunc(headings, func(name string) bool { return names.Fold(name) == names.Fold(cell.Shown) }) {
			columns = append(columns, column)
		}
	}
	return columns
}

// place returns where new columns go. Excel sorts a table, a filter or a block of cells as one, so they go
// right beside the inputs' if there is room, even if a title or a note reaches further. Otherwise they go to the edge.
func (t *tab) place(edge, count int, inputs []string) int {
	header := t.cells.Row(t.header)
	beside := header.Width()
	for beside > 0 && header.At(beside-1).Empty() {
		beside--
	}
	block := beside // the first blank heading after the inputs
	for _, column := range t.columnsOf(inputs) {
		for block = column; !header.At(block).Empty(); {
			block++
		}
		for _, list := range t.lists {
			if list.Contains(t.header, column) && list.Right <= edge && t.isFree(list.Right, count) {
				return list.Right
			}
		}
	}
	for _, at := range []int{block, beside} {
		if at < edge && t.isFree(at, count) && t.isFree(at+count, 1) {
			return at
		}
	}
	return edge
}

// isFree reports whether columns hold nothing from the header down, nor anything above it that hiding the last would hide.
func (t *tab) isFree(left, count int) bool {
	height, _ := t.cells.Size()
	for index := range height {
		row := t.cells.Row(index)
		for column := left; column < left+count; column++ {
			if cell := row.At(column); !cell.Empty() && (index >= t.header || column == left+count-1 && cell.Kind != grid.Covered) {
				return false
			}
		}
	}
	return true
}

// addColumns puts headings over columns that are free.
func (t *tab) addColumns(columns grid.NewColumns) {
	for i, name := range columns.Names {
		t.addColumn(splice.Column{Index: columns.At + i, Name: name, Hidden: name == columns.Hidden, Style: item(columns.Styles, i), First: columns.First})
	}
}

func (t *tab) addColumn(column splice.Column) {
	t.columns = append(t.columns, column)
	t.cells.Edit(t.header, []grid.Change{{Column: column.Index, Cell: grid.TextCell(column.Name)}})
}
