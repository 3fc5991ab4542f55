// Package grid is rowcall's picture of a spreadsheet: cells, rows, readings of a tab,
// and the Book interface that Google Sheets, CSV files and workbooks stand behind.
package grid

import "slices"

// A Tab describes one sheet of a spreadsheet.
type Tab struct {
	ID            int64
	Title         string
	Hidden        bool
	Height, Width int // blank rows and columns included
	Merges        []Area
	Protected     []Protection
	Lists         []Area // of a workbook: each of its tables, down to where its rows are known to end
}

// A Protection is an area that rowcall's account may not edit, but for its exceptions.
type Protection struct {
	Area
	Except []Area
}

// Locked reports whether a protection covers the cell.
func (t *Tab) Locked(row, column int) bool {
	contains := func(a Area) bool { return a.Contains(row, column) }
	return slices.ContainsFunc(t.Protected, func(p Protection) bool {
		return contains(p.Area) && !slices.ContainsFunc(p.Except, contains)
	})
}

// A Grid is a reading of some or all of a tab's rows.
type Grid struct {
	Tab
	Rows []Row // ascending; rows with no cells may be left out

	Unread []int // ascending: the columns in which rows may have an [Unread] cell
}

// Row returns the row at an index, with no cells if the reading lacks it.
func (g *Grid) Row(index int) Row {
	if at, found := g.search(index); found {
		return g.Rows[at]
	}
	return Row{Index: index}
}

// From returns the reading's rows at and below an index.
func (g *Grid) From(index int) []Row {
	at, _ := g.search(index)
	return g.Rows[at:]
}

// Put adds a row to the reading, in place of any at its index.
func (g *Grid) Put(row Row) {
	if at, found := g.search(row.Index); found {
		g.Rows[at] = row
	} else {
		g.Rows = slices.Insert(g.Rows, at, row)
	}
}

func (g *Grid) search(index int) (int, bool) {
	return slices.BinarySearchFunc(g.Rows, index, func(r Row, index int) int { return r.Index - index })
}
