package ingest

import (
	"context"
	"errors"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

// A Draft is the job that an editor's request is about, in its spreadsheet.
type Draft struct {
	Spreadsheet string
	Book        grid.Reader
	Tabs        []grid.Tab
	Fields      job.Fields
	Job         *job.Job
	Fault       error // why the fields make no job
}

// savedJobs lists the jobs of the rowcall tab, if there is one.
func savedJobs(ctx context.Context, book grid.Reader, tabs []grid.Tab) (job.Listing, error) {
	jobs, err := table.ReadJobs(ctx, book, tabs)
	if errors.Is(err, table.ErrNoJobsTab) {
		jobs = &grid.Grid{}
	} else if err != nil {
		return job.Listing{}, err
	}
	return job.ListJobs(jobs), nil
}

func (f *Function) openDraft(ctx context.Context, request api.DraftRequest) (d Draft, err error) {
	if names.Fold(request.Job) == "" || request.Fields == nil && request.HasParts() {
		return d, problem.New(problem.BadRequest, "ingest.bad_draft", `name the "job", and give "outputs", "where", "files" or "group_by" only with "fields"`)
	}
	book, tabs, err := f.openForEditor(ctx, request.Access)
	if err != nil {
		return d, err
	}
	d.Spreadsheet, d.Book, d.Tabs = book.spreadsheet, book, tabs
	if request.Fields != nil {
		d.Fields, d.Fault = request.Cells()
		if d.Fields["name"] = request.Job; d.Fault == nil {
			d.Job, d.Fault = d.Fields.Job()
		}
		if d.Fault != nil || len(d.Job.Targets()) == 0 {
			return d, nil
		}
		saved, err := savedJobs(ctx, d.Book, d.Tabs)
		d.Fault = saved.CheckTargets(d.Job) // published, it would stop the other job too
		return d, err
	}
	jobs, err := table.ReadJobs(ctx, d.Book, d.Tabs)
	if err != nil {
		return d, err
	}
	d.Job, d.Fault = job.FromTab(jobs, request.Job)
	for _, listed := range job.ListJobs(jobs).Jobs {
		if listed.ID == names.Fold(request.Job) {
			d.Fields = listed.Fields
			return d, nil
		}
	}
	return d, d.Fault
}
