package sheets

import (
	"context"
	"fmt"
	"net/http"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// firstLook is how many rows show that most tabs are not blank.
const firstLook = 20

// AddTab implements [grid.Appender]. A title that is taken fails its whole request, so a tab is made once.
func (b *book) AddTab(ctx context.Context, tab grid.NewTab) (grid.Tab, error) {
	tabs, err := b.Tabs(ctx)
	if err != nil {
		return grid.Tab{}, err
	}
	if found, ok := grid.Titled(tabs, tab.Title); ok {
		return b.headIfBlank(ctx, found, tab)
	}
	// A tab that is made again gets another id, so that no late append reaches it. Sheets will not freeze every row.
	made := grid.Tab{ID: randomID(), Title: tab.Title, Height: 2, Width: len(tab.Names)}
	columns := columnsOf(made.ID, tab)
	requests := append([]*api.Request{{AddSheet: &api.AddSheetRequest{Properties: &api.SheetProperties{
		SheetId: made.ID, Title: made.Title,
		GridProperties: &api.GridProperties{RowCount: int64(made.Height), ColumnCount: int64(made.Width), FrozenRowCount: 1},
	}}}}, headingRequests(columns)...)
	refusal := b.retry(ctx, func() error { return b.updateStyled(ctx, requests, styleRequests(columns)) })
	if httpStatus(refusal) != http.StatusBadRequest {
		return made, refusal
	}
	if tabs, err = b.Tabs(ctx); err != nil {
		return grid.Tab{}, err
	}
	if found, ok := grid.Titled(tabs, tab.Title); ok {
		return b.headIfBlank(ctx, found, tab)
	}
	return grid.Tab{}, saying(refusal, "sheets.tab_refused", "Sheets would not add the tab %q; "+
		"shorten its name if that is over 100 characters, or delete unused rows and columns to make room", tab.Title)
}

// headIfBlank inserts the columns in a tab that a person has made for them.
func (b *book) headIfBlank(ctx context.Context, found grid.Tab, tab grid.NewTab) (grid.Tab, error) {
	for _, bottom := range []int{firstLook, grid.End} {
		g, err := b.Read(ctx, found.ID, grid.Rows(0, bottom))
		if err != nil || !g.Blank() {
			return found, err
		}
		found = g.Tab
	}
	columns := columnsOf(found.ID, tab)
	columns.Once = fmt.Sprint("blank ", found.ID, found.Width)
	found.Width += len(tab.Names)
	return found, b.AddColumns(ctx, columns)
}

func columnsOf(id int64, tab grid.NewTab) grid.NewColumns {
	return grid.NewColumns{Tab: id, Names: tab.Names, Hidden: tab.Hidden, Styles: tab.Styles, First: 1}
}
