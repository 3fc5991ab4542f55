package sheets

import (
	"context"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// ReadTabs implements [grid.TabsReader].
func (b *book) ReadTabs(ctx context.Context, areas map[int64][]grid.Area) (map[int64]grid.Excerpt, error) {
	request := &api.GetSpreadsheetByDataFilterRequest{IncludeGridData: true}
	for tab, within := range areas {
		request.DataFilters = append(request.DataFilters, areaFilters(tab, within)...)
	}
	reply, err := b.getByFilter(ctx, request, readFields(wholeCells, false))
	if invalid(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	excerpts := map[int64]grid.Excerpt{}
	for _, sheet := range reply.Sheets {
		if p := sheet.Properties; hasCells(&sheet.Sheet) && areas[p.SheetId] != nil {
			s := decodeSnapshot(sheet, areas[p.SheetId])
			if err := b.complete(ctx, s, wholeCells); err != nil {
				return nil, err
			}
			excerpts[s.ID] = grid.Excerpt{Grid: s.Grid, Areas: areas[s.ID]}
		}
	}
	return excerpts, nil
}
