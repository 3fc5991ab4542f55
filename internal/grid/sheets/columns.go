package sheets

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

const (
	onceKey = "rowcall-columns"
	// onceHours is the cycle by which entries are dated. A daily or weekly addition goes through all of it.
	onceHours = 5
)

// AddColumns inserts, in one atomic request, rather than using spare columns:
// whatever people have just done to the tab, a new column holds nothing to lose.
func (b *book) AddColumns(ctx context.Context, columns grid.NewColumns) error {
	span := dimension(columns.Tab, "COLUMNS", columns.At, len(columns.Names))
	area := encodeArea(columns.Tab, grid.Area{Bottom: grid.End, Left: columns.At, Right: columns.At + len(columns.Names)})
	// An id that is taken fails the whole request. Each addition removes some entries of earlier ones, which keeps
	// them few, but none of this hour or the last: their requests may yet arrive again, from a writer that stalled.
	id, hour := metadataID(columns.Once), time.Now().Unix()/3600
	earlier := hour - 2 - id%(onceHours-2)
	names := strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(strings.Join(columns.Names, "\n")))), 36)
	requests := []*api.Request{
		createMetadata(id, onceKey, fmt.Sprint(names, " ", hour%onceHours), &api.DeveloperMetadataLocation{Spreadsheet: true}),
		deleteMetadata(&api.DeveloperMetadataLookup{MetadataKey: onceKey, MetadataValue: fmt.Sprint(names, " ", earlier%onceHours)}),
		// The columns look like their neighbour, but without its checkboxes and their FALSE, its date format or its hiding.
		// Unlike repeatCell, updateCells reaches the rows that a filter hides.
		{InsertDimension: &api.InsertDimensionRequest{Range: span, InheritFromBefore: columns.At > 0}},
		setRule(area, nil),
		{UpdateCells: &api.UpdateCellsRequest{Range: area, Fields: "userEnteredValue," + formatField}},
		hide(span, false),
	}
	requests = append(requests, headingRequests(columns)...)
	err := b.updateStyled(ctx, requests, styleRequests(columns))
	if err == nil {
		return b.trimCheckboxes(ctx, columns)
	}
	f, ok := errors.AsType[*failure](err)
	switch {
	case ok && f.passing():
		_ = b.trimCheckboxes(ctx, columns) // if only the reply was lost, nobody will ask again
		return err
	case !ok || f.part < 0:
		return err
	case f.kind != createKind:
		return b.explainColumns(ctx, columns, f)
	}
	if found, err := b.search(ctx, &api.DeveloperMetadataLookup{MetadataId: id}); err != nil {
		return err
	} else if len(found) > 0 {
		return b.trimCheckboxes(ctx, columns)
	}
	return noRoom(f)
}

// headingRequests writes the headings of new columns, and hides the one that is to be hidden.
func headingRequests(columns grid.NewColumns) []*api.Request {
	requests := []*api.Request{{UpdateCells: &api.UpdateCellsRequest{
		Start: &api.GridCoordinate{SheetId: columns.Tab, RowIndex: int64(columns.Header), ColumnIndex: int64(columns.At)},
		Rows:  encodeRows([][]grid.Change{grid.NewTab{Names: columns.Names}.Header()}), Fields: "userEnteredValue",
	}}}
	if i := slices.Index(columns.Names, columns.Hidden); i >= 0 {
		requests = append(requests, hide(dimension(columns.Tab, "COLUMNS", columns.At+i, 1), true))
	}
	return requests
}

func hide(columns *api.DimensionRange, hidden bool) *api.Request {
	return &api.Request{UpdateDimensionProperties: &api.UpdateDimensionPropertiesRequest{
		Range: columns, Fields: "hiddenByUser", Properties: &api.DimensionProperties{HiddenByUser: hidden},
	}}
}

// explainColumns finds out, by reading, why Sheets would not add columns.
func (b *book) explainColumns(ctx context.Context, columns grid.NewColumns, refusal *failure) error {
	now, err := b.Read(ctx, columns.Tab, grid.Area{Bottom: grid.End, Left: max(0, columns.At-1), Right: columns.At + 1}, grid.Rows(0, 1))
	headings := strings.Join(columns.Names, `", "`)
	switch {
	case err != nil:
		return err
	case columns.At > now.Width || columns.Header >= now.Height || refusal.kind == "deleteDeveloperMetadata":
		return refusal // someone has changed something since the caller looked
	case slices.ContainsFunc(now.Protected, func(p grid.Protection) bool { return p.Right > columns.At }):
		return saying(refusal, "sheets.columns_protected", `a protected range is in the way of the job's new columns; %s, or add the headings "%s" yourself`,
			b.unprotect(), headings)
	case refusal.kind == "insertDimension":
		return saying(refusal, "sheets.columns_no_room", "the spreadsheet has no room for the job's columns; "+
			"delete unused rows or columns, or add the job's headings to spare ones")
	}
	return saying(refusal, "sheets.columns_refused", `Sheets would not add the job's columns; add the headings "%s" yourself`, headings)
}

func dimension(tab int64, kind string, at, count int) *api.DimensionRange {
	return &api.DimensionRange{
		SheetId: tab, Dimension: kind, StartIndex: int64(at), EndIndex: int64(at + count),
		ForceSendFields: []string{"SheetId", "StartIndex"},
	}
}
