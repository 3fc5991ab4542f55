package csvfile

import (
	"cmp"
	"context"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
)

// Fence implements [grid.Appender]. Another process's append needs none: a save is made only over the content that was read.
func (f *File) Fence(ctx context.Context, tab int64) (turn grid.Turn, err error) {
	if t := f.targetFile(tab); t != nil {
		return t.Fence(ctx, 0)
	}
	err = f.use(ctx, func() error {
		f.appends++
		turn = f.appends
		_, err := f.tab.Read(ctx, tab)
		return err
	})
	return turn, err
}

// AddRows implements [grid.Appender]. The rows are saved when edits are, and can be lost as they can.
func (f *File) AddRows(ctx context.Context, rows grid.NewRows) (added grid.Added, err error) {
	if t := f.targetFile(rows.Known.ID); t != nil {
		f = t
	}
	err = f.use(ctx, func() error {
		if rows.Turn != f.appends || rows.Header >= len(f.doc.records) {
			added.Moved = true
			return nil
		}
		added, err = f.addRows(ctx, rows)
		return err
	})
	return added, err
}

func (f *File) addRows(ctx context.Context, rows grid.NewRows) (grid.Added, error) {
	if err := f.checkFit(ctx, rows.Header); err != nil {
		return grid.Added{}, err
	}
	width, height := f.doc.width(rows.Header), len(f.doc.records)+len(rows.Rows)
	if err := checkCells(f.path, height, width); err != nil {
		return grid.Added{}, err
	}
	spelled := make([][]grid.Change, len(rows.Rows))
	for i, changes := range rows.Rows {
		spelled[i] = f.realChanges(grid.Row{}, changes)
	}
	rows.Rows, f.padTo = spelled, width
	rows.Turn, _ = f.tab.Fence(ctx, 0) // its turns begin again with each load, so the file counts its own
	added, err := f.tab.AddRows(ctx, rows)
	if err != nil || added.Moved {
		return added, err
	}
	f.appends++
	if added.Turn = f.appends; f.saveDue() {
		err = f.save(ctx)
	}
	if added.Turn != f.appends { // the save found someone else's, and took that
		added = grid.Added{Moved: true}
	}
	return added, err
}

// newline returns the line end that the file uses.
func (d *document) newline() string {
	_, end := d.syntax.split(d.records[0])
	return cmp.Or(end, "\n")
}

// insertRecords adds blank records below the first.
func (d *document) insertRecords(at, count int) {
	newline := d.newline()
	if _, end := d.syntax.split(d.records[at-1]); end == "" {
		d.records[at-1] += newline
	}
	d.records = slices.Insert(d.records, at, slices.Repeat([]string{newline}, count)...)
}
