package main

import (
	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/audit"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/internal/local"
)

func newCheckCommand(env *local.Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check JOB.yaml | SPREADSHEET JOB",
		Short: env.Sayf("check.short", "Check that every row is accounted for"),
		Long: env.Sayf("check.long", `Check counts the sheet's rows against those that are done, stale, in error and remaining, and
finds repeated and missing keys. It spends nothing, writes nothing and needs no Gemini key.

Exit status:
  0  every row is done, edited or skipped, and the keys are sound
  1  the rows do not add up
  2  the job or the sheet cannot be read`),
		Example: env.Sayf("check.example", `  rowcall check triage.yaml
  rowcall check triage.yaml --json   with the number of every row at fault
  rowcall check 'URL' triage         a job in the spreadsheet's rowcall tab`),
	}
	sheet := newSheetReader(env, cmd)
	sheet.alone = true
	asJSON := cmd.Flags().Bool("json", false, env.Sayf("check.flag_json", "print the result as JSON"))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, _, err := sheet.read(cmd, args)
		if err != nil {
			return err
		}
		result, err := audit.Check(s)
		if err != nil {
			return err
		}
		if err := printReport(cmd, result, *asJSON); err != nil || result.OK {
			return err
		}
		return exit{status: console.ExitErrors}
	}
	return cmd
}
