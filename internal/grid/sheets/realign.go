package sheets

import (
	"context"
	"errors"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

const realignTries = 5

// realign moves the values of new rows to their headings, if columns moved before the rows landed.
// It knows such a row by its values, which stand where their columns were.
func (a *addition) realign(ctx context.Context, before *grid.Grid) error {
	old, sent := a.Known.Row(a.Header), indexRows(a.Rows)
	for range realignTries {
		now, _, err := grid.Scan(ctx, a.book, before.Tab)
		if err != nil {
			return err
		}
		header := now.Row(findHeader(now, old))
		columns := mapColumns(&attempt{header: old, recent: &snapshot{Grid: before}}, header, &snapshot{Grid: now})
		batch := grid.Batch{Known: now, Header: header.Index, Edit: func(row grid.Row) []grid.Change { return columns.realigned(row, sent.find(row)) }}
		for _, row := range now.From(header.Index + 1) {
			if len(batch.Edit(row)) > 0 {
				batch.Rows = append(batch.Rows, row.Index)
			}
		}
		var applied grid.Applied
		for len(batch.Rows) > 0 && !applied.Moved {
			if applied, err = a.Apply(ctx, batch); err != nil {
				return err
			}
			batch.Rows = batch.Rows[applied.Taken:]
		}
		if !applied.Moved {
			return nil
		}
	}
	return errors.New("move new rows under their headings: the columns keep moving")
}

// sentRows files rows under their last value, which is most often a receipt.
type sentRows map[sentValue][][]grid.Change

type sentValue struct {
	column  int
	entered string
}

func indexRows(rows [][]grid.Change) sentRows {
	sent := sentRows{}
	for _, changes := range rows {
		if changes = slices.DeleteFunc(slices.Clone(changes), func(c grid.Change) bool { return c.Cell.Empty() }); len(changes) > 0 {
			last := changes[len(changes)-1]
			key := sentValue{last.Column, last.Cell.Entered}
			sent[key] = append(sent[key], changes)
		}
	}
	return sent
}

// find returns the sent values that a row holds in the columns that they were sent to, or nil.
func (s sentRows) find(row grid.Row) []grid.Change {
	for column, cell := range row.All() {
		for _, changes := range s[sentValue{column, cell.Entered}] {
			if hasValues(row, changes) {
				return changes
			}
		}
	}
	return nil
}

// realigned returns the changes that take a row's values to where their columns now are, over nothing else.
func (m columnMap) realigned(row grid.Row, sent []grid.Change) (changes []grid.Change) {
	want := row.With(nil)
	for _, c := range sent {
		want.Set(c.Column, grid.Cell{})
	}
	for _, c := range sent {
		if now := m.now(c.Column); now >= 0 && (want.At(now).Empty() || want.At(now).Unticked) {
			want = want.With([]grid.Change{{Column: now, Cell: c.Cell}})
		}
	}
	for column, cell := range want.All() {
		if !cell.Same(row.At(column)) {
			changes = append(changes, grid.Change{Column: column, Cell: cell})
		}
	}
	return changes
}
