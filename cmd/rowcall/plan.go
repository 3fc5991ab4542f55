package main

import (
	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/plan"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/preview"
)

func newPlanCommand(env *local.Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan JOB.yaml... | SPREADSHEET JOB...",
		Short: env.Sayf("help.plan_short", "Show what a run would do and cost"),
		Long: env.Sayf("help.plan_long", `Plan shows what a run would do to each row, the first prompt, the calls, their cost, the budget
that they need, and how long they should take. It spends nothing, writes nothing and needs no key.

The cost is a guess until some answers are stored; rowcall try buys a few.`),
		Example: env.Sayf("help.plan_example", `  rowcall plan triage.yaml
  rowcall plan triage.yaml --refresh   what replacing the stale answers would take
  rowcall plan triage.yaml reply.yaml  a chain, before its columns exist`),
		PreRunE: checkLimit,
	}
	var options preview.PlanOptions
	sheet, flags := newSheetReader(env, cmd), cmd.Flags()
	cmd.Args = wants(jobFiles, cobra.MinimumNArgs(1))
	flags.IntVar(&options.Limit, "limit", 0, env.Sayf("help.plan_limit", "plan only the first `N` rows that need an answer"))
	flags.BoolVar(&options.Refresh, "refresh", false, env.Sayf("help.plan_refresh", "also plan to replace stale answers"))
	asJSON := flags.Bool("json", false, env.Sayf("help.plan_json", "print the plan as JSON"))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		jobs, err := loadJobs(cmd.Context(), env, args)
		if err != nil {
			return err
		}
		sheet.alone = len(jobs) == 1 // the jobs of a chain share one reading
		surveys := make([]*preview.Survey, len(jobs))
		for i, j := range job.Chain(jobs) {
			if surveys[i], _, err = sheet.readJob(cmd, j); err != nil {
				return err
			}
		}
		ledger, err := env.Ledger()
		if err != nil {
			return err
		}
		ledger = ledger.Filed(env.Filing(jobs...))
		options.Fetcher = env.Fetcher()
		if len(surveys) > 1 {
			chain, err := preview.PlanChain(cmd.Context(), surveys, ledger, options)
			if err != nil {
				return err
			}
			return printReport(cmd, plan.Chain{ChainPlan: chain}, *asJSON)
		}
		p, err := preview.MakePlan(cmd.Context(), surveys[0], ledger, options)
		if err != nil {
			return err
		}
		return printReport(cmd, plan.Report{Plan: p}, *asJSON)
	}
	return cmd
}
