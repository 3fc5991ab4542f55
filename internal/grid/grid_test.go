package grid_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

func TestCellsAreNamedAsInSheets(t *testing.T) {
	t.Parallel()
	for column, want := range map[int]string{0: "A7", 25: "Z7", 26: "AA7", 701: "ZZ7", 702: "AAA7", 18277: "ZZZ7"} {
		if got := grid.A1(6, column); got != want {
			t.Errorf("column %d: got %s, want %s", column, got, want)
		}
	}
}

func TestRowsAtCoversExactlyItsRowsInTheFewestAreas(t *testing.T) {
	t.Parallel()
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		rows := make([]int, dice.IntN(20))
		for i := range rows {
			rows[i] = dice.IntN(30)
		}
		areas, starts := grid.RowsAt(rows), 0
		for row := range 32 {
			covered := slices.ContainsFunc(areas, func(a grid.Area) bool { return a.Contains(row, 5) })
			if covered != slices.Contains(rows, row) {
				t.Fatalf("rows %v give %v", rows, areas)
			}
			if covered && !slices.Contains(rows, row-1) {
				starts++
			}
		}
		if len(areas) != starts {
			t.Fatalf("rows %v give %d areas, want %d", rows, len(areas), starts)
		}
	}
}

// column is a tab of one column. People edit it after each read.
type column struct {
	grid.Reader
	values []string
	edit   func(reads int)
	reads  int
}

func (c *column) Read(_ context.Context, _ int64, areas ...grid.Area) (*grid.Grid, error) {
	g := &grid.Grid{Tab: grid.Tab{Height: len(c.values), Width: 1}}
	for index, value := range c.values {
		if value != "" && slices.ContainsFunc(areas, func(a grid.Area) bool { return a.Contains(index, 0) }) {
			g.Rows = append(g.Rows, grid.NewRow(index, []grid.Cell{grid.TextCell(value)}))
		}
	}
	c.reads++
	c.edit(c.reads)
	return g, nil
}

func TestScanStartsAgainWhenRowsMoveBetweenPages(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edits  int
		steady bool
	}{"never": {0, true}, "once": {1, true}, "always": {1000, false}} {
		tab := &column{}
		for i := range 30_000 {
			tab.values = append(tab.values, fmt.Sprint(i))
		}
		tab.edit = func(reads int) {
			if reads <= c.edits {
				tab.values = tab.values[1:]
			}
		}
		g, steady, err := grid.Scan(t.Context(), tab, grid.Tab{Width: 26})
		if err != nil || steady != c.steady {
			t.Fatalf("%s: got steady %v, %v", name, steady, err)
		}
		if steady && !slices.EqualFunc(g.Rows, tab.values, func(r grid.Row, v string) bool { return r.At(0).Shown == v }) {
			t.Errorf("%s: the %d rows read are not the tab's %d", name, len(g.Rows), len(tab.values))
		}
	}
}

func TestScanRefusesATabPastTheLimitAtItsFirstPage(t *testing.T) {
	t.Parallel()
	tab := &column{values: make([]string, grid.MaxRows+1), edit: func(int) {}}
	if _, _, err := grid.Scan(t.Context(), tab, grid.Tab{}); !problem.Is(err, problem.BadSheet) || tab.reads != 1 {
		t.Errorf("got %v after %d reads", err, tab.reads)
	}
}
