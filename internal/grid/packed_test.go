package grid_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
)

var percent = grid.Cell{Kind: grid.Number, Shown: "50%", Entered: "0.5"}

var variousCells = []grid.Cell{
	{}, grid.TextCell("東京"), grid.TextCell(strings.Repeat("x", 255)), percent, grid.TextCell(strings.Repeat("y", 256)),
	{Kind: grid.Covered}, grid.Uncalculated("=A1"), grid.Uncalculated("=A1"), {Shown: "#N/A", Entered: "#N/A", Failed: true}, percent,
	grid.TextCell("a").WithLinks(grid.Span{Text: "a", Address: "https://example.com/"}), grid.BoolCell(true), {Kind: 9},
	{Kind: grid.Formula, Shown: strings.Repeat("z", 255), Entered: "=REPT()"},
}

// variousRows include some with just too much text for a span to reach, or too many cells to keep whole, and some with just not.
func variousRows() [][]grid.Cell {
	rows := [][]grid.Cell{nil, variousCells[:1], variousCells[:4], variousCells[:5], variousCells}
	for more := range 3 {
		rows = append(rows,
			append(slices.Repeat(variousCells[2:3], 255+more), grid.TextCell(strings.Repeat("x", 254+more)), variousCells[1]),
			slices.Repeat(variousCells[7:9], 65)[:127+more])
	}
	return rows
}

func TestAPackedRowHasTheSameCells(t *testing.T) {
	t.Parallel()
	for i, cells := range variousRows() {
		row := grid.NewRow(7, cells).Packed()
		if !slices.Equal(row.Cells(), cells) || row.Index != 7 || row.At(len(cells)) != (grid.Cell{}) {
			t.Errorf("row %d has changed", i)
		}
	}
}

func TestARowOverATextHasItsCellsWhereverTheyAreSaidToBe(t *testing.T) {
	t.Parallel()
	for i, cells := range variousRows() {
		for gap := range 10 {
			for off := range 2 {
				var (
					text   strings.Builder
					starts []int
				)
				for _, cell := range cells {
					starts = append(starts, text.Len()+gap*off)
					text.WriteString(strings.Repeat(",", gap) + cell.Shown)
				}
				if row := grid.PackedOver(7, text.String(), cells, starts); !slices.Equal(row.Cells(), cells) || row.Index != 7 {
					t.Errorf("row %d, with gaps of %d, has changed", i, gap)
				}
			}
		}
	}
}

func TestSettingACellOfAPackedRowLeavesItsCopiesAlone(t *testing.T) {
	t.Parallel()
	for i, cells := range variousRows() {
		kept := grid.NewRow(0, cells).Packed()
		changed := kept
		for column := range len(cells) + 1 {
			changed.Set(column, grid.TextCell("new"))
		}
		if !slices.Equal(kept.Cells(), cells) || changed.Width() != len(cells)+1 || changed.Any(func(c grid.Cell) bool { return c.Shown != "new" }) {
			t.Errorf("row %d: a copy changed, or the row did not", i)
		}
	}
}
