package sheets

import (
	"context"
	"slices"
	"time"

	"google.golang.org/api/googleapi"
	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// Grid data, unlike values, gives what is shown and what was entered in one instant.
const (
	tabFields = "properties(sheetId,title,hidden,gridProperties(rowCount,columnCount))"
	pinFields = ",rowMetadata(developerMetadata(metadataId))" // an entry for each row, blank ones too
)

// A detail is how much a reading asks about each cell.
type detail string

const (
	headingsOnly detail = "formattedValue,userEnteredValue" // enough to compare headings
	noResults    detail = headingsOnly + ",dataValidation(inputMessage,condition(type)),hyperlink,textFormatRuns,chipRuns"
	wholeCells   detail = noResults + ",effectiveValue"
	withFormats  detail = wholeCells + ",userEnteredFormat(numberFormat)"
)

func readFields(d detail, withPins bool) googleapi.Field {
	data := "startRow,startColumn,rowData(values(" + string(d) + "))"
	if withPins {
		data += pinFields
	}
	return googleapi.Field("sheets(properties,tables,merges,protectedRanges,data(" + data + "))")
}

var errTabGone = problem.New(problem.NotFound, "sheets.tab_gone", "the job's tab has been deleted; restore it, or point the job at another")

func (b *book) Tabs(ctx context.Context) ([]grid.Tab, error) {
	reply, err := b.get(ctx, "sheets("+tabFields+")")
	if err != nil {
		return nil, err
	}
	var tabs []grid.Tab
	for _, sheet := range reply.Sheets {
		if hasCells(sheet) {
			tabs = append(tabs, decodeTab(sheet))
		}
	}
	return tabs, nil
}

func (b *book) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	s, err := b.readWithin(ctx, tab, wholeCells, areas)
	if err != nil {
		return nil, err
	}
	return s.Grid, nil
}

func (b *book) InMemory() bool { return false }

// readWithin is read, less the areas that turn out to start beyond the tab.
// If they are too many for one request, it reads some of the rows between them too.
func (b *book) readWithin(ctx context.Context, tab int64, d detail, areas []grid.Area, pins ...*api.DataFilter) (*snapshot, error) {
	s, err := b.read(ctx, tab, d, areas, pins...)
	if !invalid(err) || len(areas) == 0 {
		return s, err
	}
	tabs, err := b.Tabs(ctx) // the tab has gone or shrunk; asking tells which in any language
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(tabs, func(t grid.Tab) bool { return t.ID == tab })
	if at < 0 {
		return nil, errTabGone
	}
	areas = slices.DeleteFunc(slices.Clone(areas), func(a grid.Area) bool { return a.Top >= tabs[at].Height || a.Left >= tabs[at].Width })
	if len(areas)+len(pins) == 0 { // which would ask for the whole spreadsheet
		return &snapshot{Grid: &grid.Grid{Tab: tabs[at]}, taken: time.Now()}, nil
	}
	for {
		s, err := b.read(ctx, tab, d, areas, pins...)
		if !tooLarge(err) || len(areas) < 2 {
			return s, err
		}
		areas = joinNearest(areas)
	}
}

// joinNearest returns at most half as many areas, which also cover the smaller gaps between them.
func joinNearest(areas []grid.Area) []grid.Area {
	areas = slices.SortedFunc(slices.Values(areas), func(a, b grid.Area) int { return a.Top - b.Top })
	gaps := make([]int, len(areas)-1)
	for i := range gaps {
		gaps[i] = areas[i+1].Top - areas[i].Bottom
	}
	widest, joins := slices.Sorted(slices.Values(gaps))[len(gaps)/2], len(gaps)/2+1
	joined := []grid.Area{areas[0]}
	for i, next := range areas[1:] {
		if last := &joined[len(joined)-1]; gaps[i] <= widest && joins > 0 {
			last.Bottom, last.Left, last.Right = max(last.Bottom, next.Bottom), min(last.Left, next.Left), max(last.Right, next.Right)
			joins--
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// read takes a snapshot of some areas, and of the rows that the pin filters match.
// Only with such a filter does it say where pins are.
func (b *book) read(ctx context.Context, tab int64, d detail, areas []grid.Area, pins ...*api.DataFilter) (*snapshot, error) {
	s, err := b.fetch(ctx, tab, d, areas, pins)
	if err != nil {
		return nil, err
	}
	if err := b.complete(ctx, s, d); err != nil {
		return nil, err
	}
	return s, nil
}

// complete adds to a snapshot what its checkboxes and merges mean, which may take further requests.
func (b *book) complete(ctx context.Context, s *snapshot, d detail) error {
	s.taken = time.Now()
	if err := b.learnCheckboxes(ctx, s); err != nil {
		return err
	}
	s.markCheckboxes(b.checkboxes)
	anchors := s.Grid
	if unread := s.unreadAnchors(); len(unread) > 0 {
		more, err := b.fetch(ctx, s.ID, d, grid.RowsAt(unread), nil)
		if err != nil {
			return err
		}
		anchors = more.Grid
	}
	s.spreadMerges(anchors)
	return nil
}

func (b *book) fetch(ctx context.Context, tab int64, d detail, areas []grid.Area, pins []*api.DataFilter) (*snapshot, error) {
	request := &api.GetSpreadsheetByDataFilterRequest{IncludeGridData: true, DataFilters: slices.Concat(pins, areaFilters(tab, areas))}
	reply, err := b.getByFilter(ctx, request, readFields(d, len(pins) > 0))
	if err != nil {
		return nil, err
	}
	if sheet := reply.tab(tab); sheet != nil {
		return decodeSnapshot(sheet, areas), nil
	}
	if len(areas) == 0 { // none of the pins is left
		return &snapshot{Grid: &grid.Grid{}}, nil
	}
	return nil, errTabGone
}

func (b *book) get(ctx context.Context, fields googleapi.Field) (*api.Spreadsheet, error) {
	return repeatable(ctx, b, "get", func(ctx context.Context) (*api.Spreadsheet, error) {
		return b.service.Get(b.id).Fields(fields).Context(ctx).Do()
	})
}

func areaFilters(tab int64, areas []grid.Area) (filters []*api.DataFilter) {
	for _, area := range areas {
		filters = append(filters, &api.DataFilter{GridRange: encodeArea(tab, area)})
	}
	return filters
}

func encodeArea(tab int64, area grid.Area) *api.GridRange {
	r := &api.GridRange{SheetId: tab, StartRowIndex: int64(area.Top), StartColumnIndex: int64(area.Left), ForceSendFields: []string{"SheetId"}}
	if area.Bottom != grid.End {
		r.EndRowIndex, r.ForceSendFields = int64(area.Bottom), append(r.ForceSendFields, "StartRowIndex")
	}
	if area.Right != grid.End {
		r.EndColumnIndex, r.ForceSendFields = int64(area.Right), append(r.ForceSendFields, "StartColumnIndex")
	}
	return r
}

// Title returns the spreadsheet's name, as Drive lists it.
func (b *book) Title(ctx context.Context) (string, error) {
	reply, err := b.get(ctx, "properties(title)")
	if err != nil || reply.Properties == nil {
		return "", err
	}
	return reply.Properties.Title, nil
}
