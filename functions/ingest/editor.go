package ingest

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// A JobsReply lists a spreadsheet's jobs.
type JobsReply struct {
	job.Listing
	IDs []string `json:"ids"` // of the request's names
}

// A PreviewReply says what rowcall makes of a job that may be unfinished.
type PreviewReply struct {
	Outputs     []job.Output      `json:"outputs"` // nil if they can only be edited as text
	OutputsCell string            `json:"outputs_cell"`
	Where       []job.Condition   `json:"where"` // likewise
	WhereCell   string            `json:"where_cell"`
	Files       []string          `json:"files"` // likewise
	FilesCell   string            `json:"files_cell"`
	GroupBy     []string          `json:"group_by"` // likewise
	GroupByCell string            `json:"group_by_cell"`
	Hosts       []string          `json:"hosts"`    // likewise
	Price       *job.FormPrice    `json:"price"`    // likewise
	Examples    []job.FormExample `json:"examples"` // likewise
	Cells       job.Fields        `json:"cells"`    // the fields, with the request's parts in their cells
	Options     Options           `json:"options"`
	Tab         *preview.Outline  `json:"tab,omitempty"`
	Summaries   *preview.Outline  `json:"summaries,omitempty"` // the tab that has a grouped job's statuses
	Problem     *problem.Problem  `json:"problem,omitempty"`   // why a run would be refused
}

// Options are what a form can offer for any job.
type Options struct {
	Defaults job.Fields     `json:"defaults"`
	Models   []price.Listed `json:"models"`
	MaxRows  int            `json:"max_rows"` // of a tab that can be counted and tried
}

// Jobs lists the jobs that a spreadsheet keeps, with or without faults.
func (f *Function) Jobs(ctx context.Context, request api.JobsRequest) (*JobsReply, error) {
	book, tabs, err := f.openForEditor(ctx, request.Access)
	if err != nil {
		return nil, err
	}
	saved, err := savedJobs(ctx, book, tabs)
	if err != nil {
		return nil, err
	}
	reply := &JobsReply{Listing: saved, IDs: []string{}}
	for _, name := range request.Names {
		reply.IDs = append(reply.IDs, names.Fold(name))
	}
	return reply, nil
}

// Preview outlines a job's tab as far as the job can be read, and makes the checks that a trigger would.
func (f *Function) Preview(ctx context.Context, request api.DraftRequest) (*PreviewReply, error) {
	d, err := f.openDraft(ctx, request)
	if err != nil {
		return nil, err
	}
	return f.PreviewDraft(ctx, d)
}

// PreviewDraft is Preview for a caller that has opened the book, and has read the cells as a job or found the fault in them.
func (f *Function) PreviewDraft(ctx context.Context, d Draft) (_ *PreviewReply, err error) {
	cells, book, tabs, sketch := d.Fields, d.Book, d.Tabs, d.Fields.Sketch()
	reply := &PreviewReply{
		Outputs: cells.FormOutputs(), OutputsCell: cells["outputs"], Where: cells.FormWhere(), WhereCell: cells["where"],
		Files: cells.FormColumns("files"), FilesCell: cells["files"], GroupBy: cells.FormColumns("group_by"), GroupByCell: cells["group_by"],
		Hosts: cells.FormColumns("hosts"), Price: cells.FormPrice(), Examples: cells.FormExamples(),
		Cells: cells, Options: Options{Defaults: cells.Defaults(), Models: price.List(sketch.Route(), time.Now()), MaxRows: maxTryRows},
	}
	if tab, err := table.FindTab(sketch, tabs); err == nil {
		top, err := book.Read(ctx, tab.ID, table.Top(sketch))
		if err != nil {
			return nil, err
		}
		reply.Tab = preview.NewOutline(sketch, top)
		// The checks of a trigger for all rows read no more of the tab than that.
		book = grid.WithExcerpts(book, map[int64]grid.Excerpt{tab.ID: {Grid: top, Areas: []grid.Area{table.Top(sketch)}}})
	}
	if reply.Summaries, err = preview.OutlineSummaries(ctx, book, tabs, sketch); err != nil {
		return nil, err
	}
	if err = d.Fault; err == nil {
		_, _, err = f.prepare(ctx, book, tabs, d.Job, api.Request{Spreadsheet: d.Spreadsheet})
	}
	if reply.Problem = problem.From(err); reply.Problem == nil && err != nil {
		return nil, err
	}
	return reply, nil
}
