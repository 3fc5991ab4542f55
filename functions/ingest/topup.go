package ingest

import (
	"context"
	"errors"
	"time"

	"github.com/rowcall/rowcall/internal/grid"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/queue"
	"github.com/rowcall/rowcall/internal/table"
)

const (
	// pageTTL is how long rows that were read ahead are used. A row that changed meanwhile
	// costs one call in vain; reading for every top-up would cost the Sheets quota.
	pageTTL     = time.Minute
	minPageRows = 1000
)

// A page is the rows at and after a run's cursor, as last read.
type page struct {
	turn chan struct{} // held by the top-up that is using the page
	idle *time.Timer   // forgets the page once no top-up has come for a while

	readAt time.Time
	run    string
	pass   int
	area   grid.Area
	grid   *grid.Grid
	layout *table.Layout
}

// TopUp refills a run's window: it gives tickets to the next rows that need an answer,
// commits them with the cursor, and only then publishes their row jobs.
func (f *Function) TopUp(ctx context.Context, ref ledger.Ref) error {
	stored, _ := f.pages.LoadOrStore(ref, &page{turn: make(chan struct{}, 1)})
	p := stored.(*page)
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if p.idle == nil {
		p.idle = time.AfterFunc(pageTTL, func() { f.pages.CompareAndDelete(ref, p) })
	}
	p.idle.Stop()
	defer p.idle.Reset(pageTTL)

	run, now, err := f.Ledger.Run(ctx, ref)
	for more := err == nil; more && run.State == ledger.Running && run.Pass.Pending(); {
		id := run.ID
		run, more, err = f.topUpOnce(ctx, run, p, now)
		if cause := problem.From(err); cause != nil {
			return f.halt(ctx, ref, id, cause)
		}
	}
	return err
}

func (f *Function) topUpOnce(ctx context.Context, run *ledger.Run, p *page, now time.Time) (_ *ledger.Run, progressed bool, err error) {
	j := run.Spec.Job
	if err := f.Policy.admitRun(run, now); err != nil {
		return nil, false, err
	}
	rate, err := price.For(j, now)
	if err != nil {
		return nil, false, err
	}
	s := newRowScan(run, rate)
	book := f.Open(run.Ref.Spreadsheet)
	if again := s.toRevisit(); len(again) > 0 {
		seen, again := f.takeSeen(run, again)
		g, layout, err := f.readPass(ctx, grid.WithExcerpts(book, seen), run, grid.RowsAt(again)...)
		if err != nil && seen != nil { // the job and the header may both have been edited since, so only a fresh reading stops a run
			return run, true, nil
		} else if err != nil {
			return nil, false, err
		}
		s.revisit(g, layout, again)
	} else if s.hasRoom() && run.Pass.Cursor < run.Pass.End {
		if err := f.load(ctx, p, book, run); err != nil {
			return nil, false, err
		}
		s.advance(p)
	} else {
		return run, false, nil
	}

	var tickets []ledger.Ticket
	next, err := f.Ledger.UpdateRun(ctx, run.Ref, func(run *ledger.Run, now time.Time) error {
		f.fitShare(run)
		tickets = run.Issue(s.found, now)
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	jobs := make([]queue.RowJob, len(tickets))
	for i, t := range tickets {
		jobs[i] = queue.NewRowJob(run, t, s.requests[t.Key], rate)
	}
	progressed = len(jobs) > 0 || next.Pass.Cursor > run.Pass.Cursor || len(next.Pass.Again) < len(run.Pass.Again)
	err = f.Queue.Rows(ctx, jobs)
	return next, progressed && err == nil, err
}

// load makes the page hold the run's cursor.
func (f *Function) load(ctx context.Context, p *page, book grid.Reader, run *ledger.Run) (err error) {
	pass, rows := run.Pass, max(minPageRows, 2*run.Window.Size)
	if run.Window.Serial == 0 { // the window may grow to its most in a second
		rows = ledger.MaxWindow
	}
	if p.run == run.ID && p.pass == pass.Number && time.Since(p.readAt) < pageTTL {
		if p.area.Contains(pass.Cursor, 0) {
			return nil
		}
		rows = max(rows, 2*(p.area.Bottom-p.area.Top)) // the last page ran out before it grew old
	}
	area, g, layout, err := f.readPage(ctx, book, run, rows)
	if err == nil {
		p.readAt, p.run, p.pass, p.area, p.grid, p.layout = time.Now(), run.ID, pass.Number, area, g, layout
	}
	return err
}

// readPage reads up to so many rows from the run's cursor. It leaves out the columns that the pass does not need, while they stay put.
func (f *Function) readPage(ctx context.Context, book grid.Reader, run *ledger.Run, rows int) (grid.Area, *grid.Grid, *table.Layout, error) {
	pass := run.Pass
	upTo := func(most int) grid.Area { return grid.Rows(pass.Cursor, min(pass.End, pass.Cursor+min(rows, most))) }
	if u := pass.Findings.Unused; u != nil {
		g, layout, err := u.Read(ctx, book, run.Spec.Tab, run.Spec.Job, upTo(u.PageRows))
		if err == nil {
			layout.Adopt(pass.Findings)
		}
		if !errors.Is(err, table.ErrShifted) {
			return upTo(u.PageRows), g, layout, err
		}
	}
	g, layout, err := f.readPass(ctx, book, run, upTo(pass.PageRows))
	return upTo(pass.PageRows), g, layout, err
}

func (f *Function) halt(ctx context.Context, ref ledger.Ref, id string, cause *problem.Problem) error {
	_, err := f.Ledger.UpdateRun(ctx, ref, func(run *ledger.Run, _ time.Time) error {
		if run.ID == id {
			run.Halt(cause)
		}
		return nil
	})
	if err == nil {
		f.hint(ctx, f.Queue.Wake(ctx, ref))
	}
	return err
}
