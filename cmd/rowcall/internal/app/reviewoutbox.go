package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rowcall/rowcall/functions/writeback"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/table"
)

const (
	leasePause = 250 * time.Millisecond
	// leasePatience is how long corrections wait for another session before the page is told.
	leasePatience = 15 * time.Second
	// After a failure a file is tried again soon, as it may only be open. A spreadsheet's reads come out of a quota.
	fileRetry        = time.Second
	spreadsheetRetry = 20 * time.Second
)

// An outbox takes a work's stored corrections to writeback: to the session of its run, or else to one of their own.
type outbox struct {
	mu      sync.Mutex
	offered chan writeback.Corrections
	sending bool
	again   bool             // there may be more than it has read
	trouble *problem.Problem // why the last try failed
}

func (o *outbox) channel() chan writeback.Corrections {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.offered == nil {
		o.offered = make(chan writeback.Corrections, 1)
	}
	return o.offered
}

// note records how a try went, and reports whether it is the first to fail since one worked.
func (o *outbox) note(trouble *problem.Problem) (first bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	first, o.trouble = o.trouble == nil && trouble != nil, trouble
	return first
}

// goesOn reports whether there is another round to do, and if not ends the sending.
func (o *outbox) goesOn(failed bool) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sending, o.again = failed || o.again, false
	return o.sending
}

// sendCorrections sees that those in the store are tried until none is left, or the app ends.
func (w *work) sendCorrections() {
	o := &w.review.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.again = o.sending; o.sending {
		return
	}
	o.sending = true
	w.working.Go(func() {
		for more := true; more; {
			began := time.Now()
			err := w.sendOnce()
			if o.note(problemOf(err)) {
				w.view.expire() // it may show edits that could not be saved
			}
			if err != nil && !w.pauseAfter(began) {
				return
			}
			more = o.goesOn(err != nil)
		}
	})
}

// pauseAfter waits after a try that failed, and reports whether the app is still going.
func (w *work) pauseAfter(began time.Time) bool {
	pause := spreadsheetRetry
	if v, _ := w.file.read(); stampOf(v) != "" {
		pause = fileRetry
	}
	select {
	case <-time.After(max(pause, restFactor*time.Since(began))):
		return true
	case <-w.life.Done():
		return false
	}
}

// tableOf names what a job's corrections are for, so that none goes astray if the job is given another sheet.
func tableOf(j *job.Job) string {
	id, _ := local.SourceID(j.Sheet)
	return digest(id, j.Tab, j.Into)
}

func (w *work) sendOnce() error {
	kept, err := w.readReview()
	if err != nil || len(kept.Unsent) == 0 {
		return err
	}
	v, err := w.file.read()
	if err != nil {
		return err
	}
	j, err := v.job()
	if err != nil {
		return err
	}
	list := make([]table.Correction, len(kept.Unsent))
	for i, c := range kept.Unsent {
		if c.Table == tableOf(j) { // any other finds no row
			list[i] = c.Correction
		}
	}
	conflicts, err := w.handToWriteback(v, j, list)
	if err != nil {
		w.files.drop() // it may hold edits that could not be saved
		return err
	}
	if w.rereads.drop(); slices.ContainsFunc(conflicts, func(c table.Conflict) bool { return c != "" }) {
		w.view.expire()
	}
	return w.changeReview(func(now *keptReview) {
		for i, c := range kept.Unsent {
			now.settle(c, conflicts[i])
		}
	})
}

var errOtherWriter = problem.New(problem.Busy, "review.other_writer", "another run is writing to this table; the corrections follow when it has ended")

func (w *work) handToWriteback(v version, j *job.Job, list []table.Correction) (conflicts []table.Conflict, err error) {
	ctx := context.WithoutCancel(w.life) // the last correction before Quit gets its try
	source, j, err := w.sourceAndLists(ctx, v, j)
	if err != nil {
		return nil, err
	}
	services, err := w.backend.freeServices(source)
	if err != nil {
		return nil, err
	}
	offered, done := w.review.outbox.channel(), make(chan error, 1)
	services.Open, services.Corrections = w.view.watch(services.Open), offered
	offered <- writeback.Corrections{Spreadsheet: source.ID, Job: j, List: list, Done: func(found []table.Conflict, err error) {
		conflicts = found
		done <- err
	}}
	for began := time.Now(); len(offered) > 0; time.Sleep(leasePause) {
		if err := services.Correct(w.life, source.ID); len(offered) == 0 {
			break
		} else if err != nil || w.life.Err() != nil && !w.runs.active() || time.Since(began) > leasePatience && !w.runs.active() {
			select {
			case <-offered:
				return nil, cmp.Or[error](err, errOtherWriter)
			default: // a session has just taken them
			}
		}
	}
	err = <-done
	return conflicts, err
}

// delivery is what the page shows of the corrections that are not in the sheet.
type delivery struct {
	Unsent  int                 `json:"unsent"`
	Problem *problem.Problem    `json:"problem,omitempty"`
	Connect string              `json:"connect,omitempty"`
	Refused []refusedCorrection `json:"refused"`
}

type refusedCorrection struct {
	ID       string         `json:"id"`
	Row      int            `json:"row"` // when it was shown
	Conflict table.Conflict `json:"conflict"`
	Values   []cellDetail   `json:"values"`
}

func (w *work) deliveryOf(c call, kept *keptReview) delivery {
	d := delivery{Unsent: len(kept.Unsent), Refused: []refusedCorrection{}}
	for _, refused := range kept.Refused {
		shown := refusedCorrection{ID: refused.ID, Row: refused.Seen.Row + 1, Conflict: refused.Conflict}
		for _, edit := range refused.Edits {
			shown.Values = append(shown.Values, cellDetail{Column: edit.Output, Value: edit.Shown})
		}
		d.Refused = append(d.Refused, shown)
	}
	o := &w.review.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if d.Unsent > 0 && o.trouble != nil {
		d.Problem, d.Connect = forCorrections(o.trouble).For(c.reader), toConnect(o.trouble)
	}
	return d
}

// forCorrections replaces the advice to run again, since a correction is written by itself.
func forCorrections(p *problem.Problem) *problem.Problem {
	switch args := p.Words.Args; p.Words.ID {
	case "xlsx.open":
		return problem.New(p.Code, "review.in_excel", "%s is open in %s; close it there. If nobody has it open, delete the hidden file %s", args[0], args[1], args[2])
	case "csv.open_elsewhere":
		return problem.New(p.Code, "review.open_elsewhere", "another program has %s open; close it there", args[0])
	}
	return p
}

// delivery also takes up the corrections that an earlier launch left, and forgets the refused ones that have been seen.
func (w *work) delivery(c call, request struct{ Seen []string }) (delivery, error) {
	if len(request.Seen) > 0 {
		if err := w.changeReview(func(k *keptReview) { k.forget(request.Seen) }); err != nil {
			return delivery{}, err
		}
	}
	kept, err := w.readReview()
	if err != nil {
		return delivery{}, err
	}
	if len(kept.Unsent) > 0 {
		w.sendCorrections()
	}
	return w.deliveryOf(c, kept), nil
}

// unwritten counts the corrections of every open job that have yet to reach their tables.
func (s *Server) unwritten(call, none) (n int, _ error) {
	s.mu.Lock()
	works := slices.Collect(maps.Values(s.works))
	s.mu.Unlock()
	for _, w := range works {
		if kept, err := w.readReview(); err == nil && w.show == nil {
			n += len(kept.Unsent)
		}
	}
	return n, nil
}
