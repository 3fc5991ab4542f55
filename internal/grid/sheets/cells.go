package sheets

import (
	"cmp"
	"regexp"
	"unicode/utf16"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// decodeCell returns what a cell holds, apart from what its checkbox or its Table adds.
func decodeCell(data *cellData) grid.Cell {
	cell := decodeValue(data.UserEnteredValue)
	if cell == (grid.Cell{}) && data.FormattedValue != "" {
		cell.Kind = grid.Spilled
	}
	if cell.Shown != data.FormattedValue { // else both share one string, which halves a reading's memory
		cell.Shown = data.FormattedValue
	}
	if data.EffectiveValue != nil && !cell.Literal() {
		if result := decodeValue(data.EffectiveValue); result.Kind != grid.Text {
			cell = cell.WithResult(result)
		}
	}
	cell.Failed = data.EffectiveValue != nil && data.EffectiveValue.ErrorValue != nil
	if spans := decodeLinks(data, cell); spans != nil {
		cell = cell.WithLinks(spans...)
	}
	return cell
}

func decodeValue(v *valueData) grid.Cell {
	switch {
	case v == nil:
	case v.FormulaValue != nil:
		return grid.Cell{Kind: grid.Formula, Entered: *v.FormulaValue}
	case v.NumberValue != nil:
		return grid.NumberCell(float64(*v.NumberValue))
	case v.BoolValue != nil:
		return grid.BoolCell(*v.BoolValue)
	case v.StringValue != nil:
		return grid.TextCell(*v.StringValue)
	}
	return grid.Cell{}
}

// imageAddress finds a picture's address in its formula, the only place where the API gives it.
var imageAddress = regexp.MustCompile(`(?i)^=\s*IMAGE\s*\(\s*"([^"]+)"\s*[,;)]`)

// decodeLinks splits a cell's text at its links, or returns nil if it has none.
func decodeLinks(data *cellData, cell grid.Cell) []grid.Span {
	if spans := linkedRuns(data); spans != nil {
		return spans
	}
	address := data.Hyperlink
	if address == "" && cell.Kind == grid.Formula && cell.Shown == "" {
		if found := imageAddress.FindStringSubmatch(cell.Entered); found != nil {
			address = found[1]
		}
	}
	if address == "" || cell == (grid.Cell{}) { // a link can outlive its text, as formats do
		return nil
	}
	return []grid.Span{{Text: cell.Shown, Address: address}}
}

// linkedRuns goes by rich text and smart chips. Each of their runs lasts until the next of its kind.
func linkedRuns(data *cellData) []grid.Span {
	if len(data.TextFormatRuns)+len(data.ChipRuns) == 0 {
		return nil
	}
	links, chips := map[int]string{}, map[int]string{}
	for _, run := range data.TextFormatRuns {
		links[int(run.StartIndex)] = cmp.Or(cmp.Or(run.Format, &api.TextFormat{}).Link, &api.Link{}).Uri
	}
	for _, run := range data.ChipRuns {
		chips[int(run.StartIndex)] = chipAddress(run.Chip)
	}
	var (
		spans            []grid.Span
		link, chip, open string
		start            int
	)
	units := utf16.Encode([]rune(data.FormattedValue))
	for at := range units {
		if next, starts := links[at]; starts {
			link = next
		}
		if next, starts := chips[at]; starts {
			chip = next
		}
		if address := cmp.Or(chip, link); address != open {
			spans = append(spans, grid.Span{Text: string(utf16.Decode(units[start:at])), Address: open})
			start, open = at, address
		}
	}
	if spans == nil {
		return nil
	}
	return append(spans, grid.Span{Text: string(utf16.Decode(units[start:])), Address: open})
}

func chipAddress(chip *api.Chip) string {
	switch {
	case chip == nil:
	case chip.RichLinkProperties != nil:
		return chip.RichLinkProperties.Uri
	case chip.PersonProperties != nil && chip.PersonProperties.Email != "":
		return "mailto:" + chip.PersonProperties.Email
	}
	return ""
}

// A place says what a Table makes of one of its cells.
type place struct{ body, checkbox, date, footer bool }

func placeIn(tables []*api.Table, row, column int) place {
	for _, table := range tables {
		if table.Range == nil {
			continue
		}
		area := decodeArea(table.Range)
		if !area.Contains(row, column) || row == area.Top {
			continue
		}
		if row == area.Bottom-1 && table.RowsProperties != nil && table.RowsProperties.FooterColorStyle != nil {
			return place{footer: true}
		}
		for _, properties := range table.ColumnProperties {
			if area.Left+int(properties.ColumnIndex) == column {
				return place{body: true, checkbox: properties.ColumnType == checkboxType, date: isDateType(properties.ColumnType)}
			}
		}
		return place{body: true}
	}
	return place{}
}
