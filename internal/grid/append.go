package grid

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/names"
)

// An Appender adds tabs and rows. To add each row once, a writer calls Fence, reads the
// whole tab, and adds what is missing. After Moved or an error it begins again.
type Appender interface {
	// AddTab returns the tab with a title, which it makes if there is none.
	// A new or blank tab gets the headings; any other is left as it is.
	AddTab(ctx context.Context, tab NewTab) (Tab, error)

	// Fence stops every append to a tab that has yet to land, whoever sent it.
	Fence(ctx context.Context, tab int64) (Turn, error)

	// AddRows adds rows below a tab's data, over nothing. It may add only the first of many.
	AddRows(ctx context.Context, rows NewRows) (Added, error)
}

// A NewTab has headings in its first row, and nothing else.
type NewTab struct {
	Title  string
	Names  []string
	Hidden string  // the one of Names to hide, if any
	Styles []Style // for the first of Names; a book leaves out any that it cannot give
}

// Header returns the tab's first row.
func (t NewTab) Header() []Change {
	header := make([]Change, len(t.Names))
	for column, name := range t.Names {
		header[column] = Change{Column: column, Cell: TextCell(name)}
	}
	return header
}

// Titled returns the tab with a title, or else the first that has it in another case or width.
func Titled(tabs []Tab, title string) (Tab, bool) {
	at := slices.IndexFunc(tabs, func(t Tab) bool { return t.Title == title })
	if at < 0 {
		at = slices.IndexFunc(tabs, func(t Tab) bool { return names.Fold(t.Title) == names.Fold(title) })
	}
	if at < 0 {
		return Tab{}, false
	}
	return tabs[at], true
}

// A Turn allows one append to a tab. It ends with that append, or with anyone's Fence.
type Turn int64

// NewRows are rows to add, each of which has a value and no formula.
type NewRows struct {
	Known  *Grid // the whole tab, as read since Fence; AddRows keeps it current
	Header int   // the header's row in Known; if the header has changed, nothing is added
	Turn   Turn  // from Fence, or from the last AddRows
	Rows   [][]Change
}

// Added says what came of an append. With Moved it says nothing else.
type Added struct {
	Taken int   // how many of the rows were added
	Rows  []Row // those, as they now are
	Turn  Turn  // for the next append
	Moved bool  // the tab is not as Known had it, and the rows may or may not be there
}

// EndOfData returns where new rows belong, going by the rows from top down: after the last
// that has a value of its own, and so above a Table's footer, and above checkboxes and formulas
// that were filled down in advance. It returns top if there is no such row.
func (g *Grid) EndOfData(top int) int {
	end := top
	for _, row := range g.From(top) {
		if row.Any(func(c Cell) bool { return c.Footer }) {
			break
		}
		if row.Any(func(c Cell) bool { return c.Literal() && !c.Empty() && !c.Unticked }) {
			end = row.Index + 1
		}
	}
	return end
}

// Blank reports whether the reading holds nothing.
func (g *Grid) Blank() bool {
	return !slices.ContainsFunc(g.Rows, func(row Row) bool {
		return row.Any(func(c Cell) bool { return !c.Empty() || c.Unticked })
	})
}

// ReplaceFrom takes a later reading's size, and its rows from top down.
func (g *Grid) ReplaceFrom(top int, later *Grid) {
	at, _ := g.search(top)
	g.Rows, g.Height, g.Width = append(g.Rows[:at], later.From(top)...), later.Height, later.Width
}
