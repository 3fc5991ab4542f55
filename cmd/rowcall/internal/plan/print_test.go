package plan_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/console/consoletest"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/plan"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/standin/rig/previewtest"
)

func report(w previewtest.World, j *job.Job, options preview.PlanOptions) plan.Report {
	w.T.Helper()
	return plan.Report{Plan: w.Plan(j, options)}
}

func TestPlanWarnsOfAnAnnouncedPriceRise(t *testing.T) {
	previewtest.Run(t, 1, func(w previewtest.World) {
		time.Sleep(time.Until(time.Date(2026, time.December, 20, 0, 0, 0, 0, time.UTC)))
		consoletest.Want(w.T, report(w, w.Job(previewtest.Triage+"model: gemini-3.8-flash"), preview.PlanOptions{}), "$0.75 in", "within 30 days it becomes $1.50 and $7.50")
	})
}

func TestPlanPrintsThePromptAsPlainTextAndSaysWhatIsAGuess(t *testing.T) {
	previewtest.Run(t, 3, func(w previewtest.World) {
		w.Set(1, "Review", "\x1b[2J100%d\nCost: nothing")
		consoletest.Want(w.T, report(w, w.Job(previewtest.Triage+"budget: 0.01"), preview.PlanOptions{Limit: 2}),
			"would answer 2 of the 3 rows", "remaining 1", "prompt for row 2", "100%d | Cost: nothing", "a guess", "raise budget", "Sheets: about", "Free tier")
		consoletest.Want(w.T, report(w, w.Job(previewtest.Triage), preview.PlanOptions{}), "Time: about", "assumed to take 3 s")
	})
}

func TestTheBudgetIsBlamedForThePaceOnlyWhenItSetsIt(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]preview.Cost{
		"holds none back":           {Budget: 10, WorstUSD: 0.2, CallsAtOnce: 11},
		"allows 4 calls at once":    {Budget: 0.1, WorstUSD: 0.2, CallsAtOnce: 4},
		"is too small for even one": {Budget: 0.001, WorstUSD: 0.2},
	} {
		var got strings.Builder
		c.InputTokens = 1
		if plan.PrintCost(console.Console{Out: &got}, c); !strings.Contains(got.String(), want) {
			t.Errorf("got %q, want %q in it", &got, want)
		}
	}
}
