package grid_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
)

// variousCells are of every sort, with more text in all than a span can reach.
func variousCells() []grid.Cell {
	percent := grid.Cell{Kind: grid.Number, Shown: "50%", Entered: "0.5"}
	return slices.Repeat([]grid.Cell{
		{}, grid.TextCell("東京"), grid.TextCell(strings.Repeat("x", 255)), percent, grid.TextCell(strings.Repeat("y", 256)),
		{Kind: grid.Covered}, grid.Uncalculated("=A1"), {Shown: "#N/A", Entered: "#N/A", Failed: true}, percent, percent,
		grid.TextCell("a").WithLinks(grid.Span{Text: "a", Address: "https://example.com/"}), grid.BoolCell(true), percent,
	}, 300)
}

func TestAPackedRowHasTheSameCells(t *testing.T) {
	t.Parallel()
	for _, width := range []int{0, 1, 4, 5, 13, len(variousCells())} {
		cells := variousCells()[:width]
		row := grid.NewRow(7, cells).Packed()
		if !slices.Equal(row.Cells(), cells) || row.Index != 7 || row.At(width) != (grid.Cell{}) {
			t.Errorf("a row of %d cells has changed", width)
		}
	}
}

func TestARowOverATextHasTheCellsThatWereAdded(t *testing.T) {
	t.Parallel()
	var text string
	for _, cell := range variousCells() {
		text += cell.Shown + ","
	}
	var p grid.Packer
	pack := func(cells []grid.Cell, misplaced int) grid.Row {
		at := 0
		for _, cell := range cells {
			p.Add(cell, text, at+misplaced)
			at += len(cell.Shown) + 1
		}
		return p.Row(0, text)
	}
	first, second := pack(variousCells(), 0), pack(variousCells()[:20], 1)
	if !slices.Equal(first.Cells(), variousCells()) || !slices.Equal(second.Cells(), variousCells()[:20]) {
		t.Error("the cells have changed")
	}
}

func TestSettingACellOfAPackedRowLeavesItsCopiesAlone(t *testing.T) {
	t.Parallel()
	kept := grid.NewRow(0, variousCells()).Packed()
	changed := kept
	for column := range changed.Width() + 1 {
		changed.Set(column, grid.TextCell("new"))
	}
	if !slices.Equal(kept.Cells(), variousCells()) || changed.Width() != kept.Width()+1 || changed.Any(func(c grid.Cell) bool { return c.Shown != "new" }) {
		t.Error("a copy changed, or the row did not")
	}
}
