// Package local runs the three functions in one process, with nothing deployed.
package local

import (
	"context"
	"log/slog"
	"time"

	"github.com/rowcall/rowcall/functions/ingest"
	"github.com/rowcall/rowcall/functions/process"
	"github.com/rowcall/rowcall/functions/writeback"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/words"
)

// Services are what the three functions work with.
type Services struct {
	Ledger  *ledger.Ledger
	Open    func(spreadsheet string) grid.Book
	Model   model.Client  // nil will do for accepting
	Fetcher media.Fetcher // nil will do if the job reads no files
	Log     *slog.Logger
	Reader  words.Reader // for whom rows' errors are put into words
	// Tell, if set, gives the person at the terminal the reason for a wait.
	Tell func(reason words.Message)
	// Corrections, if set, are written between the steps of a run.
	Corrections <-chan writeback.Corrections
}

// Run wires the three functions through an in-process queue, triggers a job and follows its run to
// the end, showing watch each report on the way. Cancelling ctx cancels the run, which still writes
// what it has paid for before Run returns. An error means that no run was started, unless it comes with a report.
func (s Services) Run(ctx context.Context, j *job.Job, request api.Request, watch func(*ledger.Report)) (*ledger.Report, error) {
	q := queue.NewLocal(s.Log)
	q.HoldsBack = true
	in := &ingest.Function{Ledger: s.Ledger, Queue: q, Open: s.Open, Log: s.Log}
	if !request.Accept {
		in.CheckModel = s.Model.Check
		if err := s.checkFolder(ctx, j); err != nil {
			return nil, err
		}
	}
	request.Reader = s.Reader
	trigger, err := in.Command(ctx, j, request)
	if ctx.Err() != nil {
		err = errNeverBegan
	}
	defer q.Close()
	if err != nil {
		return nil, err
	}

	c := &command{Services: s, trigger: trigger, queue: q, interrupt: ctx, heard: time.Now(), told: map[string]bool{}}
	proc := s.process()
	back := &writeback.Function{Ledger: s.Ledger, Queue: q, Open: s.Open, Log: s.Log, Lead: c.lead, Corrections: s.Corrections}
	q.Handlers = queue.Handlers{
		Row:   func(ctx context.Context, row queue.RowJob) error { return c.noteFatal(proc.Handle(ctx, row)) },
		TopUp: func(ctx context.Context, ref ledger.Ref) error { return c.noteFatal(in.TopUp(c.watched(ctx), ref)) },
		Wake:  func(ctx context.Context, ref ledger.Ref) error { return c.attend(ctx, back, ref) },
	}
	report, err := api.Follow(ctx, watchInterval, c.checked(c.look), c.checked(c.cancel), watch)
	if err != nil || report.State != ledger.Complete || trigger.Selection.All || request.Accept || report.Selected != nil && report.Selected.Rows == len(trigger.Picks) {
		return report, err
	}
	// The run was for other commands' rows too, which say nothing of how this one went.
	if named, err := in.CountNamed(ctx, trigger, request); err == nil {
		report.Selected = named
	}
	return report, nil
}

// Asker wires tries to process through an in-process queue, which works until stop is called.
func (s Services) Asker(watch func(*ledger.Report)) (_ preview.Asker, stop func()) {
	q := queue.NewLocal(s.Log)
	q.Row = s.process().Handle
	return preview.Asker{Ledger: s.Ledger, Queue: q, CheckModel: s.Model.Check, Watch: watch, Reader: s.Reader}, q.Close
}

func (s Services) process() *process.Function {
	return &process.Function{Ledger: s.Ledger, Model: s.Model, Fetcher: s.Fetcher, Log: s.Log, Account: "this machine's credentials"}
}

var errNeverBegan = problem.New(problem.Cancelled, "local.never_began", "cancelled before the run began")
