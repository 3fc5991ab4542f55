package sheets

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// A write is the changes for one pinned row, and that row as it was just before.
type write struct {
	pin     pin
	before  grid.Row
	changes []grid.Change
}

func (w write) changed(column int) bool {
	return slices.ContainsFunc(w.changes, func(c grid.Change) bool { return c.Column == column })
}

// width is how many cells the write spans. It starts at column A, with null for each cell to leave alone.
func (w write) width() int {
	width := 0
	for _, change := range w.changes {
		width = max(width, change.Column+1)
	}
	return width
}

// landed reports whether a row holds everything that was written.
func (w write) landed(row grid.Row) bool {
	return !slices.ContainsFunc(w.changes, func(c grid.Change) bool { return !holds(row.At(c.Column), c.Cell) })
}

// holds reports whether a cell has what was written. One formatted as plain text may keep a number as text.
func holds(cell, written grid.Cell) bool {
	return cell.Same(written) || written.Kind == grid.Number && cell.Same(grid.TextCell(written.Entered))
}

// An echo is each written row as it was shown in the instant after the write.
type echo map[pin]echoedRow

type echoedRow struct {
	shown []string // without the blank cells at its end
	reach int      // how many columns it speaks for, or 0 if that is not known
}

func (r echoedRow) at(column int) string {
	if column < len(r.shown) {
		return r.shown[column]
	}
	return ""
}

const writeMethod = "values.batchUpdateByDataFilter"

// lastColumn matches the end of a range such as Data!A2:Z2.
var lastColumn = regexp.MustCompile(`[!:]([A-Z]{1,3})\d+$`)

func reachOf(a1 string) (columns int) {
	if match := lastColumn.FindStringSubmatch(a1); match != nil {
		for _, letter := range match[1] {
			columns = 26*columns + int(letter-'A') + 1
		}
	}
	return columns
}

// write sends one request, whose quota has been waited for. It must never be sent again
// as it is: after any error, what the rows hold has to be read first.
func (b *book) write(ctx context.Context, tab int64, writes []write) (echo, error) {
	request := encodeWrites(tab, writes)
	reply, err := send(ctx, b, writing, writeMethod, func(ctx context.Context) (*api.BatchUpdateValuesByDataFilterResponse, error) {
		return b.service.Values.BatchUpdateByDataFilter(b.id, request).Fields("responses(dataFilter,updatedData(range,values))").Context(ctx).Do()
	})
	if err != nil {
		return nil, err
	}
	echoed := echo{}
	for _, response := range reply.Responses {
		if response.DataFilter == nil || response.DataFilter.DeveloperMetadataLookup == nil || response.UpdatedData == nil {
			continue
		}
		var shown []string
		for _, row := range response.UpdatedData.Values {
			for _, value := range row {
				shown = append(shown, fmt.Sprint(value))
			}
		}
		echoed[pin(response.DataFilter.DeveloperMetadataLookup.MetadataId)] = echoedRow{shown, reachOf(response.UpdatedData.Range)}
	}
	return echoed, nil
}

// encodeWrites writes RAW, so that text stays text. Only putting back a person's formula
// needs Sheets to parse the values, and then all text is quoted.
func encodeWrites(tab int64, writes []write) *api.BatchUpdateValuesByDataFilterRequest {
	request := &api.BatchUpdateValuesByDataFilterRequest{ValueInputOption: "RAW", IncludeValuesInResponse: true}
	parsed := slices.ContainsFunc(writes, func(w write) bool {
		return slices.ContainsFunc(w.changes, func(c grid.Change) bool { return c.Cell.Kind == grid.Formula })
	})
	if parsed {
		request.ValueInputOption = "USER_ENTERED"
	}
	for _, w := range writes {
		values, columns := make([]any, w.width()), []int(nil)
		for _, change := range w.changes {
			values[change.Column], columns = encodeCell(change.Cell, parsed), append(columns, change.Column)
		}
		if !w.pin.byNumber() {
			request.Data = append(request.Data, &api.DataFilterValueRange{DataFilter: w.pin.filter(), MajorDimension: "ROWS", Values: [][]any{values}})
			continue
		}
		for _, area := range columnsAt(columns) {
			area.Top, area.Bottom = w.pin.number(), w.pin.number()+1
			request.Data = append(request.Data, &api.DataFilterValueRange{
				DataFilter: &api.DataFilter{GridRange: encodeArea(tab, area)}, MajorDimension: "ROWS", Values: [][]any{values[area.Left:area.Right]},
			})
		}
	}
	return request
}

func encodeCell(cell grid.Cell, parsed bool) any {
	switch {
	case cell.Kind == grid.Number:
		n, _ := strconv.ParseFloat(cell.Entered, 64)
		return n
	case cell.Kind == grid.Bool:
		return cell.Same(grid.BoolCell(true))
	case cell.Kind == grid.Text && parsed && cell.Entered != "":
		return "'" + cell.Entered
	}
	return cell.Entered
}
