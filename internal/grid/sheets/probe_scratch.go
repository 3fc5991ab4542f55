package sheets

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

const (
	scratchTitle = "probe by rowcall"
	// scratchKey is as long as pinKey but another, since a run that starts deletes every pin.
	scratchKey   = "rcprobe"
	scratchWidth = 5
	bandHeight   = 8
)

// A scratch is the probe's tab. Each belief has a band of rows to itself, which begins as
// [scratchRows] with pins on the second and third. Bands are used from the bottom up, so that
// inserting or deleting a row moves none that is still needed.
type scratch struct {
	*book
	tab   int64
	bands int
	ids   pin     // the first of the pins that the tab begins with
	owned []int64 // the ids of metadata that may have been put on the spreadsheet itself

	top           int // of the current band
	second, third pin
}

func newScratch(c *Client, spreadsheet string) *scratch {
	b := c.open(spreadsheet)
	// Another run's pins must stay, and no run's tag has a tilde.
	b.disarmed, b.tag = true, "~"+b.tag[1:]
	return &scratch{book: b, tab: randomID(), ids: pin(randomID()), bands: len(probeBeliefs)}
}

// randomID leaves room for a full batch of ids after it.
func randomID() int64 { return 1 + rand.Int64N(math.MaxInt32-maxPins) } //nolint:gosec // ids are not secrets

// scratchRow is a row of a band, with a cell of each kind.
func scratchRow(name string) []*api.ExtendedValue {
	return []*api.ExtendedValue{{StringValue: &name}, {FormulaValue: new("=1+2")}, {NumberValue: new(0.0)}, {BoolValue: new(false)}, {FormulaValue: new("=NOSUCHFUNCTION()")}}
}

var scratchRows = []string{"b", "c", "a"}

func (s *scratch) enter(band int) {
	s.top = (s.bands - 1 - band) * bandHeight
	s.second, s.third = s.ids+pin(2*band), s.ids+pin(2*band+1)
}

// spare is the first of enough blank rows for a full batch.
func (s *scratch) spare() int { return (s.bands + 1) * bandHeight }

// chooseID makes sure that the tab to be removed cannot be one of the user's.
func (s *scratch) chooseID(ctx context.Context) error {
	now, err := s.outline(ctx)
	for err == nil && s.among(now) != nil {
		s.tab = randomID()
	}
	return err
}

func (s *scratch) create(ctx context.Context) error {
	err := s.change(ctx, &api.Request{AddSheet: &api.AddSheetRequest{Properties: &api.SheetProperties{
		SheetId: s.tab, Title: fmt.Sprint(scratchTitle, " ", s.tab),
		GridProperties: &api.GridProperties{RowCount: int64(s.spare() + maxPins + bandHeight), ColumnCount: scratchWidth},
	}}})
	if err != nil {
		return err
	}
	var requests []*api.Request
	for band := range s.bands {
		s.enter(band)
		requests = append(requests, s.fill(scratchRows...), s.pinAt(s.second, s.top+1), s.pinAt(s.third, s.top+2))
	}
	return s.change(ctx, requests...)
}

// remove deletes only what it sees, so it is safe to repeat after a lost reply.
func (s *scratch) remove(ctx context.Context) error {
	deleteTab := &api.Request{DeleteSheet: &api.DeleteSheetRequest{SheetId: s.tab}}
	return s.retry(ctx, func() error {
		now, err := s.outline(ctx)
		if err != nil {
			_ = s.change(ctx, deleteTab) // writes may work while reads do not
			return fmt.Errorf("look for the tab: %w", err)
		}
		var requests []*api.Request
		for _, m := range now.DeveloperMetadata {
			if slices.Contains(s.owned, m.MetadataId) {
				requests = append(requests, deleteMetadata(&api.DeveloperMetadataLookup{MetadataId: m.MetadataId}))
			}
		}
		if sheet := s.among(now); sheet != nil {
			for _, p := range sheet.ProtectedRanges {
				requests = append(requests, &api.Request{DeleteProtectedRange: &api.DeleteProtectedRangeRequest{ProtectedRangeId: p.ProtectedRangeId}})
			}
			requests = append(requests, deleteTab)
		}
		if len(requests) == 0 {
			return nil
		}
		return s.sendBatch(ctx, requests)
	})
}

// outline reads the spreadsheet's own metadata, and each tab's id and protections.
func (s *scratch) outline(ctx context.Context) (*api.Spreadsheet, error) {
	return s.get(ctx, "developerMetadata(metadataId),sheets(properties(sheetId),protectedRanges)")
}

func (s *scratch) among(spreadsheet *api.Spreadsheet) *api.Sheet {
	for _, sheet := range spreadsheet.Sheets {
		if sheet.Properties != nil && sheet.Properties.SheetId == s.tab {
			return sheet
		}
	}
	return nil
}

