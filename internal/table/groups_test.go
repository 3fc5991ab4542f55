package table

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

func textCells(texts ...string) (cells []grid.Cell) {
	for _, text := range texts {
		cells = append(cells, grid.TextCell(text))
	}
	return cells
}

// groupsOf groups rows of a store and a review.
func groupsOf(t testing.TB, rows [][]grid.Cell) *Groups {
	j, err := job.Parse([]byte("sheet: abc\ngroup_by: [Store]\ninto: Monthly\nprompt: \"{{Store}}\\n{{Review}}\"\noutputs: {Summary: text}"), "triage")
	if err != nil {
		t.Fatal(err)
	}
	g := &grid.Grid{Rows: []grid.Row{grid.NewRow(0, textCells("Store", "Review"))}}
	for i, cells := range rows {
		g.Rows = append(g.Rows, grid.NewRow(i+1, cells))
	}
	members, err := Locate(j, g)
	if err != nil {
		t.Fatal(err)
	}
	gs, err := FormGroups(j, g, members)
	if err != nil {
		t.Fatal(err)
	}
	return gs
}

func TestGroupsGoByWhatPeopleSee(t *testing.T) {
	month := func(serial string) grid.Cell {
		return grid.Cell{Shown: "2026年1月", Entered: serial, Kind: grid.Number}
	}
	var rows [][]grid.Cell
	for _, store := range append(textCells("Ginza", " ＧＩＮＺＡ", "Ginza ", "", "7", "007", "1000", "2026/3/1", "2026-03-01"), grid.NumberCell(7),
		grid.TextCell("Ginza").Repeated(), month("46024"), month("46030"), grid.Cell{Shown: "1,000", Entered: "1000", Kind: grid.Number}) {
		rows = append(rows, []grid.Cell{store, grid.TextCell("x")})
	}
	rows = append(rows, textCells("Ginza", " "), textCells("no reviews", ""))
	for range 2 {
		var got []string
		for _, g := range groupsOf(t, rows).ordered {
			got = append(got, fmt.Sprint(g.labels[0].Shown, ":", g.size))
		}
		if want := []string{"007:1", "7:2", "1000:2", "2026-03-01:2", ":1", "2026年1月:2", "Ginza:4"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		slices.Reverse(rows)
	}
}

func TestAGroupsRowsComeInTheirNaturalOrder(t *testing.T) {
	for _, want := range [][]string{
		{"-3", "2", "10", "1,200"}, {"2026/9/30", "2026/10/1", "令和9年1月1日"}, {"12/31/2025", "2/1/2026", "10/1/2026"},
		{"31/12/2025", "10/1/2026", "2/3/2026"}, {"Week 2", "week 10", "Zed"},
	} {
		var rows [][]grid.Cell
		for _, review := range slices.Backward(want) {
			rows = append(rows, textCells("S", review))
		}
		if got := groupsOf(t, rows).ordered[0].values[1]; got != job.JoinRows(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARespelledValueFindsItsGroup(t *testing.T) {
	var rows [][]grid.Cell
	for _, store := range []string{"007", "7", "2026-01", "2026-02", "1-2", "4901234567894", "Store 1"} {
		rows = append(rows, textCells(store, "x"))
	}
	gs := groupsOf(t, rows)
	for _, c := range []struct{ made, shows, want string }{
		{"007", "7", "007"}, {"2026-01", "Jan-26", "2026-01"}, {"2026-01", "2026/1/1", "2026-01"}, {"1-2", "1月2日", "1-2"},
		{"4901234567894", "4.90123E+12", "4901234567894"}, {"Store 1", "STORE 1", "Store 1"}, {"2026-01", "2026-02", "2026-02"},
		{"2026-01", "2026-05", "a person's"}, {"Store 1", "Store 9", "a person's"}, {"Gone", "Mine", "a person's"},
		{"Gone", "Gone", "withdrawn"}, {"008", "8", "withdrawn"},
	} {
		got := "a person's"
		if g, ours := gs.find(gs.naming.id(textCells(c.made)), textCells(c.shows)); g != nil {
			got = g.labels[0].Shown
		} else if ours {
			got = "withdrawn"
		}
		if got != c.want {
			t.Errorf("%q shown as %q is %s, want %s", c.made, c.shows, got, c.want)
		}
	}
}

func BenchmarkFormGroups(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		rows := make([][]grid.Cell, size)
		for i := range rows {
			rows[i] = textCells(fmt.Sprint("店舗", i%(size/50)), fmt.Sprintf("review %d 配送が早かった", i))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				groupsOf(b, rows)
			}
		})
	}
}
