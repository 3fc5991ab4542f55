package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

// checkStatusColumn refuses a person's column that merely has the name of the job's status column.
// Beside a receipt column it is the job's, and so is one that the job names itself.
func (l *Layout) checkStatusColumn(g *grid.Grid) error {
	if l.Status < 0 || l.Receipt >= 0 || l.job.StatusColumn != l.job.Name+job.StatusSuffix {
		return nil
	}
	for _, row := range g.From(l.First) {
		status := l.status(row)
		claimsAnswer := status == string(Done) || status == string(Edited) || status == string(Stale)
		answered := slices.ContainsFunc(l.Outputs, func(column int) bool { return shows(row.At(column)) })
		if (claimsAnswer && !answered || !ownStatus(status) && status != statusSkip) && l.isDataAt(row, l.Status) {
			return problem.New(problem.BadJob, "table.foreign_status", "the job would keep its statuses in column %q, but %s holds a value that it cannot tell from one of yours; "+
				"give the job another name, or another status_column. If the column is the job's, add an empty one headed %q",
				l.job.StatusColumn, grid.A1(row.Index, l.Status), l.job.ReceiptColumn)
		}
	}
	return nil
}

// checkReceiptColumn refuses a column of other things than receipts, unless the job has run beside it.
// Skipped rows count too: other jobs would take the column for people's, and may leave it [Unused].
func (l *Layout) checkReceiptColumn(g *grid.Grid) error {
	if l.Receipt < 0 || l.partial {
		return nil
	}
	var foreign string
	for _, row := range g.From(l.First) {
		cell, status := row.At(l.Receipt), l.status(row)
		if IsReceipt(cell) || status == statusQueued || strings.HasPrefix(status, errorPrefix) {
			return nil
		}
		if foreign == "" && !cell.Empty() && cell.Kind != grid.Covered && l.isDataAt(row, l.Receipt) {
			foreign = grid.A1(row.Index, l.Receipt)
		}
	}
	if foreign == "" {
		return nil
	}
	return problem.New(problem.BadJob, "table.foreign_receipt", "the job would keep its receipts in column %q, but %s holds something else; "+
		"give the job another name, or another receipt_column, or clear that cell", l.job.ReceiptColumn, foreign)
}

// isDataAt also leaves out a total in a row that nothing else shows to be one, as when its inputs are blank.
func (l *Layout) isDataAt(row grid.Row, column int) bool {
	return l.isData(row) && !totals(row, column)
}

// checkFalseColumns refuses an output that is FALSE all the way down a file. Saving as CSV
// loses checkboxes, and so does many a workbook: these may be unticked ones as well as someone's answers.
func (l *Layout) checkFalseColumns(g *grid.Grid) error {
	if source, _ := job.ParseSource(l.job.Sheet); source.Path == "" || l.partial {
		return nil
	}
	for i := range l.Outputs {
		if l.allFalse(g, i) {
			return problem.New(problem.BadSheet, "table.all_false", "column %q holds FALSE in every row, which may be unticked checkboxes or someone's answers; "+
				"clear it to have it filled, or leave it out of the job's outputs", l.job.Outputs[i].Name)
		}
	}
	return nil
}

func (l *Layout) allFalse(g *grid.Grid, output int) (found bool) {
	for _, row := range g.From(l.First) {
		if !l.hasInput(row) || l.isHeading(row) {
			continue
		}
		if cell := row.At(l.Outputs[output]); names.Fold(cell.Shown) != "false" || cell.Unticked {
			return false
		}
		if receipt, _ := ParseReceipt(row.At(l.Receipt)); receipt.Written[l.tags[output]] != "" {
			return false
		}
		found = true
	}
	return found
}

// An Owner is another job, whose receipts show that it fills one of this job's outputs.
type Owner struct {
	Output        string
	ReceiptColumn string
}

// Owner returns the first such job in a reading, or nil.
func (l *Layout) Owner(g *grid.Grid) *Owner {
	for _, row := range g.From(l.First) {
		for column, cell := range row.All() {
			if column == l.Receipt || !IsReceipt(cell) {
				continue
			}
			ours, _ := ParseReceipt(row.At(l.Receipt))
			theirs, _ := ParseReceipt(cell)
			for i, tag := range l.tags {
				if l.Outputs[i] >= 0 && theirs.Written[tag] != "" && ours.Written[tag] == "" {
					return &Owner{Output: l.job.Outputs[i].Name, ReceiptColumn: g.Row(l.Header).At(column).Shown}
				}
			}
		}
	}
	return nil
}

// Advice says how a job can come to run beside the owner, or in its place.
func (o *Owner) Advice() words.Message {
	keys := words.New("table.owners_columns", "receipt_column: %q and that job's status_column", o.ReceiptColumn)
	if name, usual := strings.CutSuffix(o.ReceiptColumn, job.ReceiptSuffix); usual {
		keys = words.New("table.owners_name", "name: %s", name)
	}
	return words.New("table.owned", "column %q belongs to another job, whose receipts are under %q; to replace its answers, "+
		"put %s in this job and run it with --refresh; to keep both, give this job's outputs other names", o.Output, o.ReceiptColumn, keys)
}

// Succeed returns a job as it would be if it took the owner's place.
func (o *Owner) Succeed(j *job.Job) *job.Job {
	next := *j
	next.CreateColumns = true // the owner may keep its statuses elsewhere
	next.ReceiptColumn = cmp.Or(o.ReceiptColumn, j.ReceiptColumn)
	if name, usual := strings.CutSuffix(o.ReceiptColumn, job.ReceiptSuffix); usual {
		next.StatusColumn = name + job.StatusSuffix
	}
	return &next
}
