package sheets

import (
	"context"
	"maps"
	"slices"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

const (
	checkboxType = "BOOLEAN" // of a validation rule, and of a Table's column

	// A reading leaves out the values of rules, as each cell of a dropdown would repeat its whole list.
	ruleFields = "sheets(data(startRow,startColumn,rowData(values(dataValidation(condition(type,values(userEnteredValue)))))))"
	maxSamples = 200
)

// A boxKind stands for the checkboxes of one column that hold one value, other than TRUE or FALSE.
type boxKind struct {
	tab     int64
	column  int
	entered string
}

// checkboxRules remembers the custom values of each kind of checkbox.
type checkboxRules map[boxKind]grid.Checkbox

func checkboxRule(data *cellData) *api.BooleanCondition {
	if rule := data.DataValidation; rule != nil && rule.Condition != nil && rule.Condition.Type == checkboxType {
		return rule.Condition
	}
	return nil
}

// decodeAt returns a cell with what its checkbox and its Table add, and notes its format, and a checkbox that may have custom values.
func (s *snapshot) decodeAt(data *cellData, row, column int) grid.Cell {
	if format := data.UserEnteredFormat; format != nil && format.NumberFormat != nil {
		s.formats[address{row, column}] = format.NumberFormat
	}
	cell, in := decodeCell(data), placeIn(s.tables, row, column)
	own := checkboxRule(data) != nil && data.DataValidation.InputMessage == ownBoxes
	unentered := cell.Kind == grid.Spilled && cell.Value().Same(grid.BoolCell(false))
	switch {
	case in.footer:
		cell.Footer = cell != grid.Cell{}
	case !in.checkbox && checkboxRule(data) == nil:
	case own && unentered:
		s.falseBoxes = append(s.falseBoxes, column)
		return grid.Cell{}
	case own && cell.Empty():
	case in.body && unentered:
		return grid.Cell{Shown: cell.Shown, Unticked: true} // nobody has touched it, so nothing was entered
	case cell.Kind == grid.Bool:
		return cell.InCheckbox(grid.Checkbox{})
	case cell.Literal() && !in.checkbox:
		kind := boxKind{s.ID, column, cell.Entered}
		s.customBoxes[kind] = append(s.customBoxes[kind], row)
	}
	return cell
}

// learnCheckboxes reads the rule of one cell for each kind of checkbox in a snapshot that is not yet known.
func (b *book) learnCheckboxes(ctx context.Context, s *snapshot) error {
	request, kinds := &api.GetSpreadsheetByDataFilterRequest{IncludeGridData: true}, map[[2]int]boxKind{}
	for kind, rows := range s.customBoxes {
		if _, found := b.checkboxes[kind]; !found && len(kinds) < maxSamples {
			kinds[[2]int{rows[0], kind.column}] = kind
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	for _, at := range slices.SortedFunc(maps.Keys(kinds), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		area := grid.Area{Top: at[0], Bottom: at[0] + 1, Left: at[1], Right: at[1] + 1}
		request.DataFilters = append(request.DataFilters, &api.DataFilter{GridRange: encodeArea(s.ID, area)})
	}
	s.askedRules = true
	reply, err := b.getByFilter(ctx, request, ruleFields)
	if err != nil {
		return err
	}
	for _, sheet := range reply.Sheets {
		for _, block := range sheet.Data {
			for i, row := range block.RowData {
				for j, data := range row.Values {
					kind, asked := kinds[[2]int{block.StartRow + i, block.StartColumn + j}]
					if rule := checkboxRule(&data); asked && rule != nil {
						b.checkboxes[kind] = decodeCheckbox(rule)
					}
				}
			}
		}
	}
	return nil
}

func decodeCheckbox(rule *api.BooleanCondition) (box grid.Checkbox) {
	if len(rule.Values) > 0 {
		box.Ticked = rule.Values[0].UserEnteredValue
	}
	if len(rule.Values) > 1 {
		box.Unticked = rule.Values[1].UserEnteredValue
	}
	return box
}

// markCheckboxes gives the checkboxes that have custom values those values.
func (s *snapshot) markCheckboxes(known checkboxRules) {
	for kind, rows := range s.customBoxes {
		if box := known[kind]; box != (grid.Checkbox{}) {
			for _, index := range rows {
				row := s.Row(index)
				row.Set(kind.column, row.At(kind.column).InCheckbox(box))
				s.Put(row)
			}
		}
	}
}
