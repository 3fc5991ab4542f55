package csvfile

import (
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
)

// lines are a file's records as [memtab.Lines]. Its cells are not held a second time: a row is cut from its record when it is read.
type lines struct{ *File }

func (l lines) Height() int { return len(l.doc.records) }

func (l lines) Row(index int) grid.Row { return l.doc.row(index) }

func (l lines) Edit(row grid.Row, changes []grid.Change) {
	l.escapes.Add(int64(l.doc.edit(row.Index, l.padTo, changes)))
	l.unsaved++
}

func (l lines) InsertRows(at, count int) { l.doc.insertRecords(at, count) }

func (l lines) InsertColumns(at, count int) { l.doc.insert(at, count) }

// row returns a record's cells, which share its text where they can.
func (d *document) row(index int) grid.Row {
	record := d.records[index]
	d.cells, d.starts = d.cells[:0], d.starts[:0]
	_, _ = d.syntax.record(record, func(f field, at int) error {
		var cell grid.Cell
		if len(d.cells) < d.used && f.raw != "" { // or white space would push new columns away from the header
			stored, _ := d.charset.decode(f.value())
			cell = cellOf(stored)
		}
		if f.quoted {
			at += strings.IndexByte(f.raw, '"') + 1
		}
		d.cells, d.starts = append(d.cells, cell), append(d.starts, at)
		return nil
	})
	return grid.PackedOver(index, record, d.cells, d.starts)
}

func (d *document) rows() []grid.Row {
	rows := make([]grid.Row, len(d.records))
	for index := range rows {
		rows[index] = d.row(index)
	}
	return rows
}
