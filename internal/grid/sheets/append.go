package sheets

import (
	"context"
	"errors"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// An addition is some rows on their way into a tab:
//
//  1. read the header and the end of the tab;
//  2. add the rows and end the turn, in one request;
//  3. read both again. If columns moved in between, move the new values to their headings.
type addition struct {
	*book
	grid.NewRows
	top   int  // the last row of data in Known, where the readings begin
	dates bool // some of the values are to be shown as dates
}

// AddRows implements [grid.Appender].
func (b *book) AddRows(ctx context.Context, rows grid.NewRows) (grid.Added, error) {
	if len(rows.Rows) == 0 {
		return grid.Added{Turn: rows.Turn}, nil
	}
	rows.Rows = rows.Rows[:fitting(rows.Rows)]
	a := &addition{book: b, NewRows: rows, top: rows.Known.EndOfData(rows.Header+1) - 1}
	for _, changes := range a.Rows {
		a.dates = a.dates || !b.noFormats && slices.ContainsFunc(changes, func(c grid.Change) bool { return c.Cell.Date })
	}
	moved := grid.Added{Moved: true}
	before, err := a.readEnds(ctx)
	if err != nil {
		return grid.Added{}, err
	}
	at := max(before.EndOfData(a.top), a.Header+1)
	if !a.sameHeader(before.Grid) || at <= a.top {
		return moved, nil
	}
	if err := grid.CheckSize(grid.Tab{Title: before.Title, Height: at + len(a.Rows)}); err != nil {
		return grid.Added{}, err
	}
	over, err := a.inTurn(ctx, a.Known.ID, a.Turn, a.encode(before, at)...)
	if f, ok := errors.AsType[*failure](err); ok && !f.passing() {
		return a.explainRefusal(ctx, at, f)
	} else if err != nil {
		return grid.Added{}, err
	}
	after, err := a.readEnds(ctx)
	switch {
	case err != nil:
		return grid.Added{}, err
	case !a.sameHeader(after.Grid):
		return moved, a.realign(ctx, before.Grid)
	case over || !a.standAt(after.Grid, at):
		return moved, nil
	}
	a.Known.ReplaceFrom(a.top, after.Grid)
	return grid.Added{Taken: len(a.Rows), Rows: after.From(at)[:len(a.Rows)], Turn: a.Turn + 1}, nil
}

// fitting returns how many rows one request can carry, and one reading bring back.
func fitting(rows [][]grid.Change) int {
	size := 0
	for i, changes := range rows {
		for _, cell := range (grid.Row{}).With(changes).Cells() {
			if size += len(cell.Entered) + 50; cell.Date {
				size += 80 // its format
			}
		}
		if i > 0 && size > maxWriteBytes {
			return i
		}
	}
	return len(rows)
}

func (a *addition) readEnds(ctx context.Context) (*snapshot, error) {
	d := wholeCells
	if a.dates {
		d = withFormats
	}
	return a.readWithin(ctx, a.Known.ID, d, []grid.Area{grid.Rows(a.Header, a.Header+1), grid.Rows(a.top, grid.End)})
}

func (a *addition) sameHeader(now *grid.Grid) bool {
	return sameHeadings(now.Row(a.Header), a.Known.Row(a.Header))
}

// standAt reports whether the rows are where they were meant to go, and those above have not shifted.
func (a *addition) standAt(now *grid.Grid, at int) bool {
	for i, changes := range a.Rows {
		if !hasValues(now.Row(at+i), changes) {
			return false
		}
	}
	return len(now.From(at)) >= len(a.Rows) && hasValues(now.Row(a.top), entries(a.Known.Row(a.top)))
}

// entries returns what was entered in a row, apart from formulas.
func entries(row grid.Row) (changes []grid.Change) {
	for column, cell := range row.All() {
		if cell.Literal() {
			changes = append(changes, grid.Change{Column: column, Cell: cell})
		}
	}
	return changes
}

// hasValues goes by Entered alone: what a checkbox or a format makes of a value is no matter.
func hasValues(row grid.Row, changes []grid.Change) bool {
	return !slices.ContainsFunc(changes, func(c grid.Change) bool { return !c.Cell.Empty() && row.At(c.Column).Entered != c.Cell.Entered })
}

// explainRefusal finds out, by reading, why Sheets would not add the rows. Its words are left out: they may quote a cell.
func (a *addition) explainRefusal(ctx context.Context, at int, refusal *failure) (grid.Added, error) {
	now, err := a.readEnds(ctx)
	switch {
	case err != nil:
		return grid.Added{}, err
	case !a.sameHeader(now.Grid) || now.Height < at:
		return grid.Added{Moved: true}, nil
	case tooLarge(refusal) && len(a.Rows) > 1:
		a.Rows = a.Rows[:len(a.Rows)/2]
		return a.AddRows(ctx, a.NewRows)
	case slices.ContainsFunc(now.Protected, func(p grid.Protection) bool { return p.Bottom > at }):
		return grid.Added{}, problem.New(problem.BadSheet, "sheets.rows_protected", "a protected range is in the way of new rows in tab %q; %s", now.Title, a.unprotect())
	case a.dates: // it may have been their format
		a.noFormats = true
		return a.AddRows(ctx, a.NewRows)
	}
	return grid.Added{}, problem.New(problem.BadSheet, "sheets.rows_refused", "Sheets would not add rows to tab %q; the spreadsheet may be full, "+
		"so delete unused rows, columns or tabs", now.Title)
}
