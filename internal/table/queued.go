package table

import (
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
)

// IsQueued reports whether the row's status says that an answer is on its way.
func (l *Layout) IsQueued(row grid.Row) bool { return l.status(row) == statusQueued }

// Unqueue returns the batch that clears a job's queued marks from a whole reading. It needs only
// the status column, so it works when the job no longer fits the sheet.
func Unqueue(j *job.Job, whole *grid.Grid) grid.Batch {
	if j.Grouped() { // its header_row is the source's
		j = &job.Job{StatusColumn: j.StatusColumn}
	}
	h, err := findHeader(j, whole, []string{j.StatusColumn}, nil)
	if err != nil {
		return grid.Batch{}
	}
	l := &Layout{tab: whole.Tab}
	if l.Status, err = h.column(j.StatusColumn); err != nil {
		return grid.Batch{}
	}
	batch := grid.Batch{Known: whole, Header: h.Index, Edit: func(row grid.Row) []grid.Change { return l.Rest(row, Verdict{}) }}
	for _, row := range whole.From(h.Index + 1) {
		if len(batch.Edit(row)) > 0 {
			batch.Rows = append(batch.Rows, row.Index)
		}
	}
	if len(batch.Rows) == 0 && j.HeaderRow == 0 { // stray headings may lie above the real ones
		batch = Unqueue(j, &grid.Grid{Tab: whole.Tab, Rows: whole.From(h.Index + 1)})
		batch.Known = whole
	}
	return batch
}
