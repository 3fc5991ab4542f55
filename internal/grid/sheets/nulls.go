package sheets

import (
	"context"
	"errors"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// Every write rests on null leaving a cell alone. Google documents that for plain writes
// but not for writes through a filter, so a book's first write risks one row to find out.

var errNullClears = problem.New(problem.BadSheet, "sheets.null_clears", "Sheets cleared cells that rowcall's test write told it to skip (null), "+
	"so writing is not safe; the cells were put back and nothing was lost. Please report this to rowcall's maintainers")

// skipped returns the columns in which the write sends null over something that was entered.
func (w write) skipped() []int {
	if w.pin.byNumber() { // it sends none
		return nil
	}
	var columns []int
	for column := range w.width() {
		if w.before.At(column).Entered != "" && !w.changed(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// risky reports whether an attempt would lose something if null cleared cells.
func (at *attempt) risky() bool {
	return slices.ContainsFunc(at.writes, func(w write) bool { return len(w.skipped()) > 0 })
}

// survived reports whether the echo shows a cell as it was before the write. A checkbox may show FALSE once it has been cleared, too.
func (at *attempt) survived(w write, column int) bool {
	was := w.before.At(column)
	return was.Shown != "" && at.echo[w.pin].at(column) == was.Shown && !was.Unticked
}

// echoProvesNulls reports whether the echo shows every cell that a write skipped, so that no reading need.
func (at *attempt) echoProvesNulls() bool {
	return slices.ContainsFunc(at.writes, func(w write) bool {
		skipped := w.skipped()
		return len(skipped) > 0 && !slices.ContainsFunc(skipped, func(column int) bool { return !at.survived(w, column) })
	})
}

// provesNulls reports whether a write is known to have been made, and has left every skipped cell as it was.
// That a row holds what was written shows nothing: it may have held that already.
func (at *attempt) provesNulls(after *snapshot) bool {
	return at.echo != nil && slices.ContainsFunc(at.writes, func(w write) bool {
		row, ok := after.pinned(w.pin)
		skipped := w.skipped()
		return ok && len(skipped) > 0 && !slices.ContainsFunc(skipped, func(column int) bool { return !row.At(column).Same(w.before.At(column)) })
	})
}

// checkNulls looks for a row that lost every cell under a null. If the nulls are to blame,
// it restores the row and refuses all further writes.
func (a *application) checkNulls(ctx context.Context, at *attempt, after *snapshot) error {
	for _, w := range at.writes {
		row, ok := after.pinned(w.pin)
		skipped := w.skipped()
		if !ok || len(skipped) == 0 || slices.ContainsFunc(skipped, func(column int) bool { return row.At(column).Entered != "" }) {
			continue
		}
		if slices.ContainsFunc(skipped, func(column int) bool { return at.survived(w, column) }) {
			continue // the cells went after the write
		}
		if lockedWithin(after.Grid, row.Index, w.width()) {
			continue // a null that cleared would have been refused
		}
		a.beginUndo()
		if a.broken == nil {
			clears, err := a.nullClears(ctx, w.pin, row)
			if err != nil || !clears {
				return err
			}
			a.broken = errNullClears
		}
		whole := make([]grid.Change, w.width())
		for column := range whole {
			whole[column] = grid.Change{Column: column, Cell: w.before.At(column)}
		}
		if _, err := a.writeRow(ctx, w.pin, whole...); err != nil {
			return err
		}
	}
	a.proven = a.broken == nil && at.provesNulls(after)
	return a.broken
}

// nullClears tries a null on a row that has nothing left to lose: a person may have just cut it away.
func (a *application) nullClears(ctx context.Context, p pin, row grid.Row) (bool, error) {
	first, second := grid.Change{Column: 0, Cell: row.At(0)}, grid.Change{Column: 1, Cell: row.At(1)}
	shown, err := a.writeRow(ctx, p, grid.Change{Column: 0, Cell: grid.TextCell(pinKey)})
	if err == nil {
		shown, err = a.writeRow(ctx, p, second)
	}
	_, cleanErr := persist(ctx, func() ([]string, error) { return a.writeRow(ctx, p, first, second) })
	if err != nil || cleanErr != nil {
		return false, errors.Join(err, cleanErr)
	}
	return len(shown) == 0 || shown[0] != pinKey, nil
}

func (a *application) writeRow(ctx context.Context, p pin, changes ...grid.Change) (shown []string, err error) {
	if err := a.awaitQuota(ctx, writing); err != nil {
		return nil, err
	}
	echoed, err := a.write(ctx, a.Known.ID, []write{{pin: p, changes: changes}})
	return echoed[p].shown, err
}
