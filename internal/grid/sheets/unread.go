package sheets

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// A writer's reading may leave out a wide tab's unused columns. The rows of a batch are read
// in every column all the same, since a change of columns could put any of them under the write.

// detail returns how much to ask about each cell before a write. A typed cell's result only repeats it,
// which across hundreds of columns is worth saving.
func (a *application) detail() detail {
	switch {
	case a.dates:
		return withFormats
	case len(a.Known.Unread) > 0 && !a.computed:
		return noResults
	}
	return wholeCells
}

// fits returns the [grid.Weight] of the rows that take so many bytes to read in this detail.
func (d detail) fits(bytes int) int {
	if d == noResults {
		return bytes * 3 / 2
	}
	return bytes
}

// needsResults reports whether a reading has a computed cell, other than a formula in an unused column, which is only ever put back.
func needsResults(g *grid.Grid, unused []int) bool {
	for _, row := range g.Rows {
		for column, cell := range row.All() {
			if !cell.Literal() && (cell.Kind != grid.Formula || !among(unused, column)) {
				return true
			}
		}
	}
	return false
}

func among(ascending []int, column int) bool {
	_, found := slices.BinarySearch(ascending, column)
	return found
}

// learnProtections gives a reading that left columns out all of its tab's protections, once they
// decide which rows are pinned. A read returns only those that touch it.
func (a *application) learnProtections(ctx context.Context) error {
	if !a.avoidLocks || len(a.Known.Unread) == 0 || a.protected == a.Known {
		return nil
	}
	reply, err := a.get(ctx, "sheets("+tabFields+",protectedRanges)")
	if err != nil {
		return err
	}
	for _, sheet := range reply.Sheets {
		if isTab(sheet, a.Known.ID) {
			a.Known.Protected, a.protected = decodeTab(sheet).Protected, a.Known
		}
	}
	return nil
}

// say is how much a column counts when a row is looked for. Only some rows are known in the columns that
// were left out, so all of those together count for less than one that is known of every row.
func (at *attempt) say(column int) int {
	if among(at.known.Unread, column) {
		return 1
	}
	return 1 + 2*len(at.known.Unread)
}
