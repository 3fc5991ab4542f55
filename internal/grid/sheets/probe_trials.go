package sheets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// Each trial reports whether its belief holds. One that is not about null writes from column A,
// and one that is not about pins reads by range, so that one false belief makes no other look false.

func (s *scratch) readGivesValues(ctx context.Context) (bool, error) {
	sheet, err := s.look(ctx, s.second.filter())
	if err != nil {
		return false, disproving(err)
	}
	row := decodeSnapshot(sheet, nil).Row(s.top + 1)
	return intact(row, 0) && row.At(2).Shown == "0" && row.At(4).Failed, nil
}

// intact reports whether a band's second row is as it began, from a column on.
func intact(row grid.Row, from int) bool {
	for column, value := range scratchRow(scratchRows[1]) {
		entered := &valueData{StringValue: value.StringValue, FormulaValue: value.FormulaValue, NumberValue: (*number)(value.NumberValue), BoolValue: value.BoolValue}
		if column >= from && !row.At(column).Same(decodeValue(entered)) {
			return false
		}
	}
	return true
}

func (s *scratch) readNamesPins(ctx context.Context) (bool, error) {
	blank := pin(randomID())
	if err := s.change(ctx, s.pinAt(blank, s.top+5)); err != nil {
		return false, err
	}
	sheet, err := s.look(ctx, blank.filter(), s.second.filter(), pin(randomID()).filter())
	if err != nil {
		return false, disproving(err)
	}
	pins := decodeSnapshot(sheet, nil).pins
	return pins[s.second] == s.top+1 && pins[blank] == s.top+5, nil
}

func (s *scratch) readSeparatesRows(ctx context.Context) (bool, error) {
	sheet, err := s.look(ctx, s.second.filter(), s.third.filter())
	return err == nil && len(sheet.Data) == 2, err
}

func (s *scratch) readIsClipped(ctx context.Context) (bool, error) {
	_, err := s.look(ctx, &api.DataFilter{GridRange: encodeArea(s.tab, grid.Rows(s.spare(), s.spare()+2*maxPins))})
	return true, disproving(err)
}

func (s *scratch) nullSkips(ctx context.Context) (bool, error) {
	if _, err := s.put(ctx, textsAt(s.second, 2, "", "new")); err != nil {
		return false, disproving(err)
	}
	g, err := s.band(ctx)
	if err != nil {
		return false, err
	}
	row := g.Row(s.top + 1)
	return row.At(0).Entered == "c" && row.At(1).Kind == grid.Formula && row.At(2).Empty() && row.At(3).Entered == "new" && intact(row, 4), nil
}

func (s *scratch) echoIsWhole(ctx context.Context) (bool, error) {
	echoed, err := s.put(ctx, textsAt(s.second, 0, "x"))
	row := echoed[s.second]
	return len(row.shown) == scratchWidth && row.reach >= scratchWidth && row.shown[0] == "x", err
}

func (s *scratch) emptyWriteIsEchoed(ctx context.Context) (bool, error) {
	echoed, err := s.put(ctx, write{pin: s.second})
	return len(echoed[s.second].shown) > 0, disproving(err)
}

func (s *scratch) textStaysText(ctx context.Context) (bool, error) {
	w := textsAt(s.second, 0, "=1+2", "007", "1-2", "TRUE", "'引用\n\"x\"")
	if _, err := s.put(ctx, w); err != nil {
		return false, disproving(err)
	}
	g, err := s.band(ctx)
	return err == nil && w.landed(g.Row(s.top+1)), err
}

func (s *scratch) longestCellFits(ctx context.Context) (bool, error) {
	longest := strings.Repeat("😀", 25_000) // two UTF-16 units each
	if _, err := s.put(ctx, textsAt(s.third, 0, longest)); err != nil {
		return false, disproving(err)
	}
	_, err := s.put(ctx, textsAt(s.second, 0, "x"), textsAt(s.third, 0, longest+"!"))
	if !turnedDown(err) { // more room does no harm
		return true, err
	}
	return s.begins(ctx, "b", "c", longest)
}

