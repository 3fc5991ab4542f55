package table

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/problem"
)

// Check refuses a reading in which writing the rows in scope would fail or do harm.
func (l *Layout) Check(g *grid.Grid, scope Scope) error {
	if err := cmp.Or(l.checkMerges(g), l.checkAboveHeader(g), l.checkCalculated(g), l.checkWhere(g)); err != nil {
		return err
	}
	if owner := l.Owner(g); owner != nil {
		return problem.Saying(problem.BadJob, owner.Advice())
	}
	if err := cmp.Or(l.checkStatusColumn(g), l.checkReceiptColumn(g)); err != nil {
		return err
	}
	if scope.All || len(scope.Picks) > 0 { // these stand in the way of a run, but not of a report
		if err := cmp.Or(l.checkDriveLinks(g), l.checkPictures(g), l.checkFalseColumns(g)); err != nil {
			return err
		}
	}
	arrays := l.arrayFormulas(g)
	for _, row := range g.From(l.First) {
		if version := versionOf(row.At(l.Receipt)); version > receiptVersion {
			return problem.New(problem.NewerVersion, "table.newer_receipt", "%s holds a receipt of format %d, from a later rowcall; upgrade rowcall",
				grid.A1(row.Index, l.Receipt), version)
		}
		if len(arrays) == 0 && len(g.Protected) == 0 {
			continue
		}
		if v := l.Judge(row, scope); v.Wanted() {
			if err := l.checkTargets(row, v, arrays); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkAboveHeader refuses a header that a sort has put among the job's rows: those above it would be left out.
func (l *Layout) checkAboveHeader(g *grid.Grid) error {
	for _, row := range g.Rows {
		if row.Index >= l.Header || l.job.HeaderRow > 0 {
			break
		}
		if IsReceipt(row.At(l.Receipt)) || l.status(row) == statusQueued {
			return problem.New(problem.BadSheet, "table.header_sorted", "row %d is data, but the header is below it, in row %d; "+
				"undo the sort or drag the header back up, and freeze it", row.Index+1, l.Header+1)
		}
	}
	return nil
}

// checkMerges refuses an empty merged cell among the job's columns: it would show one
// row's answer beside another, or hide it. One that spans an input too is a banner.
func (l *Layout) checkMerges(g *grid.Grid) error {
	own := l.own()
	for _, merge := range g.Merges {
		spans := func(column int) bool { return merge.Contains(merge.Top, column) }
		if merge.Top < l.First || !slices.ContainsFunc(own, spans) || slices.ContainsFunc(l.Inputs, spans) ||
			!g.Row(merge.Top).At(merge.Left).Empty() {
			continue
		}
		for index := merge.Top; index < merge.Bottom; index++ {
			if row := g.Row(index); l.hasInput(row) && l.status(row) != statusSkip {
				return problem.New(problem.BadSheet, "table.merged", "%s is merged, and each row needs a cell of its own for its answer; unmerge it", merge)
			}
		}
	}
	return nil
}

func (l *Layout) checkTargets(row grid.Row, v Verdict, arrays []grid.Area) error {
	columns := []int{l.Status, l.Receipt}
	for _, i := range v.targets {
		columns = append(columns, l.Outputs[i])
	}
	for _, column := range columns {
		cell := grid.A1(row.Index, max(column, 0))
		if l.tab.Locked(row.Index, column) {
			return problem.New(problem.BadSheet, "table.protected", "%s is protected; let rowcall's account edit it, under Data > Protect sheets and ranges", cell)
		}
		for _, a := range arrays {
			if a.Contains(row.Index, column) {
				return problem.New(problem.BadSheet, "table.in_array", "%s lies in the result of the array formula at or above %s, and writing there would break it; "+
					"give the job another column", cell, grid.A1(a.Top, column))
			}
		}
	}
	return nil
}

// fillsDown matches an array formula over a range with no last row, such as B2:B.
var fillsDown = regexp.MustCompile(`(?is)(ARRAYFORMULA|MAP|BYROW|SCAN)\s*\(.*[A-Z\d]:\$?[A-Z]{1,3}([^A-Z\d$]|$)`)

// arrayFormulas returns the parts of the job's columns that one formula fills.
// Its blank results look like empty cells.
func (l *Layout) arrayFormulas(g *grid.Grid) []grid.Area {
	var arrays []grid.Area
	for _, column := range l.own() {
		a, formulas := grid.Area{Left: column, Right: column + 1}, 0
		for _, row := range g.From(l.Header) {
			switch cell := row.At(column); cell.Kind {
			case grid.Spilled:
				a.Top, a.Bottom = cmp.Or(a.Top, row.Index), max(a.Bottom, row.Index+1)
			case grid.Formula:
				if formulas++; formulas == 1 && fillsDown.MatchString(cell.Entered) {
					a.Top, a.Bottom = row.Index, grid.End
				} else if formulas == 2 && a.Bottom == grid.End { // a formula for each row fills nothing below it
					a.Top, a.Bottom = 0, 0
				}
			}
		}
		if a.Bottom > 0 {
			arrays = append(arrays, a)
		}
	}
	return arrays
}
