// Package previewtest lets the tests of the reporting commands run and survey jobs in a [rigtest.World].
package previewtest

import (
	"strings"
	"testing"

	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/ledger"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/standin/rig/rigtest"
	"github.com/rowcall/rowcall/internal/standin/sheetsim"
)

// Triage is a job for the world's reviews, less its sheet.
const Triage = "key: ID\nprompt: '" + rigtest.Prompt + "'\noutputs: {Summary: text, Mood: [good, bad]}\n"

// A World is a tab of reviews to report on.
type World struct{ *rigtest.World }

// Run runs a test as [rigtest.Run] does.
func Run(t *testing.T, reviews int, test func(w World)) {
	rigtest.Run(t, reviews, func(w *rigtest.World) { test(World{w}) })
}

// Job parses a job on the world's sheet. Its name defaults to triage.
func (w World) Job(yaml string) *job.Job {
	w.T.Helper()
	j, err := job.Parse([]byte("sheet: "+rigtest.Spreadsheet+"\n"+yaml), "triage")
	w.Must(err)
	return j
}

// Answer runs a job to its end, as a new process would.
func (w World) Answer(j *job.Job, request api.Request) *ledger.Report {
	w.T.Helper()
	request.Spreadsheet = rigtest.Spreadsheet
	report, err := w.Laptop().Run(w.T.Context(), j, request, func(*ledger.Report) {})
	w.Must(err)
	return report
}

// Survey reads the tab as it now is.
func (w World) Survey(j *job.Job) *preview.Survey {
	w.T.Helper()
	s, err := preview.Read(w.T.Context(), w.Laptop().Open(rigtest.Spreadsheet), rigtest.Spreadsheet, j)
	w.Must(err)
	s.Setting = local.Source{ID: rigtest.Spreadsheet}.Setting(j, "")
	return s
}

// Plan plans a run on the tab as it now is.
func (w World) Plan(j *job.Job, options preview.PlanOptions) *preview.Plan {
	w.T.Helper()
	p, err := preview.MakePlan(w.T.Context(), w.Survey(j), w.Ledger(), options)
	w.Must(err)
	return p
}

// KeepRowsMoving makes the tab so wide that it is read in several pages, and inserts a row after each request.
func (w World) KeepRowsMoving() {
	w.Tab.Resize(len(w.Tab.Strings()), 2000)
	w.Sheets.After = func(sheetsim.Request) error {
		w.Tab.InsertRow(1, "new", "another review")
		return nil
	}
}

// Must ends the test on an error.
func (w World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// WantProblem checks that err is a problem that says some words.
func (w World) WantProblem(err error, words string) {
	w.T.Helper()
	if problem.From(err) == nil || !strings.Contains(err.Error(), words) {
		w.T.Errorf("got the error %v, want a problem that says %q", err, words)
	}
}
