package table

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
)

// A Target is a tab, or a file, to which a job adds rows.
type Target struct {
	Title   string
	Inputs  []string     // the columns that say what a row was made from
	Outputs []job.Output // the ones that answers fill
	Own     []string     // their names, then those of the status and the receipt
}

// Targets returns a job's targets.
func Targets(j *job.Job) (targets []Target) {
	if j.Grouped() {
		targets = append(targets, newTarget(j, j.Into, j.Outputs))
	}
	for _, o := range j.Outputs {
		if o.Type == job.Rows {
			targets = append(targets, newTarget(j, o.Into, o.Rows))
		}
	}
	return targets
}

func newTarget(j *job.Job, title string, outputs []job.Output) Target {
	t := Target{Title: title, Inputs: j.KeyNames(), Outputs: outputs}
	for _, o := range outputs {
		t.Own = append(t.Own, o.Name)
	}
	t.Own = append(t.Own, j.StatusColumn, j.ReceiptColumn)
	return t
}

// NewTab returns the target as it is first made.
func (t Target) NewTab() grid.NewTab {
	tab := grid.NewTab{Title: t.Title, Names: slices.Concat(t.Inputs, t.Own), Hidden: t.Own[len(t.Own)-1], Styles: make([]grid.Style, len(t.Inputs))}
	for _, o := range t.Outputs {
		tab.Styles = append(tab.Styles, grid.Style{Date: o.Type == job.Date})
	}
	return tab
}

// checkTarget refuses a reading of a target in which another job has added rows, or whose
// column of receipts has been deleted, as its rows would pass for people's.
func (l *Layout) checkTarget(g *grid.Grid) error {
	for _, row := range g.From(l.Header + 1) {
		for column, cell := range row.All() {
			if heading := l.header.At(column).Shown; column != l.Receipt && heading != "" && addedRow(cell).Of != "" {
				return problem.New(problem.BadJob, "table.into_claimed", "another job, whose receipts are under %q, adds its rows to %q; give into another name",
					heading, g.Title)
			}
		}
	}
	if l.Receipt >= 0 || !slices.ContainsFunc(g.From(l.First), func(row grid.Row) bool { return l.status(row) == string(Done) }) {
		return nil
	}
	return problem.New(problem.BadSheet, "table.receipts_deleted", "%q has lost its column %q, so its rows would be added twice; bring that column back, or delete those rows",
		g.Title, l.job.ReceiptColumn)
}

// addedRow returns the receipt in a cell, if it is that of a row which rowcall added.
func addedRow(cell grid.Cell) (receipt Receipt) {
	if IsReceipt(cell) && strings.Contains(cell.Entered, " "+ofField+"=") {
		receipt, _ = ParseReceipt(cell)
	}
	return receipt
}

// isWithdrawn reports whether the job that added a row has withdrawn it.
func isWithdrawn(row grid.Row) bool {
	return row.Any(func(cell grid.Cell) bool { return IsReceipt(cell) && addedRow(cell).Withdrawn })
}

func isTarget(j *job.Job, tab grid.Tab) bool {
	return slices.ContainsFunc(j.Targets(), func(title string) bool { return names.Fold(title) == names.Fold(tab.Title) })
}

// keyColumns returns where the columns of [job.Job.KeyNames] are.
func (l *Layout) keyColumns() []int {
	if l.job.Grouped() {
		return l.Inputs[:len(l.job.GroupBy)]
	}
	return []int{l.Key}
}
