package app

import (
	"cmp"
	"context"
	"maps"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

type formRequest struct {
	Form *job.Form // nil for the saved job
}

// draftOf returns the job file as it would be with a form's content. A fault in the form comes with all that could be read of it.
func (w *work) draftOf(form *job.Form) (draft version, fault, err error) {
	saved, err := w.file.read()
	if err != nil || form == nil {
		return saved, nil, err
	}
	cells, fault := form.Cells()
	draft, err = saved.with(cells)
	if fault == nil {
		fault = err
	}
	return draft, fault, nil
}

func (w *work) preview(c call, request formRequest) (*ingest.PreviewReply, error) {
	draft, fault, err := w.draftOf(request.Form)
	if err != nil {
		return nil, err
	}
	draft.typing = true
	reply, err := w.check(c, draft, fault)
	if err == nil {
		reply.Problem = reply.Problem.For(c.reader)
	}
	return reply, err
}

// check makes the checks of the sidebar's preview, and those that only a file needs.
func (w *work) check(ctx context.Context, draft version, fault error) (*ingest.PreviewReply, error) {
	var j *job.Job
	if fault == nil {
		j, fault = draft.job()
	}
	source, tabs, err := w.openBook(ctx, draft)
	if problem.From(err) != nil { // its sheet or its encoding is being edited, perhaps
		return (&ingest.Function{}).PreviewDraft(ctx, ingest.Draft{Fields: draft.fields, Fault: err})
	} else if err != nil {
		return nil, err
	}
	if fault == nil {
		j, fault = w.checkFiles(ctx, draft, j)
	}
	services, err := w.backend.freeServices(source)
	if err != nil {
		return nil, err
	}
	cells := maps.Clone(draft.fields)
	if isCSV(draft.sketch().Sheet) && len(tabs) > 0 {
		cells["tab"] = tabs[0].Title // any others are its targets
	}
	reply, err := (&ingest.Function{Ledger: services.Ledger, Log: w.log}).PreviewDraft(ctx, ingest.Draft{
		Spreadsheet: source.ID, Book: source.Open(source.ID), Tabs: tabs, Fields: cells, Job: j, Fault: fault,
	})
	if err == nil {
		reply.Cells = draft.fields
	}
	return reply, err
}

// checkFiles returns the job with its lists.
func (w *work) checkFiles(ctx context.Context, v version, j *job.Job) (*job.Job, error) {
	source, j, err := w.sourceAndLists(ctx, v, j)
	if err != nil {
		return nil, err
	}
	return j, source.Check(ctx, j)
}

func (w *work) listColumns(c call, request struct{ Source job.ListSource }) ([]string, error) {
	v, err := w.file.read()
	if err != nil {
		return nil, err
	}
	j := v.sketch()
	if j.Tab, j.HeaderRow = request.Source.Tab, 0; request.Source.Sheet != "" {
		j.Sheet = job.Beside(v.path, request.Source.Sheet)
	}
	var top *grid.Grid
	if request.Source.Sheet != "" && j.Tab == "" {
		top, err = w.readTop(c, j.Sheet, job.Fields{})
	} else {
		top, err = w.readTab(c, v, j)
	}
	if err != nil {
		return nil, err
	}
	return preview.NewOutline(&job.Job{}, top).Columns, nil
}

func (w *work) readTab(ctx context.Context, v version, j *job.Job) (*grid.Grid, error) {
	source, err := w.source(ctx, v, j)
	if err != nil {
		return nil, err
	}
	book := source.Open(source.ID)
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := table.FindTab(j, tabs)
	if err != nil {
		return nil, err
	}
	return book.Read(ctx, tab.ID, table.Top(j))
}

func (w *work) try(c call, request formRequest) (*preview.Trial, error) {
	draft, fault, err := w.draftOf(request.Form)
	if err := cmp.Or(err, fault); err != nil {
		return nil, err
	}
	s, source, err := w.survey(c, draft)
	if err != nil {
		return nil, err
	}
	services, err := w.backend.services(c, source, s.Job)
	if err != nil {
		return nil, err
	}
	services.Reader = c.reader
	asker, stop := services.Asker(nil)
	defer stop()
	trial, err := asker.Try(c, s, preview.TrySample)
	if err != nil {
		return nil, err
	}
	trial.Run = trial.Run.For(c.reader)
	return trial, nil
}
