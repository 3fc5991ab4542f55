package memtab

import (
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// with returns the book that holds a tab. For an unknown id that is b, which cannot read it.
func (b *Book) with(tab int64) *Book {
	if at := slices.IndexFunc(b.added, func(other *Book) bool { return other.tab.ID == tab }); at >= 0 {
		return b.added[at]
	}
	return b
}

// AddTab implements [grid.Appender].
func (b *Book) AddTab(ctx context.Context, tab grid.NewTab) (grid.Tab, error) {
	tabs, _ := b.Tabs(ctx)
	found, ok := grid.Titled(tabs, tab.Title)
	if !ok {
		added := New(tab.Title, nil)
		added.tab.ID = int64(len(tabs))
		b.added, found = append(b.added, added), added.tab
	}
	b = b.with(found.ID)
	if g, _ := b.Read(ctx, found.ID, grid.Rows(0, grid.End)); g.Blank() {
		b.Edit(0, tab.Header())
	}
	return b.tab, nil
}

// Fence implements [grid.Appender].
func (b *Book) Fence(ctx context.Context, tab int64) (grid.Turn, error) {
	if _, err := b.Read(ctx, tab); err != nil {
		return 0, err
	}
	b = b.with(tab)
	b.turn++
	return b.turn, nil
}

// AddRows implements [grid.Appender]. It takes all of the rows.
func (b *Book) AddRows(_ context.Context, rows grid.NewRows) (grid.Added, error) {
	b = b.with(rows.Known.ID)
	if rows.Turn != b.turn || !b.Row(rows.Header).Same(rows.Known.Row(rows.Header)) {
		return grid.Added{Moved: true}, nil
	}
	at := b.tab.Height
	for at > rows.Header+1 && b.Row(at-1).Same(grid.Row{}) {
		at--
	}
	b.turn++
	b.insertRows(at, len(rows.Rows))
	added := grid.Added{Taken: len(rows.Rows), Turn: b.turn}
	for i, changes := range rows.Rows {
		added.Rows = append(added.Rows, b.Edit(at+i, changes))
	}
	rows.Known.ReplaceFrom(at, &grid.Grid{Tab: b.tab, Rows: added.Rows})
	return added, nil
}
