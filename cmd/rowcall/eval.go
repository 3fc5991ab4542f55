package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/eval"
	"github.com/rowcall/rowcall/internal/grid/disk"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/names/realpath"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

type evalCommand struct {
	env    *local.Environment
	sample *preview.Sample
	truths []string
	html   string
	least  string
	asJSON bool
}

func newEvalCommand(env *local.Environment) *cobra.Command {
	c := &evalCommand{env: env}
	cmd := &cobra.Command{
		Use:   "eval JOB.yaml [OTHER.yaml] --truth OUTPUT=COLUMN",
		Short: env.Sayf("eval.short", "Score a job against known answers, or compare two"),
		Long: env.Sayf("eval.long", `Eval answers a random sample of the rows that have a known answer, and reports accuracy with
its 95%% interval, precision and recall, the size of errors in numbers, cost, and the rows that
disagree. Given two jobs, it says whether they differ by more than noise on the same rows.
It writes nothing to the sheet. The answers are kept, so a run does not pay for them again.`),
		Example: env.Sayf("eval.example", `  rowcall eval triage.yaml --truth Mood=Gold
  rowcall eval triage.yaml --truth Mood=Gold --sample 500 --html accuracy.html
  rowcall eval triage.yaml shorter.yaml --truth Mood=Gold   compare two prompts`),
		Args: wants(words.New("eval.takes", "one job file, or two to compare"), cobra.RangeArgs(1, 2)),
		RunE: c.run,

		ValidArgsFunction: completeJobs,
	}
	c.sample = sampleFlags(env, cmd, 200)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.truths, "truth", nil, env.Sayf("eval.flag_truth", "an output and the column of its known answers, as `OUTPUT=COLUMN`; may be repeated"))
	flags.StringVar(&c.html, "html", "", env.Sayf("eval.flag_html", "also write the report, with charts, to this .html `FILE`"))
	flags.StringVar(&c.least, "min-accuracy", "0", env.Sayf("eval.flag_minimum", "exit with 1 if any accuracy is below this `SHARE`, such as 0.9 or 90%%"))
	flags.BoolVar(&c.asJSON, "json", false, env.Sayf("eval.flag_json", "print the report as JSON"))
	return cmd
}

func (c *evalCommand) run(cmd *cobra.Command, paths []string) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	least, err := eval.ParseMinimum(c.least)
	if err != nil {
		return err
	}
	var source local.Source
	var loaded []*job.Job
	for _, path := range paths {
		j, err := c.env.LoadJob(path)
		if err != nil {
			return err
		}
		loaded = append(loaded, j)
		if source, err = c.env.Source(cmd.Context(), j, ""); err != nil {
			return err
		}
		if j, err = source.WithLists(cmd.Context(), j); err != nil {
			return err
		}
		if err := source.Check(cmd.Context(), j); err != nil {
			return err
		}
		if request.Source != "" && source.ID != request.Source {
			return problem.New(problem.BadJob, "eval.different_sheets", "%s and %s work on different sheets; give both the same sheet", paths[0], path)
		}
		request.Source, request.Jobs = source.ID, append(request.Jobs, j)
	}
	if jobs := request.Jobs; len(jobs) == 2 && jobs[0].Name == jobs[1].Name { // two versions of one job
		jobs[0].Name, jobs[1].Name = paths[0], paths[1]
	}
	source.Filing = c.env.Filing(loaded...)
	services, err := paidServices(cmd, c.env, source, request.Jobs...)
	if err != nil {
		return err
	}
	show, erase := stderr(cmd).Progress()
	asker, stop := services.Asker(show)
	defer stop()
	report, spent, err := eval.Evaluate(cmd.Context(), services.Open(request.Source), asker, request)
	erase()
	if err != nil {
		return failed(err, spent)
	}
	return c.finish(cmd, report, least)
}

// finish writes the report, whatever the scores, and ends by whether they reach the least accuracy.
func (c *evalCommand) finish(cmd *cobra.Command, report *eval.Report, least float64) error {
	shortfalls := report.Require(least)
	if c.html != "" {
		if err := writePage(c.html, report); err != nil {
			return failed(err, true)
		}
	}
	if err := printReport(cmd, report, c.asJSON); err != nil {
		return failed(err, true)
	}
	for _, shortfall := range shortfalls {
		stderr(cmd).Tell(shortfall)
	}
	if len(shortfalls) > 0 {
		return exit{status: console.ExitErrors}
	}
	return nil
}

// request checks the flags.
func (c *evalCommand) request() (eval.Request, error) {
	request := eval.Request{Sample: *c.sample}
	for _, text := range c.truths {
		truth, err := eval.ParseTruth(text)
		if err != nil {
			return request, err
		}
		request.Truths = append(request.Truths, truth)
	}
	if len(c.truths) == 0 {
		return request, problem.New(problem.BadRequest, "eval.needs_truth", "eval needs --truth: an output and the column of its known answers, as in --truth Mood=Gold")
	}
	if c.html == "" {
		return request, nil
	}
	if !strings.EqualFold(filepath.Ext(c.html), ".html") { // or "--html job.yaml" would overwrite the job
		return request, problem.New(problem.BadRequest, "eval.not_html", "--html cannot be %s; give the page a name that ends in .html", c.html)
	}
	if folder, err := os.Stat(filepath.Dir(c.html)); err != nil || !folder.IsDir() {
		return request, problem.New(problem.BadRequest, "eval.no_folder", "there is no folder %s for --html; create it, or choose another", filepath.Dir(c.html))
	}
	return request, nil
}

func writePage(path string, report *eval.Report) error {
	var page bytes.Buffer
	if err := report.WriteHTML(&page); err != nil {
		return err
	}
	if err := disk.WritePrivate(realpath.Of(path), page.Bytes()); err != nil { // it quotes the sheet's cells
		return problem.New(problem.BadRequest, "eval.cannot_write", "%v; give --html another file, and the same sample is scored again for free", err)
	}
	return nil
}