// landsAfter makes some edits, writes x through the second row's pin, and compares the band.
func (s *scratch) landsAfter(ctx context.Context, want []string, edits ...*api.Request) (bool, error) {
	if err := s.change(ctx, edits...); err != nil {
		return false, err
	}
	if _, err := s.put(ctx, textsAt(s.second, 0, "x")); err != nil {
		return false, disproving(err)
	}
	return s.begins(ctx, want...)
}

func (s *scratch) pinFollowsSort(ctx context.Context) (bool, error) {
	return s.landsAfter(ctx, []string{"a", "b", "x"}, &api.Request{SortRange: &api.SortRangeRequest{
		Range: s.area(0, 3, 0, grid.End), SortSpecs: []*api.SortSpec{{SortOrder: "ASCENDING", ForceSendFields: []string{"DimensionIndex"}}},
	}})
}

func (s *scratch) pinFollowsMoves(ctx context.Context) (bool, error) {
	return s.landsAfter(ctx, []string{"", "", "a", "x"},
		&api.Request{InsertDimension: &api.InsertDimensionRequest{Range: dimension(s.tab, "ROWS", s.top+1, 2)}},
		&api.Request{DeleteDimension: &api.DeleteDimensionRequest{Range: s.row(0)}},
		&api.Request{MoveDimension: &api.MoveDimensionRequest{Source: s.row(2), DestinationIndex: int64(s.top + 4)}})
}

func (s *scratch) pinIgnoresPaste(ctx context.Context) (bool, error) {
	return s.landsAfter(ctx, []string{"b", "x", "a", "c"}, &api.Request{CutPaste: &api.CutPasteRequest{
		Source: s.area(1, 2, 0, grid.End), Destination: &api.GridCoordinate{SheetId: s.tab, RowIndex: int64(s.top + 3)}, PasteType: "PASTE_NORMAL",
	}})
}

func (s *scratch) lostPinWritesNothing(ctx context.Context) (bool, error) {
	err := s.change(ctx, deleteMetadata(s.second.filter().DeveloperMetadataLookup), &api.Request{DeleteDimension: &api.DeleteDimensionRequest{Range: s.row(2)}})
	if err != nil {
		return false, err
	}
	if _, err := s.put(ctx, textsAt(s.second, 0, "x"), textsAt(s.third, 0, "y")); err != nil && !turnedDown(err) {
		return false, err
	}
	return s.begins(ctx, "b", "c", "")
}

func (s *scratch) lostPinIsAccepted(ctx context.Context) (bool, error) {
	if err := s.change(ctx, deleteMetadata(s.third.filter().DeveloperMetadataLookup)); err != nil {
		return false, err
	}
	_, err := s.put(ctx, textsAt(s.second, 0, "x"), textsAt(s.third, 0, "y"))
	return true, disproving(err)
}

func (s *scratch) emptyDeleteSucceeds(ctx context.Context) (bool, error) {
	return true, disproving(s.change(ctx, deleteMetadata(&api.DeveloperMetadataLookup{MetadataKey: scratchKey + "-none"})))
}

func (s *scratch) idCanBeReused(ctx context.Context) (bool, error) {
	id, create := s.onSpreadsheet()
	return true, disproving(s.change(ctx, create, deleteMetadata(&api.DeveloperMetadataLookup{MetadataId: id}), create))
}

func (s *scratch) takenIDFailsAll(ctx context.Context) (bool, error) {
	_, create := s.onSpreadsheet()
	if err := s.change(ctx, create); err != nil {
		return false, err
	}
	if err := s.change(ctx, s.fill("x"), create); !turnedDown(err) {
		return false, err
	}
	return s.begins(ctx, scratchRows...)
}

