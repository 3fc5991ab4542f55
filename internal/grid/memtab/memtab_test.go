package memtab_test

import (
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/booktest"
	"github.com/rowcall/rowcall/internal/grid/memtab"
)

func TestConformance(t *testing.T) {
	booktest.Run(t, func(_ *testing.T, texts [][]string) (func() grid.Book, string) {
		rows := make([]grid.Row, len(texts))
		for i, row := range texts {
			rows[i].Index = i
			for _, text := range row {
				rows[i].Set(rows[i].Width(), grid.TextCell(text))
			}
		}
		book := memtab.New("sample", rows)
		return func() grid.Book { return book }, "Items"
	})
}

func TestRowsKeepTheirIndexesAcrossAGap(t *testing.T) {
	book := memtab.New("sample", []grid.Row{grid.NewRow(5, []grid.Cell{grid.TextCell("b")})})
	g, err := book.Read(t.Context(), 0, grid.Rows(0, grid.End))
	if err != nil || g.Height != 6 || len(g.Rows) != 1 || g.Row(5).At(0).Shown != "b" {
		t.Errorf("got %+v, %v; want only the sixth row", g, err)
	}
}
