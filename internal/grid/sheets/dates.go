package sheets

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// A date is written as its number, so its cell needs a date format first. A format cannot be set
// through a pin, so it goes by index, between two readings of the batch's rows.

const formatField = "userEnteredFormat.numberFormat"

// isoDate reads the same in every locale, and in a download.
var isoDate = &api.NumberFormat{Type: "DATE", Pattern: "yyyy-mm-dd"}

// An address is a cell's row and column.
type address struct{ row, column int }

// formats holds the number formats of some cells. Nil is the automatic one.
type formats map[address]*api.NumberFormat

func isDateType(kind string) bool { return kind == "DATE" || kind == "DATE_TIME" }

func isDate(format *api.NumberFormat) bool { return format != nil && isDateType(format.Type) }

func sameFormat(a, b *api.NumberFormat) bool {
	return a == b || a != nil && b != nil && a.Type == b.Type && a.Pattern == b.Pattern
}

func formatted(format *api.NumberFormat) *api.CellData {
	return &api.CellData{UserEnteredFormat: &api.CellFormat{NumberFormat: format}}
}

// formatsFor returns a format for each cell that is to get a date and would not show it as one.
// A cell gets one try, whatever the next reading says of it.
func (a *application) formatsFor(s *snapshot, writes []write) formats {
	if a.noFormats {
		return nil
	}
	wanted, usual := formats{}, map[int]*api.NumberFormat{}
	for _, w := range writes {
		for _, change := range w.changes {
			at := address{w.before.Index, change.Column}
			if !change.Cell.Date || isDate(s.formats[at]) || placeIn(s.tables, at.row, at.column).date || s.Locked(at.row, at.column) {
				continue
			}
			if _, shown := w.before.At(at.column).ShownDate(); shown || a.formatted[at] != nil {
				continue
			}
			if usual[at.column] == nil {
				usual[at.column] = s.dateFormatOf(at.column)
			}
			wanted[at] = usual[at.column]
		}
	}
	return wanted
}

// dateFormatOf returns the lowest date format in a column, so that new rows look like those above them.
func (s *snapshot) dateFormatOf(column int) *api.NumberFormat {
	found, lowest := isoDate, -1
	for at, format := range s.formats {
		if at.column == column && at.row > lowest && isDate(format) {
			found, lowest = format, at.row
		}
	}
	return found
}

// formatDates sets formats that were chosen from a reading, and takes back any that met a change of columns.
func (a *application) formatDates(ctx context.Context, before *snapshot, wanted formats) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), MaxWriteTime)
	defer cancel()
	setErr := a.setFormats(ctx, wanted)
	if err := a.restoreFormats(ctx, before, wanted); err != nil {
		return fmt.Errorf("check the formats of dates: %w", err)
	}
	if setErr == nil {
		maps.Copy(a.formatted, wanted)
	}
	if !invalid(setErr) {
		return setErr
	}
	if !a.result.Moved {
		a.noFormats = true
		a.noteOnce("sheets.date_format", "Sheets would not format column %s for dates, so they show as numbers; select it, and choose Format > Number > Date",
			grid.ColumnName(slices.MinFunc(slices.Collect(maps.Keys(wanted)), byColumn).column))
	}
	return nil
}

func (a *application) restoreFormats(ctx context.Context, before *snapshot, set formats) error {
	return a.retry(ctx, func() error {
		after, err := a.readRows(ctx, a.pins, coverage{}, withFormats)
		if err != nil {
			return err
		}
		old, _ := before.pinned(a.pins[0])
		header, ok := after.pinned(a.pins[0])
		if !ok || sameHeadings(header, old) && after.Width == before.Width {
			return nil
		}
		a.result.Moved = true
		at := &attempt{recent: before, header: old}
		for _, p := range a.pins[1:] {
			if row, ok := before.pinned(p); ok {
				at.writes = append(at.writes, write{pin: p, before: row})
			}
		}
		columns, repairs := mapColumns(at, header, after), formats{}
		for cell, format := range set {
			was := address{cell.row, columns.before(cell.column)}
			if set[was] == nil && sameFormat(after.formats[cell], format) && !sameFormat(before.formats[was], format) {
				repairs[cell] = before.formats[was]
			}
		}
		if len(repairs) > 0 {
			err = a.awaitQuota(ctx, writing)
		}
		if err != nil {
			return err
		}
		return a.setFormats(ctx, repairs)
	})
}

func byColumn(a, b address) int { return cmp.Or(a.column-b.column, a.row-b.row) }

// setFormats needs write quota in hand, and is never sent again as it is.
// Unlike repeatCell, updateCells reaches the rows that a filter hides.
func (a *application) setFormats(ctx context.Context, wanted formats) error {
	var (
		requests []*api.Request
		run      *api.UpdateCellsRequest
		send     = a.postBatch
	)
	for _, at := range slices.SortedFunc(maps.Keys(wanted), byColumn) {
		if _, follows := wanted[address{at.row - 1, at.column}]; !follows {
			run = &api.UpdateCellsRequest{Fields: formatField, Start: &api.GridCoordinate{SheetId: a.Known.ID, RowIndex: int64(at.row), ColumnIndex: int64(at.column)}}
			requests = append(requests, &api.Request{UpdateCells: run})
		}
		run.Rows = append(run.Rows, &api.RowData{Values: []*api.CellData{formatted(wanted[at])}})
	}
	for some := range slices.Chunk(requests, a.room.allows()) {
		if err := send(ctx, some); err != nil {
			return err
		}
		send = a.sendBatch
	}
	return nil
}