func (s *scratch) lookupNeedsAll(ctx context.Context) (bool, error) {
	kept, createKept := s.onSpreadsheet()
	deleted, createDeleted := s.onSpreadsheet()
	if err := s.change(ctx, createKept, createDeleted); err != nil {
		return false, err
	}
	for _, lookup := range []*api.DeveloperMetadataLookup{
		{MetadataId: kept, MetadataKey: scratchKey + "-none", MetadataValue: s.tag},
		{MetadataId: kept, MetadataKey: scratchKey, MetadataValue: s.tag + "-none"},
		{MetadataId: deleted, MetadataKey: scratchKey, MetadataValue: s.tag},
	} {
		if err := s.change(ctx, deleteMetadata(lookup)); err != nil && !turnedDown(err) {
			return false, err
		}
	}
	now, err := s.outline(ctx)
	has := func(id int64) bool {
		return slices.ContainsFunc(now.DeveloperMetadata, func(m *api.DeveloperMetadata) bool { return m.MetadataId == id })
	}
	return err == nil && has(kept) && !has(deleted), err
}

// unique returns a name that no job has.
func (s *scratch) unique(name string) string { return fmt.Sprint(scratchKey, s.tab, name) }

func (s *scratch) markExcludes(ctx context.Context) (bool, error) {
	first := grid.Mark{Job: s.unique("job"), Ledger: s.unique("first"), Until: time.Now().Add(time.Hour)}
	second := grid.Mark{Job: first.Job, Ledger: s.unique("second"), Until: first.Until}
	s.owned = append(s.owned, s.markID(first))
	for _, mark := range []grid.Mark{first, first, second} { // made, renewed and contested
		standing, err := s.Mark(ctx, mark)
		if errors.Is(err, errMarkChanges) { // nobody else has this job
			return false, nil
		} else if err != nil || standing.Ledger != first.Ledger {
			return false, disproving(err)
		}
	}
	return true, nil
}

func (s *scratch) columnsArriveEmpty(ctx context.Context) (bool, error) {
	err := s.change(ctx, &api.Request{SetDataValidation: &api.SetDataValidationRequest{
		Range: s.area(3, 5, scratchWidth-1, scratchWidth), Rule: &api.DataValidationRule{Condition: &api.BooleanCondition{Type: checkboxType}},
	}})
	if err != nil {
		return false, err
	}
	names := []string{s.unique("shown"), s.unique("hidden")}
	columns := grid.NewColumns{Tab: s.tab, Header: s.top, At: scratchWidth, Names: names, Hidden: names[1], Once: s.unique("columns")}
	s.owned = append(s.owned, metadataID(columns.Once))
	for range 2 {
		if err := s.AddColumns(ctx, columns); err != nil {
			return false, disproving(err)
		}
	}
	g, err := s.band(ctx)
	if err != nil {
		return false, err
	}
	filled := func(row grid.Row) bool { return row.Index > s.top && row.Width() > scratchWidth }
	return g.Width == scratchWidth+len(names) && textsAt(0, scratchWidth, names...).landed(g.Row(s.top)) && !slices.ContainsFunc(g.Rows, filled), nil
}

func (s *scratch) columnsTakeStyles(ctx context.Context) (bool, error) {
	names := []string{s.unique("date"), s.unique("choice")}
	columns := grid.NewColumns{Tab: s.tab, Header: s.top, At: scratchWidth, Names: names, Once: s.unique("styles"), First: s.top + 1, Styles: []grid.Style{
		{Date: true}, {Text: true, From: grid.ListPlace{Tab: fmt.Sprint(scratchTitle, " ", s.tab), Top: s.top}},
	}}
	s.owned = append(s.owned, metadataID(columns.Once))
	if err := s.AddColumns(ctx, columns); err != nil {
		return false, disproving(err)
	}
	day := grid.DateCell(time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC))
	if _, err := s.put(ctx, write{pin: pin(-columns.First - 1), changes: []grid.Change{{Column: scratchWidth, Cell: day}}}); err != nil {
		return false, err
	}
	sheet, err := s.look(ctx, &api.DataFilter{GridRange: s.area(1, 2, scratchWidth, scratchWidth+2)})
	cells := firstCells(sheet)
	return len(cells) == 2 && cells[0].FormattedValue == day.Shown && cells[1].DataValidation != nil, err
}

