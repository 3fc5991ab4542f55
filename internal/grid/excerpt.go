package grid

import (
	"context"
	"slices"
)

// An Excerpt is what some areas of a tab held at one instant.
type Excerpt struct {
	Grid  *Grid
	Areas []Area
}

// Read returns the rows of some areas, or false if the excerpt may lack any of their cells. The cells must not be changed.
func (e Excerpt) Read(areas ...Area) (*Grid, bool) {
	for _, area := range areas {
		if !slices.ContainsFunc(e.Areas, func(held Area) bool {
			return held.Top <= area.Top && min(area.Bottom, e.Grid.Height) <= held.Bottom && held.Left <= area.Left && area.Right <= held.Right
		}) {
			return nil, false
		}
	}
	g := &Grid{Tab: e.Grid.Tab}
	for _, row := range e.Grid.Rows {
		if slices.ContainsFunc(areas, func(area Area) bool { return area.Top <= row.Index && row.Index < area.Bottom }) {
			g.Rows = append(g.Rows, row)
		}
	}
	return g, true
}

// A TabsReader is a [Reader] that can read several tabs for the price of one.
type TabsReader interface {
	// ReadTabs returns an excerpt of each tab. If a tab has gone, or an area starts outside it, it may return none.
	ReadTabs(ctx context.Context, areas map[int64][]Area) (map[int64]Excerpt, error)
}

// WithExcerpts returns a reader that goes by excerpts, by tab, wherever they hold what is asked for.
func WithExcerpts(r Reader, excerpts map[int64]Excerpt) Reader { return excerpted{r, excerpts} }

type excerpted struct {
	Reader
	excerpts map[int64]Excerpt
}

func (r excerpted) Read(ctx context.Context, tab int64, areas ...Area) (*Grid, error) {
	if excerpt, found := r.excerpts[tab]; found {
		if g, ok := excerpt.Read(areas...); ok {
			return g, nil
		}
	}
	return r.Reader.Read(ctx, tab, areas...)
}
