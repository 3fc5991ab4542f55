package app

import (
	"cmp"
	"context"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/control"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/demo"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/problem"
)

type status struct {
	Run     *ledger.Report `json:"run,omitempty"`
	Active  bool           `json:"active"`
	Waiting string         `json:"waiting,omitempty"`
	Sample  *sampleTally   `json:"sample,omitempty"`
}

type sampleTally struct {
	demo.Tally
	Triggers int `json:"triggers"`
}

// underWay returns the report to show while a command is at work, which may have yet to have its turn.
func underWay(report *ledger.Report) *ledger.Report {
	r := *cmp.Or(report, &ledger.Report{})
	if !r.Active() {
		r.State, r.Stop = ledger.Running, nil
	}
	return &r
}

// ended returns the report of a run that nothing is working on. On a laptop, nothing resumes one.
func ended(report *ledger.Report, cause *problem.Problem) *ledger.Report {
	r := *report
	if cause != nil || r.Open() {
		r.State, r.Stop = ledger.Stopped, cmp.Or(cause, r.Stop, errLeft)
	}
	return &r
}

var errLeft = problem.New(interrupted, "app.left", "rowcall was closed during this run; run it again, and what was paid for is written for free")

func (w *work) status(c call, _ none) (*status, error) {
	w.runs.mu.Lock()
	reply := &status{Run: w.runs.latest, Active: len(w.runs.commands) > 0}
	waiting, triggers := w.runs.waiting, w.runs.triggers
	w.runs.mu.Unlock()

	if w.show != nil {
		reply.Sample = &sampleTally{w.show.Tally(), triggers}
	}
	if reply.Active {
		reply.Waiting, reply.Run = c.reader.Say(waiting), underWay(reply.Run)
	} else if stored, err := w.lookAt(c, control.Look); err != nil {
		return nil, err
	} else if stored != nil && (reply.Run == nil || stored.ID != reply.Run.ID) {
		reply.Run, reply.Active = stored, stored.Active()
	}
	reply.Run = reply.Run.For(c.reader)
	return reply, nil
}

// lookAt returns the job's latest run in the ledger, which may be a command's in a terminal, or nil if it has had none.
func (w *work) lookAt(ctx context.Context, look func(context.Context, *ledger.Ledger, ledger.Ref) (control.Status, error)) (*ledger.Report, error) {
	v, err := w.file.read()
	if err != nil {
		return nil, err
	}
	j := v.sketch()
	id, _ := local.SourceID(j.Sheet)
	services, err := w.backend.freeServices(local.Source{})
	if err != nil {
		return nil, err
	}
	switch found, err := look(ctx, services.Ledger, api.Request{Spreadsheet: id}.For(j).Ref()); {
	case problem.Is(err, problem.NotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case found.Active() && !found.Abandoned:
		return found.Report, nil
	default:
		return ended(found.Report, nil), nil
	}
}

func (w *work) cancel(c call, _ none) (*status, error) {
	if w.runs.active() {
		w.runs.cancel()
	} else if _, err := w.lookAt(c, control.Cancel); err != nil {
		return nil, err
	}
	return w.status(c, none{})
}