// sendOnce repeats a write only when the quota refused it: a second try of one that had landed would mislead.
func (s *scratch) sendOnce(ctx context.Context, request func() error) error {
	return s.retry(ctx, func() error {
		err := request()
		if err != nil && httpStatus(err) != http.StatusTooManyRequests {
			err = fmt.Errorf("probe: %w", err)
		}
		return err
	})
}

// change makes a batch with none of a run's fallbacks, which would hide a false belief.
func (s *scratch) change(ctx context.Context, requests ...*api.Request) error {
	return s.sendOnce(ctx, func() error { return s.sendBatch(ctx, requests) })
}

// put makes the write that a run makes.
func (s *scratch) put(ctx context.Context, writes ...write) (echoed echo, err error) {
	err = s.sendOnce(ctx, func() (err error) {
		if err = s.awaitQuota(ctx, writing); err == nil {
			echoed, err = s.write(ctx, s.tab, writes)
		}
		return err
	})
	return echoed, err
}

// textsAt returns a write of texts, from a column on.
func textsAt(p pin, column int, texts ...string) write {
	w := write{pin: p}
	for i, text := range texts {
		w.changes = append(w.changes, grid.Change{Column: column + i, Cell: grid.TextCell(text)})
	}
	return w
}

// look makes the read that a run makes, and returns the blocks as Sheets gave them.
func (s *scratch) look(ctx context.Context, filters ...*api.DataFilter) (*tabData, error) {
	fields := readFields(wholeCells, filters[0].DeveloperMetadataLookup != nil)
	reply, err := s.getByFilter(ctx, &api.GetSpreadsheetByDataFilterRequest{IncludeGridData: true, DataFilters: filters}, fields)
	if err != nil {
		return nil, err
	}
	if sheet := reply.tab(s.tab); sheet != nil {
		return sheet, nil
	}
	return &tabData{Sheet: api.Sheet{Properties: &api.SheetProperties{GridProperties: &api.GridProperties{}}}}, nil
}

func (s *scratch) band(ctx context.Context) (*grid.Grid, error) {
	return s.Read(ctx, s.tab, grid.Rows(s.top, s.top+bandHeight-1)) // a deleted row lets the next band in
}

// begins reports whether the band's first column holds these texts.
func (s *scratch) begins(ctx context.Context, texts ...string) (bool, error) {
	g, err := s.band(ctx)
	if err != nil {
		return false, err
	}
	got := make([]string, len(texts))
	for i := range got {
		got[i] = g.Row(s.top + i).At(0).Entered
	}
	return slices.Equal(got, texts), nil
}

func (s *scratch) fill(names ...string) *api.Request {
	request := &api.UpdateCellsRequest{Start: &api.GridCoordinate{SheetId: s.tab, RowIndex: int64(s.top)}, Fields: "userEnteredValue"}
	for _, name := range names {
		row := &api.RowData{}
		for _, value := range scratchRow(name) {
			row.Values = append(row.Values, &api.CellData{UserEnteredValue: value})
		}
		request.Rows = append(request.Rows, row)
	}
	return &api.Request{UpdateCells: request}
}

// area and row count from the top of the band.
func (s *scratch) area(top, bottom, left, right int) *api.GridRange {
	return encodeArea(s.tab, grid.Area{Top: s.top + top, Bottom: s.top + bottom, Left: left, Right: right})
}

func (s *scratch) row(index int) *api.DimensionRange { return dimension(s.tab, "ROWS", s.top+index, 1) }

func (s *scratch) pinAt(p pin, row int) *api.Request {
	return createMetadata(int64(p), scratchKey, s.tag, &api.DeveloperMetadataLocation{DimensionRange: dimension(s.tab, "ROWS", row, 1)})
}

// onSpreadsheet returns a request for metadata on the spreadsheet itself, which goes with the tab.
func (s *scratch) onSpreadsheet() (id int64, create *api.Request) {
	id = randomID()
	s.owned = append(s.owned, id)
	return id, createMetadata(id, scratchKey, s.tag, &api.DeveloperMetadataLocation{Spreadsheet: true})
}

// lockOut protects a range against this account, if Sheets lets it.
func (s *scratch) lockOut(ctx context.Context, area *api.GridRange) error {
	err := s.change(ctx, &api.Request{AddProtectedRange: &api.AddProtectedRangeRequest{ProtectedRange: &api.ProtectedRange{
		Range: area, Editors: &api.Editors{ForceSendFields: []string{"Users"}},
	}}})
	if turnedDown(err) { // "You can't remove yourself as an editor"
		return probeCanEdit
	} else if err != nil {
		return err
	}
	g, err := s.band(ctx)
	if err == nil && !g.Locked(int(area.StartRowIndex), 0) {
		return probeCanEdit
	}
	return err
}
