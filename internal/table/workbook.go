package table

import (
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// checkCalculated refuses to choose rows by a formula with no result, which would leave them out unseen.
func (l *Layout) checkCalculated(g *grid.Grid) error {
	for _, column := range l.where {
		for _, row := range g.From(l.First) {
			if row.At(column).IsUncalculated() && !row.At(column).Footer && !l.isBelowTable(row) && l.hasInput(row) {
				return problem.New(problem.BadSheet, "table.uncalculated", "the job chooses its rows by %s of %q, a formula whose result is not in the file; "+
					"open the workbook in Excel or LibreOffice, and save it", grid.A1(row.Index, column), g.Title)
			}
		}
	}
	return nil
}

// checkPictures refuses an input that has pictures and no text, and is not read as files.
func (l *Layout) checkPictures(g *grid.Grid) error {
	rows := g.From(l.First)
	for i, column := range l.Inputs {
		if !l.template.IsFiles(i) && !l.partial && slices.ContainsFunc(rows, func(row grid.Row) bool { return row.At(column).IsPicture() }) &&
			!slices.ContainsFunc(rows, func(row grid.Row) bool { return shows(row.At(column)) }) {
			return problem.New(problem.BadJob, "table.unlisted_pictures", "column %q holds pictures, which the model gets only from a column that is read as files; add it to the job's files",
				l.template.Inputs()[i])
		}
	}
	return nil
}

// findEnd keeps the job to the table that its header is in: what is below has other headings, and no sort would keep answers with it.
func (l *Layout) findEnd(g *grid.Grid) {
	for _, list := range g.Lists {
		if l.groups == nil && list.Top == l.Header && slices.ContainsFunc(l.Inputs, func(column int) bool { return list.Contains(l.Header, column) }) {
			l.end = max(l.end, list.Bottom)
		}
	}
}

func (l *Layout) isBelowTable(row grid.Row) bool { return l.end > 0 && row.Index >= l.end }
