package table

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/words"
)

// sendsLinks reports whether links to Drive may stand in an input: as its files, or as text by the job's wish.
func (l *Layout) sendsLinks(input int) bool {
	return l.template.IsFiles(input) || l.job.Files != nil && !l.job.ReadsFiles()
}

// input returns one of a row's inputs.
func (l *Layout) input(row grid.Row, input int) grid.Cell {
	if l.template.IsFiles(input) {
		return row.At(l.Inputs[input]).AsFiles()
	}
	return row.At(l.Inputs[input])
}

// says reports whether an input gives the model anything.
func (l *Layout) says(row grid.Row, input int) bool {
	cell := l.input(row, input)
	if l.template.IsFiles(input) { // a formula's picture shows nothing, and must not pass for a blank
		return shows(cell) && !job.SaysNoFile(cell.Meaning()) || cell.Kind == grid.Formula && imageCall.MatchString(cell.Entered)
	}
	return shows(cell) || cell.IsPicture() && !cell.Empty()
}

// lacksFile refuses a row whose files cells are all empty: the model would invent what it was asked to read.
func (l *Layout) lacksFile(row grid.Row) words.Message {
	name := ""
	for i := range slices.Backward(l.Inputs) {
		if !l.template.IsFiles(i) {
			continue
		}
		if shows(l.input(row, i)) {
			return words.Message{}
		}
		name = l.template.Inputs()[i]
	}
	if name == "" {
		return words.Message{}
	}
	if l.job.OnWorkbook() {
		return words.New("row.no_picture", "%s is empty; put a picture, a link or a path there, or - if the row has no file", name)
	}
	return words.New("row.no_file", "%s is empty, and a picture placed in a cell cannot be read; put the file's link or path there, or - if the row has no file", name)
}

// Notes returns what a person should know of a whole reading, as [Layout.WhereNotes] does.
func (l *Layout) Notes(whole *grid.Grid, quote bool) []words.Message {
	return append(l.WhereNotes(whole, quote), l.emptyFileNotes(whole)...)
}

// emptyFileNotes tells of the empty files cells that no row's status does: a picture placed in a cell reads as one.
func (l *Layout) emptyFileNotes(whole *grid.Grid) (notes []words.Message) {
	for i, column := range l.Inputs {
		if !l.template.IsFiles(i) {
			continue
		}
		empty, first, filled := 0, l.First, false
		for _, row := range whole.From(l.First) {
			if shows(l.input(row, i)) {
				filled = true
				continue
			}
			reason := l.reasonToSkip(row)
			if reason == BlankInputs && row.Any(shows) && l.matches(row) || reason == "" && l.lacksFile(row).IsZero() {
				if empty++; empty == 1 {
					first = row.Index
				}
			}
		}
		switch name := l.template.Inputs()[i]; {
		case l.job.OnWorkbook(): // whose pictures are read
		case empty > 0:
			notes = append(notes, words.New("files.empty_cells", "%q is empty in %s, such as %s; a picture placed in a cell cannot be read, so put its link or path there",
				name, words.Rows(empty), grid.A1(first, column)))
		case !filled:
			notes = append(notes, words.New("files.empty_column", "%q is empty in every row; a picture placed in a cell cannot be read, so put its link or path there", name))
		}
	}
	return notes
}
