package preview

import (
	"context"
	"math"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/model/price"
	"github.com/rowcall/rowcall/internal/table"
)

// maxOlder is how many stale answers are enough to learn how long a call takes.
const maxOlder = 200

// A Setting is where a run would work, as far as its time depends on that. Any part may be unknown.
type Setting struct {
	Run         ledger.Ref // the job's record of its last run
	SheetsReads int        // that a run has in a minute
}

// A history is what the ledger has seen of how fast a job's calls go.
type history struct {
	answers int
	latency time.Duration    // their sum
	spans   map[string]*span // by the run that bought them
	older   []table.AnswerKey
	last    *ledger.Run // nil unless it says something of the next
}

// A span is the time in which one run made some calls.
type span struct {
	calls    int
	from, to time.Time
}

// noteRow keeps a stale row's key: an edit to a job seldom changes how long its calls take.
func (h *history) noteRow(v table.Verdict) {
	if key := v.Receipt.Answered; key != (table.AnswerKey{}) && key != v.Key && len(h.older) < maxOlder {
		h.older = append(h.older, key)
	}
}

func (h *history) noteResult(r *ledger.Result, rate price.Rate) {
	// A result does not name its tier, but its bill gives another tier away, and mostly another model.
	if usd := rate.Cost(r.Bill.InputTokens, r.Bill.OutputTokens); r.LatencyMS == 0 || r.Bill.InputTokens == 0 || math.Abs(r.Bill.USD-usd) > usd/4 {
		return
	}
	took := time.Duration(r.LatencyMS) * time.Millisecond
	h.answers, h.latency = h.answers+1, h.latency+took
	if h.spans == nil {
		h.spans = map[string]*span{}
	}
	s, began := h.spans[r.Run], r.At.Add(-took)
	if s == nil {
		s = &span{from: began}
		h.spans[r.Run] = s
	}
	if s.calls++; began.Before(s.from) {
		s.from = began
	}
	if r.At.After(s.to) {
		s.to = r.At
	}
}

// complete looks up the job's last run, and the stale answers if there are no others.
func (h *history) complete(ctx context.Context, s *Survey, l *ledger.Ledger, rate price.Rate) error {
	if h.answers == 0 {
		if err := s.LookUp(ctx, l, h.older, func(_ int, call *ledger.Call) {
			if call.Result != nil {
				h.noteResult(call.Result, rate)
			}
		}); err != nil {
			return err
		}
	}
	last, _, err := l.Run(ctx, s.Setting.Run)
	if err == nil && foretells(last, s.Job) {
		h.last = last
	}
	return err
}

// foretells reports whether a run asked the same model as the job would, from its start to its end without a pause.
func foretells(run *ledger.Run, j *job.Job) bool {
	to, _ := model.Resolve(j.Route()) // it has a price, so it resolves
	return run.Usage.Calls > 0 && !run.Open() && run.Budget.Booked == 0 && run.Destination == to &&
		run.Spec.Job.Model == j.Model && run.Spec.Job.Tier == j.Tier
}

// perMinute returns how many calls were answered in a minute while any were being made; 0 if none was.
func (h *history) perMinute() float64 {
	var busy time.Duration
	for _, s := range h.spans {
		busy += s.to.Sub(s.from)
	}
	if busy == 0 {
		return 0
	}
	return float64(h.answers) / busy.Minutes()
}
