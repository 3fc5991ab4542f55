package sheets

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

const (
	maxWriteBytes = 2 << 20 // Google's advice for one request
	maxReadBytes  = 8 << 20
)

// An application is one batch on its way into the sheet. Sheets has no compare-and-set, so:
//
//  1. pin the header and the rows, which guards against sorts, inserts, deletes and moves;
//  2. with write quota in hand, read them through the pins and decide the changes;
//  3. write through the pins at once;
//  4. compare the echo of the rows and the header with step 2. Cut and paste, or a column
//     added or removed, is no move of a row; undo whatever the write did because of one.
type application struct {
	*book
	grid.Batch
	headings  grid.Row    // the header as the batch knew it, for Known may come to have it elsewhere
	pins      []pin       // the header's, then one for each row taken on
	places    map[pin]int // where they were last seen, for readings that do not say
	written   []int       // the columns that the batch is expected to change
	dates     bool        // it is expected to write some
	formatted formats     // the cells that it has given a date format
	failed    bool        // a write has, and may yet land
	result    grid.Applied
}

func (b *book) Apply(ctx context.Context, batch grid.Batch) (grid.Applied, error) {
	if b.broken != nil {
		return grid.Applied{}, b.broken
	}
	a := &application{book: b, Batch: batch, headings: batch.Known.Row(batch.Header), formatted: formats{}}
	for {
		switch err := a.run(ctx); {
		case errors.Is(err, errMoving):
			a.result.Moved = true
			return a.result, nil
		case !errors.Is(err, errRepin):
			return a.result, err
		case a.result.Taken > 0:
			return a.result, nil
		}
	}
}

func (a *application) run(ctx context.Context) error {
	if err := a.learnProtections(ctx); err != nil {
		return err
	}
	rows, weight, room := []int{a.Header}, 0, a.room.allows()
	for _, index := range a.Rows {
		if weight += grid.Weight([]grid.Row{a.Known.Row(index)}); len(rows) > 1 && (len(rows) >= room || weight > a.detail().fits(maxReadBytes)) {
			break
		}
		rows = append(rows, index)
		a.expect(a.Edit(a.Known.Row(index)))
	}
	set, err := a.pinRows(ctx, rows, room)
	for a.result.Taken < len(rows)-1 && !a.result.Moved && err == nil {
		err = a.retry(ctx, func() error { return a.writeSome(ctx) })
	}
	if err == nil && !a.result.Moved && !a.failed {
		a.reusable = set
	}
	return err
}

// writeSome takes steps 2 to 4 for as many of the rows that are left as one write can carry.
// It returns a bare [failure] only from the write, and only when going back to step 2 is safe.
func (a *application) writeSome(ctx context.Context) error {
	if err := a.awaitQuota(ctx, writing); err != nil {
		return err
	}
	coverage, d := cover(a.Batch, a.written), a.detail()
	now, err := a.readRows(ctx, a.pins, coverage, d)
	if a.shrinks(err) {
		return errRepin
	} else if err != nil {
		return fmt.Errorf("read the pinned rows: %w", err)
	}
	if d == noResults && needsResults(now.Grid, a.Known.Unread) {
		a.computed = true
		return nil // to read again, with them
	}
	header, ok := now.pinned(a.pins[0])
	if !ok || !sameHeadings(header, a.headings) {
		a.result.Moved = true
		return nil
	}
	a.result.Moved = header.Index != a.Header
	writes, taken := a.plan(now)
	expected := len(a.written)
	for _, w := range writes {
		a.expect(w.changes)
	}
	if coverage.narrow() && len(a.written) > expected || a.dates && d != withFormats {
		return nil // to read again, with those columns or with formats
	}
	if wanted := a.formatsFor(now, writes); len(wanted) > 0 {
		return a.formatDates(ctx, now, wanted) // and then to read again
	}
	if coverage.whole {
		a.Known.Rows = now.Rows
	} else if !a.result.Moved {
		for _, p := range a.pins[1:] {
			row, _ := now.pinned(p)
			a.Known.Put(row.Packed())
		}
	}
	if len(writes) > 0 {
		at := &attempt{known: a.Known, recent: now, coverage: coverage, inputs: a.Inputs, header: header, writes: writes}
		if err := a.writeAndCheck(ctx, at); err != nil {
			return err
		}
	}
	a.result.Taken = taken
	return nil
}

func (a *application) expect(changes []grid.Change) {
	for _, change := range changes {
		a.dates = a.dates || change.Cell.Date && !a.noFormats
		if !slices.Contains(a.written, change.Column) {
			a.written = append(a.written, change.Column)
		}
	}
}

// plan returns the next writes, and how many of the batch's rows are dealt with once they land.
func (a *application) plan(now *snapshot) (writes []write, taken int) {
	size, risked := 0, false
	for i, p := range a.pins[1:] {
		row, ok := now.pinned(p)
		known := a.Known.Row(a.Rows[i])
		if !ok || row.Index != known.Index || known.Width() > 0 && !sameIn(a.Inputs, row, known) {
			a.result.Moved = true
		}
		if !ok || i < a.result.Taken || taken > 0 || row.Index <= now.pins[a.pins[0]] {
			continue
		}
		w := write{pin: p, before: row, changes: a.Edit(row)}
		if len(w.changes) == 0 {
			continue
		}
		for _, change := range w.changes {
			size += len(change.Cell.Entered) + 50
		}
		// Until a null has been seen to leave a cell alone, only one row is put at risk.
		risky := !a.proven && len(w.skipped()) > 0
		if len(writes) > 0 && (size > maxWriteBytes || risky && risked) {
			taken = i
			continue
		}
		writes, risked = append(writes, w), risked || risky
	}
	if taken == 0 {
		taken = len(a.pins) - 1
	}
	return writes, taken
}

func sameHeadings(a, b grid.Row) bool {
	for column := range max(a.Width(), b.Width()) {
		if !alike(a.At(column), b.At(column)) {
			return false
		}
	}
	return true
}

func sameIn(columns []int, a, b grid.Row) bool {
	return !slices.ContainsFunc(columns, func(column int) bool { return !alike(a.At(column), b.At(column)) })
}

// alike reports whether two readings could be of one cell. What a formula shows may change by itself,
// and a date that was just written is shown in its cell's format.
func alike(a, b grid.Cell) bool {
	return a.Shown == b.Shown || (a.Kind == grid.Formula || a.Kind == grid.Spilled || a.Date || b.Date) && a.Same(b)
}
