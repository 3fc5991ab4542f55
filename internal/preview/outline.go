package preview

import (
	"context"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/table"
)

// An Outline says where a job's table is. Rows and columns count from 1.
type Outline struct {
	ID           int64    `json:"id"`
	Title        string   `json:"title"`
	HeaderRow    int      `json:"header_row"`
	FirstRow     int      `json:"first_row"`
	StatusColumn int      `json:"status_column"` // 0 until it is added
	Columns      []string `json:"columns"`       // the headings but for the job's status and receipt, each on one line
	Likely       Likely   `json:"likely"`
}

// NewOutline finds the table in a reading that includes [table.Top] as a run would. For a job
// that names no column yet, or one that is not there, it guesses the header as rowcall init does.
func NewOutline(j *job.Job, top *grid.Grid) *Outline {
	header, _ := table.GuessHeader(top.Rows)
	if j.HeaderRow > 0 {
		header = top.Row(j.HeaderRow - 1)
	}
	first := header.Index + 1
	if len(j.Template().Inputs()) > 0 {
		if layout, err := table.Locate(columnsOnly(j), top); err == nil {
			header, first = top.Row(layout.Header), layout.First
		}
	}
	return outlineAt(j, top, header, first)
}

// OutlineSummaries outlines the tab that a grouped job fills, as a run would make it if it is missing. Any other job has none.
func OutlineSummaries(ctx context.Context, book grid.Reader, tabs []grid.Tab, j *job.Job) (*Outline, error) {
	if j.GroupBy == nil || j.Into == "" {
		return nil, nil
	}
	tab, found := grid.Titled(tabs, j.Into)
	if !found {
		return &Outline{Title: j.Into, HeaderRow: 1, FirstRow: 2, Columns: []string{}}, nil
	}
	top, err := book.Read(ctx, tab.ID, table.Top(&job.Job{}))
	if err != nil {
		return nil, err
	}
	header, _ := table.GuessHeader(top.Rows)
	isStatus := func(c grid.Cell) bool { return names.Fold(c.Shown) == names.Fold(j.StatusColumn) }
	if i := slices.IndexFunc(top.Rows, func(row grid.Row) bool { return row.Any(isStatus) }); i >= 0 {
		header = top.Rows[i]
	}
	return outlineAt(j, top, header, header.Index+1), nil
}

func outlineAt(j *job.Job, top *grid.Grid, header grid.Row, first int) *Outline {
	o := &Outline{ID: top.ID, Title: top.Title, HeaderRow: header.Index + 1, FirstRow: first + 1, Columns: []string{}}
	headings := map[int]string{}
	for column, cell := range header.All() {
		switch name := names.Fold(cell.Shown); {
		case !table.HasText(cell), name == names.Fold(j.ReceiptColumn):
		case name == names.Fold(j.StatusColumn):
			o.StatusColumn = column + 1
		default:
			headings[column] = strings.Join(strings.Fields(cell.Shown), " ")
			o.Columns = append(o.Columns, headings[column])
		}
	}
	filled := slices.DeleteFunc(slices.Clone(top.From(first)), func(row grid.Row) bool { return !row.Any(table.HasText) })
	o.Likely = likelyColumns(headings, header.Width(), filled)
	return o
}

// columnsOnly returns a job with the same columns that needs no list and no other tab.
func columnsOnly(j *job.Job) *job.Job {
	bare := *j
	bare.GroupBy, bare.Into = nil, ""
	bare.Outputs = slices.Clone(j.Outputs)
	for i := range bare.Outputs {
		bare.Outputs[i].From, bare.Outputs[i].Rows = nil, nil
	}
	return &bare
}
