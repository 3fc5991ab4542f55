package sheets

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// Google translates its errors, so the cause of a refusal is found by reading the tab.

// errRepin means that a batch must begin again, as the book now pins other rows or fewer.
var errRepin = errors.New("the rows are to be pinned again")

// afterPinRefusal deals with Sheets refusing to pin rows[at].
func (a *application) afterPinRefusal(ctx context.Context, rows []int, at int, refusal error) error {
	row := rows[at]
	now, err := a.Read(ctx, a.Known.ID, grid.Rows(0, 1), grid.Rows(row, row+1))
	if err != nil {
		return fmt.Errorf("check a refused pin: %w", err)
	}
	lockedRowPinned := !a.avoidLocks && slices.ContainsFunc(rows[:at], func(row int) bool { return lockedWithin(a.Known, row, a.Known.Width) })
	switch {
	case row >= now.Height:
		a.result.Moved = true
		return nil
	case lockedWithin(now, row, now.Width) && !lockedRowPinned:
		return a.keepOffLocks()
	case at < 2: // the header and one row
		return noRoom(refusal)
	}
	if a.room.pins, a.room.foundAt = at, time.Now(); at < fewPins {
		a.noteOnce("sheets.little_room", "an add-on or a script has nearly used up the tab's developer metadata, so rowcall can write only %d rows at a time; "+
			"to go faster, remove that metadata, or paste the rows into a new tab", at-1)
	}
	return errRepin
}

// afterRefusal keeps a write that lost a pin, or strayed into a protected column or off the grid, from being blamed on the job.
func (a *application) afterRefusal(ctx context.Context, at *attempt, withHeader bool, refusal error) error {
	f, ok := errors.AsType[*failure](refusal)
	if !ok || f.passing() {
		return refusal
	}
	now, err := a.readRows(ctx, a.pins, coverage{}, wholeCells)
	if err != nil {
		return fmt.Errorf("check a refused write: %w", err)
	}
	header, ok := now.pinned(a.pins[0])
	moved := func(w write) bool { row, ok := now.pinned(w.pin); return !ok || row.Index != w.before.Index }
	if !ok || header.Index != at.header.Index || !sameHeadings(header, at.header) || slices.ContainsFunc(at.writes, moved) {
		a.result.Moved = true
		return nil
	}
	for _, w := range at.writes {
		for _, change := range w.changes {
			if now.Locked(w.before.Index, change.Column) {
				return problem.New(problem.BadSheet, "sheets.protected", "%s is protected; %s", grid.A1(w.before.Index, change.Column), a.unprotect())
			}
		}
	}
	if withHeader && (f.part < 0 || f.part == len(at.writes)) {
		a.noEmptyWrite = true
		return errRepin
	}
	if slices.ContainsFunc(at.writes, func(w write) bool { return !w.pin.byNumber() && lockedWithin(now.Grid, w.before.Index, w.width()) }) {
		return a.keepOffLocks() // it was the nulls
	}
	if a.shrinks(refusal) {
		return errRepin
	}
	cells := cellsOf(at.writes[min(max(f.part, 0), len(at.writes)-1):][:1])
	if quotes(f.words, at.writes) {
		return problem.New(problem.BadSheet, "sheets.write_refused", "Sheets refused a write to %s for a reason that may quote a cell; "+
			"try typing in those cells, and fix whatever stops you", cells)
	}
	return problem.New(problem.BadSheet, "sheets.write_refused_saying", "Sheets refused a write to %s, saying %q; "+
		"try typing in those cells, and fix whatever stops you", cells, f.words)
}

// keepOffLocks has rows with a protected cell written by number from now on.
func (a *application) keepOffLocks() error {
	if a.avoidLocks { // the protection is newer than the writer's reading
		a.result.Moved = true
		return nil
	}
	a.avoidLocks = true
	return errRepin
}

// shrinks halves the batches if a request may have been too large.
func (a *application) shrinks(err error) bool {
	if !tooLarge(err) || len(a.pins) <= 2 {
		return false
	}
	a.room.pins, a.room.foundAt = 1+len(a.pins)/2, time.Now()
	return true
}

func (b *book) unprotect() words.Message {
	return words.New("sheets.unprotect", "let %s edit it, under Data > Protect sheets and ranges", who(b.config.Account))
}

// lockedWithin reports whether any of a row's first cells is protected.
func lockedWithin(g *grid.Grid, row, width int) bool {
	for column := 0; column < width && len(g.Protected) > 0; column++ {
		if g.Locked(row, column) {
			return true
		}
	}
	return false
}

// quotes reports whether some words could hold the start of a cell that was sent, or any escaped text.
func quotes(said string, writes []write) bool {
	return strings.Contains(said, `\`) || slices.ContainsFunc(writes, func(w write) bool {
		return slices.ContainsFunc(w.changes, func(c grid.Change) bool {
			return c.Cell.Entered != "" && strings.Contains(said, fmt.Sprintf("%.6s", c.Cell.Entered))
		})
	})
}
