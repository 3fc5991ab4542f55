package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/cmd/rowcall/internal/console"
	"github.com/rowcall/rowcall/cmd/rowcall/internal/starter"
	"github.com/rowcall/rowcall/internal/grid/csvfile"
	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/problem"
	"github.com/rowcall/rowcall/internal/words"
)

type initCommand struct {
	env     *local.Environment
	options starter.Options
	columns bool
	asJSON  bool
}

func newInitCommand(env *local.Environment) *cobra.Command {
	c := &initCommand{env: env}
	cmd := &cobra.Command{
		Use:   "init URL|FILE [JOB.yaml]",
		Short: env.Sayf("init.short", "Write a starter job from a sheet's header"),
		Long: env.Sayf("init.long", `Init reads a sheet's header and writes a job that summarises each row, for you to edit. The job
file is named after the tab unless you name it, and is never written over an existing file.

With --columns it adds the columns that a job lacks to its sheet instead, and runs nothing.
Use that for a job with create_columns: false, as under AppSheet.`),
		Example: env.Sayf("init.example", `  rowcall init 'URL'                           start from the tab in the URL
  rowcall init reviews.csv triage.yaml         start from a file, and name the job
  rowcall init old.csv --encoding shift_jis
  rowcall init --columns triage.yaml           add the job's columns`),
		Args:              wants(words.New("init.takes", "a spreadsheet's URL, or a CSV or Excel file"), cobra.RangeArgs(1, 2)),
		ValidArgsFunction: completeFiles("csv", "tsv", "xlsx", "xlsm", "yaml", "yml"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if c.columns {
				return c.addColumns(cmd, args)
			}
			return c.writeJob(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.options.Tab, "tab", "", env.Sayf("init.flag_tab", "the `TITLE` of the tab, if the URL does not point to it"))
	flags.IntVar(&c.options.HeaderRow, "header-row", 0, env.Sayf("init.flag_header_row", "the header's row `NUMBER`, if the guess is wrong"))
	flags.StringVar(&c.options.Encoding, "encoding", "", env.Sayf("init.flag_encoding", "the `NAME` of a CSV file's encoding, if it is not UTF-8"))
	flags.BoolVar(&c.columns, "columns", false, env.Sayf("init.flag_columns", "take a job file, and add its missing columns to the sheet"))
	flags.BoolVar(&c.asJSON, "json", false, env.Sayf("init.flag_json", "print what was done as JSON"))
	return cmd
}

func (c *initCommand) writeJob(cmd *cobra.Command, args []string) error {
	c.options.Sheet, c.options.Path, c.options.Reader = args[0], strings.Join(args[1:], ""), c.env.Reader
	switch {
	case local.IsJobFile(c.options.Sheet):
		return problem.New(problem.BadRequest, "init.sheet_first", "give the spreadsheet's URL or the file first; or, to add a job's columns, add --columns")
	case c.options.Path != "" && !local.IsJobFile(c.options.Path):
		return problem.New(problem.BadRequest, "init.not_yaml", "the job file's name must end in .yaml")
	case c.options.HeaderRow < 0:
		return problem.New(problem.BadRequest, "init.bad_header_row", "--header-row counts from 1")
	}
	source, err := c.env.Source(cmd.Context(), &job.Job{Sheet: c.options.Sheet, Tab: c.options.Tab, Encoding: c.options.Encoding}, "")
	if p := problem.From(err); csvfile.WrongEncoding(err) {
		return problem.New(p.Code, "init.encoding", "%v; here, that is --encoding", p)
	} else if err != nil {
		return err
	}
	result, err := starter.Write(cmd.Context(), source.Open(source.ID), c.options)
	if err != nil {
		return err
	}
	if source.IsFile() {
		starter.NarrowMode(result.Path, c.options.Sheet)
	}
	out := stdout(cmd)
	if c.asJSON {
		return printJSON(out.Out, result)
	}
	out.Linef("init.wrote", "Wrote %s from the header in row %d: %s", result.Path, result.HeaderRow, strings.Join(result.Inputs, ", "))
	for _, column := range result.LeftOut {
		out.Linef("init.left_out", "Left out column %s", column)
	}
	out.Linef("init.next", "\nNext: edit its prompt and outputs, then: rowcall run %s --limit 5", console.ShellWord(result.Path))
	return nil
}

func (c *initCommand) addColumns(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || !local.IsJobFile(args[0]) {
		return problem.New(problem.BadRequest, "init.columns_takes", "rowcall init --columns takes one job file, such as triage.yaml")
	}
	if slices.ContainsFunc([]string{"tab", "header-row", "encoding"}, cmd.Flags().Changed) {
		return problem.New(problem.BadRequest, "init.columns_alone", "--columns takes the tab, header row and encoding from the job; leave off --tab, --header-row and --encoding")
	}
	j, err := job.Load(args[0])
	if err != nil {
		return err
	}
	source, err := c.env.Source(cmd.Context(), j, "")
	if err != nil {
		return err
	}
	if j, err = source.WithLists(cmd.Context(), j); err != nil {
		return err
	}
	added, err := starter.AddColumns(cmd.Context(), source.Open(source.ID), j)
	switch {
	case err != nil:
		return err
	case c.asJSON:
		return printJSON(cmd.OutOrStdout(), map[string][]string{"added": append([]string{}, added...)})
	case len(added) == 0:
		stdout(cmd).Linef("init.has_columns", "The sheet has all of the job's columns.")
	default:
		stdout(cmd).Linef("init.added", "Added the columns %s.", strings.Join(added, ", "))
	}
	return nil
}
