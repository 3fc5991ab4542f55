package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/local"
	"github.com/rowcall/rowcall/internal/preview"
	"github.com/rowcall/rowcall/internal/problem"
)

// A sheetReader is the part that the commands which only read a job's sheet share.
type sheetReader struct {
	env     *local.Environment
	out     string
	anyRows bool // it takes a file whose rows a run would refuse
	alone   bool // it looks at one job's columns and no others
}

func newSheetReader(env *local.Environment, cmd *cobra.Command) *sheetReader {
	r := &sheetReader{env: env}
	cmd.Args, cmd.ValidArgsFunction = wants(oneJob, cobra.RangeArgs(1, 2)), completeJobs
	cmd.Flags().StringVar(&r.out, "out", "", env.Sayf("help.read_out", "read the copy that run --out wrote to this `FILE`"))
	return r
}

func (r *sheetReader) read(cmd *cobra.Command, args []string) (*preview.Survey, local.Source, error) {
	j, err := loadJob(cmd, r.env, args)
	if err != nil {
		return nil, local.Source{}, err
	}
	return r.readJob(cmd, j)
}

func (r *sheetReader) readJob(cmd *cobra.Command, j *job.Job) (*preview.Survey, local.Source, error) {
	if _, err := os.Stat(r.out); r.out != "" && err != nil {
		return nil, local.Source{}, problem.New(problem.NotFound, "cli.no_copy", "there is no copy %s; check the name, or leave --out off to read the job's own sheet", r.out)
	}
	source, err := r.env.Source(cmd.Context(), j, r.out)
	if err == nil {
		j, err = source.WithLists(cmd.Context(), j)
	}
	if err == nil && !r.anyRows {
		err = source.Check(cmd.Context(), j)
	}
	if err != nil {
		return nil, source, err
	}
	read := preview.Read
	if r.alone {
		read = preview.ReadUsed
	}
	s, err := read(cmd.Context(), source.Open(source.ID), source.ID, j)
	if err == nil {
		s.Setting = source.Setting(j, r.out)
	}
	return s, source, err
}
