package table

import (
	"context"
	"errors"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

// A narrowed reading leaves a wide tab's [Unused] columns out, and has a [grid.Unread] in place of each of their cells.
// Its header comes whole and in the same request, which shows that they have not moved. Rows that
// cannot be judged without them are then read whole, so every row is judged as a whole reading would have it.

const narrowTries = 2

// ErrShifted means that rows or columns were not where a narrowed reading took them to be.
var ErrShifted = errors.New("the tab changed during a reading of some of its columns")

// Scan is [grid.Scan] for one job. If it leaves columns out, it says which.
func Scan(ctx context.Context, book grid.Reader, tab grid.Tab, j *job.Job) (g *grid.Grid, steady bool, _ *Unused, err error) {
	for try := 0; try < narrowTries && !book.InMemory() && !j.Grouped() && tab.Width > fewestUnused; try++ {
		area := grid.FirstPage(tab)
		first, err := book.Read(ctx, tab.ID, area)
		if err != nil {
			return nil, false, nil, err
		}
		var u *Unused
		l, err := locate(j, first, true)
		if err == nil {
			u = l.findUnused(first, area.Bottom)
		}
		if u == nil {
			book = &readAhead{book, first}
			break
		}
		if g, steady, err = u.scan(ctx, book, l); !errors.Is(err, ErrShifted) {
			return g, steady, u, err
		}
	}
	g, steady, err = grid.Scan(ctx, book, tab)
	return g, steady, nil, err
}

// readAhead gives a scan the first page that was read for it.
type readAhead struct {
	grid.Reader
	first *grid.Grid
}

func (r *readAhead) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	if first := r.first; first != nil {
		r.first = nil
		return first, nil
	}
	return r.Reader.Read(ctx, tab, areas...)
}

func (u *Unused) scan(ctx context.Context, book grid.Reader, l *Layout) (*grid.Grid, bool, error) {
	r := &narrowReader{Reader: book, Unused: u, fits: l.header.Same}
	g, steady, err := grid.Scan(ctx, r, grid.Tab{ID: l.tab.ID, Width: l.tab.Width - len(u.columns())})
	if err != nil {
		return nil, false, err
	}
	g = u.restore(g, r.head)
	return g, steady, u.complete(ctx, book, l, g, grid.Rows(0, grid.End))
}

// Read is [Read] for the header and one area of rows, without the unused columns. It fails with [ErrShifted] if they have moved.
func (u *Unused) Read(ctx context.Context, book grid.Reader, tab int64, j *job.Job, area grid.Area) (*grid.Grid, *Layout, error) {
	r := &narrowReader{Reader: book, Unused: u, fits: func(header grid.Row) bool { return u.fits(j, header) }}
	g, err := r.Read(ctx, tab, area)
	if err != nil {
		return nil, nil, err
	}
	g = u.restore(g, r.head)
	l, err := locate(j, g, true)
	if err != nil || l.Header != u.Header { // the fault may be in what was left out
		return nil, nil, ErrShifted
	}
	if err := u.complete(ctx, book, l, g, area); err != nil {
		return nil, nil, err
	}
	return g, l, nil
}

// A narrowReader shows whole rows as if the tab had no unused columns, and reads none of them below its header.
type narrowReader struct {
	grid.Reader
	*Unused
	fits func(header grid.Row) bool
	head []grid.Row // the rows above the data, whole, as last read
}

func (r *narrowReader) Read(ctx context.Context, tab int64, rows ...grid.Area) (*grid.Grid, error) {
	areas := []grid.Area{grid.Rows(0, r.First)}
	for _, area := range rows {
		for _, span := range r.Spans {
			if area.Right = span.Left; area.Right > area.Left {
				areas = append(areas, area)
			}
			area.Left = span.Right
		}
		area.Right = grid.End
		areas = append(areas, area)
	}
	g, err := r.Reader.Read(ctx, tab, areas...)
	if err != nil {
		return nil, err
	}
	if !r.fits(g.Row(r.Header)) {
		return nil, ErrShifted
	}
	r.head = g.Rows[:len(g.Rows)-len(g.From(r.First))]
	used := &grid.Grid{Tab: g.Tab, Rows: make([]grid.Row, len(g.Rows))} // a shared reading must not be changed
	for i, row := range g.Rows {
		used.Rows[i] = r.without(row)
	}
	return used, nil
}

// without closes a row up over the unused columns.
func (u *Unused) without(row grid.Row) grid.Row {
	var cells []grid.Cell
	left := 0
	for _, span := range append(slices.Clip(u.Spans), Span{row.Width(), row.Width()}) {
		for column := left; column < min(span.Left, row.Width()); column++ {
			cells = append(cells, row.At(column))
		}
		left = span.Right
	}
	for len(cells) > 0 && cells[len(cells)-1] == (grid.Cell{}) {
		cells = cells[:len(cells)-1]
	}
	return grid.NewRow(row.Index, cells)
}

// restore puts the cells of closed-up rows back in their columns, under the rows above the data.
func (u *Unused) restore(used *grid.Grid, head []grid.Row) *grid.Grid {
	g := &grid.Grid{Tab: used.Tab, Rows: slices.Clone(head), Unread: u.columns()}
	unread := grid.UnreadCell(u.Text)
	for _, row := range used.From(u.First) {
		cells, taken := make([]grid.Cell, 0, max(row.Width()+len(g.Unread), u.Spans[len(u.Spans)-1].Right)), 0
		for _, span := range u.Spans {
			for ; len(cells) < span.Left; taken++ {
				cells = append(cells, row.At(taken))
			}
			for len(cells) < span.Right {
				cells = append(cells, unread)
			}
		}
		for ; taken < row.Width(); taken++ {
			cells = append(cells, row.At(taken))
		}
		g.Rows = append(g.Rows, grid.NewRow(row.Index, cells).Packed())
	}
	return g
}

// complete reads whole the rows of an area that need it.
func (u *Unused) complete(ctx context.Context, book grid.Reader, l *Layout, g *grid.Grid, area grid.Area) error {
	indexes, size := l.needWhole(g, area), grid.PageRows(g.Rows, len(g.Rows))
	var whole []grid.Row
	for len(indexes) > 0 {
		some := indexes[:min(size, len(indexes))]
		page, err := book.Read(ctx, g.ID, append(grid.RowsAt(some), grid.Rows(u.Header, u.Header+1))...)
		if err != nil {
			return err
		}
		if !page.Row(u.Header).Same(g.Row(u.Header)) {
			return ErrShifted
		}
		from := len(whole)
		for _, index := range some {
			row := page.Row(index)
			if !u.without(row).Same(u.without(g.Row(index))) {
				return ErrShifted
			}
			if row.Width() > 0 || g.Row(index).Width() > 0 {
				whole = append(whole, row)
			}
		}
		indexes, size = indexes[len(some):], grid.PageRows(whole[from:], len(some))
	}
	// Of the two rows with one index, the whole one stays.
	g.Rows = append(whole, g.Rows...)
	slices.SortStableFunc(g.Rows, func(a, b grid.Row) int { return a.Index - b.Index })
	g.Rows = slices.CompactFunc(g.Rows, func(a, b grid.Row) bool { return a.Index == b.Index })
	return nil
}
