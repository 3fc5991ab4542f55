package sheets

import (
	"cmp"
	"slices"
	"strconv"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// encode lets Sheets find the end of the tab, as it is at that instant. Where that would be below
// a footer, or below checkboxes or formulas that run on past the data, it inserts rows instead.
func (a *addition) encode(now *snapshot, at int) []*api.Request {
	rows, fields := encodeRows(a.Rows), "userEnteredValue"
	if a.dates {
		a.format(rows, now, at)
		fields += "," + formatField
	}
	if !runsOn(now, a.Header, at) {
		return []*api.Request{a.appendCells(rows, fields)}
	}
	return []*api.Request{
		{InsertDimension: &api.InsertDimensionRequest{
			Range: dimension(now.ID, "ROWS", at, len(rows)), InheritFromBefore: at > a.Header+1 || at == now.Height, // not the header's look, if there is another
		}},
		{UpdateCells: &api.UpdateCellsRequest{Start: &api.GridCoordinate{SheetId: now.ID, RowIndex: int64(at)}, Rows: rows, Fields: fields}},
	}
}

func (a *addition) appendCells(rows []*api.RowData, fields string) *api.Request {
	return &api.Request{AppendCells: &api.AppendCellsRequest{SheetId: a.Known.ID, Rows: rows, Fields: fields, ForceSendFields: []string{"SheetId"}}}
}

// runsOn reports whether Sheets may count rows below the data as used. An array formula's
// blank results do not show in a reading, so it goes by any formula that could have some.
func runsOn(now *snapshot, header, end int) bool {
	computed := func(c grid.Cell) bool { return !c.Literal() }
	return !(&grid.Grid{Rows: now.From(end)}).Blank() || len(now.falseBoxes) > 0 ||
		slices.ContainsFunc(slices.Concat(now.Row(header).Cells(), now.Row(end-1).Cells()), computed)
}

// format gives dates a date format. A request sets the format of all of its cells or of none,
// so the others get the one that is waiting for them, or else that of the row above.
func (a *addition) format(rows []*api.RowData, now *snapshot, at int) {
	dates := map[int]*api.NumberFormat{}
	for i, row := range rows {
		for column, cell := range (grid.Row{}).With(a.Rows[i]).Cells() {
			format := now.formats[address{at + i, column}]
			if at-1 > a.Header {
				format = cmp.Or(format, now.formats[address{at - 1, column}])
			}
			if cell.Date && !isDate(format) {
				if dates[column] == nil {
					dates[column] = now.dateFormatOf(column)
				}
				format = dates[column]
			}
			if format != nil {
				row.Values[column].UserEnteredFormat = &api.CellFormat{NumberFormat: format}
			}
		}
	}
}

func encodeRows(rows [][]grid.Change) []*api.RowData {
	encoded := make([]*api.RowData, len(rows))
	for i, changes := range rows {
		encoded[i] = &api.RowData{}
		for _, cell := range (grid.Row{}).With(changes).Cells() {
			data := &api.CellData{}
			switch {
			case cell.Kind == grid.Number:
				n, _ := strconv.ParseFloat(cell.Entered, 64)
				data.UserEnteredValue = &api.ExtendedValue{NumberValue: &n}
			case cell.Kind == grid.Bool:
				data.UserEnteredValue = &api.ExtendedValue{BoolValue: new(cell.Same(grid.BoolCell(true)))}
			case cell.Entered != "":
				data.UserEnteredValue = &api.ExtendedValue{StringValue: &cell.Entered}
			}
			encoded[i].Values = append(encoded[i].Values, data)
		}
	}
	return encoded
}
