// Package doctor checks all that a run needs, without spending anything or changing a cell.
// Its probe also tries what rowcall believes of Sheets and Gemini.
package doctor

import (
	"context"
	"slices"

	"github.com/rivo/uniseg"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/model"
	"github.com/rowcall/rowcall/internal/words"
)

// An Outcome is how a check went.
type Outcome string

// The outcomes of a check.
const (
	OK      Outcome = "ok"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"

	Untrue  Outcome = "false" // a belief that rowcall can do without
	Untried Outcome = "not tried"
)

var outcomeLabels = map[Outcome]words.Message{
	OK: words.Plain("ok"), Failed: words.New("doctor.failed", "FAILED"), Skipped: words.New("doctor.skipped", "skipped"),
	Untrue: words.New("doctor.false", "false"), Untried: words.New("doctor.not_tried", "not tried"),
}

// A Check is one line of the report. The detail of one that failed gives the cause and the fix.
type Check struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail"`
}

// A Report lists the checks in the order in which their faults are best fixed.
type Report struct {
	Checks []Check `json:"checks"`
	Next   string  `json:"next"`
	model.Destination

	reader words.Reader // for whom the checks are put into words
}

// Healthy reports whether no check failed.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Outcome == Failed })
}

// Print writes the report for a person.
func (r *Report) Print(out console.Console) {
	outcomeWidth, nameWidth := 8, 13
	for _, c := range r.Checks {
		outcomeWidth, nameWidth = max(outcomeWidth, len(c.Outcome)), max(nameWidth, uniseg.StringWidth(c.Name))
	}
	for _, c := range r.Checks {
		out.Printf("%-*s %-*s %s\n", outcomeWidth, outcomeLabels[c.Outcome], nameWidth, words.Plain(c.Name), c.Detail)
	}
	out.Linef("doctor.next", "\nNext: %s", r.Next)
}

func (r *Report) add(name words.Message, outcome Outcome, detail words.Message) {
	r.Checks = append(r.Checks, Check{Name: r.reader.Say(name), Outcome: outcome, Detail: r.reader.Say(detail)})
}

// note records a check, which failed if err is not nil, and reports whether it passed.
func (r *Report) note(name, detail words.Message, err error) bool {
	if err != nil {
		r.fail(name, err)
	} else {
		r.add(name, OK, detail)
	}
	return err == nil
}

func (r *Report) fail(name words.Message, err error) { r.add(name, Failed, words.Of(err)) }

func (r *Report) skip(why words.Message, names ...words.Message) {
	for _, name := range names {
		r.add(name, Skipped, why)
	}
}

// An exam is one visit to the doctor.
type exam struct {
	Report
	env *local.Environment
	job *job.Job // nil unless one was named, and loads
	// jobName is that of a job in the spreadsheet's rowcall tab, if one was named.
	jobName string
}

// Examine checks the environment against a target: a job file, a spreadsheet, a CSV file, or "" for none.
// A spreadsheet may come with the name of a job in its rowcall tab.
func Examine(ctx context.Context, env *local.Environment, target, jobName string) *Report {
	e := &exam{env: env, jobName: jobName, Report: Report{reader: env.Reader}}
	switch {
	case jobName != "":
		e.Next = "rowcall run " + console.ShellWord(target) + " " + console.ShellWord(jobName) + " --limit 5"
		for _, folder := range env.AllowedFolders {
			e.Next += " --allow-folder " + console.ShellWord(folder)
		}
		e.checkSheet(ctx, target)
	case local.IsJobFile(target):
		e.Next = "rowcall run " + console.ShellWord(target) + " --limit 5"
		e.Next += overrideFlags(env.Overrides)
		var err error
		if e.job, err = env.LoadJob(target); e.note(jobCheck, words.Plain(target), err) {
			e.checkSheet(ctx, e.job.Sheet)
		}
	case target != "":
		e.Next = "rowcall init " + console.ShellWord(target)
		e.checkSheet(ctx, target)
	default:
		e.Next = env.Sayf("doctor.next_url", "rowcall doctor URL, with your spreadsheet's URL in quotes")
		e.checkCredentials(ctx)
		e.skip(words.New("doctor.no_spreadsheet", "no spreadsheet was named"), sharing, writeAccess)
	}
	e.checkFiles(ctx)
	e.checkModel(ctx)
	_, err := env.Ledger()
	e.note(words.New("doctor.ledger", "ledger"), words.New("doctor.ledger_opens", "can be opened"), err)

	if at := slices.IndexFunc(e.Checks, func(c Check) bool { return c.Outcome == Failed }); at >= 0 {
		e.Next = e.Checks[at].Detail
	}
	return &e.Report
}

func overrideFlags(o job.Overrides) (flags string) {
	if o.Sheet == job.StandardInput {
		o.Sheet = "-"
	}
	if o.Sheet != "" {
		flags += " --sheet " + console.ShellWord(o.Sheet)
	}
	if o.Model != "" {
		flags += " --model " + console.ShellWord(o.Model)
	}
	return flags
}
