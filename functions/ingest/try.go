package ingest

import (
	"context"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/ledger"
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

// Try answers a few rows of a job, under the operator's policy.
func (f *Function) Try(ctx context.Context, request api.DraftRequest) (*preview.Trial, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, tryTime, errTimeUp)
	defer cancel()
	s, err := f.survey(ctx, request)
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

func (f *Function) survey(ctx context.Context, request api.DraftRequest) (_ *preview.Survey, err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = errTimeUp
		}
	}()
	d, err := f.openDraft(ctx, request)
	if err != nil {
		return nil, err
	}
	if d.Fault != nil {
		return nil, d.Fault
	}
	if request.Fields != nil { // a draft knows nothing of the saved jobs
		saved, err := savedJobs(ctx, d.Book, d.Tabs)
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
