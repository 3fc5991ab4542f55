package sheets

import (
	"cmp"
	"maps"
	"slices"
	"time"

	api "google.golang.org/api/sheets/v4"

	"github.com/rowcall/rowcall/internal/grid"
)

// A snapshot is a reading, with the row that each pin was on at that instant.
type snapshot struct {
	*grid.Grid
	pins  map[pin]int
	taken time.Time

	askedRules  bool              // it took a second request, which the next reading will not need
	customBoxes map[boxKind][]int // the rows of each
	falseBoxes  []int             // the column of each of rowcall's checkboxes that is empty and shows FALSE
	formats     formats           // if they were asked for
	tables      []*api.Table
}

// pinned returns the row under a pin, unless the pin has gone.
func (s *snapshot) pinned(p pin) (grid.Row, bool) {
	index, ok := s.pins[p]
	return s.Row(index), ok
}

func decodeSnapshot(sheet *tabData, areas []grid.Area) *snapshot {
	s := &snapshot{Grid: &grid.Grid{Tab: decodeTab(&sheet.Sheet)}, pins: map[pin]int{}, customBoxes: map[boxKind][]int{}, formats: formats{}, tables: sheet.Tables}
	rows := map[int][]grid.Cell{} // blocks come in any order, and may overlap
	for _, block := range sheet.Data {
		top, left := block.StartRow, block.StartColumn
		for i, metadata := range block.RowMetadata {
			for _, entry := range metadata.DeveloperMetadata {
				s.pins[pin(entry.MetadataId)] = top + i
				rows[top+i] = widen(rows[top+i], 0) // a pinned row is part of the reading even if blank
			}
		}
		for i, row := range block.RowData {
			var cells []grid.Cell
			for j, value := range slices.Backward(row.Values) { // the last cell that holds anything gives the row's width
				if cell := s.decodeAt(&value, top+i, left+j); cell != (grid.Cell{}) {
					if cells == nil {
						cells = widen(rows[top+i], left+j+1)
						rows[top+i] = cells
					}
					cells[left+j] = cell
				}
			}
		}
	}
	for _, merge := range s.Merges { // a row may hold nothing but its share of a merged cell
		for _, area := range areas {
			for index := max(merge.Top, area.Top); index < min(merge.Bottom, area.Bottom); index++ {
				rows[index] = widen(rows[index], merge.Right)
			}
		}
	}
	for _, index := range slices.Sorted(maps.Keys(rows)) {
		s.Rows = append(s.Rows, grid.NewRow(index, rows[index]))
	}
	return s
}

func widen(cells []grid.Cell, width int) []grid.Cell {
	return append(cells, make([]grid.Cell, max(0, width-len(cells)))...)
}

func decodeTab(sheet *api.Sheet) grid.Tab {
	p := sheet.Properties
	tab := grid.Tab{ID: p.SheetId, Title: p.Title, Hidden: p.Hidden, Height: int(p.GridProperties.RowCount), Width: int(p.GridProperties.ColumnCount)}
	for _, merge := range sheet.Merges {
		area := decodeArea(merge)
		area.Bottom, area.Right = min(area.Bottom, tab.Height), min(area.Right, tab.Width)
		tab.Merges = append(tab.Merges, area)
	}
	for _, protected := range sheet.ProtectedRanges {
		if protected.Range == nil || protected.WarningOnly || protected.RequestingUserCanEdit {
			continue
		}
		protection := grid.Protection{Area: decodeArea(protected.Range)}
		for _, except := range protected.UnprotectedRanges {
			protection.Except = append(protection.Except, decodeArea(except))
		}
		tab.Protected = append(tab.Protected, protection)
	}
	return tab
}

func decodeArea(r *api.GridRange) grid.Area {
	return grid.Area{
		Top: int(r.StartRowIndex), Bottom: cmp.Or(int(r.EndRowIndex), grid.End),
		Left: int(r.StartColumnIndex), Right: cmp.Or(int(r.EndColumnIndex), grid.End),
	}
}

// unreadAnchors returns the rows, outside the snapshot, that hold the value of a merged cell within it.
func (s *snapshot) unreadAnchors() []int {
	var unread []int
	for _, merge := range s.Merges {
		if rows := s.From(merge.Top); len(rows) > 0 && merge.Top < rows[0].Index && rows[0].Index < merge.Bottom {
			unread = append(unread, merge.Top)
		}
	}
	return unread
}

// spreadMerges marks the cells that merges cover, and gives a merged value to each of its rows.
func (s *snapshot) spreadMerges(anchors *grid.Grid) {
	for _, merge := range s.Merges {
		anchor := cmp.Or(s.Row(merge.Top).At(merge.Left), anchors.Row(merge.Top).At(merge.Left))
		rows := s.From(merge.Top)
		for i := 0; i < len(rows) && rows[i].Index < merge.Bottom; i++ {
			rows[i].Set(merge.Right-1, rows[i].At(merge.Right-1)) // which widens it
			for column := merge.Left + 1; column < merge.Right; column++ {
				rows[i].Set(column, grid.Cell{Kind: grid.Covered})
			}
			if rows[i].Index > merge.Top {
				rows[i].Set(merge.Left, anchor.Repeated())
			}
		}
	}
}
