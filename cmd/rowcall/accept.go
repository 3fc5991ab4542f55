package main

import (
	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/api"
	"github.com/rowcall/rowcall/internal/local"
)

func newAcceptCommand(env *local.Environment) *cobra.Command {
	c := &runCommand{env: env, request: api.Request{Accept: true}}
	cmd := &cobra.Command{
		Use:   "accept JOB.yaml... | SPREADSHEET JOB...",
		Short: env.Sayf("accept.short", "Mark stale answers as current, for free"),
		Long: env.Sayf("accept.long", `Accept keeps the answers that a change to the job has made stale, and marks their rows as done.
It takes a row only if it can show that the row's inputs are unchanged and its values still fit
the outputs, and counts the others by reason. It changes no answer, spends nothing and needs no
Gemini key. rowcall export still says what produced each answer.`),
		Example: `  rowcall accept triage.yaml
  rowcall accept triage.yaml --key R-17
  rowcall accept --remote https://INGEST.run.app 'URL' triage`,
		Args:              wants(jobFiles, cobra.MinimumNArgs(1)),
		ValidArgsFunction: completeJobs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if end := exitFor(c.run(cmd, args)); end.cause != nil || end.status != console.ExitErrors {
				return end
			}
			return nil // the rows in error are a run's business
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&c.request.Keys, "key", nil, env.Sayf("accept.key", "accept only the row with this `VALUE` in the job's key column; may be repeated"))
	flags.StringVar(&c.request.Out, "out", "", env.Sayf("accept.out", "accept the answers in this `FILE`, which run --out wrote"))
	flags.BoolVar(&c.asJSON, "json", false, env.Sayf("help.run_json", "print each job's summary as a line of JSON"))
	flags.StringVar(&c.remote, "remote", "", env.Sayf("help.run_remote", "run in the deployment whose ingest function is at this `URL`"))
	return cmd
}