func (s *scratch) emptiedBoxIsBlank(ctx context.Context) (bool, error) {
	area := s.area(4, 5, 0, 1)
	if err := s.change(ctx, emptyCheckboxes(area)...); err != nil {
		return false, err
	}
	sheet, err := s.look(ctx, &api.DataFilter{GridRange: area})
	return !slices.ContainsFunc(firstCells(sheet), func(cell cellData) bool { return cell.FormattedValue != "" }), err
}

func firstCells(sheet *tabData) []cellData {
	if sheet == nil || len(sheet.Data) == 0 || len(sheet.Data[0].RowData) == 0 {
		return nil
	}
	return sheet.Data[0].RowData[0].Values
}

func (s *scratch) batchLands(ctx context.Context) (bool, error) {
	known, err := s.Read(ctx, s.tab, grid.Rows(0, grid.End))
	if err != nil {
		return false, err
	}
	before := []grid.Row{known.Row(s.top + 1).With(nil), known.Row(s.top + 2).With(nil)}
	answer := func(row grid.Row) []grid.Change { return textsAt(0, 2, "re "+row.At(0).Shown).changes }
	batch := grid.Batch{Known: known, Header: s.top, Inputs: []int{0}, Rows: []int{s.top + 1, s.top + 2}, Edit: answer}
	for len(batch.Rows) > 0 {
		applied, err := s.Apply(ctx, batch)
		if err != nil {
			return false, disproving(err)
		} else if applied.Moved {
			return false, probeLostPins
		}
		batch.Rows = batch.Rows[applied.Taken:]
	}
	released := s.Release(ctx)
	g, err := s.band(ctx)
	if err := cmp.Or(disproving(released), err); err != nil {
		return false, err
	}
	return !slices.ContainsFunc(before, func(row grid.Row) bool { return !g.Row(row.Index).Same(row.With(answer(row))) }), nil
}

func (s *scratch) untouchedBoxIsEntered(ctx context.Context) (bool, error) {
	err := s.change(ctx, &api.Request{AddTable: &api.AddTableRequest{Table: &api.Table{
		Name: s.unique("table"), Range: s.area(4, 6, 0, 2),
		ColumnProperties: []*api.TableColumnProperties{{ColumnIndex: 1, ColumnName: "box", ColumnType: checkboxType}},
	}}})
	if httpStatus(err) == http.StatusInternalServerError { // addTable has been seen to give one while Sheets is well
		return false, probeNoTable
	}
	if err != nil {
		return false, err
	}
	sheet, err := s.look(ctx, &api.DataFilter{GridRange: s.area(5, 6, 1, 2)})
	if err != nil {
		return false, err
	}
	if !placeIn(sheet.Tables, s.top+5, 1).checkbox {
		return false, probeNoTable
	}
	return decodeSnapshot(sheet, nil).Row(s.top+5).At(1).Kind == grid.Bool, nil
}

func (s *scratch) largestBatchFits(ctx context.Context) (bool, error) {
	requests, writes, first := make([]*api.Request, maxPins), make([]write, maxPins), pin(randomID())
	for i := range maxPins {
		requests[i], writes[i] = s.pinAt(first+pin(i), s.spare()+i), textsAt(first+pin(i), 0, "x")
	}
	if err := s.change(ctx, requests...); err != nil {
		return false, disproving(err)
	}
	echoed, err := s.put(ctx, writes...)
	return len(echoed) == maxPins, disproving(err)
}

func (s *scratch) protectedRowTakesPin(ctx context.Context) (bool, error) {
	if err := s.lockOut(ctx, s.area(0, 1, 0, grid.End)); err != nil {
		return false, err
	}
	return true, disproving(s.change(ctx, s.pinAt(pin(randomID()), s.top)))
}

func (s *scratch) protectedCellTakesNull(ctx context.Context) (bool, error) {
	if err := s.lockOut(ctx, s.area(1, 2, 0, 1)); err != nil {
		return false, err
	}
	_, err := s.put(ctx, textsAt(s.second, 1, "x"))
	return true, disproving(err)
}
