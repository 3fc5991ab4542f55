package preview_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/standin/geminisim"
	"github.com/rowcall/rowcall/internal/standin/rig/previewtest"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

func callsTake(w previewtest.World, latency time.Duration) {
	w.Gemini.Latency, w.Chat.Latency = func(geminisim.Call) time.Duration { return latency }, latency
	w.Sheets.Latency = func(sheetsim.Request) time.Duration { return 400 * time.Millisecond }
}

// wantTime plans a run, makes it, and checks that the plan was about right: the run takes from half to one and a half times as long.
func wantTime(w previewtest.World, j *job.Job, refresh bool, limit preview.Limit) *preview.Time {
	w.T.Helper()
	planned, start := w.Plan(j, preview.PlanOptions{Refresh: refresh}).Time, time.Now()
	w.Answer(j, api.Request{Refresh: refresh})
	took := time.Since(start).Seconds()
	w.T.Logf("took %.0f s; planned %v; %v", took, planned.Summary(), planned.Basis())
	if planned.Limit != limit || took > 1.5*planned.Seconds || took < planned.Seconds/2 {
		w.T.Errorf("the run took %.0f s, and the plan said %+v; want the limit %s", took, planned, limit)
	}
	return planned
}

func TestThePlannedTimeIsAboutThatOfTheRun(t *testing.T) {
	for name, c := range map[string]struct {
		rows, before int // before: answered by an earlier run
		latency      time.Duration
		quota        int
		yaml         string
		limit        preview.Limit
	}{
		"a few rows":     {rows: 10, before: 2, latency: time.Second, limit: preview.ByCall},
		"slow calls":     {rows: 200, before: 2, latency: 20 * time.Second, limit: preview.ByCall},
		"flex":           {rows: 12, before: 2, latency: 2 * time.Minute, yaml: "tier: flex", limit: preview.ByCall},
		"many on flex":   {rows: 100, before: 2, latency: 2 * time.Minute, yaml: "tier: flex\nbudget: 50", limit: preview.ByCall},
		"a small budget": {rows: 80, before: 2, latency: 2 * time.Second, yaml: "budget: 0.1", limit: preview.ByBudget},
		"a quota":        {rows: 140, before: 60, latency: time.Second, quota: 20, limit: preview.ByLastRun},
	} {
		t.Run(name, func(t *testing.T) {
			previewtest.Run(t, c.rows, func(w previewtest.World) {
				callsTake(w, c.latency)
				w.Gemini.SetLimits(geminisim.Limits{RequestsPerMinute: c.quota, Sliding: true})
				j := w.Job(previewtest.Triage + c.yaml)
				w.Answer(j, api.Request{Limit: c.before})
				if planned := wantTime(w, j, false, c.limit); planned.CallSeconds != c.latency.Seconds() || c.quota > 0 && planned.IfQuota != nil {
					w.T.Errorf("planned %+v for calls of %v", planned, c.latency)
				}
			})
		})
	}
}

func TestThePlannedTimeOfAServerGoesByWhatItHasAnswered(t *testing.T) {
	t.Setenv("ROWCALL_MODEL_URL", "http://127.0.0.1:1/v1")
	synctest.Test(t, func(t *testing.T) {
		w := previewtest.World{World: rigtest.New(t, 80)}
		callsTake(w, 20*time.Second)
		w.Chat.Slots = make(chan struct{}, 2)
		j := w.Job(previewtest.Triage + "provider: openai-compatible\nmodel: small")
		if first := w.Plan(j, preview.PlanOptions{}).Time; !strings.Contains(first.Summary().Error(), "if it answers one call at a time") || first.IfQuota != nil {
			t.Errorf("before any call, planned %+v", first)
		}
		w.Answer(j, api.Request{Limit: 20})
		wantTime(w, j, false, preview.ByServer)
	})
}

func TestAnEditedJobIsTimedByItsStaleAnswersButAnotherTierIsNot(t *testing.T) {
	previewtest.Run(t, 10, func(w previewtest.World) {
		callsTake(w, 90*time.Second) // so slow that the run could pass for one that a quota held back
		w.Answer(w.Job(previewtest.Triage), api.Request{})
		edited := previewtest.Triage + "system: Be brief.\n"
		if flex := w.Plan(w.Job(edited+"tier: flex"), preview.PlanOptions{Refresh: true}).Time; flex.Measured != 0 {
			w.T.Errorf("flex is planned by standard calls: %+v", flex)
		}
		wantTime(w, w.Job(edited), true, preview.ByCall)
	})
}

func TestARunThatItsBudgetSlowedIsNotTakenForAQuota(t *testing.T) {
	previewtest.Run(t, 140, func(w previewtest.World) {
		callsTake(w, 5*time.Second)
		w.Answer(w.Job(previewtest.Triage+"budget: 0.06"), api.Request{Limit: 40})
		wantTime(w, w.Job(previewtest.Triage), false, preview.ByCall)
	})
}

func TestThePlannedTimeEndsWhereTheBudgetDoes(t *testing.T) {
	previewtest.Run(t, 200, func(w previewtest.World) {
		callsTake(w, time.Second)
		j := w.Job(previewtest.Triage + "budget: 0.005\nmax_output_tokens: 256")
		before := w.Answer(j, api.Request{Limit: 5}).Usage.Calls
		planned := wantTime(w, j, false, preview.ByBudget)
		if made := w.Gemini.Counts().Paid - before; made < planned.StopsAfter*9/10 || made > planned.StopsAfter*11/10 {
			w.T.Errorf("made %d calls, and the plan said %d", made, planned.StopsAfter)
		}
	})
}

func TestAFirstPlanSaysWhatItAssumesAndWhatLimitsALargeRun(t *testing.T) {
	previewtest.Run(t, 3*ledger.MaxWindow, func(w previewtest.World) {
		s := w.Survey(w.Job(previewtest.Triage + "budget: 200"))
		for want, reads := range map[string]int{
			"limited by the 4,000 calls that a run keeps open at once. That is an estimate: a call is assumed to take 3 s; " +
				"your quota is not known, and one of 1,000 calls a minute would make it 12 min": s.Setting.SheetsReads,
			"limited by Sheets' quota": 1,
		} {
			s.Setting.SheetsReads = reads
			q, err := preview.MakeQuote(w.T.Context(), s, w.Ledger(), preview.QuoteOptions{})
			if w.Must(err); !strings.Contains(q.Run.Time, want) {
				w.T.Errorf("with %d reads a minute, got %q; want %q in it", reads, q.Run.Time, want)
			}
		}
	})
}
