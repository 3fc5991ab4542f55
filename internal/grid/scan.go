package grid

import (
	"context"
	"reflect"
	"slices"

	"github.com/rowcall/rowcall/internal/problem"
)

// MaxRows is the height of the largest tab that rowcall takes on.
const MaxRows = 2_000_000

// SmallRows is the height up to which a tab is cheap enough to read whole whenever that helps.
const SmallRows = 5000

const (
	firstPageCells = 60_000
	pageBytes      = 8 << 20 // about what one reply should weigh
	cellBytes      = 100     // what a cell weighs in a reply, apart from its text
	minPageRows    = 200
	maxPageRows    = 25_000
	overlapRows    = 3
	scanTries      = 3
)

// Scan reads a whole tab, in pages if it is large. If rows move between two pages it starts
// again; when people keep moving them, steady is false and a row may be missing or repeated.
func Scan(ctx context.Context, r Reader, tab Tab) (g *Grid, steady bool, err error) {
	for try := 1; ; try++ {
		g, steady, err = scan(ctx, r, tab, try == scanTries)
		if err != nil || steady || try == scanTries {
			return g, steady, err
		}
	}
}

// FirstPage returns what [Scan] reads first of a tab.
func FirstPage(tab Tab) Area {
	return Rows(0, min(maxPageRows, max(minPageRows, firstPageCells/max(tab.Width, 1))))
}

func scan(ctx context.Context, r Reader, tab Tab, toTheEnd bool) (*Grid, bool, error) {
	g, steady := &Grid{Tab: Tab{ID: tab.ID}}, true
	size := FirstPage(tab).Bottom
	for top := 0; top == 0 || top < g.Height; {
		// Whatever shifts or reorders the rows already read shows in the last few of them.
		overlap := g.Rows[max(0, len(g.Rows)-overlapRows):]
		areas := []Area{Rows(top, top+size)}
		for _, row := range overlap {
			areas = append(areas, Rows(row.Index, row.Index+1))
		}
		page, err := r.Read(ctx, tab.ID, areas...)
		if err != nil {
			return nil, false, err
		}
		if err := CheckSize(page.Tab); err != nil {
			return nil, false, err
		}
		for _, row := range overlap {
			steady = steady && row.Same(page.Row(row.Index))
		}
		if !steady && !toTheEnd {
			return nil, false, nil
		}
		g.extend(page, Rows(top, top+size))
		top, size = top+size, PageRows(page.Rows, size)
	}
	return g, steady, nil
}

// extend adds the part of a page that lies in area, which is below all that g holds.
func (g *Grid) extend(page *Grid, area Area) {
	g.Title, g.Height, g.Width, g.Lists = page.Title, page.Height, page.Width, page.Lists
	if len(g.Rows) > g.Height/10 { // it is not mostly blank, and growing bit by bit would hold the rows twice
		g.Rows = slices.Grow(g.Rows, max(0, g.Height-area.Top))
	}
	for _, row := range page.From(area.Top) {
		g.Rows = append(g.Rows, row.Packed())
	}
	for _, merge := range page.Merges {
		if area.Contains(merge.Top, merge.Left) {
			g.Merges = append(g.Merges, merge)
		}
	}
	for _, p := range page.Protected {
		if !slices.ContainsFunc(g.Protected, func(known Protection) bool { return reflect.DeepEqual(known, p) }) {
			g.Protected = append(g.Protected, p)
		}
	}
}

// PageRows returns how many rows to read at once, going by a sample that spans so many.
func PageRows(sample []Row, span int) int {
	return min(maxPageRows, max(minPageRows, pageBytes/(Weight(sample)/max(span, 1)+1)))
}

// Weight returns about how many bytes it takes to read the rows whole.
func Weight(rows []Row) int {
	weight := 0
	for _, row := range rows {
		for _, cell := range row.All() {
			weight += cellBytes + len(cell.Shown) + len(cell.Entered)
			if cell.Kind == Unread {
				weight += cell.unseen().text
			}
		}
	}
	return weight
}

// CheckSize refuses a tab with more than [MaxRows] rows.
func CheckSize(tab Tab) error {
	if tab.Height > MaxRows {
		return problem.New(problem.BadSheet, "grid.too_tall", "tab %q has %d rows and rowcall takes at most %d; delete its unused rows or split it",
			tab.Title, tab.Height, MaxRows)
	}
	return nil
}
