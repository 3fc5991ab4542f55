// Package ingest is the function that takes triggers. It checks all that can be checked for
// free, starts or joins a run, and publishes row jobs through the run's window. It also
// previews and tries jobs for the sidebar. It only reads the sheet.
package ingest

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/table"
	"github.com/rowcall/rowcall/internal/words"
)

// A Function handles triggers, top-ups and sweeps.
type Function struct {
	Ledger *ledger.Ledger
	Queue  queue.Publisher
	Open   func(spreadsheet string) grid.Book
	Log    *slog.Logger

	// Language is for callers that name none, such as schedules and bots.
	Language words.Language
	// RunReads is how many reads a minute writeback has for one spreadsheet, by which an editor is told a run's time.
	RunReads int
	// Policy is a deployment's limits; nil on a laptop, where the job's author pays.
	Policy *Policy
	// CheckModel tries the key and the model for free; nil where ingest cannot reach the model.
	CheckModel func(ctx context.Context, route job.Route) error

	readings readings
	guesses  sync.Map // ledger.Ref to *guess
	seen     sync.Map // triggerID to grid.Excerpt
	pages    sync.Map // ledger.Ref to *page
	groups   sync.Map // ledger.Ref to *passGroups
	proofs   sync.Map // the hashes that have lately been found in their spreadsheets
}

// Run triggers a job that is kept in the spreadsheet itself.
func (f *Function) Run(ctx context.Context, request api.Request) (api.Reply, error) {
	if err := f.admit(request); err != nil {
		return api.Reply{}, err
	}
	came := time.Now()
	found, err := f.findJob(ctx, request)
	if err != nil {
		return api.Reply{}, err
	}
	trigger, rows, err := f.prepare(ctx, found.book, found.tabs, found.Job, request)
	if err != nil {
		return api.Reply{}, err
	}
	if !trigger.Selection.All && !request.Accept && len(trigger.Picks) == 0 {
		return api.Reply{Rows: rows.statuses(request, nil)}, nil
	}
	trigger.Came = came
	run, err := f.trigger(ctx, trigger, rows, request.Caller)
	if err != nil {
		return api.Reply{}, err
	}
	if request.Wait {
		if run, err = f.await(ctx, run, trigger); err != nil {
			return api.Reply{}, err
		}
		if request.NamesRows() {
			if rows, err = rows.again(ctx, f.shared(request.Spreadsheet), trigger.Spec.Job, request); err != nil {
				return api.Reply{}, err
			}
		}
	}
	return api.Reply{Run: &run.Report, Rows: rows.statuses(request, run.Picks)}, nil
}

// Command checks a job that a command on a laptop has loaded, and returns the trigger with which it joins a run.
func (f *Function) Command(ctx context.Context, j *job.Job, request api.Request) (ledger.Trigger, error) {
	request = request.For(j)
	request.RequestID, request.Command = rand.Text(), true
	if err := request.Check(); err != nil {
		return ledger.Trigger{}, err
	}
	book := f.Open(request.Spreadsheet)
	tabs, err := book.Tabs(ctx)
	if err != nil {
		return ledger.Trigger{}, err
	}
	trigger, _, err := f.prepare(ctx, book, tabs, j, request)
	if err != nil {
		return trigger, err
	}
	return trigger, f.Ledger.KeepLists(ctx, trigger.Ref.Spreadsheet, trigger.Spec.Job.Outputs)
}

// CountNamed sorts the rows that a command's request names, as they stand now.
func (f *Function) CountNamed(ctx context.Context, trigger ledger.Trigger, request api.Request) (*table.Counts, error) {
	tab := grid.Tab{ID: trigger.Spec.Tab, Height: trigger.TabSize.Rows}
	rows, err := findRows(ctx, f.Open(request.Spreadsheet), tab, trigger.Spec.Job, request)
	if err != nil {
		return nil, err
	}
	return api.Reply{Rows: rows.statuses(request, nil)}.Counts(), nil
}

// prepare checks all that can be checked for free, and finds the rows that the request names.
func (f *Function) prepare(ctx context.Context, book grid.Reader, tabs []grid.Tab, j *job.Job, request api.Request) (none ledger.Trigger, _ *namedRows, _ error) {
	j, err := f.Policy.admitJob(request.Spreadsheet, j)
	if err != nil {
		return none, nil, err
	}
	if _, err := price.For(j, time.Now()); err != nil && !request.Accept {
		return none, nil, err
	}
	tab, err := table.FindTab(j, tabs)
	if err != nil {
		return none, nil, err
	}
	if j, err = (table.ListReader{Book: book, Tabs: tabs}).Read(ctx, j); err != nil {
		return none, nil, err
	}
	if j, err = j.WithLists(f.Ledger.Lists(ctx, request.Spreadsheet)); err != nil { // an unchanged list keeps its index
		return none, nil, err
	}
	rows, err := findRows(ctx, book, tab, j, request)
	if err != nil {
		return none, nil, err
	}
	if f.CheckModel != nil && !request.Accept {
		if err := f.CheckModel(ctx, j.Route()); err != nil {
			return none, nil, err
		}
	}
	destination, _ := model.Resolve(j.Route()) // only accepting gets here without one
	selection, picks := rows.demand(request)
	return ledger.Trigger{
		Ref: request.Ref(), Spec: ledger.Spec{Job: j, Tab: tab.ID, To: destination}, Selection: selection, Picks: picks,
		CountAll: request.Command || request.Rows != nil, // a person is looking, which cannot be said of a bot's keys
		TabSize:  ledger.TabSize{Rows: tab.Height, Columns: tab.Width}, RequestID: request.RequestID, RunID: rand.Text(),
		Reader: request.Reader, Language: f.Language,
	}, rows, nil
}

// admit refuses a request that is malformed, or for a spreadsheet that the deployment does not serve.
func (f *Function) admit(request api.Request) error {
	return cmp.Or(request.Check(), f.Policy.admitSpreadsheet(request.Spreadsheet))
}

func (f *Function) trigger(ctx context.Context, trigger ledger.Trigger, rows *namedRows, caller string) (*ledger.Run, error) {
	if err := f.Ledger.KeepLists(ctx, trigger.Ref.Spreadsheet, trigger.Spec.Job.Outputs); err != nil {
		return nil, err
	}
	earlier := 0
	run, err := f.Ledger.UpdateRun(ctx, trigger.Ref, func(run *ledger.Run, now time.Time) error {
		earlier = run.Triggers
		return run.Trigger(trigger, now)
	})
	if err != nil {
		return nil, err
	}
	if run.ID == trigger.RunID || run.Triggers > earlier { // and not a repeated request
		f.keepSeen(run, trigger, rows)
	}
	f.Log.InfoContext(ctx, "run triggered", "spreadsheet", run.Ref.Spreadsheet, "run", run.ID, "caller", caller,
		"joined", run.ID != trigger.RunID, "picks", len(trigger.Picks))
	if run.Active() {
		f.hint(ctx, f.Queue.Wake(ctx, run.Ref))
	}
	if len(run.Pass.Again) > 0 {
		f.hint(ctx, f.Queue.TopUp(ctx, run.Ref))
	}
	return run, nil
}

// hint logs a message that was not sent. The run is on record, so the sweep will see to it.
func (f *Function) hint(ctx context.Context, err error) {
	if err != nil {
		f.Log.WarnContext(ctx, "message not sent", problem.Attr(err))
	}
}
