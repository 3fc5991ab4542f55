package csvfile

import (
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// The limits on a file, all of which is held in memory. Its rows are limited by [grid.MaxRows], and its size by [disk.MaxBytes].
const (
	maxCells   = 20_000_000
	maxColumns = 18_278 // as in a Google Sheet
)

var (
	errRows    = words.New("csv.too_many_rows", "is past the limit of %d million rows, blank ones included; split the file, or delete its blank lines", grid.MaxRows/1_000_000)
	errCells   = words.New("csv.too_many_cells", "is past the limit of %d million cells; split the file", maxCells/1_000_000)
	errColumns = words.New("csv.too_many_columns", "is past the limit of %d columns; check the file's line ends, or delete the columns that the job does not need", maxColumns)
)

// measure counts a text's rows, and refuses too many of them or of cells before any takes up memory.
func (d *document) measure(text string) (rows int, err error) {
	var cells, before int
	err = d.walk(text, func(field, int) error {
		switch cells++; {
		case rows == grid.MaxRows:
			return errRows
		case cells > maxCells:
			return errCells
		case cells-before > maxColumns:
			return errColumns
		}
		return nil
	}, func(string) { rows, before = rows+1, cells })
	return rows, err
}

// addedPerRow is the fewest characters that a status and a receipt add to a row.
const addedPerRow = 50

// checkRoom refuses a file that would be past a limit once its rows were filled to a
// width, since rowcall could not then read what it had written.
func (d *document) checkRoom(name string, header, width int) error {
	cells, size, perRow := 0, d.size(), addedPerRow*d.charset.wrappedSize(" ")
	for index, record := range d.records {
		fields := d.width(index)
		if index >= header && !blankLine(record) {
			fields = max(fields, width)
			if !hasReceipt(record) {
				size += perRow
			}
		}
		cells += fields
	}
	switch {
	case width > maxColumns:
		return outgrown(name, words.New("csv.columns", "%d columns", maxColumns))
	case cells > maxCells:
		return outgrown(name, words.New("csv.million_cells", "%d million cells", maxCells/1_000_000))
	}
	return checkBytes(name, size)
}

// checkCells refuses more rows than could be read again.
func checkCells(name string, height, width int) error {
	switch {
	case height > grid.MaxRows:
		return outgrown(name, words.New("csv.million_rows", "%d million rows", grid.MaxRows/1_000_000))
	case height*width > maxCells:
		return outgrown(name, words.New("csv.million_cells", "%d million cells", maxCells/1_000_000))
	}
	return nil
}

func checkBytes(name string, size int) error {
	if size > disk.MaxBytes {
		return outgrown(name, words.New("csv.megabytes", "%d MB", disk.MaxBytes/1_000_000))
	}
	return nil
}

func outgrown(name string, limit words.Message) error {
	return problem.New(problem.BadSheet, "csv.outgrown", "with the job's columns filled, %s would be past the limit of %s; split it", name, limit)
}
