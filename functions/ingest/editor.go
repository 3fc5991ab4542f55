package ingest

import (
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// Apps Script waits a minute for a reply.
const (
	tryTime    = 35 * time.Second
	tryGrace   = 10 * time.Second
	maxTryRows = 100_000 // about what ingest's part of the Sheets quota reads in that time
)

var errTimeUp = problem.New(problem.Unavailable, "ingest.time_up", "Sheets or the model was too slow for one request; try again, and what has been answered is free")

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
	jobs := &grid.Grid{}
	if _, err := table.TabNamed(job.Tab, tabs); !problem.Is(err, problem.NotFound) {
		if jobs, err = table.ReadJobs(ctx, book, tabs); err != nil {
			return nil, err
		}
	}
	reply := &JobsReply{Listing: job.ListJobs(jobs), IDs: []string{}}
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
		reply.Tab, book = preview.NewOutline(sketch, top), readTop{book, table.Top(sketch), top}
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

// readTop saves reading the top of a tab again, which is all of it that the checks of a trigger for all rows read.
type readTop struct {
	grid.Reader
	area grid.Area
	top  *grid.Grid
}

func (r readTop) Read(ctx context.Context, tab int64, areas ...grid.Area) (*grid.Grid, error) {
	if tab == r.top.ID && slices.Equal(areas, []grid.Area{r.area}) {
		return r.top, nil
	}
	return r.Reader.Read(ctx, tab, areas...)
}

// Try answers a few rows of a job, under the operator's policy.
func (f *Function) Try(ctx context.Context, request api.DraftRequest) (*preview.Trial, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, tryTime, errTimeUp)
	defer cancel()
	s, err := f.survey(ctx, request)
	if err != nil && ctx.Err() != nil {
		err = errTimeUp
	}
	if err != nil {
		return nil, err
	}
	asker := f.asker()
	asker.Reader = request.Reader
	trial, err := asker.Try(ctx, s, preview.TrySample)
	if trial != nil {
		f.Log.InfoContext(ctx, "job tried", "spreadsheet", s.Source, "run", trial.Run.ID, "caller", request.Caller,
			"calls", trial.Run.Usage.Calls, "usd", trial.Run.Usage.USD)
	}
	return trial, err
}

// Count says, for free, what each of a job's buttons would answer and cost.
func (f *Function) Count(ctx context.Context, request api.DraftRequest) (*preview.Quote, error) {
	if len(request.Rows) > ledger.MaxPicks {
		return nil, api.Request{Spreadsheet: request.Spreadsheet, Job: request.Job, Rows: request.Rows}.Check()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, tryTime, errTimeUp)
	defer cancel()
	s, err := f.survey(ctx, request)
	if err != nil {
		return nil, err
	}
	return preview.MakeQuote(ctx, s, f.Ledger, preview.QuoteOptions{Rows: request.Rows, Reader: request.Reader})
}

func (f *Function) survey(ctx context.Context, request api.DraftRequest) (*preview.Survey, error) {
	d, err := f.openDraft(ctx, request)
	if err != nil {
		return nil, err
	}
	if d.Fault != nil {
		return nil, d.Fault
	}
	if request.Fields != nil { // a draft knows nothing of the saved jobs
		saved, err := d.savedJobs(ctx)
		if err != nil {
			return nil, err
		}
		d.Job.FollowListed(saved)
	}
	j, err := f.Policy.admitJob(d.Spreadsheet, d.Job)
	if err != nil {
		return nil, err
	}
	if tab, err := table.FindTab(j, d.Tabs); err == nil && tab.Height > maxTryRows {
		return nil, problem.New(problem.BadSheet, "ingest.tall_for_try", "tab %q has %d rows, and a try here reads at most %d; delete its unused rows, or use rowcall try",
			tab.Title, tab.Height, maxTryRows)
	}
	s, err := preview.ReadAmong(ctx, d.Book, d.Tabs, d.Spreadsheet, j)
	if err == nil {
		s.Setting = preview.Setting{Run: api.Request{Spreadsheet: s.Source, Job: j.Name}.Ref(), SheetsReads: f.RunReads}
	}
	return s, err
}

func (f *Function) asker() preview.Asker {
	a := preview.Asker{Ledger: f.Ledger, Queue: f.Queue, CheckModel: f.CheckModel, Grace: tryGrace}
	if f.Policy != nil {
		a.DailyBudget = f.Policy.DailyBudget
	}
	return a
}
