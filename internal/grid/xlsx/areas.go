package xlsx

import (
	"encoding/xml"
	"maps"
	"regexp"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// What follows a tab's cells in the file says more of some of them.

// change replaces each cell of an area, down to the last row that holds anything.
func (r *sheetReader) change(area grid.Area, change func(cell grid.Cell, row, column int) grid.Cell) error {
	for index := area.Top; index < min(area.Bottom, len(r.rows)); index++ {
		row, err := r.reach(index, area.Right)
		if r.changes += area.Right - area.Left; r.changes > 2*maxCells { // areas may overlap
			err = tooManyCells(r.book.name)
		}
		if err != nil {
			return err
		}
		for column := area.Left; column < area.Right; column++ {
			row.Set(column, change(row.At(column), index, column))
		}
	}
	return nil
}

func (r *sheetReader) markArrays() error {
	for _, area := range r.arrays {
		first := r.at(area.Top).At(area.Left)
		if err := r.change(area, func(cell grid.Cell, row, column int) grid.Cell {
			switch {
			case row == area.Top && column == area.Left, !cell.Literal():
				return cell
			case first.IsUncalculated():
				return computed(grid.Spilled, grid.Cell{Shown: first.Shown, Failed: true})
			}
			return computed(grid.Spilled, cell)
		}); err != nil {
			return err
		}
	}
	return nil
}

// bareSite matches the address of a site with the slash that programs add when they save it.
var bareSite = regexp.MustCompile(`^(https?://[^/?#]+)/$`)

// noteLink passes over a link to a place in the workbook, which has no address.
func (r *sheetReader) noteLink(e xml.StartElement) {
	address := r.related[attribute(e, "id")].Target
	if address == "" {
		return
	}
	if site := bareSite.FindStringSubmatch(address); site != nil {
		address = site[1]
	}
	if place := attribute(e, "location"); place != "" {
		address += "#" + place
	}
	for _, area := range appendArea(nil, attribute(e, "ref")) {
		r.links = append(r.links, link{area, address})
	}
}

func (r *sheetReader) addLinks() error {
	for _, l := range r.links {
		if err := r.change(l.area, func(cell grid.Cell, _, _ int) grid.Cell {
			if cell.Shown == "" { // a link can outlive its text, as formats do
				return cell
			}
			return cell.WithLinks(grid.Span{Text: cell.Shown, Address: l.address})
		}); err != nil {
			return err
		}
	}
	return nil
}

// spreadMerges marks the cells that merges cover, and gives a merged value to each of its rows.
func (r *sheetReader) spreadMerges() error {
	for _, merge := range r.merges {
		first := r.at(merge.Top).At(merge.Left)
		if err := r.change(merge, func(_ grid.Cell, row, column int) grid.Cell {
			switch {
			case column > merge.Left:
				return grid.Cell{Kind: grid.Covered}
			case row > merge.Top:
				return first.Repeated()
			}
			return first
		}); err != nil {
			return err
		}
	}
	return nil
}

func (r *sheetReader) readTables() error {
	for _, id := range slices.Sorted(maps.Keys(r.related)) {
		if r.related[id].Kind != "table" {
			continue
		}
		var table struct {
			Ref    string `xml:"ref,attr"`
			Totals int    `xml:"totalsRowCount,attr"`
		}
		if err := r.book.decode(r.related[id].Target, &table); err != nil {
			return err
		}
		for _, area := range appendArea(nil, table.Ref) {
			r.lists, r.tables = append(r.lists, area), append(r.tables, area)
			area.Top = max(area.Top+1, area.Bottom-table.Totals)
			if err := r.change(area, func(cell grid.Cell, _, _ int) grid.Cell { cell.Footer = true; return cell }); err != nil {
				return err
			}
		}
	}
	return nil
}
