package preview

import (
	"cmp"
	"math"
	"time"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
)

// The shape of a run in time, in seconds. A test holds it against real runs.
const (
	assumedCall     = 3
	assumedFlexCall = 300
	turnaround      = 0.5 // from an answer to the call that takes its place
	startAndEnd     = 2
	sheetsEnds      = 4 // more, for the requests before the first call and after the last

	sheetsBurst = 30   // requests, which go before the quota makes any wait
	readShare   = 0.75 // of the others, those that wait as reads do

	// Opening more calls than a few takes as long as one call.
	fewCalls = 64

	// One limit is named in place of another only if it makes the run so many times as long.
	markedly = 1.5
)

// A Limit is what sets a run's pace.
type Limit string

// The limits.
const (
	ByCall    Limit = "call"     // the time of a call
	ByWindow  Limit = "window"   // the calls that a run keeps open at once
	ByBudget  Limit = "budget"   // the reserves that fit in it
	BySheets  Limit = "sheets"   // Sheets' quota
	ByServer  Limit = "server"   // a compatible server, which takes a few calls at a time
	ByLastRun Limit = "last_run" // whatever held the last run back, as a quota does
)

// Time says how long a run should take, and why.
type Time struct {
	Seconds    float64 `json:"seconds"`
	Limit      Limit   `json:"limit"`
	StopsAfter int     `json:"stops_after,omitempty"` // calls, if the budget ends the run; Seconds is until then

	CallSeconds float64 `json:"call_seconds"`
	Measured    int     `json:"measured"` // the stored answers that CallSeconds goes by; with none it is assumed
	Flex        bool    `json:"flex,omitempty"`
	AtOnce      int     `json:"calls_at_once,omitempty"`    // under ByWindow and ByBudget
	PerMinute   float64 `json:"calls_per_minute,omitempty"` // under ByServer and ByLastRun

	IfQuota *IfQuota `json:"if_quota,omitempty"` // while the provider's has not been seen
}

// IfQuota is the time under a quota that is only an example.
type IfQuota struct {
	PerMinute int     `json:"calls_per_minute"`
	Seconds   float64 `json:"seconds"`
}

// A load is the calls of a run, and the money that bounds how many are open.
type load struct {
	calls                 int
	budget, reserve, each float64
}

// rounds returns how many times the calls' time is waited for, and how many calls the budget pays for.
func (l load) rounds() (rounds, made int) {
	for ; made < l.calls; rounds++ {
		open := l.atOnce(made)
		if open == 0 {
			break
		}
		made += open
	}
	return rounds, made
}

func (l load) atOnce(made int) int {
	open := float64(min(ledger.MaxWindow, l.calls-made))
	if l.reserve > 0 {
		open = min(open, (l.budget-l.each*float64(made))/l.reserve)
	}
	return max(0, int(open))
}

// timing is all that a run's time is reckoned from.
type timing struct {
	job     *job.Job
	load    load
	sheets  *Requests // nil for a file
	setting Setting
	seen    history
}

// time returns nil if the budget pays for none of the calls.
func (in timing) time() *Time {
	t := in.withoutQuota()
	if t == nil || in.load.calls == 0 {
		return t
	}
	calls := float64(cmp.Or(t.StopsAfter, in.load.calls))
	perMinute, held := in.lastPace()
	if seconds := 60 * calls / perMinute; held && seconds > t.Seconds {
		t.Seconds, t.Limit, t.PerMinute, t.AtOnce = seconds, ByLastRun, perMinute, 0
	}
	for quota := 1000; quota >= 10 && float64(quota) >= perMinute && !held && t.Limit != ByServer; quota /= 10 {
		if seconds := 60 * calls / float64(quota); seconds > max(60, markedly*t.Seconds) {
			t.IfQuota = &IfQuota{PerMinute: quota, Seconds: math.Round(seconds)}
			break
		}
	}
	t.Seconds = math.Ceil(t.Seconds)
	return t
}

func (in timing) withoutQuota() *Time {
	t := &Time{Limit: ByCall, Measured: in.seen.answers, Flex: in.job.Tier == job.Flex, CallSeconds: assumedCall}
	if t.Measured > 0 {
		t.CallSeconds = in.seen.latency.Seconds() / float64(t.Measured)
	} else if t.Flex {
		t.CallSeconds = assumedFlexCall
	}
	rounds, made := in.load.rounds()
	switch unbudgeted, _ := (load{calls: made}).rounds(); {
	case made == 0 && in.load.calls > 0:
		return nil
	case made < in.load.calls:
		t.Limit, t.AtOnce, t.StopsAfter = ByBudget, in.load.atOnce(0), made
	case float64(rounds) > markedly*float64(unbudgeted):
		t.Limit, t.AtOnce = ByBudget, in.load.atOnce(0)
	case made > ledger.MaxWindow:
		t.Limit, t.AtOnce = ByWindow, ledger.MaxWindow
	}
	t.Seconds = float64(rounds) * (t.CallSeconds + turnaround)
	if in.load.atOnce(0) > fewCalls {
		t.Seconds += t.CallSeconds
	}

	if in.job.Provider == job.Compatible {
		perMinute := cmp.Or(in.seen.perMinute(), 60.0/assumedCall)
		if seconds := 60 * float64(made) / perMinute; seconds > t.Seconds {
			t.Seconds, t.Limit, t.PerMinute, t.AtOnce = seconds, ByServer, perMinute, 0
		}
	}
	if in.sheets != nil && in.setting.SheetsReads > 0 {
		if seconds := 60 * readShare * float64(in.sheets.About-sheetsBurst) / float64(in.setting.SheetsReads); seconds > t.Seconds && t.StopsAfter == 0 {
			t.Seconds, t.Limit, t.PerMinute, t.AtOnce = seconds, BySheets, 0, 0
		}
	}
	if t.Seconds += startAndEnd; in.sheets != nil {
		t.Seconds += sheetsEnds
	}
	return t
}

// lastPace returns the calls a minute that the provider allowed the job's last run, and whether that run
// was held back: it took much longer than its calls, its budget and Sheets account for.
func (in timing) lastPace() (perMinute float64, held bool) {
	last := in.seen.last
	if last == nil {
		return 0, false
	}
	took, j := last.Ended.Sub(last.Started), last.Spec.Job
	perMinute = float64(last.Usage.Calls) / max(took, time.Minute).Minutes()
	in.load = load{
		calls: last.Usage.Calls, budget: j.Budget, each: last.Usage.USD / float64(last.Usage.Calls),
		reserve: in.load.reserve * float64(j.MaxOutputTokens) / float64(in.job.MaxOutputTokens),
	}
	expected := in.withoutQuota()
	// Slow calls would pass for a quota, unless their time is known.
	return perMinute, expected != nil && expected.Measured > 0 && took.Seconds() > max(60, 2*expected.Seconds)
}
